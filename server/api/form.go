package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// ErrGrantType refuses any OAuth grant but the two that clients use.
var ErrGrantType = Refuse(http.StatusBadRequest, "unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")

// ReadForm reads the fields of an OAuth request: form-encoded or, as Auth0 also allows, JSON.
func ReadForm(w http.ResponseWriter, r *http.Request) (url.Values, error) {
	body, err := ReadBody(w, r, 32<<10)
	if err != nil {
		return nil, err
	}
	form := url.Values{}
	if strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "json") {
		var fields map[string]any
		err = json.Unmarshal(body, &fields)
		for name, value := range fields {
			form.Set(name, fmt.Sprint(value))
		}
	} else {
		form, err = url.ParseQuery(string(body))
	}
	if err != nil {
		return nil, Refuse(http.StatusBadRequest, "invalid_request", "The request body cannot be read: "+err.Error())
	}
	if id, _, ok := r.BasicAuth(); ok && !form.Has("client_id") {
		form.Set("client_id", id)
	}
	return form, nil
}
