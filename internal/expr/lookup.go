package expr

import (
	"sync"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/geom/spatial"
)

func lookups() []function {
	return []function{
		define("count(geo: geometry) int", "How many points it has.", func(l *lowerer, _ []num) num { return l.countOf(l.call.Args[0]) }),
		define("at(geo: geometry, field: any, i: int) any", "The field's value at point i of geo, whose attributes it reads. Out of range it is zero.",
			(*lowerer).at).checked(checkAt),
		define("nearest(geo: geometry, p: vec3) int", "The index of the point nearest to p. The lowest index wins a tie. It is −1 if there are no points.",
			func(l *lowerer, a []num) num {
				leaf := l.call.Args[0]
				table := l.table(leaf, "#nearest", func() scalar.Table { return leaf.search.of(l.geometryOf(leaf)) })
				results := l.DoAll(nearestOp, table, a[1]...)
				return results[:1]
			}),
	}
}

// A search holds a geometry's trees, so that each is built once however many kernels use it.
type search struct {
	once sync.Once
	tree *spatial.Tree

	meshOnce sync.Once
	mesh     *spatial.Mesh

	mu      sync.Mutex
	derived map[any]any
}

// Derived returns what build makes, and keeps it under a key for as long as a geometry leaf lives. An error is not kept.
// If leaf is anything else, nothing is kept. build must not call Derived on the same leaf.
func Derived(leaf *Expr, key any, build func() (any, error)) (any, error) {
	if leaf == nil || leaf.search == nil {
		return build()
	}
	s := leaf.search
	s.mu.Lock()
	defer s.mu.Unlock()
	if value, ok := s.derived[key]; ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		if s.derived == nil {
			s.derived = map[any]any{}
		}
		s.derived[key] = value
	}
	return value, err
}

func (s *search) of(g geometry.Geometry) *spatial.Tree {
	s.once.Do(func() { s.tree = spatial.NewTree(g.Positions()) })
	return s.tree
}

var nearestOp = &scalar.Op{
	Name: "nearest", Result: scalar.Int, WGSL: "expr_nearest($T, vec3f($0, $1, $2))", Helper: spatial.NearestWGSL,
	Loop: func(f *scalar.Frame) {
		tree, out := f.Table.(*spatial.Tree), scalar.Cast[int32](f.Out[0])
		for i := range out {
			index, _ := tree.Nearest([3]float32{f.In[0][i], f.In[1][i], f.In[2][i]})
			out[i] = int32(index)
		}
	},
}

func (l *lowerer) geometryOf(leaf *Expr) geometry.Geometry {
	g := leaf.Object.(geometry.Geometry)
	if g.Live != nil {
		l.fail(l.call.Span.Errorf("%s cannot read a running simulation from here", l.call.Name))
	}
	return g
}

func (l *lowerer) countOf(leaf *Expr) num {
	return l.uniform(IntValue(int32(l.geometryOf(leaf).Count)))
}

// checkAt also binds the field to the geometry, once that is known.
func checkAt(e *Expr) (Type, error) {
	if f, _ := resolve(e); f == nil {
		return Unknown, mismatch(e.Name, e.Span, e.Args)
	}
	if g, ok := e.Args[0].Object.(geometry.Geometry); ok && g.Live == nil {
		types := TypesOf(g)
		if e.Name != "at" {
			types = SurfaceTypesOf(g)
		}
		field, err := Bind(e.Args[1], types)
		if err != nil {
			return Unknown, err
		}
		e.Args[1] = field
	}
	return e.Args[1].Type, nil
}

// at computes the field in place, with each attribute read from a table. So it costs nothing for the points that are
// not asked for, and the field may use the clock.
func (l *lowerer) at(a []num) num {
	e, outer := l.call, l.element
	index := l.convert(a[2], e.Args[2].Type, Int)
	inRange := l.and(l.lessEqual(l.int(0), index), l.less(index, l.countOf(e.Args[0])))
	l.element = element{geometry: e.Args[0], index: l.choose(inRange, index, l.int(0))[0]}
	value := l.lower(e.Args[1])
	l.element = outer
	if l.err != nil {
		return nil
	}
	return l.choose(inRange, value, l.like(value, 0))
}

func (l *lowerer) attributeElsewhere(e *Expr, index scalar.Reg) num {
	leaf := l.element.geometry
	g := leaf.Object.(geometry.Geometry)
	if _, stored := g.Stored(e.Name); !stored && !derived(g, e.Name) {
		return l.absent(e.Name, func() scalar.Reg { return index }, func() scalar.Reg { return l.countOf(leaf)[0] })
	}
	return l.gather(e.Type, index, l.table(leaf, e.Name, func() scalar.Table {
		column, _ := g.Lookup(e.Name)
		return scalar.Words(Interleaved(column).Parts[0])
	}))
}

// gather reads one element of a table that holds a column.
func (l *lowerer) gather(t Type, index scalar.Reg, table scalar.TableRef) num {
	op, x := scalar.Gather, make(num, t.Width())
	if t >= Int {
		op = scalar.GatherInt
	}
	first := l.mul(num{index}, l.int(int32(len(x))))
	for c := range x {
		x[c] = l.DoAll(op, table, l.add(first, l.int(int32(c)))[0])[0]
	}
	return x
}

// derived reports whether g computes an attribute from its curves when it is not stored.
func derived(g geometry.Geometry, name string) bool {
	return len(g.Curves) > 0 && (name == "u" || name == "curve")
}
