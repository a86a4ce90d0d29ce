package client

import "context"

// PushLive sends source to everyone who is watching the piece. A live channel is public.
func (u *User) PushLive(ctx context.Context, slug, source string) error {
	push := map[string]string{"piece": slug, "source": source, "codeChannel": u.account.Handle + "/" + slug}
	return u.Call(ctx, "POST", "/run", push, nil)
}
