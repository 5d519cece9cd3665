package sim

import (
	"fmt"

	"github.com/procgen/procgen/geometry"
)

// A span is Count points from First on, wrapping around after the last point.
type span struct{ First, Count int }

func (s span) within(points int) bool {
	return s.First >= 0 && s.First < max(points, 1) && s.Count >= 0 && s.Count <= points
}

// Show limits the points' Geometry to count points from first on, wrapping around after the last one. With Write, it makes
// loose points a ring buffer in which points are spawned and removed. Kernels still see all the points.
func (p *Points) Show(first, count int) {
	if !(span{first, count}).within(p.Count()) || len(p.input.Triangles)+len(p.input.Curves) > 0 {
		p.store.fail(fmt.Errorf("points %q cannot show %d from number %d on: they must be loose points, and they are %d", p.name, count, first, p.Count()))
		return
	}
	p.view.Head, p.view.Count, p.view.Capacity = first, count, p.Count()
}

// Write copies g's points over those from first on, wrapping around after the last one. Only the simulated attributes that g stores change.
func (p *Points) Write(first int, g geometry.Geometry) {
	if !(span{first, g.Count}).within(p.Count()) {
		p.store.fail(fmt.Errorf("points %q have no room for %d from number %d on", p.name, g.Count, first))
		return
	}
	for i, own := range p.input.Attributes {
		column, ok := g.Stored(own.Name)
		if !ok || !p.simulates(own.Name) {
			continue
		}
		size, data := 4*own.Type.Width(), bytesOf(column)
		if column.Type != own.Type || len(data) != size*g.Count {
			p.store.fail(fmt.Errorf("attribute %q of points %q needs one %s for each point", own.Name, p.name, own.Type))
			return
		}
		wrap := size * min(g.Count, p.Count()-first)
		p.writeAt(i, size*first, data[:wrap])
		p.writeAt(i, 0, data[wrap:])
	}
}

func (p *Points) writeAt(i, offset int, data []byte) {
	if p.onGPU {
		p.ranges[i].Buffer.Write(p.ranges[i].Offset+offset, data)
	} else {
		copy(bytesOf(p.columns[i])[offset:], data)
	}
}
