package nodes

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/sim/particles/rules"
)

type particlesEmitIn struct {
	Rate     field.Float             `port:"rate,stepped" default:"0" slider:"0..1000" doc:"Births a second. It may vary with time."`
	Start    float64                 `port:"start" default:"0" range:"0.." slider:"0..10" doc:"When the stream begins, in seconds from the start or from each loop's."`
	Duration *float64                `port:"duration" range:"0.." slider:"0..10" doc:"Seconds that the stream lasts. Without it, it is endless."`
	Bursts   []particlesBurst        `port:"bursts" doc:"Many births at once."`
	Lifetime field.Float             `port:"lifetime,stepped" default:"1" slider:"0..10" doc:"Seconds that each particle lives."`
	Set      []node.Entry[field.Any] `port:"set,stepped" doc:"Attributes at birth, assigned in order. P and v default to zero. $time and $origin are those of the exact moment of birth."`
	Capacity *int                    `port:"capacity" range:"1.." doc:"The most particles alive at once; births beyond it are dropped and counted. Without it, it is derived."`
	From     *geometry.Geometry      `port:"from,live,joined" doc:"Parents, whose attributes the particles inherit: another system's hits or deaths, or any points."`
	PerEvent int                     `port:"perEvent" default:"1" range:"0.." slider:"1..100" doc:"Births from each parent."`
	At       field.Float             `port:"at,stepped" doc:"When each point of from bears, in seconds. Without it, at start."`
}

type particlesBurst struct {
	Time  float64 `port:"time" default:"0" range:"0.." slider:"0..10" doc:"Seconds from the start, or from each loop's."`
	Count int     `port:"count" default:"10" range:"0.." slider:"0..1000" doc:"Particles born."`
}

type particlesOut struct {
	Particles node.Particles `port:"particles" doc:"The particle program, for another particle node."`
}

var _ = add(node.Define("particles.emit", "Begins a particle program: when particles are born, and with which attributes.",
	func(r *node.Run, in particlesEmitIn) (particlesOut, error) {
		rate, err := expr.WithoutElement(particleField(in.Rate))
		if err != nil {
			return particlesOut{}, err
		}
		e := &rules.Emitter{Name: r.Name, Locate: r.Locate, Rate: rate, Start: in.Start, Duration: math.Inf(1),
			Lifetime: particleField(in.Lifetime), Set: particleAssignments(in.Set), From: in.From, PerEvent: in.PerEvent, At: particleField(in.At)}
		if in.Duration != nil {
			e.Duration = *in.Duration
		}
		if in.Capacity != nil {
			e.Capacity = *in.Capacity
		}
		for _, b := range in.Bursts {
			e.Bursts = append(e.Bursts, rules.Burst(b))
		}
		slices.SortStableFunc(e.Bursts, func(a, b rules.Burst) int { return cmp.Compare(a.Time, b.Time) })
		return particlesOut{node.Particles{Program: &rules.Program{Emitter: e}}}, e.Check()
	}))

// particleField returns the expression on a port, which the evaluator has already checked, or nil.
func particleField(f field.Field) *expr.Expr {
	e, _ := expr.Held(f)
	return e
}

func particleAssignments(set []node.Entry[field.Any]) []rules.Assignment {
	var all []rules.Assignment
	for _, entry := range set {
		all = append(all, rules.Assignment{Name: entry.Name, At: entry.At, Value: particleField(entry.Value)})
	}
	return all
}
