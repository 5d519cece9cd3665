package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

type pointsListIn struct {
	Positions []vec.Vec3 `port:"positions" default:"[[0, 0, 0]]" doc:"Lists the positions of the points."`
}

var _ = add(graph.WithHandles(graph.Define("points.list", "Creates points at the given positions, with ids counted from 0.",
	func(_ *graph.Context, in pointsListIn) (geometryOut, error) {
		return geometryOut{geometry.Points(in.Positions)}, nil
	}),
	graph.Handle{Position: "positions"}),
	"add", "positions", "single point")

type pointsCreateIn struct {
	Count int        `port:"count" default:"1" range:"0.." slider:"0..10000" doc:"Sets the number of points."`
	P     field.Vec3 `port:"P" default:"[0, 0, 0]" doc:"Gives each point's position, usually from @index, @count or rand."`
}

var _ = add(graph.WithHandles(graph.Define("points.create", "Creates a number of points, with ids counted from 0, and positions them by a field.",
	func(c *graph.Context, in pointsCreateIn) (geometryOut, error) {
		return geometryResult(c.Set(geometry.Geometry{Count: in.Count}, "P", in.P))
	}),
	graph.Handle{Position: "P"}),
	"point generate", "point cloud", "spiral")

type pointsScatterIn struct {
	Geometry    geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to scatter on."`
	Count       int               `port:"count" default:"100" range:"0.." slider:"0..10000" doc:"Sets how many points to try. Raising it does not move the existing points."`
	Seed        graph.Seed        `port:"seed" doc:"Varies the random result."`
	Density     field.Float       `port:"density" default:"1" slider:"0..1" doc:"Sets the probability that a point is kept. At 0 or less it never is, and at 1 or more it always is."`
	MinDistance field.Float       `port:"minDistance" default:"0" range:"0.." slider:"0..2" doc:"Sets how far each point must be from all the others, in metres. Of two points that are closer than either allows, the later one is removed."`
}

var _ = add(graph.Define("points.scatter", "Scatters points over a mesh, uniformly by area. Each point gets the mesh's attributes at its position.",
	func(c *graph.Context, in pointsScatterIn) (geometryOut, error) {
		surface, err := instances.Realize(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		areas, err := graph.Derived(c, "geometry", func() (points.Areas, error) { return points.NewAreas(c, surface) })
		if err != nil {
			return geometryOut{}, err
		}
		g, err := points.Scatter(c, surface, areas, in.Count, uint32(in.Seed))
		if err != nil {
			return geometryOut{}, err
		}
		if g.Count < in.Count && surface.Count > 0 {
			c.Warnf("geometry", "this has no surface to scatter points on")
		}
		return geometryResult(thin(c, g, in.Density, in.MinDistance, in.Seed))
	}), "distribute points on faces", "random", "spray", "poisson disk", "sample surface")

// thin removes points by chance, and then those that are too close to an earlier one.
func thin(c *graph.Context, g geometry.Geometry, density, minDistance field.Float, seed graph.Seed) (geometry.Geometry, error) {
	if value, constant := field.Constant(density); constant && value[0] >= 1 && isZero(minDistance) {
		return g, nil
	}
	likelihood, err := c.Eval(g, density)
	if err != nil {
		return g, err
	}
	keep := points.Chance(likelihood.Floats, uint32(seed))
	if !isZero(minDistance) {
		distances, err := c.Eval(g, minDistance)
		if err != nil {
			return g, err
		}
		if err := points.Space(c, g.Positions(), keep, distances.Floats); err != nil {
			return g, err
		}
	}
	return table.Filter(c, g, keep, false)
}
