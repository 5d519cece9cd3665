package solver

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/scan"
	"github.com/procgen/procgen/internal/wgsl"
)

// A solver's points come and go in two ways. Those of the input do, and are matched by id; or the solver spawns and kills its own.

const spawnModule = "systems.procgen.spawn"

//go:embed population.wgsl
var populationSource string

// counters mirrors the array of that name in population.wgsl. Snapshots hold its fields by name.
type counters struct{ Live, NextID, Born, Dropped uint32 }

func countersOf(g geometry.Geometry) counters {
	c := counters{Live: uint32(g.Count), Born: uint32(g.Count)}
	if ids, _ := g.Stored("id"); len(ids.Ints) > 0 {
		c.NextID = uint32(ids.Ints[len(ids.Ints)-1]) + 1
	}
	return c
}

// admitSpawning readies the design of a solver that includes spawnModule, or says why it cannot.
func (d *design) admitSpawning(spec Spec, wanted map[string]column) (problems diag.List) {
	g := spec.Geometry
	if len(g.Triangles)+len(g.Curves) > 0 || d.mesh {
		problems = append(problems, d.at.Errorf("a solver that spawns or kills points cannot have triangles or curves").
			Hintf("flow.simulate can change a mesh's topology"))
	}
	for _, b := range d.unit.Bindings {
		if counted(strings.TrimPrefix(b.Name, previous)) || b.Name == "id" && b.Writable {
			problems = append(problems, b.At.Errorf("a solver that spawns or kills points cannot bind index or count, or write id").Hintf("use i and params.count"))
		}
	}
	if _, ok := wanted["id"]; !ok {
		wanted["id"] = column{kind: geometry.Int}
	}
	if d.capacity = spec.Capacity; d.capacity == 0 {
		d.capacity = max(4*g.Count, 1<<16)
	} else if d.capacity < g.Count {
		problems = append(problems, d.at.Errorf("the capacity is %d, but the geometry has %d points", d.capacity, g.Count))
	}
	return problems
}

// idsOf returns the ids by which an input's points are matched from step to step. It reports false if there are none.
func idsOf(g geometry.Geometry) ([]int32, bool) {
	ids, stored := g.Stored("id")
	return ids.Ints, (stored || g.Count == 0) && len(g.Triangles)+len(g.Curves) == 0
}

// growing returns d with room for a number of points that changes. They stay in id order.
func (d *design) growing(capacity int) *design {
	grown := *d
	if grown.capacity = capacity; capacity < max(d.initial.Count, 1) {
		grown.capacity = max(2*d.initial.Count, 1<<10)
	}
	grown.reorder, grown.columns = false, slices.Clone(d.columns)
	for i := range grown.columns {
		grown.columns[i].reordered = false
	}
	return &grown
}

// kept reports whether a column is part of the state, and does not follow the input.
func (d *design) kept(i int) bool { return d.spawns || d.columns[i].written() }

// A population moves the state's columns to other slots.
type population struct {
	fates, sources gpu.Range
	copies         []gpu.Range // by column: what it held before; only for those that are kept
	current        []gpu.Range
	kernel         *gpu.Kernel
	group          *gpu.Group
	scan           *scan.Scan
	uniforms       struct{ stage, room, most, _ uint32 }
}

// The stages of population.wgsl.
const (
	markStage = iota
	listStage
	countStage
	carryStage
	padStage
)

func (p *population) bind(m *module) {
	m.arrays = append(m.arrays, arrays.Array{Name: "zero_fates", Element: "vec2u", Range: p.fates, Writable: true, Length: "zero_count()"},
		arrays.Array{Name: "zero_sources", Element: "vec2u", Range: p.sources, Writable: true})
}

func (p *population) build(s *system) (err error) {
	o, room := &s.owner, s.room()
	p.current, p.copies = s.current, make([]gpu.Range, len(s.columns))
	p.uniforms.room, p.uniforms.most = uint32(room), uint32(min(int64(room), math.MaxUint32/int64(room)-1))
	var marks, slots gpu.Range
	requests := []arrays.Request{{Label: "new slots", Size: 4 * (2*room + 1), Into: &slots}}
	for i := range s.columns {
		if s.kept(i) {
			requests = append(requests, arrays.Request{Label: "moved attributes", Size: s.current[i].Size, Into: &p.copies[i]})
		}
	}
	arrays.Allocate(o, requests...)
	arrays.Allocate(o, arrays.Request{Label: "surviving points", Size: 8 * room, Into: &marks})
	used := []arrays.Array{{Name: "counters", Element: "u32", Range: s.counters, Writable: true}, {Name: "slots", Element: "u32", Range: slots},
		{Name: "marks", Element: "u32", Range: marks, Writable: true}, {Name: "fates", Element: "vec2u", Range: p.fates, Writable: true},
		{Name: "sources", Element: "vec2u", Range: p.sources, Writable: true}}
	var carry strings.Builder
	for i, c := range s.columns {
		if !s.kept(i) {
			continue
		}
		element := [...]string{1: "u32", "vec2u", "array<u32, 3>", "vec4u"}[c.kind.Width()]
		used = append(used, arrays.Array{Name: fmt.Sprint("from", i), Element: element, Range: p.copies[i]},
			arrays.Array{Name: fmt.Sprint("to", i), Element: element, Range: s.current[i], Writable: true})
		if fmt.Fprintf(&carry, "    to%d[i] = from%[1]d[source.x];\n", i); c.name == "id" {
			fmt.Fprintf(&carry, "    if source.y != 0u { to%d[i] = new_id; }\n", i)
		}
	}
	pad := ""
	if s.gather {
		used = append(used, arrays.Array{Name: "sorted", Element: "f32", Range: s.sorted, Writable: true})
		pad = "sorted[at] = 3e38; sorted[at + 1u] = 3e38; sorted[at + 2u] = 3e38;"
	}
	code := fmt.Sprintf("%sfn carry(i: u32, source: vec2u, new_id: u32) {\n%s}\nfn pad(at: u32) { %s }\n", populationSource, &carry, pad)
	p.kernel, p.group = arrays.Kernel(o, arrays.Desc{Label: "solver points", Entry: "main", Code: wgsl.Generated(code, diag.Span{}),
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}}, Arrays: used})
	if o.Err != nil || !s.spawns {
		return o.Err
	}
	p.scan, err = scan.New(o.Device, marks, slots, 2*room)
	return err
}

func (p *population) run(stage uint32, threads int) {
	p.uniforms.stage = stage
	p.kernel.Dispatch(threads, p.group.With(gpu.BytesOf(&p.uniforms)))
}

// renew records the deaths and births that the solver has asked for.
func (p *population) renew() {
	room := int(p.uniforms.room)
	p.run(markStage, room)
	p.scan.Run(2 * room)
	p.run(listStage, room)
	p.run(countStage, 1)
	for i, copied := range p.copies {
		copyArray(copied, p.current[i])
	}
	p.run(carryStage, room)
}

// follow takes the points of the design d. Those that old also has keep the attributes that the solver has written there.
// old is s itself, or the system that s replaces.
func (s *system) follow(d *design, old *system, solved bool) {
	p := &s.population
	before, _ := idsOf(old.initial)
	now, _ := idsOf(d.initial)
	old.unsort()
	for i, a := range d.initial.Attributes {
		if from := old.shown(i); solved && d.kept(i) && len(before) > 0 {
			from.Size = 4 * a.Type.Width() * len(before)
			copyArray(p.copies[i], from)
		}
		s.write(i, a.Column)
	}
	s.design = d
	if s.setCounters(countersOf(d.initial)); !solved {
		return
	}
	sources, k := make([][2]uint32, len(now)), 0
	for i, id := range now {
		for k < len(before) && before[k] < id {
			k++
		}
		if sources[i][0] = math.MaxUint32; k < len(before) && before[k] == id {
			sources[i][0], k = uint32(k), k+1
		}
	}
	store(p.sources, gpu.Bytes(sources))
	p.run(carryStage, len(now))
}

func (s *system) setCounters(c counters) {
	if store(s.counters, gpu.BytesOf(&c)); !s.spawns {
		s.view.Count = int(c.Live)
	}
}

func (s *system) readCounters() (c counters, _ error) {
	err := s.counters.Buffer.Read(s.counters.Offset, gpu.BytesOf(&c))
	return c, err
}
