package stream

import (
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/stream/packing"
)

// A hostSelection sorts the elements into lists on the CPU, and finds each one's row.
type hostSelection struct {
	*hostPass
	list, rank []int32 // of each element
	counts     []int32
	ranked     bool    // a kernel reads rank, or there are several lists
	firsts     []int32 // with one list: by grain, the row of its first kept element
	whole      []bool  // and whether all of its elements are kept
}

func (s *hostSelection) number(count int) {
	s.list, s.firsts = sized(s.list, count), sized(s.firsts, grains(count))
	s.aim[0] = expr.PlanarInts(s.list)
	clear(s.firsts)
	parallel.For(count, grain, s.body)
	clear(s.counts)
	if s.ranked {
		s.rank = sized(s.rank, count)
	}
	if len(s.counts) == 1 {
		s.whole = sized(s.whole, len(s.firsts))
		for i, kept := range s.firsts { // The pass has left each grain's count there.
			s.whole[i] = int(kept) == min(grain, count-i*grain)
			s.firsts[i], s.counts[0] = s.counts[0], s.counts[0]+kept
		}
		if s.ranked {
			rankOne(s.list, s.rank)
		}
		return
	}
	for i, list := range s.list {
		if list < 0 || int(list) >= len(s.counts) {
			s.list[i], s.rank[i] = -1, 0
			continue
		}
		s.rank[i] = s.counts[list]
		s.counts[list]++
	}
}

// countKept counts the elements of list 0.
func countKept(lists []int32) int {
	kept := len(lists)
	for len(lists) >= 8 && lists[0]|lists[1]|lists[2]|lists[3]|lists[4]|lists[5]|lists[6]|lists[7] == 0 {
		lists = lists[8:]
	}
	for _, list := range lists {
		kept -= int(expr.BoolValue(list != 0).I)
	}
	return kept
}

// rankOne numbers the elements of list 0, and gives the others a rank of 0.
func rankOne(lists, ranks []int32) {
	ranks, count := ranks[:len(lists)], int32(0)
	for i, list := range lists {
		kept := expr.BoolValue(list == 0).I
		ranks[i] = count & -kept
		count += kept
	}
}

// inOrder holds the rows of a chunk from which nothing is left out.
var inOrder = func() (rows [chunk]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// rowsOf returns the rows of a chunk's elements, up to the last that is kept. An element that is left out gets the row of the next
// that is kept, which then overwrites it. With one list, the rows count from the chunk's first.
func (s *hostSelection) rowsOf(w *worker, first, n int) []int32 {
	lists := s.list[first : first+n]
	if len(s.counts) == 1 {
		if s.whole[first/grain] || countKept(lists) == n {
			return inOrder[:n]
		}
		for n > 0 && lists[n-1] != 0 {
			n--
		}
		rows, row := w.rows[:n], int32(0)
		for i, list := range lists[:n] {
			rows[i] = row
			row += expr.BoolValue(list == 0).I
		}
		return rows
	}
	for n > 0 && lists[n-1] < 0 {
		n--
	}
	rows, ranks, row := w.rows[:n], s.rank[first:], int32(0)
	for i := n - 1; i >= 0; i-- {
		if list := lists[i]; list >= 0 {
			row = int32(s.owner.starts[list]) + ranks[i]
		}
		rows[i] = row
	}
	return rows
}

// scatter copies a chunk of fields to their rows. With one list, those begin at row, and it returns their number.
func (s *hostSelection) scatter(w *worker, first, n, row int, fields []expr.View) (written int) {
	h, rows := s.owner, s.rowsOf(w, first, n)
	if len(rows) == 0 {
		return 0
	}
	if written = int(rows[len(rows)-1]) + 1; len(s.counts) != 1 {
		row, written = 0, 0
	}
	w.planes = w.planes[:0]
	for k := range fields {
		w.planes = append(w.planes, fields[k].Parts[:h.fused.kernel.Outputs[k].Width()]...)
	}
	if h.interleaved && len(w.planes) >= 4 {
		packing.Weave(h.records[row*len(w.planes):], rows, w.planes)
		return written
	}
	for k := range fields {
		stride := h.targets[k].Stride
		for c := range h.fused.kernel.Outputs[k].Width() {
			to, from := h.targets[k].Parts[c][row*stride:], fields[k].Parts[c][:len(rows)]
			for i, row := range rows {
				to[int(row)*stride] = from[i]
			}
		}
	}
	return written
}
