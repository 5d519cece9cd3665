package render

import (
	"fmt"
	"math"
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
	depths     []float32 // by frame
	starts     []int     // by frame: its first in candidates
	candidates []candidate
	body       func(start, end int) // surveyFrames, bound once

	words []uint32
	table store
	job   mergeJob
}

const (
	// A place is what a generator's draws differ in: its three axes, its origin and its time.
	placeWords = 13
	// A member is one generator's draw: its place, its first record, the place of its count, a bound on that, and its first entry.
	memberWords = 5
)

type mergeKey struct {
	records  *gpu.Buffer
	mesh     contentKey[frame.Mesh]
	material contentKey[material.Material]
	layout   frame.Layout
	layer    int
	casts    bool
}

type merge struct {
	key         mergeKey
	members     uint32
	elements    int    // dead ones included
	at, entries uint32 // where its members and its entries begin in the table
	idle        int    // pictures since it had members

	// While its members are being laid out: where the next goes, the elements before that, and the depth of the last.
	next, listed uint32
	depth        float32
}

// mergeJob is Job in merge.wgsl.
type mergeJob struct {
	Plane                           vec.Vec4
	Members, Count, Entries, Stride uint32
	Position                        int32
	_                               [3]uint32
}

// A candidate is what the survey found of one draw.
type candidate struct {
	into                  *merge // nil if no recent picture had its key
	first, countAt, limit uint32
	pooled                bool
}

// survey looks at every draw. Each lies in its own generator's memory, so the cores share the waiting for that.
func (m *merger) survey(p *picture) {
	const framesACore = 64
	m.merges = slices.DeleteFunc(m.merges, func(old *merge) bool {
		if old.idle++; old.members > 0 {
			old.idle, old.members, old.elements = 0, 0, 0
		} else if old.idle > dataLife {
			delete(m.known, old.key)
		}
		return old.idle > dataLife
	})
	m.starts = append(m.starts[:0], 0)
	for i, f := range p.frames {
		m.starts = append(m.starts, m.starts[i]+len(f.Draws))
	}
	frames, draws := len(p.frames), m.starts[len(p.frames)]
	m.picture, m.depths, m.candidates, m.words = p, resize(m.depths, frames), resize(m.candidates, draws), resize(m.words, placeWords*frames+memberWords*draws)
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
	return slices.ContainsFunc(frames[len(frames)/2].Draws, func(d frame.Draw) bool { return pooledList(&d) != nil && pooledList(&d).Original != nil })
}

func (m *merger) surveyFrames(start, end int) {
	// The draws of a film are much alike, so most need no key.
	var recent [8]struct {
		frame.Draw
		original *resident.Pooled
		into     *merge
	}
	plane := m.picture.camera.depthPlane(vec.Identity())
	for i := start; i < end; i++ {
		f := m.picture.frames[i]
		for n := range f.Draws {
			d, c := &f.Draws[n], &m.candidates[m.starts[i]+n]
			list := pooledList(d)
			if c.pooled = list != nil; !c.pooled {
				continue
			}
			like := &recent[int(list.Number)%len(recent)]
			if list.Original == nil || list.Original != like.original || d.Mesh != like.Mesh || d.Material != like.Material ||
				d.Layer != like.Layer || d.CastShadows != like.CastShadows {
				like.Draw, like.original, like.into = *d, list.Original, m.known[keyToMerge(d)]
			}
			c.into, c.first, c.countAt, c.limit = like.into, list.First, list.CountAt, uint32(d.Instances.Count)
		}
		t, place := placement(f), (*[placeWords]uint32)(m.words[placeWords*i:])
		for k := range placeWords - 1 {
			place[k] = math.Float32bits(t[k+k/3])
		}
		place[placeWords-1] = math.Float32bits(float32(f.LoopTime))
		m.depths[i] = plane[0]*t[12] + plane[1]*t[13] + plane[2]*t[14] + plane[3]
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
	c.into.members, c.into.elements = c.into.members+1, c.into.elements+int(c.limit)
	return c.into
}

// layOutMerges puts each merged draw's generators in order, from far to near, and uploads the table.
// Among other draws, a merged one stands where its nearest generator does.
func (r *Renderer) layOutMerges(p *picture) error {
	m := &r.merger
	end := uint32(placeWords * len(m.depths))
	for _, into := range m.merges {
		into.at, into.next, into.listed, end = end, end, 0, end+memberWords*into.members
	}
	if int(end) == placeWords*len(m.depths) {
		return nil
	}
	size := int(end)
	for _, into := range m.merges {
		into.entries, size = uint32(size), size+3*into.elements
	}
	words := m.words[:end]
	for _, i := range r.sorter.sort(len(m.depths), func(i int) uint32 { return keyOfDepth(m.depths[i]) }) {
		for _, c := range m.candidates[m.starts[i]:m.starts[i+1]] {
			if into := c.into; c.pooled {
				*(*[memberWords]uint32)(words[into.next:]) = [...]uint32{placeWords * i, c.first, c.countAt, c.limit, into.listed}
				into.next, into.listed, into.depth = into.next+memberWords, into.listed+c.limit, m.depths[i]
			}
		}
	}
	for i := range p.items {
		if it := &p.items[i]; it.merged != nil {
			it.depth = it.merged.depth
		}
	}
	if err := m.table.reserve(r.device, "merged draws", 4*size); err != nil {
		return err
	}
	m.table.Write(0, gpu.Bytes(words))
	return nil
}

// listMerged records the dispatch that writes an item's entries.
func (r *Renderer) listMerged(p *picture, it *item, sorted bool) error {
	kernel, err := r.kernels.get("merge", func() (*gpu.Kernel, error) {
		return r.device.Kernel(gpu.KernelDesc{Label: "draw order: merge", Source: fmt.Sprintf("const SMALL = %d;\n", batch.Small) + wgsl("merge"),
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: sizeOf[mergeJob]()}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
	})
	if err != nil {
		return err
	}
	m, into := &r.merger, it.merged
	m.job = mergeJob{Plane: p.camera.depthPlane(vec.Identity()), Members: into.at, Count: into.members, Entries: into.entries,
		Stride: uint32(into.key.layout.Stride), Position: absent}
	if sorted {
		m.job.Position = int32(into.key.layout.P)
	}
	if group := r.group(kernel.Layout, into.key.records, m.table.Buffer); r.err == nil {
		kernel.Dispatch(64*int(into.members), group.With(gpu.BytesOf(&m.job)))
	}
	return r.err
}
