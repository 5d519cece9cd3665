package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/dynamics/grid"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/vec"
)

// A system is a design's state on the GPU. Each column has a current array, and may have a spare:
//
//	plain     The spare is prev_X, copied from the current one before each pass.
//	reordered The sort moves current into the spare, which is then prev_X in cell order, and the solver's
//	          entry point copies its own element back. Between steps the spare holds the column in id order.
type system struct {
	*design
	owner          gpu.Owner
	current, spare []gpu.Range
	grid           *grid.Grid
	identity       gpu.Range // 0, 1, 2, …
	ranks          gpu.Range // with reorder, each slot's number in id order
	sortedRanks    gpu.Range // where the sort leaves those, for the solver's entry point to copy back
	kernel         *gpu.Kernel
	group          *gpu.Group
	loops          *gpu.LoopCheck
	sorted         gpu.Range // the positions that a gather loop reads
	aligned        gpu.Range // alignedPositions, if the solver reads them
	counters       gpu.Range
	connectivity   gpu.Range
	sums           sums
	population     population // only if the design has a capacity

	uniforms []byte
	shuffled bool // the reordered columns are in cell order
	unsorted bool // their spares hold them in id order
	view     stream.View
}

func bytesOf(c geometry.Column) []byte {
	if c.Type >= geometry.Int {
		return gpu.Bytes(c.Ints)
	}
	return gpu.Bytes(c.Floats)
}

// gatherPadding follows the sorted positions, which a gather loop reads four at a time. It is too far away to be a neighbour.
var gatherPadding = gpu.Bytes(slices.Repeat([]float32{math.MaxFloat32}, arrays.Padding/4))

// gatherSliceBits cuts each cell into the number of slices at which a gather loop is fastest.
const gatherSliceBits = 2

func newSystem(device *gpu.Device, d *design, mesh []uint32, radius float32) (*system, error) {
	s := &system{design: d, owner: gpu.Owner{Device: device}}
	if err := s.build(mesh, radius); err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

func (s *system) build(mesh []uint32, radius float32) error {
	o := &s.owner
	m := newModule(s.design, layoutOf(s.unit))
	loopWords := s.allocate(len(mesh), m.optimize(s.design, o.Device.Limits()))
	if o.Err != nil {
		return o.Err
	}
	if s.view.Count, s.view.Capacity = s.room(), s.capacity; s.spawns {
		s.view.CountAt = stream.Word{Buffer: s.counters.Buffer, At: uint32(s.counters.Offset / 4)}
	}
	if s.setCounters(countersOf(s.initial)); s.mesh {
		store(s.connectivity, gpu.Bytes(mesh))
	}
	for i, c := range s.columns {
		store(s.current[i], bytesOf(s.initial.Attributes[i].Column))
		shown := s.shown(i)
		if !slices.Contains(s.view.Buffers, shown.Buffer) {
			s.view.Buffers = append(s.view.Buffers, shown.Buffer)
		}
		s.view.Places = append(s.view.Places, stream.Place{Offset: uint32(shown.Offset / 4), SlotStride: uint32(c.kind.Width()), ComponentStride: 1})
	}
	if s.design.grid {
		if err := s.buildGrid(m, radius); err != nil {
			return err
		}
	}
	for i, c := range s.columns {
		m.bindColumn(c, s.current[i], s.spare[i])
	}
	m.bindFeatures(s)
	desc := m.kernel(s.unit.Files[0].Name)
	s.loops = desc.CheckLoops(o.Device, loopWords, s.at)
	s.kernel, s.group = arrays.Kernel(o, desc)
	if mistake, ok := errors.AsType[*arrays.CompileError](o.Err); ok {
		return cmp.Or(s.check(), s.locate(mistake)) // check reads the code as it was written
	}
	if len(s.unit.Sums) > 0 {
		s.sums.build(o, s.design, s.counters)
	}
	if o.Err == nil && s.capacity > 0 {
		return s.population.build(s)
	}
	return o.Err
}

// allocate lays the columns out in buffers that the solver writes, and others that it only reads.
// Those that it does not bind come last, so that they push none of the rest into a further buffer.
func (s *system) allocate(meshWords int, aligned bool) (loopWords gpu.Range) {
	s.current, s.spare = make([]gpu.Range, len(s.columns)), make([]gpu.Range, len(s.columns))
	var written, read, unbound []arrays.Request
	for i, c := range s.columns {
		r := arrays.Request{Label: fmt.Sprintf("attribute %q", c.name), Size: 4 * c.kind.Width() * s.room(), Into: &s.current[i]}
		switch {
		case c.reordered || c.written():
			written = append(written, r)
		case c.now != nil || c.prev != nil:
			read = append(read, r)
		default:
			unbound = append(unbound, r)
		}
		if r.Into = &s.spare[i]; c.reordered || c.prev != nil && c.written() {
			read = append(read, r)
		}
	}
	if s.reorder {
		written, read = append(written, s.numbers(&s.ranks)), append(read, s.numbers(&s.sortedRanks))
	}
	if aligned {
		read = append(read, arrays.Request{Label: "sorted positions", Size: 16 * s.room(), Into: &s.aligned})
	}
	written = append(written, arrays.Request{Label: "a solver's counts", Size: 16, Into: &s.counters})
	if n := len(s.unit.Sums); n > 0 {
		written = append(written, arrays.Request{Label: "the terms of a sum", Size: 16 * s.room(), Into: &s.sums.terms},
			arrays.Request{Label: "sums", Size: 16 * n, Into: &s.sums.totals})
	}
	if s.capacity > 0 {
		written = append(written, arrays.Request{Label: "births and deaths", Size: 8 * s.room(), Into: &s.population.fates},
			arrays.Request{Label: "births and deaths", Size: 8 * s.room(), Into: &s.population.sources})
	}
	if s.mesh {
		read = append(read, arrays.Request{Label: "the mesh's connectivity", Size: 4 * meshWords, Into: &s.connectivity})
	}
	arrays.Allocate(&s.owner, append(written, arrays.Request{Label: "a solver", Size: arrays.LoopCheckSize, Into: &loopWords})...)
	arrays.Allocate(&s.owner, append(read, unbound...)...)
	return loopWords
}

// numbers asks for a word for each element.
func (s *system) numbers(into *gpu.Range) arrays.Request {
	return arrays.Request{Label: "element numbers", Size: 4 * s.room(), Into: into}
}

// shown returns the array that holds a column in id order, after unsort.
func (s *system) shown(i int) gpu.Range {
	if s.columns[i].reordered {
		return s.spare[i]
	}
	return s.current[i]
}

func store(to gpu.Range, data []byte) { to.Buffer.Write(to.Offset, data) }

func copyArray(to, from gpu.Range) {
	to.Buffer.CopyFrom(to.Offset, from.Buffer, from.Offset, from.Size)
}

// locate reports a compiler's complaint in the user's file or, if it is about the engine's own lines, at the shader's name.
func (d *design) locate(mistake *arrays.CompileError) error {
	if at := mistake.At; at.Source != nil && at != d.at && !wgsl.InBuiltin(at) {
		return at.Errorf("%s", mistake.Message)
	}
	problem := d.at.Errorf("%s does not compile: %s", mistake.Label, mistake.Message).
		Notef("a solver defines fn solve(i: u32), and leaves params, names that start with zero_ and those of WGSL's functions to the engine")
	if d.gather {
		return problem.Notef("in the gather form it also defines the type Sum, and fn gather(sum: Sum, n: Neighbor) -> Sum")
	}
	return problem
}

func (s *system) buildGrid(m *module, radius float32) (err error) {
	o, count := &s.owner, s.room()
	arrays.Allocate(o, s.numbers(&s.identity))
	desc := grid.Desc{Count: count, Keys: s.ranks, Sorted: s.sortedRanks}
	if s.gather {
		desc.SliceBits = gatherSliceBits
	}
	expected := s.initial.Positions()
	if s.capacity > 0 {
		desc.Live, expected = s.counters, make([]vec.Vec3, count) // Where they will be is not known.
	}
	desc.Shape = grid.Fit(expected, radius, desc.SliceBits)
	p := slices.IndexFunc(s.columns, func(c column) bool { return c.name == "P" })
	desc.Positions = s.current[p]
	order, sorted := s.identity, s.spare[p] // gorder, and the positions in cell order
	if !s.reorder {
		requests := []arrays.Request{s.numbers(&order)}
		if s.gather {
			requests = append(requests, arrays.Request{Label: "sorted positions", Size: 12 * count, Into: &sorted})
		}
		arrays.Allocate(o, requests...)
		desc.Keys, desc.Sorted = s.identity, order
	}
	for i, c := range s.columns {
		if c.reordered {
			desc.Columns = append(desc.Columns, grid.Column{From: s.current[i], To: s.spare[i], Words: c.kind.Width()})
		} else if i == p && s.gather {
			desc.Columns = append(desc.Columns, grid.Column{From: s.current[i], To: sorted, Words: 3})
		}
	}
	if s.aligned.Buffer != nil {
		desc.Columns = append(desc.Columns, grid.Column{From: s.current[p], To: s.aligned, Words: 3, Aligned: true})
		m.parts = append(m.parts, wgsl.Generated(alignedWGSL, m.at))
		m.arrays = append(m.arrays, arrays.Array{Name: alignedPositions, Element: "vec4f", Range: s.aligned, At: m.at, Length: "zero_count()"})
	}
	if o.Err != nil {
		return o.Err
	}
	numbers := make([]uint32, count)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	store(s.identity, gpu.Bytes(numbers))
	if s.grid, err = grid.New(o.Device, desc); err != nil {
		return err
	}
	if err := m.bindGrid(s.design, s.grid, order); err != nil {
		return err
	}
	if s.gather {
		sorted.Buffer.Write(sorted.Offset+12*count, gatherPadding)
		sorted.Size = 12*count + len(gatherPadding)
		s.sorted = sorted
		m.bindSorted(sorted)
	}
	if s.reorder {
		copyArray(s.ranks, s.identity)
		m.copyElement(m.declare(nil, geometry.Int, s.ranks, gpu.Storage), m.declare(nil, geometry.Int, s.sortedRanks, gpu.ReadStorage), geometry.Int)
	}
	return nil
}

// pass records one run of the kernel over all the elements, given the packed params.
func (s *system) pass(params []byte, radius float32) {
	s.uniforms = append(s.uniforms[:0], params...)
	for i, spare := range s.spare {
		if spare.Buffer != nil && !s.columns[i].reordered {
			copyArray(spare, s.current[i])
		}
	}
	threads := s.view.Count
	if s.grid != nil {
		s.grid.Build(radius)
		if s.capacity == 0 {
			threads = s.grid.Workgroups * grid.Batch
		} else if s.gather {
			s.population.run(padStage, 1)
		}
		s.uniforms = append(s.uniforms, s.grid.Config()...)
	}
	s.kernel.Dispatch(threads, s.group.With(s.uniforms))
	s.loops.Arm()
	s.shuffled, s.unsorted = s.reorder, false
	s.view.Version++
}

// unsort makes the view's buffers hold the state.
func (s *system) unsort() {
	if s.reorder && !s.unsorted {
		s.grid.Unsort()
		s.unsorted = true
	}
}

// write replaces a column by values in id order.
func (s *system) write(i int, values geometry.Column) {
	if s.columns[i].reordered {
		if s.shuffled {
			s.unshuffle()
		}
		s.unsorted = false
	}
	store(s.current[i], bytesOf(values))
	s.view.Version++
}

// unshuffle puts the state itself in id order. The next sort gives the same slots from any order.
func (s *system) unshuffle() {
	s.unsort()
	for i, c := range s.columns {
		if c.reordered {
			copyArray(s.current[i], s.spare[i])
		}
	}
	copyArray(s.ranks, s.identity)
	s.shuffled = false
}

// read returns a column of count elements in id order.
func (s *system) read(i, count int) (geometry.Column, error) {
	s.unsort()
	values := geometry.NewColumn(s.columns[i].kind, count)
	from := s.shown(i)
	return values, cmp.Or(s.loops.Err(), from.Buffer.Read(from.Offset, bytesOf(values)))
}

// schema describes the state to a stream. If steady, the columns that the solver does not write will never change.
func (s *system) schema(steady bool) stream.Schema {
	shape := table.Shape(s.initial)
	if s.capacity > 0 {
		shape, steady = geometry.Geometry{}, false
	}
	schema := stream.Schema{Device: s.owner.Device, Particles: s.spawns}
	for i, c := range s.columns {
		name := c.name
		if counted(name) {
			name = "#" + name
		} else if steady && !c.written() {
			shape.Attributes = append(shape.Attributes, s.initial.Attributes[i])
		}
		schema.Columns = append(schema.Columns, stream.Column{Name: name, Type: c.kind, Buffer: slices.Index(s.view.Buffers, s.shown(i).Buffer)})
	}
	writes := func(name string) bool {
		return slices.ContainsFunc(s.columns, func(c column) bool { return c.name == name && c.written() })
	}
	schema.Shape, schema.StaleNormals = shape, writes("P") && !writes("N")
	return schema
}

// View implements stream.Source.
func (s *system) View(context.Context) (*stream.View, error) {
	s.unsort()
	return &s.view, s.loops.Err()
}

// Counts implements stream.Source.
func (s *system) Counts(context.Context) (operator.Counts, error) {
	if !s.spawns {
		return operator.Counts{}, nil
	}
	c, err := s.readCounters()
	return operator.Counts{Born: int64(c.Born), Dropped: int64(c.Dropped)}, err
}

func (s *system) release() {
	if s != nil {
		s.loops.Release()
		s.grid.Release()
		s.population.scan.Release()
		s.owner.Release()
	}
}
