package rigid

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// A team runs the hundreds of short loops of a step on all cores, as Box2D's solver does. It differs from parallel.For in two
// ways. Its workers spin between loops, because waking a thread takes as long as a loop. And each worker starts on the same share
// of every loop, which is then still in its cache. The zero team is ready, and its workers end by themselves once it is idle.
type team struct {
	shares []share // The first is the caller's.
	idle   chan struct{}

	// The current loop. A worker reads these only while it holds a block that it has not reported.
	n, grain int
	body     func(start, end int)
	panicked atomic.Pointer[any]

	_       cpu.CacheLinePad
	pending atomic.Int64 // the blocks that have not been reported as done
	_       cpu.CacheLinePad
}

// A share is the range of blocks that one worker takes first.
type share struct {
	blocks  atomic.Uint64 // the next block in the low half, and the end in the high half
	running atomic.Bool   // it has a worker
	_       cpu.CacheLinePad
}

// patience is how many times a thread polls before it gives up its core, which takes about a tenth of a millisecond.
const patience = 200_000

// run calls body for ranges that cover 0 to n. They are blocks of grain indices, or one range if n is too small to share.
// A panic in body is raised again in the caller.
func (t *team) run(n, grain int, body func(start, end int)) {
	if t.shares == nil {
		t.shares, t.idle = make([]share, runtime.GOMAXPROCS(0)), make(chan struct{}, 1)
	}
	blocks := (n + grain - 1) / grain
	workers := min(len(t.shares), blocks/2)
	if workers < 2 {
		body(0, n)
		return
	}
	t.n, t.grain, t.body = n, grain, body
	t.pending.Store(int64(blocks))
	for k := workers - 1; k >= 0; k-- {
		s := &t.shares[k]
		s.blocks.Store(uint64((k+1)*blocks/workers)<<32 | uint64(k*blocks/workers))
		if k > 0 && !s.running.Load() {
			s.running.Store(true)
			go t.serve(k)
		}
	}
	t.work(0) // This takes the blocks of any worker that is late, or is just ending.
	for polls := 0; t.pending.Load() > 0; polls++ {
		if polls > patience {
			<-t.idle
		}
	}
	if cause := t.panicked.Load(); cause != nil {
		t.panicked.Store(nil)
		panic(*cause)
	}
}

func (t *team) serve(k int) {
	s := &t.shares[k]
	for polls := 0; polls < patience; polls++ {
		if b := s.blocks.Load(); uint32(b) < uint32(b>>32) {
			t.work(k)
			polls = 0
		}
	}
	s.running.Store(false)
}

// work runs what is left of worker k's share, and then of the others'.
func (t *team) work(k int) {
	var done int64
	for i := range t.shares {
		s := &t.shares[(k+i)%len(t.shares)]
		for b := s.blocks.Load(); uint32(b) < uint32(b>>32); b = s.blocks.Load() {
			if s.blocks.CompareAndSwap(b, b+1) {
				t.runBlock(int(uint32(b)))
				done++
			}
		}
	}
	if done > 0 && t.pending.Add(-done) == 0 {
		select {
		case t.idle <- struct{}{}:
		default:
		}
	}
}

func (t *team) runBlock(block int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.panicked.Store(new(cause))
		}
	}()
	t.body(block*t.grain, min((block+1)*t.grain, t.n))
}
