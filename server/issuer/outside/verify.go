package outside

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
)

const clockLeeway = 5 * time.Second

// No HMAC: its secret would be a public key.
var algorithms = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

// Verify is an accounts.Verifier.
func (i *Issuer) Verify(ctx context.Context, token string) (accounts.Identity, error) {
	unchecked, _, err := jwt.NewParser().ParseUnverified(token, jwt.MapClaims{})
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return i.userinfo(ctx, api.Digest(token), token) // it is opaque
	case err != nil || i.isIDToken(unchecked):
		return accounts.Identity{}, accounts.ErrBadToken
	case i.Audience == "":
		// With no audience to hold it to, only the provider can say that it is an access token.
		if expiry, _ := unchecked.Claims.GetExpirationTime(); expiry != nil && i.Now().After(expiry.Add(clockLeeway)) {
			return accounts.Identity{}, accounts.ErrBadToken
		}
		return i.userinfo(ctx, api.Digest(token), token)
	}
	identity, err := i.checkJWT(ctx, token, i.Audience)
	if err != nil || identity.EmailVerified {
		return identity, err
	}
	// Access tokens seldom say whether the address is verified, and cannot say that it has been since.
	profile, err := i.userinfo(ctx, "subject "+identity.Subject, token)
	if errors.Is(err, accounts.ErrBadToken) || err == nil && profile.Subject != identity.Subject {
		return identity, nil // some providers keep a token for an API away from userinfo
	}
	return profile, err
}

// isIDToken matters even though audiences are checked, as some providers give both kinds the same one.
func (i *Issuer) isIDToken(token *jwt.Token) bool {
	claims := token.Claims.(jwt.MapClaims)
	kind, _ := token.Header["typ"].(string)
	if strings.HasSuffix(strings.ToLower(kind), "at+jwt") || claims["scope"] != nil || claims["scp"] != nil {
		return false
	}
	audiences, _ := claims.GetAudience()
	return slices.Contains(audiences, i.ClientID) || claims["nonce"] != nil || claims["at_hash"] != nil
}

func (i *Issuer) checkJWT(ctx context.Context, token, audience string) (accounts.Identity, error) {
	found, err := i.discover(ctx)
	if err != nil {
		return accounts.Identity{}, err
	}
	claims := jwt.MapClaims{}
	_, err = jwt.ParseWithClaims(token, claims, func(token *jwt.Token) (any, error) { return i.keyFor(ctx, found, token) },
		jwt.WithValidMethods(algorithms), jwt.WithIssuer(found.Issuer), jwt.WithAudience(audience),
		jwt.WithExpirationRequired(), jwt.WithLeeway(clockLeeway), jwt.WithTimeFunc(i.Now))
	if outage, ok := errors.AsType[*api.Error](err); ok {
		return accounts.Identity{}, outage
	}
	identity := identityIn(claims)
	if err != nil || identity.Subject == "" {
		return accounts.Identity{}, accounts.ErrBadToken
	}
	return identity, nil
}

func identityIn(claims map[string]any) accounts.Identity {
	var identity accounts.Identity
	identity.Subject, _ = claims["sub"].(string)
	identity.Email, _ = claims["email"].(string)
	identity.EmailVerified = claims["email_verified"] == true || claims["email_verified"] == "true" // Cognito and Apple send text
	return identity
}
