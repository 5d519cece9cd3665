package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/render/texturing"
	"github.com/procgen/procgen/material"
)

type imageBakeIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh, whose UV charts should not overlap."`
	Value    field.Any         `port:"value" default:"\"@color\"" doc:"Gives the value at each texel, where the mesh's attributes are interpolated."`
	texturing.Settings
}

type imageOut struct {
	Image *material.Image `port:"image" doc:"Holds the image, for a material's texture or for an image output."`
}

var _ = add(graph.Define("image.bake", "Bakes a field into an image across a mesh's UVs, such as a colour, normal or occlusion map.",
	func(c *graph.Context, in imageBakeIn) (imageOut, error) {
		image, err := texturing.Bake(c, "geometry", in.Geometry, in.Value, in.Settings)
		return imageOut{image}, err
	}), "bake texture", "texture", "maps baker", "normal map", "ambient occlusion")
