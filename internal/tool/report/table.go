package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
)

// WriteTable writes each output's counts, and each attribute's range and number of elements with a NaN.
func WriteTable(out io.Writer, time float64, outputs []procgen.Output) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "At %g s\n", time)
	for _, o := range outputs {
		if text, ok := o.Value.(string); ok {
			fmt.Fprintf(w, "\n%s = %q\n", label(o.Name), text)
			continue
		}
		if o.Kind == procgen.ValueOutput {
			fmt.Fprintf(w, "\n%s = %s\n", label(o.Name), strings.ReplaceAll(fmt.Sprint(o.Value), " ", ", "))
			continue
		}
		if o.Kind == procgen.VolumeOutput {
			writeVolumeTable(w, o.Name, o.Volume)
			continue
		}
		if m := o.Image; m != nil {
			least, greatest, nans := extent(texelsOf(m))
			fmt.Fprintf(w, "\n%s: a %d by %d image of %s, from %s to %s, with %d NaN\n", label(o.Name), m.Width, m.Height, texelsOf(m).Type, least, greatest, nans)
			continue
		}
		fmt.Fprintf(w, "\n%s: %s\n", label(o.Name), counts(o))
		if o.Geometry.Count == 0 {
			continue
		}
		fmt.Fprintln(w, "  attribute\ttype\tleast\tgreatest\tNaN")
		for _, a := range attributes(o.Geometry) {
			least, greatest, nans := extent(a.Column)
			fmt.Fprintf(w, "  %s\t%s\t%s\t%s\t%d\n", label(a.Name), a.Type, least, greatest, nans)
		}
	}
	return w.Flush()
}

// label quotes a name that would disturb the terminal.
func label(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
		return quoted
	}
	return name
}

func counts(o procgen.Output) string {
	s := Summarize(o.Geometry)
	text := plural(s.Points, "point")
	for i, n := range []int{s.Curves, s.Triangles, s.Instances} {
		if n > 0 {
			text += ", " + plural(n, []string{"curve", "triangle", "instance"}[i])
		}
	}
	if o.Particles {
		text += fmt.Sprintf(", %d born", o.Born)
	}
	if o.Dropped > 0 {
		text += fmt.Sprintf(", %d dropped for lack of capacity", o.Dropped)
	}
	return text
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// extent returns a column's range in each component, passing over NaN.
func extent(c geometry.Column) (least, greatest string, nans int) {
	if c.Type >= geometry.Int {
		low, high := 0, 0
		for i, n := range c.Ints {
			if n < c.Ints[low] {
				low = i
			} else if n > c.Ints[high] {
				high = i
			}
		}
		return string(appendElement(nil, c, low)), string(appendElement(nil, c, high)), 0
	}
	width, nan := c.Type.Width(), float32(math.NaN())
	low, high := []float32{nan, nan, nan, nan}[:width], []float32{nan, nan, nan, nan}[:width]
	for i := 0; i < len(c.Floats); i += width {
		spoilt := 0
		for k, x := range c.Floats[i : i+width] {
			if math.IsNaN(float64(x)) {
				spoilt = 1
				continue
			}
			if !(x >= low[k]) {
				low[k] = x
			}
			if !(x <= high[k]) {
				high[k] = x
			}
		}
		nans += spoilt
	}
	return brief(low), brief(high), nans
}

func brief(components []float32) string {
	if len(components) == 1 {
		return fmt.Sprintf("%.5g", components[0])
	}
	return strings.ReplaceAll(fmt.Sprintf("%.5g", components), " ", ", ")
}
