package render

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/batch"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/parallel"
	"github.com/procgen/procgen/internal/resident"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A merger makes one draw of all those of a pool that share a mesh and a material. Their records stay where they are,
// and one buffer tells the shaders the rest: each generator's place, then each merged draw's members, then its entries.
// An entry, which merge.wgsl writes, is an element's number or all ones if it is dead, its record, and its generator's place.
type merger struct {
	merges []*merge // of recent pictures
	known  map[mergeKey]*merge

	picture    *picture
	places     []place // by frame
	starts     []int   // by frame: its first in candidates
	candidates []candidate
	body       func(start, end int) // surveyFrames, bound once

	words []uint32
	table store
	job   mergeJob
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
	idle     int // pictures since it had members
}

// A member is one generator's draw. In the table, the number of its first entry follows it.
type member struct{ place, first, countAt, limit uint32 }

// mergeJob is Job in merge.wgsl.
type mergeJob struct {
	Members, Count, Entries, Stride uint32
	Position                        int32
}

// A candidate is what the survey found of one draw.
type candidate struct {
	member
	into   *merge // nil if no recent picture had its key
	pooled bool
}

// survey looks at every draw. Each lies in its own generator's memory, so the cores share the waiting for that.
func (m *merger) survey(p *picture) {
	const framesACore = 64
	m.merges = slices.DeleteFunc(m.merges, func(old *merge) bool {
		if old.idle++; len(old.members) > 0 {
			old.idle, old.members, old.elements = 0, old.members[:0], 0
		} else if old.idle > dataLife {
			delete(m.known, old.key)
		}
		return old.idle > dataLife
	})
	m.starts = append(m.starts[:0], 0)
	for i, f := range p.frames {
		m.starts = append(m.starts, m.starts[i]+len(f.Draws))
	}
	m.picture, m.places, m.candidates = p, resize(m.places, len(p.frames)), resize(m.candidates, m.starts[len(p.frames)])
	if m.body == nil {
		m.body = m.surveyFrames
	}
	if closeTogether(p.frames) {
		m.surveyFrames(0, len(p.frames))
	} else {
		parallel.For(len(p.frames), framesACore, m.body)
	}
}

// closeTogether guesses, from one of the frames, that one core reads them all sooner than others would wake.
func closeTogether(frames []*frame.Frame) bool {
	if len(frames) == 0 {
		return true
	}
	return slices.ContainsFunc(frames[len(frames)/2].Draws, func(d frame.Draw) bool { return pooledList(&d) != nil && pooledList(&d).Filmed })
}

func (m *merger) surveyFrames(start, end int) {
	// A pool's draws are much alike, so most need no key.
	var recent [8]struct {
		draw *frame.Draw
		into *merge
	}
	for i := start; i < end; i++ {
		f := m.picture.frames[i]
		for n := range f.Draws {
			d, c := &f.Draws[n], &m.candidates[m.starts[i]+n]
			list := pooledList(d)
			if c.pooled = list != nil; !c.pooled {
				continue
			}
			like := &recent[n%len(recent)]
			if like.draw == nil || !sameKey(d, like.draw) {
				like.draw, like.into = d, m.known[keyToMerge(d)]
			}
			c.member, c.into = member{uint32(i), list.First, list.CountAt, uint32(d.Instances.Count)}, like.into
		}
		at := &m.places[i]
		at.Transform, at.Time = placement(f), float32(f.LoopTime)
		at.Plane, at.Inverse = m.picture.camera.depthPlane(at.Transform), at.Transform.Inverse()
	}
}

// pooledList returns the list of a draw that can be merged, or nil.
func pooledList(d *frame.Draw) *resident.Pooled {
	if d.Instances == nil || d.Mesh == nil || d.Instances.Count == 0 {
		return nil
	}
	list, _ := d.Instances.Device.(*resident.Pooled)
	return list
}

func keyToMerge(d *frame.Draw) mergeKey {
	key := mergeKey{records: pooledList(d).Batch.Memory(), mesh: meshKey(d.Mesh), layout: d.Instances.Layout, layer: d.Layer, casts: d.CastShadows}
	if d.Material != nil {
		key.material = keyOf(d.Material.Version, d.Material)
	}
	return key
}

// sameKey is true only of draws with equal keys, though not of all.
func sameKey(a, b *frame.Draw) bool {
	return a.Mesh == b.Mesh && a.Material == b.Material && a.Layer == b.Layer && a.CastShadows == b.CastShadows &&
		a.Instances.Layout == b.Instances.Layout && pooledList(a).Batch == pooledList(b).Batch
}

// add takes the nth draw of the ith frame if it is pooled, and returns what it joined.
func (m *merger) add(i, n int) *merge {
	c := &m.candidates[m.starts[i]+n]
	if !c.pooled {
		return nil
	}
	if c.into == nil {
		key := keyToMerge(&m.picture.frames[i].Draws[n])
		if c.into = m.known[key]; c.into == nil {
			if m.known == nil {
				m.known = map[mergeKey]*merge{}
			}
			c.into = &merge{key: key}
			m.merges, m.known[key] = append(m.merges, c.into), c.into
		}
	}
	c.into.members, c.into.elements = append(c.into.members, c.member), c.into.elements+int(c.limit)
	return c.into
}

// layOutMerges puts each merged draw's generators in order, from far to near, and uploads the table.
// Among other draws, a merged one stands where its nearest generator does.
func (r *Renderer) layOutMerges(p *picture) error {
	m := &r.merger
	if !slices.ContainsFunc(m.merges, func(into *merge) bool { return len(into.members) > 0 }) {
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
	for _, into := range m.merges {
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
