package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
)

type materialOut struct {
	Material *material.Material `port:"material" doc:"Holds the material, for an output or for geometry.material."`
}

var _ = add(graph.WithPorts(graph.Define("material", "Creates a material from a shader, values for the shader's properties, and a blend mode.",
	func(c *graph.Context, in shading.Spec) (materialOut, error) {
		m, err := shading.Build(c, in)
		return materialOut{m}, err
	}), shading.Signature), "texture", "shader", "color", "colour", "pbr", "principled bsdf", "emission", "glow", "metal")
