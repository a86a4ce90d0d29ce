package credentials

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// requestTimeout is well under the age at which another process breaks the lock.
const requestTimeout = 15 * time.Second

// issuer answers on Auth0's paths. An Aesel server bridges them to a provider that has others.
type issuer struct {
	Domain   string `json:"domain"`
	ClientID string `json:"clientId"`
	Audience string `json:"audience,omitempty"`
	Embedded bool   `json:"embedded,omitempty"`
}

var errUnconfirmed = problem.New("unconfirmed_site", "This site has no sign-in of its own. If you trust it with your "+
	`Aesthetic Computer account, confirm that with "aesel login --use-ac-token".`)

// discover asks a site that is not AC's where to sign in.
func (k *Keeper) discover(ctx context.Context) (issuer, error) {
	status, _, body, err := send(ctx, http.MethodGet, k.options.Site+"/api/config", nil)
	if err != nil {
		return issuer{}, err
	}
	if status != http.StatusOK && status != http.StatusNotFound {
		return issuer{}, fmt.Errorf("the server at %s answered with status %d", k.options.Site, status)
	}
	var config struct{ Auth issuer }
	if json.Unmarshal(body, &config) != nil || config.Auth.Domain == "" {
		return issuer{}, errUnconfirmed
	}
	domain, err := parseAddress(config.Auth.Domain)
	if err != nil {
		return issuer{}, fmt.Errorf("the site's issuer %w", err)
	}
	// A site that sends people to AC's issuer would get an AC token without being confirmed.
	if k.isACIssuer(domain.String()) {
		return issuer{}, errUnconfirmed
	}
	config.Auth.Domain = strings.TrimRight(domain.String(), "/")
	return config.Auth, nil
}

func (k *Keeper) isACIssuer(address string) bool {
	named, err := parseAddress(address)
	if err != nil {
		return false
	}
	origin, _ := parseSite(named.Scheme + "://" + named.Host) // empty if it is none
	return strings.TrimSuffix(origin, ".") == k.options.ACIssuer
}

func (i issuer) oauth(redirect string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: i.ClientID, RedirectURL: redirect, Scopes: []string{"openid", "profile", "email", "offline_access"},
		Endpoint: oauth2.Endpoint{AuthURL: i.Domain + "/authorize", TokenURL: i.Domain + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams},
	}
}

// renew runs to its end even when the caller has gone: the old refresh token is spent either way.
func (in signIn) renew(ctx context.Context) (signIn, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	token, err := in.issuer.oauth("").TokenSource(ctx, &oauth2.Token{RefreshToken: in.RefreshToken}).Token()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.ErrorCode == "invalid_grant" {
		return signIn{}, client.ErrSignedOut
	}
	if err != nil {
		return signIn{}, tokenError(err)
	}
	renewed := grantOf(token)
	renewed.IDToken = cmp.Or(renewed.IDToken, in.IDToken)
	return signIn{renewed, in.issuer}, nil
}

func (in signIn) revoke(ctx context.Context) error {
	form := url.Values{"client_id": {in.issuer.ClientID}, "token": {cmp.Or(in.RefreshToken, in.AccessToken)}}
	status, _, _, err := send(ctx, http.MethodPost, in.issuer.Domain+"/oauth/revoke", form)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("the issuer answered with status %d", status)
	}
	return err
}

func grantOf(token *oauth2.Token) grant {
	granted := grant{AccessToken: token.AccessToken, RefreshToken: token.RefreshToken}
	granted.IDToken, _ = token.Extra("id_token").(string)
	if !token.Expiry.IsZero() {
		granted.ExpiresAt = float64(token.Expiry.UnixMilli())
	}
	return granted
}

// tokenError leaves out the body of the answer, which may be a whole page.
func tokenError(err error) error {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the issuer answered: %s", cmp.Or(refused.ErrorDescription, refused.ErrorCode, refused.Response.Status))
	}
	return err
}

// send makes one request, and follows no redirect.
func send(ctx context.Context, method, address string, form url.Values) (status int, location string, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form.Encode()))
	if err != nil {
		return 0, "", nil, err
	}
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, "", nil, problem.New("network", "The server at %s could not be reached (%v).", request.URL.Host, err)
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxFileBytes))
	return response.StatusCode, response.Header.Get("Location"), body, err
}
