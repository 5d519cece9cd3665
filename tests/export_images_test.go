package tests

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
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

// lightFlags returns the flags that make a heavy example quick to evaluate.
func lightFlags(graph string) (flags []string) {
	for name, value := range graphtest.LightInputs(graph) {
		flags = append(flags, "--set", fmt.Sprint(name, "=", value))
	}
	return flags
}

// exportExample moves the test into a new folder, and exports an example there.
func exportExample(t *testing.T, name, to string) {
	t.Helper()
	graph, err := filepath.Abs("../examples/" + name + ".procGraph")
	must(t, err)
	inFolder(t)
	run(t, append([]string{"export", graph, "-o", to}, lightFlags(graph)...)...).succeeds()
}

func TestTheBouldersGLBHoldsItsBakedMaps(t *testing.T) {
	exportExample(t, "boulder", "rock.glb")
	g := imported(t, "rock.glb", "")
	if triangles := len(g.Triangles) / 3; triangles < 280 || triangles > 300 {
		t.Fatalf("it has %d triangles", triangles)
	}
	// Most normals are near the surface's, which is full blue, and most of the surface is open.
	for name, channel := range map[string]int{"normal_texture": 2, "occlusion_texture": 0} {
		v, _ := g.Materials[0].Value(name)
		var levels []byte
		for texel := range slices.Chunk(v.Texture.Image.Pix, 4) {
			levels = append(levels, texel[channel])
		}
		if slices.Sort(levels); len(levels) < 64*64 || levels[len(levels)/2] < 220 || levels[0] > 200 {
			t.Errorf("%s has %d texels, with a least of %d and a median of %d", name, len(levels), levels[0], levels[len(levels)/2])
		}
	}
}

func TestTheLandscapesHeightMapHasATexelOnEachPoint(t *testing.T) {
	text, err := os.ReadFile("../examples/landscape.procGraph")
	must(t, err)
	land := graphtest.Case{Graph: string(text),
		GeneratorOptions: procgen.GeneratorOptions{Node: "land", Inputs: graphtest.LightInputs("landscape.procGraph")}}.Outputs(t)["land"].Geometry
	exportExample(t, "landscape", "land.png")
	heights := readPNG(t, "land.height.png").(*image.Gray16)
	for i, p := range land.Positions() {
		if got := float64(heights.Gray16At(i%65, i/65).Y) / 65535 * 1024; math.Abs(got-float64(p[1])) > 0.01 {
			t.Fatalf("point %d is at %v, and its texel at %v", i, p[1], got)
		}
	}
	for _, mask := range []string{"flow", "sediment", "cliff", "snow", "woods"} {
		if levels := readPNG(t, "land."+mask+".png").(*image.Gray16).Pix; slices.Max(levels) == 0 {
			t.Errorf("the %s mask is black", mask)
		}
	}
}
