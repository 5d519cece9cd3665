package tests

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/vec"
)

type bakedFlipbook struct {
	Frames, Columns, FrameWidth, FrameHeight, CrossfadeFrames int
	Loops                                                     bool
	Billboard                                                 struct{ Size, Pivot vec.Vec2 }
	Passes                                                    map[string]string
	EmissionScale, MotionScale, SixWayScale                   float32
	DepthRange                                                vec.Vec2
}

// bakeFlipbook bakes g.procGraph as a.png.
func bakeFlipbook(t *testing.T, flags string) (book bakedFlipbook) {
	t.Helper()
	succeeds(t, "bake g.procGraph -o a.png --raw "+flags)
	data, err := os.ReadFile("a.json")
	must(t, err)
	must(t, json.Unmarshal(data, &book))
	return book
}

// stored returns a texel of a frame, from 0 to 1, with straight alpha.
func (b bakedFlipbook) stored(sheet image.Image, frame, x, y int) vec.Vec4 {
	switch c := sheet.At(frame%b.Columns*b.FrameWidth+x, frame/b.Columns*b.FrameHeight+y).(type) {
	case color.NRGBA:
		return vec.Vec4{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
	default:
		r, g, b, a := c.RGBA()
		return vec.Vec4{float32(r) / 65535, float32(g) / 65535, float32(b) / 65535, float32(a) / 65535}
	}
}

func decodedRGB(c vec.Vec4) vec.Vec3 {
	return vec.Vec3{number.Linear(c[0]), number.Linear(c[1]), number.Linear(c[2])}
}

func expectVector(t *testing.T, what string, got, want vec.Vec3, tolerance float32) {
	t.Helper()
	if !(got.Sub(want).Length() < tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// glowingBall is a unit sphere half a metre behind the origin, seen along -X so that the image's axes are not the world's.
const glowingBall = `{"procGraph": 1, "view": {"eye": [6, 0, 0], "orthoHeight": 2.5}, "stage": {"sunDirection": [0, 1, 0], "sunColor": [1, 1, 1], "ambient": [0, 0, 0], "groundColor": [0, 0, 0]},
	"inputs": {"glow": {"type": "float", "default": 1}},
	"nodes": {"ball": {"type": "mesh.sphere", "radius": 1}, "moved": {"type": "geometry.transform", "geometry": "ball", "translate": [-0.5, 0, 0]},
		"paint": {"type": "material", "properties": {"base_color": [0.8, 0.4, 0.2], "roughness": 1, "emissive": "vec3(0.5, 2, 6) * $glow"}}},
	"outputs": {"ball": {"geometry": "moved", "material": "paint"}}}`

func TestThePassesOfASphereMatchItsClosedForm(t *testing.T) {
	inFolder(t, "g.procGraph", glowingBall)
	book := bakeFlipbook(t, "--frames 1 --size 50x50 --passes all")
	sheets := map[string]image.Image{}
	for name, file := range book.Passes {
		sheets[name] = readPNG(t, file)
	}
	albedo := vec.Vec3{0.8, 0.4, 0.2}
	for _, at := range []image.Point{{25, 25}, {36, 18}, {14, 20}, {20, 38}, {33, 35}} {
		texel := func(name string) vec.Vec4 { return book.stored(sheets[name], 0, at.X, at.Y) }
		x, y := (float32(at.X)+0.5)/20-1.25, 1.25-(float32(at.Y)+0.5)/20
		n := vec.Vec3{x, y, float32(math.Sqrt(float64(1 - x*x - y*y)))}
		normal := texel("normal")
		expectVector(t, "the normal", vec.Vec3(normal[:3]).Scale(2).Sub(vec.Vec3{1, 1, 1}), n, 0.02)
		depth := book.DepthRange[0] + texel("depth")[0]*(book.DepthRange[1]-book.DepthRange[0])
		expectVector(t, "the depth", vec.Vec3{depth}, vec.Vec3{0.5 - n[2]}, 0.02)
		expectVector(t, "the emission", decodedRGB(texel("emission")).Scale(book.EmissionScale), vec.Vec3{0.5, 2, 6}, 0.05)
		positive, negative := texel("sixway_positive"), texel("sixway_negative")
		expectVector(t, "the lightmaps' alphas", vec.Vec3{positive[3], negative[3] * book.EmissionScale}, vec.Vec3{1, 6}, 0.05)
		for k, toward := range []vec.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}} {
			for sign, lightmap := range map[float32]vec.Vec4{1: positive, -1: negative} {
				got := decodedRGB(texel("sixway_tint")).Scale(decodedRGB(lightmap)[k] * book.SixWayScale)
				expectVector(t, fmt.Sprintf("at %v the light from %v", at, toward.Scale(sign)), got, albedo.Scale(max(sign*n.Dot(toward), 0)), 0.04)
			}
		}
	}
	// Clear texels have the values of the nearest edge.
	if edge := book.stored(readPNG(t, "a.png"), 0, 49, 25); edge[3] != 0 || edge[2] < 0.99 {
		t.Errorf("beside the sphere the colour is %v", edge)
	}
	if right, top := book.stored(sheets["normal"], 0, 49, 25), book.stored(sheets["normal"], 0, 25, 0); right[0] < 0.95 || top[1] < 0.95 {
		t.Errorf("beside and above the sphere the normals are %v and %v", right, top)
	}
}

func TestABakedSphereIsRelitAsTheSphereIs(t *testing.T) {
	const use = `"nodes": {"book": {"type": "graph.use", "graph": "a.flipbook", "inputs": {"points": "point"}}, "point": {"type": "points.create", "count": 1}},
		"outputs": {"ball": {"geometry": "book.sprites"}}}`
	inFolder(t, "g.procGraph", glowingBall, "relit.procGraph", glowingBall[:strings.Index(glowingBall, `"inputs"`)]+use)
	bakeFlipbook(t, "--frames 1 --size 50x50 --passes sixway --set glow=0.03")
	succeeds(t, "render g.procGraph -o live.png --raw --size 50x50 --set glow=0.03")
	succeeds(t, "render relit.procGraph -o relit.png --raw --size 50x50")
	book, live, relit := bakedFlipbook{Columns: 1}, readPNG(t, "live.png"), readPNG(t, "relit.png")
	for _, at := range []image.Point{{25, 10}, {36, 18}, {14, 20}, {20, 38}, {2, 2}} {
		expectVector(t, fmt.Sprint("the pixel at ", at), decodedRGB(book.stored(relit, 0, at.X, at.Y)), decodedRGB(book.stored(live, 0, at.X, at.Y)), 0.03)
	}
}

func TestAnEXRHoldsLinearPremultipliedLight(t *testing.T) {
	inFolder(t, "g.procGraph", `{"procGraph": 1, "view": {"eye": [0, 0, 3], "orthoHeight": 2}, "nodes": {"p": {"type": "points.create", "count": 1},
		"s": {"type": "particles.sprites", "geometry": "p", "shape": "square", "color": [40, 8, 0.5, 0.25]}}, "outputs": {"o": {"geometry": "s"}}}`)
	succeeds(t, "bake g.procGraph -o a.exr --frames 1 --size 8x8 --passes emission")
	succeeds(t, "bake g.procGraph -o a.png --frames 1 --size 8x8 --raw")
	for name, planes := range map[string][]float32{"a.exr": {2, 0.125, 10, 0.25}, "a.emission.exr": {2, 0.125, 10}} {
		judge(t, "ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", map[int]string{3: "gbrpf32le", 4: "gbrapf32le"}[len(planes)], name+".raw")
		raw, err := os.ReadFile(name + ".raw")
		must(t, err)
		for plane, want := range planes {
			at := func(texel int) float32 {
				return math.Float32frombits(binary.LittleEndian.Uint32(raw[4*(64*plane+texel):]))
			}
			if at(36) != want || at(0) != 0 {
				t.Errorf("plane %d of %s is %v inside and %v outside, want %v and 0", plane, name, at(36), at(0), want)
			}
		}
	}
}

// drifting is a spot that only a shader moves, by a quarter of the view to the right and an eighth of it up in each second.
var drifting = []string{"g.procGraph", `{"procGraph": 1, "length": 2, "view": {"eye": [0, 0, 5], "orthoHeight": 4},
	"nodes": {"card": {"type": "mesh.quad", "size": 4}, "paint": {"type": "material", "shader": "spot", "blend": "alpha"}},
	"outputs": {"card": {"geometry": "card", "material": "paint"}}}`,
	"spot.shader", `fn fragment(f: Fragment) -> vec4f {
	return vec4f(1.0, 1.0, 1.0, saturate(2.0 - 4.0 * distance(f.world.xy, vec2f(1.0, 0.5) * (scene.time - 0.75))));
}`}

func TestMotionVectorsCarryAFrameToTheNext(t *testing.T) {
	inFolder(t, drifting...)
	book := bakeFlipbook(t, "--frames 4 --size 64x64 --passes motion")
	motion := readPNG(t, book.Passes["motion"])
	for frame := range 4 {
		v := book.stored(motion, frame, 20+8*frame, 38-4*frame)
		expectVector(t, "the motion", vec.Vec3{2*v[0] - 1, 2*v[1] - 1}.Scale(book.MotionScale), vec.Vec3{0.125, 0.0625}, 0.003)
	}
	// Between two frames the flipbook shows one spot where the effect has it, and not two faint ones.
	const shot = " --raw --size 64x64 --time 0.75 --eye 0,0,4.82843 --target 0,0,0"
	succeeds(t, "render g.procGraph -o live.png"+shot)
	succeeds(t, "render a.flipbook.procGraph -o played.png"+shot)
	live, played := readPNG(t, "live.png"), readPNG(t, "played.png")
	for x := 16; x < 48; x++ {
		expectVector(t, fmt.Sprint("column ", x), decodedRGB(book.stored(played, 0, x, 32)), decodedRGB(book.stored(live, 0, x, 32)), 0.15)
	}
}

func TestFramingFitsWhatIsVisibleInAnyFrame(t *testing.T) {
	// The card is far larger than the spot, whose path from (-0.75, -0.375) to (0.75, 0.375) makes a box of 2.5 m by 1.75 m.
	for _, c := range []struct {
		view, flags string
		fits        bool
	}{
		{`"eye": [0, 0, 5], "orthoHeight": 4`, "", false}, {`"eye": [0, 0, 5], "orthoHeight": 4`, "--framing fit", true},
		{`"eye": [1, 0, 3], "target": [1, 0, 0]`, "", true}, {`"eye": [1, 0, 5], "target": [1, 0, 0], "orthoHeight": 4`, "--framing view", false},
	} {
		inFolder(t, "g.procGraph", strings.Replace(drifting[1], `"eye": [0, 0, 5], "orthoHeight": 4`, c.view, 1), drifting[2], drifting[3])
		book := bakeFlipbook(t, "--frames 4 --size 64x64 "+c.flags)
		size, pivot := book.Billboard.Size, book.Billboard.Pivot
		if !c.fits {
			expectVector(t, "the size of the view", vec.Vec3{size[0], size[1]}, vec.Vec3{4, 4}, 1e-4)
			continue
		}
		expectVector(t, "the fitted size", vec.Vec3{size[0], size[1]}, vec.Vec3{2.5, 2.5}.Scale(1/0.94), 0.07)
		expectVector(t, "the pivot", vec.Vec3{pivot[0], pivot[1]}, vec.Vec3{0.5, 0.5}, 0.02)
		sheet, covered := readPNG(t, "a.png"), image.Rectangle{}
		for i := range 4 * 64 * 64 {
			if x, y := i%64, i/64%64; book.stored(sheet, i/(64*64), x, y)[3] > 0 {
				covered = covered.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if !covered.In(image.Rect(1, 1, 63, 63)) || covered.Dx() < 58 {
			t.Errorf("%+v: the frames cover %v", c, covered)
		}
	}
}

func TestAHiddenOutputIsNeitherDrawnNorFramed(t *testing.T) {
	inFolder(t, "g.procGraph", `{"procGraph": 1, "view": {"eye": [0, 0, 5], "orthoHeight": 4},
		"nodes": {"card": {"type": "mesh.quad"}, "wall": {"type": "mesh.quad", "size": 3}}, "outputs": {"card": {"geometry": "card"}, "wall": {"geometry": "wall"}}}`)
	book := bakeFlipbook(t, "--frames 1 --size 64x64 --framing fit --hide wall")
	expectVector(t, "the fitted size", vec.Vec3{book.Billboard.Size[0]}, vec.Vec3{1 / 0.94}, 0.03)
	if corner := book.stored(readPNG(t, "a.png"), 0, 0, 0); corner[3] != 0 {
		t.Errorf("the corner is %v", corner)
	}
	run(t, "bake", "g.procGraph", "-o", "a.png", "--hide", "wal").fails(1, `did you mean "wall"?`)
}

func TestALoopHasNoSeam(t *testing.T) {
	fading := func(keys, alpha string) string {
		return `{"procGraph": 1, "stepRate": 8, ` + keys + ` "view": {"eye": [0, 0, 3], "orthoHeight": 2}, "nodes": {"p": {"type": "points.create", "count": 1},
			"s": {"type": "particles.sprites", "geometry": "p", "shape": "square", "color": "vec4(1, 1, 1, ` + alpha + `)"}}, "outputs": {"o": {"geometry": "s"}}}`
	}
	// Frame n is at n/8 s. In a crossfade of four frames, it takes the frame one loop later by 1 - smoothstep(n/4).
	for _, c := range []struct {
		graph, flags string
		want         [8]float32 // in sixteenths
	}{
		{fading("", "$time / 2"), "--duration 1 --loop --crossfade 0.5", [8]float32{8, 7.75, 6, 4.25, 4, 5, 6, 7}},
		{fading(`"loop": 1,`, "$time / 2"), "", [8]float32{8, 5, 2, 3, 4, 5, 6, 7}},
		{fading(`"loop": 1,`, "$time / 2"), "--crossfade 0", [8]float32{0, 1, 2, 3, 4, 5, 6, 7}},
		{fading(`"loop": 1,`, "$loopTime * $time"), "", [8]float32{0, 0.25, 1, 2.25, 4, 6.25, 9, 12.25}}, // It ends as it began.
	} {
		inFolder(t, "g.procGraph", c.graph)
		book := bakeFlipbook(t, "--frames 8 --size 4x4 --framing view --passes emission "+c.flags)
		sheet, emission := readPNG(t, "a.png"), readPNG(t, book.Passes["emission"])
		for n, want := range c.want {
			got := vec.Vec3{book.stored(sheet, n, 2, 2)[3], decodedRGB(book.stored(emission, n, 2, 2))[0] * book.EmissionScale}
			expectVector(t, fmt.Sprintf("with %q, the alpha and emission of frame %d", c.flags, n), got, vec.Vec3{want / 16, want / 16}, 0.01)
		}
		// Even a frame with nothing in it has the colour of its neighbours.
		if corner := book.stored(sheet, 0, 0, 0); !book.Loops || corner != (vec.Vec4{1, 1, 1, 0}) {
			t.Errorf("the first texel is %v, and the description %+v", corner, book)
		}
	}
}

func TestASweepResumesOverPassesThatHaveNoDescription(t *testing.T) {
	inFolder(t, "card.procGraph", slidingCard)
	sweep := strings.Fields("bake card.procGraph -o out --format exr --seeds 1,2 --frames 2 --size 8x8 --raw --framing view --passes motion")
	run(t, sweep...).succeeds("2 made")
	must(t, os.Remove("out/card_0001.json"))
	run(t, sweep...).succeeds("1 made")
	must(t, os.Remove("out/card_0001.json"))
	must(t, os.WriteFile("out/card_0001.motion.exr", []byte("mine"), 0o666))
	run(t, sweep...).fails(1, "will not overwrite", "card_0001.motion.exr")
}

func TestABakeReplacesOnlyItsOwnPasses(t *testing.T) {
	inFolder(t, drifting[0], drifting[1], drifting[2], drifting[3], "a.depth.png", "mine")
	const bake = "bake g.procGraph -o a.png --raw --frames 1 --size 8x8 --framing view --passes "
	refuses(t, "a.depth.png", bake+"depth")
	succeeds(t, bake+"motion")
	succeeds(t, bake+"emission")
	if files := folderContent(t, "."); files["a.motion.png"] != "" || files["a.emission.png"] == "" {
		t.Error("a pass of the earlier flipbook is left beside the new one")
	}
	must(t, os.WriteFile("a.flipbook.procGraph", []byte("// edited"), 0o666))
	refuses(t, "a.flipbook.procGraph", bake+"emission")
	run(t, strings.Fields(bake+"normals")...).fails(2, "the passes are")
	run(t, strings.Fields(bake+"depth --opaque")...).fails(2, "--opaque")
	run(t, strings.Fields(bake+"color --crossfade 1")...).fails(2, "--loop")
	run(t, strings.Fields(bake+"color --loop --crossfade 9")...).fails(2, "longer than the loop")
	run(t, "bake", "g.procGraph", "-o", "out", "--format", "glb", "--loop").fails(2, "only a flipbook")
}

func TestThePassesOfAVolumeMatchTheirIntegrals(t *testing.T) {
	// A ball of smoke with a radius of 1 m, whose density falls evenly from its middle, in a much larger box. A faint card lies behind it.
	inFolder(t, "g.procGraph", `{"procGraph": 1, "view": {"eye": [0, 0, 6], "orthoHeight": 9}, "nodes": {
		"smoke": {"type": "volume.create", "center": [0, 0, 0], "size": [3, 3, 3], "resolution": 36, "set": {"density": "max(1 - length(@P), 0)"}},
		"p": {"type": "points.list", "positions": [[0, 0, -2]]},
		"card": {"type": "particles.sprites", "geometry": "p", "shape": "square", "size": 0.4, "color": [0, 0, 0, 0.5]}},
		"outputs": {"smoke": {"volume": "smoke", "density": 2, "detail": 0, "scattering": 0, "anisotropy": 0, "smokeColor": [1, 1, 1]}, "card": {"geometry": "card"}}}`)
	book := bakeFlipbook(t, "--frames 1 --size 40x40 --passes all --framing fit")
	size, pivot := book.Billboard.Size, book.Billboard.Pivot
	expectVector(t, "the fitted size", vec.Vec3{size[0]}, vec.Vec3{2 / 0.925}, 0.12)
	density := func(p vec.Vec3) float32 { return 2 * max(1-p.Length(), 0) }
	const step = 0.01
	through := func(p, toward vec.Vec3) float32 {
		var sum float32
		for s := float32(step / 2); s < 2; s += step {
			sum += density(p.Add(toward.Scale(s))) * step
		}
		return float32(math.Exp(float64(-sum)))
	}
	for _, at := range []image.Point{{20, 20}, {27, 16}, {13, 27}} {
		texel := func(name string) vec.Vec4 { return book.stored(readPNG(t, book.Passes[name]), 0, at.X, at.Y) }
		x, y := ((float32(at.X)+0.5)/40-pivot[0])*size[0], (pivot[1]-(float32(at.Y)+0.5)/40)*size[1]
		var alpha float32
		var surface, lit vec.Vec3
		for z := float32(1); z > -1; z -= step {
			p := vec.Vec3{x, y, z}
			weight := density(p) * step * through(p, vec.Vec3{0, 0, 1})
			alpha, surface = alpha+weight, surface.Add(vec.Vec3{p.Unit()[0], p.Unit()[1], -z}.Scale(weight))
			// Smoke that scatters evenly sends on a quarter of the light's colour.
			lit = lit.Add(vec.Vec3{through(p, vec.Vec3{1, 0, 0}), through(p, vec.Vec3{0, 1, 0}), through(p, vec.Vec3{0, 0, -1})}.Scale(weight / 4))
		}
		if at.X == 20 {
			surface[2], alpha = surface[2]+(1-alpha)/2*2, alpha+(1-alpha)/2
		}
		normal, positive := texel("normal"), texel("sixway_positive")
		depth := book.DepthRange[0] + texel("depth")[0]*(book.DepthRange[1]-book.DepthRange[0])
		expectVector(t, fmt.Sprint("the normal and depth at ", at), vec.Vec3{2*normal[0] - 1, 2*normal[1] - 1, depth}, surface.Scale(1/alpha), 0.05)
		expectVector(t, fmt.Sprint("the opacity at ", at), vec.Vec3{positive[3]}, vec.Vec3{alpha}, 0.02)
		expectVector(t, fmt.Sprint("the light at ", at), decodedRGB(positive).Scale(book.SixWayScale), lit.Scale(1/alpha), 0.02)
	}
}
