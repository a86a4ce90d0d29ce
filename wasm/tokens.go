//go:build js && wasm

package main

import (
	"context"
	"errors"

	"github.com/hack-pad/safejs"

	"github.com/aesthetic-computer/aesel/session/client"
)

// jsTokens asks an async JavaScript function for the token.
type jsTokens struct{ source safejs.Value }

func (t jsTokens) Token(ctx context.Context, force bool) (string, error) {
	token, err := awaitCall(ctx, t.source, "call", nil, map[string]any{"force": force})
	if refused, ok := errors.AsType[*rejection](err); ok && refused.status == 401 {
		return "", client.ErrSignedOut
	}
	return text(token), err
}
