package server_test

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromFile("../docs/openapi.yaml")
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// asDocumented writes a ServeMux pattern as OpenAPI does, which can also show the @ before a handle.
var asDocumented = strings.NewReplacer("{$}", "", "...}", "}", "{handle}", "@{handle}").Replace

var errorLayouts = map[api.ErrorShape]string{
	api.NestedError: "Error", api.FlatError: "FlatError", api.MessageError: "MessageError", api.OAuthError: "OAuthError",
}

func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	document := loadOpenAPI(t)
	for kind, issuer := range map[string]string{"embedded": "", "outside": "http://" + relaytest.FreeAddr(t)} {
		documented := map[string]*openapi3.Operation{}
		for path, item := range document.Paths.Map() {
			for method, operation := range item.Operations() {
				if only := operation.Extensions["x-issuer"]; only == nil || only == kind {
					documented[method+" "+path] = operation
				}
			}
		}
		s := servertest.Start(t, func(c *server.Config) {
			if c.Issuer = issuer; issuer != "" {
				c.ClientID = "studio"
			}
		})
		for _, route := range s.Routes() {
			name := asDocumented(route.Pattern)
			operation := documented[name]
			delete(documented, name)
			switch {
			case operation == nil:
				t.Errorf("with the %s issuer, %s is served and not documented", kind, name)
			case route.Access != api.Public && isOpenToAll(operation):
				t.Errorf("%s is documented as needing no token", name)
			case operation.Responses.Default().Ref != "#/components/responses/"+errorLayouts[route.Errors]:
				t.Errorf("the errors of %s are laid out as %s", name, errorLayouts[route.Errors])
			}
		}
		if len(documented) > 0 {
			t.Errorf("with the %s issuer, these are documented and not served: %v", kind, slices.Sorted(maps.Keys(documented)))
		}
	}
}

func isOpenToAll(operation *openapi3.Operation) bool {
	return operation.Security != nil && len(*operation.Security) == 0
}

func readManual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualListsExactlyTheErrorCodes(t *testing.T) {
	inSource := regexp.MustCompile(`(?:Refuse\([\w.]+, |refuseHandle\([\w.]+, |Unavailable\(|Code: |Code = |RateLimited = )"([a-z_ ]+)"`)
	used := map[string]bool{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := os.ReadFile(name)
		for _, match := range inSource.FindAllStringSubmatch(string(source), -1) {
			used[strings.ReplaceAll(match[1], " ", "_")] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile(`(?m)^\| \d{3} \| (.*?) \|`).FindAllStringSubmatch(readManual(t), -1) {
		for code := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			if !used[code] {
				t.Errorf("api.md lists %s twice, or the server never sends it", code)
			}
			delete(used, code)
		}
	}
	if len(used) > 0 {
		t.Errorf("api.md lacks %v", slices.Sorted(maps.Keys(used)))
	}
}
