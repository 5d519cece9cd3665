package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/atomicfile"
)

var size = image.Pt(97, 65)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// glow is a smooth gradient with a bright spot that moves.
func glow(n int) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			spot := max(0, 1-math.Hypot(float64(x-20-8*n), float64(y-30))/18)
			picture.SetRGBA(x, y, color.RGBA{uint8(float64(x) + 150*spot), uint8(float64(y) + 90*spot), uint8(30 + 220*spot), 255})
		}
	}
	return picture
}

func record(t *testing.T, path string, frames int) {
	t.Helper()
	var drafts []*atomicfile.File
	w, err := Create(t.Context(), path, Clip{Size: size, FPS: 30}, func(path string) (*atomicfile.File, error) {
		draft, err := atomicfile.Create(path)
		drafts = append(drafts, draft)
		return draft, err
	})
	must(t, err)
	defer w.Close()
	for n := range frames {
		must(t, w.Add(glow(n)))
	}
	must(t, w.Finish())
	for _, draft := range drafts {
		must(t, draft.Commit())
	}
}

// blurredError is the root mean square difference between two pictures' blocks of 4 × 4 pixels.
func blurredError(a, b *image.RGBA) float64 {
	var sum, blocks float64
	for y := 0; y+4 <= size.Y; y += 4 {
		for x := 0; x+4 <= size.X; x += 4 {
			for k := range 3 {
				difference := 0.0
				for i := range 16 {
					difference += (float64(a.Pix[a.PixOffset(x+i%4, y+i/4)+k]) - float64(b.Pix[b.PixOffset(x+i%4, y+i/4)+k])) / 16
				}
				sum, blocks = sum+difference*difference, blocks+1
			}
		}
	}
	return math.Sqrt(sum / blocks)
}

func TestGIFPlaysTheFrames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.GIF")
	record(t, path, 6)
	data, err := os.ReadFile(path)
	must(t, err)
	clip, err := gif.DecodeAll(bytes.NewReader(data))
	must(t, err)
	screen, hundredths := image.NewRGBA(image.Rectangle{Max: size}), 0
	for n, frame := range clip.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		hundredths += clip.Delay[n]
		if e := blurredError(screen, glow(n)); e > 1.5 {
			t.Errorf("frame %d is off by %.2f levels", n, e)
		}
	}
	if len(clip.Image) != 6 || hundredths != 20 {
		t.Errorf("%d frames in %d hundredths of a second", len(clip.Image), hundredths)
	}
}

func TestMP4WithOddSizeAndName(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "-take:1 $(x)/it's 100%d.mp4"
	record(t, name, 3)
	decoded, err := exec.Command("ffmpeg", "-loglevel", "error", "-i", "file:"+name, "-f", "rawvideo", "-pix_fmt", "rgba", "-").Output()
	must(t, err)
	screen := image.NewRGBA(image.Rect(0, 0, size.X+1, size.Y+1))
	if len(decoded) != 3*len(screen.Pix) {
		t.Fatalf("decoded %d bytes, want three frames of %d", len(decoded), len(screen.Pix))
	}
	copy(screen.Pix, decoded[2*len(screen.Pix):])
	if e := blurredError(screen, glow(2)); e > 3 {
		t.Errorf("the last frame is off by %.2f levels", e)
	}
	if added, last := screen.RGBAAt(size.X, size.Y), glow(2).RGBAAt(size.X-1, size.Y-1); math.Abs(float64(added.R)-float64(last.R)) > 8 {
		t.Errorf("the corner that makes the sides even is %v, beside %v", added, last)
	}
}

func TestMP4WithoutFFmpeg(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Create(t.Context(), filepath.Join(t.TempDir(), "a.mp4"), Clip{Size: size, FPS: 30}, atomicfile.Create); !errors.Is(err, diag.ErrMissing) {
		t.Errorf("got %v", err)
	}
}
