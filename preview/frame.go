package preview

import "encoding/binary"

// MaxSide is the longest side of a Frame, in pixels. It is above what a piece may ask for.
const MaxSide = 1 << 14

// Frame is a picture with the identity that it was drawn under.
type Frame struct {
	Identity
	Width, Height int
	// Pixels is row-major RGBA, not premultiplied.
	Pixels []byte
}

// pixel holds red in its lowest byte and alpha in its highest.
type pixel uint32

func (f Frame) valid() bool {
	return f.Width > 0 && f.Width <= MaxSide && f.Height > 0 && f.Height <= MaxSide &&
		len(f.Pixels) == 4*f.Width*f.Height
}

func (f Frame) row(y int) []byte {
	return f.Pixels[4*f.Width*y : 4*f.Width*(y+1)]
}

// firstRun returns the first pixel of pixels, and how many times it comes in a row. Pieces are
// mostly flat colour, so going by runs skips most of the work for each pixel.
func firstRun(pixels []byte) (p pixel, count int) {
	first := binary.LittleEndian.Uint32(pixels)
	pair := uint64(first)<<32 | uint64(first)
	rest := pixels[4:]
	for len(rest) >= 8 && binary.LittleEndian.Uint64(rest) == pair {
		rest = rest[8:]
	}
	if len(rest) >= 4 && binary.LittleEndian.Uint32(rest) == first {
		rest = rest[4:]
	}
	return pixel(first), (len(pixels) - len(rest)) / 4
}

// Shrink returns f scaled down so that no side is longer than maxSide, or f itself when it fits.
// It takes the nearest pixel, which adds no colours and so keeps the PNG small.
func (f Frame) Shrink(maxSide int) Frame {
	longest := max(f.Width, f.Height)
	if !f.valid() || longest <= maxSide {
		return f
	}
	small := Frame{Identity: f.Identity, Width: max(1, f.Width*maxSide/longest), Height: max(1, f.Height*maxSide/longest)}
	small.Pixels = make([]byte, 0, 4*small.Width*small.Height)
	for y := range small.Height {
		row := f.row((2*y + 1) * f.Height / (2 * small.Height))
		for x := range small.Width {
			at := 4 * ((2*x + 1) * f.Width / (2 * small.Width))
			small.Pixels = append(small.Pixels, row[at:at+4]...)
		}
	}
	return small
}
