package piece

import (
	"errors"
	"strings"
	"testing"
)

func TestSlugs(t *testing.T) {
	for slug, want := range map[string]bool{
		"a": true, "-A_9": true, strings.Repeat("a", 100): true,
		"": false, strings.Repeat("a", 101): false, "a.b": false, "a/b": false, "é": false, "a\n": false,
	} {
		if ValidSlug(slug) != want {
			t.Errorf("%q: want %v", slug, want)
		}
	}
	seen := map[string]bool{}
	for range 100 {
		slug := NewSlug()
		if seen[slug] = true; !ValidSlug(slug) || len(slug) != 6 {
			t.Errorf("NewSlug gave %q", slug)
		}
	}
	if len(seen) < 90 {
		t.Errorf("only %d of 100 new slugs differ", len(seen))
	}
}

func TestHandles(t *testing.T) {
	for handle, want := range map[string]error{
		"a": nil, "A.b_9": nil, strings.Repeat("a", 16): nil, strings.Repeat("a", 17): ErrHandleTooLong,
		"": ErrHandleInvalid, "@a": ErrHandleInvalid, ".a": ErrHandleInvalid, "a_": ErrHandleInvalid,
		"a._b": ErrHandleInvalid, "a-b": ErrHandleInvalid, "é": ErrHandleInvalid,
	} {
		if got := ValidateHandle(handle); !errors.Is(got, want) {
			t.Errorf("%q: got %v, want %v", handle, got, want)
		}
	}
}
