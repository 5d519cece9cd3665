// Package particles plays particle programs. A System joins the parts: package rules lowers the program to kernels,
// package schedule says when particles are born, and package store holds them on the CPU or the GPU.
package particles

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/dynamics/particles/schedule"
	"github.com/procgen/procgen/internal/dynamics/particles/store"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/vec"
)

// gpuRecompute is how many operations the GPU repeats sooner than read a column: it waits for memory, not arithmetic.
const gpuRecompute = 12

var (
	sharedColumns = rules.SharedColumns()
	stepColumn    = slices.IndexFunc(sharedColumns, func(c rules.Column) bool { return c.Name == rules.StepName })
)

// A System is one generator's particles of one program. It is a operator.Stepper. The zero System is ready for Update.
type System struct {
	*program
	*timing
	store   store.Store
	moment  *operator.Moment // the generator's present
	version uint64
	claimed int64         // of the engine's ceiling
	stepped []*rules.Pose // those of the mesh colliders and the shape in the latest step
	pooling
	progress
	lastShown rules.Shown
	budget    budget
}

// A program is the result of an Update. The generators of a pool share their template's.
type program struct {
	emitter *rules.Emitter
	plan    *rules.Plan
	poses   []*rules.Pose // of the mesh colliders and the shape
	device  *gpu.Device
	ring    bool
	from    parentSource
	used    operator.Controls // so far
	ceiling *operator.Ceiling
	works   []store.Work // scratch, by lane
	shared  *sharing     // nil outside a pool
}

// timing is the schedule of a program.
type timing struct {
	clips     []schedule.Clip
	lives     []life  // by clip
	ownLife   life    // of the births that belong to none of the emitter's Clips
	lastBirth float64 // in seconds along the timeline

	lifetime          *expr.Expr // the plan's, with no open values
	shortest, longest float64    // seconds that a particle born now can live; the latter may be +Inf
}

// progress is the part of a System's state that is not in its store.
// What every step touches comes first.
type progress struct {
	step          int64
	clock         expr.Clock
	anchor, shift vec.Vec3 // what particles in the world are measured from, and its move in the latest step
	held          expiryQueue
	demand        demand
	estimator     estimator

	player   schedule.Player
	young    expiryQueue // the births that cannot die yet, all of which live at least youngFor seconds
	youngFor float64
}

// Outputs are live geometry: the live particles, and the events of the latest step.
type Outputs struct {
	Points, Hits, Deaths geometry.Geometry
}

// Update takes a program. Live particles continue under its rules.
func (s *System) Update(r *operator.Run, p *rules.Program) (Outputs, error) {
	if s.program == nil {
		s.program = &program{works: make([]store.Work, 1)}
	} else if s.peers != nil {
		s.leavePool()
	}
	s.emitter, s.moment, s.ceiling = p.Emitter, r.Moment, &r.Env.Particles
	if s.store == nil {
		s.forgetParticles()
	}
	s.budget.attach(r)
	if err := s.from.adopt(r, p.Emitter); err != nil {
		return Outputs{}, err
	}
	if err := s.lower(r, p); err != nil {
		return Outputs{}, err
	}
	if err := s.schedule(); err != nil {
		return Outputs{}, err
	}
	s.warnOfLateBirths(r)
	if err := s.load(r); err != nil {
		return Outputs{}, err
	}
	s.version++
	return s.outputs(r.Env)
}

// load readies the store for the plan.
func (s *System) load(r *operator.Run) error {
	if s.shared != nil {
		s.store, s.shared.peak = &s.slots, s.expectedSlots(r)
		return s.share()
	}
	if err := s.from.bind(s.plan.Inherited, s.device); err != nil {
		return err
	}
	if err := s.store.Load(s.plan, &s.from.parents); err != nil {
		return err
	}
	slots := s.expectedSlots(r)
	if err := s.store.Reserve(int64(min(slots, 1<<60))); err != nil {
		return fmt.Errorf("%q may have %.0f particles at once: %w", s.emitter.Name, min(s.peak(), slots), err)
	}
	return nil
}

// lower compiles the program, and finds it a store. That stays the same unless the columns change.
func (s *System) lower(r *operator.Run, p *rules.Program) (err error) {
	first, m := s.store == nil, r.Moment
	// Parents that move on the CPU keep their children there.
	if first && s.shared == nil && !s.from.onHost() {
		if s.device, err = r.Env.Preferred(); err != nil {
			return err
		}
	}
	s.used |= m.Playing.Used()
	options := rules.Options{Rate: m.Rate, Length: m.Length, Parent: s.from.types, ImplicitID: s.ring,
		Tinted: s.used&operator.Tinted != 0, Sized: s.used&operator.Sized != 0, Intense: s.used&operator.Intense != 0}
	s.poses = p.Poses()
	options.Before, _ = s.movesTo(s.poses)
	if m.Loop == 0 {
		options.Lead = -float64(m.First) / m.Rate
	}
	if s.device != nil {
		options.Recompute = gpuRecompute
	}
	plan, err := rules.Lower(p, options)
	if err == nil {
		err = s.boundLives(plan)
	}
	if err != nil {
		return err
	}

	// A ring needs every birth to be accepted, and a date by which it is dead.
	fits := s.device != nil && s.shared == nil && p.Emitter.Capacity == 0 && s.from.live == nil && !plan.Kills && plan.Lifetime != nil
	ring := fits && (s.ring || first && !math.IsInf(s.longest, 1))
	if ring != s.ring {
		options.ImplicitID = ring
		if plan, err = rules.Lower(p, options); err != nil {
			return err
		}
	}
	if s.shared == nil && (first || s.store == &s.slots || ring != s.ring || !slices.Equal(plan.Columns, s.plan.Columns)) {
		if err := s.replaceStore(plan, ring); err != nil {
			return err
		}
	}
	s.plan, s.ring = plan, ring
	return nil
}

// Heeds implements operator.Player.
func (s *System) Heeds(p *operator.Playback) bool { return s.program == nil || p.Used()&^s.used == 0 }

func (s *System) replaceStore(plan *rules.Plan, ring bool) error {
	next := store.NewCPU(plan, &s.budget)
	if s.device != nil {
		next = store.NewGPU(s.device, plan, ring, &s.budget)
	}
	if s.store != nil {
		saved, err := s.store.Save()
		if err == nil {
			err = next.Restore(saved)
		}
		if err != nil {
			next.Close()
			return err
		}
		s.store.Close()
	}
	s.store = next
	return nil
}

func (s *System) outputs(env *operator.Env) (out Outputs, err error) {
	columns := make([]stream.Column, 0, len(s.plan.Columns)+len(sharedColumns))
	for i, c := range s.plan.Columns {
		columns = append(columns, stream.Column{Name: c.Name, Type: geometry.Type(c.Type), Buffer: s.store.Buffer(i)})
	}
	for _, c := range sharedColumns {
		columns = append(columns, stream.Column{Name: c.Name, Type: geometry.Type(c.Type), Shared: true})
	}
	live := func(selection rules.Selection, kind output) (g geometry.Geometry) {
		if err == nil {
			schema := stream.Schema{Columns: columns, Derived: selection.Derived, Alive: selection.Alive, World: selection.World,
				Device: s.device, Particles: true, Events: kind != points}
			if s.used&operator.Tinted != 0 {
				schema.Tint = rules.TintName
			}
			own := &source{system: s, store: s.store, kind: kind, view: stream.View{Places: make([]stream.Place, len(columns))}}
			var from stream.Source = own
			if s.shared != nil {
				from = &rowSource{source: own}
			}
			g.Live, err = stream.New(env, schema, from)
		}
		return g
	}
	out = Outputs{live(s.plan.Points, points), live(s.plan.Hits, hits), live(s.plan.Deaths, deaths)}
	return out, err
}

// Step implements operator.Stepper.
func (s *System) Step(ctx context.Context, m *operator.Moment) error {
	s.clock = m.Clock()
	return s.advance(ctx, m)
}

// work returns the step that is being put together.
func (s *System) work() *store.Work {
	if s.peers == nil {
		return &s.works[0]
	}
	return &s.works[s.moment.Lane]
}

// advance is Step, once the clock is set.
func (s *System) advance(ctx context.Context, m *operator.Moment) error {
	s.step = m.Step
	s.version++
	w := s.work()
	w.Clock, w.Batches, w.Replace, w.Lane, w.Parents.First = s.clock, w.Batches[:0], s.emitter.Replace, m.Lane, s.from.block.At
	w.Row = s.row(m)
	w.Row.MeshesMove = s.stepMeshes(m)
	s.held.retire(m.Step)

	spawn := s.scheduledBirths
	if s.from.live != nil && !s.emitter.Scheduled() {
		spawn = s.eventBirths
	}
	if err := spawn(ctx, m); err != nil {
		return err
	}
	var births int64
	for i := range w.Batches {
		births += w.Batches[i].Count
	}
	if s.from.live == nil {
		s.claim(0) // This gives back the share of the particles that have died.
	}
	if s.peers == nil {
		w.Young = s.countYoung(m, births)
	}
	w.Held, w.Loose, w.Limit = s.held.held, s.longest > longestReserved, s.limit(m, births)
	return s.store.Step(w)
}

// countYoung returns how many of the latest births are sure to outlive this step, and then records the step's own.
func (s *System) countYoung(m *operator.Moment, births int64) int64 {
	// A new particle may have lived a step already, and an expiryQueue holds births for two more than it is asked to.
	steps := min(s.shortest*m.Rate*(1-1e-5)-4, 1<<30)
	if s.plan.Kills || s.emitter.Capacity > 0 || s.from.live != nil {
		steps = -1 // Any of them may be killed, replaced or never born.
	}
	if s.shortest < s.youngFor || steps < 0 {
		s.young.clear()
	}
	s.youngFor = s.shortest
	s.young.retire(m.Step)
	young := s.young.held
	if steps >= 0 {
		s.young.add(m.Step, births, steps)
	}
	return young
}

type checkpoint struct {
	progress
	particles *store.Saved
}

func (p *progress) clone() progress {
	c := *p
	c.player, c.held, c.demand.expected = p.player.Clone(), p.held.clone(), p.demand.expected.clone()
	c.young, c.estimator.groups = p.young.clone(), slices.Clone(p.estimator.groups)
	return c
}

// Save implements operator.Stepper.
func (s *System) Save(context.Context) (any, error) {
	saved, err := s.store.Save()
	return &checkpoint{s.clone(), saved}, err
}

// Restore implements operator.Stepper.
func (s *System) Restore(saved any) error {
	c := saved.(*checkpoint)
	seed, inputs := s.clock.Seed, s.clock.Inputs // In a pool, these follow the generator and not the saved state.
	s.progress, s.stepped = c.clone(), s.poses
	s.clock.Seed, s.clock.Inputs = seed, inputs
	s.version++
	return s.store.Restore(c.particles)
}

// Close implements operator.Stepper.
func (s *System) Close() {
	if s.program == nil {
		return
	}
	if s.store != nil {
		s.store.Close()
	}
	s.budget.release()
	if s.ceiling != nil {
		s.claimed = s.ceiling.Exchange(s.claimed, 0)
	}
	if s.peers != nil {
		s.parents.Free(s.shared.batch)
		return
	}
	if s.from.release(); s.shared != nil {
		s.shared.table.Release()
		s.shared.batch.Free(&s.from.block)
	}
}

// output tells a System's outputs apart.
type output uint8

const (
	points output = iota
	hits
	deaths
)

// A source is one output's stream.Source.
type source struct {
	system *System
	store  store.Store // the one whose columns its schema lists
	kind   output
	view   stream.View
	shown  rules.Shown // what view's shared columns hold, if filled
	filled bool
}

func (o *source) View(context.Context) (*stream.View, error) {
	s, v := o.system, &o.view
	owner, slots := o.showing()
	shown := owner.shown()
	if shown != s.lastShown {
		s.lastShown = shown
		s.version++
	}
	v.Version, v.Clock = s.version, owner.clock
	shown.FirstID = slots.Describe(v)
	places := v.Places[len(v.Places)-len(sharedColumns):]
	if o.shown.Step = shown.Step; o.filled && o.shown == shown { // as on most steps
		places[stepColumn].Value = expr.IntValue(shown.Step)
		return v, nil
	}
	for i, c := range sharedColumns {
		places[i].Value = shown.Value(c.Name)
	}
	o.shown, o.filled = shown, true
	return v, nil
}

func (o *source) Counts(ctx context.Context) (operator.Counts, error) {
	_, slots := o.showing()
	return slots.Counts(ctx)
}

// showing returns the System whose particles the source shows, and its store.
func (o *source) showing() (*System, store.Store) {
	if shared := o.system.shared; shared != nil {
		return shared.selected, shared.selected.store
	}
	return o.system, o.store
}
