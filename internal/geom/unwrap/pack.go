package unwrap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
)

// An atlas is charts placed on a square grid. A chart takes every cell that comes within half the padding of it, so charts
// that share no cell are the padding apart.
type atlas struct {
	charts []*chart
	side   int     // in cells
	margin float64 // half the padding, in cells
	scale  float64 // cells for each metre
	spots  []spot  // for each chart
}

// A spot is where the corner of a chart's mask lies, after some quarter turns.
type spot struct{ x, y, turns int }

func (a *atlas) coverage() (area float64) {
	for _, c := range a.charts {
		area += c.area
	}
	return area * a.scale * a.scale / float64(a.side*a.side)
}

// cells returns the size of a chart's mask before it is turned.
func (a *atlas) cells(c *chart) (width, height int) {
	return int(real(c.size)*a.scale+2*a.margin) + 1, int(imag(c.size)*a.scale+2*a.margin) + 1
}

// place maps a point of chart k to the unit square.
func (a *atlas) place(k int, p complex128) complex128 {
	s := a.spots[k]
	width, height := a.cells(a.charts[k])
	p = scaled(p, a.scale) + complex(a.margin, a.margin)
	for range s.turns {
		p, width, height = complex(float64(height)-imag(p), real(p)), height, width
	}
	return scaled(p+complex(float64(s.x), float64(s.y)), 1/float64(a.side))
}

// pack searches for the largest scale at which the charts fit, placed in each of two orders.
func pack(b table.Budget, charts []*chart, o Options) (*atlas, error) {
	side := min(max(1024, 64*int(math.Sqrt(float64(len(charts))))), 2048) // Small charts lose more to whole cells.
	side = max(side, 8*int(math.Sqrt(float64(len(charts)))))
	const rounding = 1e-3 // cells, for coordinates in single precision
	empty := atlas{charts: charts, side: side, margin: o.Padding/2*float64(side)/float64(o.Resolution) + rounding}
	var area, longest float64
	for _, c := range charts {
		area, longest = area+c.area, max(longest, real(c.size))
	}
	room := float64(side) - 2*empty.margin - rounding
	if room <= 0 {
		return nil, ErrCrowded
	}
	largest := min(float64(side)/math.Sqrt(area), room/longest)
	keys := []func(c *chart) float64{
		(*chart).box,
		func(c *chart) float64 { return real(c.size) + imag(c.size) },
	}
	results := make([]*atlas, len(keys))
	parallel.For(len(keys), 1, func(k, _ int) {
		order := table.Rows(len(charts))
		slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(keys[k](charts[j]), keys[k](charts[i])) })
		low, high, scale := 0.0, largest, 0.84*largest
		for high-low > 0.004*high && high > 0.02*largest && b.Reserve(0) == nil {
			a := empty
			if a.scale = scale; a.fill(order) {
				low, results[k] = scale, &a
			} else {
				high = scale
			}
			if scale = (low + high) / 2; low == 0 {
				scale = high * high / largest
			}
		}
	})
	if err := b.Reserve(0); err != nil {
		return nil, err
	}
	if results = slices.DeleteFunc(results, func(a *atlas) bool { return a == nil }); len(results) == 0 {
		return nil, ErrCrowded
	}
	return slices.MaxFunc(results, func(a, b *atlas) int { return cmp.Compare(a.scale, b.scale) }), nil
}

// shuffle tries other orders at slightly larger scales, until the coverage is enough. With a few large charts, the order matters most.
func (a *atlas) shuffle(b table.Budget, enough float64) (*atlas, error) {
	const batch = 8
	for first := 0; first < 6*batch && first*len(a.charts) < 10000 && a.coverage() < enough; first += batch {
		var tries [batch]atlas
		parallel.For(batch, 1, func(k, _ int) {
			random := rand.New(rand.NewPCG(uint64(first+k), 0))
			keys, order := make([]float64, len(a.charts)), table.Rows(len(a.charts))
			for i, c := range a.charts {
				keys[i] = c.box() * (0.3 + random.Float64())
			}
			slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(keys[j], keys[i]) })
			tries[k] = *a
			if tries[k].scale *= 1 + 0.008*float64(k+1); !tries[k].fill(order) {
				tries[k].scale = 0
			}
		})
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		for k := range tries {
			if tries[k].scale > a.scale {
				a = &tries[k]
			}
		}
	}
	return a, nil
}

// A span is the cells of one row from start up to end.
type span struct{ row, start, end int32 }

// A mask is the cells that a chart takes.
type mask struct {
	width, height int
	spans         []span
	widest        int // of the spans
	stride        int // steps through all the spans out of order, since distant rows disagree soonest
}

// A sheet holds the free cells of each row.
type sheet struct {
	free    [][]span
	longest []int32
}

// fill puts each chart in turn as low as it fits, and then as far to the left. It reports whether all did.
func (a *atlas) fill(order []int32) bool {
	s := sheet{make([][]span, a.side), slices.Repeat([]int32{int32(a.side)}, a.side)}
	for y := range s.free {
		s.free[y] = []span{{0, 0, int32(a.side)}}
	}
	a.spots = make([]spot, len(a.charts))
	// A chart is not tried below where one of about its size and area failed to fit, which keeps many small charts fast.
	type class struct{ width, height, fullness int }
	floors, coarse := map[class]int{}, func(n int) int { return int(math.Float32bits(float32(n)) >> 20) } // steps of an eighth
	for _, k := range order {
		c := a.charts[k]
		best, top := spot{}, a.side+1
		masks := a.masks(c)
		for turns, m := range masks {
			own := class{coarse(m.width), coarse(m.height), turns + 4*int(8*c.area/c.box())}
			y := floors[own]
			for ; y+m.height < top; y++ {
				if x := s.leftmost(m, y, a.side); x >= 0 {
					best, top = spot{x, y, turns}, y+m.height
					break
				}
			}
			if m.width*m.height < a.side*a.side/256 {
				floors[own] = y
			}
		}
		if top > a.side {
			return false
		}
		a.spots[k] = best
		s.take(masks[best.turns], best, int32(2*a.margin))
	}
	return true
}

// leftmost returns the least x at which a mask fits with its first row at y, or −1. Each span in turn moves x on to where that
// span fits, until all agree.
func (s *sheet) leftmost(m mask, y, side int) int {
	if w := m.spans[m.widest]; s.longest[y+int(w.row)] < w.end-w.start {
		return -1
	}
	x, n := int32(0), len(m.spans)
	for k, agreed := m.widest, 0; agreed < n; k = (k + m.stride) % n {
		own := m.spans[k]
		free := s.free[y+int(own.row)]
		i := 0
		if len(free) > 8 {
			i = sort.Search(len(free), func(i int) bool { return free[i].end >= x+own.end })
		}
		for i < len(free) && max(free[i].start-own.start, x)+own.end > free[i].end {
			i++
		}
		if i == len(free) {
			return -1
		}
		if agreed++; free[i].start-own.start > x {
			if x, agreed = free[i].start-own.start, 1; int(x)+m.width > side {
				return -1
			}
		}
	}
	return int(x)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// take removes a mask's cells, and any gap beside them that is too narrow for a chart.
func (s *sheet) take(m mask, at spot, narrow int32) {
	for _, own := range m.spans {
		y, start, end := at.y+int(own.row), int32(at.x)+own.start, int32(at.x)+own.end
		free := s.free[y]
		i := sort.Search(len(free), func(i int) bool { return free[i].end >= end })
		if i == len(free) || free[i].start > start { // It lay in a narrow gap beside another span of this mask.
			continue
		}
		rest := slices.DeleteFunc([]span{{0, free[i].start, start}, {0, end, free[i].end}}, func(f span) bool { return f.end-f.start <= narrow })
		s.free[y], s.longest[y] = slices.Replace(free, i, i+1, rest...), 0
		for _, f := range s.free[y] {
			s.longest[y] = max(s.longest[y], f.end-f.start)
		}
	}
}

// masks returns the cells that a chart takes after each number of quarter turns. A rectangle needs only two.
func (a *atlas) masks(c *chart) []mask {
	width, height := a.cells(c)
	upright := mask{width: width, height: height, spans: a.rasterize(c, height, func(p complex128) complex128 { return p })}
	turned := mask{width: height, height: width, spans: a.rasterize(c, width, func(p complex128) complex128 { return complex(float64(height)-imag(p), real(p)) })}
	masks := []mask{upright, turned}
	if c.area < 0.99*c.box() {
		for _, m := range masks[:2] {
			m.spans = slices.Clone(m.spans)
			for k, s := range m.spans {
				m.spans[k] = span{int32(m.height) - 1 - s.row, int32(m.width) - s.end, int32(m.width) - s.start}
			}
			masks = append(masks, m)
		}
	}
	for i := range masks {
		m := &masks[i]
		for k, s := range m.spans {
			if w := m.spans[m.widest]; s.end-s.start > w.end-w.start {
				m.widest = k
			}
		}
		for m.stride = len(m.spans)*5/8 | 1; gcd(m.stride, len(m.spans)) != 1; {
			m.stride += 2
		}
	}
	return masks
}

// rasterize returns the cells within the margin of a chart's border, and those that the border encloses.
func (a *atlas) rasterize(c *chart, height int, turn func(complex128) complex128) (spans []span) {
	// An event opens or closes a run. The border's own cells count 1, and so does the inside, by its winding number.
	var events []uint64
	add := func(y int, x float64, opens bool) {
		event := uint64(y)<<32 | uint64(max(x, 0))<<1
		if !opens {
			event |= 1
		}
		events = append(events, event)
	}
	const slack = 1e-6 // keeps rounding from reaching outside the mask
	margin := a.margin - slack
	for _, edge := range c.border {
		p, q := turn(scaled(c.at[edge[0]], a.scale)+complex(a.margin, a.margin)), turn(scaled(c.at[edge[1]], a.scale)+complex(a.margin, a.margin))
		down := imag(q) < imag(p)
		if down {
			p, q = q, p
		}
		xAt := func(y float64) float64 {
			if y <= imag(p) {
				return real(p)
			} else if y >= imag(q) {
				return real(q)
			}
			return real(p) + (real(q)-real(p))*(y-imag(p))/(imag(q)-imag(p))
		}
		for y := int(imag(p) - margin); y < height && float64(y) <= imag(q)+margin; y++ {
			x0, x1 := xAt(float64(y)-margin), xAt(float64(y+1)+margin)
			if imag(p) == imag(q) {
				x0, x1 = real(p), real(q)
			}
			add(y, min(x0, x1)-margin, true)
			add(y, max(x0, x1)+margin+1, false)
			if middle := float64(y) + 0.5; imag(p) <= middle && middle < imag(q) {
				add(y, xAt(middle), down)
			}
		}
	}
	slices.Sort(events)
	depth := 0
	for _, event := range events {
		if x := int32(uint32(event) >> 1); event&1 == 1 {
			depth--
			spans[len(spans)-1].end = x
		} else if depth++; depth == 1 {
			spans = append(spans, span{int32(event >> 32), x, x})
		}
	}
	return spans
}
