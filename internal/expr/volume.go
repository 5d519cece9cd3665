package expr

import (
	"context"
	_ "embed"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr/scalar"
)

//go:embed volume.wgsl
var volumeWGSL string

func volumes() []function {
	return []function{
		define("sampleVolume(volume: volume, grid: text, p: vec3) float", "The value of a float grid at p, interpolated between the cells' centres. It is 0 outside the volume.",
			(*lowerer).sampleGrid).checked(checkGrid),
		define("sampleVolume3(volume: volume, grid: text, p: vec3) vec3", "The same, for a grid of vectors such as 'v'.",
			(*lowerer).sampleGrid).checked(checkGrid),
	}
}

// checkGrid also makes the call depend on the clock if the volume is live. The call is then not folded, and the evaluator
// meets the volume where it reads the clock. There it takes a snapshot, unless a kernel can read the volume in place.
func checkGrid(e *Expr) (Type, error) {
	f, _ := resolve(e)
	if f == nil {
		return Unknown, mismatch(e.Name, e.Span, e.Args)
	}
	t, leaf := typeNamed(f.result), e.Args[0]
	v, known := leaf.Object.(geometry.Volume)
	if known && v.Live != nil && leaf.Uses == 0 {
		timed := *leaf
		timed.Uses = UsesClock | UsesTime
		e.Args[0] = &timed
	}
	name, named := e.Args[1].Object.(string)
	if !known || !named || v.Count() == 0 {
		return t, nil
	}
	grid, ok := v.Grid(name)
	switch {
	case !ok:
		return Unknown, UnknownGrid(v, name, e.Span)
	case Type(grid.Type) != t:
		other := map[Type]string{Float: "sampleVolume3", Vec3: "sampleVolume"}[t]
		return Unknown, e.Span.Errorf("grid %q holds %s", name, Type(grid.Type).phrase()).Hintf("use %s", other)
	}
	return t, nil
}

// UnknownGrid returns the error for a name that is not among v's grids.
func UnknownGrid(v geometry.Volume, name string, at diag.Span) error {
	var names []string
	for _, g := range v.Grids {
		names = append(names, g.Name)
	}
	d := at.Errorf("the volume has no grid %q", name).Suggest(name, names)
	if names == nil {
		return d
	}
	return d.Notef("it has %s", diag.Enumerate(names))
}

func (l *lowerer) sampleGrid(a []num) num {
	e := l.call
	leaf, name := e.Args[0], e.Args[1].Object.(string)
	v := leaf.Object.(geometry.Volume)
	if v.Count() == 0 {
		return l.literal(Value{Type: e.Type})
	}
	p := l.convert(a[2], e.Args[2].Type, Vec3)
	args := join(l.div(l.sub(p, l.uniform(VectorValue(v.Origin[:]...))), l.uniform(FloatValue(v.Cell))),
		l.uniform(VectorValue(float32(v.Cells[0]), float32(v.Cells[1]), float32(v.Cells[2]))))
	if v.Live != nil {
		args = append(args, l.Index()) // It keeps the call in the loop, so that a GPU kernel never needs the grid on the CPU.
	}
	op := sampleFloatOp
	if e.Type == Vec3 {
		op = sampleVec3Op
	}
	results := l.DoAll(op, l.table(leaf, name, func() scalar.Table { return gridTable{v, name} }), args...)
	return results[:e.Type.Width()]
}

var (
	sampleFloatOp = &scalar.Op{Name: "sampleVolume", Cost: 15, Helper: volumeWGSL, Loop: func(f *scalar.Frame) { sampleGrid(f, 1) },
		WGSL: "expr_sample_grid($T, 1u, vec3f($0, $1, $2), vec3f($3, $4, $5)).x"}
	sampleVec3Op = &scalar.Op{Name: "sampleVolume3", Results: 3, Cost: 30, Helper: volumeWGSL, Loop: func(f *scalar.Frame) { sampleGrid(f, 3) },
		WGSL: "expr_sample_grid($T, 3u, vec3f($0, $1, $2), vec3f($3, $4, $5))"}
)

// sampleGrid follows volume.wgsl.
func sampleGrid(f *scalar.Frame, width int) {
	table := f.Table.(gridTable)
	values, cells := table.values(), table.volume.Cells
	strides := [3]int{width, width * cells[0], width * cells[0] * cells[1]}
	blend := func(a, b, t float32) float32 { return a + float32((b-a)*t) }
	for i := range f.Out[0] {
		var next [3]int
		var t [3]float32
		first, inside := 0, true
		for axis, n := range cells {
			at := f.In[axis][i]
			if inside = inside && at >= 0 && at <= float32(n); inside {
				p := min(max(at-0.5, 0), float32(n-1))
				low := min(int(p), n-1)
				first, next[axis], t[axis] = first+low*strides[axis], (min(low+1, n-1)-low)*strides[axis], p-float32(low)
			}
		}
		for c := range width {
			if f.Out[c][i] = 0; inside {
				row := func(at int) float32 { return blend(values[first+c+at], values[first+c+at+next[0]], t[0]) }
				f.Out[c][i] = blend(blend(row(0), row(next[1]), t[1]), blend(row(next[2]), row(next[2]+next[1]), t[1]), t[2])
			}
		}
	}
}

// A gridTable is one grid of a volume, which may be live.
type gridTable struct {
	volume geometry.Volume
	name   string
}

// values returns the grid as it is now. A read-back fails only with its device, which the volume's simulation then reports.
func (t gridTable) values() []float32 {
	v, err := t.volume.Read(context.Background())
	if err != nil {
		return make([]float32, t.WordCount())
	}
	grid, _ := v.Grid(t.name)
	return grid.Floats
}

func (t gridTable) WordCount() int {
	grid, _ := t.volume.Grid(t.name)
	return t.volume.Count() * grid.Type.Width()
}

func (t gridTable) AppendWords(words []uint32) []uint32 {
	return scalar.Words(t.values()).AppendWords(words)
}

// A TablePart is a stretch of a kernel's tables: either some words, or a volume's grid.
type TablePart struct {
	At, Size int // in words
	Words    []uint32

	Volume geometry.Volume
	Grid   string // empty for Words
}

// TableParts returns what AppendTables would add at word first, and where that ends. It leaves the grids unread,
// so that the caller can fill them on the GPU.
func (k *Kernel) TableParts(first int) (parts []TablePart, end int) {
	for _, ref := range k.program.Tables() {
		table := k.program.Table(ref)
		part := TablePart{At: first, Size: table.WordCount()}
		if grid, ok := table.(gridTable); ok {
			part.Volume, part.Grid = grid.volume, grid.name
		} else {
			part.Words = table.AppendWords(nil)
		}
		parts, first = append(parts, part), first+part.Size
	}
	return parts, first
}

// SamplesVolume reports whether e calls sampleVolume or sampleVolume3.
func SamplesVolume(e *Expr) (found bool) {
	eachOperation([]*Expr{e}, func(call *Expr) {
		found = found || slices.ContainsFunc(call.Args, func(arg *Expr) bool { return arg.Type == Volume })
	})
	return found
}

// CellCenter returns the position of the cell whose number is @index.
func (b *Builder) CellCenter(v geometry.Volume) *Expr {
	cell := b.Call(cellOfIndex.name, b.Attr("index"), Uniform(IntValue(int32(max(v.Cells[0], 1)))), Uniform(IntValue(int32(max(v.Cells[1], 1)))))
	return b.Add(Uniform(VectorValue(v.Origin[:]...)), b.Mul(b.Add(cell, b.Float(0.5)), Uniform(FloatValue(v.Cell))))
}

var cellOfIndex = define("#cell(index: int, width: int, height: int) vec3", "", func(l *lowerer, a []num) num {
	results := l.DoAll(cellOp, 0, slices.Concat(a...)...)
	return results[:3]
})

var cellOp = &scalar.Op{Name: "cell", Results: 3, Cost: 2, WGSL: "vec3f(vec3i($0 % $1, $0 / $1 % $2, $0 / $1 / $2))", Loop: func(f *scalar.Frame) {
	index, width, height := scalar.Cast[uint32](f.In[0]), scalar.Cast[uint32](f.In[1]), scalar.Cast[uint32](f.In[2])
	for i := range f.Out[0] {
		across, up := max(width[i], 1), max(height[i], 1) // An empty volume has sides of 0.
		row := index[i] / across
		f.Out[0][i], f.Out[1][i], f.Out[2][i] = float32(index[i]%across), float32(row%up), float32(row/up)
	}
}}
