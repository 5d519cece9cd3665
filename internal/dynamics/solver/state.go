package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// A state is one solver in one generator.
type state struct {
	env      *operator.Env
	spec     Spec
	design   *design
	params   *params
	reserved int // bytes accounted for

	system  *system // nil if the GPU is missing
	missing error
	stream  *stream.Stream
	steady  bool // the stream was promised that the input's columns do not change
	solved  bool // a step has run
}

// New returns a solver that has no inputs yet.
func New() operator.State[Spec, Result] { return &state{} }

// Update implements operator.State. Without a GPU it gives the points as they start, and leaves the error to Step.
func (s *state) Update(r *operator.Run, spec Spec) (Result, error) {
	unit, err := load(spec.Shader)
	if err != nil {
		return Result{}, err
	}
	r.DependOn(unit.Files...)
	params, paramsErr := newParams(r, unit, spec.Uniforms)
	d := s.design
	if d == nil || d.unit.Key != unit.Key || !sameInput(spec, s.spec) {
		d, err = newDesign(spec, unit, func(bytes int) error { return s.reserve(r, bytes) })
	}
	problems := slices.Concat(diag.From(paramsErr, r.Locate("uniforms")), diag.From(err, r.Locate("geometry")))
	if err == nil && d.grid && spec.NeighborRadius <= 0 {
		problems = append(problems, r.Locate("neighborRadius").Errorf("neighborRadius must be above 0, since the solver uses the neighbour grid"))
	}
	if err := problems.Err(); err != nil {
		return Result{}, err
	}
	s.env = r.Env
	if err := s.switchTo(r, d, spec); err != nil {
		return Result{}, err
	}
	s.params = params

	out := geometry.Geometry{}
	if s.system == nil {
		out = d.initial.Without("index").Without("count")
	} else {
		out.Live = s.stream
	}
	out.Prototypes, out.Materials = spec.Geometry.Prototypes, spec.Geometry.Materials
	return Result{out}, nil
}

func (s *state) reserve(r *operator.Run, bytes int) error {
	if err := r.Reserve(float64(max(bytes-s.reserved, 0))); err != nil {
		return err
	}
	s.reserved = max(s.reserved, bytes)
	return nil
}

// switchTo moves to a design. It keeps the attributes that the solver has written if it can, and takes all others from the design.
func (s *state) switchTo(r *operator.Run, d *design, spec Spec) error {
	_, err := s.env.Device()
	switch {
	case errors.Is(err, diag.ErrMissing):
		if s.missing, err = fmt.Errorf("a WGSL solver runs on the GPU, but %w", err), nil; d != s.design {
			err = d.check()
		}
	case err != nil || d == s.design:
	case d.alike(s.design) && s.turnsOver(spec):
		d, err = s.turnOver(r, d, spec)
	case d.continues(s.design):
		err = s.carryOn(d)
	default:
		var next *system
		if next, err = s.newSystem(r, d, spec); err == nil {
			s.solved, err = false, s.replace(next)
		}
	}
	if err == nil {
		s.design, s.spec = d, spec
	}
	return err
}

// turnsOver reports whether an input has points with ids, which come and go or have done so before.
func (s *state) turnsOver(spec Spec) bool {
	before, had := idsOf(s.spec.Geometry)
	now, has := idsOf(spec.Geometry)
	return had && has && (!same(before, now) || s.design.capacity > 0 && !s.design.spawns)
}

// turnOver matches the points of a new input to the state's. It returns d as the state then has it.
func (s *state) turnOver(r *operator.Run, d *design, spec Spec) (*design, error) {
	if d.spawns {
		return nil, r.Locate("geometry").Errorf("a solver that spawns or kills points cannot also take points that come and go").
			Hintf("give it fixed points, and have those spawn the others")
	}
	if d.mesh {
		return nil, r.Locate("geometry").Errorf("a solver that reads a mesh's connectivity cannot take loose points that come and go")
	}
	if d = d.growing(s.design.capacity); d.capacity == s.design.capacity {
		s.system.follow(d, s.system, s.solved)
		return d, nil
	}
	next, err := s.newSystem(r, d, spec)
	if err != nil {
		return nil, err
	}
	next.follow(d, s.system, s.solved)
	if len(d.unit.Sums) > 0 {
		copyArray(next.sums.totals, s.system.sums.totals)
	}
	return d, s.replace(next)
}

// carryOn takes other values for the same points.
func (s *state) carryOn(d *design) error {
	for i, a := range d.initial.Attributes {
		if kept := s.solved && d.kept(i); !kept && !sameColumn(a.Column, s.design.initial.Attributes[i].Column) {
			s.system.write(i, a.Column)
		}
	}
	if s.system.design = d; s.steady {
		return s.newStream(false)
	}
	return nil
}

func (s *state) newSystem(r *operator.Run, d *design, spec Spec) (_ *system, err error) {
	var mesh []uint32
	if d.mesh {
		// The lists are dropped once they are on the GPU, so they count only while they are made.
		scratch := &operator.Run{Context: r, Env: r.Env, Held: new(atomic.Int64)}
		scratch.Held.Store(r.Held.Load())
		if mesh, err = connectivity(scratch, d.initial); err != nil {
			return nil, err
		}
	}
	device, err := s.env.Device()
	if err != nil {
		return nil, err
	}
	return newSystem(device, d, mesh, spec.NeighborRadius)
}

func (s *state) replace(next *system) error {
	if s.system != nil {
		next.view.Clock = s.system.view.Clock
	}
	s.Close()
	s.system = next
	return s.newStream(true)
}

func (s *state) newStream(steady bool) (err error) {
	if s.stream != nil {
		s.stream.Release()
	}
	s.steady = steady
	s.stream, err = stream.New(s.env, s.system.schema(steady), s.system)
	return err
}

// Step implements operator.Stepper.
func (s *state) Step(_ context.Context, m *operator.Moment) error {
	clock := m.Clock()
	if s.system != nil {
		s.system.view.Clock = clock
		s.system.view.Version++
	}
	if m.Step == m.First {
		return nil
	}
	if s.system == nil {
		return s.missing
	}
	substeps := max(s.spec.Substeps, 1)
	if err := cmp.Or(s.params.beginStep(clock, s.design.initial.Count), s.design.afford(s.params, substeps)); err != nil {
		return err
	}
	s.system.step(s.params, s.spec.NeighborRadius, substeps)
	s.solved = true
	return nil
}

// A checkpoint holds the written columns in id order, on the CPU so that nobody need release it.
// It is stored in snapshots by its field names.
type checkpoint struct {
	Columns  map[string]geometry.Column
	Clock    expr.Clock
	Solved   bool
	Counters counters // of a solver that spawns points
	Sums     []byte
}

// Save implements operator.Stepper.
func (s *state) Save(context.Context) (_ any, err error) {
	saved := &checkpoint{Columns: map[string]geometry.Column{}, Solved: s.solved}
	if s.system == nil {
		return saved, nil
	}
	saved.Clock = s.system.view.Clock
	count := s.design.initial.Count
	if s.design.spawns {
		if saved.Counters, err = s.system.readCounters(); err != nil {
			return nil, err
		}
		count = int(saved.Counters.Live)
	}
	if totals := s.system.sums.totals; totals.Buffer != nil {
		saved.Sums = make([]byte, totals.Size)
		if err := totals.Buffer.Read(totals.Offset, saved.Sums); err != nil {
			return nil, err
		}
	}
	for i, c := range s.design.columns {
		if s.design.kept(i) {
			if saved.Columns[c.name], err = s.system.read(i, count); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}

// Restore implements operator.Stepper. The state has the inputs that it had when it was saved.
func (s *state) Restore(from any) error {
	saved, ok := from.(*checkpoint)
	if !ok {
		return errors.New("the checkpoint is not a solver's")
	}
	if s.system == nil {
		return nil
	}
	s.system.loops.Reset()
	counts, totals := countersOf(s.design.initial), s.system.sums.totals
	if s.design.spawns && saved.Solved {
		counts = saved.Counters
	}
	if int64(counts.Live) > int64(s.design.room()) || len(saved.Sums) != totals.Size {
		return errors.New("the checkpoint does not fit the solver's capacity or sums")
	}
	if s.system.setCounters(counts); totals.Buffer != nil {
		store(totals, saved.Sums)
	}
	for i, c := range s.design.columns {
		if !s.design.kept(i) {
			continue
		}
		values := s.design.initial.Attributes[i].Column
		if kept := saved.Columns[c.name]; saved.Solved {
			if kept.Type != values.Type || len(bytesOf(kept)) != 4*values.Type.Width()*int(counts.Live) {
				return fmt.Errorf("the checkpoint's @%s does not fit the solver's points", c.name)
			}
			values = kept
		}
		s.system.write(i, values)
	}
	s.system.view.Clock, s.solved = saved.Clock, saved.Solved
	s.system.view.Version++
	return nil
}

// Close implements operator.Stepper.
func (s *state) Close() {
	if s.stream != nil {
		s.stream.Release()
	}
	s.system.release()
	s.system, s.stream, s.design = nil, nil, nil
}
