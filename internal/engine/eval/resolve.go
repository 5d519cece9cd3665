package eval

import (
	"context"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// A resolver fills one task's arguments with the values that reach them now.
type resolver struct {
	in    *Instance
	ctx   context.Context
	task  *program.Task
	reads reads
	live  bool // the node is given a simulation's points, so its fields keep the clock
	split bool // a Pointwise port may take a merge as it is
	apart bool // a port has taken a merge in parts
}

// resolveNode resolves a node's arguments. A merge of simulations reaches it in parts, unless a field needs the whole.
func (r *resolver) resolveNode(a *operator.Arg) (*operator.Arg, error) {
	r.split = true
	filled, err := r.fill(a)
	if r.split = false; err == nil && r.apart && needsWhole(filled) {
		r.live, r.apart = false, false
		filled, err = r.fill(a)
	}
	if err != nil {
		return nil, err
	}
	return r.readClock(filled)
}

// needsWhole reports whether the arguments read @index or @count, or write @id.
func needsWhole(a *operator.Arg) bool {
	if a.Expr != nil && a.Expr.Uses&expr.UsesElement != 0 &&
		slices.ContainsFunc(expr.Attributes(a.Expr), func(name string) bool { return name == "index" || name == "count" }) {
		return true
	}
	return a.Name == "id" || slices.ContainsFunc(a.Parts, needsWhole)
}

func (r *resolver) resolve(a *operator.Arg) (*operator.Arg, error) {
	a, err := r.fill(a)
	if err != nil {
		return nil, err
	}
	return r.readClock(a)
}

// rebuild returns a with change applied to those of its parts that use one of the flags, and all of their errors.
func rebuild(a *operator.Arg, which expr.Uses, change func(*operator.Arg) (*operator.Arg, error)) (*operator.Arg, error) {
	out := *a
	out.Parts = slices.Clone(a.Parts)
	var faults diag.List
	for i, part := range a.Parts {
		if part.Uses&which != 0 {
			var err error
			out.Parts[i], err = change(part)
			faults = append(faults, diag.From(err, part.At)...)
		}
	}
	if faults != nil {
		return nil, faults
	}
	return out.Seal(), nil
}

// fill replaces the slots in a.
func (r *resolver) fill(a *operator.Arg) (*operator.Arg, error) {
	switch {
	case a.Uses&expr.UsesSlot == 0:
		return a, nil
	case a.Build != nil:
		return r.build(a)
	case a.Expr == nil:
		return rebuild(a, expr.UsesSlot, r.fill)
	}
	e, err := expr.Substitute(a.Expr, expr.UsesSlot, r.source)
	if err != nil {
		return nil, err
	}
	if s := operator.StreamOf(e); s != nil && r.split && a.Port.Pointwise && s.Info().Parts != nil && s.Info().Pointwise {
		r.live, r.apart = true, true
	} else if takesLive(a.Port, e) {
		r.live = r.live || (a.Port.Type == expr.Geometry || a.Port.Type == expr.Volume) && movingStream(e) != nil
	} else if e, err = r.snapshot(e); err != nil {
		return nil, err
	}
	return accept(a, e)
}

// takesLive reports whether a port takes e without a snapshot. A port with no fixed type only passes its value through.
func takesLive(p *operator.Port, e *expr.Expr) bool {
	s := movingStream(e)
	if s == nil {
		return p.Live
	}
	return p.Live && !p.Static && (p.Merged || p.Type != expr.Geometry || s.Info().Parts == nil)
}

// readClock substitutes the clock in a, except in the fields that a simulation evaluates on every step.
func (r *resolver) readClock(a *operator.Arg) (*operator.Arg, error) {
	switch {
	case a.Uses&expr.UsesClock == 0:
		return a, nil
	case a.Build != nil:
		return r.build(a)
	case a.Expr == nil:
		return rebuild(a, expr.UsesClock, r.readClock)
	case a.Expr.Type.Numeric() || a.Expr.Type == expr.Unknown:
		if a.Port.Stepped && a.Port.Role != operator.Seed || a.Port.Field && r.live {
			return r.readVolumes(a)
		}
	}
	e, err := r.withClock(a.Expr, a.Port.Stepped && a.Port.Role == operator.Seed, a.Port.Field && a.Port.Live)
	if err == nil && !takesLive(a.Port, e) {
		e, err = r.snapshot(e)
	}
	if err != nil {
		return nil, err
	}
	return accept(a, e)
}

func (r *resolver) build(a *operator.Arg) (*operator.Arg, error) {
	parts, err := rebuild(a, expr.UsesSlot|expr.UsesClock, r.resolve)
	if err != nil {
		return nil, err
	}
	e, err := a.Build(parts.Parts)
	if err != nil {
		return nil, err
	}
	parts.Parts, parts.Build = nil, nil
	return accept(parts, e)
}

func accept(a *operator.Arg, e *expr.Expr) (*operator.Arg, error) {
	out := *a
	var err error
	if out.Expr, err = a.Port.Accept(e, program.Label(a), a.At); err != nil {
		return nil, err
	}
	return out.Seal(), nil
}

func (r *resolver) source(slot *expr.Expr) (*expr.Expr, error) {
	source := r.task.Sources[slot.Index]
	value := r.in.Output(source.Task, source.Output)
	switch {
	case source.Random:
		return expr.Salted(value, source.Salt)
	case source.Read && value.Type != expr.Volume: // A live volume is read with the clock.
		return r.snapshot(value)
	}
	return value, nil
}

func (r *resolver) withClock(e *expr.Expr, keepSeed, keepVolumes bool) (*expr.Expr, error) {
	if e.Uses&expr.UsesClock == 0 {
		return e, nil
	}
	clock := r.in.Moment.Clock()
	return expr.Substitute(e, expr.UsesClock, func(leaf *expr.Expr) (*expr.Expr, error) {
		switch {
		case leaf.Type == expr.Volume && keepVolumes:
			return r.atThisStep(leaf), nil
		case leaf.Type == expr.Volume:
			return r.snapshot(leaf)
		case keepSeed && leaf.Open() != 0:
			return leaf, nil
		}
		value := clock.Read(leaf)
		if read := (reading{leaf, value}); !slices.ContainsFunc(r.reads.clock, func(r reading) bool { return r.leaf.Name == leaf.Name }) {
			r.reads.clock = append(r.reads.clock, read)
		}
		return expr.Uniform(value), nil
	})
}

// snapshot returns live geometry or a live volume as columns, and any other value as it is.
func (r *resolver) snapshot(e *expr.Expr) (*expr.Expr, error) {
	stream := operator.StreamOf(e)
	if stream == nil {
		return e, nil
	}
	in, info := r.in, stream.Info()
	if info.OnGPU {
		r.reads.gpu, r.reads.often = true, r.reads.often || !info.Static || !r.lasts(e)
	}
	key := digest.Builder{}.Key(e.Key)
	if !info.Static {
		r.reads.stream = true
		key = key.Uint(in.id).Uint(in.epoch)
		in.serial.Lock()
		defer in.serial.Unlock()
		if taken := in.snapshots[e.Key]; taken != nil {
			return taken, nil
		}
	}
	var columns any
	var err error
	if v, ok := e.Object.(geometry.Volume); ok {
		columns, err = v.Read(r.ctx)
	} else {
		columns, err = operator.Snapshot(r.ctx, geometryOf(e))
	}
	if err != nil {
		return nil, err
	}
	taken := expr.Object(e.Type, columns, key.Sum())
	if !info.Static {
		if in.snapshots == nil {
			in.snapshots = map[digest.Key]*expr.Expr{}
		}
		in.snapshots[e.Key] = taken
	}
	return taken, nil
}

// lasts reports whether e comes from a source that does not change with time. Its snapshot is then taken only once.
func (r *resolver) lasts(e *expr.Expr) bool {
	return r.task != nil && slices.ContainsFunc(r.task.Sources, func(s program.Source) bool {
		c := &r.in.cells[s.Task.Index]
		c.mu.Lock()
		defer c.mu.Unlock()
		return !c.varying && s.Output < len(c.outputs) && c.outputs[s.Output] != nil && c.outputs[s.Output].Key == e.Key
	})
}
