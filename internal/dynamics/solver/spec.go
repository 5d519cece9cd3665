// Package solver steps geometry by a user's WGSL.
package solver

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/grid"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/internal/wgsl"
)

// A Spec holds the inputs of a solver node.
type Spec struct {
	Geometry       geometry.Geometry          `port:"geometry,required" doc:"Takes the points to simulate, with their triangles or curves. Attributes that the solver does not write keep following this input."`
	Shader         graph.File                 `port:"shader,required" extensions:".computeShader" doc:"Names the solver, which is a WGSL file that defines solve(i: u32), or lists its passes."`
	Attributes     []graph.Entry[string]      `port:"attributes" choices:"float int bool vec2 vec3 vec4 color" doc:"Declares further attributes, with their types. An attribute that the geometry lacks starts at zero."`
	Uniforms       []graph.Entry[graph.Value] `port:"uniforms,stepped" doc:"Gives values to the solver's #param lines. They may change with time."`
	NeighborRadius float32                    `port:"neighborRadius" default:"1" range:"0.." slider:"0..4" doc:"Sets the cell size of the neighbour grid, in metres. This is the largest distance at which the solver can find neighbours."`
	Reorder        bool                       `port:"reorder" default:"false" doc:"Keeps the elements sorted by grid cell, which is much faster for a large swarm. An element's index i then changes from step to step."`
	Substeps       int                        `port:"substeps" default:"1" range:"1..10000" slider:"1..20" doc:"Divides each step into this many equal parts, each of which runs all the solver's passes."`
	Capacity       int                        `port:"capacity" default:"0" range:"0.." doc:"Sets the most points that a solver which spawns them may have. 0 means four times the input's, and at least 65,536."`
}

// Result holds the outputs of a solver node.
type Result struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the points at the latest step."`
}

// Signature returns the ports of a solver's uniforms. It gives none when the shader's name is computed.
func Signature(_ *graph.Context, files graph.Files) (graph.Ports, error) {
	file, _ := files.File("shader")
	if file.Name == "" {
		return graph.Ports{}, nil
	}
	unit, err := load(file)
	if err != nil {
		return graph.Ports{}, err
	}
	ports := shading.Ports(wgsl.Properties(unit.Params))
	for i := range ports {
		ports[i].Stepped = true
	}
	return graph.Ports{Inputs: map[string][]graph.Port{"uniforms": operator.SealPorts(ports)}}, nil
}

func load(file operator.File) (*wgsl.Unit, error) {
	unit, err := wgsl.Load(operator.Origin(file), file.Name, file.At, wgsl.Solver)
	if err == nil && len(unit.Passes) == 0 && !unit.Defines("solve") {
		return nil, file.At.Errorf("%s does not define solve", unit.Files[0].Name).Hintf("write fn solve(i: u32) { … }")
	}
	if err == nil && unit.Includes(grid.GatherModule) && !unit.Defines("gather") {
		return nil, file.At.Errorf("%s includes %s, but does not define gather", unit.Files[0].Name, grid.GatherModule).
			Hintf("write fn gather(sum: Sum, n: Neighbor) -> Sum { … }, and declare the type Sum")
	}
	return unit, err
}

const previous = "prev_"

// A column is one attribute of the state, and how the shader sees it.
type column struct {
	name      string
	kind      geometry.Type
	now, prev *wgsl.Binding // nil if the shader has no such binding
	reordered bool          // reorder keeps it in cell order
}

func (c column) written() bool { return c.now != nil && c.now.Writable }

// A design is a solver matched to its geometry. It is immutable, and needs no GPU.
type design struct {
	unit    *wgsl.Unit
	at      diag.Span         // of the shader's name
	initial geometry.Geometry // with an attribute for each column, in the same order
	columns []column
	grid    bool
	gather  bool // the engine's loop visits the neighbours
	reorder bool
	mesh    bool // the solver reads the connectivity
	spawns  bool // it spawns or kills points
	// capacity is how many points there is room for if their number may change, and otherwise 0.
	capacity int
	schedule
}

// room returns how many elements each array holds.
func (d *design) room() int { return max(d.capacity, d.initial.Count) }

var types = map[string]geometry.Type{
	"float": geometry.Float, "int": geometry.Int, "bool": geometry.Bool,
	"vec2": geometry.Vec2, "vec3": geometry.Vec3, "vec4": geometry.Vec4, "color": geometry.Vec4,
}

// newDesign reports every attribute and binding that does not fit. It calls reserve before it allocates a column.
func newDesign(spec Spec, unit *wgsl.Unit, reserve func(bytes int) error) (*design, error) {
	d := &design{unit: unit, at: spec.Shader.At, grid: unit.Includes(grid.Module), gather: unit.Includes(grid.GatherModule)}
	d.mesh, d.spawns = unit.Includes(meshModule), unit.Includes(spawnModule)
	listed, problems := listedTypes(spec)
	problems = append(problems, d.plan()...)
	wanted := map[string]column{}
	for name, t := range listed {
		wanted[name] = column{kind: t}
	}
	for i := range unit.Bindings {
		b := &unit.Bindings[i]
		if slices.Contains(grid.Names, b.Name) {
			d.grid = true
		} else if problem := bind(wanted, b, spec.Geometry); problem != nil {
			problems = append(problems, problem)
		}
	}
	if d.spawns {
		problems = append(problems, d.admitSpawning(spec, wanted)...)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if _, ok := wanted["P"]; !ok {
		wanted["P"] = column{kind: geometry.Vec3}
	}
	d.reorder = d.grid && spec.Reorder && !d.mesh && !d.spawns

	g, missing := InIDOrder(spec.Geometry), 0
	for name, c := range wanted {
		if _, stored := g.Stored(name); !stored {
			missing += 4 * c.kind.Width() * g.Count
		}
	}
	if err := reserve(missing); err != nil {
		return nil, err
	}
	d.initial = g
	for name, c := range wanted {
		values, _ := g.Lookup(name)
		if _, stored := g.Stored(name); !stored && listed[name] != 0 && !numbered(name) {
			values = geometry.NewColumn(c.kind, g.Count)
		}
		d.initial = d.initial.With(name, values)
	}
	for _, a := range d.initial.Attributes {
		c := wanted[a.Name]
		c.name, c.kind = a.Name, a.Type
		c.reordered = d.reorder && (c.now != nil || c.prev != nil || c.name == "P")
		d.columns = append(d.columns, c)
	}
	return d, nil
}

// numbered reports whether an attribute is an id, index or count, which every geometry has even if it does not store them.
func numbered(name string) bool { return name == "id" || counted(name) }

// counted reports whether an attribute is index or count, which are never stored.
func counted(name string) bool { return name == "index" || name == "count" }

// typeIn returns the type that an attribute has or would have in g, or 0 if it is unknown there.
func typeIn(g geometry.Geometry, name string) geometry.Type {
	if c, ok := g.Stored(name); ok {
		return c.Type
	}
	t, _, _ := geometry.Standard(name)
	return t
}

func listedTypes(spec Spec) (listed map[string]geometry.Type, problems diag.List) {
	listed = map[string]geometry.Type{}
	for _, entry := range spec.Attributes {
		t := types[entry.Value]
		if entry.Name == "" || entry.Name[0] == '#' {
			problems = append(problems, entry.At.Errorf("an attribute's name cannot be empty or start with #"))
		} else if known := typeIn(spec.Geometry, entry.Name); known != 0 && known != t {
			problems = append(problems, entry.At.Errorf("attribute %q has type %s, not %s", entry.Name, known, entry.Value))
		} else {
			listed[entry.Name] = t
		}
	}
	return listed, problems
}

// bind attaches a binding to the column that it names.
func bind(wanted map[string]column, b *wgsl.Binding, g geometry.Geometry) *diag.Diagnostic {
	name, isPrev := strings.CutPrefix(b.Name, previous)
	c, known := wanted[name]
	if !known {
		c.kind = typeIn(g, name)
	}
	switch {
	case c.kind == 0:
		names := geometry.StandardNames()
		for _, a := range g.Attributes {
			names = append(names, a.Name)
		}
		for listed := range wanted {
			names = append(names, listed)
		}
		return b.At.Errorf("the geometry has no attribute %q", name).Suggest(name, names).
			Notef(`to add one, list it with its type in the node's "attributes"`)
	case isPrev && b.Writable:
		return b.At.Errorf("%s holds the values from the start of the step, and cannot be written", b.Name).Hintf("bind it with read")
	case counted(name) && b.Writable:
		return b.At.Errorf("%s cannot be written", b.Name).Hintf("bind it with read")
	case isPrev:
		c.prev = b
	default:
		c.now = b
	}
	wanted[name] = c
	return nil
}

// InIDOrder sorts points by id, unless triangles or curves index them.
func InIDOrder(g geometry.Geometry) geometry.Geometry {
	ids, _ := g.Stored("id")
	if slices.IsSorted(ids.Ints) || len(g.Triangles)+len(g.Curves) > 0 {
		return g
	}
	order := make([]int, g.Count)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(ids.Ints[a]) - int(ids.Ints[b]) })
	g.Attributes = slices.Clone(g.Attributes)
	for n, a := range g.Attributes {
		sorted, size := geometry.NewColumn(a.Type, g.Count), 4*a.Type.Width()
		from, to := bytesOf(a.Column), bytesOf(sorted)
		for slot, i := range order {
			copy(to[slot*size:][:size], from[i*size:])
		}
		g.Attributes[n].Column = sorted
	}
	return g
}

// alike reports whether two designs have the same solver and attributes. It accepts a nil old.
func (d *design) alike(old *design) bool {
	return old != nil && d.unit.Key == old.unit.Key && slices.EqualFunc(d.columns, old.columns, func(a, b column) bool { return a.name == b.name && a.kind == b.kind })
}

// continues reports whether a state made for old can keep running with the design d.
func (d *design) continues(old *design) bool {
	return d.alike(old) && d.reorder == old.reorder && d.capacity == old.capacity && d.initial.Count == old.initial.Count &&
		same(d.initial.Triangles, old.initial.Triangles) && same(d.initial.Curves, old.initial.Curves)
}

// same is slices.Equal, quick for a slice that is shared.
func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

func sameColumn(a, b geometry.Column) bool {
	return a.Type == b.Type && same(a.Floats, b.Floats) && same(a.Ints, b.Ints)
}

// sameInput reports whether two specs of one shader have the same design.
func sameInput(a, b Spec) bool {
	g, h := a.Geometry, b.Geometry
	return a.Reorder == b.Reorder && a.Capacity == b.Capacity && g.Count == h.Count && same(g.Triangles, h.Triangles) && same(g.Curves, h.Curves) && table.SameFaces(g, h) &&
		slices.EqualFunc(a.Attributes, b.Attributes, func(x, y operator.Entry[string]) bool { return x.Name == y.Name && x.Value == y.Value }) &&
		slices.EqualFunc(g.Attributes, h.Attributes, func(x, y geometry.Attribute) bool { return x.Name == y.Name && sameColumn(x.Column, y.Column) })
}
