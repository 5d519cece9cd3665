package stream

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// These costs decide between the CPU and the GPU. They are in nanoseconds, and describe one ordinary workstation. They are never measured,
// because the choice affects a result's last bits, and so must not depend on the core count or on the machine's load.
const (
	cores       = 4     // as the work is sped up in practice
	openCost    = 300e6 // loading the driver, opening the device and compiling
	callCost    = 0.3e6 // of one evaluation on the device, however small
	uploadCost  = 0.25  // a byte
	readCost    = 0.25  // a byte
	fanCost     = 4     // a triangle corner
	deviceSpeed = 400   // the device against one core

	// repetitions is how many evaluations share the opening and the upload, for a field that follows the clock.
	repetitions = 120
)

// DeviceFor returns the device that should compute a field of g, which is not live, or nil for the CPU.
// For operator.Auto it opens the GPU only if the work saves more time than that takes.
func DeviceFor(r *operator.Run, g geometry.Geometry, field *expr.Expr) (*gpu.Device, error) {
	if r.Env.Backend == operator.Auto && !worthTheGPU(g, field, r.Repeats) {
		return nil, nil
	}
	device, err := r.Env.Preferred()
	if device != nil && (r.Env.Backend == operator.Auto && 16*g.Count > device.Limits().BufferSize || LoopsTooLong(r.Env, field)) {
		return nil, nil
	}
	return device, err
}

// LoopsTooLong reports whether a field may need more loop iterations than the device runs. The software adapter cuts loops short.
func LoopsTooLong(env *operator.Env, field *expr.Expr) bool {
	if !expr.CastsManyRays(field) {
		return false
	}
	device, _ := env.Preferred() // With no device, nothing runs on it.
	return device != nil && device.Software()
}

// worthTheGPU estimates the time on each back end. It assumes that the result will be read back, since its use is not known yet.
func worthTheGPU(g geometry.Geometry, field *expr.Expr, repeats bool) bool {
	const fewest = 1 << 14 // points for which an estimate is worth its own time
	if g.Count < fewest {
		return false
	}
	kernel, err := expr.Compile(expr.TypesOf(g), field)
	if err != nil {
		return false // the CPU reports it
	}
	points, times := float64(g.Count), 1.0
	if repeats {
		times = repetitions
	}
	work, once := points*kernel.Cost(), openCost+float64(len(g.Triangles))*(fanCost+2*4*uploadCost)
	for _, input := range kernel.Inputs {
		once += points * 4 * float64(input.Type.Width()) * uploadCost
	}
	each := callCost + work/deviceSpeed + points*4*float64(kernel.Outputs[0].Width())*readCost
	return once+times*each < times*work/cores
}
