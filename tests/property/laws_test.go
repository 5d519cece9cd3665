package property

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

var rounds = flag.Int("rounds", 1, "how many graphs to end with each node type")

const (
	moment    = 0.2
	mostWords = 200_000 // a node that makes more is left out, to keep the test quick
)

type results []procgen.Output

func newEngine(t *testing.T, backend procgen.Backend) *procgen.Engine {
	engine, err := procgen.New(procgen.Options{Backend: backend, Memory: 64 << 20})
	graphtest.Must(t, err)
	t.Cleanup(engine.Close)
	return engine
}

// play loads a graph and takes it to the moment. A refusal must be a located diagnostic, and no panic in disguise.
func play(t *testing.T, engine *procgen.Engine, text string) (*procgen.Generator, results, error) {
	t.Helper()
	var g *procgen.Generator
	var outputs results
	loaded, err := engine.LoadFS(t.Context(), graphtest.Case{Graph: text, Files: files}.FS(), graphtest.Main)
	if err == nil {
		g, err = loaded.NewGenerator(procgen.GeneratorOptions{Seed: 3})
	}
	if err == nil {
		t.Cleanup(g.Close)
		err = g.Seek(t.Context(), moment)
	}
	if err == nil {
		outputs, err = g.Outputs(t.Context())
	}
	if err == nil {
		_, err = g.Frame(t.Context())
	}
	for _, d := range diag.From(err, diag.Span{}) {
		if d.Line == 0 || strings.Contains(d.Message, "panic") {
			t.Fatalf("%v\n%s", d, text)
		}
	}
	return g, outputs, err
}

func mustPlay(t *testing.T, engine *procgen.Engine, text string) results {
	t.Helper()
	_, outputs, err := play(t, engine, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return outputs
}

// put tries random nodes of a type at one place in the sketch, until the graph is valid.
func (s *sketch) put(t *testing.T, engine *procgen.Engine, kind *operator.Type, at, tries int) bool {
	was := s.nodes
	for range tries {
		s.nodes = append(append(was[:at:at], s.draw(kind, at)), was[min(at+1, len(was)):]...)
		if _, outputs, err := play(t, engine, s.text()); err == nil && len(outputs.words()) < mostWords {
			return true
		}
	}
	s.nodes = was
	return false
}

// A word is one number of a result.
type word struct {
	place *string
	value float64
	exact bool
}

func (r results) words() (all []word) {
	add := func(place string, exact bool, n int, value func(int) float64) {
		all = append(all, word{new("the size of " + place), float64(n), true})
		for i := range n {
			all = append(all, word{&place, value(i), exact})
		}
	}
	var visit func(place string, g geometry.Geometry)
	visit = func(place string, g geometry.Geometry) {
		add(place+" triangles", true, len(g.Triangles), func(i int) float64 { return float64(g.Triangles[i]) })
		add(place+" curves", true, len(g.Curves), func(i int) float64 { return float64(g.Curves[i].Count) })
		ids, _ := g.Lookup("id")
		for _, a := range g.With("id", ids).Attributes {
			add(place+" @"+a.Name, true, len(a.Ints), func(i int) float64 { return float64(a.Ints[i]) })
			add(place+" @"+a.Name, false, len(a.Floats), func(i int) float64 { return float64(a.Floats[i]) })
		}
		for _, prototype := range g.Prototypes {
			visit(place+"'s prototype", prototype)
		}
	}
	for _, o := range r {
		visit(o.Name, o.Geometry)
		value, _ := o.Value.(float32)
		add(o.Name+" births and value", false, 2, func(i int) float64 { return []float64{float64(o.Born), float64(value)}[i] })
	}
	return all
}

// differ describes the first number that is further from its twin than a tolerance allows.
func differ(a, b results, tolerance float64) string {
	x, y := a.words(), b.words()
	for i := range min(len(x), len(y)) {
		allowed := tolerance * max(math.Abs(x[i].value), 1)
		if x[i].exact {
			allowed = 0
		}
		if *x[i].place != *y[i].place || !(math.Abs(x[i].value-y[i].value) <= allowed) {
			return fmt.Sprintf("%s is %v, but %s is %v", *x[i].place, x[i].value, *y[i].place, y[i].value)
		}
	}
	if len(x) != len(y) {
		return "one is longer"
	}
	return ""
}

func TestRandomGraphsKeepTheLaws(t *testing.T) {
	registry, err := program.NewRegistry(operator.Builtin()...)
	graphtest.Must(t, err)
	types, byName := registry.Types(), map[string]*operator.Type{}
	for _, kind := range types {
		byName[kind.Name] = kind
	}
	warm, gpu := newEngine(t, procgen.CPU), newEngine(t, procgen.GPU)
	page := openEditor(t)
	for round := range *rounds {
		for _, last := range types {
			t.Run(fmt.Sprint(last.Name, "/", round), func(t *testing.T) {
				// The seed follows the type's name, so that a new type leaves the others' first steps as they were.
				s := &sketch{Rand: rand.New(rand.NewChaCha8([32]byte([]byte(fmt.Sprintf("%-32s", fmt.Sprint(round, last.Name))))))}
				first := []string{pick(s, "mesh.box", "mesh.icosphere", "mesh.torus", "mesh.grid"), pick(s, "curve.helix", "curve.circle", "points.create")}
				switch {
				case strings.HasPrefix(last.Name, "particles."):
					first = append(first, "particles.emit")
				case last.Inputs.Member("volume") != nil:
					first = append(first, "volume.create")
				case last.Name == "sim.rigid":
					first = append(first, "geometry.instance")
				}
				for _, name := range first {
					s.put(t, warm, byName[name], len(s.nodes), 20)
				}
				for range 3 {
					s.put(t, warm, pick(s, types...), len(s.nodes), 2)
				}
				if !s.put(t, warm, last, len(s.nodes), 60) {
					t.Fatalf("no valid graph was found with this type after\n%s", s.text())
				}
				if strings.HasPrefix(last.Name, "particles.") {
					s.put(t, warm, byName["particles.simulate"], len(s.nodes), 5)
				}
				s.put(t, warm, pick(s, types...), len(s.nodes), 2)
				keepsTheLaws(t, s, warm, gpu, page)
			})
		}
	}
}

func keepsTheLaws(t *testing.T, s *sketch, warm, gpu *procgen.Engine, page *page) {
	text := s.text()
	g, want, err := play(t, warm, text)
	graphtest.Must(t, err)
	law := func(name string, got results, tolerance float64) {
		t.Helper()
		if fault := differ(want, got, tolerance); fault != "" {
			t.Fatalf("%s: %s\n%s", name, fault, text)
		}
	}
	law("every number is finite", want, 0)
	for _, o := range want {
		graphtest.Must(t, o.Geometry.Validate())
	}
	// In a flock, rounding decides how points that coincide will part. Its own tests compare each back end with brute force.
	if onGPU := mustPlay(t, gpu, text); !strings.Contains(text, `"sim.flock"`) {
		law("the GPU agrees", onGPU, 2e-3)
	}
	for _, cores := range []int{1, 7} {
		was := runtime.GOMAXPROCS(cores)
		got := mustPlay(t, newEngine(t, procgen.CPU), text)
		runtime.GOMAXPROCS(was)
		law(fmt.Sprint(cores, " cores agree"), got, 0)
	}

	snapshot, err := g.Save(t.Context())
	graphtest.Must(t, err)
	graphtest.Must(t, g.Advance(t.Context(), 0.05))
	graphtest.Must(t, g.Restore(t.Context(), snapshot))
	restored, err := g.Outputs(t.Context())
	graphtest.Must(t, err)
	law("a restored snapshot agrees", restored, 0)

	before, at := text, s.IntN(len(s.nodes))
	s.put(t, warm, s.nodes[at].kind, at, 5)
	text = s.text()
	want = mustPlay(t, newEngine(t, procgen.CPU), text)
	law("after an edit, the cache agrees", mustPlay(t, warm, text), 0)

	page.savesWhole(t, s.Rand, warm, before, text)
}
