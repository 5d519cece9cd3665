package tests

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

func imageOutputs(outputs string) string {
	return graphtest.File(`"inputs": {"gain": {"type": "float", "default": 1}},
		"nodes": {"ground": {"type": "mesh.grid", "size": [2, 2], "points": [3, 3]}}, "outputs": {"mesh": {"geometry": "ground"}, ` + outputs + `}`)
}

func TestAFloatFieldExportsAsSixteenLinearBits(t *testing.T) {
	inFolder(t, "g.procGraph", imageOutputs(`"height": {"image": "ground", "size": [300, 7], "value": "@uv.x * @uv.y"}`))
	run(t, "export", "g.procGraph", "-o", "h.png").succeeds()
	run(t, "export", "g.procGraph", "-o", "h.r16").succeeds()
	run(t, "eval", "--json", "g.procGraph").succeeds(`"height":{"size":[300,7],"channels":1}`)
	raw, err := os.ReadFile("h.r16")
	must(t, err)
	grey, ok := readPNG(t, "h.png").(*image.Gray16)
	if !ok || len(raw) != 2*300*7 {
		t.Fatalf("the PNG is not 16-bit grey, or the R16 has %d bytes", len(raw))
	}
	for i := range 300 * 7 {
		level, want := grey.Gray16At(i%300, i/300).Y, (float64(i%300)+0.5)/300*(float64(i/300)+0.5)/7*65535
		if math.Abs(float64(level)-want) > 0.52 || binary.LittleEndian.Uint16(raw[2*i:]) != level {
			t.Fatalf("texel %d is %d in the PNG and %v in the R16, want %v", i, level, raw[2*i:2*i+2], want)
		}
	}
}

func TestFFmpegReadsTheExactValuesOfAnEXR(t *testing.T) {
	const width, height = 37, 33 // The last block has one row.
	inFolder(t, "g.procGraph", imageOutputs(`"one": {"image": "ground", "size": [37, 33], "value": "@index - 7.25"},
		"two": {"image": "ground", "size": [37, 33], "value": "[@index, -1e9]"},
		"four": {"image": "ground", "size": [37, 33], "value": "[@index, 0.1, -@index, 0.5]"}`))
	run(t, "export", "g.procGraph", "-o", "a.exr").succeeds()
	for _, c := range []struct {
		name, format string
		planes       func(i float32) []float32
	}{
		{"one", "grayf32le", func(i float32) []float32 { return []float32{i - 7.25} }},
		{"two", "gbrpf32le", func(i float32) []float32 { return []float32{-1e9, 0, i} }},
		{"four", "gbrapf32le", func(i float32) []float32 { return []float32{0.1, -i, i, 0.5} }},
	} {
		judge(t, "ffmpeg", "-v", "error", "-i", "a."+c.name+".exr", "-f", "rawvideo", "-pix_fmt", c.format, c.name)
		raw, err := os.ReadFile(c.name)
		must(t, err)
		for i := range width * height {
			for plane, want := range c.planes(float32(i)) {
				if got := math.Float32frombits(binary.LittleEndian.Uint32(raw[4*(plane*width*height+i):])); got != want {
					t.Fatalf("plane %d of %s has %v at texel %d, want %v", plane, c.name, got, i, want)
				}
			}
		}
	}
}

func TestSeveralImagesGetFilesThatOnlyALaterExportReplaces(t *testing.T) {
	inFolder(t, "none.procGraph", imageOutputs(`"n": {"value": 1}`),
		"g.procGraph", imageOutputs(`"colour": {"image": "ground", "size": 2, "value": "[0.2, 0, 1, 0.2] * $gain"},
		"a/b": {"image": "ground", "size": 2, "value": "[0.2, 0, 1] * $gain", "bits": 8}`))
	if r := run(t, "export", "g.procGraph", "-o", "m.png", "--set", "gain=2").succeeds(); !strings.Contains(r.log, "outside 0 to 1") {
		t.Errorf("no warning of clamping in %q", r.log)
	}
	run(t, "export", "g.procGraph", "-o", "m.png").succeeds()
	for name, want := range map[string]color.NRGBA{"m.colour.png": {124, 0, 255, 51}, "m.a_b.png": {51, 0, 255, 255}} {
		if got := color.NRGBAModel.Convert(readPNG(t, name).At(1, 1)); got != want {
			t.Errorf("%s holds %v, want %v", name, got, want)
		}
	}
	must(t, os.WriteFile("m.colour.png", []byte("painted over"), 0o600))
	run(t, "export", "g.procGraph", "-o", "m.png").fails(1, "will not overwrite m.colour.png")
	run(t, "export", "g.procGraph", "-o", "m.r16").fails(1, "one channel")
	run(t, "export", "none.procGraph", "-o", "m.png").fails(1, "no image output")
}
