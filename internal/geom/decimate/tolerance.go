package decimate

import "github.com/procgen/procgen/internal/geom/halfedge"

// A tolerance keeps each removed vertex within a distance of some triangle, by listing it under that triangle (Klein et al.,
// "Mesh Reduction with Error Control", 1996). A quadric alone gives only a mean.
type tolerance struct {
	squared float32
	first   []int32 // for each triangle, a removed vertex plus 1, or 0
	next    []int32 // for each removed vertex, the next in its list plus 1, or 0
}

type home struct{ vertex, triangle int32 }

// withinTolerance reports whether the collapse that link last allowed keeps the tolerance, and fills homes if so.
func (w *worker) withinTolerance() bool {
	w.homes = w.homes[:0]
	n, b := len(w.from), w.at[w.neighbors[0]]
	recent := 0
	place := func(v int32) bool {
		p := w.at[v]
		for i := range n - 2 {
			k := 1 + (recent+i)%(n-2)
			if e := w.from[k]; w.wedge[e] >= 0 && squaredDistance(p, b, w.at[w.neighbors[k]], w.at[w.neighbors[k+1]]) <= w.tolerance.squared {
				w.homes, recent = append(w.homes, home{v, e / 3}), k-1
				return true
			}
		}
		// The triangles beyond the two that go are the only ones left beside an ear of a border.
		for _, e := range [2]int32{w.twin[halfedge.Next(w.from[0])], w.twin[halfedge.Previous(w.to[0])]} {
			if w.wedge[e] >= 0 && w.origin[halfedge.Previous(e)] != w.origin[w.from[0]] &&
				squaredDistance(p, w.at[w.origin[e]], w.at[w.head(e)], w.at[w.origin[halfedge.Previous(e)]]) <= w.tolerance.squared {
				w.homes = append(w.homes, home{v, e / 3})
				return true
			}
		}
		return false
	}
	if !place(w.origin[w.from[0]]) {
		return false
	}
	for _, e := range w.from {
		for v := w.tolerance.first[e/3]; v != 0; v = w.tolerance.next[v-1] {
			if !place(v - 1) {
				return false
			}
		}
	}
	return true
}

func (w *worker) rehome() {
	t := w.tolerance
	for _, e := range w.from {
		t.first[e/3] = 0
	}
	for _, h := range w.homes {
		t.next[h.vertex], t.first[h.triangle] = t.first[h.triangle], h.vertex+1
	}
}

// squaredDistance measures from p to the triangle abc.
func squaredDistance(p, a, b, c xyz) float32 {
	n := b.sub(a).cross(c.sub(a))
	least, inside := float32(never), n.dot(n) > 1e-30
	for range 3 {
		edge, d := b.sub(a), p.sub(a)
		if edge.cross(d).dot(n) <= 0 {
			d = d.sub(edge.scale(min(max(d.dot(edge)/(edge.dot(edge)+1e-30), 0), 1)))
			least, inside = min(least, d.dot(d)), false
		}
		a, b, c = b, c, a
	}
	if inside {
		height := p.sub(a).dot(n) / sqrt(n.dot(n))
		return height * height
	}
	return least
}
