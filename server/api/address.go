package api

import "context"

type addressKey struct{}

// WithAddress notes the network address that a request came from, once proxies are seen through.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// Address returns what WithAddress noted. It is a key for limits, and never stored.
func Address(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address
}
