package credentials

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/golang-jwt/jwt/v5"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
)

const acClientID = "LVdZaMbyXctkGfZDnpzDATB5nR0ZhmMt"

// acVault is ~/.ac-token. Other tools keep fields of their own in it, and those are left as they are.
type acVault struct {
	path   string
	issuer issuer
}

func (v *acVault) lock(ctx context.Context) (func(), error) { return lockFile(ctx, v.path) }

func (v *acVault) remove() error { return atomicfile.Remove(v.path) }

func (v *acVault) load() (signIn, error) {
	in := signIn{issuer: v.issuer}
	err := readJSON(v.path, &in.grant)
	return in, err
}

func (v *acVault) save(in signIn) error { return v.write(in.grant, nil) }

// write replaces the grant, and the user too unless that is nil.
func (v *acVault) write(granted grant, user map[string]any) error {
	var before map[string]json.RawMessage
	_ = readJSON(v.path, &before) // a damaged file has nothing to keep
	fields := map[string]any{}
	for name, value := range before {
		fields[name] = value
	}
	maps.Copy(fields, map[string]any{
		"access_token": granted.AccessToken, "refresh_token": granted.RefreshToken,
		"id_token": granted.IDToken, "expires_at": int64(granted.ExpiresAt),
	})
	if user != nil {
		var known map[string]any
		if json.Unmarshal(before["user"], &known) == nil && known != nil && known["sub"] == user["sub"] {
			maps.Copy(known, user)
			user = known
		}
		fields["user"] = user
	}
	return writeJSON(v.path, fields)
}

// describeUser is for other tools to show. The ID token came straight from the issuer, and nothing is
// allowed on its word, so its signature is not checked.
func describeUser(idToken, handle string) map[string]any {
	claims, user := jwt.MapClaims{}, map[string]any{}
	_, _, _ = jwt.NewParser().ParseUnverified(idToken, claims) // without one there is less to show
	for _, name := range []string{"email", "name", "sub", "picture"} {
		if value, named := claims[name]; named {
			user[name] = value
		}
	}
	if handle != "" {
		user["handle"] = handle
	}
	return user
}
