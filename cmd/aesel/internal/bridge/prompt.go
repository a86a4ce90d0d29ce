package bridge

import (
	_ "embed" // for the guide's opening
	"fmt"
	"strings"
	"sync"

	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// Prompt is one message to the vendor.
type Prompt struct {
	// Context quotes the piece and the conversation, which anyone may have written. A vendor must not
	// expand commands or file mentions in it. It may be empty.
	Context string
	Text    string
}

func (r *Run) prompt(resumed bool) Prompt {
	var context strings.Builder
	if !resumed && len(r.Turn.Earlier) > 0 {
		fmt.Fprintf(&context, "<earlier-conversation>\n%s\n</earlier-conversation>\n", provider.Recap(r.Turn.Earlier))
	}
	if r.piece != nil {
		fmt.Fprintf(&context, "<piece file=\"%s\">\n%s\n</piece>\n", r.piece.path, r.piece.source)
	}
	return Prompt{Context: context.String(), Text: r.Turn.Text}
}

func repairPrompt(refusal error) Prompt {
	return Prompt{
		Context: "<piece-check>\n" + refusal.Error() + "\n</piece-check>\n",
		Text:    "The studio refused the file, so the earlier piece still runs. Mend the file.",
	}
}

// Guide is what to add to the vendor's system prompt. It is empty in a turn with no piece.
func (r *Run) Guide() string {
	if r.piece == nil {
		return ""
	}
	return guide()
}

//go:embed guide.md
var guideOpening string

// guide replaces the hosted guide's tools with the file. A vendor cannot look names up, so all are explained.
var guide = sync.OnceValue(func() string {
	const first, last = "\n# Pieces\n", "\n# API\n"
	_, craft, _ := strings.Cut(piece.Guide(), first)
	craft, _, _ = strings.Cut(craft, last)
	var text strings.Builder
	text.WriteString(guideOpening + first + craft + last)
	group := ""
	for _, entry := range piece.API() {
		if entry.Group != group {
			group = entry.Group
			text.WriteString("## " + group + "\n")
		}
		text.WriteString(entry.Signature + ": " + entry.Summary + "\n")
	}
	return text.String()
})
