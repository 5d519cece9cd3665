//go:build hosts

package hosts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// A godotShot is an image for testdata/godot/shots.gd to draw.
type godotShot struct {
	Graphs        []string
	Spawns        []vec.Vec3 // if there are any, a pool plays the graph at each
	Shader        string     // a .gdshader to show on a sphere
	Time          float64
	Width, Height int
	View          frame.View
	Stage         frame.Stage
	Raw           bool // with no ground, fog, glow or tone mapping
	Output        string

	own *image.NRGBA // what the engine's renderer draws
}

// newGodotShot draws a graph with the engine's renderer. A height above 0 is that of an image of rows.
func newGodotShot(t *testing.T, graph string, height int, spawns ...vec.Vec3) godotShot {
	t.Helper()
	engine := graphtest.Engine(t, procgen.CPU)
	program, err := engine.Load(t.Context(), graph)
	graphtest.Must(t, err)
	s := godotShot{Graphs: []string{graph}, Spawns: spawns, Time: showingTime(graph, program.Loop()), Width: 160, Height: 90, Raw: true}
	if height > 0 {
		s.Width, s.Height = 32, height
	}
	if spawns == nil {
		spawns = []vec.Vec3{{}}
	}
	var frames []*frame.Frame
	for seed, at := range spawns {
		g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: int32(seed)})
		graphtest.Must(t, err)
		defer g.Close()
		g.Teleport(vec.Mat4{0: 1, 5: 1, 10: 1, 12: at[0], 13: at[1], 14: at[2], 15: 1})
		graphtest.Must(t, g.Seek(t.Context(), s.Time))
		f, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		frames = append(frames, f)
	}
	s.View, s.Stage = *cmp.Or(frames[0].View, &frame.View{Eye: vec.Vec3{0, 0, 3}}), frames[0].Stage
	s.View.FieldOfView = cmp.Or(s.View.FieldOfView, math.Pi/4)
	renderer, err := engine.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	graphtest.Must(t, renderer.Draw(procgen.RenderOptions{Width: s.Width, Height: s.Height, View: &s.View, Raw: true, Samples: 1, RasterOnly: true}, frames...))
	s.own, err = renderer.Image()
	graphtest.Must(t, err)
	return s
}

// resembles checks that the images differ by no more than a share of their brightness, over blocks of 5 x 5 pixels.
// Godot lights, shadows and blends in its own way, so the pixels cannot be equal.
func resembles(share float64) func(t *testing.T, own, godot *image.NRGBA) {
	return func(t *testing.T, own, godot *image.NRGBA) {
		t.Helper()
		gaps, total := map[[3]int]float64{}, 0.0
		for i := range own.Pix {
			if i%4 < 3 {
				gaps[[3]int{i / own.Stride / 5, i % own.Stride / 20, i % 4}] += float64(own.Pix[i]) - float64(godot.Pix[i])
				total += float64(own.Pix[i])
			}
		}
		differing := 0.0
		for _, gap := range gaps {
			differing += math.Abs(gap)
		}
		t.Logf("the images differ by %.1f%% of their brightness", 100*differing/total)
		if !(differing < share*total) {
			t.Errorf("that is over %g%%; go test -artifacts keeps the images", 100*share)
		}
	}
}

func sameWords(rows []row) func(t *testing.T, own, godot *image.NRGBA) {
	return func(t *testing.T, own, godot *image.NRGBA) {
		t.Helper()
		want := words(own)
		for i, got := range words(godot) {
			a, b := float64(math.Float32frombits(got)), float64(math.Float32frombits(want[i]))
			if near := rows[i].float && math.Abs(a-b) <= 1e-3*max(1, math.Abs(b)); got != want[i] && !near {
				t.Errorf("%s is %#x (%g) in Godot, and %#x (%g) in WebGPU", rows[i].code, got, a, want[i], b)
			}
		}
	}
}

// godot runs Godot on a virtual screen. Godot goes on after an error, so this looks for one in what it printed.
func godot(t *testing.T, dir string, args ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), "xvfb-run", slices.Concat([]string{"-a", "timeout", "10m", "godot", "--audio-driver", "Dummy", "--resolution", "64x64"}, args)...)
	c.Dir = dir
	printed, err := c.CombinedOutput()
	out := string(printed)
	if err != nil && !strings.Contains(out, "saved every shot") { // shots.gd kills its process after it prints that.
		t.Fatalf("godot %s: %v\n%s", args, err, out)
	}
	if strings.Contains(out, "ERROR") {
		t.Errorf("Godot reported an error:\n%s", out)
	}
	return out
}

// godotProject returns a copy of the demo project, with the add-on built and the files of testdata/godot added.
func godotProject(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	run(t, root, "cp", "-r", "hosts/godot/addons", "hosts/godot/demo", "hosts/godot/project.godot", "tests/hosts/testdata/godot/.", project)
	run(t, root, "scripts/godot.sh", filepath.Join(project, "addons/procgen"), "linux-"+runtime.GOARCH)
	corners := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	for i, c := range []color.NRGBA{{200, 60, 20, 255}, {30, 128, 60, 255}, {40, 70, 180, 255}, {128, 128, 128, 255}} {
		draw.Draw(corners, image.Rect(0, 0, 8, 8).Add(image.Pt(8*(i%2), 8*(i/2))), image.NewUniform(c), image.Point{}, draw.Src)
	}
	writePNG(t, filepath.Join(project, "fx/images/corners.png"), corners)
	// Godot 4.6 crashes if it quits within a few frames of finding a new extension, so this lists ours beforehand.
	graphtest.Must(t, os.Mkdir(filepath.Join(project, ".godot"), 0o777))
	graphtest.Must(t, os.WriteFile(filepath.Join(project, ".godot/extension_list.cfg"), []byte("res://addons/procgen/procgen.gdextension\n"), 0o666))
	godot(t, project, "--headless", "--import")
	return project
}

// newSphereShot shows a material's own .gdshader on a mesh of Godot's.
func newSphereShot(t *testing.T, project string) godotShot {
	t.Helper()
	graph := filepath.Join(project, "fx/alone.procGraph")
	graphtest.Must(t, os.WriteFile(graph, []byte(graphtest.File(`"nodes": {"ball": {"type": "mesh.sphere", "radius": 0.5},
		"flat": {"type": "material", "shader": "flat", "properties": {"color": [0.03, 0.2, 0.6, 1]}}}, "outputs": {"ball": {"geometry": "ball", "material": "flat"}}`)), 0o666))
	program, err := graphtest.Engine(t, procgen.CPU).Load(t.Context(), graph)
	graphtest.Must(t, err)
	shaders, err := program.Shaders(t.Context(), frame.Godot)
	graphtest.Must(t, err)
	s := newGodotShot(t, graph, 0)
	s.Graphs, s.Shader = nil, filepath.Join(t.TempDir(), "flat.gdshader")
	graphtest.Must(t, os.WriteFile(s.Shader, []byte(shaders[0].Vertex), 0o666))
	return s
}

// compare draws the shot with each of Godot's renderers.
func (s godotShot) compare(t *testing.T, project string, check func(t *testing.T, own, godot *image.NRGBA)) {
	t.Helper()
	writePNG(t, filepath.Join(t.ArtifactDir(), "own.png"), s.own)
	for _, renderer := range []string{"forward_plus", "gl_compatibility"} {
		t.Run(renderer, func(t *testing.T) {
			s.Output = filepath.Join(t.ArtifactDir(), "godot.png")
			list, err := json.Marshal([]godotShot{s})
			graphtest.Must(t, err)
			graphtest.Must(t, os.WriteFile(filepath.Join(project, "shots.json"), list, 0o666))
			out := godot(t, project, "--rendering-method", renderer, "--script", "shots.gd", "--", "shots.json")
			if !strings.Contains(out, "drawing with "+renderer) {
				t.Fatalf("Godot fell back to another renderer:\n%s", out)
			}
			data, err := os.ReadFile(s.Output)
			graphtest.Must(t, err)
			decoded, err := png.Decode(bytes.NewReader(data))
			graphtest.Must(t, err)
			drawn := image.NewNRGBA(s.own.Rect)
			draw.Draw(drawn, drawn.Rect, decoded, image.Point{}, draw.Src)
			check(t, s.own, drawn)
		})
	}
}

func TestGodotPlaysAndDrawsGraphs(t *testing.T) {
	project := godotProject(t)
	playback := func(t *testing.T, dir string, args ...string) {
		t.Helper()
		out := godot(t, dir, slices.Concat([]string{"--headless", "--fixed-fps", "30", "--script", "res://playback.gd"}, args)...)
		if !strings.Contains(out, "playback ended with 0 failures") {
			t.Error(out)
		}
	}
	t.Run("in a project", func(t *testing.T) { playback(t, project) })
	t.Run("from an exported pack", func(t *testing.T) {
		game := t.TempDir()
		godot(t, project, "--headless", "--export-pack", "Linux", filepath.Join(game, "game.pck"))
		// A full export needs Godot's templates. It would put the libraries where Godot finds them, as this does.
		run(t, project, "cp", "-r", "--parents", "addons/procgen/bin", game)
		playback(t, game, "--main-pack", "game.pck", "--", "packed")
	})
	t.Run("in the editor", func(t *testing.T) {
		godot(t, project, "--headless", "--editor", "--quit-after", "120", "demo/demo.tscn")
	})
	t.Run("every shipped shader compiles", func(t *testing.T) {
		dir := t.TempDir()
		shaders := shippedShaders(t, frame.Godot)
		for i, s := range shaders {
			graphtest.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%s.gdshader", i, s.Name)), []byte(s.Vertex), 0o666))
		}
		if out := godot(t, project, "--headless", "--script", "compile.gd", "--", dir); !strings.Contains(out, fmt.Sprintf("compiled %d shaders", len(shaders))) {
			t.Error(out)
		}
	})

	t.Run("a texture", func(t *testing.T) {
		newGodotShot(t, filepath.Join(project, "fx/card.procGraph"), 0).compare(t, project, resembles(0.04))
	})
	t.Run("a flipbook with every pass", func(t *testing.T) {
		newGodotShot(t, writeFlipbookGraph(t, filepath.Join(project, "fx/flipbook")), 0).compare(t, project, func(t *testing.T, own, godot *image.NRGBA) {
			share := 0.04
			if strings.HasSuffix(t.Name(), "gl_compatibility") { // It adds a sun with shadows to the other light after sRGB encoding.
				share = 0.35
			}
			resembles(share)(t, own, godot)
		})
	})
	t.Run("a shader alone", func(t *testing.T) { newSphereShot(t, project).compare(t, project, resembles(0.04)) })
	t.Run("shadows and refraction", func(t *testing.T) {
		newGodotShot(t, filepath.Join(project, "fx/solids.procGraph"), 0).compare(t, project, resembles(0.15))
	})
	t.Run("a pool", func(t *testing.T) {
		impact := filepath.Join(root, "packages/effectShowcase/combat/impact.procGraph")
		newGodotShot(t, impact, 0, vec.Vec3{-0.6, 0, 0}, vec.Vec3{0, 0.4, -1}, vec.Vec3{0.6, 0.2, 0}).compare(t, project, resembles(0.35))
	})
	t.Run("the language", func(t *testing.T) {
		rows := languageRows()
		newGodotShot(t, writeRowGraph(t, languageSource(t), rows), len(rows)).compare(t, project, sameWords(rows))
	})
	t.Run("random expressions", func(t *testing.T) {
		rows := randomRows(1)
		newGodotShot(t, writeRandomGraph(t, rows), len(rows)).compare(t, project, sameWords(rows))
	})
}
