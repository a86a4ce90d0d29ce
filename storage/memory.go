package storage

import (
	"strings"
	"sync"
)

// Memory is a KV that lasts as long as the process. It is safe for concurrent use.
type Memory struct {
	mu       sync.Mutex
	values   map[string]string
	used     int
	capacity int
}

// NewMemory returns an empty store with no limit.
func NewMemory() *Memory {
	return &Memory{values: map[string]string{}}
}

// SetCapacity limits the bytes in keys and values together. Zero lifts the limit.
func (m *Memory) SetCapacity(bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.capacity = bytes
}

// Get implements KV.
func (m *Memory) Get(key string) (string, bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	return value, ok, nil
}

// Set implements KV. As in a browser, a write that does not grow the store always fits.
func (m *Memory) Set(key, value string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	growth := len(key) + len(value) - m.size(key)
	if m.capacity > 0 && growth > 0 && m.used+growth > m.capacity {
		return ErrFull
	}
	m.used += growth
	m.values[key] = value
	return nil
}

// Delete implements KV.
func (m *Memory) Delete(key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used -= m.size(key)
	delete(m.values, key)
	return nil
}

// Keys implements KV.
func (m *Memory) Keys(prefix string) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var keys []string
	for key := range m.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func (m *Memory) size(key string) int {
	value, ok := m.values[key]
	if !ok {
		return 0
	}
	return len(key) + len(value)
}
