package transcript

import "encoding/json"

// Thread is one transcript in a list.
type Thread struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Medium    string `json:"medium"`
	CreatedAt Time   `json:"createdAt"`
}

// ThreadPage lists transcripts, newest first. NextBefore is the server's own cursor, and null at the end.
type ThreadPage struct {
	Threads    []Thread        `json:"threads"`
	NextBefore json.RawMessage `json:"nextBefore"`
}
