package erosion

import (
	"math"

	"github.com/procgen/procgen/internal/base/parallel"
)

// halved returns the same ground with about half the points along each side.
func (t Terrain) halved() Terrain {
	columns, rows := t.Columns/2+1, t.Rows/2+1
	return Terrain{Columns: columns, Rows: rows,
		CellX: t.CellX * float32(t.Columns-1) / float32(columns-1), CellZ: t.CellZ * float32(t.Rows-1) / float32(rows-1),
		Height: resample(t.Height, t.Columns, columns, rows), Strength: resample(t.Strength, t.Columns, columns, rows)}
}

// resample returns a grid that had some columns at another resolution, with the corners in the same places.
func resample(values []float32, had, columns, rows int) []float32 {
	hadRows := len(values) / had
	across, down := taps(had, columns), taps(hadRows, rows)
	wide, out := make([]float32, columns*hadRows), make([]float32, columns*rows)
	parallel.For(hadRows, rowGrain, func(start, end int) {
		for z := start; z < end; z++ {
			for x := range across {
				wide[z*columns+x] = across[x].of(values[z*had:], 1)
			}
		}
	})
	parallel.For(rows, rowGrain, func(start, end int) {
		for z := start; z < end; z++ {
			for x := range columns {
				out[z*columns+x] = down[z].of(wide[x:], columns)
			}
		}
	})
	return out
}

const rowGrain = 32

// A tap is four points of a line and their weights.
type tap struct {
	at     [4]int
	weight [4]float32
}

// of adds up differences, so that level ground stays exactly level.
func (t *tap) of(line []float32, stride int) float32 {
	v := line[t.at[1]*stride]
	return v + (t.weight[0]*(line[t.at[0]*stride]-v) + t.weight[2]*(line[t.at[2]*stride]-v) + t.weight[3]*(line[t.at[3]*stride]-v))
}

// taps enlarges by a Catmull-Rom spline, and reduces by a B-spline, which blurs enough for half the points.
func taps(from, to int) []tap {
	all := make([]tap, to)
	for i := range all {
		whole, fraction := math.Modf(float64(i) * float64(from-1) / float64(to-1))
		t, s := float32(fraction), float32(1-fraction)
		for k := range all[i].at {
			all[i].at[k] = min(max(int(whole)+k-1, 0), from-1)
		}
		if all[i].weight = [4]float32{-t * s * s / 2, 0, t * (1 + 4*t - 3*t*t) / 2, -s * t * t / 2}; to < from {
			all[i].weight = [4]float32{s * s * s / 6, 0, (4 - 6*s*s + 3*s*s*s) / 6, t * t * t / 6}
		}
	}
	return all
}
