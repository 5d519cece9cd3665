// Package exact has orientation tests whose sign is never wrong. Each tries plain floating point first, and sums the
// terms without rounding when the result is within its error bound (Shewchuk, "Adaptive Precision Floating-Point
// Arithmetic and Fast Robust Geometric Predicates", 1997).
package exact

import "math"

// Orient2 is positive where a, b and c run counter-clockwise, and zero where they are in line.
// It is about twice the triangle's area.
func Orient2(a, b, c [2]float64) float64 { return Cross2(a, b, a, c) }

// Cross2 is the cross product of b − a and d − c, with the right sign.
func Cross2(a, b, c, d [2]float64) float64 {
	left, right := (b[0]-a[0])*(d[1]-c[1]), (b[1]-a[1])*(d[0]-c[0])
	if det := left - right; math.Abs(det) >= 0x1p-51*(math.Abs(left)+math.Abs(right)) {
		return det
	}
	s := make(sum, 0, 16)
	for _, e := range [4][2][2]float64{{b, d}, {c, b}, {d, a}, {a, c}} {
		s = s.addProduct(e[0][0], e[1][1]).addProduct(-e[0][1], e[1][0])
	}
	return s.leading()
}

// Orient3 is positive where d is in front of the counter-clockwise triangle abc, and zero where it is in its plane.
// It is about six times the tetrahedron's volume.
func Orient3[F float32 | float64](a, b, c, d [3]F) float64 {
	var u, v, w [3]float64
	for k := range 3 {
		u[k], v[k], w[k] = float64(b[k])-float64(a[k]), float64(c[k])-float64(a[k]), float64(d[k])-float64(a[k])
	}
	det, size := 0.0, 0.0
	for _, k := range [3][3]int{{0, 1, 2}, {1, 2, 0}, {2, 0, 1}} {
		left, right := u[k[1]]*v[k[2]], u[k[2]]*v[k[1]]
		det, size = det+(left-right)*w[k[0]], size+(math.Abs(left)+math.Abs(right))*math.Abs(w[k[0]])
	}
	if math.Abs(det) >= 0x1p-49*size {
		return det
	}
	s := make(sum, 0, 32)
	for _, t := range [4][3][3]F{{b, c, d}, {a, d, c}, {a, b, d}, {a, c, b}} {
		for k := range 3 {
			i, j, x := (k+1)%3, (k+2)%3, float64(t[0][k])
			s = s.addTriple(float64(t[1][i]), float64(t[2][j]), x).addTriple(float64(t[1][j]), float64(t[2][i]), -x)
		}
	}
	return s.leading()
}

// A sum is a number held as terms whose bits do not overlap, from the smallest to the largest.
type sum []float64

func (s sum) add(x float64) sum {
	if x == 0 {
		return s
	}
	out := s[:0]
	for _, term := range s {
		total := x + term
		part := total - x
		if lost := (x - (total - part)) + (term - part); lost != 0 {
			out = append(out, lost)
		}
		x = total
	}
	if x != 0 {
		out = append(out, x)
	}
	return out
}

func (s sum) addProduct(a, b float64) sum {
	rounded := float64(a * b)
	return s.add(math.FMA(a, b, -rounded)).add(rounded)
}

func (s sum) addTriple(a, b, c float64) sum {
	rounded := float64(a * b)
	return s.addProduct(math.FMA(a, b, -rounded), c).addProduct(rounded, c)
}

func (s sum) leading() float64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}
