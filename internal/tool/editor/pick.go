package editor

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// pick returns the nodes on the canvas that made what a ray hits. Those of the nearest thing come first.
func (s scene) pick(r ray) []string {
	type hit struct {
		output   *program.Task
		distance float32
	}
	r = r.within(s.world)
	var hits []hit
	for _, t := range s.in.Plan().Outputs {
		if kind := t.Node.OutputKind(); kind != "light" && kind != "events" {
			hits = append(hits, hit{t, s.cast(r, s.in.Result(t, 0))})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.distance, b.distance) })
	ids := []string{}
	for _, h := range hits {
		if h.distance == miss {
			break
		}
		for _, t := range s.makers(h.output, r, h.distance) {
			if id, _ := s.idOf(t); id != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// cast returns the distance to a value along a ray. A volume counts from its far side, so that what is inside it comes first.
func (s scene) cast(r ray, e *expr.Expr) float32 {
	if e == nil {
		return miss
	}
	switch value := e.Object.(type) {
	case geometry.Volume:
		_, leave := r.box(value.Bounds())
		return leave
	case geometry.Geometry:
		if settled, err := s.in.Settle(s.ctx, e); err == nil {
			return r.geometry(settled.Object.(geometry.Geometry))
		}
	}
	return miss
}

// makers follows a hit back through the nodes whose input has the same surface. It returns each transform on the way, and then the
// node that the surface began at. Particles also give their emitter, before their look.
func (s scene) makers(t *program.Task, r ray, distance float32) (makers []*program.Task) {
	for s.ctx.Err() == nil {
		if m, input := s.transformOf(t); input != nil {
			makers, r = append(makers, t), r.within(m)
		}
		sources := s.spatialSources(t)
		same := slices.IndexFunc(sources, func(source program.Source) bool {
			d := s.cast(r, s.in.Result(source.Task, source.Output))
			return max(d-distance, distance-d) <= 1e-4*distance
		})
		if same < 0 {
			break
		}
		t = sources[same].Task
	}
	if emitter := s.emitterBehind(t); emitter != nil {
		makers = append(makers, emitter)
	}
	return append(makers, t)
}

// emitterBehind returns the emitter of the particles that a task gives, or nil if it gives none.
func (s scene) emitterBehind(t *program.Task) *program.Task {
	for {
		if e := s.in.Result(t, 0); e == nil || operator.StreamOf(e) == nil {
			return nil
		}
		if emitter := emitterOf(t); emitter != t {
			return emitter
		}
		sources := s.spatialSources(t)
		live := slices.IndexFunc(sources, func(source program.Source) bool {
			return operator.StreamOf(s.in.Result(source.Task, source.Output)) != nil
		})
		if live < 0 {
			return nil
		}
		t = sources[live].Task
	}
}
