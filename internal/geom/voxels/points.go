package voxels

import (
	"context"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/vec"
)

// Puffs are balls of smoke. One of radius r adds Density·(1 − d²/r²)² at a distance d from its centre.
type Puffs struct {
	Centers          []vec.Vec3
	Radii, Densities []float32
	Values           []geometry.Column // floats or vec3s, which each cell takes a weighted mean of
}

// Bounds returns the box around the puffs that are finite.
func (p Puffs) Bounds() vec.Box {
	box := vec.EmptyBox()
	for i, center := range p.Centers {
		if r := p.Radii[i]; p.counts(i) {
			box = box.With(center.Sub(vec.Vec3{r, r, r})).With(center.Add(vec.Vec3{r, r, r}))
		}
	}
	return box
}

func (p Puffs) counts(i int) bool {
	c := p.Centers[i]
	return p.Radii[i] > 0 && number.Finite(c[0], c[1], c[2], p.Radii[i], p.Densities[i])
}

// Splat returns the summed density, and a grid for each of the Values. A puff that is too small for the cells is widened
// and thinned, so that it keeps its mass. Each cell sums in the puffs' order, whatever the number of cores.
func (p Puffs) Splat(ctx context.Context, v geometry.Volume) (density geometry.Column, values []geometry.Column, _ error) {
	density = geometry.NewColumn(geometry.Float, v.Count())
	var weights []float32
	if len(p.Values) > 0 {
		weights = make([]float32, v.Count())
	}
	for _, c := range p.Values {
		values = append(values, geometry.NewColumn(c.Type, v.Count()))
	}
	parallel.For(v.Cells[2], max(v.Cells[2]/16, 1), func(start, end int) {
		for i := 0; i < len(p.Centers) && (i%64 != 0 || ctx.Err() == nil); i++ {
			if !p.counts(i) {
				continue
			}
			p.eachCell(i, v, start, end, func(cell int, weight float32) {
				if density.Floats[cell] += float32(weight * p.Densities[i]); weights == nil {
					return
				}
				weights[cell] += weight
				for k, c := range p.Values { // a running mean
					for width, part := c.Type.Width(), 0; part < width; part++ {
						mean := &values[k].Floats[cell*width+part]
						*mean += float32((c.Floats[i*width+part] - *mean) * (weight / weights[cell]))
					}
				}
			})
		}
	})
	return density, values, ctx.Err()
}

// eachCell visits the cells in which a puff has some weight, in the layers of z from start up to end.
func (p Puffs) eachCell(i int, v geometry.Volume, start, end int, visit func(cell int, weight float32)) {
	const smallest = 1.5 // radius in cells, at which the cells' sum is close to the integral
	radius := max(p.Radii[i]/v.Cell, smallest)
	share := p.Radii[i] / v.Cell / radius
	share *= float32(share * share)
	var at vec.Vec3
	low, high := [3]int{0, 0, start}, [3]int{v.Cells[0], v.Cells[1], end}
	for axis := 2; axis >= 0; axis-- {
		at[axis] = (p.Centers[i][axis]-v.Origin[axis])/v.Cell - 0.5
		from, to := max(math.Ceil(float64(at[axis]-radius)), float64(low[axis])), min(math.Floor(float64(at[axis]+radius))+1, float64(high[axis]))
		if !(from < to) {
			return
		}
		low[axis], high[axis] = int(from), int(to)
	}
	for z := low[2]; z < high[2]; z++ {
		for y := low[1]; y < high[1]; y++ {
			for x := low[0]; x < high[0]; x++ {
				d := vec.Vec3{float32(x), float32(y), float32(z)}.Sub(at).Scale(1 / radius)
				if rest := 1 - d.Dot(d); rest > 0 && rest*rest*share > 0 {
					visit(x+v.Cells[0]*(y+v.Cells[1]*z), rest*rest*share)
				}
			}
		}
	}
}
