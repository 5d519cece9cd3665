package topology

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// ToFaces combines the values at each face's corners by a method: "mean", "min", "max" or "sum".
func (m *Mesh) ToFaces(points geometry.Column, method string) geometry.Column {
	return combine(points, m.Len(), method, func(add func(from, to int32)) {
		for c, point := range m.Points {
			add(int32(point), m.Face[c])
		}
	})
}

// ToPoints combines the values of the faces or edges at each vertex, as ToFaces does. A point that has none gets zero.
func (m *Mesh) ToPoints(values geometry.Column, fromEdges bool, method string) geometry.Column {
	return table.GatherColumn(combine(values, len(m.Vertex), method, func(add func(from, to int32)) {
		if fromEdges {
			for e, edge := range m.Edges {
				add(int32(e), m.From(edge.Corner))
				add(int32(e), m.To(edge.Corner))
			}
			return
		}
		// Triangles also reach the vertices in the middle of a face.
		faces, seenBy := m.Geometry.Faces, make([]int32, len(m.Vertex))
		order := table.Rows(len(m.Geometry.Triangles) / 3)
		if faces != nil {
			_, order = table.Buckets(faces, m.Len())
		}
		for _, k := range order {
			for _, point := range m.Geometry.Triangles[3*k : 3*k+3] {
				if face, v := table.FaceOf(faces, int(k)), m.Vertex[point]; seenBy[v] != face+1 {
					seenBy[v] = face + 1
					add(face, v)
				}
			}
		}
	}), m.Vertex)
}

// combine returns n elements, each made from the values that pairs adds to it.
func combine(values geometry.Column, n int, method string, pairs func(add func(from, to int32))) geometry.Column {
	t, width := values.Type, values.Type.Width()
	totals, counts := make([]float64, n*width), make([]int32, n)
	pairs(func(from, to int32) {
		for k := range width {
			var x float64
			if t >= geometry.Int {
				x = float64(values.Ints[from])
			} else {
				x = float64(values.Floats[int(from)*width+k])
			}
			switch total := &totals[int(to)*width+k]; {
			case counts[to] == 0:
				*total = x
			case method == "min":
				*total = min(*total, x)
			case method == "max":
				*total = max(*total, x)
			default:
				*total += x
			}
		}
		counts[to]++
	})
	if t >= geometry.Int && method == "mean" {
		t = geometry.Float
	} else if t == geometry.Bool && method == "sum" {
		t = geometry.Int
	}
	out := geometry.NewColumn(t, n)
	for i, total := range totals {
		if method == "mean" {
			total /= float64(max(counts[i/width], 1))
		}
		if t >= geometry.Int {
			out.Ints[i] = int32(int64(total))
		} else {
			out.Floats[i] = float32(total)
		}
	}
	return out
}
