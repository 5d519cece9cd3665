package render

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/resident"
	"github.com/procgen/procgen/internal/sim/batch"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A merger makes one draw of all those of a pool that share a mesh and a material. Their records stay where they are,
// and one buffer tells the shaders the rest: each generator's place, then each merged draw's members, then its entries.
// An entry, which merge.wgsl writes, is an element's number or all ones if it is dead, its record, and its generator's place.
type merger struct {
	places []place
	merges []*merge // of which the picture has the first used
	used   int
	known  map[mergeKey]*merge
	latest []*merge     // by a draw's number in its frame: what that of the frame before joined
	placed *frame.Frame // the last in places
	words  []uint32
	table  store
	job    mergeJob
}

// A place is what a generator's draws differ in.
type place struct {
	Plane              vec.Vec4 // depth, from a position in its space
	Transform, Inverse vec.Mat4
	Time               float32
}

const placeWords = 37

type mergeKey struct {
	records  *gpu.Buffer
	mesh     contentKey[frame.Mesh]
	material contentKey[material.Material]
	layout   frame.Layout
	layer    int
	casts    bool
}

type merge struct {
	key      mergeKey
	members  []member
	elements int    // dead ones included
	at       uint32 // of members, in the table
	entries  uint32
}

// A member is one generator's draw. In the table, the number of its first entry follows it.
type member struct{ place, first, countAt, limit uint32 }

// mergeJob is Job in merge.wgsl.
type mergeJob struct {
	Members, Count, Entries, Stride uint32
	Position                        int32
}

func (m *merger) reset() {
	m.places, m.used, m.placed = m.places[:0], 0, nil
	clear(m.known)
	clear(m.latest)
}

// add takes a frame's nth draw if it is pooled, and returns what it joined.
func (m *merger) add(c *camera, f *frame.Frame, n int) *merge {
	d := &f.Draws[n]
	if d.Instances == nil || d.Mesh == nil || d.Instances.Count == 0 {
		return nil
	}
	holder, ok := d.Instances.Device.(resident.Holder)
	if !ok {
		return nil
	}
	live := holder.Resident()
	if !live.Pooled {
		return nil
	}
	key := mergeKey{records: live.Records, mesh: meshKey(d.Mesh), layout: d.Instances.Layout, layer: d.Layer, casts: d.CastShadows}
	if d.Material != nil {
		key.material = keyOf(d.Material.Version, d.Material)
	}
	for len(m.latest) <= n {
		m.latest = append(m.latest, nil)
	}
	if m.latest[n] == nil || m.latest[n].key != key {
		m.latest[n] = m.find(key)
	}
	if f != m.placed {
		transform := placement(f)
		m.places, m.placed = append(m.places, place{c.depthPlane(transform), transform, transform.Inverse(), float32(f.LoopTime)}), f
	}
	into := m.latest[n]
	into.members = append(into.members, member{uint32(len(m.places) - 1), live.First, live.CountAt, uint32(d.Instances.Count)})
	into.elements += d.Instances.Count
	return into
}

func (m *merger) find(key mergeKey) *merge {
	if found := m.known[key]; found != nil {
		return found
	}
	if m.used == len(m.merges) {
		m.merges = append(m.merges, &merge{})
	}
	if m.known == nil {
		m.known = map[mergeKey]*merge{}
	}
	next := m.merges[m.used]
	*next = merge{key: key, members: slices.Grow(next.members[:0], cap(m.places))}
	m.used, m.known[key] = m.used+1, next
	return next
}

// layOutMerges puts each merged draw's generators in order, from far to near, and uploads the table.
// Among other draws, a merged one stands where its nearest generator does.
func (r *Renderer) layOutMerges(p *picture) error {
	m := &r.merger
	if m.used == 0 {
		return nil
	}
	first, entries := placeWords*len(m.places), 0
	m.words = m.words[:0]
	for i := range p.items {
		it := &p.items[i]
		into := it.merged
		if into == nil {
			continue
		}
		into.at, into.entries = uint32(first+len(m.words)), uint32(entries)
		entries += 3 * into.elements
		start := uint32(0)
		for _, n := range r.sorter.sort(len(into.members), func(n int) uint32 {
			return depthKey(m.places[into.members[n].place].Plane, vec.Vec3{})
		}) {
			one := into.members[n]
			m.words = append(m.words, placeWords*one.place, one.first, one.countAt, one.limit, start)
			start, it.depth = start+one.limit, m.places[one.place].Plane[3]
		}
	}
	for _, into := range m.merges[:m.used] {
		into.entries += uint32(first + len(m.words))
	}
	if err := m.table.reserve(r.device, "merged draws", 4*(first+len(m.words)+entries)); err != nil {
		return err
	}
	m.table.Write(0, gpu.Bytes(m.places))
	m.table.Write(4*first, gpu.Bytes(m.words))
	return nil
}

// listMerged records the dispatch that writes an item's entries.
func (r *Renderer) listMerged(it *item, sorted bool) error {
	kernel, err := r.kernels.get("merge", func() (*gpu.Kernel, error) {
		return r.device.Kernel(gpu.KernelDesc{Label: "draw order: merge", Source: fmt.Sprintf("const SMALL = %d;\n", batch.Small) + wgsl("merge"),
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: sizeOf[mergeJob]()}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
	})
	if err != nil {
		return err
	}
	m, into := &r.merger, it.merged
	m.job = mergeJob{into.at, uint32(len(into.members)), into.entries, uint32(into.key.layout.Stride), absent}
	if sorted {
		m.job.Position = int32(into.key.layout.P)
	}
	if group := r.group(kernel.Layout, into.key.records, m.table.Buffer); r.err == nil {
		kernel.Dispatch(64*len(into.members), group.With(gpu.BytesOf(&m.job)))
	}
	return r.err
}
