package spatial

import (
	_ "embed"
	"math"
	"math/bits"
	"slices"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/vec"
)

// A Mesh is a bounding volume hierarchy over triangles. It is immutable, so any number of goroutines may search it.
//
// It has no links: box k covers a range of the faces, and unless that fits a leaf, boxes 2k and 2k+1 cover its halves.
type Mesh struct {
	boxes  []vec.Box
	faces  []face
	tilted []*tiltedBox // for the boxes that a tilted one improves on; nil if no face is thin
}

type face struct {
	corners   [3]vec.Vec3
	index     int32
	thin, key float32 // while the hierarchy is built: its thinLength, and its place along the axis of a split
}

// MeshBytes is the most that a Mesh needs for each triangle.
const MeshBytes = 112

const meshLeaf = 4

// A Hit is the location A + U·(B − A) + V·(C − A) on a triangle. A Triangle of −1 means a miss.
type Hit struct {
	Triangle       int
	U, V, Distance float32
}

// NewMesh indexes triangles, which it copies. It leaves out those that are not finite.
func NewMesh(positions []vec.Vec3, triangles []uint32) *Mesh {
	m := &Mesh{faces: make([]face, 0, len(triangles)/3)}
	anyThin := false
	for k := 0; k < len(triangles); k += 3 {
		f := face{corners: [3]vec.Vec3{positions[triangles[k]], positions[triangles[k+1]], positions[triangles[k+2]]}, index: int32(k / 3)}
		if f.corners[0].Add(f.corners[1]).Add(f.corners[2]).Length() <= math.MaxFloat32 {
			f.thin = thinLength(&f.corners)
			m.faces, anyThin = append(m.faces, f), anyThin || f.thin > 0
		}
	}
	m.boxes = make([]vec.Box, 2<<bits.Len(uint(max(len(m.faces)-1, 0)/meshLeaf)))
	if anyThin {
		m.tilted = make([]*tiltedBox, len(m.boxes))
	}
	m.build(1, m.faces)
	return m
}

func (m *Mesh) build(k int, faces []face) {
	box, longest := vec.EmptyBox(), 0
	for i := range faces {
		if faces[i].thin > faces[longest].thin {
			longest = i
		}
		for c := range 9 { // plain comparisons, since the faces are finite
			x := faces[i].corners[c/3][c%3]
			if x < box.Min[c%3] {
				box.Min[c%3] = x
			}
			if x > box.Max[c%3] {
				box.Max[c%3] = x
			}
		}
	}
	if m.boxes[k] = box; len(faces) <= meshLeaf {
		return
	}
	size := box.Max.Sub(box.Min)
	var tilted *tiltedBox
	if 16*faces[longest].thin > size.Dot(size) {
		tilted = tiltedAround(faces, faces[longest].corners)
	}
	if tilted == nil {
		axis := slices.Index(size[:], slices.Max(size[:]))
		for i := range faces {
			c := &faces[i].corners
			faces[i].key = c[0][axis] + c[1][axis] + c[2][axis]
		}
	} else if surface(tilted.Box) < 0.8*surface(box) {
		m.tilted[k] = tilted
	}
	halve(faces)
	halves := [2][]face{faces[:len(faces)/2], faces[len(faces)/2:]}
	parallel.For(2, 1+min(1, 8192/len(faces)), func(start, end int) {
		for half := start; half < end; half++ {
			m.build(2*k+half, halves[half])
		}
	})
}

// halve moves the half of the faces that have the lowest keys to the front, by Hoare's selection with hashed pivots.
func halve(faces []face) {
	key := func(i int) float32 { return faces[i].key }
	middle := len(faces) / 2
	for low, high := 0, len(faces)-1; low < high; {
		pivot, i, j := key(low+int(noise.Hash2(uint32(low), uint32(high))%uint32(high-low+1))), low, high
		for i <= j {
			for key(i) < pivot {
				i++
			}
			for key(j) > pivot {
				j--
			}
			if i <= j {
				faces[i], faces[j], i, j = faces[j], faces[i], i+1, j-1
			}
		}
		if j < middle {
			low = i
		}
		if middle < i {
			high = j
		}
	}
}

// walk visits the faces under box k, nearer boxes first, but none in a box whose cost is above *limit.
func (m *Mesh) walk(k int, faces []face, limit *float64, cost func(k int) float64, visit func(*face)) {
	if len(faces) <= meshLeaf {
		for i := range faces {
			visit(&faces[i])
		}
		return
	}
	near, far, nearFaces, farFaces := 2*k, 2*k+1, faces[:len(faces)/2], faces[len(faces)/2:]
	nearCost, farCost := cost(near), cost(far)
	if farCost < nearCost {
		near, far, nearFaces, farFaces, nearCost, farCost = far, near, farFaces, nearFaces, farCost, nearCost
	}
	if nearCost <= *limit {
		m.walk(near, nearFaces, limit, cost, visit)
	}
	if farCost <= *limit {
		m.walk(far, farFaces, limit, cost, visit)
	}
}

// from returns the vectors from the first corner to p and to the other two corners.
func (f *face) from(p vec.Vec3) (ap, ab, ac Point) {
	a := Widen(f.corners[0])
	return Widen(p).Sub(a), Widen(f.corners[1]).Sub(a), Widen(f.corners[2]).Sub(a)
}

// entries returns a function that tells how far along a ray it enters box k.
func (m *Mesh) entries(origin, direction vec.Vec3) func(k int) float64 {
	from, along := array(origin), array(direction)
	return func(k int) float64 {
		enter := rayEntry(&m.boxes[k], &from, &along)
		if m.tilted == nil || m.tilted[k] == nil || enter > math.MaxFloat64 {
			return enter
		}
		t := m.tilted[k]
		localFrom, localAlong := t.local(origin), t.local(direction)
		return max(enter, rayEntry(&t.Box, &localFrom, &localAlong))
	}
}

// cast calls visit for each face that a ray hits within *reach, by Möller and Trumbore's test (1997). Faces are enlarged by a
// small tolerance. facing is positive where the ray hits a back face.
func (m *Mesh) cast(origin, direction vec.Vec3, reach *float64, slack float64, visit func(f *face, t, u, v, facing float64)) {
	d := Widen(direction)
	m.walk(1, m.faces, reach, m.entries(origin, direction), func(f *face) {
		ap, ab, ac := f.from(origin)
		p, q := d.Cross(ac), ap.Cross(ab)
		det := ab.Dot(p)
		if t, u, v := ac.Dot(q)/det, ap.Dot(p)/det, d.Dot(q)/det; u >= -slack && v >= -slack && u+v <= 1+slack && t >= 0 && t <= *reach {
			visit(f, t, u, v, -det)
		}
	})
}

// Ray returns the first triangle, from either side, within a finite reach along a unit direction.
func (m *Mesh) Ray(origin, direction vec.Vec3, reach float32) Hit {
	hit, limit := Hit{Triangle: -1}, float64(reach)
	m.cast(origin, direction, &limit, 1e-7, func(f *face, t, u, v, _ float64) {
		hit, limit = Hit{int(f.index), float32(u), float32(v), float32(t)}, t
	})
	return hit
}

// askew is a direction that lines up with no lattice, so a ray along it almost never hits an edge. mesh.wgsl repeats it.
var askew = vec.Vec3{0.5381307, 0.7243891, 0.4309474}

// Inside reports whether a closed mesh has a non-zero winding number at p. That also holds where solids overlap.
func (m *Mesh) Inside(p vec.Vec3) bool {
	winding, reach := 0.0, math.MaxFloat64
	m.cast(p, askew, &reach, 0, func(_ *face, _, _, _, facing float64) { winding += math.Copysign(1, facing) })
	return winding != 0
}

// Nearest returns the closest point to p on the mesh, within a finite distance.
func (m *Mesh) Nearest(p vec.Vec3, reach float32) Hit {
	hit, least := Hit{Triangle: -1}, float64(reach)*float64(reach)
	at := array(p)
	m.walk(1, m.faces, &least, func(k int) float64 {
		squared := squaredGap(&m.boxes[k], &at)
		if m.tilted == nil || m.tilted[k] == nil || squared > least {
			return squared
		}
		local := m.tilted[k].local(p)
		return max(squared, 0.999999*squaredGap(&m.tilted[k].Box, &local)) // its axes may be a little long
	}, func(f *face) {
		ap, ab, ac := f.from(p)
		try := func(u, v float64) {
			if d := ap.Sub(ab.Scale(u)).Sub(ac.Scale(v)); d.Dot(d) < least {
				hit, least = Hit{Triangle: int(f.index), U: float32(u), V: float32(v)}, d.Dot(d)
			}
		}
		n := ab.Cross(ac)
		if u, v := ap.Cross(ac).Dot(n)/n.Dot(n), ab.Cross(ap).Dot(n)/n.Dot(n); u >= 0 && v >= 0 && u+v <= 1 {
			try(u, v)
			return
		}
		t := along(ap.Sub(ab), ac.Sub(ab))
		try(along(ap, ab), 0)
		try(0, along(ap, ac))
		try(1-t, t)
	})
	hit.Distance = float32(math.Sqrt(least))
	return hit
}

// along returns how far along a segment from the origin its nearest point to p is.
func along(p, segment Point) float64 {
	if t := p.Dot(segment) / segment.Dot(segment); t > 0 {
		return min(t, 1)
	}
	return 0
}

// Far is the signed distance to a mesh that has no triangles.
const Far = 1e18

// Distance returns the distance to a closed mesh, negative inside.
func (m *Mesh) Distance(p vec.Vec3) float32 {
	distance := m.Nearest(p, Far).Distance
	if m.Inside(p) {
		return -distance
	}
	return distance
}

//go:embed mesh.wgsl
var distanceWGSL string

//go:embed surface.wgsl
var surfaceWGSL string

// MeshWGSL holds the searches of a mesh in the array<u32> expr_tables, such as Distance as the function expr_sd_mesh.
var MeshWGSL = distanceWGSL + surfaceWGSL

// WordCount returns how many words AppendWords adds.
func (m *Mesh) WordCount() int { return 2 + 6*len(m.boxes) + 10*len(m.faces) }

// AppendWords adds the mesh as WGSL reads it.
func (m *Mesh) AppendWords(words []uint32) []uint32 {
	words = append(words, uint32(len(m.boxes)), uint32(len(m.faces)))
	for _, b := range m.boxes {
		words = appendVectors(words, b.Min, b.Max)
	}
	for _, f := range m.faces {
		words = appendVectors(words, f.corners[:]...)
	}
	for _, f := range m.faces {
		words = append(words, uint32(f.index))
	}
	return words
}
