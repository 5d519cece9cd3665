package render

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/gpu"
)

// A loopWatch makes reading an image fail if the adapter cut a material's loop short. The shaders mark such pixels by their
// colour, and a compute pass finds the marks. A fragment shader that wrote to a buffer would lose its early depth test.
type loopWatch struct {
	check   *gpu.LoopCheck
	word    *gpu.Buffer
	shaders []string // those of the image that have loops
	most    int
}

func (w *loopWatch) Error() string {
	return fmt.Sprintf("the software adapter cut a loop short in a shader among %s, so the image would be wrong; "+
		"its limit is %d iterations for all the loops of one pixel or vertex, so use fewer or a hardware GPU", diag.Enumerate(w.shaders), w.most)
}

// checksLoops reports whether a program is drawn through the entry points of loops.wgsl.
func (r *Renderer) checksLoops(p *program) bool {
	return p.loops && r.device.Limits().LoopIterations > 0
}

// watchLoops looks for marks in a linear image, in which the items have been drawn.
func (r *Renderer) watchLoops(items []item, linear *gpu.Texture) {
	w := &r.loops
	w.check.Release()
	w.shaders, w.most = w.shaders[:0], r.device.Limits().LoopIterations
	for i := range items {
		if p := items[i].program; r.checksLoops(p) && !slices.Contains(w.shaders, p.source.Name) {
			w.shaders = append(w.shaders, p.source.Name)
		}
	}
	if len(w.shaders) == 0 || r.err != nil || r.surfaces { // Negative normals would pass for marks.
		return
	}
	var kernel *gpu.Kernel
	kernel, r.err = r.findCutsKernel()
	if word := r.zeroed("cut loops", 4); word != w.word && word != nil {
		w.word, w.check = word, gpu.NewLoopCheck(gpu.Range{Buffer: word}, w)
	}
	if r.err != nil {
		return
	}
	if group, size := r.group(kernel.Layout, linear, w.word), linear.Desc(); r.err == nil {
		kernel.DispatchGroups(groupsOf(size.Width, 8), groupsOf(size.Height, 8), 1, group.With(nil))
		w.check.Arm()
	}
}

func (r *Renderer) findCutsKernel() (*gpu.Kernel, error) {
	return r.kernels.get("find cut loops", func() (*gpu.Kernel, error) {
		return r.device.Kernel(gpu.KernelDesc{Label: "find cut loops", Source: wgslFile("find_cuts"), Entries: []gpu.Entry{{Kind: gpu.FloatTexture}, {Kind: gpu.Storage}}})
	})
}
