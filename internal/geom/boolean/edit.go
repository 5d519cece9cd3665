package boolean

import "github.com/procgen/procgen/vec"

// An editor changes a mesh one edge at a time. Each change leaves it a closed manifold, whatever the positions are.
type editor struct {
	*mesh
	marks []mark // for each vertex
	stamp int32
}

// A mark holds the half-edge by which a vertex was reached, if its stamp is the editor's.
type mark struct{ stamp, edge int32 }

func (e *editor) clearMarks() {
	e.stamp++
	e.marks = append(e.marks, make([]mark, len(e.edge)-len(e.marks))...)
}

// relabel gives the fan of a half-edge to vertex v.
func (m *mesh) relabel(first, v int32) {
	m.edge[v] = first
	for h := range m.fan(first) {
		m.corners[h] = v
	}
}

// separate cuts the mesh wherever two edges join v to the same vertex. Such a pair is a neck of no width.
// Exchanging their twins closes both sides of the cut, and splits both vertices in two.
func (e *editor) separate(v int32) {
	for {
		e.clearMarks()
		first, second := int32(none), int32(none)
		for h := range e.fan(e.edge[v]) {
			seen := &e.marks[e.target(h)]
			if seen.stamp == e.stamp {
				first, second = seen.edge, h
				break
			}
			*seen = mark{e.stamp, h}
		}
		if first == none {
			return
		}
		w, firstTwin, secondTwin := e.target(first), e.twin[first], e.twin[second]
		e.join(first, secondTwin)
		e.join(second, firstTwin)
		e.edge[v], e.edge[w] = first, secondTwin
		copied := e.addVertex(e.positions[v], e.made[v])
		e.relabel(second, copied)
		e.relabel(firstTwin, e.addVertex(e.positions[w], e.made[w]))
		e.separate(copied)
	}
}

// collapse removes the two triangles of a half-edge, and moves the vertex that it leaves on to its target.
func (e *editor) collapse(h int32) {
	g := e.twin[h]
	u, v, a, b := e.corners[h], e.corners[g], e.corners[previous(h)], e.corners[previous(g)]
	if a == b { // the two triangles are all of their shell
		e.edge[v], e.edge[a] = none, none
	} else {
		e.relabel(h, v)
		e.edge[v], e.edge[a], e.edge[b] = e.twin[previous(h)], e.twin[next(h)], e.twin[next(g)]
		e.join(e.twin[next(h)], e.twin[previous(h)])
		e.join(e.twin[next(g)], e.twin[previous(g)])
	}
	e.edge[u] = none
	for k := range int32(3) {
		e.corners[h-h%3+k], e.corners[g-g%3+k] = none, none
	}
	if a != b {
		e.separate(v)
	}
}

// flip replaces an edge with the other diagonal of its two triangles, whose far corners must differ.
// Afterwards previous(h) is that diagonal. If the mesh already had such an edge, the caller must separate it.
func (m *mesh) flip(h int32) {
	g := m.twin[h]
	h2, g2 := previous(h), previous(g)
	a, b, c, d := m.corners[h], m.corners[g], m.corners[h2], m.corners[g2]
	m.corners[h], m.corners[g] = d, c
	m.join(h, m.twin[g2])
	m.join(g, m.twin[h2])
	m.join(h2, g2)
	m.edge[a], m.edge[b], m.edge[c], m.edge[d] = next(g), next(h), h2, g2
}

// split puts a new vertex on an edge. Afterwards h runs from its old start to that vertex.
func (m *mesh) split(h int32, p vec.Vec3) {
	g := m.twin[h]
	b, c, d, v := m.corners[g], m.corners[previous(h)], m.corners[previous(g)], m.addVertex(p, true)
	left, right := m.addTriangle(v, b, c, m.origins[h/3]), m.addTriangle(b, v, d, m.origins[g/3])
	m.corners[next(h)], m.corners[g] = v, v
	m.join(left+1, m.twin[next(h)])
	m.join(right+2, m.twin[previous(g)])
	m.join(left, right)
	m.join(left+2, next(h))
	m.join(right+1, previous(g))
	m.edge[v], m.edge[b] = left, right
}

// joined reports whether an edge joins two vertices. It takes time in proportion to the smaller fan.
func (m *mesh) joined(u, v int32) bool {
	for h, g := m.edge[u], m.edge[v]; m.target(h) != v && m.target(g) != u; {
		if h, g = next(m.twin[h]), next(m.twin[g]); h == m.edge[u] || g == m.edge[v] {
			return false
		}
	}
	return true
}
