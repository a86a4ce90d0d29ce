//go:build unix

package bridge_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/vendortest"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// These tests use shell scripts for what the real programs cannot be made to do.

const (
	claudeGreets = `read -r _; echo '{"type":"control_response"}'; read -r _` + "\n"
	claudeEnds   = `echo '{"type":"result","subtype":"success"}'` + "\n"
	codexGreets  = `read -r _; echo '{"id":1,"result":{}}'; read -r _; read -r _; echo '{"id":2,"result":{}}'
read -r _; echo '{"id":3,"result":{}}'; read -r _; echo '{"id":4,"result":{"thread":{"id":"t"}}}'
read -r _; echo '{"id":5,"result":{"turn":{"id":"u"}}}'` + "\n"
	codexEnds = `echo '{"method":"turn/completed","params":{"threadId":"t","turn":{"status":"completed"}}}'` + "\n"
)

func scripted(t *testing.T, id, script string) *desk {
	path := filepath.Join(t.TempDir(), id)
	vendortest.WriteFile(t, path, "#!/bin/sh\n"+script)
	return newDesk(t, &vendortest.Rig{ID: id, Path: path, Env: []string{"PATH=/usr/bin:/bin"}}, false)
}

func TestFailuresNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct{ script, model, code, words string }{
		"it crashes":        {"echo 'unknown option' >&2; exit 3", "", "vendor_failed", "(exit status 3). unknown option"},
		"it dies mid-turn":  {claudeGreets + "kill -9 $$", "", "vendor_failed", "killed"},
		"an endless line":   {"head -c 40000000 /dev/zero", "", "vendor_failed", "more than 32 MiB"},
		"a flag as a model": {"touch ran", "--dangerously-skip-permissions", "unknown_model", "not the name of a model"},
		"the file is gone":  {claudeGreets + "rm moon.mjs\n" + strings.Repeat(claudeEnds+"read -r _\n", 3), "", "broken_piece", "no such file"},
		"the file is huge":  {claudeGreets + "head -c 2000000 /dev/zero > moon.mjs\n" + strings.Repeat(claudeEnds+"read -r _\n", 3), "", "broken_piece", "too large"},
		"the file is a pipe": {
			claudeGreets + "rm moon.mjs; mkfifo moon.mjs\n" + strings.Repeat(claudeEnds+"read -r _\n", 3), "", "broken_piece", "not a file",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := decide()
			err := scripted(t, "claude", c.script).run(t.Context(), provider.Turn{Text: "go", Model: c.model}, s)
			if !problem.Is(err, c.code) || !strings.Contains(err.Error(), c.words) || len(s.Sources) != 0 {
				t.Errorf("got %v and the sources %q", err, s.Sources)
			}
		})
	}
}

func TestAMissingProgramSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for id, newBridge := range bridges {
		err := newBridge(bridge.Options{}).Run(t.Context(), provider.Turn{Text: "go"}, decide())
		if !problem.Is(err, "vendor_missing") || !strings.Contains(err.Error(), "npm install -g @") {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestAProgramThatWillNotStopIsKilledWithItsChildren(t *testing.T) {
	d := scripted(t, "claude", "trap '' TERM\n"+claudeGreets+"echo '"+painting("wipe(2);")+"' > moon.mjs; sleep 600 & echo $! > child; echo $$ > parent; wait")
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		d.pidIn("parent")
		stop()
	}()
	s := decide()
	if err := d.run(ctx, provider.Turn{Text: "go"}, s); !errors.Is(err, context.Canceled) || alive(d.pidIn("parent")) {
		t.Error(err)
	}
	vendortest.Eventually(t, "its child has gone", func() bool { return !alive(d.pidIn("child")) })
	if len(s.Sources) != 1 {
		t.Errorf("the change made before the stop was offered as %q", s.Sources)
	}
}

func TestTheFileIsReadAsEditorsSaveIt(t *testing.T) {
	d := scripted(t, "claude", "echo 'a wrapper says hello'\n"+claudeGreets+`printf '\357\273\277export function paint() {}\r\n' > moon.mjs`+"\n"+claudeEnds)
	vendortest.WriteFile(t, d.file, "\xff\xfe/\x00/\x00") // UTF-16
	if s := d.ask(provider.Turn{Text: "go"}, decide()); !slices.Equal(s.Sources, []string{"export function paint() {}\n"}) {
		t.Errorf("sources %q", s.Sources)
	}
}

func TestTheSessionsRefusalEndsTheTurnAndTheFileStays(t *testing.T) {
	d := scripted(t, "claude", claudeGreets+"echo '// more' >> moon.mjs\n"+claudeEnds)
	vendortest.WriteFile(t, d.file, painting("// the person's"))
	conflict := errors.New("edited meanwhile")
	if err := d.run(t.Context(), provider.Turn{Text: "go"}, &sink{Refusal: conflict}); !errors.Is(err, conflict) {
		t.Error(err)
	}
	if got := d.read("moon.mjs"); got != painting("// the person's")+"// more\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestClaudesSideTalk(t *testing.T) {
	s := scripted(t, "claude", claudeGreets+`
echo '{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"Never streamed."}]}}'
echo '{"type":"assistant","parent_tool_use_id":"x","message":{"id":"b","content":[{"type":"text","text":"A subagent."}]}}'
echo '{"type":"control_request","request_id":"1","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"ls"}}}'
echo '{"type":"control_cancel_request","request_id":"1"}'
read -r answer; case $answer in *'"deny"'*) ;; *) exit 1 ;; esac
echo '{"type":"control_request","request_id":"2","request":{"subtype":"something_new"}}'
read -r answer; case $answer in *'"error"'*) ;; *) exit 2 ;; esac
echo '{"type":"assistant","message":{"id":"c","content":[{"type":"text","text":"Nor this."}]}}'
`+claudeEnds).ask(provider.Turn{Text: "go"}, decide())
	if s.Reply() != "Never streamed.\n\nNor this." {
		t.Errorf("reply %q", s.Reply())
	}
}

func TestCodexsSideTalk(t *testing.T) {
	s := scripted(t, "codex", codexGreets+`
echo '{"method":"item/agentMessage/delta","params":{"threadId":"subagent","itemId":"a","delta":"A subagent."}}'
echo '{"method":"turn/completed","params":{"threadId":"subagent","turn":{"status":"failed"}}}'
echo '{"id":"q","method":"item/permissions/requestApproval","params":{}}'
read -r answer; case $answer in *'"error"'*'"id":"q"'*) ;; *) exit 1 ;; esac
echo '{"id":7,"method":"mcpServer/elicitation/request","params":{"mode":"form","serverName":"files","message":"Run delete?"}}'
read -r answer; case $answer in *'"decline"'*) ;; *) exit 2 ;; esac
echo '{"method":"item/completed","params":{"threadId":"t","item":{"type":"agentMessage","id":"b","text":"Never streamed."}}}'
`+codexEnds).ask(provider.Turn{Text: "go"}, decide(provider.Decline))
	if s.Reply() != "Never streamed." || len(s.Approvals) != 1 || !strings.Contains(s.Approvals[0].Detail, "Run delete?") {
		t.Errorf("reply %q, asked %q", s.Reply(), s.Approvals)
	}
}

// FuzzVendorOutput plays any output to both bridges. With nobody to consent, neither may ever say yes.
func FuzzVendorOutput(f *testing.F) {
	f.Add(`{"type":"control_request","request_id":"1","request":{"subtype":"can_use_tool","tool_name":"Edit","input":{"old_string":"a"}}}`)
	f.Add(`{"type":"stream_event","event":{"type":"content_block_delta","delta":{"text":"a"}}}`)
	f.Add(`{"method":"item/started","params":{"item":{"type":"fileChange","id":"i","changes":[{"path":"/a"}]}}}
{"id":0,"method":"item/fileChange/requestApproval","params":{"itemId":"i"}}`)
	f.Fuzz(func(t *testing.T, output string) {
		for id, greeting := range map[string]string{"claude": claudeGreets, "codex": codexGreets} {
			d := scripted(t, id, greeting+"cat output; echo\n"+claudeEnds+codexEnds+"cat > answers")
			if err := os.WriteFile(filepath.Join(d.dir, "output"), []byte(output), 0o600); err != nil {
				t.Fatal(err)
			}
			err := d.run(t.Context(), provider.Turn{Text: "go"}, decide(slices.Repeat([]provider.Decision{provider.Decline}, len(output))...))
			if errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s hung", id)
			}
			wantIn(t, id+"'s answers", d.read("answers"), false, `"behavior":"allow"`, `"decision":"accept"`, `"action":"accept"`)
		}
	})
}
