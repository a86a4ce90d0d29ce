package relay

import (
	"strings"

	"github.com/tidwall/gjson"
)

// outputCounter adds up the bytes that the model has written, without their JSON escapes.
type outputCounter struct {
	bytes int64
	// lead is the last delta as far as the opening quote of its output. A block's deltas all start
	// alike, and parsing each one would be a large part of what a stream costs to relay.
	lead string
}

func (c *outputCounter) addDelta(data string) {
	if rest, alike := strings.CutPrefix(data, c.lead); alike && c.lead != "" {
		if length, plain := plainLength(rest); plain {
			c.bytes += length
			return
		}
	}
	for _, path := range [...]string{"delta.text", "delta.partial_json", "delta.thinking"} {
		if output := gjson.Get(data, path); output.Type == gjson.String {
			c.bytes += int64(len(output.Str))
			c.lead = strings.Clone(data[:output.Index+1])
			return
		}
	}
}

// addOpening counts what a block starts with. Most start empty, and a tool's input as {}.
func (c *outputCounter) addOpening(data string) {
	block := gjson.Get(data, "content_block")
	c.bytes += int64(len(block.Get("text").Str) + len(block.Get("thinking").Str))
	if input := block.Get("input").Raw; input != "{}" {
		c.bytes += int64(len(input))
	}
}

// plainLength measures the rest of a JSON string, unless it has a \u escape or no end.
func plainLength(rest string) (length int64, plain bool) {
	for at := 0; at < len(rest); at++ {
		switch rest[at] {
		case '"':
			return length, true
		case '\\':
			if at++; strings.HasPrefix(rest[at:], "u") {
				return 0, false
			}
		}
		length++
	}
	return 0, false
}
