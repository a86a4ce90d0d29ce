package credentials

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/aesthetic-computer/aesel/session/client"
)

const loginPatience = 5 * time.Minute

// ErrOverridden means that a sign-in would not be used.
var ErrOverridden = errors.New("AESEL_TOKEN overrides any sign-in: unset it first")

// Login says how to sign in.
type Login struct {
	// Link is a one-time link from the site's operator. With it, no browser is needed.
	Link string
	// UseACToken confirms that the site may have the Aesthetic Computer sign-in.
	UseACToken bool
	// Show is given the address to open in a browser, and a short one that leads to it.
	Show func(address, short string)
}

// Login signs in by the code flow with PKCE, and saves the result. A failure leaves the earlier sign-in.
func (k *Keeper) Login(ctx context.Context, how Login) error {
	if k.Overridden() {
		return ErrOverridden
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loginPatience, errors.New("the sign-in was not finished within five minutes"))
	defer cancel()
	if k.isAC() {
		return k.loginToAC(ctx, how)
	}
	if how.UseACToken {
		if in, _ := k.shared.load(); in.AccessToken == "" { // a damaged file is replaced
			if err := k.loginToAC(ctx, how); err != nil {
				return err
			}
		}
		return whileLocked(ctx, k.own, k.own.confirmACToken)
	}
	found, err := k.discover(ctx)
	if err != nil {
		return err
	}
	granted, err := k.authorize(ctx, found, how)
	if err != nil {
		return err
	}
	return whileLocked(ctx, k.own, func() error { return k.own.save(signIn{granted, found}) })
}

func (k *Keeper) loginToAC(ctx context.Context, how Login) error {
	granted, err := k.authorize(ctx, k.shared.issuer, how)
	if err != nil {
		return err
	}
	config := k.ClientConfig()
	config.Site, config.Issuer, config.Token, config.Tokens = k.options.ACSite, k.options.ACIssuer, granted.AccessToken, nil
	account, _ := client.New(config).Verify(ctx) // the sign-in is good even if its handle is not known yet
	return whileLocked(ctx, k.shared, func() error { return k.shared.write(granted, describeUser(granted.IDToken, account.Handle)) })
}

func (k *Keeper) authorize(ctx context.Context, at issuer, how Login) (grant, error) {
	config := at.oauth(callbackOrigin(k.options.CallbackPort) + callbackPath)
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	if at.Audience != "" {
		options = append(options, oauth2.SetAuthURLParam("audience", at.Audience))
	}
	address := config.AuthCodeURL(state, options...)
	var answer url.Values
	var err error
	if how.Link != "" {
		answer, err = spendLink(ctx, at, address, strings.TrimSpace(how.Link))
	} else {
		answer, err = awaitCallback(ctx, k.options.CallbackPort, state, address, how.Show)
	}
	if err != nil {
		return grant{}, err
	}
	if !answer.Has("code") {
		return grant{}, fmt.Errorf("the sign-in was refused: %s", cmp.Or(answer.Get("error_description"), answer.Get("error"), "no code came back"))
	}
	// A site's own /authorize may have sent the browser on to AC's, whose code it could then redeem (RFC 9207).
	if at != k.shared.issuer && k.isACIssuer(answer.Get("iss")) {
		return grant{}, errUnconfirmed
	}
	token, err := config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(verifier))
	if err != nil {
		return grant{}, tokenError(err)
	}
	return grantOf(token), nil
}

// spendLink does what the embedded issuer's form does in a browser. A link goes only to its own site.
func spendLink(ctx context.Context, at issuer, address, link string) (url.Values, error) {
	if !at.Embedded {
		return nil, errors.New("this site has no one-time links: sign in without one")
	}
	if !strings.HasPrefix(link, at.Domain+"/") {
		return nil, fmt.Errorf("that is not a link from %s: give its own site with --site", at.Domain)
	}
	status, location, _, err := send(ctx, http.MethodPost, address, url.Values{"link": {link}})
	switch {
	case err != nil:
		return nil, err
	case status == http.StatusUnauthorized:
		return nil, errors.New(`that link has been used or has expired: "aesel admin link" makes another`)
	case status != http.StatusFound:
		return nil, fmt.Errorf("the issuer answered with status %d", status)
	}
	target, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	return target.Query(), nil
}
