package expr

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/geom/spatial"
)

func distances() []function {
	return []function{
		define("sdSphere(p: vec3, radius: float) float", "The distance from p to a sphere at the origin, negative inside. To move any of these shapes, subtract from p.",
			binary(func(l *lowerer, p, radius num) num { return l.sub(l.length(p), radius) })),
		define("sdBox(p: vec3, size: vec3, bevel: float = 0) float", "The same for a box of that full size, with its edges rounded.", func(l *lowerer, a []num) num {
			return l.sub(l.corner(l.add(l.sub(l.abs(a[0]), l.scale(a[1], 0.5)), a[2])), a[2])
		}),
		define("sdCylinder(p: vec3, radius: float, height: float) float", "The same for a cylinder about Y.", func(l *lowerer, a []num) num {
			return l.corner(join(l.sub(l.length(swizzle(a[0], "xz")), a[1]), l.sub(l.abs(a[0][1:2]), l.scale(a[2], 0.5))))
		}),
		define("sdCone(p: vec3, radius: float, height: float) float", "The same for a cone that points up Y, with the origin halfway up.", func(l *lowerer, a []num) num {
			radius, height := a[1], a[2]
			q := join(l.sub(l.length(swizzle(a[0], "xz")), radius), l.add(a[0][1:2], l.scale(height, 0.5))) // from the rim
			distance := l.min(l.fromSegment(q, join(l.negate(radius), height)), l.fromSegment(q, join(l.negate(radius), l.float(0))))
			inside := l.and(l.less(l.float(0), q[1:]), l.less(l.dot(q, join(height, radius)), l.float(0)))
			return l.choose(inside, l.negate(distance), distance)
		}),
		define("sdTorus(p: vec3, radius: float, tubeRadius: float) float", "The same for a torus in the XZ plane.", func(l *lowerer, a []num) num {
			return l.sub(l.length(join(l.sub(l.length(swizzle(a[0], "xz")), a[1]), a[0][1:2])), a[2])
		}),
		define("sdCapsule(p: vec3, a: vec3, b: vec3, radius: float) float", "The same for a capsule from a to b.", func(l *lowerer, a []num) num {
			return l.sub(l.fromSegment(l.sub(a[0], a[1]), l.sub(a[2], a[1])), a[3])
		}),
		define("sdPlane(p: vec3, normal: vec3) float", "The same for the half-space behind a plane through the origin.",
			binary(func(l *lowerer, p, normal num) num { return l.dot(p, l.normalize(normal)) })),
		define("sdMesh(p: vec3, geo: geometry) float", "The same for a closed mesh, whose instances must be realised. With no triangles it is 1e18.", func(l *lowerer, a []num) num {
			return l.search(meshDistanceOp, 1, a[0])[:1]
		}),
		define("smoothUnion(a: float, b: float, blend: float = 0) float", "The union of two shapes, with the crease filled where their distances differ by less than blend.",
			func(l *lowerer, a []num) num { return l.sub(l.min(a[0], a[1]), l.fillet(a[0], a[1], a[2])) }),
		define("smoothIntersect(a: float, b: float, blend: float = 0) float", "The intersection of two shapes, with the edge rounded in the same way.",
			func(l *lowerer, a []num) num { return l.add(l.max(a[0], a[1]), l.fillet(a[0], a[1], a[2])) }),
		define("smoothSubtract(a: float, b: float, blend: float = 0) float", "Shape a with shape b subtracted, and the edge rounded in the same way.",
			func(l *lowerer, a []num) num {
				return l.add(l.max(a[0], l.negate(a[1])), l.fillet(a[0], l.negate(a[1]), a[2]))
			}),
	}
}

// corner returns the signed distance from q to the region where every component is negative.
func (l *lowerer) corner(q num) num {
	return l.add(l.length(l.max(q, l.float(0))), l.min(reduce(q, l.max), l.float(0)))
}

// fromSegment returns the distance from p to a segment that starts at the origin.
func (l *lowerer) fromSegment(p, segment num) num {
	return l.length(l.sub(p, l.mul(segment, l.saturate(l.div(l.dot(p, segment), l.max(l.dot(segment, segment), l.float(1e-30)))))))
}

// fillet returns how far a smooth minimum of a and b, which joins them by a parabola, lies from their plain minimum.
func (l *lowerer) fillet(a, b, blend num) num {
	overlap := l.max(l.sub(blend, l.abs(l.sub(a, b))), l.float(0))
	return l.div(l.mul(overlap, overlap), l.max(l.scale(blend, 4), l.float(1e-30)))
}

func (s *search) meshOf(g geometry.Geometry) *spatial.Mesh {
	s.meshOnce.Do(func() { s.mesh = spatial.NewMesh(g.Positions(), g.Triangles) })
	return s.mesh
}

var meshDistanceOp = &scalar.Op{
	Name: "sdMesh", WGSL: "expr_sd_mesh($T, vec3f($0, $1, $2))", Helper: spatial.MeshWGSL,
	Loop: func(f *scalar.Frame) {
		mesh := f.Table.(*spatial.Mesh)
		for i := range f.Out[0] {
			f.Out[0][i] = mesh.Distance([3]float32{f.In[0][i], f.In[1][i], f.In[2][i]})
		}
	},
}
