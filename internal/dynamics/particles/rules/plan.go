package rules

import "github.com/procgen/procgen/internal/expr"

// The engine's own columns. A particle's age, in steps, is the present step less Born, plus Lead. Neither changes
// while it lives, so a step writes neither, and precision does not depend on how long the generator has run.
const (
	Born = "#born" // the step in which it was born, modulo 2³²
	// Lead is the part of that step which it lived, from 0 to 1. In the step in which the particle dies
	// it becomes −1 less that, and afterwards Gone.
	Lead = "#lead"
	ID   = "#id"

	hitStep  = "#hitStep" // the latest step in which it hit something
	hitSince = "#hitSince"
	hitP     = "#hitP"
	hitN     = "#hitN"
)

// Gone is the Lead of a slot whose particle died before the latest step.
const Gone = -3

// Two attributes of a parent that the engine supplies.
const (
	Since = "#since" // steps from an event to the end of its step
	Cue   = "#cue"   // the time at which an ordinary point spawns
)

// Names of values that are the same for many particles.
const (
	LoopTimeName = "#loopTime"
	StepName     = "#step"
	TintName     = "#tint"    // the host's
	FirstIDName  = "#firstID" // the id of element 0, where ids are not stored
)

// A Column is one stored quantity of every particle.
type Column struct {
	Name string
	Type expr.Type
	// OfHit marks a column that only a particle which hit something in this step need write.
	OfHit bool
}

// Origin tells where a kernel's input comes from.
type Origin uint8

// The origins.
const (
	FromColumn Origin = iota // Index is in Plan.Columns
	FromRow                  // Index is the first word in the Row
	FromParent               // Index is in Plan.Inherited
	FromID                   // the particle's id
	FromBirth                // the birth's number within its run
)

// An Input is one of a kernel's.
type Input struct {
	Origin Origin
	Index  int
	Type   expr.Type
}

// A Kernel is compiled code, with the inputs that it reads and the columns that it writes.
type Kernel struct {
	*expr.Kernel
	Reads  []Input
	Writes []int
}

// A Selection shows the storage as points: its fields are as in stream.Schema.
type Selection struct {
	Derived map[string]*expr.Expr
	Alive   *expr.Expr
	World   bool
}

// The kernels of a Plan. A step runs Age on each old particle, and then Move if it still lives.
// It runs Birth and then Age on each new one, and then MoveNew if it still lives.
const (
	Birth = iota
	Age
	Move
	MoveNew
	KernelCount
)

// LeadColumn is the index of Lead among a Plan's Columns.
const LeadColumn = 0

// A Plan is a Program, lowered.
type Plan struct {
	Columns    []Column
	Kernels    [KernelCount]Kernel
	Inherited  []string // the attributes that Birth reads from a parent
	ImplicitID bool     // as in Options
	HitColumn  int      // the column that equals the step's number after a hit, or −1

	Points, Hits, Deaths Selection

	// Lifetime is that of a new particle, in terms that Bound can follow. It is nil if an update changes lifetimes.
	Lifetime *expr.Expr
	Kills    bool // a particle may die before its time
}

// Options are what lowering needs besides the Program.
type Options struct {
	Rate float64 // steps a second
	// Parent gives the attributes of the emitter's parents, with Since or Cue if they have them.
	Parent map[string]expr.Type
	// ImplicitID leaves ids out of the storage, because each follows from its slot.
	ImplicitID bool
	// Recompute is how many operations are worth repeating on every step to spare a column.
	Recompute int

	// Before holds, for each of the program's Poses, the one that it moves from, or nil.
	Before []*Pose

	// Lead is the seconds that the timeline is ahead of $loopTime, and Length is where it ends, or 0.
	Lead, Length float64
	// These have the particles follow the host's tint, size and intensity.
	Tinted, Sized, Intense bool
}
