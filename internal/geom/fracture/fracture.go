// Package fracture breaks a closed mesh into the cells of a Voronoi diagram.
package fracture

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/boolean"
	"github.com/procgen/procgen/internal/geom/hull"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Body is a closed mesh that is ready to break. A convex one is clipped to each cell. Any other is intersected with it.
type Body struct {
	mesh         geometry.Geometry
	solid        solid // the mesh, or its hull if it is concave
	centre       point
	volume, size float64

	concave *boolean.Solid
	search  *spatial.Mesh
}

// cornerBytes is about what a polygon's corner costs while a piece is cut.
const cornerBytes = 64

// NewBody returns the body within g's triangles, or nil if they enclose nothing.
func NewBody(b table.Budget, g geometry.Geometry) (*Body, error) {
	if err := b.Reserve(cornerBytes * float64(len(g.Triangles))); err != nil {
		return nil, err
	}
	positions := g.Positions()
	body := &Body{mesh: table.Store(meshes.WithNormals(g.Fitted()), "P", "uv"), solid: solidOf(positions, g.Triangles)}
	body.volume, body.centre = body.solid.mass()
	if body.size = body.solid.reach(body.centre); !(body.volume > 1e-9*body.size*body.size*body.size) || math.IsInf(body.volume, 0) {
		return nil, nil
	}
	var used []vec.Vec3
	for _, row := range table.Renumber(slices.Clone(g.Triangles), make([]uint32, g.Count)) {
		used = append(used, positions[row])
	}
	wrapped := solidOf(used, hull.Of(used).Triangles)
	if volume, _ := wrapped.mass(); math.Abs(volume-body.volume) <= convexShare*volume || !meshes.Closed(g) {
		return body, nil
	}
	var err error
	body.solid, body.search = wrapped, spatial.NewMesh(positions, g.Triangles)
	body.concave, err = boolean.New(b, body.mesh.With("inner", geometry.NewColumn(geometry.Bool, g.Count)))
	return body, err
}

// convexShare is how much of its hull's volume a mesh may lack through rounding, and still count as convex.
const convexShare = 1e-5

func solidOf(positions []vec.Vec3, triangles []uint32) (s solid) {
	for k := range len(triangles) / 3 {
		t := triangles[3*k:]
		corners := []corner{{spatial.Widen(positions[t[0]]), 0, 0}, {spatial.Widen(positions[t[1]]), 1, 0}, {spatial.Widen(positions[t[2]]), 0, 1}}
		s = append(s, polygon{corners: corners, source: int32(k)})
	}
	return s
}

// siteTries is how many positions in a concave body's hull are tried for a site. If all miss, it goes on the surface.
const siteTries = 512

// pieceBytes is roughly the memory of the smallest piece.
const pieceBytes = 8 << 10

// Sites returns count positions spread uniformly through the body. Each depends on the seed and its index, not on the count.
func (body *Body) Sites(b table.Budget, count int, seed uint32) ([]vec.Vec3, error) {
	if err := (table.Size{Points: float64(count), PointBytes: pieceBytes}).Check(b); err != nil {
		return nil, err
	}
	ends, total := make([]float64, 0, len(body.solid)), 0.0
	body.solid.tetrahedra(body.centre, func(volume float64, _, _, _ point) {
		total += max(volume, 0)
		ends = append(ends, total)
	})
	sites := make([]vec.Vec3, count)
	parallel.For(count, 64, func(start, end int) {
		for i := start; i < end; i++ {
			found := false
			for try := uint32(0); try < siteTries && !found; try++ {
				random := func(stream uint32) float64 { return float64(noise.Unorm(noise.Hash3(uint32(i), seed, 4*try+stream))) }
				k, _ := slices.BinarySearch(ends, random(0)*total)
				// Three sorted random numbers cut the unit length into four even weights.
				cuts := [...]float64{random(1), random(2), random(3), 1}
				slices.Sort(cuts[:])
				p := body.centre.Scale(cuts[0])
				for j, c := range body.solid[k].corners {
					p = p.Add(c.Scale(cuts[j+1] - cuts[j]))
				}
				sites[i] = p.Narrow()
				found = body.concave == nil || body.search.Inside(sites[i])
			}
			if !found {
				hit := body.nearest(sites[i])
				t, at := body.mesh.Triangles[3*hit.Triangle:], body.mesh.Positions()
				sites[i] = at[t[0]].Scale(1 - hit.U - hit.V).Add(at[t[1]].Scale(hit.U)).Add(at[t[2]].Scale(hit.V))
			}
		}
	})
	return sites, nil
}

// nearest returns the closest point on a concave body.
func (body *Body) nearest(p vec.Vec3) spatial.Hit {
	hit := body.search.Nearest(p, p.Sub(body.centre.Narrow()).Length()+float32(2*body.size))
	hit.Triangle = max(hit.Triangle, 0)
	return hit
}

// A piece is one closed part of a cell.
type piece struct {
	mesh   geometry.Geometry
	volume float64
	centre point
}

// within returns the pieces of the body that all the planes keep.
func (body *Body) within(b table.Budget, planes []plane, box solid) ([]piece, error) {
	s := body.solid
	if body.concave != nil {
		s = box
	}
	s = slices.Clone(s)
	for k := range planes {
		s = s.clip(&planes[k])
	}
	volume, centre := s.mass()
	if !(volume > 1e-12*body.volume) {
		return nil, nil
	}
	if body.concave == nil {
		return []piece{{body.surface(s), volume, centre}}, nil
	}
	for k := range s {
		s[k].source = int32(body.nearest(s[k].middle().Narrow()).Triangle)
	}
	cell, err := boolean.New(b, body.surface(s))
	if err != nil {
		return nil, err
	}
	parts, err := boolean.Pieces(b, body.concave, cell)
	pieces := make([]piece, len(parts))
	for k, g := range parts {
		pieces[k].mesh = g
		pieces[k].volume, pieces[k].centre = solidOf(g.Positions(), g.Triangles).mass()
	}
	return pieces, err
}

// surface returns a solid as a mesh, with inner true on its cuts, whose uv is in metres.
func (body *Body) surface(s solid) geometry.Geometry {
	most := len(s)
	for _, face := range s {
		most += len(face.corners)
	}
	mixes, positions, cuts := make([]table.Mix, 0, most), make([]vec.Vec3, 0, most), make([]vec.Vec3, 0, most)
	triangles, faces := make([]uint32, 0, 3*(most-len(s))), make([]uint32, 0, most-len(s))
	var sources []int32 // for each face, the body's face that it takes its attributes from
	outer := map[int32]uint32{}
	for _, face := range s {
		t, first, n := body.mesh.Triangles[3*face.source:], uint32(len(mixes)), uint32(len(face.corners))
		corners := face.corners
		if face.cut != (vec.Vec3{}) && n > 3 && body.concave == nil { // it may have corners in line, so it fans out from its middle
			corners = append(slices.Clip(corners), corner{face.middle(), corners[0].u, corners[0].v})
			for k := range n {
				triangles = append(triangles, first+n, first+k, first+(k+1)%n)
			}
		} else {
			for k := range n - 2 {
				triangles = append(triangles, first, first+k+1, first+k+2)
			}
		}
		source := table.FaceOf(body.mesh.Faces, int(face.source))
		number, seen := outer[source]
		if cut := face.cut != (vec.Vec3{}); cut || !seen {
			if number, sources = uint32(len(sources)), append(sources, source); !cut {
				outer[source] = number
			}
		}
		for len(faces) < len(triangles)/3 {
			faces = append(faces, number)
		}
		for _, c := range corners {
			mixes = append(mixes, table.Mix{A: int32(t[0]), B: int32(t[1]), C: int32(t[2]), U: float32(c.u), V: float32(c.v)})
			positions, cuts = append(positions, c.Narrow()), append(cuts, face.cut)
		}
	}
	g := table.Blend(body.mesh, len(mixes), 1, func(start int, part []table.Mix) { copy(part, mixes[start:]) })
	normals, _ := g.Stored("N")
	uv, _ := g.Stored("uv")
	inner := geometry.NewColumn(geometry.Bool, g.Count)
	for i, cut := range cuts {
		if cut != (vec.Vec3{}) {
			normals.Vec3s()[i], uv.Vec2s()[i], inner.Ints[i] = cut, boolean.CapUV(positions[i], cut), 1
		}
	}
	g.Triangles, g.Faces = triangles, faces
	g.FaceAttributes = table.Gather(geometry.Geometry{Attributes: body.mesh.FaceAttributes}, sources).Attributes
	return table.JoinCoincident(g.With("P", geometry.ColumnOf(positions)).With("inner", inner))
}

// Break returns a closed piece for each connected part of the body in each site's cell, with the attributes piece, center and inner.
func (body *Body) Break(b table.Budget, sites []vec.Vec3, gap float32) (pieces []geometry.Geometry, volumes []float32, _ error) {
	if err := (table.Size{Points: float64(len(sites)), PointBytes: pieceBytes}).Check(b); err != nil {
		return nil, nil, err
	}
	cells := body.diagram(sites, float64(gap))
	made, faults := make([][]piece, len(sites)), make([]error, len(sites))
	var failed atomic.Bool
	parallel.For(len(sites), 1, func(i, _ int) {
		if failed.Load() {
			return
		}
		if planes, ok := cells.planes(i); ok {
			made[i], faults[i] = body.within(b, planes, cells.box)
		}
		bytes := 0
		for _, p := range made[i] {
			bytes += p.mesh.Count * (table.PointBytes(p.mesh.Attributes) + 40)
		}
		if faults[i] = cmp.Or(faults[i], b.Reserve(float64(bytes))); faults[i] != nil {
			failed.Store(true)
		}
	})
	for _, p := range slices.Concat(made...) {
		number := geometry.Column{Type: geometry.Int, Ints: slices.Repeat([]int32{int32(len(pieces))}, p.mesh.Count)}
		g := p.mesh.With("piece", number).With("center", geometry.ColumnOf(slices.Repeat([]vec.Vec3{p.centre.Narrow()}, p.mesh.Count)))
		pieces, volumes = append(pieces, g), append(volumes, float32(p.volume))
	}
	return pieces, volumes, cmp.Or(faults...)
}

// Instances returns an instance point at the centre of each of Break's pieces, with the attributes piece, center and volume.
func Instances(pieces []geometry.Geometry, volumes []float32) geometry.Geometry {
	centres, prototypes := make([]vec.Vec3, len(pieces)), make([]geometry.Geometry, len(pieces))
	for k, g := range pieces {
		centre, _ := g.Stored("center")
		centres[k] = centre.Vec3s()[0]
		local := slices.Clone(g.Positions())
		for i, p := range local {
			local[i] = p.Sub(centres[k])
		}
		prototypes[k] = g.With("P", geometry.ColumnOf(local))
	}
	out := geometry.Points(centres)
	index, _ := out.Lookup("index")
	out.Prototypes = prototypes
	return out.With(geometry.PrototypeIndex, index).With("piece", index).With("center", geometry.ColumnOf(centres)).
		With("volume", geometry.Column{Type: geometry.Float, Floats: volumes})
}

// Join returns Break's pieces of g as one mesh, which has their attributes even if there are none.
func Join(b table.Budget, g geometry.Geometry, pieces []geometry.Geometry) (geometry.Geometry, error) {
	if len(pieces) > 0 {
		return table.Concat(b, pieces)
	}
	return table.Gather(table.Only(g), nil).With("piece", geometry.Column{Type: geometry.Int}).
		With("center", geometry.Column{Type: geometry.Vec3}).With("inner", geometry.Column{Type: geometry.Bool}), nil
}
