package table

import (
	"math"
	"sync"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/vec"
)

// A Mix is the barycentric location A + U·(B − A) + V·(C − A) among three points.
type Mix struct {
	A, B, C int32
	U, V    float32
}

// Between returns the location at fraction t from a to b. Both ends are exact.
func Between(a, b int32, t float32) Mix {
	if t >= 1 {
		return Mix{A: b, B: b, C: b}
	}
	return Mix{A: a, B: b, C: a, U: t}
}

// Blend returns n loose points whose stored attributes are interpolated from g's. locate is called on all cores to fill in the
// mixes. Its start and its number of mixes are multiples of unit. Integers come from the nearest point, N and orient are
// normalised, and ids are renumbered.
func Blend(g geometry.Geometry, n, unit int, locate func(start int, mixes []Mix)) geometry.Geometry {
	return new(Blender).Blend(g, n, unit, locate)
}

// A Blender keeps the interleaved copy that Blend may make of a geometry. Several goroutines may use it at once.
type Blender struct {
	once    sync.Once
	bundles []*bundle
}

// Blend is like the function Blend. Every call must give the same geometry.
func (b *Blender) Blend(g geometry.Geometry, n, unit int, locate func(start int, mixes []Mix)) geometry.Geometry {
	const cached = 512 // mixes that stay in the cache while each column reads them
	g = g.Without("id")
	out := mapColumns(g, n, func(a geometry.Attribute) geometry.Column { return bulk.Column(a.Type, n) })
	var bundles []*bundle
	if n >= max(4*g.Count, 256) { // Each point is then read often enough to repay the copy.
		b.once.Do(func() { b.bundles = interleave(g) })
		bundles = b.bundles
	}
	step := max(1, cached/unit) * unit
	parallel.For(n, max(1, Grain/step)*step, func(first, end int) {
		scratch := make([]Mix, min(step, end-first))
		done := make([]int, len(g.Attributes)) // for each column, how many of the mixes its bundle has blended
		for start := first; start < end; start += step {
			mixes := scratch[:min(step, end-start)]
			locate(start, mixes)
			for _, bundle := range bundles {
				count := bundle.blend(out.Attributes, start, end, mixes)
				for _, k := range bundle.columns {
					done[k] = count
				}
			}
			for k, a := range g.Attributes {
				blendColumn(out.Attributes[k].Column, start+done[k], a, mixes[done[k]:])
				if a.Name == "N" && a.Type == geometry.Vec3 {
					restoreLength(out.Attributes[k].Vec3s()[start:], a.Vec3s(), mixes)
				}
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
	default:
		width := in.Type.Width()
		floats := out.Floats[start*width:][:len(mixes)*width]
		done := blendVectors(floats, in.Floats, mixes, width)
		blendFloats(floats[done*width:], in.Floats, mixes[done:], width)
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

// blendFloats rounds each product, which forbids a fused multiply-add, and so gives the bits of blendVectors.
func blendFloats(out, in []float32, mixes []Mix, width int) {
	for i := range mixes {
		m, o := &mixes[i], out[i*width:][:width]
		a, b, c := in[int(m.A)*width:][:width], in[int(m.B)*width:][:width], in[int(m.C)*width:][:width]
		for k := range o {
			o[k] = a[k] + float32((b[k]-a[k])*m.U) + float32((c[k]-a[k])*m.V)
		}
	}
}

// restoreLength normalises interpolated normals. One that has cancelled out takes the normal of its first point.
// It rounds each product, and so gives the bits of normalizeVectors.
func restoreLength(out, in []vec.Vec3, mixes []Mix) {
	out = out[:len(mixes)]
	for i := normalizeVectors(out); i < len(out); i++ {
		o := &out[i]
		x, y, z := o[0], o[1], o[2]
		if square := float32(x*x) + float32(y*y) + float32(z*z); square < 1e-20 {
			*o = in[mixes[i].A]
		} else if square != 1 {
			s := 1 / float32(math.Sqrt(float64(square)))
			o[0], o[1], o[2] = x*s, y*s, z*s
		}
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
