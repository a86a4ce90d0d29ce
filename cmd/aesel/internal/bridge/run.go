package bridge

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// Run is one turn, as a vendor's protocol sees it.
type Run struct {
	Turn provider.Turn
	Sink provider.Sink
	Dir  string // absolute
	Pro  bool

	provider  *Provider
	path      string
	ctx       context.Context
	interrupt context.CancelFunc
	process   *Process
	piece     *pieceFile
	questions questions
	midReply  bool
}

func (p *Provider) newRun(ctx context.Context, turn provider.Turn, sink provider.Sink) (_ *Run, err error) {
	r := &Run{Turn: turn, Sink: sink, Dir: p.options.Dir, Pro: p.options.Pro, provider: p}
	if r.path, err = p.Locate(); err != nil {
		return nil, err
	}
	if r.piece, err = openPieceFile(p.options.PieceFile, turn.Source); err != nil {
		return nil, err
	}
	if r.Dir == "" {
		r.Dir = filepath.Dir(p.options.PieceFile)
	}
	if r.Dir, err = filepath.Abs(r.Dir); err != nil {
		return nil, err
	}
	r.ctx, r.interrupt = context.WithCancel(ctx)
	return r, nil
}

// Start runs the vendor's program, in place of any that this turn started before.
func (r *Run) Start(args ...string) (_ *Process, err error) {
	r.stop()
	env := r.provider.options.Env
	if env == nil {
		env = os.Environ()
	}
	r.process, err = startProcess(r.ctx, r.provider.Vendor.Name, r.path, args, r.Dir, withoutSecrets(env))
	return r.process, err
}

func (r *Run) stop() {
	r.questions.withdrawAll()
	if r.process != nil {
		r.process.close()
	}
}

// withoutSecrets is never nil, which to os/exec would mean the whole environment.
func withoutSecrets(env []string) []string {
	kept := []string{}
	for _, entry := range env {
		switch family, _, _ := strings.Cut(strings.ToUpper(entry), "_"); family {
		case "AESEL", "OPENROUTER", "STRIPE":
		default:
			kept = append(kept, entry)
		}
	}
	return kept
}

// Text adds to the reply.
func (r *Run) Text(delta string) {
	if delta != "" {
		r.midReply = true
		r.Sink.Text(delta)
	}
}

// Paragraph keeps two messages apart when nothing was done between them.
func (r *Run) Paragraph() {
	if r.midReply {
		r.midReply = false
		r.Sink.Text("\n\n")
	}
}

const maxActivityLength = 160

// Activity notes, on one short line, something that the vendor did.
func (r *Run) Activity(summary string) {
	r.midReply = false
	line := []rune(strings.Join(strings.Fields(summary), " "))
	if len(line) > maxActivityLength {
		line = append(line[:maxActivityLength-1], '…')
	}
	r.Sink.Activity(string(line))
}

// ToolEnded offers the piece if the tool changed it. A refusal waits for the end of the turn, as the
// next edit may mend it.
func (r *Run) ToolEnded() { _ = r.piece.offer(r.Sink) }

// Relative shortens a path that is inside the working directory.
func (r *Run) Relative(path string) string {
	if inside, err := filepath.Rel(r.Dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// SignedOut is the error for a vendor whose own sign-in is missing or was refused.
func (r *Run) SignedOut() error {
	vendor := r.provider.Vendor
	return problem.New("vendor_signed_out", "%s is not signed in, or its key was refused. Run `%s`, then ask again.", vendor.Name, vendor.SignIn)
}

// Failed is the error for anything else that the vendor reports.
func (r *Run) Failed(reason string) error {
	return problem.New(codeFailed, "%s failed: %.600s", r.provider.Vendor.Name, reason)
}
