package piece

import (
	_ "embed" // for the guide's prose
	"strings"
	"sync"
)

//go:embed guide.md
var guideProse string

// Guide returns the model's system prompt. It never varies, so that providers can cache it.
func Guide() string { return guide() }

var guide = sync.OnceValue(func() string {
	var text strings.Builder
	text.WriteString(guideProse)
	for _, group := range groups() {
		var explained string
		var named []string
		for _, entry := range group {
			switch {
			case entry.Common:
				explained += entry.Signature + ": " + entry.Summary + "\n"
			case entry.Kind == KindEvent:
				named = append(named, entry.Signature)
			default:
				named = append(named, entry.Name)
			}
		}
		text.WriteString("## " + group[0].Group + "\n" + explained)
		if len(named) > 0 {
			text.WriteString(strings.Join(named, ", ") + "\n")
		}
	}
	return text.String()
})
