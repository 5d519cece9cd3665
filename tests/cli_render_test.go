package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// cardGraph is a card 100 m from the origin that moves along X at 1 m/s, and shows linear (1, 0.5, 0).
const cardGraph = `{
  "procGraph": 1,
  "nodes": {
    "card":  { "type": "mesh.quad" },
    "moved": { "type": "geometry.transform", "geometry": "card", "translate": ["$time - 100", 1, 0] },
    "paint": { "type": "material", "shader": "paint" }
  },
  "outputs": { "card": { "geometry": "moved", "material": "paint" } }
}`

const paintShader = "fn fragment(f: Fragment) -> vec4f { return vec4f(1.0, 0.5, 0.0, 1.0); }\n"

var paint, black = color.NRGBA{255, 188, 0, 255}, color.NRGBA{A: 255}

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	return picture
}

func expectPixel(t *testing.T, picture image.Image, x, y int, want color.NRGBA) {
	t.Helper()
	got := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
	for _, pair := range [][2]uint8{{got.R, want.R}, {got.G, want.G}, {got.B, want.B}} {
		if max(pair[0], pair[1])-min(pair[0], pair[1]) > 2 {
			t.Errorf("pixel %d, %d is %v, want %v", x, y, got, want)
			return
		}
	}
}

func TestRenderFramesTheBoundsOrTakesACamera(t *testing.T) {
	inFolder(t, "card.procGraph", cardGraph, "paint.shader", paintShader)
	for flags, centre := range map[[4]string]color.NRGBA{
		{"--time", "0", "--time", "0"}:                paint,
		{"--eye", "-100,1,5", "--target", "-100,1,0"}: paint,
		{"--eye", "-100,1,5", "--target", "-98,1,0"}:  black,
		{"--eye", "-97,3,5", "--time", "0"}:           paint,
	} {
		run(t, append([]string{"render", "card.procGraph", "-o", "card.png", "--raw", "--size", "65x49"}, flags[:]...)...).succeeds()
		picture := readPNG(t, "card.png")
		if size := picture.Bounds().Size(); size != image.Pt(65, 49) {
			t.Errorf("the picture is %v", size)
		}
		expectPixel(t, picture, 32, 24, centre)
		expectPixel(t, picture, 0, 0, black)
	}
}

func TestRenderClips(t *testing.T) {
	inFolder(t, "card.procGraph", cardGraph, "paint.shader", paintShader)
	clip := []string{"render", "card.procGraph", "--raw", "--size", "33x25", "--duration", "1.5", "--fps", "2"}
	for _, out := range []string{"frames/f%02d.png", "a.gif", "a.mp4"} {
		run(t, slices.Concat(clip, []string{"--eye", "-100,1,5", "--target", "-100,1,0", "-o", out})...).succeeds()
	}
	if names, _ := filepath.Glob("frames/*"); !slices.Equal(names, []string{"frames/f00.png", "frames/f01.png", "frames/f02.png"}) {
		t.Fatalf("wrote %v", names)
	}
	expectPixel(t, readPNG(t, "frames/f00.png"), 16, 12, paint)
	expectPixel(t, readPNG(t, "frames/f02.png"), 16, 12, black)

	data, err := os.ReadFile("a.gif")
	must(t, err)
	decoded, err := gif.DecodeAll(bytes.NewReader(data))
	must(t, err)
	if !slices.Equal(decoded.Delay, []int{50, 50, 50}) {
		t.Errorf("the GIF's delays are %v", decoded.Delay)
	}
	expectPixel(t, decoded.Image[0], 16, 12, paint)
	if data, _ = os.ReadFile("a.mp4"); !bytes.Contains(data, []byte("avc1")) {
		t.Error("the MP4 holds no H.264")
	}

	t.Setenv("PATH", t.TempDir())
	run(t, append(clip, "-o", "b.mp4")...).fails(3, "ffmpeg")
}

func TestFailedRenderKeepsTheOldPicture(t *testing.T) {
	inFolder(t, "card.procGraph", cardGraph, "paint.shader", "\nfn fragment(f: Fragment) -> vec4f { return oops; }\n", "card.png", "old")
	run(t, "render", "card.procGraph", "-o", "card.png", "--size", "8x8").fails(1, "paint.shader:2:")
	run(t, "check", "card.procGraph").fails(1, "paint.shader:2:")
	if data, _ := os.ReadFile("card.png"); string(data) != "old" {
		t.Errorf("the old picture became %q", data)
	}
}

func TestStarterAndShowcaseRender(t *testing.T) {
	inFolder(t)
	run(t, "new", "mine").succeeds()
	run(t, "check", "mine.procGraph", "arcane_rift").succeeds()
	for _, file := range []string{"mine.procGraph", "arcane_rift"} {
		run(t, "render", file, "-o", "a.png", "--size", "96x54", "--time", "0.5").succeeds()
		picture, colours := readPNG(t, "a.png"), map[color.Color]bool{}
		for i := range 96 * 54 {
			colours[picture.At(i%96, i/96)] = true
		}
		if len(colours) < 200 {
			t.Errorf("%s shows only %d colours", file, len(colours))
		}
	}
	must(t, os.WriteFile("mine.procGraph", []byte("edited"), 0o666))
	run(t, "new", "mine.procGraph").fails(1, "exists")
	if data, _ := os.ReadFile("mine.procGraph"); string(data) != "edited" {
		t.Error("new wrote over a file")
	}
}
