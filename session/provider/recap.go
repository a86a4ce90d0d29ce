package provider

import (
	"slices"
	"strings"
)

const maxRecapBytes = 96 << 10

// Recap is a conversation as text, for a provider that took no part in it. A long one loses its beginning.
func Recap(lines []Line) string {
	var parts []string
	room := maxRecapBytes
	for _, line := range slices.Backward(lines) {
		text := line.Text
		if line.Role != StudioRole {
			text = "[" + line.Role + "] " + text
		}
		if len(text) > room {
			parts = append(parts, "…"+strings.ToValidUTF8(text[len(text)-max(room, 0):], ""))
			break
		}
		parts = append(parts, text)
		room -= len(text) + 2
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n\n")
}
