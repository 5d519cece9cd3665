package stream

import (
	"slices"
	"unsafe"

	"github.com/procgen/procgen/internal/expr"
)

// hostRows is the scratch memory of a rowPass on the CPU. Its lists hold the elements of all the rows.
type hostRows struct {
	lists   []expr.Records
	used    []bool  // by list: some kernel reads it
	ends    []int   // of each row's elements
	choice  []int32 // the list that the latest selection gave each element
	placing []int32 // that which the placing selection gave
}

// numbers views words as their bits.
func numbers(words []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// runOnHost does what rows.wgsl does, with each kernel run once over the elements of all the rows.
func (r *rowPass) runOnHost() {
	h, memory := &r.host, r.batch.Host()
	count := r.listElements(memory)
	for n, selection := range r.plan.selections {
		h.choice = sized(h.choice, count)
		h.lists[targetList] = expr.Records{Words: expr.PlanarInts(h.choice).Parts[0]}
		r.kernels[n].Run(count, h.lists, []expr.Member{{List: targetList}})
		if h.used[rankList+2*n] || h.used[totalList+2*n] {
			h.rank(n, selection.lists)
		}
		if n == r.plan.placing {
			h.choice, h.placing = h.placing, h.choice
		}
	}
	count = r.place(numbers(memory))
	h.lists[targetList] = expr.Records{Words: memory, At: h.placing}
	r.kernels[len(r.kernels)-1].Run(count, h.lists, r.writes)
}

// listElements fills the lists that come before the selections, and returns their length.
func (r *rowPass) listElements(memory []float32) int {
	h := &r.host
	if h.lists == nil {
		h.lists = make([]expr.Records, rankList+2*len(r.plan.selections))
		h.used = make([]bool, len(h.lists))
		for _, k := range r.kernels {
			for _, read := range k.Reads {
				h.used[read.List] = true
			}
		}
	}
	jobs, sources := h.lists[expr.JobList].At[:0], h.lists[sourceList].At[:0]
	elements, extents := h.lists[elementList].Words[:0], h.lists[extentList].Words[:0]
	h.ends = h.ends[:0]
	// Each count is a cache miss, and only in a short loop does the processor wait for many at once.
	for at, total := 0, 0; at < len(r.Jobs); at += r.Stride {
		total += int(numbers(memory)[numbers(r.Jobs)[at+packSource]])
		h.ends = append(h.ends, total)
	}
	for row, end := range h.ends {
		at := row * r.Stride
		count, first := end-len(jobs), int(numbers(r.Jobs)[at+packSource])+RowHeader
		jobs, sources = expr.AppendAddresses(jobs, sources, at, first, r.stride, count)
		if h.used[elementList] || h.used[extentList] {
			elements, extents = slices.Grow(elements, count)[:len(jobs)], slices.Grow(extents, count)[:len(jobs)]
			for i := range count {
				numbers(elements)[len(jobs)-count+i], numbers(extents)[len(jobs)-count+i] = uint32(i), uint32(count)
			}
		}
	}
	h.lists[expr.JobList], h.lists[sourceList] = expr.Records{Words: r.Jobs, At: jobs}, expr.Records{Words: memory, At: sources}
	h.lists[elementList].Words, h.lists[extentList].Words = elements, extents
	return len(jobs)
}

// rank numbers the elements that a selection has kept, within their rows.
func (h *hostRows) rank(selection, lists int) {
	ranks, totals := &h.lists[rankList+2*selection].Words, &h.lists[totalList+2*selection].Words
	*ranks, *totals = sized(*ranks, len(h.choice)), sized(*totals, len(h.choice))
	start := 0
	for _, end := range h.ends {
		var counts [mostRowLists]uint32
		for i := start; i < end; i++ {
			if numbers(*ranks)[i] = 0; uint32(h.choice[i]) < uint32(lists) {
				numbers(*ranks)[i] = counts[h.choice[i]]
				counts[h.choice[i]]++
			}
		}
		for ; start < end; start++ {
			numbers(*totals)[start] = counts[0]
		}
	}
}

// place drops the elements that are in no list, replaces the others' lists by their records' addresses, and stores the counts.
// It returns how many elements are left.
func (r *rowPass) place(memory []uint32) (kept int) {
	h, stride := &r.host, uint32(r.plan.stride)
	jobs, sources, placing := h.lists[expr.JobList].At, h.lists[sourceList].At, h.placing
	for list := elementList; list < len(h.lists); list++ {
		if words, n := h.lists[list].Words, 0; h.used[list] {
			for i, choice := range placing {
				if uint32(choice) < uint32(r.plan.lists) {
					words[n] = words[i]
					n++
				}
			}
		}
	}
	i := 0
	for row, end := range h.ends {
		job := numbers(r.Jobs)[row*r.Stride:]
		counts, first, room := memory[job[packCounts]:][:r.plan.lists], job[packFirst], job[packRoom]
		if len(counts) == 1 { // The count can then stay in a register.
			var count uint32
			if job[packAppends] != 0 {
				count = counts[0]
			}
			for ; i < end; i++ {
				list := placing[i]
				jobs[kept], sources[kept], placing[kept] = jobs[i], sources[i], int32(first+count*stride)
				one := expr.BoolValue(list == 0).I
				count, kept = count+uint32(one), kept+int(one)
			}
			counts[0] = count
			continue
		}
		if job[packAppends] == 0 {
			clear(counts)
		}
		for ; i < end; i++ {
			if list := uint32(placing[i]); list < uint32(len(counts)) {
				jobs[kept], sources[kept], placing[kept] = jobs[i], sources[i], int32(first+(list*room+counts[list])*stride)
				counts[list]++
				kept++
			}
		}
	}
	return kept
}
