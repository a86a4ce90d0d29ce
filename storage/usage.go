package storage

import (
	"strings"
	"unicode/utf8"
)

// Usage says how full the store is.
type Usage struct {
	// Used counts the characters of every key and value, whoever wrote them: they share one quota.
	Used int
	// Damaged counts this account's values that cannot be read, and so are set aside.
	Damaged int
}

// Usage reads the whole store once. After that it follows this tab's reads and writes, and the keys
// given to Changed.
func (lib *Library) Usage() Usage {
	m := lib.store
	if m.byKey == nil {
		keys, err := m.Keys("")
		if err != nil {
			return Usage{}
		}
		m.byKey = map[string]Usage{}
		for _, key := range keys {
			m.measure(key)
		}
	}
	return m.total
}

// A meter is a KV that adds up what passes through it.
type meter struct {
	KV
	prefix string
	// byKey is nil until Usage is first asked for.
	byKey map[string]Usage
	total Usage
}

func (m *meter) Get(key string) (string, bool, error) {
	value, ok, err := m.KV.Get(key)
	if err == nil {
		m.note(key, value, ok)
	}
	return value, ok, err
}

func (m *meter) Set(key, value string) error {
	err := m.KV.Set(key, value)
	if err == nil {
		m.note(key, value, true)
	}
	return err
}

func (m *meter) Delete(key string) error {
	err := m.KV.Delete(key)
	if err == nil {
		m.note(key, "", false)
	}
	return err
}

func (m *meter) measure(key string) {
	if m.byKey != nil {
		_, _, _ = m.Get(key) // a value that cannot be read goes uncounted
	}
}

func (m *meter) reset() { m.byKey, m.total = nil, Usage{} }

func (m *meter) note(key, value string, present bool) {
	if m.byKey == nil {
		return
	}
	var now Usage
	before := m.byKey[key]
	delete(m.byKey, key)
	if present {
		now.Used = utf8.RuneCountInString(key) + utf8.RuneCountInString(value)
		if strings.HasPrefix(key, m.prefix) && !intact(value) {
			now.Damaged = 1
		}
		m.byKey[key] = now
	}
	m.total.Used += now.Used - before.Used
	m.total.Damaged += now.Damaged - before.Damaged
}
