package rigid

import (
	"cmp"
	"slices"
)

// A tree is a bounding volume hierarchy over items that move. It is refitted while that keeps it tight, and otherwise rebuilt.
// Its shape depends on its history, so callers sort what a search finds.
type tree struct {
	items []bounds // by item; the caller fills them, and then calls update
	order []int32
	nodes []treeNode // depth first
	built float64    // the cost when it was last built
}

type bounds struct {
	box
	moving bool
}

type treeNode struct {
	bounds
	after        int32 // the first node that is not under this one
	first, count int32 // a leaf's range of order
}

const leafItems = 4

func (t *tree) update() {
	if len(t.order) == len(t.items) && t.refit() <= 1.3*t.built {
		return
	}
	t.order, t.nodes = resize(t.order, len(t.items)), t.nodes[:0]
	for i := range t.order {
		t.order[i] = int32(i)
	}
	if len(t.order) > 0 {
		t.build(0, t.order, 0)
	}
	t.built = t.refit()
}

// build splits items at the middle of their longest extent. Where that goes too deep, it splits them at their median.
func (t *tree) build(first int, items []int32, depth int) {
	k := len(t.nodes)
	t.nodes = append(t.nodes, treeNode{after: int32(k + 1), first: int32(first), count: int32(len(items))})
	if len(items) <= leafItems {
		return
	}
	centers := emptyBox
	for _, i := range items {
		centers = centers.with(t.items[i].center())
	}
	axis := vector{Z: 1}
	if size := centers.size(); size.X == size.most() {
		axis = vector{X: 1}
	} else if size.Y == size.most() {
		axis = vector{Y: 1}
	}
	key := func(i int32) float64 { return t.items[i].center().dot(axis) }
	middle, below := centers.center().dot(axis), 0
	for j, i := range items {
		if key(i) < middle {
			items[below], items[j] = i, items[below]
			below++
		}
	}
	if below == 0 || below == len(items) || depth > 40 {
		slices.SortFunc(items, func(a, b int32) int { return cmp.Compare(key(a), key(b)) })
		below = len(items) / 2
	}
	t.build(first, items[:below], depth+1)
	t.build(first+below, items[below:], depth+1)
	t.nodes[k].after, t.nodes[k].count = int32(len(t.nodes)), 0
}

// refit recomputes the nodes' bounds. It returns the sum of their sizes, which stands for the cost of a search.
func (t *tree) refit() (cost float64) {
	for k := len(t.nodes) - 1; k >= 0; k-- {
		n := &t.nodes[k]
		if n.count == 0 {
			left := &t.nodes[k+1]
			right := &t.nodes[left.after]
			n.bounds = bounds{left.union(right.box), left.moving || right.moving}
		} else {
			n.bounds = bounds{box: emptyBox}
			for _, i := range t.order[n.first : n.first+n.count] {
				n.bounds = bounds{n.union(t.items[i].box), n.moving || t.items[i].moving}
			}
		}
		cost += n.size().dot(splat(1))
	}
	return cost
}

// search appends the items that overlap a box, or only those of them that move.
func (t *tree) search(found []int32, b *box, onlyMoving bool) []int32 {
	for k := int32(0); int(k) < len(t.nodes); {
		n := &t.nodes[k]
		if onlyMoving && !n.moving || !n.overlaps(b) {
			k = n.after
			continue
		}
		for _, i := range t.order[n.first : n.first+n.count] {
			if item := &t.items[i]; (item.moving || !onlyMoving) && item.overlaps(b) {
				found = append(found, i)
			}
		}
		k++
	}
	return found
}
