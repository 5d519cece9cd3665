package store

import (
	"context"
	"slices"
	"sync"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream"
)

// A tableSet is the ramps, meshes and grids that a plan's kernels read, on the GPU. The stores whose tables are equal share one,
// so a level's collider is uploaded once for all its generators.
type tableSet struct {
	tableName
	buffer *gpu.Buffer
	base   [rules.KernelCount]int // where each kernel's tables begin
	users  int

	mu      sync.Mutex
	content stream.Tables
}

type tableName struct {
	device *gpu.Device
	key    digest.Key
}

var (
	tableSetsMu sync.Mutex
	tableSets   = map[tableName]*tableSet{}
)

// exchange gives up t, which may be nil, for the set of a plan. After an error the caller still has t.
func (t *tableSet) exchange(name tableName, plan *rules.Plan) (_ *tableSet, err error) {
	tableSetsMu.Lock()
	defer tableSetsMu.Unlock()
	next := tableSets[name]
	if next == nil {
		next = &tableSet{tableName: name}
		words := 1
		for which, k := range plan.Kernels {
			if twin := slices.IndexFunc(plan.Kernels[:which], func(other rules.Kernel) bool { return other.TablesKey == k.TablesKey }); twin >= 0 {
				next.base[which] = next.base[twin]
			} else {
				next.base[which], words = words, next.content.Add(k.Kernel, words)
			}
		}
		if t != nil && t.users == 1 && t.buffer.Size() >= 4*words {
			next.buffer, t.buffer = t.buffer, nil
		} else if next.buffer, err = name.device.NewBuffer("particle tables", 4*words); err != nil {
			return t, err
		}
		tableSets[name] = next
	}
	next.users++
	t.leave()
	return next, nil
}

// update writes the tables, and on later calls the grids of live volumes.
func (t *tableSet) update() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.content.Update(context.Background(), t.device, t.buffer)
}

// release gives up t. It accepts nil.
func (t *tableSet) release() {
	tableSetsMu.Lock()
	defer tableSetsMu.Unlock()
	t.leave()
}

func (t *tableSet) leave() {
	if t == nil {
		return
	}
	if t.users--; t.users == 0 {
		t.content.Release()
		t.buffer.Release()
		delete(tableSets, t.tableName)
	}
}
