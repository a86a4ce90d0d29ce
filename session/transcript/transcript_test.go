package transcript

import (
	"bytes"
	"strings"
	"testing"
)

const (
	headerLine = `{"type":"session","format":"aesthetic.easel","version":1,"id":"s1","createdAt":"2027-01-02T03:04:05.000Z",` +
		`"metadata":{"medium":"piece","projectId":"s1","title":"Sea"},"consent":{"sharing":"company","id":"c1",` +
		`"acceptedAt":"2027-01-02T03:04:05.000Z","disclosureVersion":5},"provenance":{"application":"aesel","version":"1"}}` + "\n"
	messageLine = `{"type":"message","id":"m1","seq":1,"at":"2027-01-02T03:04:06.000Z","role":"user","text":"a <sea>"}` + "\n"
	upload      = headerLine + messageLine
)

func rewrite(header Header, records []Record) []byte {
	lines := Line(header)
	for _, record := range records {
		lines = append(lines, Line(record)...)
	}
	return lines
}

func TestUploadReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		upload, "\uFEFF" + upload, strings.ReplaceAll(upload, "\n", "\r\n"), upload + "\n",
		strings.Replace(upload, `"2027-01-02T03:04:06.000Z"`, "1798859046000", 1),
	} {
		header, records, err := Parse([]byte(text))
		if got := string(rewrite(header, records)); err != nil || got != upload {
			t.Errorf("%q read as %q, %v", text, got, err)
		}
	}
}

func TestBadUploadsNameTheirFault(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(upload, old, replacement, 1) }
	for text, fault := range map[string]string{
		strings.TrimSpace(upload): "newline",
		headerLine:                "1 to 100 records",
		upload + strings.Repeat(messageLine, 100):   "1 to 100 records",
		upload + messageLine:                        "line 3: seq must rise",
		with(`"role"`, `"mood":1,"role"`):           `line 2: json: unknown field "mood"`,
		with(`"role"`, `"revision":1,"role"`):       "no message has",
		with(`"user"`, `"system"`):                  "role user or assistant",
		with(`a <sea>`, strings.Repeat("é", 32769)): "32768 characters",
		with(`"m1"`, `"../m"`):                      "id is 1 to 80",
		with(`Version":5`, `Version":4`):            "line 1: consent",
		with(`<sea>"}`, `"}{}`):                     "follows the object",
	} {
		if _, _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("got %v, want %q", err, fault)
		}
	}
}

func TestRedact(t *testing.T) {
	filler := strings.Repeat("a1B2", 8)
	for text, want := range map[string]string{
		"use sk-or-v1-" + filler + " now":                                            "use [redacted] now",
		"Authorization: Bearer abc":                                                  "Authorization: Bearer [redacted]",
		"bearer " + filler + "==, then":                                              "bearer [redacted], then",
		"eyJ" + filler + ".eyJ" + filler + ".sig!":                                   "[redacted]!",
		`MY_API_KEY="` + filler + `"`:                                                `MY_API_KEY="[redacted]"`,
		"a -----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY----- b":      "a [redacted] b",
		"cut -----BEGIN PRIVATE KEY-----\nabc":                                       "cut [redacted]",
		"a flag bearer walks; const token = next; the task-list-with-a-long-name ok": "",
	} {
		if want == "" {
			want = text
		}
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(upload))
	f.Add([]byte(headerLine + `{"type":"event","id":"e","seq":0,"at":5000,"name":"turn-start"}` + "\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		header, records, err := Parse(text)
		if err != nil {
			return
		}
		first := rewrite(header, records)
		if header, records, err = Parse(first); err != nil || !bytes.Equal(rewrite(header, records), first) {
			t.Fatalf("%q does not read back the same: %v", first, err)
		}
	})
}
