package nodes

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/erosion"
	"github.com/procgen/procgen/internal/geom/meshes"
)

type meshErodeIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes a mesh.grid that has been given heights. Water leaves it on all four sides."`
	Iterations int               `port:"iterations" default:"50" range:"0..100000" slider:"0..200" doc:"Sets how long the erosion lasts. More iterations cut deeper and wider valleys."`
	Seed       graph.Seed        `port:"seed" doc:"Varies the courses of the streams."`
	Strength   field.Float       `port:"strength" default:"1" range:"0..100" slider:"0..3" doc:"Sets how easily water cuts the ground at each point. Use less for hard rock. With 0, there are only landslides."`
	Deposition float32           `port:"deposition" default:"1" range:"0..100" slider:"0..4" doc:"Sets how much sediment settles on gentle slopes and in hollows. With 0, the rivers carry it all away."`
	TalusAngle float32           `port:"talusAngle" default:"0.7" range:"0..1.57" doc:"Sets the steepest slope that does not slide, in radians."`
	Mask       field.Float       `port:"mask" default:"1" slider:"0..1" doc:"Blends from the original height at 0 to the eroded height at 1."`
}

var _ = add(graph.Define("mesh.erode", "Carves branching valleys into a terrain by hydraulic and thermal erosion. It writes @flow, which is near 0 on ridges and 1 in the largest river, and @sediment, the depth of the deposits in metres.",
	func(c *graph.Context, in meshErodeIn) (geometryOut, error) {
		g := in.Geometry
		if g.Count == 0 {
			return geometryOut{g}, nil
		}
		fields, err := evalAll(c, g, in.Strength, in.Mask)
		if err = cmp.Or(err, c.Reserve(float64(g.Count)*(erosion.PointBytes+32))); err != nil {
			return geometryOut{}, err
		}
		terrain, err := erosion.TerrainOf(g.Positions(), g.Triangles)
		if err != nil {
			return geometryOut{}, c.Errorf("geometry", "%v", err)
		}
		terrain.Strength = make([]float32, g.Count)
		for i, strength := range fields[0].Floats {
			if strength > 0 {
				terrain.Strength[i] = min(strength, 100)
			}
		}
		result, err := erosion.Erode(c, terrain, erosion.Options{
			Iterations: in.Iterations, Deposition: in.Deposition, Talus: float32(math.Tan(float64(in.TalusAngle))), Seed: uint32(in.Seed),
		})
		if err != nil {
			return geometryOut{}, err
		}
		positions := slices.Clone(g.Positions())
		for i, mask := range fields[1].Floats {
			mask = number.Saturate(mask)
			positions[i][1] += mask * (result.Height[i] - positions[i][1])
			result.Sediment[i] *= mask
		}
		g = g.With("P", geometry.ColumnOf(positions))
		g = g.With("flow", geometry.Column{Type: geometry.Float, Floats: result.Flow})
		g = g.With("sediment", geometry.Column{Type: geometry.Float, Floats: result.Sediment})
		return geometryOut{meshes.RecomputeNormals(g)}, nil
	}), "erosion", "terrain", "heightfield erode", "landscape", "river", "mountain")
