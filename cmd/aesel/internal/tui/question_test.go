package tui

import (
	"testing"

	"github.com/aesthetic-computer/aesel/session/provider"
)

func TestFirstLetterOfAPromptCannotAnswerAnApprovalThatHasJustCome(t *testing.T) {
	var m model // nobody has typed for a long time
	m.state.Approvals = []provider.Approval{{ID: "1", Title: "Claude wants to run a command"}}
	m.followApprovals()
	if m.armQuestion(); m.question.armed {
		t.Fatal("it takes keys before it can have been read")
	}
	m.lastKey = m.lastKey.Add(-2 * typingPause)
	if m.armQuestion(); !m.question.armed {
		t.Error("it takes no keys after a pause")
	}
}
