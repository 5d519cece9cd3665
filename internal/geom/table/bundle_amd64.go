//go:build !purego

package table

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
)

const (
	rowWidth    = 8 // the floats that a bundle has for each point, which fill a vector register and half a cache line
	mostColumns = 3
)

// A bundle is an interleaved copy of two or three float columns, as in a vertex buffer. One read gets all of a point's values.
// The first two columns start the two halves of a row, which are the cheapest parts to store. A third takes the lanes that are left.
type bundle struct {
	columns []int // indices of the geometry's attributes
	widths  [mostColumns]int
	lanes   [mostColumns][4]int32 // of each column's components in a row
	rows    []float32
}

// interleave bundles those of g's columns that are interpolated linearly.
func interleave(g geometry.Geometry) (bundles []*bundle) {
	if !cpu.X86.HasAVX2 || g.Count == 0 {
		return nil
	}
	for k, a := range g.Attributes {
		if a.Type >= geometry.Int || a.Name == "orient" {
			continue
		}
		at := slices.IndexFunc(bundles, func(b *bundle) bool {
			return len(b.columns) < mostColumns && b.widths[0]+b.widths[1]+a.Type.Width() <= rowWidth
		})
		if at < 0 {
			at, bundles = len(bundles), append(bundles, &bundle{})
		}
		b := bundles[at]
		b.widths[len(b.columns)] = a.Type.Width()
		b.columns = append(b.columns, k)
	}
	bundles = slices.DeleteFunc(bundles, func(b *bundle) bool { return len(b.columns) == 1 })
	for _, b := range bundles {
		b.fill(g)
	}
	return bundles
}

func (b *bundle) fill(g geometry.Geometry) {
	b.lanes[0], b.lanes[1] = [4]int32{0, 1, 2, 3}, [4]int32{4, 5, 6, 7}
	copy(b.lanes[2][:], slices.Concat(b.lanes[0][b.widths[0]:], b.lanes[1][b.widths[1]:]))
	b.rows = bulk.Make[float32](g.Count * rowWidth)
	parallel.For(g.Count, Grain/16, func(start, end int) {
		rows := b.rows[start*rowWidth : end*rowWidth]
		clear(rows) // Stray bits in the padding could be subnormal numbers, which slow the arithmetic.
		for i, k := range b.columns {
			width := b.widths[i]
			in := g.Attributes[k].Floats[start*width : end*width]
			for axis, lane := range b.lanes[i][:width] {
				for from, to := axis, int(lane); from < len(in); from, to = from+width, to+rowWidth {
					rows[to] = in[from]
				}
			}
		}
	})
}

// blend interpolates the bundle's columns into those of out, from the element start on, and returns the number of mixes that it
// did. It may overwrite later elements, up to end. It stops three short of end, as the kernel writes four floats at a time.
func (b *bundle) blend(out []geometry.Attribute, start, end int, mixes []Mix) int {
	n := min(len(mixes), end-start-3)
	if n <= 0 {
		return 0
	}
	var columns [mostColumns]*float32
	for i, k := range b.columns {
		columns[i] = &out[k].Floats[start*b.widths[i] : end*b.widths[i]][0]
	}
	if len(b.columns) == 2 {
		return bundle2AVX2(&columns, &b.widths, &b.lanes[2], &b.rows[0], len(b.rows)/rowWidth, &mixes[0].A, n)
	}
	return bundle3AVX2(&columns, &b.widths, &b.lanes[2], &b.rows[0], len(b.rows)/rowWidth, &mixes[0].A, n)
}
