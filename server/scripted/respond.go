package scripted

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	notice = "*I am a scripted example, not a real model. To connect one, start the server with `OPENROUTER_API_KEY` " +
		"set, or with `--upstream` and `--model`.*"
	hints = "Try **make it blue**, **slower**, **bigger** or **something else**."
)

// respond is the whole reply to one round.
func respond(c conversation) []messages.Block {
	switch {
	case !c.canWrite:
		return say(notice)
	case c.result != nil && c.prompts == 1:
		return say(report(*c.result), hints, notice)
	case c.result != nil:
		return say(report(*c.result))
	}
	prompt, current := wordsOf(c.prompt), exampleIn(c.source)
	match, changes := bestMatch(prompt), changesFor(prompt, c.source)
	isBlank := strings.TrimSpace(c.source) == "" || strings.TrimSpace(c.source) == strings.TrimSpace(piece.Starter)
	meansThisPiece := len(changes) > 0 && prompt.hasAny("it this them") && !isStarterPrompt(c.prompt)
	switch {
	case match >= 0 && match != current && !meansThisPiece:
		return write(catalog[match], prompt, "Here is the closest piece in my script")
	case len(changes) > 0:
		return edit(changes, "I'll")
	case prompt.hasAny("another else different next surprise"):
		return write(catalog[(current+1)%len(catalog)], prompt, "Here is another piece from my script")
	case isBlank:
		return write(catalog[len(c.prompt)%len(catalog)], prompt, "Nothing in my script fits those words, so here is one that I know")
	case current >= 0 && !strings.HasSuffix(c.prompt, "?"):
		return edit([]change{nextPalette(paletteLine.FindString(c.source))}, "That is beyond my script. To show how a change works, I'll")
	}
	return say("That is beyond my script, so I have left the piece alone. I can write "+titles()+
		", and change their colours, speed and size.", notice)
}

func isStarterPrompt(prompt string) bool {
	return slices.ContainsFunc(catalog, func(example examples.Example) bool { return example.Prompt == prompt })
}

func titles() string {
	var all []string
	for _, example := range catalog {
		all = append(all, "**"+example.Title+"**")
	}
	return strings.Join(all[:len(all)-1], ", ") + " or " + all[len(all)-1]
}

// write offers an example, with its knobs set by whatever the prompt adds to the example's own.
func write(example examples.Example, prompt words, opening string) []messages.Block {
	own := wordsOf(example.Prompt)
	added := slices.DeleteFunc(slices.Clone(prompt), func(word string) bool { return slices.Contains(own, word) })
	source := example.Source
	for _, change := range changesFor(added, source) {
		source = strings.Replace(source, change.edit.Search, change.edit.Replace, 1)
	}
	return append(say(fmt.Sprintf("%s: **%s**.", opening, example.Title), example.Reply),
		call("write_piece", map[string]any{"source": source, "note": example.Title}))
}

func edit(changes []change, opening string) []messages.Block {
	var edits []map[string]string
	var phrases []string
	for _, change := range changes {
		if change.edit.Search != change.edit.Replace {
			edits = append(edits, map[string]string{"search": change.edit.Search, "replace": change.edit.Replace})
			phrases = append(phrases, change.phrase)
		}
	}
	if len(edits) == 0 {
		return say("It is already as far that way as my script goes.", hints)
	}
	summary := strings.Join(phrases, " and ")
	return append(say(opening+" "+summary+"."),
		call("edit_piece", map[string]any{"edits": edits, "note": strings.ToUpper(summary[:1]) + summary[1:]}))
}

// report says no more than the tool's result does.
func report(result toolResult) string {
	saved, _, _ := strings.Cut(result.text, " is saved.")
	if !strings.HasPrefix(saved, "Revision ") || saved == result.text {
		if result.isError {
			return "That change was refused, so the piece is as it was. A real model would try again."
		}
		return "The change was handed over, but I was not told whether it runs."
	}
	// The first verdict is the session's: whatever the piece printed comes after it.
	_, verdict, _ := strings.Cut(result.text, "Preview: ")
	switch {
	case strings.HasPrefix(verdict, "rendered"):
		return saved + " is saved, and the preview drew it without an error."
	case strings.HasPrefix(verdict, "failed"):
		return saved + " is saved, but it failed in the preview. A real model would repair it; a script cannot."
	case strings.HasPrefix(verdict, "stalled"):
		return saved + " is saved, but it stalled in the preview. A real model would repair it; a script cannot."
	}
	return saved + " is saved. No preview has confirmed that it runs."
}

func say(paragraphs ...string) []messages.Block {
	return []messages.Block{messages.Text(strings.Join(paragraphs, "\n\n"))}
}

func call(tool string, input map[string]any) messages.Block {
	encoded, _ := json.Marshal(input) // it holds only strings
	return messages.Block{Type: "tool_use", ID: "toolu_" + rand.Text(), Name: tool, Input: encoded}
}
