package solver

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/dynamics/grid"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
)

//go:embed entry.wgsl
var entrySource string

var elementTypes = [...]string{
	geometry.Float: "f32", geometry.Vec2: "vec2f", geometry.Vec3: "f32", geometry.Vec4: "vec4f", geometry.Int: "i32", geometry.Bool: "i32",
}

// A module gathers a solver's WGSL with its bindings and arrays.
type module struct {
	at        diag.Span // blamed for what the engine writes
	parts     []wgsl.Code
	entries   []gpu.Entry
	resources []gpu.Resource
	arrays    []arrays.Array
	begin     strings.Builder // what an invocation does before it solves
	batch     string          // the first zero_i of workgroup zero_group
	element   string          // the element that invocation zero_i solves
}

func newModule(d *design, params wgsl.Layout) *module {
	m := &module{batch: "64u * zero_group", element: "zero_i", at: d.at, parts: []wgsl.Code{d.unit.Code}}
	if d.grid && !d.reorder {
		// The threads of a warp then share their neighbours, and so their loads.
		m.element = "gorder[zero_i]"
	}
	m.entries = []gpu.Entry{{Kind: gpu.Uniforms, Size: params.Size}}
	m.parts = append(m.parts, wgsl.Generated(params.Struct("ZeroParams"), d.at), d.dispatcher())
	return m
}

const (
	fixedParams = `@group(0) @binding(0) var<uniform> params: ZeroParams;
fn zero_read_params() {}`
	// Only the GPU knows how many points a solver that spawns them has.
	countedParams = `@group(0) @binding(0) var<uniform> zero_params: ZeroParams;
var<private> params: ZeroParams;
fn zero_read_params() { params = zero_params; params.count = i32(zero_counters[0]); }`
)

// bindFeatures declares params, and the arrays of the sums, the connectivity and the spawning that the solver uses.
func (m *module) bindFeatures(s *system) {
	params := fixedParams
	if s.spawns {
		params, m.arrays = countedParams, append(m.arrays, arrays.Array{Name: "zero_counters", Element: "u32", Range: s.counters})
		s.population.bind(m)
	}
	if len(s.unit.Sums) > 0 {
		s.sums.bind(m, s.unit.Sums)
	}
	if s.mesh {
		m.arrays = append(m.arrays, arrays.Array{Name: "zero_mesh", Element: "u32", Range: s.connectivity})
	}
	m.parts = append(m.parts, wgsl.Generated(params, m.at))
}

// bindGrid adds the bindings that the grid's module declares, and the module itself if the solver has not included it.
func (m *module) bindGrid(d *design, g *grid.Grid, order gpu.Range) error {
	m.entries = append(m.entries, grid.Entries...)
	m.resources = append(m.resources, g.Starts, order)
	if d.capacity == 0 {
		m.arrays = append(m.arrays, arrays.Array{Name: "zero_schedule", Element: "u32", Range: g.Schedule, At: m.at})
		m.batch = "select(gcfg.count, zero_schedule[zero_group], zero_group < arrayLength(&zero_schedule))"
	}
	if d.unit.Includes(grid.Module) {
		return nil
	}
	helpers, err := wgsl.Builtin(grid.Module, wgsl.Module)
	if err == nil {
		m.parts = append(m.parts, helpers.Code)
	}
	return err
}

// bindSorted adds the positions that a gather loop reads. They have a binding of their own, since they may also be prev_P.
func (m *module) bindSorted(positions gpu.Range) {
	line := fmt.Sprintf("@group(0) @binding(%d) var<storage, read> %s: array<mat3x4f>;", len(m.entries), grid.Sorted)
	m.parts = append(m.parts, wgsl.Generated(line, m.at))
	m.entries, m.resources = append(m.entries, gpu.Entry{Kind: gpu.ReadStorage}), append(m.resources, positions)
}

// declare adds an array under the user's name for it, or if b is nil under one of the engine's, and returns the name.
func (m *module) declare(b *wgsl.Binding, t geometry.Type, r gpu.Range, kind gpu.Kind) string {
	a := arrays.Array{Name: fmt.Sprintf("zero_column%d", len(m.arrays)), Element: elementTypes[t], Range: r, Writable: kind == gpu.Storage, At: m.at}
	if b != nil {
		a.Name, a.At, a.Length = b.Name, b.At, "zero_count()"
		if t == geometry.Vec3 {
			a.Length = "3u * zero_count()"
		}
	}
	m.arrays = append(m.arrays, a)
	return a.Name
}

// bindColumn declares the arrays through which the solver sees a column.
func (m *module) bindColumn(c column, current, spare gpu.Range) {
	if spare.Buffer == nil {
		spare = current
	}
	var writer *wgsl.Binding
	var from string // a name for the spare
	if c.written() {
		writer = c.now
	} else if c.now != nil {
		from = m.declare(c.now, c.kind, spare, gpu.ReadStorage)
	}
	if c.prev != nil || c.reordered && from == "" {
		from = m.declare(c.prev, c.kind, spare, gpu.ReadStorage)
	}
	if c.reordered {
		m.copyElement(m.declare(writer, c.kind, current, gpu.Storage), from, c.kind)
	} else if writer != nil {
		m.declare(writer, c.kind, current, gpu.Storage)
	}
}

// copyElement makes each invocation copy its own element before it solves.
func (m *module) copyElement(to, from string, t geometry.Type) {
	indices := []string{"zero_i"}
	if t == geometry.Vec3 {
		indices = []string{"3u * zero_i", "3u * zero_i + 1u", "3u * zero_i + 2u"}
	}
	for _, index := range indices {
		fmt.Fprintf(&m.begin, "    %s[%s] = %s[%[2]s];\n", to, index, from)
	}
}

func (m *module) kernel(label string) arrays.Desc {
	entry := fmt.Sprintf("fn zero_batch(zero_group: u32) -> u32 {\n    return %s;\n}\n", m.batch) +
		fmt.Sprintf("fn zero_begin(zero_i: u32) -> u32 {\n%s    return %s;\n}\n", &m.begin, m.element) + entrySource
	code := wgsl.Join(append(m.parts, wgsl.Generated(entry, m.at))...)
	return arrays.Desc{Label: label, Entry: "zero_main", Code: code, Entries: m.entries, Resources: m.resources, Arrays: m.arrays}
}

// check finds the mistakes in a solver's WGSL without a GPU.
func (d *design) check() error {
	m := newModule(d, layoutOf(d.unit))
	if d.grid {
		if err := m.bindGrid(d, &grid.Grid{}, gpu.Range{}); err != nil {
			return err
		}
	}
	if d.gather {
		m.bindSorted(gpu.Range{})
	}
	for _, c := range d.columns {
		m.bindColumn(c, gpu.Range{}, gpu.Range{})
	}
	m.bindFeatures(&system{design: d})
	desc := m.kernel(d.unit.Files[0].Name)
	desc.CheckLoops(nil, gpu.Range{}, d.at)
	if mistake := arrays.Check(desc); mistake != nil {
		return d.locate(mistake)
	}
	return nil
}
