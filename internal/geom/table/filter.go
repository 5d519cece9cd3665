package table

import "github.com/procgen/procgen/geometry"

// Filter returns the points whose entry in keep is not zero, with their ids, and the triangles and curves that
// lose no point. With split, a curve that loses points leaves its unbroken runs as open curves.
func Filter(b Budget, g geometry.Geometry, keep []int32, split bool) (geometry.Geometry, error) {
	kept := 0
	for _, k := range keep {
		if k != 0 {
			kept++
		}
	}
	if kept == g.Count {
		return g, nil
	}
	size := Size{Points: float64(kept), Triangles: float64(len(g.Triangles) / 3), PointBytes: PointBytes(g.Attributes) + 8}
	if err := size.Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	rows := make([]int32, 0, kept)
	for i, k := range keep {
		if k != 0 {
			rows = append(rows, int32(i))
		}
	}
	var triangles []uint32
	var sources []int32
	var curves []geometry.Curve
	if len(g.Triangles)+len(g.Curves) > 0 {
		moved := make([]int32, g.Count)
		fill(moved, -1)
		for to, from := range rows {
			moved[from] = int32(to)
		}
		for _, c := range g.Curves {
			curves = appendRuns(curves, c, rows, moved, split)
		}
		triangles = wholeTriangles(g.Triangles, moved)
		if HasFaces(g) {
			sources = make([]int32, 0, len(triangles)/3)
			for k := range int32(len(g.Triangles) / 3) {
				if t := g.Triangles[3*k:]; moved[t[0]]|moved[t[1]]|moved[t[2]] >= 0 {
					sources = append(sources, k)
				}
			}
		}
	}
	out := Gather(g, rows)
	out.Triangles, out.Curves, out.Vertices = triangles, curves, GatherVertices(g, rows)
	out = SplitFaces(GatherFaces(out, g, sources))
	if _, ok := g.Stored("id"); !ok {
		out = out.With("id", geometry.Column{Type: geometry.Int, Ints: rows})
	}
	return out, nil
}

func wholeTriangles(triangles []uint32, moved []int32) []uint32 {
	n := 0
	for t := triangles; len(t) >= 3; t = t[3:] {
		if moved[t[0]]|moved[t[1]]|moved[t[2]] >= 0 {
			n += 3
		}
	}
	out := make([]uint32, 0, n)
	for t := triangles; len(t) >= 3; t = t[3:] {
		if a, b, c := moved[t[0]], moved[t[1]], moved[t[2]]; a|b|c >= 0 {
			out = append(out, uint32(a), uint32(b), uint32(c))
		}
	}
	return out
}

// appendRuns adds what is left of one curve. To keep a run that crosses a closed curve's start in one piece, it rotates that
// curve's part of rows and moved.
func appendRuns(curves []geometry.Curve, c geometry.Curve, rows, moved []int32, split bool) []geometry.Curve {
	own := moved[c.Start : c.Start+c.Count]
	first, kept, gap := int32(-1), int32(0), -1
	for i, to := range own {
		if to < 0 {
			gap = i
		} else if kept++; first < 0 {
			first = to
		}
	}
	if kept > 0 && gap < 0 {
		return append(curves, geometry.Curve{Start: first, Count: kept, Closed: c.Closed})
	}
	if kept == 0 || !split {
		return curves
	}
	from := 0
	if c.Closed && own[0] >= 0 {
		from = gap + 1
	}
	run := geometry.Curve{Start: first}
	for step := range len(own) + 1 {
		if i := (from + step) % len(own); step < len(own) && own[i] >= 0 {
			own[i] = run.Start + run.Count
			rows[own[i]] = c.Start + int32(i)
			run.Count++
			continue
		}
		if run.Count > 1 {
			curves = append(curves, run)
		}
		run = geometry.Curve{Start: run.Start + run.Count}
	}
	return curves
}
