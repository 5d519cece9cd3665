// Package unwrap cuts a mesh into charts, flattens them, and packs them into the unit square.
package unwrap

import (
	"cmp"
	"errors"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Options are the choices of Unwrap.
type Options struct {
	Attribute  string
	Resolution int     // texels along a side of the square
	Padding    float64 // the least texels between two charts. Half as many are left at the square's edge.
	Angle      float64 // a sharper edge parts two charts
	Stretch    float64 // the most that lengths in a chart may change, as the root mean square of a fraction
}

// A Layout describes the result.
type Layout struct {
	Charts   int
	Coverage float64 // the fraction of the square that triangles cover
}

// ErrCrowded says that the padding alone would fill the square.
var ErrCrowded = errors.New("the charts do not fit with this padding; raise the resolution, or lower the padding")

// Unwrap returns g with texture coordinates in which no two triangles overlap, none is mirrored, and all charts have the same
// texel density. It splits points along the seams, and a polygon only if it cannot be flattened whole.
func Unwrap(b table.Budget, g geometry.Geometry, o Options) (geometry.Geometry, Layout, error) {
	if len(g.Triangles) == 0 {
		return g, Layout{}, nil
	}
	if err := b.Reserve(200*float64(len(g.Triangles)) + float64(g.Count)*float64(table.PointBytes(g.Attributes))); err != nil {
		return g, Layout{}, err
	}
	s := newSurface(g.Fitted(), o)
	charts, err := s.charts(b, s.regions())
	if err == nil {
		charts, err = s.merge(b, charts)
	}
	if err != nil {
		return g, Layout{}, err
	}
	best, err := s.arrange(b, charts)
	if err != nil {
		return g, Layout{}, err
	}
	uv, labels := make([]vec.Vec2, len(g.Triangles)), make([]int32, len(g.Triangles)/3)
	for k, c := range best.charts {
		for i, t := range c.triangles {
			labels[t] = int32(k)
			for corner, v := range c.corners[3*i:][:3] {
				p := best.place(k, c.at[v])
				uv[3*int(t)+corner] = vec.Vec2{float32(real(p)), float32(1 - imag(p))} // v runs down the image
			}
		}
	}
	return splitFaces(table.WithCorners(g, o.Attribute, geometry.ColumnOf(uv)), labels), Layout{len(best.charts), best.coverage()}, nil
}

// arrange packs the charts. While they fill the square badly, it cuts those that waste the most room, and tries again.
func (s *surface) arrange(b table.Budget, charts []*chart) (*atlas, error) {
	best, err := pack(b, charts, s.Options)
	if err != nil {
		return nil, err
	}
	var area, flat float64
	for _, c := range charts {
		if area += c.area; c.stretch < 0.005 {
			flat += c.area
		}
	}
	enough := 0.6 + 0.17*flat/area // More seams are not worth it beyond this. Curved charts have ragged outlines.
	for round := 0; round < 4 && best.coverage() < enough; round++ {
		waste := func(c *chart) float64 { return c.box() - 0.75*c.area + 0.1*real(c.size)*real(c.size) }
		order := slices.SortedStableFunc(slices.Values(charts), func(a, b *chart) int { return cmp.Compare(waste(b), waste(a)) })
		var parts [][]int32
		charts = nil
		for _, c := range order {
			if len(parts) < 8<<round && waste(c) > max(0.01*area, waste(order[0])/3) {
				if halves := s.halve(c.triangles, s.patches, s.polygons); halves != nil {
					parts = append(parts, halves...)
					continue
				}
			}
			charts = append(charts, c)
		}
		if parts == nil {
			break
		}
		more, err := s.charts(b, parts)
		if err != nil {
			return nil, err
		}
		charts = append(charts, more...)
		if next, err := pack(b, charts, s.Options); err == nil && next.coverage() > best.coverage()+0.015 {
			best = next
		} else if err != nil && !errors.Is(err, ErrCrowded) {
			return nil, err
		}
	}
	return best.shuffle(b, enough)
}

// splitFaces gives each part of a polygon that lies in its own chart a polygon of its own.
func splitFaces(g geometry.Geometry, charts []int32) geometry.Geometry {
	if g = g.Fitted(); g.Faces == nil {
		return g
	}
	faces, rows := slices.Clone(g.Faces), table.Rows(g.FaceCount())
	home, parts := slices.Repeat([]int32{-1}, len(rows)), map[[2]int32]uint32{}
	for t, face := range g.Faces {
		if home[face] < 0 {
			home[face] = charts[t]
		} else if key := [2]int32{int32(face), charts[t]}; home[face] != charts[t] {
			if _, ok := parts[key]; !ok {
				parts[key], rows = uint32(len(rows)), append(rows, int32(face))
			}
			faces[t] = parts[key]
		}
	}
	if len(parts) == 0 {
		return g
	}
	g.FaceAttributes, g.Faces = table.Gather(table.FaceTable(g), rows).Attributes, faces
	return table.SplitFaces(g)
}
