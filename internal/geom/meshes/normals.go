// Package meshes makes and refines triangle meshes.
package meshes

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// RecomputeNormals returns g, whose points have moved, with N computed from its triangles. Each point takes the area-weighted
// mean of the triangles that use it. Points of one vertex that had the same N take the mean of all their triangles, so a UV seam
// stays smooth and a hard edge stays hard. A point with no area around it keeps its N, or faces +Y if it has none.
func RecomputeNormals(g geometry.Geometry) geometry.Geometry {
	if len(g.Triangles) == 0 {
		return g
	}
	old, _ := g.Stored("N")
	return g.With("N", geometry.ColumnOf(normals(g.Positions(), g.Triangles, old.Vec3s(), g.Fitted().Vertices)))
}

// WithNormals gives N to a mesh that has none, as SharedNormals does with each point alone. It changes nothing else.
func WithNormals(g geometry.Geometry) geometry.Geometry {
	if _, ok := g.Stored("N"); ok || len(g.Triangles) == 0 {
		return g
	}
	return SharedNormals(g, table.Rows(g.Count))
}

// SharedNormals returns g with N computed from its triangles, each weighted by its angle at the point. The result therefore does
// not depend on how a flat face is cut into triangles. shared gives the first point that must have the same normal as each.
func SharedNormals(g geometry.Geometry, shared []int32) geometry.Geometry {
	const block = 3 << 16 // triangle corners, which bounds the scratch memory
	out, positions := make([]vec.Vec3, g.Count), g.Positions()
	for triangles := range slices.Chunk(g.Triangles, block) {
		faces, angles := faceNormals(positions, triangles)
		for corner, point := range triangles {
			out[shared[point]] = out[shared[point]].Add(faces[corner/3].Scale(angles[corner]))
		}
	}
	for i := len(out) - 1; i >= 0; i-- {
		out[i] = out[shared[i]]
	}
	old, _ := g.Stored("N")
	parallel.For(len(out), table.Grain, func(start, end int) { normalize(out, old.Vec3s(), start, end) })
	return g.With("N", geometry.ColumnOf(out))
}

// normalize brings a range of sums to length 1. One that has no direction takes its old normal, or else +Y.
func normalize(sums, old []vec.Vec3, start, end int) {
	own := sums[start:end]
	for i := range own {
		switch {
		case table.Normalize(&own[i]):
		case old != nil:
			own[i] = old[start+i]
		default:
			own[i] = vec.Vec3{0, 1, 0}
		}
	}
}

// mostCompared is how many points of a vertex are compared with each other. Any more are compared only with its first point,
// which is enough for the pole of a sphere. stream/wgsl/normals.wgsl follows the same rules.
const mostCompared = 32

// joinSeams adds up the sums of the points of each vertex that have one position, and had one normal.
func joinSeams(sums, positions, old []vec.Vec3, vertices []uint32) {
	next := table.SeamLinks(vertices)
	var rest, group []uint32
	for v, link := range next {
		if link == 0 || int(vertices[v]) != v {
			continue
		}
		for rest = append(rest[:0], uint32(v)); link != 0; link = next[link] {
			rest = append(rest, link)
		}
		for crowded := len(rest) > mostCompared; len(rest) > 1; {
			first, others := rest[0], rest[1:]
			total := sums[first]
			group, rest = append(group[:0], first), rest[:0]
			for _, point := range others {
				if gap := old[point].Sub(old[first]); gap.Dot(gap) < 1e-8*old[first].Dot(old[first]) && positions[point] == positions[first] {
					group, total = append(group, point), total.Add(sums[point])
				} else if !crowded {
					rest = append(rest, point)
				}
			}
			for _, point := range group {
				sums[point] = total
			}
		}
	}
}

// normals gives each core a range of points, and the core visits the blocks of triangles that touch that range. Every sum is
// therefore taken in triangle order, however the points are divided.
func normals(positions []vec.Vec3, triangles []uint32, old []vec.Vec3, vertices []uint32) []vec.Vec3 {
	const block = 3 * 256
	ranges := min(4*runtime.GOMAXPROCS(0), 64)
	shift := bits.Len(uint(max(table.Grain-1, len(positions)/ranges))) & 31
	reach := make([]uint64, (len(triangles)+block-1)/block) // a bit for each range of 1<<shift points
	parallel.For(len(reach), 64, func(start, end int) {
		for k := start; k < end; k++ {
			var touched uint64
			for t := triangles[k*block : min((k+1)*block, len(triangles))]; len(t) >= 3; t = t[3:] {
				touched |= 1<<(t[0]>>shift&63) | 1<<(t[1]>>shift&63) | 1<<(t[2]>>shift&63)
			}
			reach[k] = touched
		}
	})
	out, seams := bulk.Make[vec.Vec3](len(positions)), vertices != nil && old != nil
	parallel.For(len(out), 1<<shift, func(start, end int) {
		own := out[start:end]
		clear(own)
		for k, r := range reach {
			if r>>(start>>shift)&1 != 0 {
				addAreas(own, uint32(start), positions, triangles[k*block:min((k+1)*block, len(triangles))])
			}
		}
		if !seams {
			normalize(out, old, start, end)
		}
	})
	if seams {
		joinSeams(out, positions, old, vertices)
		parallel.For(len(out), table.Grain, func(start, end int) { normalize(out, old, start, end) })
	}
	return out
}

// addAreas adds each triangle's area vector to those of its points that are in sums, which begins at the point first.
func addAreas(sums []vec.Vec3, first uint32, positions []vec.Vec3, triangles []uint32) {
	n := uint(len(sums))
	for t := triangles; len(t) >= 3; t = t[3:] {
		i, j, k := uint(t[0]-first), uint(t[1]-first), uint(t[2]-first)
		if i >= n && j >= n && k >= n {
			continue
		}
		a, b, c := &positions[t[0]], &positions[t[1]], &positions[t[2]]
		ux, uy, uz := b[0]-a[0], b[1]-a[1], b[2]-a[2]
		vx, vy, vz := c[0]-a[0], c[1]-a[1], c[2]-a[2]
		x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
		if i < n {
			s := &sums[i]
			s[0], s[1], s[2] = s[0]+x, s[1]+y, s[2]+z
		}
		if j < n {
			s := &sums[j]
			s[0], s[1], s[2] = s[0]+x, s[1]+y, s[2]+z
		}
		if k < n {
			s := &sums[k]
			s[0], s[1], s[2] = s[0]+x, s[1]+y, s[2]+z
		}
	}
}
