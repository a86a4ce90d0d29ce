// Package provider is the seam between a session and whatever writes the piece: hosted inference,
// or a vendor's command line on the person's own machine.
package provider

import "context"

// Provider runs turns. A session calls it for one turn at a time.
type Provider interface {
	// ID is the short name that people choose it by, such as "claude".
	ID() string
	// Run returns when the turn has ended. Cancelling ctx interrupts the turn.
	Run(ctx context.Context, turn Turn, sink Sink) error
}

// Turn is one prompt, with all that a provider new to the conversation needs to answer it.
type Turn struct {
	ID         string
	NotebookID string
	Text       string
	Model      string // empty for the provider's default
	Source     string // the piece as it is now, hand edits included
	Earlier    []Line // the conversation so far, whichever providers took part
	Resume     string // what this provider last passed to Sink.Remember; empty if another has spoken since
}

// StudioRole marks a Line that tells what the studio did, such as saving a revision.
const StudioRole = "studio"

// Line is one earlier message.
type Line struct {
	Role string `json:"role"` // "user", "assistant" or StudioRole
	Text string `json:"text"`
}

// Sink takes what a provider does during a turn. It is safe for concurrent use.
type Sink interface {
	// Text adds to the reply.
	Text(delta string)
	// Activity notes one thing the provider did, such as running a command, and ends the open reply.
	Activity(summary string)
	// Source offers a new version of the piece. An error means that the working piece stays.
	Source(source string) error
	// Approve asks the person and waits. It answers Cancel when ctx ends.
	Approve(ctx context.Context, request Approval) Decision
	// Remember saves, with the notebook, the vendor's name for this conversation.
	Remember(resume string)
}

// Approval is something a provider may do only with the person's consent.
type Approval struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// Decision answers an Approval.
type Decision string

// The answers that a person can give.
const (
	Accept  Decision = "accept"  // this once
	Always  Decision = "always"  // for the rest of this conversation
	Decline Decision = "decline" // not this, but go on
	Cancel  Decision = "cancel"  // not this, and end the turn
)
