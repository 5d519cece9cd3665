package nodes

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/sim"
)

type particlesEmitIn struct {
	Rate     field.Float              `port:"rate,stepped" default:"0" slider:"0..1000" doc:"Sets how many particles spawn per second. It may vary with time."`
	Start    float64                  `port:"start" default:"0" range:"0.." slider:"0..10" doc:"Sets when spawning at the rate begins, in seconds from the start of the effect or of each loop."`
	Duration *float64                 `port:"duration" range:"0.." slider:"0..10" doc:"Sets how many seconds spawning at the rate lasts. Without it, spawning never ends."`
	Bursts   []particlesBurst         `port:"bursts" doc:"Lists bursts, each of which spawns many particles at once."`
	Lifetime field.Float              `port:"lifetime,stepped,varied" default:"1" slider:"0..10" doc:"Sets how many seconds each particle lives."`
	Set      []graph.Entry[field.Any] `port:"set,stepped,varied" doc:"Gives each particle its initial attributes, which are assigned in order. P and v default to zero. $time and $origin are those of the exact moment at which the particle spawns."`
	Capacity *int                     `port:"capacity" range:"1.." doc:"Sets the maximum number of live particles. Spawns beyond it are dropped and counted. Without it, the capacity is computed from the emitter."`
	From     *geometry.Geometry       `port:"from,live,merged" doc:"Makes this a sub-emitter of another system's hits or deaths, or of any points. The particles inherit their parent's attributes. With a rate, bursts or clips, each parent spawns on that schedule."`
	PerEvent int                      `port:"perEvent" default:"1" range:"0.." slider:"1..100" doc:"Sets how many particles each parent spawns."`
	At       field.Float              `port:"at,stepped" doc:"Sets when each point of from spawns its particles, in seconds. Without it, they spawn at start."`

	particlesTrack
	particlesLaunch
	Space           string      `port:"space" default:"local" choices:"local world" doc:"Chooses the simulation space. Local particles move with the generator, and world particles stay behind when it moves."`
	InheritVelocity field.Float `port:"inheritVelocity,stepped,varied" slider:"0..1" doc:"Sets the fraction of the generator's velocity that a world-space particle starts with."`
	Overflow        string      `port:"overflow" default:"drop" choices:"drop replace" doc:"Chooses what happens at capacity. A new particle is either dropped, or replaces the oldest one."`
	Coast           bool        `port:"coast" default:"false" doc:"Makes a new particle move in a straight line for the rest of its first step. Only particles.gravity changes its velocity in that step."`
	CarryFraction   bool        `port:"carryFraction" default:"true" doc:"Carries the fraction of a particle that the rate leaves at the end of one loop into the next loop. If false, every loop spawns the same whole number."`
	Seed            field.Seed  `port:"seed,stepped" doc:"Varies the jitter, the positions on the shape and the directions."`
	PulseSeed       *int        `port:"pulseSeed" doc:"Seeds the jitter of pulses, in place of seed and the node's name. Tracks with the same pulseSeed pulse together."`
}

type particlesBurst struct {
	Time  float64 `port:"time" default:"0" range:"0.." slider:"0..10" doc:"Sets when the burst happens, in seconds from the start of the effect or of each loop."`
	Count int     `port:"count" default:"10" range:"0.." slider:"0..1000" doc:"Sets how many particles the burst spawns."`
}

type particlesOut struct {
	Particles sim.Particles `port:"particles" doc:"Holds the particle program, for the next particle node."`
}

func particlesResult(p sim.Particles, err error) (particlesOut, error) { return particlesOut{p}, err }

var _ = add(graph.WithHandles(graph.Define("particles.emit", "Creates an emitter, which decides when particles spawn and with which attributes. It begins a particle program, which is one track of an effect.",
	func(c *graph.Context, in particlesEmitIn) (_ particlesOut, err error) {
		e := &rules.Emitter{Name: c.Name(), Locate: c.Locate, Rate: rules.Field(in.Rate), Start: in.Start, Duration: valueOr(in.Duration, math.Inf(1)),
			Lifetime: rules.Field(in.Lifetime), Set: particleAssignments(in.Set), From: in.From, PerEvent: in.PerEvent, At: rules.Field(in.At),
			Capacity: valueOr(in.Capacity, 0), Replace: in.Overflow == "replace", Mute: in.Mute, Seed: rules.Field(in.Seed),
			World: in.Space == "world", InheritVelocity: rules.Field(in.InheritVelocity), Coast: in.Coast, DropFraction: !in.CarryFraction}
		if e.PulseSeed = e.Seed; in.PulseSeed != nil {
			e.PulseSeed = rules.Field(field.Const(*in.PulseSeed))
		}
		if e.Lanes, err = in.Lanes.lanes(c); err != nil {
			return particlesOut{}, err
		}
		if e.Launch, err = in.launch(c); err != nil {
			return particlesOut{}, err
		}
		for _, clip := range in.Clips {
			e.Clips = append(e.Clips, clip.clip())
		}
		for _, b := range in.Bursts {
			e.Bursts = append(e.Bursts, rules.Burst(b))
		}
		slices.SortStableFunc(e.Bursts, func(a, b rules.Burst) int { return cmp.Compare(a.Time, b.Time) })
		return particlesResult(rules.Begin(e))
	}), emitterHandles()...), "emitter", "pop source", "spawn", "burst", "particle system", "fire", "smoke", "sparks", "rain")

func particleAssignments(set []graph.Entry[field.Any]) []rules.Assignment {
	var all []rules.Assignment
	for _, entry := range set {
		all = append(all, rules.Assignment{Name: entry.Name, At: entry.At, Value: rules.Field(entry.Value)})
	}
	return all
}
