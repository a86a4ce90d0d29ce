package relay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// rewriter copies the known parts of a JSON value. Nothing that it has not read goes upstream, so
// no parser there can find content that the hold did not price.
type rewriter struct {
	out            []byte
	maxTokens      int64
	thinkingTokens int64
	images         int
	imageBytes     int
}

// rule checks one value and writes what should be sent in its place.
type rule func(w *rewriter, value gjson.Result) *fault

type field struct {
	name     string
	rule     rule
	required bool
}

func required(name string, rule rule) field { return field{name, rule, true} }
func optional(name string, rule rule) field { return field{name, rule, false} }

// fault is what is wrong with a body, and where.
type fault struct{ path, problem string }

func faultf(format string, args ...any) *fault { return &fault{problem: fmt.Sprintf(format, args...)} }

func (f *fault) within(step string) *fault {
	f.path = step + f.path
	return f
}

const mostFields = 6

// members finds an object's known fields in one pass. A null counts as absent.
func members(value gjson.Result, fields []field) (found [mostFields]gjson.Result, bad *fault) {
	if !value.IsObject() {
		return found, faultf("must be an object")
	}
	value.ForEach(func(key, member gjson.Result) bool {
		at := slices.IndexFunc(fields, func(f field) bool { return f.name == key.Str })
		if at >= 0 && found[at].Exists() {
			bad = faultf("appears twice").within("." + key.Str)
		} else if at >= 0 {
			found[at] = member
		}
		return bad == nil
	})
	return found, bad
}

// object keeps the given fields, in the given order, and drops all others.
func object(fields ...field) rule {
	return func(w *rewriter, value gjson.Result) *fault {
		found, bad := members(value, fields)
		if bad != nil {
			return bad
		}
		w.out = append(w.out, '{')
		bad = w.writeMembers(fields, found[:])
		w.out = append(w.out, '}')
		return bad
	}
}

func (w *rewriter) writeMembers(fields []field, found []gjson.Result) *fault {
	for i, f := range fields {
		if found[i].Type == gjson.Null {
			if f.required {
				return faultf("is missing").within("." + f.name)
			}
			continue
		}
		w.separate()
		w.out = append(append(append(w.out, '"'), f.name...), `":`...)
		if bad := f.rule(w, found[i]); bad != nil {
			return bad.within("." + f.name)
		}
	}
	return nil
}

func list(item rule) rule {
	return func(w *rewriter, value gjson.Result) (bad *fault) {
		if !value.IsArray() {
			return faultf("must be a list")
		}
		w.out = append(w.out, '[')
		value.ForEach(func(index, member gjson.Result) bool {
			w.separate()
			if bad = item(w, member); bad != nil {
				bad.within(fmt.Sprintf("[%d]", index.Int()))
			}
			return bad == nil
		})
		w.out = append(w.out, ']')
		return bad
	}
}

func (w *rewriter) separate() {
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.out = append(w.out, ',')
	}
}

// oneOf accepts only these strings, and writes its own spelling of them.
func oneOf(words ...string) rule {
	return func(w *rewriter, value gjson.Result) *fault {
		at := slices.Index(words, value.Str)
		if at < 0 {
			return faultf("must be one of %q", words)
		}
		w.out = strconv.AppendQuote(w.out, words[at])
		return nil
	}
}

// verbatim copies a value that costs no more than its bytes, whatever is in it.
func verbatim(kind string, is func(gjson.Result) bool) rule {
	return func(w *rewriter, value gjson.Result) *fault {
		if !is(value) {
			return faultf("must be %s", kind)
		}
		w.out = append(w.out, value.Raw...)
		return nil
	}
}

var (
	anyString = verbatim("a string", func(value gjson.Result) bool { return value.Type == gjson.String })
	anyBool   = verbatim("true or false", gjson.Result.IsBool)
	anyObject = verbatim("an object", gjson.Result.IsObject)
)
