package engine

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Check returns every error and warning that Load would find in a graph. It also evaluates all the nodes at the start time with
// default inputs, and reports their problems. If it can open a GPU, it compiles the shaders too.
func (e *Engine) Check(ctx context.Context, name string) diag.List {
	file, err := e.open(name)
	return e.check(ctx, file, err)
}

// CheckFS is like Check, but reads from a file system that holds the graph's package.
func (e *Engine) CheckFS(ctx context.Context, fsys fs.FS, name string) diag.List {
	file, err := e.openFS(fsys, "", name)
	return e.check(ctx, file, err)
}

func (e *Engine) check(ctx context.Context, file *assets.File, err error) diag.List {
	if err != nil {
		return diag.From(err, diag.Span{})
	}
	g, problems := program.Compile(ctx, e.registry, file)
	if g.Stage == nil {
		return problems
	}
	defer e.runtime.Cache.Forget(g.Load)
	return append(problems, e.Try(ctx, g.Plan(g.Outputs, append(parts(g), g.Nodes...)...))...).Sorted()
}

// Try evaluates all of a plan at its start time, and compiles its shaders.
func (e *Engine) Try(ctx context.Context, plan *program.Plan) (problems diag.List) {
	trial, earlier := e.runtime.New(plan, 0), e.pipelines()
	defer trial.Close()
	trial.Trial, trial.Moment.Place = true, vec.Identity()
	note := func(err error) {
		if !errors.Is(err, eval.ErrUpstream) {
			problems = append(problems, diag.From(err, diag.Span{})...)
		}
	}
	if steps := -trial.Moment.First; trial.Stateful() && steps > e.options.MaxSteps {
		note(plan.Graph.File.Source().Span(0, 0).Errorf("the prewarm is too long: %w", e.tooFar(steps)))
	}
	note(trial.Start(ctx))
	note(trial.Evaluate(ctx, plan.Tasks...))
	if device := e.runtime.Env.Opened(); device != nil {
		problems = append(problems, diag.From(device.AwaitPipelines(earlier), plan.Graph.File.Source().Span(0, 0))...)
	}
	return slices.Concat(problems, trial.Warnings(), e.checkShaders(trial))
}

func (e *Engine) checkShaders(trial *eval.Instance) (problems diag.List) {
	done := map[uint64]bool{}
	trial.Results(func(t *program.Task, value any) {
		// A solver is compiled as it is evaluated, if there is a GPU.
		if t.Role == program.RoleRun && t.Node.Type.Name == "sim.shader" {
			if _, err := e.runtime.Env.Device(); err != nil {
				problems = append(problems, t.Node.At.Warnf("the solver's WGSL has not been checked").Notef("%v", err))
			}
		}
		m, _ := value.(*material.Material)
		if m == nil || done[m.Shader.Version] || t.Role != program.RoleRun {
			return
		}
		done[m.Shader.Version] = true
		device, _ := e.runtime.Env.Device() // With none, the WGSL is still parsed and its types are checked.
		problems = append(problems, diag.From(render.Check(device, m.Shader), t.Node.At)...)
	})
	return problems
}
