package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/skip2/go-qrcode"
)

// quietZone is half of what the standard asks for, which phones accept and small windows need.
const quietZone = 2

// drawQR gives an address in words and then as a QR code, so that a short window cuts off the words.
func drawQR(t theme, address string, width int) []string {
	lines := wrap(address, width)
	if strings.HasPrefix(address, "http:") { // only a loopback site may be
		for _, line := range wrap("Only this computer can open it.", width) {
			lines = append(lines, t.faint.Render(line))
		}
	}
	modules := qrModules(address)
	if len(modules) == 0 || len(modules) > width {
		return append(lines, wrap("The window is too narrow for the QR code.", width)...)
	}
	return append(lines, drawModules(modules)...)
}

// qrModules is true where the code is dark. It is empty for an address that is too long for one.
func qrModules(address string) [][]bool {
	code, err := qrcode.New(address, qrcode.Low)
	if err != nil {
		return nil
	}
	const trim = 4 - quietZone
	rows := code.Bitmap()
	rows = rows[trim : len(rows)-trim]
	for i, row := range rows {
		rows[i] = row[trim : len(row)-trim]
	}
	return rows
}

// drawModules inks the light modules, so that the code also reads on a dark terminal with colour off.
func drawModules(modules [][]bool) (lines []string) {
	ink := lipgloss.NewStyle().Foreground(lipgloss.Color("#ffffff")).Background(lipgloss.Color("#000000"))
	for y := 0; y < len(modules); y += 2 {
		var line strings.Builder
		for x := range modules[y] {
			halves := 0
			if !modules[y][x] {
				halves = 1
			}
			if y+1 == len(modules) || !modules[y+1][x] {
				halves += 2
			}
			line.WriteString([]string{" ", "▀", "▄", "█"}[halves])
		}
		lines = append(lines, ink.Render(line.String()))
	}
	return lines
}
