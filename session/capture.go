package session

import (
	"context"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/hosted"
)

const (
	// How many seconds a turn waits for a frame. A preview that has begun to load will give a verdict,
	// though a loaded machine may be slow to call a piece stalled.
	waitForSilentPreview  = 6
	waitForWorkingPreview = 35

	inspectionTime = 400 * time.Millisecond
	captureTimeout = 10 * time.Second
	thumbnailSide  = 96
)

// Capture is a picture of the preview. It has pixels only when they are proven to be that revision's.
type Capture struct {
	Certified  bool   `json:"certified"`
	Revision   int    `json:"revision"`
	SourceHash string `json:"sourceHash"`
	PNG        []byte `json:"png,omitempty"`
}

// Capture takes a picture of the preview, at the piece's own resolution.
func (s *Session) Capture(ctx context.Context) (Capture, error) {
	id, err := read(s, func(*desk) (preview.Identity, error) { return s.stage.expected, nil })
	capture := Capture{Revision: id.Revision, SourceHash: id.SourceHash}
	if frame := s.certifiedFrame(ctx, id); frame != nil {
		capture.PNG, err = frame.PNG()
		capture.Certified = err == nil
	}
	return capture, err
}

// certifiedFrame reads the preview's pixels, and checks the evidence before and after. A draft is not
// certified, as it is no revision yet.
func (s *Session) certifiedFrame(ctx context.Context, id preview.Identity) *preview.Frame {
	proven := func() bool {
		s.lock()
		defer s.unlock()
		return s.stage.showing != ShowingDraft && s.stage.verifier.Certifies(id)
	}
	if s.config.Preview == nil || !proven() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, captureTimeout)
	defer cancel()
	frame, err := s.config.Preview.Capture(ctx)
	if err != nil || frame == nil || frame.Identity != id || !proven() {
		return nil
	}
	return frame
}

func (s *Session) keepThumbnail(d *desk, id preview.Identity) {
	frame := s.certifiedFrame(d.ctx, id)
	if frame == nil {
		return
	}
	png, err := frame.Shrink(thumbnailSide).PNG()
	s.lock()
	defer s.unlock()
	if err == nil && s.stage.expected == id && s.stage.showing == ShowingCurrent {
		_ = d.library.SetThumbnail(id.SessionID, png) // the list does without
		s.changed()
	}
}

// inspect watches one revision for a moment, and gives what was proven of it.
func (s *Session) inspect(ctx context.Context, revised hosted.Revised) (seen hosted.Inspection) {
	var id preview.Identity
	s.locked(func() { id = s.stage.expected })
	if s.config.Preview == nil || id.Revision != revised.Version || id.SourceHash != preview.Hash(revised.Source) {
		return seen
	}
	leaves := func(status preview.Status) func() bool {
		return func() bool {
			if s.stage.expected != id {
				seen = hosted.Inspection{} // the person loaded something else
				return true
			}
			seen.Evidence = s.stage.verifier.Evidence()
			return seen.Status != status
		}
	}
	for seconds, patience := 0, waitForSilentPreview; seconds < patience; seconds++ {
		s.await(ctx, time.Second, leaves(preview.Loading))
		if seen.Status != preview.Loading || s.config.Preview.Hidden() {
			break
		}
		s.locked(func() {
			if s.stage.heard {
				patience = waitForWorkingPreview
			}
		})
	}
	if seen.Status != preview.Rendered {
		return seen
	}
	earlier := s.certifiedFrame(ctx, id)
	s.await(ctx, inspectionTime, leaves(preview.Rendered))
	if frame := s.certifiedFrame(ctx, id); frame != nil {
		seen.Earlier, seen.Frame = earlier, frame
	}
	s.await(ctx, 0, leaves(preview.Rendered))
	return seen
}
