package table

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/bulk"
	"github.com/procgen/procgen/internal/parallel"
	"github.com/procgen/procgen/vec"
)

// A Mix is the place A + U·(B − A) + V·(C − A) among three points.
type Mix struct {
	A, B, C int32
	U, V    float32
}

// Between returns the place a fraction t of the way from a to b. Both ends are exact.
func Between(a, b int32, t float32) Mix {
	if t >= 1 {
		return Mix{A: b, B: b, C: b}
	}
	return Mix{A: a, B: b, C: a, U: t}
}

// Blend returns n loose points whose stored attributes are mixed from g's. place is called on all cores, to fill in the
// mixes from a start that is a multiple of unit, in a whole number of units. Integers come from the nearest point,
// N and orient stay at length 1, and ids start afresh.
func Blend(g geometry.Geometry, n, unit int, place func(start int, mixes []Mix)) geometry.Geometry {
	const cached = 1024 // mixes that stay in the cache while each column reads them
	g = g.Without("id")
	out := mapColumns(g, n, func(a geometry.Attribute) geometry.Column { return bulk.Column(a.Type, n) })
	step := max(1, cached/unit) * unit
	parallel.For(n, max(1, Grain/step)*step, func(first, end int) {
		room := make([]Mix, min(step, end-first))
		for start := first; start < end; start += step {
			mixes := room[:min(step, end-start)]
			place(start, mixes)
			for k, a := range g.Attributes {
				blendColumn(out.Attributes[k].Column, start, a, mixes)
			}
		}
	})
	return out
}

func blendColumn(out geometry.Column, start int, in geometry.Attribute, mixes []Mix) {
	switch {
	case in.Type >= geometry.Int:
		for i, m := range mixes {
			out.Ints[start+i] = in.Ints[m.nearest()]
		}
	case in.Name == "orient":
		blendRotations(out.Vec4s()[start:], in.Vec4s(), mixes)
	case in.Type == geometry.Vec3:
		blend3(out.Vec3s()[start:], in.Vec3s(), mixes, in.Name == "N")
	case in.Type == geometry.Vec2:
		blend2(out.Vec2s()[start:], in.Vec2s(), mixes)
	default:
		width := in.Type.Width()
		for i, m := range mixes {
			for k := range width {
				a, b, c := in.Floats[int(m.A)*width+k], in.Floats[int(m.B)*width+k], in.Floats[int(m.C)*width+k]
				out.Floats[(start+i)*width+k] = a + (b-a)*m.U + (c-a)*m.V
			}
		}
	}
}

func (m Mix) nearest() int32 {
	switch rest := 1 - m.U - m.V; {
	case rest >= m.U && rest >= m.V:
		return m.A
	case m.U >= m.V:
		return m.B
	}
	return m.C
}

func blend2(out, in []vec.Vec2, mixes []Mix) {
	out = out[:len(mixes)]
	for i := range mixes {
		m, o := &mixes[i], &out[i]
		a, b, c := &in[m.A], &in[m.B], &in[m.C]
		o[0], o[1] = a[0]+(b[0]-a[0])*m.U+(c[0]-a[0])*m.V, a[1]+(b[1]-a[1])*m.U+(c[1]-a[1])*m.V
	}
}

func blend3(out, in []vec.Vec3, mixes []Mix, unit bool) {
	out = out[:len(mixes)]
	for i := range mixes {
		m, o := &mixes[i], &out[i]
		a, b, c := &in[m.A], &in[m.B], &in[m.C]
		x := a[0] + (b[0]-a[0])*m.U + (c[0]-a[0])*m.V
		y := a[1] + (b[1]-a[1])*m.U + (c[1]-a[1])*m.V
		z := a[2] + (b[2]-a[2])*m.U + (c[2]-a[2])*m.V
		if unit {
			if square := x*x + y*y + z*z; square < 1e-20 {
				x, y, z = a[0], a[1], a[2]
			} else if square != 1 {
				s := 1 / float32(math.Sqrt(float64(square)))
				x, y, z = x*s, y*s, z*s
			}
		}
		o[0], o[1], o[2] = x, y, z
	}
}

// blendRotations takes the short way round: q and −q are one rotation.
func blendRotations(out, in []vec.Vec4, mixes []Mix) {
	dot := func(a, b vec.Vec4) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
	for i, m := range mixes {
		a, b, c := in[m.A], in[m.B], in[m.C]
		u, v := m.U, m.V
		if dot(a, b) < 0 {
			u = -u
		}
		if dot(a, c) < 0 {
			v = -v
		}
		var q vec.Vec4
		for k := range q {
			q[k] = a[k]*(1-m.U-m.V) + b[k]*u + c[k]*v
		}
		if length := float32(math.Sqrt(float64(dot(q, q)))); length > 0 {
			q = vec.Vec4{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
		}
		out[i] = q
	}
}
