package tests

import (
	"image"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/graphtest"
	effectshowcase "github.com/procgen/procgen/packages/effectShowcase"
)

// The size of a showcase's test pictures.
const showWidth, showHeight = 160, 90

// A show is a showcase graph that is playing.
type show struct {
	*procgen.Generator
	t        *testing.T
	engine   *procgen.Engine
	program  *procgen.Program
	renderer *procgen.Renderer
}

func playShow(t *testing.T, backend procgen.Backend, name string, inputs map[string]any) *show {
	t.Helper()
	s := &show{t: t, engine: graphtest.Engine(t, backend)}
	var err error
	s.program, err = s.engine.Load(t.Context(), name)
	graphtest.Must(t, err)
	s.Generator, err = s.program.NewGenerator(procgen.GeneratorOptions{Inputs: inputs})
	graphtest.Must(t, err)
	t.Cleanup(s.Close)
	return s
}

// outputs returns what the graph gives at a time.
func (s *show) outputs(time float64) map[string]procgen.Output {
	s.t.Helper()
	graphtest.Must(s.t, s.Seek(s.t.Context(), time))
	return graphtest.Outputs(s.t, s.Generator)
}

// frame returns what a host would draw at a time.
func (s *show) frame(time float64) *frame.Frame {
	s.t.Helper()
	graphtest.Must(s.t, s.Seek(s.t.Context(), time))
	f, err := s.Frame(s.t.Context())
	graphtest.Must(s.t, err)
	return f
}

// picture renders the named outputs, or all, at a time. It is small unless the options give a size.
func (s *show) picture(time float64, options procgen.RenderOptions, only ...string) *image.NRGBA {
	s.t.Helper()
	if s.renderer == nil {
		s.renderer = riftRenderer(s.t, s.engine)
	}
	if options.Width == 0 {
		options.Width, options.Height = showWidth, showHeight
	}
	f := *s.frame(time)
	if len(only) > 0 {
		f.Draws = slices.DeleteFunc(slices.Clone(f.Draws), func(d frame.Draw) bool { return !slices.Contains(only, d.Output) })
	}
	graphtest.Must(s.t, s.renderer.Draw(options, &f))
	picture, err := s.renderer.Image()
	graphtest.Must(s.t, err)
	return picture
}

// brightness returns the mean of red, green and blue over a part of a picture, from 0 to 255.
func brightness(picture *image.NRGBA, part image.Rectangle) float64 {
	sum := 0
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			c := picture.NRGBAAt(x, y)
			sum += int(c.R) + int(c.G) + int(c.B)
		}
	}
	return float64(sum) / float64(3*part.Dx()*part.Dy())
}

func showcaseNames(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(effectshowcase.FS, "*/*.procGraph")
	graphtest.Must(t, err)
	if len(names) == 0 {
		t.Fatal("the showcase has no graphs")
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".procGraph")
	}
	return names
}

func TestShowcaseChecksClean(t *testing.T) {
	engine := graphtest.Engine(t, procgen.CPU)
	for _, name := range showcaseNames(t) {
		t.Run(name, func(t *testing.T) {
			if problems := engine.Check(t.Context(), name); len(problems) > 0 {
				t.Error(problems)
			}
		})
	}
}

// A loop is followed into its second turn, where the particles of two turns are alive at once.
func TestShowcasePlaysSoundly(t *testing.T) {
	for _, name := range showcaseNames(t) {
		t.Run(name, func(t *testing.T) {
			graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
				s := playShow(t, backend, name, graphtest.LightInputs(name))
				times := []float64{0.05, 0.4, 1.5}
				if loop := s.program.Loop(); loop > 0 {
					times = []float64{0.05, 0.2 * loop, 0.6 * loop, 1.05 * loop}
				}
				points := 0
				for _, time := range times {
					for _, o := range s.outputs(time) {
						points += len(o.Geometry.Positions())
						expectSound(t, o, time)
					}
					if warnings := s.Warnings(); len(warnings) > 0 {
						t.Errorf("at %g s: %v", time, warnings)
					}
				}
				if points == 0 {
					t.Error("it makes nothing")
				}
			})
		})
	}
}

func expectSound(t *testing.T, o procgen.Output, time float64) {
	t.Helper()
	if o.Dropped > 0 {
		t.Errorf("at %g s, %s has dropped %d births", time, o.Name, o.Dropped)
	}
	for _, a := range o.Geometry.Attributes {
		if slices.ContainsFunc(a.Floats, func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }) {
			t.Errorf("at %g s, @%s of %s is not finite", time, a.Name, o.Name)
		}
	}
}
