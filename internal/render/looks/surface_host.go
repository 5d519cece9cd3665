package looks

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/sdf"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// around calls visit for the eight cells whose centres surround a position, with their trilinear weights.
// The box's sides act as mirrors, so liquid keeps its density up to a wall.
func (l *lattice) around(p vec.Vec3, visit func(cell int, weight float32)) {
	var low, high [3]int
	var t vec.Vec3
	for axis, n := range l.Cells {
		at := min(max((p[axis]-l.Low[axis])/l.Cell-0.5, 0), float32(n-1))
		low[axis] = int(at)
		high[axis], t[axis] = min(low[axis]+1, int(n-1)), at-float32(low[axis])
	}
	for corner := range 8 {
		cell, weight := 0, float32(1)
		for axis := 2; axis >= 0; axis-- {
			at, share := low[axis], 1-t[axis]
			if corner>>axis&1 == 1 {
				at, share = high[axis], t[axis]
			}
			cell, weight = cell*int(l.Cells[axis])+at, weight*share
		}
		visit(cell, weight)
	}
}

// blur applies the binomial filter of five taps along each axis in turn.
func (l *lattice) blur(values, spare []vec.Vec2) (_, _ []vec.Vec2) {
	stride := 1
	for _, cells := range l.Cells {
		n := int(cells)
		parallel.For(len(values), table.Grain, func(start, end int) {
			for i := start; i < end; i++ {
				at := i / stride % n
				var sum vec.Vec2
				for k, weight := range [5]float32{1.0 / 16, 4.0 / 16, 6.0 / 16, 4.0 / 16, 1.0 / 16} {
					v := values[i+(min(max(at+k-2, 0), n-1)-at)*stride]
					sum = vec.Vec2{sum[0] + weight*v[0], sum[1] + weight*v[1]}
				}
				spare[i] = sum
			}
		})
		values, spare, stride = spare, values, stride*n
	}
	return values, spare
}

// meshSurface returns the closed mesh of the density that surface.wgsl draws. The points' data0.x is their foam.
func meshSurface(budget table.Budget, l lattice, smoothing int, points geometry.Geometry) (geometry.Geometry, error) {
	values, spare := make([]vec.Vec2, l.count()), make([]vec.Vec2, l.count())
	foam, _ := points.Lookup("data0")
	box := vec.Box{Min: l.Low.Sub(vec.Vec3{l.Cell, l.Cell, l.Cell}), Max: l.Low.Add(l.Size).Add(vec.Vec3{l.Cell, l.Cell, l.Cell})}
	for i, p := range points.Positions() {
		if number.Finite(p[:]...) && box.With(p) == box {
			l.around(p, func(cell int, weight float32) {
				values[cell][0] += weight
				values[cell][1] += weight * number.Saturate(foam.Floats[4*i])
			})
		}
	}
	for range smoothing {
		values, spare = l.blur(values, spare)
	}
	sample := func(p vec.Vec3) (sum vec.Vec2) {
		l.around(p, func(cell int, weight float32) {
			sum = vec.Vec2{sum[0] + weight*values[cell][0], sum[1] + weight*values[cell][1]}
		})
		return sum
	}
	distance := func(positions []vec.Vec3, out []float32) {
		for i, p := range positions {
			out[i] = (l.Threshold - min(sample(p)[0], 1)) * 2 * l.Cell
			for axis, size := range l.Size {
				if beyond := float32(math.Abs(float64(p[axis]-l.Low[axis]-size/2))) - size/2; beyond > -0.6*l.Cell {
					out[i] = max(out[i], beyond)
				}
			}
		}
	}
	half := vec.Vec3{l.Cell / 2, l.Cell / 2, l.Cell / 2}
	mesh, err := sdf.Mesh(budget, distance, distance, sdf.Lattice{Origin: l.Low.Sub(half), Cell: l.Cell, Cells: [3]int32{l.Cells[0] + 1, l.Cells[1] + 1, l.Cells[2] + 1}}, 2)
	data := make([]vec.Vec4, mesh.Count)
	for i, p := range mesh.Positions() {
		sum := sample(p)
		data[i][0] = sum[1] / max(sum[0], 1e-6)
	}
	return mesh.With("data0", geometry.ColumnOf(data)), err
}
