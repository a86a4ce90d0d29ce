// Package hosted runs a turn on hosted inference: it sends the conversation, runs the tools that the
// model calls, and tells the model what its piece really did.
package hosted

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// ID is the name that people choose hosted inference by.
const ID = "aesel"

const (
	maxRounds      = 12
	maxRepairs     = 2
	maxReplyTokens = 16000
)

// Inference sends one request, once.
type Inference interface {
	Infer(ctx context.Context, body []byte, turnID, requestID string) (io.ReadCloser, error)
}

// Bench is the notebook that a turn works on.
type Bench interface {
	// Text adds to the reply, and Activity notes a step.
	Text(delta string)
	Activity(summary string)
	// Warn tells the person of a problem that does not end the turn.
	Warn(cause *problem.Problem)
	// Writing shows source as the model writes it.
	Writing(text string, start bool)
	// Revise saves a change that was made to the source in Seen.
	Revise(source, note string) (Revised, error)
	// Seen is the source that the model was last given.
	Seen() string
	// Inspect waits briefly for proof of what a revision does.
	Inspect(ctx context.Context, revision Revised) Inspection
}

// Revised is a saved revision. Its source differs from the model's when a hand edit was merged in.
type Revised struct {
	Version int
	Source  string
}

// ErrConflict is from Revise: the person has changed the same lines, and Seen now has their text.
var ErrConflict = errors.New("the person changed the same lines meanwhile")

// Inspection is the evidence for one revision. Without any, its Status is empty.
type Inspection struct {
	preview.Evidence
	Frame, Earlier *preview.Frame // certified, or nil
}

// Job is one turn.
type Job struct {
	provider.Turn
	Revision  int
	Failure   *preview.ConsoleEvent // why the current revision fails, if it does
	Images    bool                  // the model takes images
	Inference Inference
	Bench     Bench
}

// run is a Job under way.
type run struct {
	Job
	history *history
	failure *failure        // why the latest change does not work
	tried   map[string]bool // the errors that the model has been asked to repair
	// unseenEdit is true from finding a hand edit until the model has been told of it.
	unseenEdit bool
}

// failure is a change that did not parse or did not run.
type failure struct {
	cause   string // without its position, which a repair may shift
	summary string
}

// Run ends when the model has finished, or with a Problem that says why it could not.
func Run(ctx context.Context, job Job) error {
	r := &run{Job: job, history: newHistory(job), tried: map[string]bool{}}
	for round := 1; round <= maxRounds; round++ {
		reply, err := r.request(ctx, round)
		if err != nil {
			return err
		}
		failedBefore := r.failure
		results := r.runTools(ctx, reply.Blocks)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(results) == 0 && r.failure != nil:
			// Whatever the model has said, the conversation must not end as if this had worked.
			r.Bench.Warn(problem.New("piece_failed", "%s Ask for a repair, or go back to an earlier revision.", r.failure.summary))
			return nil
		case len(results) == 0 && round == 1 && !slices.ContainsFunc(reply.Blocks, hasWords):
			r.Bench.Warn(problem.New("empty_reply", "The model's reply was empty. Try again, or pick another model."))
			return nil
		case len(results) == 0:
			return nil
		case r.failure != nil && r.failure != failedBefore:
			if err := r.allowRepair(); err != nil {
				return err
			}
		}
		r.history.add(reply.Blocks, results)
	}
	return problem.New("round_limit", "The turn stopped after %d rounds. The work so far is saved; ask again to go on.", maxRounds)
}

func hasWords(block messages.Block) bool { return strings.TrimSpace(block.Text) != "" }

func (r *run) allowRepair() error {
	const nextStep = "Describe another approach, edit the source, or go back to an earlier revision."
	if r.tried[r.failure.cause] {
		return problem.New("repair_failed", "The same error survived a repair, so the turn stopped. %s %s", r.failure.summary, nextStep)
	}
	if len(r.tried) == maxRepairs {
		return problem.New("repair_failed", "The piece still fails after %d repairs, so the turn stopped. %s %s", maxRepairs, r.failure.summary, nextStep)
	}
	r.tried[r.failure.cause] = true
	return nil
}

// request gets one whole reply. Nothing in a reply that was cut short is acted on.
func (r *run) request(ctx context.Context, round int) (messages.Reply, error) {
	body, err := r.history.request(r.Model).JSON()
	if err != nil {
		return messages.Reply{}, err
	}
	stream, err := r.Inference.Infer(ctx, body, r.ID, r.ID+"-"+strconv.Itoa(round))
	if err != nil {
		return messages.Reply{}, err
	}
	defer stream.Close()
	started := false
	reply, err := messages.ReadReply(stream, messages.Listener{
		Text: r.Bench.Text,
		ToolField: func(tool, field, delta string) {
			if tool == writeTool && field == "source" {
				r.Bench.Writing(delta, !started)
				started = true
			}
		},
	})
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	if err != nil {
		return reply, brokenReply(err)
	}
	return reply, unfinishedReply(reply)
}

const keptWorking = "The working piece is unchanged by it."

func brokenReply(err error) error {
	if _, known := errors.AsType[*problem.Problem](err); known {
		return err
	}
	if failed, ok := errors.AsType[*messages.StreamError](err); ok {
		return problem.New("provider_error", "The model's reply failed: %s. %s Try again, or pick another model.", trimStop(failed.Message), keptWorking)
	}
	return problem.New("reply_cut", "The reply was cut off (%v). %s Try again.", err, keptWorking)
}

func unfinishedReply(reply messages.Reply) error {
	switch {
	case reply.CutTool != "" || reply.StopReason == "max_tokens":
		return problem.New("output_limit", "The reply ran into its output limit. %s Ask for a smaller step.", keptWorking)
	case reply.StopReason == "model_context_window_exceeded":
		return problem.New("output_limit", "The model ran out of room. %s Pick another model, or shorten the piece.", keptWorking)
	case reply.StopReason == "refusal":
		return problem.New("refused", "The model declined this request. Try other words, or another model.")
	}
	return nil
}
