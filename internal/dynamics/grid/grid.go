// Package grid sorts points into wrapping cells on the GPU, so that a solver can find their neighbours.
package grid

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/scan"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
)

// Module is the built-in WGSL that reads a grid, from @binding 1, 2 and 3 of @group(0).
const Module = "systems.procgen.grid"

// GatherModule is the built-in WGSL that loops over a point's neighbours. It reads the sorted positions as Sorted.
const (
	GatherModule = "systems.procgen.gather"
	Sorted       = "zero_sorted"
)

// Names are the bindings that Module declares.
var Names = []string{"gcfg", "grange", "gorder"}

// Entries is the layout of those bindings.
var Entries = []gpu.Entry{{Kind: gpu.Uniforms, Size: configSize}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}}

const (
	threads    = 128
	configSize = 32
	// splitThreads is the most that split starts. They are enough to keep a large card busy, and few enough to end at once if no cell is crowded.
	splitThreads = 1 << 15
)

// Batch is the slots that one workgroup of a solver takes.
const Batch = 64

// earlyShare is how many batches there are for each spare workgroup. If more than that share are long, they fill the device wherever they start.
const earlyShare = 16

// uniforms mirrors ZeroGrid, and then early.
type uniforms struct {
	stride      [3]uint32
	radius      float32
	mask, count uint32
	_           [2]uint32
	early       uint32
}

// A Column is one that the sort copies into cell order.
type Column struct {
	From, To gpu.Range
	Words    int  // in an element
	Aligned  bool // To has four words for each element of three. Unsort leaves it alone.
}

// Desc describes what a Grid sorts. Ranges that share a buffer come from arrays.Allocate.
type Desc struct {
	Count     int
	Shape     Shape
	SliceBits int       // each cell is cut into 2 to this power slices along x
	Positions gpu.Range // three floats an element
	Keys      gpu.Range // orders the elements of a cell: each number below Count, once
	Sorted    gpu.Range // receives the keys in sorted order; if an element's key is its index, this is gorder
	Columns   []Column
	// Live, if given, begins with how many of the Count elements are to be sorted. The Schedule is then of no use.
	Live gpu.Range
}

// A pass is one kernel of the sort, with its buffers.
type pass struct {
	kernel *gpu.Kernel
	group  *gpu.Group
}

// A Grid is the memory and kernels to sort one set of points, again and again.
type Grid struct {
	Starts gpu.Range // grange
	// Schedule holds, for each of a solver's Workgroups, the first slot of its Batch, or the count if it is idle.
	Schedule   gpu.Range
	Workgroups int

	owner                               gpu.Owner
	count, cells                        int
	uniforms                            uniforms
	tally, gather, split, place, unsort pass
	scan                                *scan.Scan
}

//go:embed sort.wgsl
var sortSource string

// source is the sort with the module's own arithmetic, so that it and a solver agree on every point's cell.
var source = sync.OnceValues(func() (string, error) {
	module, err := wgsl.Builtin(Module, wgsl.Module)
	if err != nil {
		return "", err
	}
	m, err := ast.Parse(module.Text)
	if err != nil {
		return "", err
	}
	return m.Apply(m.Removals(func(d *ast.Decl) bool { return d.Kind == ast.Var })) + sortSource, nil
})

// New returns a grid.
func New(d *gpu.Device, desc Desc) (*Grid, error) {
	g := &Grid{owner: gpu.Owner{Device: d}, count: desc.Count, cells: desc.Shape.Cells() << desc.SliceBits}
	g.uniforms.count = uint32(desc.Count)
	batches := (desc.Count + Batch - 1) / Batch
	g.uniforms.early, g.Workgroups = uint32(batches/earlyShare), batches+batches/earlyShare
	g.uniforms.mask = uint32(g.cells - 1)
	for axis, stride := range desc.Shape.Strides() {
		g.uniforms.stride[axis] = uint32(stride << desc.SliceBits)
	}
	if err := g.allocate(desc); err != nil {
		g.Release()
		return nil, err
	}
	return g, nil
}

func (g *Grid) allocate(desc Desc) error {
	code, err := source()
	if err != nil {
		return err
	}
	o := &g.owner
	words := func(into *gpu.Range, label string, n int) arrays.Request {
		return arrays.Request{Label: "the neighbour grid's " + label, Size: 4 * n, Into: into}
	}
	var tickets, lists, cellCounts, bucketCounts, tree, status gpu.Range
	arrays.Allocate(o, words(&g.Starts, "cells", g.cells+1))
	arrays.Allocate(o, words(&tickets, "tickets", 2*g.count), words(&cellCounts, "counts", g.cells), words(&lists, "lists", g.count+3),
		words(&bucketCounts, "buckets", g.count), words(&tree, "buckets", g.count), words(&g.Schedule, "schedule", max(g.Workgroups, 1)), words(&status, "status", 2))

	const counter = "atomic<u32>"
	all := []arrays.Array{
		reads("grange", "u32", g.Starts),
		reads("positions", "f32", desc.Positions), reads("keys", "u32", desc.Keys), writes("sorted_keys", "u32", desc.Sorted),
		writes("tickets", "vec2u", tickets), // a cell, and the order of arrival in it
		writes("lists", "u32", lists),
		writes("cell_counts", counter, cellCounts), writes("bucket_counts", counter, bucketCounts), writes("tree", counter, tree), // zero between sorts
		writes("schedule", "u32", g.Schedule), writes("status", counter, status),
	}
	live := "gcfg.count"
	if desc.Live.Buffer != nil {
		all, live = append(all, reads("live", "u32", desc.Live)), "live[0]"
	}
	code += "fn live_count() -> u32 { return " + live + "; }\n"
	plain, _ := carrySource(nil)
	g.tally = g.newPass("tally", code+plain, all, nil, "positions tickets cell_counts schedule status")
	g.gather = g.newPass("gather", code+plain, all, nil, "grange keys tickets lists cell_counts bucket_counts tree")
	g.split = g.newPass("split", code+plain, all, nil, "grange keys tickets lists bucket_counts tree status")
	carry, columns := carrySource(slices.DeleteFunc(slices.Clone(desc.Columns), func(c Column) bool { return c.Aligned }))
	if len(columns) > 0 {
		g.unsort = g.newPass("unsort", code+carry, all, columns, "keys")
	}
	carry, columns = carrySource(desc.Columns)
	g.place = g.newPass("place", code+carry, all, columns, "grange keys tickets lists bucket_counts tree sorted_keys schedule status")
	if o.Err != nil {
		return o.Err
	}
	g.scan, err = scan.New(o.Device, cellCounts, g.Starts, g.cells)
	return err
}

func reads(name, element string, r gpu.Range) arrays.Array {
	return arrays.Array{Name: name, Element: element, Range: r}
}

func writes(name, element string, r gpu.Range) arrays.Array {
	return arrays.Array{Name: name, Element: element, Range: r, Writable: true}
}

// newPass compiles an entry point that uses the columns, and those of the sort's own arrays that are named.
func (g *Grid) newPass(entry, code string, own, columns []arrays.Array, names string) pass {
	all, used := slices.Concat(own, columns), append(strings.Fields(names), "live")
	for i, a := range own {
		if !slices.Contains(used, a.Name) {
			all[i].Range = gpu.Range{}
		}
	}
	kernel, group := arrays.Kernel(&g.owner, arrays.Desc{
		Label: "grid " + entry, Entry: entry, Workgroup: threads, Code: wgsl.Generated(code, diag.Span{}),
		Entries: []gpu.Entry{Entries[0], {Kind: gpu.Uniforms, Size: 4}}, Arrays: all,
	})
	return pass{kernel, group}
}

// carrySource writes `fn carry(i, slot)`, which copies element i of every column to a slot, and returns the arrays that it uses.
func carrySource(columns []Column) (code string, used []arrays.Array) {
	var loads, stores strings.Builder
	for n, c := range columns {
		// Vectors of two or four words are aligned, and move in one access.
		element := [...]string{1: "u32", "vec2u", "array<u32, 3>", "vec4u"}[c.Words]
		stored, value := element, fmt.Sprint("value", n)
		if c.Aligned {
			stored, value = "vec4u", fmt.Sprintf("vec4u(%s[0], %[1]s[1], %[1]s[2], 0u)", value)
		}
		used = append(used, reads(fmt.Sprint("from", n), element, c.From), writes(fmt.Sprint("to", n), stored, c.To))
		fmt.Fprintf(&loads, "    let value%d = from%[1]d[i];\n", n)
		fmt.Fprintf(&stores, "    to%d[slot] = %s;\n", n, value)
	}
	return "fn carry(i: u32, slot: u32) {\n" + loads.String() + stores.String() + "}\n", used
}

// Build records the sort, into cells of the given size.
func (g *Grid) Build(radius float32) {
	g.uniforms.radius = radius
	bytes := gpu.BytesOf(&g.uniforms)
	g.tally.kernel.Dispatch(g.count, g.tally.group.With(bytes))
	g.scan.Run(g.cells)
	g.gather.kernel.Dispatch(g.count, g.gather.group.With(bytes))
	g.split.kernel.Dispatch(min(g.count, splitThreads), g.split.group.With(bytes))
	g.place.kernel.Dispatch(g.count, g.place.group.With(bytes))
}

// Unsort records a copy of every column into the order of the keys. There must be at least one column.
func (g *Grid) Unsort() {
	g.unsort.kernel.Dispatch(g.count, g.unsort.group.With(gpu.BytesOf(&g.uniforms)))
}

// Config returns gcfg for the latest Build.
func (g *Grid) Config() []byte { return gpu.BytesOf(&g.uniforms)[:configSize] }

// Release frees the grid, but not the buffers that it was given. It accepts nil.
func (g *Grid) Release() {
	if g != nil {
		g.scan.Release()
		g.owner.Release()
	}
}
