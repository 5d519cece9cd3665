package unwrap

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
)

// A laplacian is a mesh's cotangent Laplacian, factored as LDLᵀ (Davis, "Direct Methods for Sparse Linear Systems", 2006).
type laplacian struct {
	order    []int32 // the vertex of each row
	starts   []int   // of L's columns
	rows     []int32
	values   []float64
	diagonal []float64
}

// factor takes a weight for each half-edge of a connected mesh. It returns nil if rounding has spoilt the matrix.
func factor(corners []int32, weights []float64, sites []xyz) *laplacian {
	n := len(sites)
	starts, leaving := table.Buckets(corners, n)
	// neighbors visits each half-edge that starts or ends at v.
	neighbors := func(v int32, visit func(other int32, weight float64)) {
		for _, h := range leaving[starts[v]:starts[v+1]] {
			back := halfedge.Previous(h)
			visit(corners[halfedge.Next(h)], weights[h])
			visit(corners[back], weights[back])
		}
	}
	l := &laplacian{order: table.Rows(n), starts: make([]int, n+1), diagonal: make([]float64, n)}
	row := make([]int32, n)
	dissect(l.order, sites, row, neighbors)
	for k, v := range l.order {
		row[v] = int32(k)
	}

	// Row k of L has an entry on each path of the elimination tree from a neighbour up to k.
	parent, seen := make([]int32, n), make([]int32, n)
	for k := range int32(n) {
		parent[k], seen[k] = -1, k
		neighbors(l.order[k], func(other int32, _ float64) {
			for i := row[other]; i < k && seen[i] != k; i = parent[i] {
				if parent[i] < 0 {
					parent[i] = k
				}
				seen[i] = k
				l.starts[i+1]++
			}
		})
	}
	for k := range n {
		l.starts[k+1] += l.starts[k]
	}
	l.rows, l.values = make([]int32, l.starts[n]), make([]float64, l.starts[n])
	ends, dense, pattern := slices.Clone(l.starts), make([]float64, n), make([]int32, n)
	for k := range int32(n) {
		top, pivot := n, 0.0
		seen[k] = k
		neighbors(l.order[k], func(other int32, weight float64) {
			i, depth := row[other], 0
			if i != k {
				pivot += weight
			}
			if i >= k {
				return
			}
			for dense[i] -= weight; seen[i] != k; i = parent[i] {
				pattern[depth], seen[i] = i, k
				depth++
			}
			top -= depth
			copy(pattern[top:], pattern[:depth])
		})
		for _, i := range pattern[top:] {
			y, values := dense[i], l.values[l.starts[i]:ends[i]]
			dense[i] = 0
			for j, r := range l.rows[l.starts[i]:ends[i]] {
				dense[r] -= values[j] * y
			}
			entry := y / l.diagonal[i]
			pivot -= entry * y
			l.rows[ends[i]], l.values[ends[i]] = k, entry
			ends[i]++
		}
		if int(k) == n-1 {
			pivot++ // This holds the last vertex at the origin, since the energy does not depend on a translation.
		}
		if l.diagonal[k] = pivot; !(pivot > 0) {
			return nil
		}
	}
	return l
}

// dissect orders vertices so that L stays sparse: two halves of space, and then the vertices between them (George, "Nested
// Dissection of a Regular Finite Element Mesh", 1973). marks holds zeros, and is left that way.
func dissect(vertices []int32, sites []xyz, marks []int32, neighbors func(int32, func(int32, float64))) {
	if len(vertices) <= 16 {
		return
	}
	farthest := func(from xyz) (best xyz) {
		most := -1.0
		for _, v := range vertices {
			if d := sites[v].sub(from); d.dot(d) > most {
				best, most = sites[v], d.dot(d)
			}
		}
		return best
	}
	end := farthest(sites[vertices[0]])
	axis := farthest(end).sub(end)
	slices.SortFunc(vertices, func(a, b int32) int { return cmp.Or(cmp.Compare(sites[a].dot(axis), sites[b].dot(axis)), int(a-b)) })
	half := len(vertices) / 2
	for _, v := range vertices[:half] {
		marks[v] = 1
	}
	separator := len(vertices)
	for i := half; i < separator; {
		touches := false
		neighbors(vertices[i], func(other int32, _ float64) { touches = touches || marks[other] == 1 })
		if touches {
			separator--
			vertices[i], vertices[separator] = vertices[separator], vertices[i]
		} else {
			i++
		}
	}
	for _, v := range vertices[:half] {
		marks[v] = 0
	}
	dissect(vertices[:half], sites, marks, neighbors)
	dissect(vertices[half:separator], sites, marks, neighbors)
}

// solve replaces b with the x for which Ax = b.
func (l *laplacian) solve(b []complex128) {
	x := make([]complex128, len(b))
	for k, v := range l.order {
		x[k] = b[v]
	}
	for k := range x {
		own, values := x[k], l.values[l.starts[k]:l.starts[k+1]]
		for j, r := range l.rows[l.starts[k]:l.starts[k+1]] {
			x[r] -= scaled(own, values[j])
		}
	}
	for k := len(x) - 1; k >= 0; k-- {
		sum, values := scaled(x[k], 1/l.diagonal[k]), l.values[l.starts[k]:l.starts[k+1]]
		for j, r := range l.rows[l.starts[k]:l.starts[k+1]] {
			sum -= scaled(x[r], values[j])
		}
		x[k], b[l.order[k]] = sum, sum
	}
}
