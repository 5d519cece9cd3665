package nodes

import (
	"context"

	"github.com/procgen/procgen/internal/materials"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/material"
)

type materialOut struct {
	Material *material.Material `port:"material" doc:"For an output, or for geometry.material."`
}

var _ = add(node.Define("material", "Says how a surface is drawn: a shader, values for its properties, and a blend.",
	func(r *node.Run, in materials.Spec) (materialOut, error) {
		m, err := materials.Build(r, in)
		return materialOut{m}, err
	}).WithSignature(func(_ context.Context, files map[string]node.File) (node.Signature, error) {
	return materials.Signature(files)
}))
