package hosts

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// A shot is one moment of a graph, to be drawn both by the engine's renderer and through OpenGL.
type shot struct {
	graph         string
	time          float64
	width, height int
	language      frame.Language
	// lens changes the projection, which starts as OpenGL's usual one, and returns the depth that the far end then has.
	lens func(projection *vec.Mat4) (far float32)
}

// lookAt returns a view matrix with a little roll.
func lookAt(eye, target vec.Vec3) vec.Mat4 {
	back := eye.Sub(target).Unit()
	right := vec.Vec3{0.1, 1, 0}.Cross(back).Unit()
	up := back.Cross(right)
	return vec.Mat4{right[0], right[1], right[2], 0, up[0], up[1], up[2], 0, back[0], back[1], back[2], 0, eye[0], eye[1], eye[2], 1}.Inverse()
}

func perspective(fieldOfView, aspect, near, far float32) vec.Mat4 {
	y := 1 / float32(math.Tan(float64(fieldOfView)/2))
	return vec.Mat4{0: y / aspect, 5: y, 10: (far + near) / (near - far), 11: -1, 14: 2 * far * near / (near - far)}
}

// draw returns the two images. program is testdata/opengl.c, compiled.
func (s shot) draw(t *testing.T, program string) (own, gl *image.NRGBA) {
	t.Helper()
	engine := graphtest.Engine(t, procgen.CPU)
	loaded, err := engine.Load(t.Context(), s.graph)
	graphtest.Must(t, err)
	g, err := loaded.NewGenerator(procgen.GeneratorOptions{Inputs: graphtest.LightInputs(s.graph)})
	graphtest.Must(t, err)
	defer g.Close()
	graphtest.Must(t, g.Seek(t.Context(), s.time))
	bounds, err := g.Bounds(t.Context())
	graphtest.Must(t, err)
	f, err := g.Frame(t.Context())
	graphtest.Must(t, err)
	for i := range f.Draws {
		f.Draws[i].CastShadows = false // A host's shadows are its own.
	}

	aspect := float32(s.width) / float32(s.height)
	view := procgen.FitView(bounds, aspect)
	if f.View != nil {
		view = *f.View
	}
	reach := view.Eye.Sub(view.Target).Length()
	camera := &frame.Camera{View: lookAt(view.Eye, view.Target), Projection: perspective(max(view.FieldOfView, 0.7), aspect, reach/20, 50*reach), NegativeOneToOne: true}
	far := float32(1)
	if s.lens != nil {
		far = s.lens(&camera.Projection)
	}
	renderer, err := engine.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	graphtest.Must(t, renderer.Draw(procgen.RenderOptions{Width: s.width, Height: s.height, Camera: camera, Raw: true, Samples: 1, RasterOnly: true}, f))
	own, err = renderer.Image()
	graphtest.Must(t, err)

	out := filepath.Join(t.TempDir(), "pixels")
	command := exec.CommandContext(t.Context(), program, string(s.language), s.graph, strconv.FormatFloat(s.time, 'g', -1, 64), out)
	for name, value := range graphtest.LightInputs(s.graph) {
		command.Args = append(command.Args, name, fmt.Sprint(value))
	}
	numbers := fmt.Sprint(s.width, s.height, camera.View, camera.Projection, f.Stage.SunDirection, f.Stage.SunColor[:3], f.Stage.Ambient[:3], f.Stage.HorizonColor[:3], far)
	command.Stdin = strings.NewReader(strings.NewReplacer("[", " ", "]", " ").Replace(numbers))
	if log, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	data, err := os.ReadFile(out)
	graphtest.Must(t, err)
	gl = image.NewNRGBA(own.Rect)
	for i := range gl.Pix {
		y, rest := i/gl.Stride, i%gl.Stride
		if camera.Projection[5] > 0 {
			y = s.height - 1 - y
		}
		linear := math.Float32frombits(binary.LittleEndian.Uint32(data[4*(y*gl.Stride+rest):]))
		if gl.Pix[i] = uint8(255*number.SRGB(min(linear, 1)) + 0.5); i%4 == 3 {
			gl.Pix[i] = 255
		}
	}
	return own, gl
}

// compare fails unless the two images agree. A few pixels may differ, where the two rasterisers settle an edge or a depth tie differently.
func (s shot) compare(t *testing.T, program string) {
	t.Helper()
	own, gl := s.draw(t, program)
	lit, differing := 0, 0
	for i := 0; i < len(own.Pix); i += 4 {
		brightest, gap := 0, 0
		for k := i; k < i+3; k++ {
			a, b := int(own.Pix[k]), int(gl.Pix[k])
			brightest, gap = max(brightest, a, b), max(gap, a-b, b-a)
		}
		if brightest > 8 {
			lit++
		}
		if gap > 4 {
			differing++
		}
	}
	t.Logf("%d of %d lit pixels differ by over 4 of 255", differing, lit)
	if lit < 10 || differing > lit/100+2 {
		for name, picture := range map[string]*image.NRGBA{"webgpu.png": own, "opengl.png": gl} {
			writePNG(t, filepath.Join(t.ArtifactDir(), name), picture)
		}
		t.Error("the images differ, or are empty; go test -artifacts keeps them")
	}
}

func writePNG(t *testing.T, path string, picture image.Image) {
	t.Helper()
	graphtest.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.Create(path)
	graphtest.Must(t, err)
	graphtest.Must(t, png.Encode(file, picture))
	graphtest.Must(t, file.Close())
}

func words(picture *image.NRGBA) []uint32 {
	all := make([]uint32, picture.Rect.Dy())
	for y := range all {
		for x := range 32 {
			all[y] |= uint32(picture.NRGBAAt(x, y).R>>7) << x
		}
	}
	return all
}

func TestOpenGLDrawsWhatWebGPUDraws(t *testing.T) {
	program := compile(t, "tests/hosts/testdata/opengl.c", "examples/c/game/effects.c")
	for seed, language := range []frame.Language{frame.GLSL, frame.ESSL} {
		t.Run("the language in "+string(language), func(t *testing.T) {
			rows := languageRows()
			own, gl := shot{graph: writeRowGraph(t, languageSource(t), rows), width: 32, height: len(rows), language: language}.draw(t, program)
			for i, got := range words(gl) {
				if reference := words(own)[i]; got != rows[i].want || reference != got {
					t.Errorf("%s is %d in OpenGL and %d in WebGPU, want %d", rows[i].code, int32(got), int32(reference), int32(rows[i].want))
				}
			}
		})
		t.Run("random expressions in "+string(language), func(t *testing.T) {
			rows := randomRows(uint64(seed))
			own, gl := shot{graph: writeRandomGraph(t, rows), width: 32, height: len(rows), language: language}.draw(t, program)
			want, zeros := words(own), 0
			for i, got := range words(gl) {
				a, b := float64(math.Float32frombits(got)), float64(math.Float32frombits(want[i]))
				if near := rows[i].float && math.Abs(a-b) <= 1e-3*max(1, math.Abs(b)); got != want[i] && !near {
					t.Errorf("%s is %#x (%g) in OpenGL, and %#x (%g) in WebGPU", rows[i].code, got, a, want[i], b)
				}
				if got == 0 {
					zeros++
				}
			}
			if zeros > len(rows)/3 {
				t.Errorf("%d of %d results are zero", zeros, len(rows))
			}
		})
	}
	for _, graph := range shippedGraphs(t) {
		if filepath.Base(filepath.Dir(graph)) == "pyro" {
			continue // A host gets volumes as a layer, not as draw calls.
		}
		t.Run(filepath.Base(graph), func(t *testing.T) {
			loaded, err := graphtest.Engine(t, procgen.CPU).Load(t.Context(), graph)
			graphtest.Must(t, err)
			shot{graph: graph, time: showingTime(graph, loaded.Loop()), width: 192, height: 108, language: frame.GLSL}.compare(t, program)
		})
	}
	t.Run("a flipbook with every pass", func(t *testing.T) {
		shot{graph: writeFlipbookGraph(t, t.TempDir()), width: 128, height: 80, language: frame.ESSL}.compare(t, program)
	})
	// This graph has soft particles and refraction over a solid, so it reads the depth and the colour.
	behind, err := filepath.Abs("testdata/behind.procGraph")
	graphtest.Must(t, err)
	for name, lens := range map[string]func(p *vec.Mat4) float32{
		"off-centre":  func(p *vec.Mat4) float32 { p[8], p[9] = 0.4, -0.3; return 1 },
		"upside down": func(p *vec.Mat4) float32 { p[5] = -p[5]; return 1 },
		"reversed":    func(p *vec.Mat4) float32 { p[10], p[14] = -p[10], -p[14]; return 0 },
		"infinite":    func(p *vec.Mat4) float32 { p[10], p[14] = -1, -0.2; return 1 },
		"orthographic": func(p *vec.Mat4) float32 {
			*p = vec.Mat4{0: 0.25, 5: 0.4, 10: -0.05, 12: 0.2, 13: -0.1, 14: -0.5, 15: 1}
			return 1
		},
	} {
		t.Run("a camera that is "+name, func(t *testing.T) {
			shot{graph: behind, width: 128, height: 80, language: frame.ESSL, lens: lens}.compare(t, program)
		})
	}
}

// showingTime returns a moment at which a graph has something to show, and that is quick to reach.
func showingTime(graph string, loop float64) float64 {
	switch {
	case strings.Contains(graph, "combat"), filepath.Base(graph) == "banner.procGraph":
		return 0.05
	case filepath.Base(graph) == "water_steps.procGraph":
		return 0.3
	case loop > 0:
		return min(loop/2, 3)
	}
	return 1
}
