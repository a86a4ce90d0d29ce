package preview

import (
	"encoding/binary"
	"fmt"
	"strings"
)

const mainColorCount = 5

// Stats describes a frame as it is seen, over the preview's black ground.
type Stats struct {
	Width, Height int
	// Blank is true when the frame is all one colour.
	Blank bool
	// Colors are the main colours, commonest first. The first is taken for the background.
	Colors []ColorShare
	// Bounds holds every pixel that is not the background. It is empty when Blank.
	Bounds Rect
	// Compared is true when there was an earlier frame. Moved is then the share of pixels, from
	// 0 to 1, that differ from it.
	Compared bool
	Moved    float64
}

// ColorShare is a colour and the share of the frame, from 0 to 1, that it and shades near it cover.
type ColorShare struct {
	Hex   string
	Share float64
}

// Rect is an area in pixels.
type Rect struct{ X, Y, Width, Height int }

// Measure describes f. With an earlier frame of the same load, it says how much moved.
func Measure(f Frame, earlier *Frame) Stats {
	if !f.valid() {
		return Stats{Blank: true}
	}
	stats := Stats{Width: f.Width, Height: f.Height}
	main := mainShades(f)
	for _, s := range main {
		stats.Colors = append(stats.Colors, ColorShare{
			Hex:   fmt.Sprintf("#%02x%02x%02x", byte(s.leader), byte(s.leader>>8), byte(s.leader>>16)),
			Share: float64(s.count) / float64(f.Width*f.Height),
		})
	}
	stats.Bounds = boundsAgainst(f, main[0].leader)
	stats.Blank = stats.Bounds == Rect{}
	if earlier != nil && earlier.valid() {
		stats.Compared, stats.Moved = true, movedShare(f, *earlier)
	}
	return stats
}

// String is a line or two for a model to read.
func (s Stats) String() string {
	if len(s.Colors) == 0 {
		return "The frame is empty."
	}
	text := fmt.Sprintf("The %dx%d frame is blank: every pixel is %s.", s.Width, s.Height, s.Colors[0].Hex)
	if !s.Blank {
		colors := make([]string, len(s.Colors))
		for i, c := range s.Colors {
			colors[i] = c.Hex + " " + percent(c.Share)
		}
		b := s.Bounds
		text = fmt.Sprintf("The frame is %dx%d. Main colours: %s.\nThe drawing's bounds: x %d to %d, y %d to %d.",
			s.Width, s.Height, strings.Join(colors, ", "), b.X, b.X+b.Width-1, b.Y, b.Y+b.Height-1)
	}
	switch {
	case !s.Compared:
		return text
	case s.Moved == 0:
		return text + " No movement since an earlier frame."
	default:
		return text + " Movement: " + percent(s.Moved) + " of the pixels changed since an earlier frame."
	}
}

func percent(share float64) string {
	switch {
	case share < 0.01:
		return "<1%"
	case share > 0.99 && share < 1:
		return ">99%"
	default:
		return fmt.Sprintf("%d%%", int(100*share+0.5))
	}
}

// overBlack returns the colour that p shows as, with no alpha.
func (p pixel) overBlack() pixel {
	alpha := p >> 24
	if alpha == 0xff {
		return p & 0xffffff
	}
	return (p&0xff)*alpha/0xff | (p>>8&0xff)*alpha/0xff<<8 | (p>>16&0xff)*alpha/0xff<<16
}

// shade gathers the colours that share their top four bits in each channel, so that memory is
// fixed however many colours there are. Its leader is found by majority vote.
type shade struct {
	count, lead int32
	leader      pixel
}

func mainShades(f Frame) []shade {
	shades := make([]shade, 1<<12)
	for rest := f.Pixels; len(rest) > 0; {
		p, count := firstRun(rest)
		rest, p = rest[4*count:], p.overBlack()
		s := &shades[p>>4&0xf|p>>8&0xf0|p>>12&0xf00]
		s.count += int32(count)
		if s.leader == p {
			s.lead += int32(count)
		} else if s.lead -= int32(count); s.lead < 0 {
			s.leader, s.lead = p, -s.lead
		}
	}
	var main []shade
	for range mainColorCount {
		best := &shades[0]
		for i := range shades {
			if shades[i].count > best.count {
				best = &shades[i]
			}
		}
		if best.count == 0 {
			break
		}
		main = append(main, *best)
		best.count = 0
	}
	return main
}

func boundsAgainst(f Frame, background pixel) Rect {
	left, right, top, bottom := f.Width, 0, f.Height, 0
	for y := range f.Height {
		row := f.row(y)
		for x := 0; x < f.Width; {
			p, count := firstRun(row[4*x:])
			if p.overBlack() != background {
				left, right, top, bottom = min(left, x), max(right, x+count), min(top, y), y+1
			}
			x += count
		}
	}
	if right == 0 {
		return Rect{}
	}
	return Rect{X: left, Y: top, Width: right - left, Height: bottom - top}
}

func movedShare(f, earlier Frame) float64 {
	if f.Width != earlier.Width || f.Height != earlier.Height {
		return 1
	}
	moved := 0
	for now, before := f.Pixels, earlier.Pixels; len(now) >= 4 && len(before) >= 4; now, before = now[4:], before[4:] {
		if binary.LittleEndian.Uint32(now) != binary.LittleEndian.Uint32(before) {
			moved++
		}
	}
	return float64(moved) / float64(f.Width*f.Height)
}
