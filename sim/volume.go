package sim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// A Volume is a set of grids on the GPU, which a state's kernels change in place. Later nodes see it as a live volume.
type Volume struct {
	store *store
	name  string
	input geometry.Volume
	shape geometry.Volume // the input's box, with the names and types of grids
	grids []*volumeGrid

	view   stream.View
	output geometry.Volume
}

// A volumeGrid is one of the store's arrays, which are saved, restored and bound for it.
type volumeGrid struct {
	*array
	feed    stream.GridCopy
	started bool // it has had its first values
}

// GPUVolume returns the state's volume of that name. Call it in every Update. v may be live, and is then read on the GPU.
//
// The simulated grids start from v, and then keep what the steps write. One that v lacks starts as zeros, and holds floats,
// unless it is the velocity "v". All the other grids follow v. If v's number of cells along an axis changes, the grids start from v again.
//
// For a volume named gas, every kernel of the state has these WGSL functions. Cell (x, y, z) is number x + width·(y + height·z).
//
//	fn gas_count() -> u32
//	fn gas_density(i: u32) -> f32            // and likewise for each grid, with vec3f for a grid of vectors
//	fn set_gas_density(i: u32, value: f32)   // and likewise for each simulated grid
func (c *Context) GPUVolume(name string, v geometry.Volume, simulated ...string) *Volume {
	s := c.store
	s.fail(v.Validate())
	shape, bytes := geometry.Volume{Origin: v.Origin, Cell: v.Cell, Cells: v.Cells}, 0
	for _, grid := range simulated {
		t := geometry.Float
		if grid == "v" {
			t = geometry.Vec3
		}
		shape = shape.With(grid, geometry.Column{Type: t})
	}
	for _, g := range v.Grids {
		shape = shape.With(g.Name, geometry.Column{Type: g.Type})
	}
	for _, g := range shape.Grids {
		bytes += 4 * g.Type.Width()
	}
	if !s.declare("a volume", name, float64(bytes)*float64(v.Count())) {
		return &Volume{store: s, name: name}
	}
	s.open()
	volume := s.volumes.ask(name, func() *Volume { return &Volume{store: s, name: name} })
	volume.adopt(v, shape, simulated)
	return volume
}

// adopt takes a new input, and keeps the simulated grids if it can.
func (v *Volume) adopt(input, shape geometry.Volume, simulated []string) {
	s, was := v.store, v.shape
	changed := v.output.Live == nil || shape.Origin != was.Origin || shape.Cell != was.Cell || len(shape.Grids) != len(was.Grids)
	grids := make([]*volumeGrid, len(shape.Grids))
	for i, g := range shape.Grids {
		name, length := fmt.Sprintf("zero_%s_%x", v.name, g.Name), shape.Count()*g.Type.Width()
		a := s.arrays.ask(name, func() *array { return &array{} })
		if k := slices.IndexFunc(v.grids, func(old *volumeGrid) bool { return old.array == a }); k >= 0 && shape.Cells == was.Cells && a.length == length {
			grids[i] = v.grids[k]
		} else {
			*a = array{store: s, name: name, element: "f32", length: length, size: 4 * length}
			grids[i], s.placed, changed = &volumeGrid{array: a}, false, true
		}
		if saved := slices.Contains(simulated, g.Name); a.saved != saved {
			a.saved = saved
			s.layout++
		}
	}
	for _, old := range v.grids {
		if !slices.Contains(grids, old) {
			old.feed.Release()
		}
	}
	v.input, v.shape, v.grids, s.fed = input, shape, grids, false
	var err error
	if s.device == nil {
		v.output, err = v.startingGrids()
	} else if changed {
		v.releaseOutput()
		v.view = stream.View{Count: shape.Count(), Places: make([]stream.Place, len(grids)), Buffers: make([]*gpu.Buffer, len(grids))}
		v.output, err = stream.NewVolume(s.env, s.device, shape, volumeSource{v})
	}
	s.fail(err)
}

// startingGrids returns what a machine with no GPU can show of the volume.
func (v *Volume) startingGrids() (start geometry.Volume, err error) {
	start = v.input
	for _, g := range v.shape.Grids {
		if _, given := v.input.Grid(g.Name); !given && err == nil {
			start, err = stream.SetGrid(v.store.env, start, g.Name, expr.Literal(expr.FloatValue(0)), diag.Span{})
		}
	}
	return start, err
}

// feed brings the grids that follow their inputs up to date, once in each call of the state.
func (s *store) feed() {
	if s.fed || s.err != nil || s.device == nil || len(s.volumes.all) == 0 {
		return
	}
	if s.place(); s.err != nil {
		return
	}
	s.fed = true
	for _, v := range s.volumes.all {
		for i, g := range v.grids {
			name := v.shape.Grids[i].Name
			switch _, given := v.input.Grid(name); {
			case g.saved && g.started && s.stepped:
				g.feed.Release()
			case given:
				_, err := g.feed.Update(context.Background(), s.device, g.at, v.input, name)
				s.fail(err)
			case g.started:
				g.feed.Release()
				g.at.Buffer.Clear(g.at.Offset, g.size)
			}
			g.started = true
		}
	}
}

// accessors writes the WGSL functions for the grids.
func (v *Volume) accessors(code *strings.Builder) {
	for i, g := range v.shape.Grids {
		if !identifier.MatchString(g.Name) {
			continue
		}
		form, name, array := accessForms[g.Type], v.name+"_"+g.Name, v.grids[i].name
		fmt.Fprintf(code, "fn %s(i: u32) -> %s { return %s; }\n", name, form.value, strings.ReplaceAll(form.load, "@", array))
		if v.grids[i].saved {
			fmt.Fprintf(code, "fn set_%s(i: u32, value: %s) { %s }\n", name, form.value, strings.ReplaceAll(form.store, "@", array))
		}
	}
}

func (v *Volume) releaseOutput() {
	if live := operator.StreamInVolume(v.output); live != nil && v.store.device != nil {
		live.Release()
	}
}

func (v *Volume) release() {
	v.releaseOutput()
	for _, g := range v.grids {
		g.feed.Release()
	}
	*v = Volume{store: v.store, name: v.name}
}

// Count returns the number of cells.
func (v *Volume) Count() int { return v.shape.Count() }

// Volume returns the grids as a live volume, for an output. It has the input's box, and follows the simulation by itself.
func (v *Volume) Volume() geometry.Volume { return v.output }

// volumeSource implements stream.Source.
type volumeSource struct{ *Volume }

func (s volumeSource) View(context.Context) (*stream.View, error) {
	s.view.Version, s.view.Clock = s.store.version, s.store.clock
	for i, g := range s.grids {
		s.view.Buffers[i] = g.at.Buffer
		s.view.Places[i] = stream.Place{Offset: uint32(g.at.Offset / 4), SlotStride: uint32(s.shape.Grids[i].Type.Width()), ComponentStride: 1}
	}
	for _, k := range s.store.kernels.all {
		if err := k.loops.Err(); err != nil {
			return nil, err
		}
	}
	return &s.view, nil
}

func (volumeSource) Counts(context.Context) (operator.Counts, error) { return operator.Counts{}, nil }
