package batch

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/internal/gpu"
)

//go:embed pass.wgsl
var passSource string

const (
	threads = 64 // as in pass.wgsl
	// uploadBuffers take turns. A frame flushes about this often, and writing a buffer twice in one submission is slow.
	uploadBuffers = 3
)

// queue is the part of a Batch that runs its passes.
type queue struct {
	passes  int // that have been made
	pending []*Pass
	round   uint64

	awaited      []*Pass // whose Received is due
	awaitedRound uint64  // in which their jobs were queued
	fault        error   // of a Received, which no call has returned yet

	dispatches []*Pass
	words      []float32 // of their jobs
	uploads    [uploadBuffers]*gpu.Buffer
	next       int // among uploads
}

// A Pass is a list of jobs that run together. Passes run in the order in which they were made.
type Pass struct {
	// Jobs are those that Run must do, each of Stride words.
	Jobs   []float32
	Stride int

	// Run does the Jobs, or calls Dispatch for them.
	Run func() error
	// Done, if set, follows once all the passes have run or have been dispatched. It must queue nothing.
	Done func() error
	// Received, if set, follows Done at the batch's next Receive, and may wait for what Done has started to read.
	// It comes before the pass runs again, and must queue nothing.
	Received func() error

	batch  *Batch
	order  int
	queued atomic.Bool
	added  Queue[float32]

	kernel   *gpu.Kernel
	tables   *gpu.Buffer
	uniforms []uint32 // Pass in pass.wgsl
	bindings [uploadBuffers]binding
}

type binding struct {
	group        *gpu.Group
	memory, jobs *gpu.Buffer
}

// passHeader is how many words of uniforms come before the kernels' own.
const passHeader = 4

// NewPass returns a pass with no jobs.
func (b *Batch) NewPass(stride int, run func() error) *Pass {
	b.passes++
	return &Pass{Stride: stride, Run: run, batch: b, order: b.passes}
}

// Compile gives a pass its kernel for the GPU. pass.wgsl says what the source must define, and what it may use.
func (p *Pass) Compile(label, source string, uniforms, tables []uint32) (err error) {
	d, vectors := p.batch.device, len(uniforms)/4+1 // An array cannot be empty.
	p.uniforms = make([]uint32, passHeader+4*vectors)
	copy(p.uniforms[passHeader:], uniforms)
	p.kernel, err = d.Kernel(gpu.KernelDesc{Label: label, Workgroup: threads,
		Source:  fmt.Sprintf("const JOB_WORDS = %du;\nconst UNIFORM_VECTORS = %du;\n%s%s", p.Stride, vectors, passSource, source),
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 4 * len(p.uniforms)}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
	if err == nil {
		p.tables, err = d.NewBufferFrom("a pool's tables", gpu.Bytes(tables))
	}
	return err
}

// Add queues a job, and returns its words for the caller to fill.
func (p *Pass) Add(lane int) []float32 {
	if b := p.batch; !p.queued.Load() && p.queued.CompareAndSwap(false, true) {
		b.mu.Lock()
		b.pending = append(b.pending, p)
		b.mu.Unlock()
	}
	return p.added.Add(lane, p.Stride)
}

// Count returns how many Jobs there are.
func (p *Pass) Count() int { return len(p.Jobs) / p.Stride }

// Dispatch has the kernel run the Jobs. It finds more words from this_pass.extra on in `jobs`, and is told an address.
func (p *Pass) Dispatch(extra []float32, address uint32) {
	b := p.batch
	first := len(b.words)
	p.uniforms[0], p.uniforms[1], p.uniforms[2], p.uniforms[3] = uint32(first), uint32(p.Count()), uint32(first+len(p.Jobs)), address
	b.words, b.dispatches = append(append(b.words, p.Jobs...), extra...), append(b.dispatches, p)
}

// Release frees the kernel. It accepts nil.
func (p *Pass) Release() {
	if p == nil {
		return
	}
	if p.Received != nil {
		p.batch.Await(p.batch.awaitedRound)
	}
	for _, bound := range p.bindings {
		bound.group.Release()
	}
	p.tables.Release()
	p.kernel.Release()
	p.kernel, p.bindings = nil, [uploadBuffers]binding{}
}

// Round counts the calls of Flush. A job that was queued in an earlier round has run.
func (b *Batch) Round() uint64 { return b.round }

// Flush runs the queued jobs, or records their dispatches.
func (b *Batch) Flush() (err error) {
	if slices.ContainsFunc(b.pending, func(p *Pass) bool { return p.Received != nil }) {
		err = b.Receive()
	}
	b.round++
	slices.SortFunc(b.pending, func(p, q *Pass) int { return cmp.Compare(p.order, q.order) })
	pending := b.pending
	for _, p := range pending {
		p.Jobs = p.added.Take()
		p.queued.Store(false)
		err = cmp.Or(err, p.Run())
	}
	err = cmp.Or(err, b.dispatch())
	b.pending, b.words, b.dispatches = b.pending[:0], b.words[:0], b.dispatches[:0]
	for _, p := range pending {
		if p.Done != nil {
			err = cmp.Or(err, p.Done())
		}
		if p.Received != nil {
			b.awaited, b.awaitedRound = append(b.awaited, p), b.round-1
		}
	}
	b.recycle()
	return err
}

// Receive waits for all that the flushed passes read back.
func (b *Batch) Receive() (err error) {
	b.Await(b.awaitedRound)
	err, b.fault = b.fault, nil
	return err
}

// Await is Receive if the passes of one round have yet to be received, and otherwise only reads the batch.
// It leaves any error for the next Receive.
func (b *Batch) Await(round uint64) {
	if len(b.awaited) == 0 || round != b.awaitedRound {
		return
	}
	awaited := b.awaited
	b.awaited = b.awaited[:0]
	for _, p := range awaited {
		b.fault = cmp.Or(b.fault, p.Received())
	}
}

func (b *Batch) dispatch() error {
	if len(b.dispatches) == 0 {
		return nil
	}
	b.next = (b.next + 1) % uploadBuffers
	jobs := b.uploads[b.next]
	if size := 4 * len(b.words); jobs == nil || jobs.Size() < size {
		var err error
		if jobs, err = b.device.NewBuffer("a pool's jobs", max(2*size, 1<<14)); err != nil {
			return err
		}
		b.uploads[b.next].Release()
		b.uploads[b.next] = jobs
	}
	jobs.Write(0, gpu.Bytes(b.words))
	for _, p := range b.dispatches {
		bound := &p.bindings[b.next]
		if bound.memory != b.buffer || bound.jobs != jobs {
			group, err := p.kernel.NewGroup(jobs, p.tables, b.buffer)
			if err != nil {
				return err
			}
			bound.group.Release()
			*bound = binding{group, b.buffer, jobs}
		}
		p.kernel.Dispatch(threads*int(p.uniforms[1]), bound.group.With(gpu.Bytes(p.uniforms)))
	}
	return nil
}
