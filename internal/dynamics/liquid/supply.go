package liquid

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

const mostByDefault = 1 << 20 // poured points

// A supply holds the liquid's points. Points that are poured lie in a ring buffer, oldest first.
type supply struct {
	ledger
	points   *sim.Points
	emitter  geometry.Live // nil if the liquid starts from plain points
	empty    geometry.Geometry
	lifetime float64
}

// A ledger says which points are in use. Snapshots hold it.
type ledger struct {
	First, Count int
	Poured       int32   // the next point's id
	Seen         []int32 // the sorted ids of the emitter's particles at the last step
	Batches      []batch // oldest first
}

// A batch is the points that one step poured.
type batch struct {
	Time  float64
	Count int
}

func (l ledger) clone() ledger {
	l.Batches = slices.Clone(l.Batches)
	return l
}

// own returns loose points with the attributes that the solver writes.
func own(g geometry.Geometry) geometry.Geometry {
	g = geometry.Geometry{Count: g.Count, Attributes: g.Attributes, Prototypes: g.Prototypes, Materials: g.Materials}
	ones := geometry.Column{Type: geometry.Float, Floats: slices.Repeat([]float32{1}, g.Count)}
	if foam, ok := g.Stored("foam"); !ok || foam.Type != geometry.Float {
		g = g.With("foam", geometry.NewColumn(geometry.Float, g.Count))
	}
	return table.Store(g.With("density", ones), "P", "v", "age")
}

func (s *supply) update(c *sim.Context, spec Spec) error {
	g, err := c.Download(spec.Geometry)
	if err != nil {
		return err
	}
	s.emitter, s.lifetime = g.Live, spec.Lifetime
	if s.emitter == nil {
		tank := vec.Box{Min: spec.Center.Sub(spec.Size.Scale(0.5001)), Max: spec.Center.Add(spec.Size.Scale(0.5001))}
		if k := slices.IndexFunc(g.Positions(), func(p vec.Vec3) bool { return tank.With(p) != tank }); k >= 0 {
			c.Warnf("size", "point %d is at %v, outside the tank, so it is moved inside; set center and size to hold all the points", k, g.Positions()[k])
		}
		s.ledger, s.empty = ledger{Count: g.Count}, geometry.Geometry{}
		s.points = c.GPUPoints("points", own(g), "P", "v", "age", "density", "foam")
		return nil
	}
	capacity := int(min(math.Ceil(float64(spec.Size[0]/spec.Spacing)*float64(spec.Size[1]/spec.Spacing)*float64(spec.Size[2]/spec.Spacing)), mostByDefault))
	if spec.Capacity != nil {
		capacity = *spec.Capacity
	}
	if err := s.resize(c, max(capacity, 1)); err != nil {
		return err
	}
	names := make([]string, len(s.empty.Attributes))
	for i, a := range s.empty.Attributes {
		names[i] = a.Name
	}
	s.empty.Prototypes, s.empty.Materials = g.Prototypes, g.Materials
	s.points = c.GPUPoints("points", s.empty, names...)
	s.points.Show(s.First, s.Count)
	return nil
}

// resize makes room for points with the emitter's attributes. A change of capacity empties the liquid.
func (s *supply) resize(c *sim.Context, capacity int) error {
	if s.empty.Count == capacity {
		return nil
	}
	sample, err := s.emitter.Snapshot(c)
	if err != nil {
		return err
	}
	attributes := table.Store(own(sample), "id").Without("life").Without("lifetime").Attributes
	if err := (table.Size{Points: float64(capacity), PointBytes: table.PointBytes(attributes)}).Reserve(c); err != nil {
		return err
	}
	s.ledger, s.empty = ledger{}, geometry.Geometry{Count: capacity}
	for _, a := range attributes {
		s.empty = s.empty.With(a.Name, geometry.NewColumn(a.Type, capacity))
	}
	return nil
}

// pour removes the points that have expired, and adds the particles that the emitter has spawned since the last call.
func (s *supply) pour(c *sim.Context) error {
	if s.emitter == nil {
		return nil
	}
	particles, err := s.emitter.Snapshot(c)
	if err != nil {
		return err
	}
	ids, _ := particles.Lookup("id")
	var fresh []int32
	for row, id := range ids.Ints {
		if _, seen := slices.BinarySearch(s.Seen, id); !seen {
			fresh = append(fresh, int32(row))
		}
	}
	s.Seen = slices.Clone(ids.Ints)
	slices.Sort(s.Seen)

	capacity := s.points.Count()
	fresh = fresh[max(len(fresh)-capacity, 0):]
	for s.lifetime > 0 && len(s.Batches) > 0 && c.Time-s.Batches[0].Time >= s.lifetime-1e-6 {
		s.remove(s.Batches[0].Count)
	}
	s.remove(s.Count + len(fresh) - capacity)
	if len(fresh) > 0 {
		serials := geometry.NewColumn(geometry.Int, len(fresh))
		for k := range serials.Ints {
			serials.Ints[k] = s.Poured
			s.Poured++
		}
		s.points.Write((s.First+s.Count)%capacity, own(table.Gather(particles, fresh)).With("id", serials))
		s.Count, s.Batches = s.Count+len(fresh), append(s.Batches, batch{c.Time, len(fresh)})
	}
	s.points.Show(s.First, s.Count)
	return nil
}

// remove drops the oldest points.
func (s *supply) remove(count int) {
	for count > 0 && len(s.Batches) > 0 {
		n := min(count, s.Batches[0].Count)
		s.First, s.Count, count = (s.First+n)%s.points.Count(), s.Count-n, count-n
		if s.Batches[0].Count -= n; s.Batches[0].Count == 0 {
			s.Batches = s.Batches[1:]
		}
	}
}
