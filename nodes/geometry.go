package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
)

type mergeIn struct {
	Geometry []geometry.Geometry `port:"geometry,required,live,merged" doc:"Lists the geometries to merge, in order."`
}

var _ = add(graph.Define("geometry.merge",
	"Merges geometries, with all of their attributes, materials and instances. Ids stay unique, and do not change when an input's point count does.",
	func(c *graph.Context, in mergeIn) (geometryOut, error) {
		return geometryResult(c.Merge(in.Geometry...))
	}), "join geometry", "combine", "append", "add")

type geometryMaterialIn struct {
	Geometry geometry.Geometry  `port:"geometry,required,live" doc:"Takes the geometry to assign the material to. An instanced mesh that already has a material keeps it."`
	Material *material.Material `port:"material" doc:"Takes the material. Without one, the geometry's own materials are cleared and it uses its output's."`
}

var _ = add(graph.Define("geometry.material", "Assigns a material, which stays with the geometry through merges, instancing and export.",
	func(_ *graph.Context, in geometryMaterialIn) (geometryOut, error) {
		g := in.Geometry.Without(geometry.MaterialIndex)
		if g.Materials = nil; in.Material != nil {
			g.Materials = []*material.Material{in.Material}
		}
		return geometryOut{g}, nil
	}), "set material", "assign material", "shade")

type filterIn struct {
	Geometry    geometry.Geometry `port:"geometry,required,live,pointwise" doc:"Takes the points to filter."`
	Keep        field.Bool        `port:"keep" default:"true" doc:"Is true for the points to keep."`
	SplitCurves bool              `port:"splitCurves" default:"false" doc:"Splits a curve that loses points into shorter curves. Otherwise its remaining points become loose points."`
}

var _ = add(graph.Define("geometry.filter", "Deletes the points that fail a test. The remaining points keep their ids, and a triangle or curve stays only if it loses no point.",
	func(c *graph.Context, in filterIn) (geometryOut, error) {
		if !in.SplitCurves || !graph.Summarize(in.Geometry).Topology {
			return geometryResult(c.Filter(in.Geometry, in.Keep))
		}
		var err error
		if in.Geometry, err = c.Download(in.Geometry); err != nil {
			return geometryOut{}, err
		}
		if in.Geometry.Live != nil {
			return geometryOut{}, c.Errorf("splitCurves", "curves cannot be split while a simulation moves them; filter them before it")
		}
		keep, err := c.Eval(in.Geometry, in.Keep)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(table.Filter(c, in.Geometry, keep.Ints, true))
	}), "delete geometry", "delete points", "blast", "cull", "remove", "mask")
