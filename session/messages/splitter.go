package messages

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"sync"
)

// MaxEventBytes is the longest event that a stream may hold.
const MaxEventBytes = 4 << 20

const (
	firstBufferBytes = 2 << 10  // enough for a stream at a model's pace, of which thousands may be open
	burstBufferBytes = 32 << 10 // a stream that keeps filling its buffer earns this much
	byteOrderMark    = "\uFEFF"
)

// The ways in which a stream fails without its reader failing.
var (
	ErrCutOff        = errors.New("the stream ended before the reply did")
	ErrEventTooLarge = errors.New("an event in the stream is over 4 MiB")
)

var burstBuffers = sync.Pool{New: func() any { return new([burstBufferBytes]byte) }}

// Splitter cuts a stream of server-sent events at event boundaries.
type Splitter struct {
	source  io.Reader
	buffer  []byte // what has been read since the last whole event
	afterCR bool
	started bool
	err     error
}

// NewSplitter reads events from source.
func NewSplitter(source io.Reader) *Splitter {
	return &Splitter{source: source, buffer: make([]byte, 0, firstBufferBytes)}
}

// Next waits for a whole event, and returns it with all the whole events that came with it, every
// line ending in LF. At the end it returns io.EOF, or ErrCutOff if part of an event was left over.
func (s *Splitter) Next() (batch string, err error) {
	for s.err == nil {
		searched := max(len(s.buffer)-1, 0)
		filled := s.read()
		if at := bytes.LastIndex(s.buffer[searched:], []byte("\n\n")); at >= 0 {
			batch = s.take(searched + at + 2)
		}
		switch {
		case len(s.buffer) >= MaxEventBytes:
			s.buffer, s.err = nil, ErrEventTooLarge
		case filled && cap(s.buffer) < burstBufferBytes:
			s.buffer = append(burstBuffers.Get().(*[burstBufferBytes]byte)[:0], s.buffer...)
		case len(s.buffer) == cap(s.buffer):
			s.buffer = append(make([]byte, 0, 2*cap(s.buffer)), s.buffer...)
		}
		if batch != "" {
			return batch, nil
		}
	}
	return s.finish()
}

// read appends to the buffer, and reports whether the source had enough to fill it.
func (s *Splitter) read() (filled bool) {
	room := s.buffer[len(s.buffer):cap(s.buffer)]
	var n int
	n, s.err = s.source.Read(room)
	s.buffer = s.buffer[:len(s.buffer)+s.unifyLineEnds(room[:n])]
	return n == len(room)
}

// unifyLineEnds turns CRLF and CR into LF in place, and returns the new length.
func (s *Splitter) unifyLineEnds(chunk []byte) int {
	if !s.afterCR && bytes.IndexByte(chunk, '\r') < 0 {
		return len(chunk)
	}
	kept := chunk[:0]
	for _, c := range chunk {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !s.afterCR {
			kept = append(kept, c)
		}
		s.afterCR = c == '\r'
	}
	return len(kept)
}

func (s *Splitter) take(n int) string {
	text := string(s.buffer[:n])
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[n:])]
	if !s.started {
		s.started = true
		return strings.TrimPrefix(text, byteOrderMark)
	}
	return text
}

// finish accepts a last event that lacks only its blank line, as some servers send it.
func (s *Splitter) finish() (string, error) {
	rest := strings.TrimRight(s.take(len(s.buffer)), "\n") + "\n\n"
	if cap(s.buffer) == burstBufferBytes {
		burstBuffers.Put((*[burstBufferBytes]byte)(s.buffer[:burstBufferBytes]))
	}
	s.buffer = nil
	for event := range Events(rest) {
		if isObject(event.Data) || event.Data == doneSentinel {
			return rest, nil
		}
		if errors.Is(s.err, io.EOF) {
			s.err = ErrCutOff
		}
	}
	return "", s.err
}

// Events yields the events in a batch from Next. Comments are not events.
func Events(batch string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var data []string
		var name string
		start := 0
		for at := 0; at < len(batch); {
			line, _, _ := strings.Cut(batch[at:], "\n")
			at = min(at+len(line)+1, len(batch))
			switch {
			case strings.HasPrefix(line, "data:"):
				data = append(data, strings.TrimPrefix(line[len("data:"):], " "))
			case strings.HasPrefix(line, "event:"):
				name = strings.TrimPrefix(line[len("event:"):], " ")
			case line == "":
				if len(data) > 0 && !yield(Event{name, strings.Join(data, "\n"), start}) {
					return
				}
				data, name, start = data[:0], "", at
			}
		}
	}
}
