// Package tangents computes the tangents that normal maps are baked and drawn with, by the rules of MikkTSpace (Mikkelsen,
// "Simulation of Wrinkled Surfaces Revisited", 2008).
package tangents

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Corners returns a unit tangent for each triangle corner. As in glTF, the tangent points along increasing u, and
// cross(normal, tangent) times w points up the image, where v decreases.
func Corners(positions, normals []vec.Vec3, uv []vec.Vec2, triangles []uint32) []vec.Vec4 {
	// Points that agree in position, normal and uv are one.
	type key struct {
		p, n vec.Vec3
		uv   vec.Vec2
	}
	seen, first := make(map[key]uint32, len(positions)), make([]uint32, len(positions))
	for i := range positions {
		k := key{positions[i], normals[i], uv[i]}
		j, ok := seen[k]
		if !ok {
			j, seen[k] = uint32(i), uint32(i)
		}
		first[i] = j
	}
	corners := make([]uint32, len(triangles)) // a triangle with two corners at one position has only vertex 0, and so no neighbours
	faces := make([]face, len(triangles)/3)
	parallel.For(len(faces), table.Grain, func(start, end int) {
		for t := start; t < end; t++ {
			a, b, c := triangles[3*t], triangles[3*t+1], triangles[3*t+2]
			if faces[t] = newFace([3]vec.Vec3{positions[a], positions[b], positions[c]}, [3]vec.Vec2{uv[a], uv[b], uv[c]}); !faces[t].collapsed {
				corners[3*t], corners[3*t+1], corners[3*t+2] = first[a], first[b], first[c]
			}
		}
	})
	twins := halfedge.Twins(corners, len(positions))

	out := make([]vec.Vec4, len(triangles))
	atVertex := make([]vec.Vec4, len(positions))
	var group []int32
	for start := range int32(len(triangles)) {
		side := faces[start/3].side
		if out[start][3] != 0 || !faces[start/3].mapped {
			continue
		}
		// A group is a fan of triangles that are all mirrored in uv, or all not. One with no area in uv joins the first to reach it.
		n, sum := normals[corners[start]], vec.Vec3{}
		group, out[start][3] = append(group[:0], start), side
		for k := 0; k < len(group); k++ {
			h := group[k]
			if f := faces[h/3]; f.mapped {
				at := positions[corners[h]]
				d, e := flatten(positions[corners[halfedge.Next(h)]].Sub(at), n), flatten(positions[corners[halfedge.Previous(h)]].Sub(at), n)
				sum = sum.Add(flatten(f.tangent, n).Scale(float32(math.Acos(float64(min(max(d.Dot(e), -1), 1))))))
			}
			next := [2]int32{twins[halfedge.Previous(h)], twins[h]}
			if next[1] >= 0 {
				next[1] = halfedge.Next(next[1])
			}
			for _, e := range next {
				if e >= 0 && out[e][3] == 0 && faces[e/3].side != -side {
					group, out[e][3], faces[e/3].side = append(group, e), side, side
				}
			}
		}
		tangent := orAny(sum, n, side)
		for _, h := range group {
			out[h] = tangent
		}
		if atVertex[corners[start]][3] == 0 {
			atVertex[corners[start]] = tangent
		}
	}
	for h, point := range triangles {
		if out[h][3] == 0 {
			if out[h] = atVertex[first[point]]; out[h][3] == 0 {
				out[h] = orAny(vec.Vec3{}, normals[point], 1)
			}
		}
	}
	return out
}

type face struct {
	tangent   vec.Vec3
	side      float32 // the tangent's w, or 0 while it is unknown
	mapped    bool    // it has area in uv
	collapsed bool
}

func newFace(p [3]vec.Vec3, uv [3]vec.Vec2) face {
	if p[0] == p[1] || p[1] == p[2] || p[2] == p[0] {
		return face{collapsed: true}
	}
	u1, v1, u2, v2 := uv[1][0]-uv[0][0], uv[1][1]-uv[0][1], uv[2][0]-uv[0][0], uv[2][1]-uv[0][1]
	area := float32(u1*v2) - float32(v1*u2)
	tangent := p[1].Sub(p[0]).Scale(v2).Sub(p[2].Sub(p[0]).Scale(v1))
	switch ok := table.Normalize(&tangent); {
	case ok && area > 0:
		return face{tangent: tangent, side: -1, mapped: true}
	case ok && area < 0:
		return face{tangent: tangent.Scale(-1), side: 1, mapped: true}
	}
	return face{}
}

// flatten returns the direction of v in the plane at right angles to n.
func flatten(v, n vec.Vec3) vec.Vec3 {
	v = v.Sub(n.Scale(n.Dot(v)))
	table.Normalize(&v)
	return v
}

// orAny returns the direction of v as a tangent, or some direction at right angles to n if v has none.
func orAny(v, n vec.Vec3, side float32) vec.Vec4 {
	if !table.Normalize(&v) {
		if v = (vec.Vec3{1, 0, 0}); table.Normalize(&n) {
			v = table.Perpendicular(n)
		}
	}
	return vec.Vec4{v[0], v[1], v[2], side}
}

// With returns g with its tangents in the attribute tangent. It splits the points that need several. g must have N.
func With(b table.Budget, g geometry.Geometry) (geometry.Geometry, error) {
	if err := b.Reserve(48*float64(len(g.Triangles)) + float64(g.Count)*float64(96+table.PointBytes(g.Attributes))); err != nil {
		return g, err
	}
	normals, _ := g.Lookup("N")
	uv, _ := g.Lookup("uv")
	g = table.WithCorners(g, "tangent", geometry.ColumnOf(Corners(g.Positions(), normals.Vec3s(), uv.Vec2s(), g.Triangles)))
	stored, _ := g.Stored("tangent")
	for i, tangent := range stored.Vec4s() {
		if tangent[3] == 0 { // a point on no triangle, whose tangent glTF still wants to be a unit
			stored.Vec4s()[i] = vec.Vec4{1, 0, 0, 1}
		}
	}
	return g, nil
}
