// Package rpc holds the messages of the loopback helper, for the helper and its client alike.
package rpc

import "github.com/aesthetic-computer/aesel/session/provider"

// Schema is the version of these messages, and of the connection file.
const Schema = 1

// Capabilities answers "capabilities".
type Capabilities struct {
	Schema    int        `json:"schema"`
	Providers []Provider `json:"providers"`
	Features  []string   `json:"features"`
}

// Provider is one vendor that the helper knows.
type Provider struct {
	ID        string   `json:"id"`
	Available bool     `json:"available"`
	Model     string   `json:"model"` // empty for the vendor's own default
	Models    []string `json:"models"`
	Notice    string   `json:"notice"`
}

// Params holds the parameters of every method. Each reads only its own.
type Params struct {
	SessionID   string `json:"sessionID,omitempty"`
	OperationID string `json:"operationID,omitempty"`

	// configure
	Provider string  `json:"provider,omitempty"`
	Model    string  `json:"model,omitempty"`
	Source   string  `json:"source,omitempty"`
	Context  string  `json:"context,omitempty"` // the conversation so far
	Resume   *string `json:"resume,omitempty"`  // absent to go on from what the helper remembers; empty to start afresh

	// turn
	Text string `json:"text,omitempty"`

	// events
	After int64 `json:"after"`
	Wait  bool  `json:"wait,omitempty"` // hold the call for a while if there is no news

	// approval
	ID       string            `json:"id,omitempty"`
	Decision provider.Decision `json:"decision,omitempty"`
}

// Configured answers "configure".
type Configured struct {
	SessionID string `json:"sessionID"`
	Sequence  int64  `json:"sequence"`
	Provider  string `json:"provider"`
	Model     string `json:"model"`
}

// The states of an Operation.
const (
	Running     = "running"
	Completed   = "completed"
	Interrupted = "interrupted"
	Failed      = "failed"
)

// Operation is one turn. It answers "turn" and "interrupt".
type Operation struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	StartedAt int64  `json:"startedAt"` // epoch milliseconds
	Error     string `json:"error,omitempty"`
	Code      string `json:"code,omitempty"`
	Resume    string `json:"resume,omitempty"` // for a later "configure"
}

// Events answers "events".
type Events struct {
	Events    []Event             `json:"events"`
	Sequence  int64               `json:"sequence"` // of the session's newest event: the next call's After
	Oldest    int64               `json:"oldest"`   // events before this one have been dropped
	Operation *Operation          `json:"operation"`
	Approvals []provider.Approval `json:"approvals"` // those still waiting
}

// The types of an Event.
const (
	NotificationEvent = "notification"
	SourceEvent       = "source"
	ApprovalEvent     = "approval"
	ErrorEvent        = "error"
	DoneEvent         = "done"
)

// The methods of a notification.
const (
	TextMethod     = "item/agentMessage/delta"
	ActivityMethod = "aesel/activity"
)

// Event is one thing that happened in a turn. Its Type says which fields it has.
type Event struct {
	Sequence    int64  `json:"sequence"`
	OperationID string `json:"operationID"`
	Type        string `json:"type"`

	Method string       `json:"method,omitempty"`
	Params Notification `json:"params,omitzero"`

	Source string `json:"source,omitempty"`
	Hash   string `json:"hash,omitempty"`

	ID     string `json:"id,omitempty"`
	Title  string `json:"title,omitempty"`
	Detail string `json:"detail,omitempty"`

	Message string `json:"message,omitempty"`

	Status string `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Notification is more of a reply, or a note of something that the vendor did.
type Notification struct {
	ItemID  string `json:"itemId,omitempty"` // the reply that Delta belongs to
	Delta   string `json:"delta,omitempty"`
	Summary string `json:"summary,omitempty"`
}
