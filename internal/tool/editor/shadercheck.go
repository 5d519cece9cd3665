package editor

import (
	"context"
	"slices"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/wgsl"
)

// A shaderChecker compiles the shaders that the preview may not compile itself. Those are the solvers that no output
// needs, and all materials, because a material is compiled only when something is drawn with it.
type shaderChecker struct {
	passed digest.Key // the nodes and files that last had no problem, so that dragging a slider compiles nothing
}

func (c *shaderChecker) check(ctx context.Context, engine *procgen.Engine, g *program.Graph) diag.List {
	needed := map[*program.Node]bool{}
	for _, t := range g.Plan(g.Outputs).Tasks {
		needed[t.Node] = true
	}
	var plans []*program.Plan
	var content digest.Builder
	for _, body := range append(g.Inlines(), g) {
		var unchecked []*program.Node
		for _, n := range body.Nodes {
			if names := shadersOf(n); len(names) > 0 && (!needed[n] || n.Type.Name == "material") {
				unchecked, content = append(unchecked, n), content.Text(n.Name).Text(strings.Join(names, " "))
			}
		}
		if len(unchecked) > 0 {
			plans = append(plans, body.Plan(nil, unchecked...))
		}
	}
	files := g.File.Package().Files()
	slices.SortFunc(files, func(a, b *assets.File) int { return strings.Compare(a.Name, b.Name) })
	for _, file := range files {
		if file != g.File {
			content = content.Key(file.Key)
		}
	}
	if len(plans) == 0 || content.Sum() == c.passed {
		return nil
	}
	var problems diag.List
	for _, plan := range plans {
		problems = append(problems, internals(engine).Try(ctx, plan)...)
	}
	if len(problems) == 0 {
		c.passed = content.Sum()
	}
	return problems
}

// shadersOf returns the shaders and material files that a node names.
func shadersOf(n *program.Node) (names []string) {
	if n.Type == nil {
		return nil
	}
	for _, port := range n.Type.Inputs.Members {
		if name, ok := namedFile(n, &port); ok && name != "" && !strings.HasPrefix(name, wgsl.BuiltinPrefix) && takesWGSL(port) {
			names = append(names, name)
		}
	}
	return names
}

func takesWGSL(port operator.Port) bool {
	return slices.ContainsFunc(port.Extensions, func(extension string) bool {
		return extension == string(wgsl.Material) || extension == string(wgsl.Solver) || extension == ".material"
	})
}
