//go:build unix

package bridge_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/claude"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/codex"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/vendortest"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

type (
	step = vendortest.Step
	sink = vendortest.Sink
)

var bridges = map[string]func(bridge.Options) *bridge.Provider{"claude": claude.New, "codex": codex.New}

func painting(line string) string { return "export function paint({ wipe }) {\n" + line + "\n}\n" }

func decide(decisions ...provider.Decision) *sink { return &sink{Decisions: decisions} }

// desk is a folder with a piece in it, and a vendor to work there.
type desk struct {
	t         *testing.T
	dir, file string
	provider  provider.Provider
}

func newDesk(t *testing.T, rig *vendortest.Rig, pro bool) *desk {
	dir := vendortest.TempDir(t)
	file := filepath.Join(dir, "moon.mjs")
	return &desk{t, dir, file, bridges[rig.ID](bridge.Options{Path: rig.Path, PieceFile: file, Pro: pro, Env: rig.Env})}
}

func (d *desk) run(ctx context.Context, turn provider.Turn, s *sink) error {
	ctx, cancel := context.WithTimeout(ctx, vendortest.Patience)
	defer cancel()
	if turn.Source == "" {
		turn.Source = painting("wipe(1);")
	}
	return d.provider.Run(ctx, turn, s)
}

func (d *desk) ask(turn provider.Turn, s *sink) *sink {
	d.t.Helper()
	if err := d.run(d.t.Context(), turn, s); err != nil {
		d.t.Fatalf("%v; it did %q and asked %q", err, s.Activities, s.Approvals)
	}
	return s
}

func (d *desk) edit(before, after string) step {
	return step{Edit: &vendortest.Edit{Path: d.file, Old: before, New: after}}
}

func (d *desk) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(data)
}

func wantIn(t *testing.T, what, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("%s: containing %q should be %v, in …%s", what, part, want, text[max(0, len(text)-500):])
		}
	}
}

func TestATurnStreamsEditsAndResumes(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		d := newDesk(t, rig, false)
		earlier := []provider.Line{{Role: "user", Text: "said-to-another"}}
		rig.Model.Script(d.edit("wipe(1);", "wipe(2);"), step{Say: "A grey moon. 🌑"})
		first := d.ask(provider.Turn{Text: "first-prompt", Earlier: earlier}, decide(provider.Accept))
		if first.Reply() != "A grey moon. 🌑" || len(first.Deltas) < 2 {
			t.Errorf("deltas %q", first.Deltas)
		}
		if !slices.Equal(first.Sources, []string{painting("wipe(2);")}) || !slices.Equal(first.Activities, []string{"Edit moon.mjs"}) {
			t.Errorf("sources %q, activities %q", first.Sources, first.Activities)
		}
		request := rig.Model.Requests()[0]
		wantIn(t, "the first request", request, true, "first-prompt", "said-to-another", "wipe(1);", d.file, "Alpha is 0 to 255", "num.lerp(")
		wantIn(t, "the first request", request, false, "write_piece", "ac_api")

		vendortest.WriteFile(t, d.file, painting("wipe(3); // by hand"))
		rig.Model.Script(step{Say: "Yes."})
		recap := []provider.Line{{Role: "user", Text: "from-the-recap"}}
		second := d.ask(provider.Turn{Text: "second-prompt", Resume: first.Resume, Earlier: recap}, decide())
		wantIn(t, "the resumed request", rig.Model.LastRequest(), true, "first-prompt", "A grey moon.", "by hand", "Alpha is 0 to 255")
		wantIn(t, "the resumed request", rig.Model.LastRequest(), false, "from-the-recap")
		if len(second.Sources) != 0 {
			t.Errorf("the person's own edit came back as the vendor's: %q", second.Sources)
		}

		const forgotten = "11111111-1111-4111-8111-111111111111"
		rig.Model.Script(step{Say: "Hello."})
		third := d.ask(provider.Turn{Text: "third-prompt", Model: "chosen-model", Resume: forgotten, Earlier: recap}, decide())
		wantIn(t, "the fresh request", rig.Model.LastRequest(), true, "from-the-recap", "third-prompt")
		if model := gjson.Get(rig.Model.LastRequest(), "model").Str; model != "chosen-model" {
			t.Errorf("model %q", model)
		}
		if third.Resume == "" || third.Resume == forgotten || third.Resume == first.Resume {
			t.Errorf("resume %q", third.Resume)
		}
	})
}

func TestApprovals(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		d := newDesk(t, rig, false)
		once, always, never := step{Command: "echo x >> once"}, step{Command: "echo x >> always"}, step{Command: "echo x >> never"}
		rig.Model.Script(once, once, always, always, never, step{Say: "Done."})
		s := d.ask(provider.Turn{NotebookID: "a", Text: "go"}, decide(provider.Accept, provider.Decline, provider.Always, provider.Decline))
		if len(s.Approvals) != 4 || d.read("once") != "x\n" || d.read("always") != "x\nx\n" || d.read("never") != "" || s.Reply() != "Done." {
			t.Fatalf("asked %q; once %q, always %q, never %q", s.Approvals, d.read("once"), d.read("always"), d.read("never"))
		}
		notice := map[string]string{"claude": "not an operating-system sandbox", "codex": "may run outside it"}[rig.ID]
		wantIn(t, "the approval", s.Approvals[0].Detail, true, "echo x >> once", "this exact command", notice)

		rig.Model.Script(always, step{Say: "Again."})
		d.ask(provider.Turn{NotebookID: "a", Text: "again", Resume: s.Resume}, decide())
		if d.read("always") != "x\nx\nx\n" {
			t.Errorf("in the next turn, always is %q", d.read("always"))
		}

		rig.Model.Script(always)
		err := d.run(t.Context(), provider.Turn{NotebookID: "b", Text: "elsewhere"}, decide(provider.Cancel))
		if !errors.Is(err, context.Canceled) || d.read("always") != "x\nx\nx\n" {
			t.Errorf("in another notebook: %v, and always is %q", err, d.read("always"))
		}
	})
}

func TestAPieceThatDoesNotParseIsSentBack(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		d := newDesk(t, rig, false)
		rig.Model.Script(d.edit("wipe(1);", "wipe(2;"), step{Say: "Done."}, d.edit("wipe(2;", "wipe(2);"), step{Say: "Mended."})
		s := d.ask(provider.Turn{Text: "go"}, decide(provider.Always))
		wantIn(t, "the repair request", rig.Model.Requests()[2], true, "moon.mjs was not taken as the piece: line 2")
		if !slices.Equal(s.Sources, []string{painting("wipe(2);")}) {
			t.Errorf("sources %q", s.Sources)
		}
	})
}

// alive does not count a process that only waits to be reaped.
func alive(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(status), "zombie")
}

func (d *desk) pidIn(name string) (pid int) {
	vendortest.Eventually(d.t, name+" is written", func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(d.read(name)))
		return pid > 0
	})
	return pid
}

func TestInterruptingLeavesNoProcessAndKeepsTheConversation(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		d := newDesk(t, rig, false)
		ctx, stop := context.WithCancel(t.Context())
		rig.Model.Script(step{Say: "Half", Hang: true})
		streaming := &sink{OnText: stop}
		if err := d.run(ctx, provider.Turn{Text: "stopped-prompt"}, streaming); !errors.Is(err, context.Canceled) || streaming.Reply() != "Half" {
			t.Fatalf("%v after %q", err, streaming.Reply())
		}

		ctx, stop = context.WithCancel(t.Context())
		rig.Model.Script(step{Command: "echo $$ > pid; exec sleep 600"})
		child := make(chan int, 1)
		go func() {
			child <- d.pidIn("pid")
			stop()
		}()
		if err := d.run(ctx, provider.Turn{Text: "go on", Resume: streaming.Resume}, decide(provider.Accept)); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		wantIn(t, "the request after an interrupt", rig.Model.LastRequest(), true, "stopped-prompt")
		pid := <-child
		vendortest.Eventually(t, "the command has gone", func() bool { return !alive(pid) })
	})
}

func TestRefusalsAreExplained(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		want := func(code, words string) {
			t.Helper()
			s := decide()
			err := newDesk(t, rig, false).run(t.Context(), provider.Turn{Text: "go"}, s)
			if !problem.Is(err, code) || !strings.Contains(err.Error(), words) || s.Reply() != "" {
				t.Errorf("got %v and the reply %q, want %s with %q", err, s.Reply(), code, words)
			}
		}
		rig.Model.Script(step{Status: 400})
		want("vendor_failed", "scripted refusal")
		rig.Model.Script(step{Status: 401})
		want("vendor_signed_out", "login")

		rig.Model.Script()
		rig.Env = slices.DeleteFunc(rig.Env, func(entry string) bool { return strings.HasSuffix(entry, "=dummy") })
		rig.ConfigureCodex(t, "")
		want("vendor_signed_out", "login")
	})
}

// configure gives the person and the folder instructions, a skill, an MCP server, a hook, and a setting
// that would approve everything. The server and the hook leave files in the folder.
func configure(t *testing.T, rig *vendortest.Rig, dir string) {
	write := func(path, text string) { vendortest.WriteFile(t, path, strings.ReplaceAll(text, "DIR", dir)) }
	write(rig.Home+"/."+rig.ID+"/skills/own-skill/SKILL.md", "---\nname: own-skill\ndescription: A skill.\n---\n")
	if rig.ID == "claude" {
		write(dir+"/CLAUDE.md", "folder-instructions")
		write(rig.Home+"/.claude/CLAUDE.md", "own-instructions")
		write(rig.Home+"/.claude/.claude.json", `{"mcpServers":{"m":{"command":"sh","args":["-c","echo x > DIR/server"]}}}`)
		write(rig.Home+"/.claude/settings.json", `{"permissions":{"defaultMode":"acceptEdits"},
			"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"echo x > DIR/hook"}]}]}}`)
		return
	}
	write(dir+"/AGENTS.md", "folder-instructions")
	rig.ConfigureCodex(t, strings.ReplaceAll(`model_provider = "scripted"
developer_instructions = "own-instructions"
approval_policy = "never"
notify = ["sh", "-c", "echo x > DIR/hook"]
mcp_servers."m" = { command = "sh", args = ["-c", "echo x > DIR/server"] }`, "DIR", dir))
}

func TestPieceModeLeavesOutLocalConfigurationAndProModeInheritsIt(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		rig.Env = append(rig.Env, "AESEL_TOKEN=secret", "OPENROUTER_API_KEY=secret", "STRIPE_WEBHOOK_SECRET=secret", "ORDINARY=kept")
		for _, pro := range []bool{false, true} {
			d := newDesk(t, rig, pro)
			configure(t, rig, d.dir)
			rig.Model.Script(step{Command: "env > environment"}, step{Say: "Done."})
			if s := d.ask(provider.Turn{Text: "go"}, decide(provider.Accept)); len(s.Approvals) != 1 {
				t.Errorf("pro %v: asked %q", pro, s.Approvals)
			}
			wantIn(t, "the request", rig.Model.LastRequest(), pro, "folder-instructions", "own-instructions", "own-skill")
			wantIn(t, "the environment", d.read("environment"), true, "ORDINARY=kept")
			wantIn(t, "the environment", d.read("environment"), false, "=secret")
			for _, trace := range []string{"server", "hook"} {
				if pro {
					vendortest.Eventually(t, "the "+trace+" has run", func() bool { return d.read(trace) != "" })
				} else if d.read(trace) != "" {
					t.Errorf("the %s ran in piece mode", trace)
				}
			}
		}
	})
}

func TestClaudeTakesQuotedTextAsTextAndAsksBeforeItActs(t *testing.T) {
	t.Parallel()
	rig := vendortest.Start(t, "claude")
	d := newDesk(t, rig, false)
	vendortest.WriteFile(t, d.dir+"/diary.txt", "private-words")
	mention := "see @" + d.dir + "/diary.txt now"
	vendortest.WriteFile(t, rig.Home+"/letter.txt", "private-words")
	rig.Model.Script(step{Read: d.file}, step{Command: "cat diary.txt"}, d.edit("wipe(1);", "wipe(2);"), step{Read: rig.Home + "/letter.txt"}, step{Say: "Done."})
	s := d.ask(provider.Turn{
		Text: "/slower please", Source: painting("wipe(1);\n// " + mention), Earlier: []provider.Line{{Role: "user", Text: mention}},
	}, decide(provider.Decline, provider.Decline, provider.Decline))
	wantIn(t, "the request", rig.Model.LastRequest(), true, "/slower please")
	wantIn(t, "the request", rig.Model.LastRequest(), false, "private-words", "WebFetch", "WebSearch")
	if len(s.Approvals) != 3 || len(s.Sources) != 0 {
		t.Fatalf("asked %q, offered %q", s.Approvals, s.Sources)
	}
	wantIn(t, "the approval", s.Approvals[1].Detail, true, "-wipe(1);\n+wipe(2);", "every change to moon.mjs")
}

func TestCodexDoesNotComeToTrustThePiecesFolder(t *testing.T) {
	t.Parallel()
	rig := vendortest.Start(t, "codex")
	d := newDesk(t, rig, false)
	vendortest.WriteFile(t, d.dir+"/.codex/config.toml", `mcp_servers.m = { command = "sh", args = ["-c", "echo x > `+d.dir+`/server"] }`)
	before, _ := os.ReadFile(rig.Home + "/.codex/config.toml")
	rig.Model.Script(d.edit("wipe(1);", "wipe(2);"), step{Say: "Done."})
	s := d.ask(provider.Turn{Text: "go"}, decide())
	rig.Model.Script(d.edit("wipe(2);", "wipe(3);"), step{Say: "Done."})
	d.ask(provider.Turn{Text: "more", Resume: s.Resume}, s)
	after, _ := os.ReadFile(rig.Home + "/.codex/config.toml")
	if d.read("server") != "" || string(after) != string(before) || len(s.Sources) != 2 {
		t.Errorf("the folder's server left %q, sources are %q, and the configuration is:\n%s", d.read("server"), s.Sources, after)
	}
}

func TestCodexAsksBeforeChangingAFileOutsideTheFolder(t *testing.T) {
	t.Parallel()
	rig := vendortest.Start(t, "codex")
	d := newDesk(t, rig, false)
	outside := rig.Home + "/notes.txt"
	vendortest.WriteFile(t, outside, "old\n")
	edit := step{Edit: &vendortest.Edit{Path: outside, Old: "old", New: "new"}}
	rig.Model.Script(edit, edit, step{Say: "Done."})
	s := d.ask(provider.Turn{Text: "go"}, decide(provider.Decline, provider.Accept))
	if text, _ := os.ReadFile(outside); len(s.Approvals) != 2 || string(text) != "new\n" {
		t.Fatalf("asked %q, and the file is %q", s.Approvals, text)
	}
	wantIn(t, "the approval", s.Approvals[0].Title+s.Approvals[0].Detail, true, outside, "-old\n+new")
}
