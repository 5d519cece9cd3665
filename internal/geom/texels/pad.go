package texels

import "github.com/procgen/procgen/internal/base/parallel"

// PadBytes is what Pad needs for each texel.
const PadBytes = 4

// Pad copies the nearest filled texel into each other texel that is at most reach texels from one.
// pixels holds rows of width texels, each of some channels. filled takes a texel's number, counted row by row.
//
// It is the exact distance transform of Felzenszwalb and Huttenlocher (2012), so its time does not depend on reach.
func Pad[T any](pixels []T, channels, width int, reach float64, filled func(texel int) bool) {
	height := len(pixels) / channels / width
	rows := nearestRows(width, height, filled)
	parallel.For(height, 16, func(start, end int) {
		// Each column is the nearest from its start up to the next one's start.
		columns, starts := make([]int, 0, width), make([]float64, 0, width)
		for y := start; y < end; y++ {
			row := rows[y*width:][:width]
			lift := func(x int) float64 { dy := float64(int(row[x]) - y); return float64(x)*float64(x) + dy*dy }
			columns, starts = columns[:0], starts[:0]
			for x := range width {
				if row[x] < 0 {
					continue
				}
				from := -1.0
				for top := len(columns) - 1; top >= 0; top-- {
					if meet := (lift(x) - lift(columns[top])) / float64(2*(x-columns[top])); meet > starts[top] {
						from = meet
						break
					}
					columns, starts = columns[:top], starts[:top]
				}
				columns, starts = append(columns, x), append(starts, from)
			}
			for x, k := 0, 0; x < width && len(columns) > 0; x++ {
				for k+1 < len(columns) && starts[k+1] < float64(x) {
					k++
				}
				sx, sy := columns[k], int(row[columns[k]])
				if squared := float64((sx-x)*(sx-x) + (sy-y)*(sy-y)); squared > 0 && squared <= reach*reach {
					copy(pixels[(y*width+x)*channels:][:channels], pixels[(sy*width+sx)*channels:])
				}
			}
		}
	})
}

// nearestRows returns, for each texel, the row of the nearest filled texel in its column, or −1.
func nearestRows(width, height int, filled func(texel int) bool) []int32 {
	rows := make([]int32, width*height)
	for i := range rows {
		switch {
		case filled(i):
			rows[i] = int32(i / width)
		case i < width:
			rows[i] = -1
		default:
			rows[i] = rows[i-width]
		}
	}
	for y := int32(height) - 2; y >= 0; y-- {
		row, next := rows[int(y)*width:][:width], rows[int(y+1)*width:]
		for x, above := range row {
			if below := next[x]; below > y && (above < 0 || below-y < y-above) {
				row[x] = below
			}
		}
	}
	return rows
}
