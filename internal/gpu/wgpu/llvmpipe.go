package wgpu

import (
	"sync"

	"github.com/procgen/procgen/internal/gpu"
)

// llvmpipeIterations is where Mesa's software driver, llvmpipe, starts counting down the iterations of an invocation's loops.
const llvmpipeIterations = 65535

// A primer works round a leak in llvmpipe. If a shader branches on a uniform, Mesa 22.3 compiles a copy of it with that
// uniform's value for every draw or dispatch, and never frees the copy. That costs about 2 MB and 2 ms each time.
//
// The driver stops doing so for a pipeline once an attempt changes nothing, and an attempt changes nothing if no group has been
// bound since the last draw (update_inline_shader_state in lvp_execute.c). So before a pipeline's first use, a pipeline of
// the same layout that does nothing is run with its groups.
type primer struct {
	shader  gpu.Handle         // 0 on other drivers
	primed  map[*pipeline]bool // those whose idle pipeline the open command buffer has used; it is freed after the submission
	current *pipeline          // the open pass's
}

const idleWGSL = `
@compute @workgroup_size(1) fn compute() {}
@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn fragment() {}`

func (b *Backend) startPrimer() (err error) {
	b.primer.primed = map[*pipeline]bool{}
	var unshared sync.Mutex // There is no Device yet.
	unshared.Lock()
	defer unshared.Unlock()
	b.primer.shader, err = b.CreateShader(&unshared, "idle", idleWGSL)
	return err
}

func (b *Backend) idleStage(entry string) cStage {
	return cStage{module: uintptr(b.primer.shader), entry: view(entry)}
}

// prime comes before each draw or dispatch.
func (b *Backend) prime() {
	p := &b.primer
	if p.current != nil && p.current.idle != 0 && !p.primed[p.current] {
		p.primed[p.current] = true
		b.call(b.procs.setPipeline, b.pass, p.current.idle)
		if b.procs.setPipeline == lib.ComputePassEncoderSetPipeline {
			b.call(lib.ComputePassEncoderDispatchWorkgroups, b.pass, 1, 1, 1)
		} else {
			b.call(lib.RenderPassEncoderDraw, b.pass, 1, 1, 0, 0)
		}
		b.call(b.procs.setPipeline, b.pass, p.current.object)
	}
}

// releaseIdle frees a pipeline's idle one, if it still has it.
func (b *Backend) releaseIdle(p *pipeline) {
	if p.idle != 0 {
		b.free(p.release, p.idle)
		p.idle = 0
	}
}
