package relay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/session/messages"
)

// Why a stream ends early.
var (
	errShuttingDown   = api.Refuse(http.StatusServiceUnavailable, "shutting_down", "The server is restarting. Try again shortly.")
	errDeadline       = api.Refuse(http.StatusBadGateway, "upstream_timeout", "The model did not finish within five minutes.")
	errPanicked       = api.Refuse(http.StatusInternalServerError, "internal", "The server failed. Its log has the cause.")
	errProviderFailed = api.Refuse(http.StatusBadGateway, "upstream_failed", "The model's provider sent an error event.")
	errStalled        = errors.New("the caller stopped reading")
)

// These two are about the operator's account at the provider. In the provider's own words they
// would read as the caller's fault, and might quote the key.
const (
	badKeyMessage   = "The model's provider does not accept this server's key. Its operator needs to fix that."
	noCreditMessage = "This server has run out of credit with the model's provider. Its operator needs to add some."
)

func unreachable(cause error) error {
	return &api.Error{Status: http.StatusBadGateway, Code: "upstream_unreachable",
		Message: "The model's provider cannot be reached.", Cause: cause}
}

func cutOff(cause error) error {
	return &api.Error{Status: http.StatusBadGateway, Code: "upstream_cut_off",
		Message: "The model's provider broke off before the reply was finished.", Cause: cause}
}

// refusal turns an answer that is not a stream into our own. Only the status is logged, since the
// provider's words may quote the prompt.
func (u *upstream) refusal(response *http.Response) *api.Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is enough to go on
	failure := gjson.GetBytes(body, "error")
	said := fmt.Sprintf("%.500s", u.redact(cmp.Or(failure.Get("message").Str, failure.Str, "status "+strconv.Itoa(response.StatusCode))))
	refusal := api.Refuse(http.StatusBadGateway, "upstream_failed", "The model's provider failed: "+said)
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		refusal = api.Refuse(http.StatusBadRequest, "upstream_refused", "The model's provider refused the request: "+said)
	case http.StatusUnauthorized:
		refusal = api.Refuse(http.StatusBadGateway, "upstream_key", badKeyMessage)
	case http.StatusPaymentRequired:
		refusal = api.Refuse(http.StatusServiceUnavailable, "upstream_credit", noCreditMessage)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, 529: // 529 is Anthropic's "overloaded"
		refusal = api.Refuse(http.StatusServiceUnavailable, "upstream_busy", "The model's provider cannot take the request just now: "+said)
	}
	refusal.Cause = fmt.Errorf("the upstream answered with status %d and no event stream", response.StatusCode)
	return refusal
}

// forCaller is the provider's error event, made fit to pass on.
func (u *upstream) forCaller(event messages.Event) string {
	failure := event.Failure()
	switch failure.Type {
	case "authentication", "authentication_error":
		failure = &messages.StreamError{Type: "upstream_key", Message: badKeyMessage}
	case "payment_required", "billing_error":
		failure = &messages.StreamError{Type: "upstream_credit", Message: noCreditMessage}
	default:
		failure = &messages.StreamError{Type: u.redact(failure.Type), Message: u.redact(failure.Message)}
	}
	return failure.Event()
}

func (u *upstream) redact(text string) string {
	if u.key == "" {
		return text
	}
	return strings.ReplaceAll(text, u.key, "[redacted]")
}

// redactReply spares a placeholder such as "ollama", which local servers ignore and a reply may
// well contain.
func (u *upstream) redactReply(events string) string {
	const shortestRealKey = 12
	if len(u.key) < shortestRealKey {
		return events
	}
	return u.redact(events)
}

// asEvent tells a caller of a failure once the status has gone out.
func asEvent(err error) string {
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok {
		return ""
	}
	return (&messages.StreamError{Type: refusal.Code, Message: refusal.Message}).Event()
}
