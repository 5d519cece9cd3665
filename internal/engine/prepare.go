package engine

import (
	"cmp"
	"context"
	"runtime"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

// PrepareOptions say how a program will be played.
type PrepareOptions struct {
	NoRenderer bool
	Samples    int
	Controls   *Controls
}

// A simulation compiles its kernels in its first steps, even if it spawns nothing until later. So Prepare simulates only those
// steps. It finds what other nodes draw later by evaluating them at times along the timeline, with the simulations standing still.
const (
	preparedSteps = 2
	preparedTimes = 16
	preparedSpan  = 16.0 // seconds, for a graph with no loop and no length

	leastPointBytes = 12 // a position
)

// Prepare compiles the program's kernels and render pipelines, and keeps them until the program is collected.
func (p *Program) Prepare(ctx context.Context, options PrepareOptions) error {
	var retainer *gpu.Retainer
	earlier := p.engine.pipelines()
	env := p.engine.runtime.Env.Rehearsal(func(d *gpu.Device) { retainer = d.Retain() })
	defer func() {
		if env.EndRehearsal(); retainer != nil {
			retainer.Stop()
			runtime.AddCleanup(p, (*gpu.Retainer).Release, retainer)
		}
	}()
	e := *p.engine
	e.runtime = e.runtime.Background(env)
	r := rehearsal{program: &Program{engine: &e, graph: p.graph, plan: p.plan, file: p.file}, controls: options.Controls}
	g, err := r.program.newGenerator(GeneratorOptions{})
	if err != nil {
		return err
	}
	defer g.Close()
	if !options.NoRenderer {
		g.BuildAhead(p.engine.StartOpening(ctx))
		device, err := env.Device()
		if err == nil {
			r.compiler, err = render.NewCompiler(device, options.Samples)
		}
		if err != nil {
			return err
		}
		defer r.compiler.Close()
	}
	if err := r.playAlone(ctx, g); err != nil {
		return err
	}
	if err := r.playInPool(ctx); err != nil {
		return err
	}
	if device := env.Opened(); device != nil {
		return cmp.Or(device.AwaitPipelines(earlier), device.Flush())
	}
	return nil
}

// A rehearsal plays a program just far enough to compile it.
type rehearsal struct {
	program  *Program
	controls *Controls
	compiler *render.Compiler // nil if nothing is to be drawn
}

func (r *rehearsal) playAlone(ctx context.Context, g *Generator) error {
	defer g.Close() // The pool's rehearsal can then have its memory.
	if err := r.play(ctx, g); err != nil || r.compiler == nil {
		return err
	}
	return cmp.Or(r.compiler.AddOthers(ctx, g.allMaterials(ctx)), ctx.Err())
}

func (r *rehearsal) playInPool(ctx context.Context) error {
	pool := r.program.NewPool()
	defer pool.Close()
	if pool.table == nil {
		return nil
	}
	g, err := pool.Spawn(vec.Identity(), 0)
	if err != nil {
		return err
	}
	return r.play(ctx, g)
}

func (r *rehearsal) play(ctx context.Context, g *Generator) error {
	if r.controls != nil {
		if err := g.SetControls(*r.controls); err != nil {
			return err
		}
	}
	g.composer.KeepEmpty = true
	for step, take := 0, g.in.Start; step <= preparedSteps; step, take = step+1, g.in.Step { // There is no prewarm.
		if err := take(ctx); err != nil {
			return err
		}
		f, err := show(ctx, g)
		if err == nil {
			err = r.compile(ctx, g, f)
		}
		if err != nil {
			return err
		}
	}
	m := &g.in.Moment
	span := cmp.Or(max(m.Loop, m.Length), preparedSpan)
	for i := range preparedTimes {
		g.in.Jump(operator.WholeSteps(span * m.Rate * (float64(i) + 0.5) / preparedTimes))
		// A node may fail here only because the simulations have not kept up. If it really fails, playing will say so.
		if f, err := show(ctx, g); err == nil {
			if err := r.compile(ctx, g, f); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// show computes a generator's frame and its events.
func show(ctx context.Context, g *Generator) (*frame.Frame, error) {
	f, err := g.composer.Frame(ctx, vec.Identity())
	if err == nil && g.composer.HasEvents() {
		err = g.composer.Observe(ctx)
	}
	return f, err
}

func (r *rehearsal) compile(ctx context.Context, g *Generator, f *frame.Frame) error {
	if r.compiler == nil {
		return nil
	}
	if err := r.compiler.AddVolumes(ctx, f.Volumes); err != nil {
		return err
	}
	return r.compiler.Add(ctx, f.Draws, int(g.in.Held()/leastPointBytes))
}
