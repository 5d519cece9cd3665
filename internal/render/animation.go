package render

import (
	"slices"

	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/material"
)

// ReadsTime reports whether a shader may read scene.time, under any name for the scene.
func ReadsTime(shader *material.Shader) bool {
	m, err := ast.Parse(shader.Code)
	return err == nil && slices.ContainsFunc(slices.Collect(m.Expressions()), func(e *ast.Expr) bool { return e.Kind == ast.Member && e.Text == "time" })
}
