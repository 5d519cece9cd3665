package triangulate

import "math"

// flipsPerEdge bounds the work of improve, whose worst case is quadratic. Stopping early only leaves thinner triangles.
const flipsPerEdge = 64

// improve flips diagonals until no triangle's circumcircle holds a neighbour's corner (Lawson, 1977).
func (t *Triangulator) improve() {
	stack := t.stack[:0]
	for h, other := range t.twin {
		if other > int32(h) {
			stack = append(stack, int32(h))
		}
	}
	for budget := flipsPerEdge * len(t.twin); len(stack) > 0 && budget > 0; {
		h := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		g := t.twin[h]
		if g < 0 {
			continue
		}
		h1, h2, g1, g2 := next(h), next(next(h)), next(g), next(next(g))
		a, b, c, d := t.corners[h], t.corners[h1], t.corners[h2], t.corners[g2]
		if !inCircle(t.points[a], t.points[b], t.points[c], t.points[d]) || !(t.orient(a, d, c) > 0 && t.orient(b, c, d) > 0) {
			continue
		}
		t.corners[h], t.corners[g] = d, c
		t.join(h, t.twin[g2])
		t.join(g, t.twin[h2])
		t.join(h2, g2)
		stack = append(stack, h, h1, g, g1)
		budget--
	}
	t.stack = stack
}

func next(h int32) int32 {
	if h%3 == 2 {
		return h - 2
	}
	return h + 1
}

func (t *Triangulator) join(h, other int32) {
	if t.twin[h] = other; other >= 0 {
		t.twin[other] = h
	}
}

// inCircle reports whether d is inside the circle through a, b and c by more than rounding could account for.
func inCircle(a, b, c, d [2]float64) bool {
	ax, ay, bx, by, cx, cy := a[0]-d[0], a[1]-d[1], b[0]-d[0], b[1]-d[1], c[0]-d[0], c[1]-d[1]
	la, lb, lc := ax*ax+ay*ay, bx*bx+by*by, cx*cx+cy*cy
	size := la*(math.Abs(bx*cy)+math.Abs(by*cx)) + lb*(math.Abs(cx*ay)+math.Abs(cy*ax)) + lc*(math.Abs(ax*by)+math.Abs(ay*bx))
	return la*(bx*cy-by*cx)+lb*(cx*ay-cy*ax)+lc*(ax*by-ay*bx) > 0x1p-46*size
}
