package nodes

import (
	"math"
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

type pointsGridIn struct {
	Size   vec.Vec3 `port:"size" default:"[1, 1, 1]" range:"0.." slider:"0..100" doc:"Sets the distance from the first point to the last along X, Y and Z, in metres."`
	Points vec.Vec3 `port:"points" default:"[10, 1, 10]" range:"0.." slider:"1..100" doc:"Sets the number of points along X, Y and Z."`
}

var _ = add(graph.WithHandles(graph.Define("points.grid", "Creates a 3D grid of points, centred on the origin. The points are ordered in rows along X, and in layers up Y.",
	func(c *graph.Context, in pointsGridIn) (geometryOut, error) {
		return geometryResult(points.Grid(c, in.Size, [3]float64{math.Floor(float64(in.Points[0])), math.Floor(float64(in.Points[1])), math.Floor(float64(in.Points[2]))}))
	}),
	graph.Handle{Shape: "box", Size: "size"}),
	"lattice", "array", "rows")

type pointsInVolumeIn struct {
	Geometry    *geometry.Geometry `port:"geometry" doc:"Takes a closed mesh to fill. Its bounding box then replaces size and center."`
	Shape       string             `port:"shape" default:"box" choices:"box sphere" doc:"Chooses whether to fill the box, or the sphere or ellipsoid that fits inside it."`
	Size        vec.Vec3           `port:"size" default:"[1, 1, 1]" range:"0.." slider:"0..20" doc:"Sets the full size of the box, in metres."`
	Center      vec.Vec3           `port:"center" default:"[0, 0, 0]" doc:"Sets the centre of the box."`
	Distance    field.Float        `port:"distance" default:"-1" doc:"Gives a signed distance field of @P. Points are placed only where it is negative."`
	Count       int                `port:"count" default:"100" range:"0.." slider:"0..10000" doc:"Sets how many points to place inside. Raising it does not move the existing points."`
	Seed        graph.Seed         `port:"seed" doc:"Varies the random result."`
	Density     field.Float        `port:"density" default:"1" slider:"0..1" doc:"Sets the probability that a placed point is kept."`
	MinDistance field.Float        `port:"minDistance" default:"0" range:"0.." slider:"0..2" doc:"Sets how far each point must be from all the others, in metres. Of two points that are closer than either allows, the later one is removed."`
}

var _ = add(graph.WithHandles(graph.Define("points.inVolume", "Scatters points uniformly inside a box, a sphere, a closed mesh or a signed distance field.",
	func(c *graph.Context, in pointsInVolumeIn) (geometryOut, error) {
		distance, err := field.Sampler(in.Distance)
		if err != nil {
			return geometryOut{}, err
		}
		var mesh *spatial.Mesh
		if in.Geometry != nil {
			solid, err := indexedAt(c, "geometry", *in.Geometry)
			if err != nil {
				return geometryOut{}, err
			}
			if solid.Count > 0 && (len(solid.Triangles) == 0 || !solid.closed()) {
				c.Warnf("geometry", "%s", notClosed)
			}
			if len(solid.Triangles) == 0 {
				return geometryOut{}, nil
			}
			box := solid.bounds()
			mesh, in.Center, in.Size = solid.index, box.Min.Lerp(box.Max, 0.5), box.Max.Sub(box.Min)
		}
		shrink := vec.Vec3{2 / max(in.Size[0], 1e-30), 2 / max(in.Size[1], 1e-30), 2 / max(in.Size[2], 1e-30)}
		places, err := points.Fill(c, in.Center, in.Size, in.Count, uint32(in.Seed), func(places []vec.Vec3, values []float32) {
			distance(places, values)
			for i, p := range places {
				if in.Shape == "sphere" && p.Sub(in.Center).Mul(shrink).Length() > 1 || mesh != nil && values[i] < 0 && !mesh.Inside(p) {
					values[i] = 1
				}
			}
		})
		if err != nil {
			return geometryOut{}, err
		}
		if len(places) < in.Count {
			c.Warnf("count", "only %d points landed, because the volume fills almost none of its box", len(places))
		}
		return geometryResult(thin(c, geometry.Points(places), in.Density, in.MinDistance, in.Seed))
	}),
	graph.Handle{Shape: "box", When: when{"shape": "box", "geometry": ""}, Position: "center", Size: "size"},
	graph.Handle{Shape: "sphere", When: when{"shape": "sphere", "geometry": ""}, Position: "center", Size: "size"}),
	"distribute points in volume", "points from volume", "random", "fill", "scatter")

type pointsProjectIn struct {
	Geometry    geometry.Geometry `port:"geometry,required" doc:"Takes the points to move. Their triangles, curves and instances move with them."`
	Target      geometry.Geometry `port:"target,required" doc:"Takes the mesh to project on to."`
	Mode        string            `port:"mode" default:"line" choices:"line ray nearest" doc:"Chooses the method. line casts both ways along direction, ray casts only forward, and nearest finds the closest point on the surface."`
	Direction   field.Vec3        `port:"direction" default:"[0, -1, 0]" doc:"Gives the direction to cast in."`
	MaxDistance float32           `port:"maxDistance" default:"1e18" range:"0..1e30" slider:"0..100" doc:"Sets how far to search, in metres."`
	Attributes  []string          `port:"attributes" doc:"Lists other attributes to copy from the surface, such as N or color."`
}

var _ = add(graph.Define("points.project", "Projects points on to a mesh, by ray casting or by closest point. A point that finds no surface does not move, and its @hit is false.",
	func(c *graph.Context, in pointsProjectIn) (geometryOut, error) {
		surface, err := indexedAt(c, "target", in.Target)
		if err != nil {
			return geometryOut{}, err
		}
		if surface.Count > 0 && len(surface.Triangles) == 0 {
			c.Warnf("target", "%s", noTriangles)
		}
		target, err := chosen(c, surface.Geometry, append([]string{"P"}, in.Attributes...))
		if err != nil {
			return geometryOut{}, err
		}
		if len(target.Triangles) == 0 {
			return allMissed(in.Geometry.With("hit", geometry.NewColumn(geometry.Bool, in.Geometry.Count)), target), nil
		}
		how := points.Projection{BothWays: in.Mode == "line", Reach: in.MaxDistance}
		if in.Mode != "nearest" {
			directions, err := c.Eval(in.Geometry, in.Direction)
			if err != nil {
				return geometryOut{}, err
			}
			how.Directions = directions.Vec3s()
		}
		found, hits, err := points.Project(c, in.Geometry.Positions(), target, surface.index, how)
		if err != nil {
			return geometryOut{}, err
		}
		return overlay(c, in.Geometry.With("hit", geometry.Column{Type: geometry.Bool, Ints: hits}), found, hits)
	}), "ray", "raycast", "shrinkwrap", "sample nearest surface", "snap", "drop")

// chosen returns g's points and triangles with only the attributes that the port attributes names.
func chosen(c *graph.Context, g geometry.Geometry, names []string) (geometry.Geometry, error) {
	out := geometry.Geometry{Count: g.Count, Triangles: g.Triangles}
	for _, name := range names {
		column, ok := g.Lookup(name)
		switch {
		case name == "id" || name == "index" || name == "count" || strings.HasPrefix(name, "#"):
			return out, c.Errorf("attributes", "%q cannot be taken from other geometry; copy it to another name first", name)
		case !ok && g.Count > 0:
			return out, c.Errorf("attributes", "the other geometry has no attribute %q", name)
		case ok:
			out = out.With(name, column)
		}
	}
	return out, nil
}

// allMissed is overlay for a source with nothing to find: g gets zeros for those of its attributes that it lacks.
func allMissed(g, source geometry.Geometry) geometryOut {
	for _, a := range source.Attributes {
		if _, ok := g.Lookup(a.Name); !ok {
			g = g.With(a.Name, geometry.NewColumn(a.Type, g.Count))
		}
	}
	return geometryOut{g}
}

// overlay gives g the attributes of found where hits is not zero. As elsewhere, a new P recomputes N unless N is copied too.
func overlay(c *graph.Context, g, found geometry.Geometry, hits []int32) (_ geometryOut, err error) {
	for _, a := range found.Attributes {
		if g, err = table.Overlay(g, a.Name, a.Column, hits); err != nil {
			return geometryOut{}, c.Errorf("attributes", "%v", err)
		}
	}
	_, moved := found.Stored("P")
	if _, turned := found.Stored("N"); moved && !turned {
		g = meshes.RecomputeNormals(g)
	}
	return geometryOut{g}, nil
}

type pointsSortIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the points to sort. A curve is sorted as a whole, by its first point."`
	Key      field.Float       `port:"key" default:"\"@P.y\"" doc:"Gives the value to sort by, in ascending order. Points with equal keys keep their order. Use rand(0) to shuffle."`
}

var _ = add(graph.Define("points.sort", "Reorders points, which changes their @index. Their ids, triangles and curves are kept.",
	func(c *graph.Context, in pointsSortIn) (geometryOut, error) {
		keys, err := c.Eval(in.Geometry, in.Key)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(table.Sort(c, in.Geometry, keys.Floats))
	}), "sort elements", "order", "shuffle", "reverse")
