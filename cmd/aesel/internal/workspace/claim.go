package workspace

import (
	"context"

	"github.com/aesthetic-computer/aesel/session/problem"
)

// claim keeps a file from being open in a terminal that never publishes and in one that does, which
// would take the first one's changes for saves and make them public. It holds until release.
func (w *Workspace) claim(ctx context.Context, path string) (release func(), err error) {
	if w.config.NoConversation { // it follows no saves
		return func() {}, nil
	}
	ours, theirs, other := "public:", "private:", "with --private or --pro"
	if !w.config.Publishes() {
		ours, theirs, other = theirs, ours, "that can publish it"
	}
	unlock, err := w.locks.Acquire(ctx, "claim:"+path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	held, err := w.locks.Held(theirs + path)
	if err != nil {
		return nil, err
	}
	if held {
		return nil, problem.New("open_elsewhere", "%s is open in a terminal %s. Close that one first, or use the same mode.", path, other)
	}
	return w.locks.Share(ctx, ours+path)
}
