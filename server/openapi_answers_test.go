package server_test

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"golang.org/x/oauth2"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/checkout/stripetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

const (
	asJSON = "application/json"
	asForm = "application/x-www-form-urlencoded"
)

func init() {
	for _, kind := range []string{"text/html", "text/event-stream", "application/x-ndjson", "image/png"} {
		openapi3filter.RegisterBodyDecoder(kind, openapi3filter.FileBodyDecoder)
	}
}

// tour calls a server, and holds each request and each answer against the OpenAPI file.
type tour struct {
	*servertest.Server
	t       *testing.T
	router  routers.Router
	token   string
	visited map[*openapi3.Operation]bool
}

func (c *tour) get(status int, target string) servertest.Reply {
	c.t.Helper()
	return c.send(status, "GET", target, "", "")
}

// send gives a token only where the file asks for one, and there also checks that one is needed.
func (c *tour) send(status int, method, target, contentType, body string, headers ...string) servertest.Reply {
	c.t.Helper()
	request := httptest.NewRequest(method, strings.TrimPrefix(target, c.URL), strings.NewReader(body))
	request.Header.Set("Content-Type", contentType)
	route, parameters, err := c.router.FindRoute(request)
	if err != nil {
		c.t.Fatalf("%s %s: %v", method, target, err)
	}
	c.visited[route.Operation] = true
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route, Options: options}
	if err := openapi3filter.ValidateRequest(c.t.Context(), input); err != nil {
		c.t.Errorf("%s %s: %v", method, target, err)
	}

	var token string
	if !isOpenToAll(route.Operation) {
		token = c.token
		c.check(input, c.Want(http.StatusUnauthorized, method, target, "not-a-token", body))
	}
	reply := c.Want(status, method, target, token, body, append(headers, "Content-Type", contentType)...)
	if status < 400 && route.Operation.Responses.Status(status) == nil {
		c.t.Errorf("%s %s: status %d is not documented", method, target, status)
	}
	c.check(input, reply)
	return reply
}

func (c *tour) check(input *openapi3filter.RequestValidationInput, reply servertest.Reply) {
	c.t.Helper()
	err := openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.Status, Header: reply.Header, Body: io.NopCloser(strings.NewReader(reply.Body)),
	})
	if err != nil {
		c.t.Errorf("%s %s answered %d %.300s: %v", input.Request.Method, input.Request.URL, reply.Status, reply.Body, err)
	}
}

// forbidOtherFields makes an undocumented field a failure. The file itself leaves room for new ones.
func forbidOtherFields(schema *openapi3.SchemaRef) {
	if schema == nil {
		return
	}
	for _, property := range schema.Value.Properties {
		schema.Value.AdditionalProperties.Has = new(false)
		forbidOtherFields(property)
	}
	for _, choice := range schema.Value.OneOf {
		forbidOtherFields(choice)
	}
	forbidOtherFields(schema.Value.Items)
}

func TestEveryOperationAnswersAsDocumented(t *testing.T) {
	document := loadOpenAPI(t)
	var operations []*openapi3.Operation
	for _, item := range document.Paths.Map() {
		for _, operation := range item.Operations() {
			operations = append(operations, operation)
			for _, response := range operation.Responses.Map() {
				for _, content := range response.Value.Content {
					forbidOtherFields(content.Schema)
				}
			}
		}
	}
	router, err := legacy.NewRouter(document)
	if err != nil {
		t.Fatal(err)
	}
	stripe := stripetest.Start(t)
	s := servertest.Start(t, withStudio, selling(stripe))
	c := &tour{s, t, router, s.Token("ada"), map[*openapi3.Operation]bool{}}

	c.signIn()
	c.spend(stripe)
	c.publish()
	c.keepTranscript()
	c.leave()
	for _, operation := range operations {
		if !c.visited[operation] {
			t.Errorf("%s was never called", operation.OperationID)
		}
	}
}

func selling(stripe *stripetest.Stripe) func(*server.Config) {
	return func(c *server.Config) {
		c.StripeURL, c.StripeSecretKey, c.StripeWebhookSecret = stripe.URL, stripetest.SecretKey, stripetest.WebhookSecret
	}
}

func (c *tour) signIn() {
	for _, path := range []string{"/api/config", "/api/health", "/.well-known/openid-configuration", "/.well-known/jwks.json", "/", "/assets/frame-1.html", "/userinfo"} {
		c.get(200, path)
	}
	c.get(303, c.Link("ada"))
	verifier := oauth2.GenerateVerifier()
	client := oauth2.Config{ClientID: "aesel", RedirectURL: c.URL, Scopes: []string{"offline_access"}, Endpoint: oauth2.Endpoint{AuthURL: "/authorize"}}
	authorize := client.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier))
	c.get(401, authorize)
	back, _ := url.Parse(c.send(302, "POST", authorize, asForm, "link="+url.QueryEscape(c.Link("ada"))).Header.Get("Location"))
	trade := url.Values{
		"grant_type": {"authorization_code"}, "client_id": {"aesel"}, "redirect_uri": {c.URL}, "code": {back.Query().Get("code")}, "code_verifier": {verifier},
	}
	refresh := c.send(200, "POST", "/oauth/token", asForm, trade.Encode()).Get("refresh_token")
	c.send(200, "POST", "/oauth/revoke", asJSON, `{"token":"`+refresh+`"}`)
	c.send(403, "POST", "/oauth/token", asJSON, `{"grant_type":"refresh_token","client_id":"aesel","refresh_token":"`+refresh+`"}`)
	c.get(302, "/v2/logout")

	c.send(200, "POST", "/handle", asJSON, `{"handle":"ada"}`)
	c.get(200, "/handle?for="+url.QueryEscape(c.get(200, "/api/account").Get("sub")))
	c.get(404, "/handle?for=nobody")
}

func (c *tour) spend(stripe *stripetest.Stripe) {
	const checkout, prompt = "/api/easel-checkout", `{"messages":[{"role":"user","content":"Hello"}]}`
	session := c.send(200, "POST", checkout, asJSON, `{"pack":"braincells-1m-v1","requestId":"1"}`).Get("sessionId")
	c.send(200, "POST", checkout, asJSON, `{"sessionId":"`+session+`"}`)
	signature, event := stripetest.Signed("checkout.session.completed", stripe.Pay(session), stripetest.WebhookSecret, time.Now())
	c.send(200, "POST", checkout, asJSON, string(event), "Stripe-Signature", signature)
	c.get(200, checkout+"?result=success")

	c.send(200, "PUT", "/api/easel-budget", asJSON, `{"turnBudget":90000}`)
	for _, status := range []int{200, 409} {
		c.send(status, "POST", "/api/easel-inference", asJSON, prompt, "X-Aesel-Turn", "t1", "Idempotency-Key", "k1")
	}
	for _, path := range []string{"credits", "turn?id=t1", "statement", "statement?format=csv"} {
		c.get(200, "/api/easel-"+path)
	}
	c.get(200, "/api/easel-tariffs/"+c.get(200, "/api/easel-tariffs").Get("current"))
}

func tinyPNG() string {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))) // a buffer takes any write
	return picture.String()
}

func (c *tour) publish() {
	const grant = "/presigned-upload-url/mjs/piece-sky.mjs/user?notebook="
	hash := c.send(200, "PUT", c.get(200, grant+"one&size=6").Get("uploadURL"), "text/plain", "// sky").Get("sourceHash")
	c.get(409, grant+"two")
	c.get(200, "/api/pieces/@ada")
	c.send(200, "PUT", "/api/pieces/sky/image?sha256="+hash, "image/png", tinyPNG())
	for _, path := range []string{"/api/pieces/@ada", "/media/@ada/piece/sky.mjs", "/media/@ada/piece/sky.png", "/@ada", "/@ada/sky?embed", "/session/sky"} {
		c.get(200, path)
	}
	c.get(404, "/@ada/sea")
	c.send(200, "POST", "/run", asJSON, `{"piece":"sky","source":"// dusk","codeChannel":"ada/sky"}`)
	c.get(426, "/api/live")
}

func manualsTranscript(t *testing.T) string {
	return regexp.MustCompile("(?s)```jsonl\n(.*?)```").FindStringSubmatch(readManual(t))[1]
}

func (c *tour) keepTranscript() {
	id := c.send(200, "POST", "/api/easel-transcripts", "application/x-ndjson", manualsTranscript(c.t)).Get("sessionId")
	c.get(200, "/api/easel-transcripts?scope=mine")
	c.get(200, "/api/easel-transcripts?sessionId="+id)
}

func (c *tour) leave() {
	c.get(200, "/api/account/export")
	c.send(200, "DELETE", "/api/easel-transcripts", asJSON, `{"all":true}`)
	c.send(200, "DELETE", "/api/pieces/sky?notebook=one", "", "")
	c.send(200, "DELETE", "/api/account", "", "")
}
