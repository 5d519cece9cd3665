package report

import (
	"fmt"
	"io"
	"math"

	"github.com/procgen/procgen/geometry"
)

// DescribeVolume gives a volume's size in words.
func DescribeVolume(v geometry.Volume) string {
	return fmt.Sprintf("a volume of %d by %d by %d cells of %g m, with %s", v.Cells[0], v.Cells[1], v.Cells[2], v.Cell, plural(len(v.Grids), "grid"))
}

func writeVolumeTable(w io.Writer, name string, v geometry.Volume) {
	fmt.Fprintf(w, "\n%s: %s\n", label(name), DescribeVolume(v))
	if v.Count() == 0 || len(v.Grids) == 0 {
		return
	}
	fmt.Fprintln(w, "  grid\ttype\tleast\tgreatest\tNaN")
	for _, g := range v.Grids {
		least, greatest, nans := extent(g.Column)
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\t%d\n", label(g.Name), g.Type, least, greatest, nans)
	}
}

func (w *encoder) volume(v geometry.Volume, dump bool) {
	fmt.Fprintf(w, `{"cells":[%d,%d,%d],"cellSize":%s`, v.Cells[0], v.Cells[1], v.Cells[2], appendFloat(nil, v.Cell))
	w.Write(appendBox([]byte(`,"bounds":`), v.Bounds()))
	w.WriteString(`,"grids":{`)
	for i, g := range v.Grids {
		w.key(i, "\n  ", g.Name)
		fmt.Fprintf(w, `{"type":%q`, g.Type)
		summary := summarizeGrid(g.Column)
		for k, name := range [...]string{"least", "greatest", "mean"} {
			w.Write(appendElement([]byte(`,"`+name+`":`), summary, k))
		}
		if dump {
			w.WriteString(`,"values":`)
			w.array(v.Count(), func(b []byte, i int) []byte { return appendElement(b, g.Column, i) })
		}
		w.WriteByte('}')
	}
	w.WriteString("}}")
}

// summarizeGrid returns three elements: the least, the greatest and the mean of each component.
func summarizeGrid(c geometry.Column) geometry.Column {
	summary, width := geometry.NewColumn(c.Type, 3), c.Type.Width()
	for part := range width {
		least, greatest, sum := float32(math.Inf(1)), float32(math.Inf(-1)), 0.0
		for i := part; i < len(c.Floats); i += width {
			least, greatest, sum = min(least, c.Floats[i]), max(greatest, c.Floats[i]), sum+float64(c.Floats[i])
		}
		summary.Floats[part], summary.Floats[width+part], summary.Floats[2*width+part] = least, greatest, float32(sum/float64(c.Len()))
	}
	return summary
}
