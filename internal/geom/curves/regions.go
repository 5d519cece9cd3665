package curves

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/planar"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Regions are the areas that closed curves enclose, one for each plane that holds any.
type Regions struct {
	Skipped int // how many curves were left out because they are open or not finite
	source  geometry.Geometry
	planes  []planeRegion
}

type planeRegion struct {
	planar.Plane
	planar.Region
}

// RegionsOf finds what g's curves enclose. A curve that ends where it starts counts as closed. One that is not flat is projected
// on to the plane that fits it best.
func RegionsOf(b table.Budget, g geometry.Geometry) (*Regions, error) {
	type outline struct {
		planar.Plane
		start           int32
		points          []vec.Vec3
		area, magnitude float64
	}
	r := &Regions{source: table.Only(g, "id", "P", "N", "uv", "u", "curve", "distance", "tangent")}
	var outlines []outline
	for _, c := range g.Curves {
		o := outline{start: c.Start, points: g.Positions()[c.Start:][:c.Count]}
		for _, p := range o.points {
			o.magnitude = max(o.magnitude, planar.Magnitude(p))
		}
		if !(o.magnitude <= math.MaxFloat32) || !c.Closed && (c.Count < 2 || float64(o.points[0].Sub(o.points[c.Count-1]).Length()) > planar.Tolerance(o.magnitude)) {
			r.Skipped++
		} else if o.Plane, o.area = planar.FitPlane(o.points); o.area > 0 {
			outlines = append(outlines, o)
		}
	}
	// The larger a curve, the more exact its plane.
	slices.SortStableFunc(outlines, func(a, b outline) int { return cmp.Compare(b.area, a.area) })
	for _, o := range outlines {
		if err := b.Reserve(24 * float64(len(o.points))); err != nil {
			return nil, err
		}
		tolerance, k := planar.Tolerance(o.magnitude), 0
		for ; k < len(r.planes); k++ {
			p := &r.planes[k]
			if !slices.ContainsFunc(o.points, func(v vec.Vec3) bool { return math.Abs(p.Height(v)) > 16*max(tolerance, p.Tolerance) }) {
				break
			}
		}
		if k == len(r.planes) {
			r.planes = append(r.planes, planeRegion{Plane: o.Plane})
		}
		p, loop := &r.planes[k], make(planar.Loop, len(o.points))
		for i, v := range o.points {
			loop[i] = planar.Vertex{Point: p.Project(v), Source: o.start + int32(i)}
		}
		p.Loops, p.Tolerance = append(p.Loops, loop), max(p.Tolerance, tolerance)
	}
	for i, p := range r.planes {
		var err error
		if r.planes[i].Region, err = planar.Enclose(b, p.Loops, p.Tolerance); err != nil {
			return nil, err
		}
	}
	r.source = r.source.With("P", geometry.ColumnOf(g.Positions()))
	return r, nil
}

// position returns where a vertex is in space. It is as far off the plane as the curve point that it came from.
func (r *Regions) position(p *planeRegion, v planar.Vertex) vec.Vec3 {
	source := r.source.Positions()[v.Source]
	if p.Project(source) == v.Point {
		return source
	}
	return p.Lift(v.Point, p.Height(source))
}

// Fill returns a face for each connected part, with the attributes of the curves' points. uv is the position in the plane, in metres.
func (r *Regions) Fill(b table.Budget) (geometry.Geometry, error) {
	var rows []int32
	var positions, normals []vec.Vec3
	var uv []vec.Vec2
	var polygons topology.Polygons
	for k := range r.planes {
		p := &r.planes[k]
		for _, polygon := range p.Polygons() {
			loops := make([][]uint32, len(polygon))
			for i, loop := range polygon {
				for _, v := range loop {
					loops[i], rows = append(loops[i], uint32(len(rows))), append(rows, v.Source)
					positions, normals = append(positions, r.position(p, v)), append(normals, p.Normal())
					uv = append(uv, vec.Vec2{float32(v.X), float32(-v.Y)})
				}
			}
			polygons.Add(loops...)
		}
	}
	if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(r.source.Attributes) + 20}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	g := table.Gather(r.source, rows).With("P", geometry.ColumnOf(positions)).With("N", geometry.ColumnOf(normals)).With("uv", geometry.ColumnOf(uv))
	return topology.Fill(b, g, polygons)
}

// Offset returns the outlines of the regions, grown by a distance. Seen from the front, they run counter-clockwise and their holes
// clockwise. Each point has the attributes of a point that it came from.
func (r *Regions) Offset(b table.Budget, distance float32, round bool) (geometry.Geometry, error) {
	sharpest := planar.Mitre
	if round {
		sharpest = planar.Round
	}
	var rows []int32
	var positions []vec.Vec3
	var curves []geometry.Curve
	for k := range r.planes {
		p := &r.planes[k]
		grown, err := p.Offset(b, float64(distance), sharpest)
		if err != nil {
			return geometry.Geometry{}, err
		}
		for _, loop := range grown.Loops {
			curves = append(curves, geometry.Curve{Start: int32(len(rows)), Count: int32(len(loop)), Closed: true})
			for _, v := range loop {
				rows, positions = append(rows, v.Source), append(positions, r.position(p, v))
			}
		}
	}
	if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(r.source.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	g := table.Gather(r.source, rows).With("P", geometry.ColumnOf(positions))
	g.Curves = curves
	return g, nil
}
