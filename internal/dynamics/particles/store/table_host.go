package store

import (
	"math"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
)

// hostTable is the scratch memory of a Table on the CPU.
type hostTable struct {
	lists    [listCount]expr.Records
	ids, nth []int32
	planes   []float32 // for Row.Describe
}

// runOnHost does what rows.wgsl does, with each kernel run once over the particles of all the rows.
func (t *Table) runOnHost() {
	memory, jobs, h := t.batch.Host(), cast[uint32](t.pass.Jobs), &t.host
	t.begin(t.pass.Jobs)
	// Each count is a cache miss, and only in a short loop does the processor wait for many at once.
	for n, r := range t.rows {
		if job := jobs[n*t.old.stride:]; job[jobFlags]&flagEmpty == 0 {
			r.room = int64(cast[uint32](memory)[job[jobOldBlock]])
		} else {
			r.room = 0
		}
	}
	for n, r := range t.rows {
		r.room = t.compact(memory, jobs[n*t.old.stride:], n*t.old.stride, int(r.room))
	}
	t.advance(&t.old, rules.Move)

	t.begin(t.births)
	for n, r := range t.rows {
		if job := jobs[n*t.old.stride:]; job[jobBirths] > 0 {
			t.admit(memory, job, r)
		}
	}
	h.lists[idList].Words, h.lists[nthList].Words = cast[float32](h.ids), cast[float32](h.nth)
	t.young.byKind[rules.Birth].Run(len(h.ids), h.lists[:], t.young.writes[rules.Birth])
	t.advance(&t.young, rules.MoveNew)

	for n, r := range t.rows {
		job := jobs[n*t.old.stride:]
		if job[jobFlags]&flagReplaces != 0 && job[jobBirths] > 0 {
			t.evict(memory, job, r)
		}
		cast[uint32](memory)[job[jobBlock]], r.bound, r.mostAlive = uint32(r.room), r.room, r.room
	}
}

// begin empties the lists.
func (t *Table) begin(jobs []float32) {
	h := &t.host
	for list, words := range [...][]float32{expr.JobList: jobs, particleList: t.batch.Host(), parentList: t.batch.Host()} {
		h.lists[list] = expr.Records{Words: words, At: h.lists[list].At[:0]}
	}
	h.ids, h.nth = h.ids[:0], h.nth[:0]
}

// compact moves the live ones among a row's old particles to the start of its block, adds them to the lists, and returns their number.
func (t *Table) compact(memory []float32, job []uint32, jobAt, old int) int64 {
	stride, first := t.stride, t.record(job[jobBlock], 0)
	from, to, full := t.record(job[jobOldBlock], 0), first, t.record(job[jobBlock], int(job[jobRoom]))
	end := from + stride*old
	for from < end {
		start := from
		for from < end && memory[from] >= 0 {
			from += stride
		}
		words := min(from-start, full-to)
		if start != to {
			copy(memory[to:to+words], memory[start:])
		}
		from, to = from+stride, to+words
	}
	jobs, particles, count := &t.host.lists[expr.JobList], &t.host.lists[particleList], (to-first)/stride
	jobs.At, particles.At = expr.AppendAddresses(jobs.At, particles.At, jobAt, first, stride, count)
	return int64(count)
}

// advance ages the listed particles, and moves those that still live.
func (t *Table) advance(ks *kernels, move int) {
	lists := t.host.lists[:]
	particles, jobs, memory := lists[particleList].At, lists[expr.JobList].At, lists[particleList].Words
	ks.byKind[rules.Age].Run(len(particles), lists, ks.writes[rules.Age])
	if len(ks.writes[move]) == 0 {
		return
	}
	live := 0
	for i, at := range particles {
		if memory[at] >= 0 {
			particles[live], jobs[live] = at, jobs[i]
			live++
		}
	}
	ks.byKind[move].Run(live, lists, ks.writes[move])
}

func (t *Table) live(memory []float32, block uint32, count int64) (live int64) {
	for i := range int(count) {
		if memory[t.record(block, i)] >= 0 {
			live++
		}
	}
	return live
}

// admit gives slots and ids to as many of a row's births as its limit allows, and adds them to the lists.
func (t *Table) admit(memory []float32, job []uint32, r *Row) {
	h, allowed := &t.host, int64(job[jobLimit])
	if allowed < math.MaxUint32 && job[jobFlags]&flagReplaces == 0 {
		allowed = max(allowed-t.live(memory, job[jobBlock], r.room), 0)
	}
	allowed = min(allowed, int64(job[jobRoom])-r.room)
	for n := range int(job[jobBirths]) {
		at := int(job[jobFirstBirth]) + n*t.young.stride
		births := cast[uint32](t.births[at:])
		wanted, each := int64(births[birthCount]), max(int(births[birthTotal]), 1)
		if countAt := births[birthParentCount]; countAt != 0 {
			wanted = int64(cast[uint32](memory)[countAt]) * int64(each)
			r.totals.Dropped += wanted
		}
		accepted := min(wanted, allowed)
		for nth := range int(accepted) {
			parent := int(births[birthParents]) + (int(births[birthFirst])+nth/each)*t.parents.Stride
			for list, address := range [...]int{expr.JobList: at, particleList: t.record(job[jobBlock], int(r.room)+nth), parentList: parent} {
				h.lists[list].At = append(h.lists[list].At, int32(address))
			}
			h.ids, h.nth = append(h.ids, int32(r.totals.Born)+int32(nth)), append(h.nth, int32(nth))
		}
		allowed, r.room = allowed-accepted, r.room+accepted
		r.totals.Born, r.totals.Dropped = r.totals.Born+accepted, r.totals.Dropped-accepted
	}
}

// evict removes a row's oldest live particles until the rest are within its limit.
func (t *Table) evict(memory []float32, job []uint32, r *Row) {
	at := t.record(job[jobBlock], 0)
	for excess := t.live(memory, job[jobBlock], r.room) - int64(job[jobLimit]); excess > 0; at += t.stride {
		if memory[at] >= 0 {
			memory[at] = rules.Gone
			excess--
		}
	}
}
