package issuer

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
)

const checkedTokens = 10_000

// signer makes and reads JWTs. They are RS256, the only kind that Auth0's SDK takes.
type signer struct {
	key        *rsa.PrivateKey
	keyID      string
	publicKeys jwkset.JWKSMarshal
	now        func() time.Time
	checked    *lru.Cache[string, accessClaims] // spares each request an RSA operation
}

type accessClaims struct {
	jwt.RegisteredClaims
	SignIn string `json:"sid"`
	Scope  string `json:"scope"`
}

func loadSigner(ctx context.Context, db *database.DB, now func() time.Time) (*signer, error) {
	var stored string
	err := db.QueryRowContext(ctx, `SELECT private_key FROM issuer_key`).Scan(&stored)
	if errors.Is(err, sql.ErrNoRows) {
		stored, err = createKey(ctx, db)
	}
	if err != nil {
		return nil, err
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(stored))
	if err != nil {
		return nil, fmt.Errorf("the signing key in the database is damaged: %w", err)
	}
	keyID := api.Digest(key.N.Bytes())[:16]
	public, err := jwkset.NewJWKFromKey(&key.PublicKey, jwkset.JWKOptions{
		Metadata: jwkset.JWKMetadataOptions{ALG: jwkset.AlgRS256, KID: keyID, USE: jwkset.UseSig},
	})
	if err != nil {
		return nil, err
	}
	checked, err := lru.New[string, accessClaims](checkedTokens)
	return &signer{key, keyID, jwkset.JWKSMarshal{Keys: []jwkset.JWKMarshal{public.Marshal()}}, now, checked}, err
}

// createKey returns the key that reached the database first, should several processes start at once.
func createKey(ctx context.Context, db *database.DB) (stored string, err error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return "", err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	err = db.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO issuer_key (id, private_key) VALUES (1, $1)
			ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING private_key`, string(encoded)).Scan(&stored)
	})
	return stored, err
}

func (s *signer) sign(kind string, claims jwt.Claims) (string, error) {
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, claims)
	token.Header["kid"], token.Header["typ"] = s.keyID, kind
	return token.SignedString(s.key)
}

// readAccessToken leaves "iss" aside. The key belongs to this database alone, which proves the
// issuer, and a token stays good when the server moves to another address.
func (s *signer) readAccessToken(token string) (claims accessClaims, ok bool) {
	if claims, known := s.checked.Get(token); known {
		return claims, s.now().Before(claims.ExpiresAt.Time)
	}
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return &s.key.PublicKey, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithAudience(Audience), jwt.WithExpirationRequired(),
		jwt.WithStrictDecoding(), jwt.WithTimeFunc(s.now))
	if err != nil {
		return accessClaims{}, false
	}
	s.checked.Add(token, claims)
	return claims, true
}
