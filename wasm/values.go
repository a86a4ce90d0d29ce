//go:build js && wasm

package main

import (
	"context"
	"errors"

	"github.com/hack-pad/safejs"
)

// field reads a property, and reports whether it is neither undefined nor null.
func field(object safejs.Value, name string) (safejs.Value, bool) {
	value, err := object.Get(name)
	return value, err == nil && !value.IsUndefined() && !value.IsNull()
}

// text is "" for anything but a string.
func text(value safejs.Value) string {
	if value.Type() != safejs.TypeString {
		return ""
	}
	content, _ := value.String()
	return content
}

func textField(object safejs.Value, name string) string {
	value, _ := field(object, name)
	return text(value)
}

// intField is 0 for anything but a number.
func intField(object safejs.Value, name string) int {
	value, _ := field(object, name)
	if value.Type() != safejs.TypeNumber {
		return 0
	}
	number, _ := value.Int()
	return number
}

func construct(class string, args ...any) (safejs.Value, error) {
	constructor, err := safejs.Global().Get(class)
	if err != nil {
		return constructor, err
	}
	return constructor.New(args...)
}

// bytesOf copies a Uint8Array.
func bytesOf(array safejs.Value) ([]byte, error) {
	content := make([]byte, intField(array, "length"))
	_, err := safejs.CopyBytesToGo(content, array)
	return content, err
}

// rejection is what a promise was rejected with.
type rejection struct {
	message string
	status  int
}

func (r *rejection) Error() string { return r.message }

func rejectionOf(reason safejs.Value) error {
	if reason.Type() != safejs.TypeObject {
		return errors.New(text(reason))
	}
	return &rejection{textField(reason, "message"), intField(reason, "status")}
}

// await waits for a promise. It must not be called from a JavaScript callback.
func await(ctx context.Context, promise safejs.Value) (safejs.Value, error) {
	type outcome struct {
		value safejs.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var fulfil, reject safejs.Func
	settle := func(with outcome) {
		fulfil.Release()
		reject.Release()
		settled <- with
	}
	fulfil, err := safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		settle(outcome{value: args[0]})
		return nil
	})
	if err == nil {
		reject, err = safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
			settle(outcome{err: rejectionOf(args[0])})
			return nil
		})
	}
	if err == nil {
		_, err = promise.Call("then", fulfil, reject)
	}
	if err != nil {
		return safejs.Undefined(), err
	}
	select {
	case result := <-settled:
		return result.value, result.err
	case <-ctx.Done():
		return safejs.Undefined(), ctx.Err()
	}
}

// awaitCall calls a method that returns a promise, and waits for it.
func awaitCall(ctx context.Context, object safejs.Value, method string, args ...any) (safejs.Value, error) {
	promise, err := object.Call(method, args...)
	if err != nil {
		return promise, err
	}
	return await(ctx, promise)
}

// abortWith gives an AbortSignal that fires when ctx ends.
func abortWith(ctx context.Context) (safejs.Value, error) {
	controller, err := construct("AbortController")
	if err != nil {
		return controller, err
	}
	context.AfterFunc(ctx, func() { _, _ = controller.Call("abort") })
	return controller.Get("signal")
}
