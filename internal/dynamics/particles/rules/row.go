package rules

import (
	"unsafe"

	"github.com/procgen/procgen/internal/expr"
)

// A Row holds the values that differ between generators of one program, and between the runs of births in one step.
// Kernels read it as data. Its layout is that of an array of WGSL vec4s.
type Row struct {
	WasAt     [3]float32 // $origin at the step before
	Step      int32
	Lead      float32 // see schedule.Run for these
	Spacing   float32
	First     int32
	Total     int32
	LoopTime  float32
	LoopIndex int32
	Cue       float32 // that of the run's first parent
	Swell     float32 // what the host's intensity multiplies a new particle's size by

	// The generator's transform, for particles in world space. The two quaternions lie in one hemisphere.
	Rotation, WasRotation [4]float32
	Scale                 [3]float32
	Lifetime              float32    // the run's clip's, or negative for the emitter's
	Shift                 [3]float32 // of $origin since the step before, a teleport included
	Jitter                float32    // of the run's lifetimes
	Travel                [3]float32 // Shift, without a teleport
	HasGravity            int32

	// The host's, in the particles' axes.
	Gravity    [3]float32
	MeshesMove int32 // the mesh colliders and the shape move in this step, from the poses in Options.Before
	Wind       [3]float32
	_          int32
}

// The size of a Row, and the index of its Step.
const (
	RowWords = 40
	StepWord = 3
)

// AppendWords appends the row's bits.
func (r *Row) AppendWords(words []uint32) []uint32 {
	return append(words, (*[unsafe.Sizeof(*r) / 4]uint32)(unsafe.Pointer(r))[:RowWords]...)
}

// Words views the row as its words. Integers are held by their bits.
func (r *Row) Words() *[RowWords]float32 { return (*[RowWords]float32)(unsafe.Pointer(r)) }

// Leaves of Plan.Lifetime that come from the Row.
const (
	ClipLifetimeName = "#clipLifetime"
	JitterName       = "#jitter"
)

var rowFields = map[string]struct {
	word int
	expr.Type
}{
	"#wasAt": {0, expr.Vec3}, StepName: {StepWord, expr.Int},
	"#runLead": {4, expr.Float}, "#spacing": {5, expr.Float}, "#first": {6, expr.Int}, "#total": {7, expr.Int},
	LoopTimeName: {8, expr.Float}, "#loopIndex": {9, expr.Int}, "#runCue": {10, expr.Float}, "#swell": {11, expr.Float},
	"#rotation": {12, expr.Vec4}, "#wasRotation": {16, expr.Vec4}, "#scale": {20, expr.Vec3}, ClipLifetimeName: {23, expr.Float},
	"#shift": {24, expr.Vec3}, JitterName: {27, expr.Float}, "#travel": {28, expr.Vec3}, "#hasGravity": {31, expr.Bool},
	"#gravity": {32, expr.Vec3}, "#meshesMove": {35, expr.Bool}, "#wind": {36, expr.Vec3},
}
