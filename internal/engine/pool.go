package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/engine/compose"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// ErrCeiling is the error of a new generator that Options.MaxGenerators has no room for.
var ErrCeiling = errors.New("the engine has as many generators as MaxGenerators allows")

// A Pool plays many generators of one Program, and reuses the finished ones. Each is a row of the pool's table, unless its graph
// or its size makes it play alone. The rows only queue their steps and their packing, which then run in one pass for each emitter.
type Pool struct {
	program       *Program
	table         *eval.Table // nil if every generator plays alone
	composers     compose.Pool
	playing, idle []*Generator
	frames        []*frame.Frame
	farewells     []frame.Frame // the events of the generators that have finished since the last frames
	delivered     []frame.Frame // those that the last frames held

	// The call in progress.
	ctx     context.Context //nolint:containedctx // A closure would allocate.
	seconds float64
	merged  bool
	peeking bool
	tasks   []task // by playing
	job     func(p *Pool, g *Generator, t *task, beside bool) (done bool)
	inLane  func(lane, _ int)
	lanes   int
}

// A task is one generator's part in a call of the pool.
type task struct {
	err   error
	frame *frame.Frame
	left  bool // the latest job must be done for it by the pool's own goroutine

	// For Advance.
	planned, arrived, finished bool
	broken                     bool // a step has failed part of the way through
	target                     int64
	fraction                   float64
}

// NewPool returns an empty pool.
func (p *Program) NewPool() *Pool {
	pool := &Pool{program: p, table: p.engine.runtime.NewTable(p.plan()), composers: compose.Pool{Memory: p.engine.options.Memory}}
	if pool.table != nil {
		pool.table.Prepare = pool.composers.Prepare
	}
	pool.inLane = pool.runLane
	return pool
}

// Spawn plays a generator with a transform and a seed, from time 0 and with default inputs and controls.
func (p *Pool) Spawn(place vec.Mat4, seed int32) (*Generator, error) {
	var g *Generator
	if i := len(p.idle) - 1; i >= 0 {
		// One that plays alone keeps more of its evaluated graph if it had the same seed.
		if p.idle[i].in.Alone() {
			i = max(slices.IndexFunc(p.idle, func(g *Generator) bool { return g.seed == seed }), 0)
		}
		if g = p.idle[i]; !g.enlist() {
			return nil, ErrCeiling
		}
		p.idle = slices.Delete(p.idle, i, i+1)
	} else {
		var err error
		if g, err = p.program.NewGenerator(GeneratorOptions{Seed: seed}); err != nil {
			return nil, err
		}
	}
	if g.program == p.program {
		g.in.Join(p.table)
	}
	g.SetSeed(seed)
	g.Teleport(place)
	p.playing = append(p.playing, g)
	return g, nil
}

// begin readies a call.
func (p *Pool) begin(ctx context.Context, advancing bool) {
	p.composers.Defer(advancing)
	p.ctx, p.tasks = ctx, slices.Grow(p.tasks[:0], len(p.playing))[:len(p.playing)]
	clear(p.tasks)
}

// end finishes a call, and returns every error.
func (p *Pool) end(flushed error) error {
	p.composers.Resume()
	p.ctx = nil
	var faults []error
	for i := range p.tasks {
		if err := p.tasks[i].err; err != nil {
			faults = append(faults, err)
		}
	}
	return errors.Join(errors.Join(faults...), flushed)
}

// each does a job for every generator that has not failed. The job is first tried on all cores, beside other generators.
// Where it needs more of the table than its queues, it reports that it is not done, and is called again by this goroutine alone.
func (p *Pool) each(job func(p *Pool, g *Generator, t *task, beside bool) (done bool)) {
	perLane := 48 // rows, for which it is worth waking a core
	if p.table == nil {
		perLane = 8
	}
	p.job, p.lanes = job, min(len(p.playing)/perLane+1, batch.MaxLanes, runtime.GOMAXPROCS(0))
	if p.program.engine.options.MaxParticles > 0 {
		p.lanes = 0 // The order decides who meets the ceiling.
	}
	parallel.For(p.lanes, 1, p.inLane)
	for i, g := range p.playing {
		if t := &p.tasks[i]; t.err == nil && (t.left || p.lanes == 0) {
			job(p, g, t, false)
		}
	}
}

func (p *Pool) runLane(lane, _ int) {
	for i := lane * len(p.playing) / p.lanes; i < (lane+1)*len(p.playing)/p.lanes; i++ {
		if g, t := p.playing[i], &p.tasks[i]; t.err == nil {
			g.in.Moment.Lane = lane
			t.left = !p.job(p, g, t, true)
		}
	}
}

// alone reports that the generator uses nothing of a pool's.
func (g *Generator) alone() bool { return g.in.Alone() && !g.composer.InGroup() }

// Advance advances every generator, and takes back those that have finished. One that fails is closed, and the others play on.
func (p *Pool) Advance(ctx context.Context, seconds float64) error {
	if err := errors.Join(checkSeconds(seconds), ctx.Err()); err != nil {
		return err
	}
	p.begin(ctx, true)
	p.seconds = seconds
	// Every row takes one step, and those steps run together, until none has any left.
	// The events of the last step are left on their way, so that the host need not wait for the GPU here.
	flushed := p.startSpawned()
	for more := true; more && flushed == nil; {
		flushed = p.table.Receive()
		p.each((*Pool).step)
		flushed, more = cmp.Or(flushed, p.table.Flush()), slices.ContainsFunc(p.tasks, func(t task) bool { return t.err == nil && !t.arrived })
	}
	faults := p.end(flushed)
	playing := p.playing[:0]
	for i, g := range p.playing {
		switch t := &p.tasks[i]; {
		case t.err != nil && (ctx.Err() == nil || t.broken):
			g.Close()
		case t.finished:
			p.keepEvents(g)
			g.retire()
			p.idle = append(p.idle, g)
		default:
			playing = append(playing, g)
		}
	}
	clear(p.playing[len(playing):])
	p.playing = playing
	return faults
}

// step is the job that takes a row one step toward the end of an advance, or a generator that plays alone all the way.
func (p *Pool) step(g *Generator, t *task, beside bool) (done bool) {
	switch {
	case t.arrived:
		return true
	case !t.planned && g.alone():
		t.err, t.arrived = g.Advance(p.ctx, p.seconds), true
	case beside && (!g.in.Settled() || !g.in.OnlyQueues() || g.composer.HasEvents() && !g.composer.OnlyQueues(p.ctx, true)):
		return false
	default:
		t.err = p.stepRow(g, t)
	}
	if m := &g.in.Moment; t.arrived && t.err == nil {
		t.finished = (!m.Keep || m.Playing.Stopped) && g.Finished()
	}
	return true
}

func (p *Pool) stepRow(g *Generator, t *task) (err error) {
	if !t.planned {
		if t.target, t.fraction, err = g.planAdvance(p.seconds); err == nil {
			err = g.ready(p.ctx)
		}
		t.planned = true
		g.composer.KeepEvents()
	}
	if err == nil && g.step < t.target {
		// A generator that fails is closed, so it needs none of takeStep's cleaning up, which would touch the table.
		if err = p.ctx.Err(); err == nil {
			err = g.simulateStep(p.ctx, t.target)
			t.broken = err != nil
		}
		if err == nil && g.composer.HasEvents() {
			err = g.composer.Observe(p.ctx)
		}
	}
	if t.arrived = err == nil && g.step >= t.target; t.arrived {
		g.fraction = t.fraction
	}
	return err
}

// mostFarewells bounds the finished generators whose events wait for a host that takes no frames.
const mostFarewells = 1 << 12

// keepEvents saves the events of a finished generator for the next frames.
func (p *Pool) keepEvents(g *Generator) {
	events := g.composer.TakeEvents()
	if len(events) == 0 {
		return
	}
	if len(p.farewells) >= max(mostFarewells, 2*len(p.playing)) {
		p.farewells = slices.Delete(p.farewells, 0, len(p.farewells)/4)
	}
	p.farewells = append(p.farewells, g.composer.EventFrame(g.transform, slices.Clone(events)))
}

// Frames returns the Frame of each of Playing, and then one for the last events of each generator that has finished.
func (p *Pool) Frames(ctx context.Context) ([]*frame.Frame, error) { return p.gather(ctx, false) }

// MergedFrames is Frames for a Renderer. The rows of a group share one frame for their particles and lights.
func (p *Pool) MergedFrames(ctx context.Context) ([]*frame.Frame, error) { return p.gather(ctx, true) }

// Peek is MergedFrames for a caller that only draws. It leaves the events for the host's next frames.
func (p *Pool) Peek(ctx context.Context) ([]*frame.Frame, error) {
	p.peeking = true
	defer func() { p.peeking = false }()
	return p.gather(ctx, true)
}

func (p *Pool) frameOf(ctx context.Context, g *Generator) (*frame.Frame, error) {
	if p.peeking {
		return g.Peek(ctx)
	}
	return g.Frame(ctx)
}

func (p *Pool) gather(ctx context.Context, merged bool) ([]*frame.Frame, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.begin(ctx, false)
	p.merged = merged
	flushed := p.startSpawned()
	p.each((*Pool).queue)
	flushed = cmp.Or(flushed, p.table.Flush(), p.table.Receive())
	if p.table != nil {
		p.each((*Pool).show)
	}
	faults := p.end(flushed)
	p.frames = p.composers.AppendCrowds(p.frames[:0])
	for i := range p.tasks {
		if f := p.tasks[i].frame; f != nil {
			p.frames = append(p.frames, f)
		}
	}
	if p.peeking {
		return p.frames, faults
	}
	clear(p.delivered)
	p.delivered, p.farewells = p.farewells, p.delivered[:0]
	for i := range p.delivered {
		p.frames = append(p.frames, &p.delivered[i])
	}
	return p.frames, faults
}

// startSpawned runs the first moment of the latest rows in one flush, ahead of the call's other work. Otherwise each would need a
// flush of its own before its next step, and the host would wait for their events with nothing else to do.
func (p *Pool) startSpawned() error {
	if p.program.engine.options.MaxParticles > 0 {
		return nil // The older generators have the first claim on the ceiling.
	}
	isNew := func(g *Generator) bool { return !g.alone() && !g.in.Started() }
	first := len(p.playing)
	for first > 0 && isNew(p.playing[first-1]) {
		first--
	}
	if first == len(p.playing) {
		return nil
	}
	for i := first; i < len(p.playing); i++ {
		p.tasks[i].err = p.playing[i].ready(p.ctx)
	}
	return p.table.Flush()
}

// queue is the job that asks for a row's part of the frame, or makes the whole frame of a generator that plays alone.
func (p *Pool) queue(g *Generator, t *task, beside bool) (done bool) {
	if !g.alone() {
		if beside && (!g.in.Settled() || !g.composer.OnlyQueues(p.ctx, false)) {
			return false
		}
		var pooled bool
		if t.err = g.ready(p.ctx); t.err == nil {
			pooled, t.err = g.composer.Queue(p.ctx)
		}
		if pooled || t.err != nil {
			return true
		}
	}
	t.frame, t.err = p.frameOf(p.ctx, g)
	return true
}

// show is the job that makes a row's frame, once the table has been flushed.
func (p *Pool) show(g *Generator, t *task, _ bool) (done bool) {
	switch {
	case t.frame != nil:
	case !p.merged || g.hidden():
		t.frame, t.err = p.frameOf(p.ctx, g)
	default:
		if t.frame = g.composer.Merge(&g.transform); t.frame != nil {
			if t.frame.Events = nil; !p.peeking {
				t.frame.Events = g.composer.TakeEvents()
			}
		}
	}
	return true
}

// Playing returns the generators that have not finished, oldest first. The list is valid until the pool's next call.
func (p *Pool) Playing() []*Generator { return p.playing }

// Close closes every generator.
func (p *Pool) Close() {
	for _, g := range append(p.playing, p.idle...) {
		g.Close()
	}
	p.playing, p.idle, p.farewells = nil, nil, nil
	p.table.Close()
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
	g.resetInputs()
	g.composer.DropEvents()
	g.composer.FreeRecords()
	g.notes = nil
	g.in.Moment.Playing, g.playback = operator.AsAuthored(), playback{timeScale: 1, seed: g.seed}
	g.discharge()
}
