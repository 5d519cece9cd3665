// Package parallel spreads loops over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body for consecutive ranges of grain indices that cover 0 to n, on all cores.
// The ranges depend only on n and grain, so a result gathered per range (start / grain) is the same
// on every machine. A panic in body is raised again in the caller.
func For(n, grain int, body func(start, end int)) {
	ranges := (n + grain - 1) / grain
	workers := min(runtime.GOMAXPROCS(0), ranges)
	if workers <= 1 {
		for start := 0; start < n; start += grain {
			body(start, min(start+grain, n))
		}
		return
	}
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		group    sync.WaitGroup
	)
	work := func() {
		defer func() {
			if r := recover(); r != nil {
				panicked.Store(&r)
			}
		}()
		for r := int(next.Add(1)) - 1; r < ranges; r = int(next.Add(1)) - 1 {
			body(r*grain, min((r+1)*grain, n))
		}
	}
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if r := panicked.Load(); r != nil {
		panic(*r)
	}
}
