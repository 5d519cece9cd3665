package editor

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

const (
	maxCheckpoints    = 64
	checkpointMemory  = 512 << 20
	checkpointSpacing = 0.25 // seconds, at the closest
	longestStride     = 0.1  // seconds of work between two calls of player.between
)

// A player is a generator that can go to any time quickly.
type player struct {
	*procgen.Generator
	engine  *procgen.Engine
	program *procgen.Program
	in      *eval.Instance
	sweep   bool

	// exact is false while its simulations hold state from other values, which happens just after an edit.
	exact       bool
	checkpoints []*procgen.Snapshot // all exact, by time
	spacing     float64

	steps    int     // simulated so far
	stepCost float64 // seconds that one recent step took

	between func() error // if it is set, a seek calls it on the way
}

// internals returns the implementation behind the public Engine.
func internals(e *procgen.Engine) *engine.Engine { return (*engine.Engine)(e) }

func newPlayer(e *procgen.Engine, program *procgen.Program, seed int32, shown string) (*player, error) {
	g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: seed, Node: shown, Timed: true})
	if err != nil {
		return nil, err
	}
	return &player{Generator: g, engine: e, program: program, in: (*engine.Generator)(g).Instance(), exact: true, spacing: checkpointSpacing}, nil
}

// takeOver continues another player's simulations, if they are the same ones.
func (p *player) takeOver(other *player) bool {
	if !p.in.Stateful() || !(*engine.Generator)(p.Generator).TakeOver((*engine.Generator)(other.Generator)) {
		return false
	}
	p.exact = false
	return true
}

func (p *player) setSweep(on bool) {
	if on != p.sweep {
		p.sweep, p.checkpoints, p.exact = on, nil, !p.in.Stateful()
		p.Teleport(p.transformAt(p.Time()))
	}
}

// transformAt returns the generator's transform, which is at the origin or on a horizontal figure of eight.
func (p *player) transformAt(t float64) vec.Mat4 {
	const period, length, breadth = 4, 2, 0.8 // seconds, and metres from the middle
	m := vec.Identity()
	if angle := 2 * math.Pi * t / period; p.sweep {
		m[12], m[14] = float32(length*math.Sin(angle)), float32(breadth*math.Sin(2*angle))
	}
	return m
}

func (p *player) stepAt(t float64) int64 { return operator.WholeSteps(t * p.program.StepRate()) }

// nearestStep moves a time to the nearest step of a simulation, unless that is in the next pass of the loop.
// The page shows times rounded, so typing one that it has shown must give the same step again.
func (p *player) nearestStep(t float64) float64 {
	rate, loop := p.program.StepRate(), p.program.Loop()
	nearest := math.Round(t*rate) / rate
	if !p.in.Stateful() || loop > 0 && math.Floor((nearest+operator.Slack/rate)/loop) > math.Floor(t/loop) {
		return t
	}
	return nearest
}

// replayCost estimates how long simulating again up to the current time would take.
func (p *player) replayCost() time.Duration {
	return time.Duration(p.stepCost * float64(p.in.Moment.Step-p.in.Moment.First) * float64(time.Second))
}

// seek goes to a time exactly, from the nearest checkpoint before it or from the start.
func (p *player) seek(ctx context.Context, t float64) error {
	if !p.in.Stateful() {
		return p.play(ctx, t)
	}
	var nearest *procgen.Snapshot
	for _, checkpoint := range p.checkpoints {
		if p.stepAt(checkpoint.Time) <= p.stepAt(t) {
			nearest = checkpoint
		}
	}
	switch onTheWay := p.exact && p.in.Started() && p.stepAt(p.Time()) <= p.stepAt(t); {
	case onTheWay && (nearest == nil || nearest.Time <= p.Time()):
	case nearest != nil:
		p.Teleport(p.transformAt(nearest.Time))
		if err := p.Restore(ctx, nearest); err != nil {
			return err
		}
	default:
		p.Teleport(p.transformAt(0))
		p.in.Restart()
		p.Restart()
	}
	p.exact = true
	return p.play(ctx, t)
}

// play advances from the current time, and saves checkpoints on the way.
func (p *player) play(ctx context.Context, t float64) error {
	if !p.in.Stateful() {
		p.SetTransform(p.transformAt(t))
		return p.Seek(ctx, t)
	}
	if _, err := p.Steps(t); err != nil {
		return err
	}
	for next := p.Time(); ; {
		p.SetTransform(p.transformAt(next))
		began, from := time.Now(), p.in.Moment.Step
		if !p.in.Started() {
			from = p.in.Moment.First
		}
		if err := p.Seek(ctx, next); err != nil {
			return err
		}
		if err := p.engine.Wait(); err != nil { // so that a solver on the GPU is timed too
			return err
		}
		if taken := p.in.Moment.Step - from; taken > 0 {
			p.steps, p.stepCost = p.steps+int(taken), time.Since(began).Seconds()/float64(taken)
		}
		if err := p.keepCheckpoint(ctx); err != nil {
			return err
		}
		if p.stepAt(next) >= p.stepAt(t) {
			return nil
		}
		if p.between != nil {
			if err := p.between(); err != nil {
				return err
			}
		}
		stride := int64(1) // in a sweep, so that the path does not depend on the frame rate
		if !p.sweep && p.stepCost > 0 {
			stride = max(min(p.stepAt(checkpointSpacing), int64(longestStride/p.stepCost)), 1)
		}
		next = float64(min(p.stepAt(next)+stride, p.stepAt(t))) / p.program.StepRate()
	}
}

// keepCheckpoint saves the current state if it is far enough past the last checkpoint. When there are too many, it drops every other one.
func (p *player) keepCheckpoint(ctx context.Context) error {
	room := int(min(maxCheckpoints, checkpointMemory/max(p.in.Held(), 1)))
	if n := len(p.checkpoints); !p.exact || room < 2 || n > 0 && p.stepAt(p.Time()) < max(p.stepAt(p.checkpoints[n-1].Time+p.spacing), p.stepAt(p.checkpoints[n-1].Time)+1) {
		return nil
	}
	checkpoint, err := p.Save(ctx)
	if err != nil {
		return err
	}
	if p.checkpoints = append(p.checkpoints, checkpoint); len(p.checkpoints) > room {
		kept := false
		p.checkpoints = slices.DeleteFunc(p.checkpoints, func(*procgen.Snapshot) bool {
			kept = !kept
			return !kept
		})
		p.spacing *= 2
	}
	return nil
}
