package piece

import (
	"errors"
	"math/rand/v2"
	"strings"
)

const (
	maxSlugLength   = 100
	maxHandleLength = 16
)

// The reasons that ValidateHandle refuses a handle.
var (
	ErrHandleInvalid = errors.New("a handle is letters and digits, with a single . or _ between them")
	ErrHandleTooLong = errors.New("a handle has at most 16 characters")
)

// ValidSlug reports whether s can name a piece: 1 to 100 ASCII letters, digits, _ and -.
func ValidSlug(s string) bool {
	return s != "" && len(s) <= maxSlugLength && !strings.ContainsFunc(s, func(r rune) bool {
		return !isAlphanumeric(r) && r != '_' && r != '-'
	})
}

// NewSlug returns three random syllables that are easy to say, such as "kolumi".
func NewSlug() string {
	const consonants, vowels = "bdfghjklmnprstvwz", "aeiou"
	var slug []byte
	for range 3 {
		slug = append(slug, consonants[rand.IntN(len(consonants))], vowels[rand.IntN(len(vowels))])
	}
	return string(slug)
}

// ValidateHandle checks the form of a handle, given without its @.
func ValidateHandle(s string) error {
	for run := range strings.SplitSeq(strings.ReplaceAll(s, "_", "."), ".") {
		if run == "" || strings.ContainsFunc(run, func(r rune) bool { return !isAlphanumeric(r) }) {
			return ErrHandleInvalid
		}
	}
	if len(s) > maxHandleLength {
		return ErrHandleTooLong
	}
	return nil
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
