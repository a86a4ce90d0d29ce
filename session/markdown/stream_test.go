package markdown

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	lineStarts = []string{
		"", "", "", "", "", "\n", "\n", "- ", "- ", "* ", "1. ", "2) ", "  ", "  - ", "   ", "    ", "> ", "> ", "> - ", ">",
		"# ", "- [x] ", "| a | b |\n|---|:-:|\n", "| ", "```js\n", "```\n", "~~~\n", "---\n", "===\n", "-\n", "\t",
		"[one]: https://example.com/1\n", "\n[two]: https://example.com/2 \"Two\"\n",
	}
	words = []string{
		"pixel", "pixel", "a soft pink glow", "over the purple ground", "drifts", "**bold words**", "*so slanted*", "`ink(0)`",
		"~~gone~~", "[a link](https://example.com)", "[one]", "[text][two]", "www.example.com", "me@example.com", "<b>",
		"&amp;", "&", "\\*", "|", "🌱", "色彩の練習", "snake_case", "2 * 3", "/* note", "*/", "let", "'s'", "12", "${", "}",
	}
	looseMarks = []string{"*", "**", "_", "`", "[", "]", "](", ")", "<", "\\", "  ", "\"", "~~", "![", ":"}
)

// randomReply mixes blocks, often repeating a line's start so that long lists, quotes and tables arise.
func randomReply(random *rand.Rand, size int) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var text strings.Builder
	start := ""
	for text.Len() < size {
		if random.IntN(3) == 0 || strings.Contains(start, "\n") {
			start = pick(lineStarts)
		}
		text.WriteString(start)
		for range random.IntN([]int{3, 8, 8, 50}[random.IntN(4)]) {
			if random.IntN(25) == 0 {
				text.WriteString(pick(looseMarks))
			}
			text.WriteString(pick(words) + pick([]string{" ", " ", " ", ""}))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// checkStream writes text in random parts, and now and then compares the patched DOM with Render.
func checkStream(t *testing.T, text string, random *rand.Rand) {
	var stream Stream
	dom := &node{}
	for sent := 0; sent < len(text); {
		next := min(len(text), sent+1+random.IntN([]int{3, 40, 400}[random.IntN(3)]))
		dom.apply(t, stream.Write(text[sent:next]))
		sent = next
		if (sent == len(text) || random.IntN(10) == 0) && !dom.equal(parseHTML(t, Render(text[:sent]))) {
			t.Fatalf("the stream differs from Render after %q", text[:sent])
		}
	}
}

// renderUncut parses the whole text at once, as goldmark alone would.
func renderUncut(text string) string {
	whole := window{source: []byte(text)}
	return whole.render(whole.render(nil).definitions).html
}

func TestStreamEqualsRenderHoweverTheTextIsSplit(t *testing.T) {
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 1))
		checkStream(t, randomReply(random, 1500), random)
	}
}

func TestCuttingChangesNothing(t *testing.T) {
	for seed := range uint64(400) {
		text := randomReply(rand.New(rand.NewPCG(seed, 2)), 900)
		if got, want := Render(text), renderUncut(text); got != want {
			at := max(0, sharedLength(got, want)-60)
			t.Fatalf("seed %d: %q\n got …%.160q\nwant …%.160q", seed, text, got[at:], want[at:])
		}
	}
}

// longShapes are replies that are one long block: a start, and a part to repeat.
var longShapes = map[string][2]string{
	"fence":             {"```js\n", "ink(255, 0, 0).box(x, y, 8); // a `box`\n"},
	"comment in fence":  {"```js\n/*\n", "let this stay a comment\n"},
	"template in fence": {"```js\nwrite(`\n", "row ${rows.map((row) => {\nreturn 1; })} end\n"},
	"one line of code":  {"```js\n", "[1, 2, 3], "},
	"fence in a list":   {"1. First:\n\n   ```js\n", "   wipe(0);\n\n"},
	"indented code":     {"", "    wipe(0);\n"},
	"list":              {"", "- an item with **bold** text\n"},
	"list of numbers":   {"", "7. 123\n"},
	"spaced list":       {"", "1. an item\n\n"},
	"nested list":       {"- outer\n", "  - inner `code`\n"},
	"quote":             {"", "> a thought\n>\n"},
	"table":             {"| name | value |\n|:--|--:|\n", "| `ink` | **255** |\n"},
	"paragraph":         {"", "Some *soft* words and a [link](https://example.com). "},
	"lines":             {"", "word\n"},
	"only markup":       {"", "**bold** "},
	"no spaces":         {"", "色彩の練習です。"},
	"headings":          {"", "# Title\ntext\n"},
}

func TestALongBlockKeepsAShortWindow(t *testing.T) {
	for name, shape := range longShapes {
		t.Run(name, func(t *testing.T) {
			text := shape[0] + strings.Repeat(shape[1], 6000/len(shape[1])) + "\n- and\n\nthe end"
			var stream Stream
			dom, patched := &node{}, 0
			for part := range slices.Chunk([]byte(text), 20) {
				patches := stream.Write(string(part))
				dom.apply(t, patches)
				for _, patch := range patches {
					patched += len(patch.HTML)
				}
				if size := len(stream.plain.window.source); size > 900 {
					t.Fatalf("the window grew to %d bytes", size)
				}
			}
			want := renderUncut(text)
			if !dom.equal(parseHTML(t, want)) {
				t.Errorf("got %s\nwant %s", Render(text), want)
			}
			if patched > 4*len(want) {
				t.Errorf("patches held %d bytes, for a result of %d", patched, len(want))
			}
		})
	}
}

func TestAMarkThatNeverClosesIsGivenUp(t *testing.T) {
	for _, mark := range []string{"*a", "`a", "[a", "[a](b"} {
		text := mark + strings.Repeat(" more words", 1000)
		if got := Render(text); got != "<p>"+text+"</p>" {
			t.Errorf("%s: got %.80q…", mark, got)
		}
	}
}

var hostileParts = []string{
	">", "- ", "> - ", "1. ", "[", "![", "[a](", "[a]", "*a ", "*", "**a ", "a* ", "*_", "~~a ", "`a``", "<a", "a", "\n", " ",
	"|", "|-", "\\", "&", "www.", "a@", "[a]: b\n", "```js\n`${", "\t",
}

func TestHostileTextStaysBounded(t *testing.T) {
	texts := []string{
		strings.Repeat("|a", 900) + "\n" + strings.Repeat("|-", 900) + strings.Repeat("\nx", 5000),
		strings.Repeat("*", 1000) + "a" + strings.Repeat("*", 1000),
	}
	for _, part := range hostileParts {
		texts = append(texts, strings.Repeat(part, 10000/len(part))+"end")
	}
	for _, text := range texts {
		var stream Stream
		stream.Write(text)
		if size := len(stream.plain.window.source); size > 2*maxWindow {
			t.Errorf("%.20q: the window grew to %d bytes", text, size)
		}
		html := Render(text)
		if len(html) > 20*len(text) {
			t.Errorf("%.20q: %d bytes of HTML", text, len(html))
		}
		if depth := parseHTML(t, html).depth(); depth > 4*maxNesting {
			t.Errorf("%.20q: nested %d deep", text, depth)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, part := range hostileParts {
		text := strings.Repeat(part, 100_000/len(part))
		b.Run(strconv.Quote(part), func(b *testing.B) {
			for b.Loop() {
				Render(text)
			}
		})
	}
}

func FuzzStream(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(randomReply(rand.New(rand.NewPCG(seed, 3)), 300), uint8(seed), seed)
	}
	f.Add("\ufeffa\r\n\r\n\x00\xff&#13;[x](javascript:y) ![z](https://example.com/z.png)", uint8(3), uint64(1))
	f.Fuzz(func(t *testing.T, text string, repeats uint8, seed uint64) {
		text = strings.Repeat(text[:min(len(text), 600)], 1+int(repeats%10))
		checkStream(t, text, rand.New(rand.NewPCG(seed, 4)))
		checkSafe(t, Render(text))
	})
}

// Tabs and stray marks reach the corners of goldmark's positions, on which the cuts rely.
func TestJumbledMarksStreamSafely(t *testing.T) {
	parts := slices.Concat(lineStarts, looseMarks, hostileParts, []string{"\n", "\n", "\n", "\t", " \t", "x", "é", "-|-\n"})
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 5))
		random.Shuffle(len(parts), reflect.Swapper(parts))
		few, text := parts[:3+random.IntN(10)], ""
		for len(text) < 600 {
			text += few[random.IntN(len(few))] + []string{"", "", "", "x", "\n"}[random.IntN(5)]
		}
		if seed%10 == 0 {
			checkStream(t, text, random)
		}
		checkSafe(t, Render(text))
	}
}
