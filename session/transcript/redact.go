package transcript

import (
	"regexp"
	"strings"
)

const redacted = "[redacted]"

var (
	// secrets are known by their own shape.
	secrets = regexp.MustCompile(strings.Join([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)`,
		`\beyJ[\w-]{5,}\.[\w-]{2,}\.[\w-]*`,
		`\b(?:sk|rk)[-_][\w-]{16,}`,
		`\b(?:gh[pousr]|github_pat|whsec|hf|npm|gsk)_\w{16,}`,
		`\b(?:xox[a-z]|glpat|xai)-[\w-]{10,}`,
		`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`,
		`\bAIza[\w-]{30,}`,
	}, "|"))
	// labelled secrets are known by what comes before them, which is kept.
	labelled = regexp.MustCompile(`(?i)(authorization["']?\s*[:=]\s*["']?(?:bearer|basic)\s+)[\w.~+/=-]+|(\bbearer\s+|` +
		`(?:api[_-]?key|secret(?:[_-]?access)?[_-]?key|secret|token|password)["']?\s*[:=]\s*["']?)[\w.~+/=-]{12,}`)
)

// Redact replaces private keys, bearer values, JWTs and API keys. It goes by patterns, so a secret of an
// unknown shape passes.
func Redact(text string) string {
	return labelled.ReplaceAllString(secrets.ReplaceAllString(text, redacted), "${1}${2}"+redacted)
}
