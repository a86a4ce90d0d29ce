package relay

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzOutputCounter(f *testing.F) {
	f.Add("plain", "ink(\"pink\");\n\\", "")
	f.Add("<🐙>", `\u0041`, "é\x01")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		var counter outputCounter
		var want int
		for _, field := range []string{"thinking", "text", "signature", "partial_json"} {
			for _, text := range []string{first, second, third} {
				counter.addDelta(counter.lead + "\\") // cut short, so it counts for nothing
				if !utf8.ValidString(text) {
					continue
				}
				data, _ := json.Marshal(map[string]any{"index": 0, "delta": map[string]string{field: text}})
				counter.addDelta(string(data))
				if field != "signature" {
					want += len(text)
				}
			}
		}
		if counter.bytes != int64(want) {
			t.Errorf("counted %d bytes, want %d", counter.bytes, want)
		}
	})
}
