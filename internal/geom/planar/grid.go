package planar

import "math"

// A grid finds the numbered boxes that meet a box. What lies outside its bounds goes into the cells at its border.
type grid struct {
	origin        Point
	cell          float64
	columns, rows int
	cells         [][]int32
	boxes         []box
	seen          []int32 // the last search that found each item
	searches      int32
}

// newGrid returns a grid with about as many cells as items.
func newGrid(bounds box, items int) *grid {
	size, n := bounds.max.Sub(bounds.min), float64(max(items, 1))
	g := &grid{origin: bounds.min, cell: max(math.Sqrt(size.X*size.Y/n), size.X/n, size.Y/n), columns: 1, rows: 1}
	if items > 0 && g.cell > 0 {
		g.columns, g.rows = int(size.X/g.cell)+1, int(size.Y/g.cell)+1
	}
	g.cells = make([][]int32, g.columns*g.rows)
	return g
}

func (g *grid) locate(p Point) (column, row int) {
	clamp := func(x float64, n int) int {
		if !(x > 0) {
			return 0
		}
		return int(min(x, float64(n-1)))
	}
	return clamp((p.X-g.origin.X)/g.cell, g.columns), clamp((p.Y-g.origin.Y)/g.cell, g.rows)
}

// put adds an item, or gives it a new box.
func (g *grid) put(item int32, b box) {
	for int(item) >= len(g.boxes) {
		g.boxes, g.seen = append(g.boxes, emptyBox), append(g.seen, 0)
	}
	g.boxes[item] = b
	x0, y0 := g.locate(b.min)
	x1, y1 := g.locate(b.max)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			g.cells[y*g.columns+x] = append(g.cells[y*g.columns+x], item)
		}
	}
}

func (g *grid) remove(item int32) {
	if int(item) < len(g.boxes) {
		g.boxes[item] = emptyBox
	}
}

// search visits each item that meets b once. visit must not use the grid.
func (g *grid) search(b box, visit func(item int32)) {
	g.searches++
	x0, y0 := g.locate(b.min)
	x1, y1 := g.locate(b.max)
	for y := y0; y <= y1; y++ {
		for _, cell := range g.cells[y*g.columns+x0 : y*g.columns+x1+1] {
			for _, item := range cell {
				if g.seen[item] != g.searches {
					if g.seen[item] = g.searches; g.boxes[item].meets(b) {
						visit(item)
					}
				}
			}
		}
	}
}
