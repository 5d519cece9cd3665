package expr

import (
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/vec"
)

// ColliderOf returns the leaf that Collide takes.
func ColliderOf(c *spatial.Collider, content digest.Key) *Expr { return Object(Geometry, c, content) }

// A ColliderQuery names a method of spatial.Collider. collider.wgsl has the same numbers.
type ColliderQuery int

// The queries.
const (
	Sweep ColliderQuery = iota
	Overlap
	Contact
	Motion
)

// Collide returns a method's results as a vec4. hit is the result of Sweep, and the other arguments are the methods' own.
// Contact and Motion are zero after a miss, and so is Overlap for a negative radius.
func (b *Builder) Collide(query ColliderQuery, collider, p, d, radius, left, hit *Expr) *Expr {
	return b.Call(colliding.name, collider, b.Float(float32(query)), p, d, radius, left, b.Call(".xy", hit))
}

// colliding is one function for all the queries, so that a kernel holds their common code once.
var colliding = define("#collide(mesh: geometry, query: float, p: vec3, d: vec3, radius: float, left: float, hit: vec2) vec4", "",
	func(l *lowerer, a []num) num {
		leaf := l.call.Args[0]
		results := l.DoAll(collideOp, l.table(leaf, "#collider", func() scalar.Table { return leaf.Object.(*spatial.Collider) }), slices.Concat(a[1:]...)...)
		return results[:]
	})

var collideOp = &scalar.Op{
	Name: "collide", Results: 4, Large: true, Helper: spatial.ColliderWGSL,
	WGSL: "expr_collide($T, i32($0), vec3f($1, $2, $3), vec3f($4, $5, $6), $7, $8, vec2f($9, $10))",
	Loop: func(f *scalar.Frame) {
		c, in := f.Table.(*spatial.Collider), &f.In
		for i := range f.Out[0] {
			p, d := vec.Vec3{in[1][i], in[2][i], in[3][i]}, vec.Vec3{in[4][i], in[5][i], in[6][i]}
			radius, left, fraction, face := in[7][i], in[8][i], in[9][i], int(in[10][i])
			var (
				v vec.Vec3
				w float32
			)
			switch query := ColliderQuery(in[0][i]); {
			case query == Sweep:
				v[0], face = c.Sweep(p, d, radius, left)
				v[1] = float32(face)
			case query == Overlap && radius >= 0:
				v, w = c.Overlap(p, radius)
			case query == Contact && face >= 0:
				v, w = c.Contact(face, fraction, p, d, left)
			case query == Motion && face >= 0:
				v, w = c.Motion(face, fraction, p, d, left)
			}
			f.Out[0][i], f.Out[1][i], f.Out[2][i], f.Out[3][i] = v[0], v[1], v[2], w
		}
	},
}
