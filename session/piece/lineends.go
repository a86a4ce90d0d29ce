package piece

import "strings"

// usesCRLF reports whether the text has line ends and all of them are CRLF.
func usesCRLF(text string) bool {
	lineFeeds := strings.Count(text, "\n")
	return lineFeeds > 0 && strings.Count(text, "\r\n") == lineFeeds
}

func toLF(text string) string {
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func toCRLF(text string) string {
	return strings.ReplaceAll(toLF(text), "\n", "\r\n")
}
