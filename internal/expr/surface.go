package expr

import (
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/vec"
)

func surfaces() []function {
	return []function{
		define("sampleSurface(geo: geometry, field: any, p: vec3) any",
			"The field's value at the point of geo's surface that is nearest to p. With no triangles it is zero.",
			func(l *lowerer, a []num) num { return l.sampleHit(l.search(closestOp, 0, l.argument(a, 2))) }).checked(checkAt),
		define("sampleRay(geo: geometry, field: any, origin: vec3, direction: vec3, maxDistance: float = 1e18) any",
			"The field's value where a ray first hits geo, from either side. It is zero if the ray misses.",
			func(l *lowerer, a []num) num {
				return l.sampleHit(l.search(rayOp, 0, l.argument(a, 2), l.normalize(l.argument(a, 3)), l.argument(a, 4)))
			}).checked(checkAt),
		define("sampleProjected(geo: geometry, field: any, p: vec3, normal: vec3, maxDistance: float = 1e18) any",
			"The field's value at the nearest hit, forward or backward along normal, on a triangle that faces the same way. If there is none, it is sampleSurface. Use it to bake from a dense mesh.",
			func(l *lowerer, a []num) num {
				return l.sampleHit(l.search(projectOp, 0, l.argument(a, 2), l.normalize(l.argument(a, 3)), l.argument(a, 4)))
			}).checked(checkAt),
		define("rayDistance(geo: geometry, origin: vec3, direction: vec3, maxDistance: float = 1e18) float",
			"The distance to a ray's first hit on geo, or −1 if it misses.", func(l *lowerer, a []num) num {
				hit := l.search(rayOp, 0, a[1], l.normalize(a[2]), a[3])
				return l.choose(l.less(hit[:1], l.int(0)), l.float(-1), l.each(scalar.FromBits, hit[3:]))
			}),
		define("ambientOcclusion(geo: geometry, p: vec3, normal: vec3, maxDistance: float = 1e18, rays: int = 64) float",
			"The share of ambient light that reaches p past geo: 1 in the open, and 0 if p is enclosed. It casts up to 4,096 rays.",
			func(l *lowerer, a []num) num {
				// A hash of p rotates the rays, which turns bands into fine noise.
				bits := l.each(scalar.Bits, a[1])
				mixed := l.dot(l.each(scalar.Xor, bits, l.shiftRight(bits, 15)), join(l.int(0x2c1b3c6d), l.int(0x297a2d39), l.int(0x1b873593)))
				start := l.scale(l.floats(l.mask(l.shiftRight(mixed, 16), 0xffff)), 1.0/(1<<16))
				return l.search(opennessOp, 0, a[1], l.normalize(a[2]), a[3], a[4], start)[:1]
			}),
		define("normalMap(direction: vec3, normal: vec3, tangent: vec4) vec3",
			"The texel of a tangent-space normal map that gives a surface with this normal and tangent the normal direction.", (*lowerer).normalMap),
	}
}

// CastsManyRays reports whether e calls ambientOcclusion.
func CastsManyRays(e *Expr) (found bool) {
	eachOperation([]*Expr{e}, func(call *Expr) { found = found || call.Name == "ambientOcclusion" })
	return found
}

// readsElsewhere reports whether a function's second argument is a field of the geometry in its first.
func readsElsewhere(function string) bool {
	return function == "at" || function == "sampleSurface" || function == "sampleRay" || function == "sampleProjected"
}

// SurfaceTypesOf returns the types of the attributes of g's points and faces. A point's attribute hides a face's of the same name.
func SurfaceTypesOf(g geometry.Geometry) map[string]Type {
	types := TypesOf(geometry.Geometry{Attributes: g.Fitted().FaceAttributes})
	maps.Copy(types, TypesOf(g))
	return types
}

// argument returns an argument of a checked function in the type of its parameter, or the parameter's default.
func (l *lowerer) argument(a []num, i int) num {
	p := l.call.forms()[0].params[i]
	if i >= len(a) {
		return l.convert(l.literal(p.fallback.Value), p.fallback.Type, typeNamed(p.pattern))
	}
	return l.convert(a[i], l.call.Args[i].Type, typeNamed(p.pattern))
}

// search runs an operation on the triangles of one of the call's arguments.
func (l *lowerer) search(op *scalar.Op, arg int, operands ...num) num {
	leaf := l.call.Args[arg]
	table := l.table(leaf, "#mesh", func() scalar.Table { return leaf.search.meshOf(l.geometryOf(leaf)) })
	results := l.DoAll(op, table, join(operands...)...)
	return results[:]
}

// sampleHit computes the call's field in place at a hit, as at does at a point.
func (l *lowerer) sampleHit(hit num) num {
	e, outer := l.call, l.element
	leaf := e.Args[0]
	triangles := l.table(leaf, "#triangles", func() scalar.Table { return scalar.Words(scalar.Cast[float32](l.geometryOf(leaf).Triangles)) })
	u, v := l.each(scalar.FromBits, hit[1:2]), l.each(scalar.FromBits, hit[2:3])
	on := element{geometry: leaf, triangle: hit[0], u: u[0], v: v[0]}
	for c := range on.corners {
		on.corners[c] = l.DoAll(scalar.GatherInt, triangles, l.add(l.mul(hit[:1], l.int(3)), l.int(int32(c)))[0])[0]
	}
	later := l.choose(l.less(u, v), num{on.corners[2]}, num{on.corners[1]})
	on.index = l.choose(l.less(l.oneMinus(l.add(u, v)), l.max(u, v)), later, num{on.corners[0]})[0]
	l.element = on
	value := l.lower(e.Args[1])
	l.element = outer
	if l.err != nil {
		return nil
	}
	return l.choose(l.less(hit[:1], l.int(0)), l.like(value, 0), value)
}

// attributeOnSurface interpolates floats, and takes integers and rotations from the nearest corner.
// A mesh with no N has the normals of its triangles.
func (l *lowerer) attributeOnSurface(e *Expr) num {
	on := l.element
	g := l.geometryOf(on.geometry).Fitted()
	_, stored := g.Stored(e.Name)
	if k := slices.IndexFunc(g.FaceAttributes, func(a geometry.Attribute) bool { return a.Name == e.Name }); !stored && k >= 0 {
		face := on.triangle
		if g.Faces != nil {
			face = l.gather(Int, face, l.table(on.geometry, "#faces", func() scalar.Table { return scalar.Words(scalar.Cast[float32](g.Faces)) }))[0]
		}
		return l.gather(e.Type, face, l.table(on.geometry, e.Name, func() scalar.Table { return scalar.Words(Interleaved(g.FaceAttributes[k].Column).Parts[0]) }))
	}
	if e.Type >= Int || e.Name == "orient" {
		return l.attributeElsewhere(e, on.index)
	}
	flat := e.Name == "N" && !stored
	if flat {
		e = Attribute("P", diag.Span{})
	}
	a := l.attributeElsewhere(e, on.corners[0])
	ab, ac := l.sub(l.attributeElsewhere(e, on.corners[1]), a), l.sub(l.attributeElsewhere(e, on.corners[2]), a)
	if flat {
		return l.normalize(l.cross(ab, ac))
	}
	value := l.add(l.add(a, l.mul(ab, num{on.u})), l.mul(ac, num{on.v}))
	if e.Name == "N" && e.Type == Vec3 {
		return l.normalize(value)
	}
	return value
}

// normalMap inverts what a glTF shader does with a texel. Interpolation leaves the tangent at an angle to the normal, so it takes
// the inverse of their matrix, and not the transpose.
func (l *lowerer) normalMap(a []num) num {
	direction, n, t := a[0], l.normalize(a[1]), l.normalize(a[2][:3])
	b := l.cross(n, t)
	local := join(l.dot(direction, l.cross(b, n)), l.dot(direction, b), l.dot(direction, l.cross(t, b)))
	local[1] = l.choose(l.less(a[2][3:], l.float(0)), l.negate(local[1:2]), local[1:2])[0]
	unit := l.choose(l.less(l.float(0), l.dot(local, local)), l.normalize(local), l.float(0, 0, 1))
	return l.add(l.scale(unit, 0.5), l.float(0.5))
}

func vectorAt(f *scalar.Frame, arg, i int) vec.Vec3 {
	return vec.Vec3{f.In[arg][i], f.In[arg+1][i], f.In[arg+2][i]}
}

// hitOp returns an operation whose results are a hit's triangle, and then the bits of its weights and its distance.
func hitOp(name, wgsl string, find func(m *spatial.Mesh, f *scalar.Frame, i int) spatial.Hit) *scalar.Op {
	return &scalar.Op{Name: name, Result: scalar.Int, Results: 4, WGSL: wgsl, Helper: spatial.MeshWGSL, Loop: func(f *scalar.Frame) {
		mesh, triangles := f.Table.(*spatial.Mesh), scalar.Cast[int32](f.Out[0])
		for i := range triangles {
			hit := find(mesh, f, i)
			triangles[i], f.Out[1][i], f.Out[2][i], f.Out[3][i] = int32(hit.Triangle), hit.U, hit.V, hit.Distance
		}
	}}
}

var (
	closestOp = hitOp("closest", "expr_mesh_search($T, vec3f($0, $1, $2), vec3f(0.0), 1e18, 0.0)",
		func(m *spatial.Mesh, f *scalar.Frame, i int) spatial.Hit {
			return m.Nearest(vectorAt(f, 0, i), spatial.Far)
		})
	rayOp = hitOp("ray", "expr_mesh_ray($T, vec3f($0, $1, $2), vec3f($3, $4, $5), $6, 0.0)",
		func(m *spatial.Mesh, f *scalar.Frame, i int) spatial.Hit {
			return m.Ray(vectorAt(f, 0, i), vectorAt(f, 3, i), min(f.In[6][i], spatial.Far))
		})
	projectOp = hitOp("project", "expr_mesh_project($T, vec3f($0, $1, $2), vec3f($3, $4, $5), $6)",
		func(m *spatial.Mesh, f *scalar.Frame, i int) spatial.Hit {
			return m.Project(vectorAt(f, 0, i), vectorAt(f, 3, i), min(f.In[6][i], spatial.Far))
		})
	opennessOp = &scalar.Op{
		Name: "openness", WGSL: "expr_mesh_openness($T, vec3f($0, $1, $2), vec3f($3, $4, $5), $6, $7, $8)", Helper: spatial.MeshWGSL,
		Loop: func(f *scalar.Frame) {
			mesh := f.Table.(*spatial.Mesh)
			for i := range f.Out[0] {
				rays := int(int32(math.Float32bits(f.In[7][i])))
				f.Out[0][i] = mesh.Openness(vectorAt(f, 0, i), vectorAt(f, 3, i), min(f.In[6][i], spatial.Far), rays, f.In[8][i])
			}
		},
	}
)
