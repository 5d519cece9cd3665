package cloth

import (
	"container/heap"
	"math"

	"github.com/procgen/procgen/vec"
)

// tetherSlack allows for the error in distances over a curved surface.
const tetherSlack = 1.002

// A reach is a vertex's distance over the cloth from a pin.
type reach struct {
	vertex, pin int32
	distance    float32
}

type front []reach

func (f front) Len() int           { return len(f) }
func (f front) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f front) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *front) Push(x any)        { *f = append(*f, x.(reach)) }
func (f *front) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// writeTethers finds each vertex's nearest pin, by Dijkstra's search with paths that may also cross triangles.
func (n *network) writeTethers(t tables, pins []int32) {
	n.pins = pins
	nearest := make([]reach, len(n.rest))
	var open front
	offer := func(r reach) {
		if was := nearest[r.vertex]; was.pin == none || r.distance < 0.9999*was.distance {
			nearest[r.vertex] = r
			heap.Push(&open, r)
		}
	}
	for v := range int32(len(nearest)) {
		if nearest[v].pin = none; pins[v] != 0 {
			offer(reach{v, v, 0})
		}
	}
	var fans lists
	if len(open) > 0 {
		fans = listsOf(len(n.rest), 3*len(n.triangles), func(corner int) int32 { return n.triangles[corner/3][corner%3] })
	}
	for len(open) > 0 {
		from := heap.Pop(&open).(reach)
		if from != nearest[from.vertex] {
			continue
		}
		for _, e := range n.around.of(from.vertex) {
			to := n.edges[e].other(from.vertex)
			offer(reach{to, from.pin, from.distance + n.between(from.vertex, to)})
		}
		for _, corner := range fans.of(from.vertex) {
			for side := int32(1); side <= 2; side++ {
				triangle := n.triangles[corner/3]
				beside, to := nearest[triangle[(corner+side)%3]], triangle[(corner+3-side)%3]
				if beside.pin == from.pin && beside.distance <= from.distance {
					offer(reach{to, from.pin, n.across(from, beside, to)})
				}
			}
		}
	}
	tethers := make([]vec.Vec4, len(nearest))
	for v, r := range nearest {
		tethers[v] = vec.Vec4{float32(r.pin), r.distance * tetherSlack, float32(n.pointOf[v])}
	}
	t.tethers.Write(tethers)
}

// across returns the distance to a triangle's third corner along a straight line that enters between the other two,
// with the triangle unfolded into one plane with the pin. If there is no such line, it returns the path through a.
func (n *network) across(a, b reach, to int32) float32 {
	base := float64(n.between(a.vertex, b.vertex))
	place := func(fromA, fromB float32) (x, y float64) {
		da, db := float64(fromA), float64(fromB)
		x = (da*da - db*db + base*base) / (2 * base)
		return x, math.Sqrt(max(da*da-x*x, 0))
	}
	pinX, pinY := place(a.distance, b.distance)
	x, y := place(n.between(a.vertex, to), n.between(b.vertex, to))
	if entry := pinX + (x-pinX)*pinY/(pinY+y); entry >= 0 && entry <= base {
		return float32(math.Hypot(x-pinX, y+pinY))
	}
	return a.distance + n.between(a.vertex, to)
}
