package store

import (
	"slices"
	"sync"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/gpu"
)

// A tableSet is the ramps and meshes that a plan's kernels read, on the GPU. The stores whose tables are equal share one,
// so a level's collider is uploaded once for all its generators.
type tableSet struct {
	tableName
	buffer *gpu.Buffer
	base   [rules.KernelCount]int // where each kernel's tables begin
	users  int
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
		words := []uint32{0}
		for which, k := range plan.Kernels {
			if twin := slices.IndexFunc(plan.Kernels[:which], func(other rules.Kernel) bool { return other.TablesKey == k.TablesKey }); twin >= 0 {
				next.base[which] = next.base[twin]
			} else {
				next.base[which], words = len(words), k.AppendTables(words)
			}
		}
		if t != nil && t.users == 1 && t.buffer.Size() >= 4*len(words) {
			next.buffer, t.buffer = t.buffer, nil
			next.buffer.Write(0, gpu.Bytes(words))
		} else if next.buffer, err = name.device.NewBufferFrom("particle tables", gpu.Bytes(words)); err != nil {
			return t, err
		}
		tableSets[name] = next
	}
	next.users++
	t.leave()
	return next, nil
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
		t.buffer.Release()
		delete(tableSets, t.tableName)
	}
}
