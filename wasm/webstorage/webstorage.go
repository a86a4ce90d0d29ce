//go:build js && wasm

// Package webstorage is a storage.KV over a JavaScript object with the Web Storage interface:
// localStorage, or whatever a host supplies in its place.
package webstorage

import (
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/hack-pad/safejs"

	"github.com/aesthetic-computer/aesel/storage"
)

// New returns the KV. A null or undefined object, which is what some browsers have in place of
// localStorage when it is turned off, fails every call with storage.ErrDenied.
func New(object safejs.Value) storage.KV { return store{object} }

type store struct{ object safejs.Value }

func (s store) Get(key string) (string, bool, error) {
	return s.callForText("getItem", key)
}

func (s store) Set(key, value string) error {
	_, err := s.call("setItem", key, value)
	return err
}

func (s store) Delete(key string) error {
	_, err := s.call("removeItem", key)
	return err
}

// Keys counts up to the first null, which saves asking for the length.
func (s store) Keys(prefix string) ([]string, error) {
	var keys []string
	for i := 0; ; i++ {
		key, ok, err := s.callForText("key", i)
		if !ok {
			return keys, err
		}
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
}

func (s store) callForText(method string, argument any) (text string, ok bool, err error) {
	result, err := s.call(method, argument)
	if err != nil || result.IsNull() || result.IsUndefined() {
		return "", false, err
	}
	if result.Type() != safejs.TypeString {
		return "", false, fmt.Errorf("the storage object's %s must return a string or null", method)
	}
	text, err = result.String()
	return text, err == nil, err
}

func (s store) call(method string, arguments ...any) (safejs.Value, error) {
	if s.object.IsNull() || s.object.IsUndefined() {
		return safejs.Undefined(), storage.ErrDenied
	}
	result, err := s.object.Call(method, arguments...)
	if err == nil {
		return result, nil
	}
	name, message := describe(err)
	switch name {
	case "QuotaExceededError", "NS_ERROR_DOM_QUOTA_REACHED":
		return result, storage.ErrFull
	case "SecurityError", "NotAllowedError":
		return result, storage.ErrDenied
	}
	return result, fmt.Errorf("the storage object's %s failed: %s", method, message)
}

// describe reads what was thrown, which need not be an Error.
func describe(err error) (name, message string) {
	thrown, ok := errors.AsType[js.Error](err)
	if !ok {
		return "", err.Error()
	}
	value := safejs.Safe(thrown.Value)
	message, _ = value.String()
	if value.Type() != safejs.TypeObject {
		return "", message
	}
	property := func(name string) string {
		field, _ := value.Get(name)
		text, _ := field.String()
		return text
	}
	return property("name"), property("message")
}
