package preview

import (
	"bytes"
	"errors"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
)

type rgba = [4]byte

var red, blue = rgba{255, 0, 0, 255}, rgba{0, 0, 255, 255}

func drawn(width, height int, colorAt func(x, y int) rgba) Frame {
	f := Frame{Width: width, Height: height}
	for i := range width * height {
		c := colorAt(i%width, i/width)
		f.Pixels = append(f.Pixels, c[:]...)
	}
	return f
}

// boxed is a 20 by 10 frame with a box of ink on the ground.
func boxed(ground, ink rgba, box Rect) Frame {
	return drawn(20, 10, func(x, y int) rgba {
		if x >= box.X && x < box.X+box.Width && y >= box.Y && y < box.Y+box.Height {
			return ink
		}
		return ground
	})
}

func TestPNGDecodesToTheSamePixels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, colors := range []int{1, 2, 255, 256, 257, 5000} {
		for range 10 {
			palette := make([]rgba, colors)
			for i := range palette {
				n := random.Uint32()
				palette[i] = rgba{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)}
			}
			next := 0
			f := drawn(1+random.IntN(60), 1+random.IntN(40), func(int, int) rgba {
				next += random.IntN(2)
				return palette[next%colors]
			})
			file, err := f.PNG()
			if err != nil {
				t.Fatal(err)
			}
			image, err := png.Decode(bytes.NewReader(file))
			if err != nil {
				t.Fatal(err)
			}
			got := drawn(image.Bounds().Dx(), image.Bounds().Dy(), func(x, y int) rgba {
				c := color.NRGBAModel.Convert(image.At(x, y)).(color.NRGBA)
				return rgba{c.R, c.G, c.B, c.A}
			})
			if got.Width != f.Width || !bytes.Equal(got.Pixels, f.Pixels) {
				t.Fatalf("a %dx%d frame of %d colours came back changed", f.Width, f.Height, colors)
			}
		}
	}
}

func TestAFrameThatDoesNotFillItsSizeIsRefused(t *testing.T) {
	for _, f := range []Frame{{}, {Width: 2, Height: 2, Pixels: make([]byte, 15)}, {Width: -1, Height: -1, Pixels: make([]byte, 4)}} {
		if _, err := f.PNG(); !errors.Is(err, ErrBadFrame) {
			t.Errorf("PNG of %+v: %v", f, err)
		}
		if got := Measure(f.Shrink(1), &f).String(); got != "The frame is empty." {
			t.Errorf("Measure of %+v: %s", f, got)
		}
	}
}

func TestShrink(t *testing.T) {
	f := boxed(red, blue, Rect{X: 10, Width: 10, Height: 10})
	f.Revision = 4
	if small := f.Shrink(2); small.Revision != 4 || small.Height != 1 || !bytes.Equal(small.Pixels, slices.Concat(red[:], blue[:])) {
		t.Errorf("Shrink(2) = %+v", small)
	}
	if same := f.Shrink(20); same.Width != 20 || same.Height != 10 {
		t.Errorf("a frame that fits became %dx%d", same.Width, same.Height)
	}
}

func TestMeasure(t *testing.T) {
	box := boxed(red, blue, Rect{X: 3, Y: 2, Width: 5, Height: 4})
	const boxText = "The frame is 20x10. Main colours: #ff0000 90%, #0000ff 10%.\nThe drawing's bounds: x 3 to 7, y 2 to 5."
	tests := []struct {
		name    string
		frame   Frame
		earlier *Frame
		want    string
	}{
		{name: "one colour", frame: boxed(red, red, Rect{}), want: "The 20x10 frame is blank: every pixel is #ff0000."},
		{
			name:  "transparent ink on black",
			frame: boxed(rgba{0, 0, 0, 255}, rgba{9, 9, 9, 0}, Rect{Width: 3, Height: 3}),
			want:  "The 20x10 frame is blank: every pixel is #000000.",
		},
		{name: "translucent", frame: boxed(rgba{255, 100, 10, 51}, red, Rect{}), want: "The 20x10 frame is blank: every pixel is #331402."},
		{
			name:  "one faint pixel",
			frame: boxed(red, rgba{254, 0, 0, 255}, Rect{Width: 1, Height: 1}),
			want:  "The frame is 20x10. Main colours: #ff0000 100%.\nThe drawing's bounds: x 0 to 0, y 0 to 0.",
		},
		{name: "a box", frame: box, want: boxText},
		{name: "still", frame: box, earlier: &box, want: boxText + " No movement since an earlier frame."},
		{
			name: "moved one column", frame: box, earlier: new(boxed(red, blue, Rect{X: 4, Y: 2, Width: 5, Height: 4})),
			want: boxText + " Movement: 4% of the pixels changed since an earlier frame.",
		},
	}
	for _, test := range tests {
		if got := Measure(test.frame, test.earlier).String(); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func BenchmarkCapture(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	frames := map[string]func(x, y int) rgba{
		"flat":     func(x, y int) rgba { return []rgba{red, blue}[(x/40+y/40)%2] },
		"gradient": func(x, y int) rgba { return rgba{byte(x), byte(y), 90, 255} },
		"noise":    func(int, int) rgba { return rgba{byte(random.Uint32()), byte(random.Uint32()), 0, 255} },
	}
	for name, colorAt := range frames {
		f := drawn(400, 400, colorAt)
		b.Run("PNG/"+name, func(b *testing.B) {
			for b.Loop() {
				if _, err := f.PNG(); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("Measure/"+name, func(b *testing.B) {
			for b.Loop() {
				Measure(f, &f)
			}
		})
	}
}
