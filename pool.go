package procgen

import (
	"context"
	"errors"

	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/vec"
)

// ErrCeiling is the error of a new generator that Options.MaxGenerators has no room for.
var ErrCeiling = errors.New("the engine has as many generators as MaxGenerators allows")

// A Pool plays many short-lived generators of one Program, such as impacts, and uses the finished ones again with the
// memory that they have. It may be used from one goroutine at a time.
type Pool struct {
	program       *Program
	playing, idle []*Generator
}

// NewPool returns an empty pool.
func (p *Program) NewPool() *Pool { return &Pool{program: p} }

// Spawn plays a generator at a place, from time 0 and with default inputs and controls. The host may use it until it has
// left Playing, but must not close it.
func (p *Pool) Spawn(place vec.Mat4, seed int32) (*Generator, error) {
	var g *Generator
	if last := len(p.idle) - 1; last >= 0 {
		if !p.idle[last].enlist() {
			return nil, ErrCeiling
		}
		g, p.idle = p.idle[last], p.idle[:last]
	} else {
		var err error
		if g, err = p.program.NewGenerator(GeneratorOptions{Seed: seed}); err != nil {
			return nil, err
		}
	}
	g.SetSeed(seed)
	g.Teleport(place)
	p.playing = append(p.playing, g)
	return g, nil
}

// Advance advances every generator, and takes back those that have finished, unless the graph's end is "keep" and
// they have not been stopped. One that fails is closed, and the others play on.
func (p *Pool) Advance(ctx context.Context, seconds float64) error {
	if err := checkSeconds(seconds); err != nil {
		return err
	}
	var faults []error
	playing := p.playing[:0]
	for _, g := range p.playing {
		err := g.Advance(ctx, seconds)
		if err != nil {
			faults = append(faults, err)
		}
		switch m := &g.in.Moment; {
		case err != nil && ctx.Err() == nil:
			g.Close()
		case err == nil && g.Finished() && (!m.Keep || m.Playing.Stopped):
			g.retire()
			p.idle = append(p.idle, g)
		default:
			playing = append(playing, g)
		}
	}
	clear(p.playing[len(playing):])
	p.playing = playing
	return errors.Join(faults...)
}

// Playing returns the generators to draw, oldest first. The list is valid until the pool's next call.
func (p *Pool) Playing() []*Generator { return p.playing }

// Close closes every generator.
func (p *Pool) Close() {
	for _, g := range append(p.playing, p.idle...) {
		g.Close()
	}
	p.playing, p.idle = nil, nil
}

// enlist counts the generator toward the engine's ceiling, or counts the refusal.
func (g *Generator) enlist() bool {
	ceiling := &g.program.engine.runtime.Env.Generators
	if g.share = ceiling.Exchange(g.share, 1); g.share == 0 {
		ceiling.Refused.Add(1)
	}
	return g.share > 0
}

func (g *Generator) discharge() {
	g.share = g.program.engine.runtime.Env.Generators.Exchange(g.share, 0)
}

// retire makes the generator as good as new, and frees its share of both ceilings.
func (g *Generator) retire() {
	g.Restart()
	g.in.ResetInputs()
	clear(g.options.Inputs)
	g.in.Moment.Playing, g.playback = node.AsAuthored(), playback{timeScale: 1, seed: g.seed}
	g.discharge()
}
