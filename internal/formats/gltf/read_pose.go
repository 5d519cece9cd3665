package gltf

import (
	"errors"
	"fmt"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A skeleton is a model's nodes at one time. A rate is the derivative of a value by time.
type skeleton struct {
	*model
	states        []nodeState // nil when no animation plays, as is rates
	worlds, rates []vec.Mat4
	joints        map[integer]pose // of the skins
}

// skeleton computes each node's world matrix, less an origin.
func (m *model) skeleton(states []nodeState, origin vec.Vec3) *skeleton {
	s := &skeleton{model: m, states: states, worlds: make([]vec.Mat4, len(m.nodes)), rates: make([]vec.Mat4, len(states)), joints: map[integer]pose{}}
	offsets := make([]offset, len(m.nodes)) // the translations of worlds, in 64 bits
	for i := range m.nodes {
		if states == nil {
			s.worlds[i], offsets[i] = m.nodes[i].local()
		} else {
			s.worlds[i], offsets[i] = states[i].local()
			s.rates[i] = states[i].rate()
		}
	}
	for _, parent := range m.order {
		for _, child := range m.nodes[parent].Children {
			if states != nil {
				s.rates[child] = sum(s.rates[parent].Mul(s.worlds[child]), s.worlds[parent].Mul(s.rates[child]))
			}
			offsets[child] = offsets[child].transform(&s.worlds[parent], offsets[parent])
			s.worlds[child] = s.worlds[parent].Mul(s.worlds[child])
		}
	}
	if origin != (vec.Vec3{}) {
		for i, precise := range offsets {
			for k, x := range precise {
				s.worlds[i][12+k] = float32(x - float64(origin[k]))
			}
		}
	}
	return s
}

func sum(a, b vec.Mat4) vec.Mat4 {
	for cell := range a {
		a[cell] += b[cell]
	}
	return a
}

// pose returns what deforms a node's mesh, given its morph weights.
func (s *skeleton) pose(node integer, weights []float32) (p pose) {
	if i := s.nodes[node].Skin; i != nil {
		if p = s.joints[*i]; p.joints == nil {
			b := s.skins[*i]
			p.joints = b.matrices(s.worlds)
			if s.states != nil {
				p.jointRates = b.matrices(s.rates)
			}
			s.joints[*i] = p
		}
		p.loose = s.worlds[node]
	}
	if p.weights = weights; s.states != nil {
		p.moving, p.weightRates, p.looseRate = true, s.states[node].weightRates, s.rates[node]
	}
	return p
}

// An arrangement is a model's meshes as instances, while it is being posed.
type arrangement struct {
	formats.Source
	*skeleton
	prototypes   []geometry.Geometry // the model's meshes, and then the sheared copies
	which, parts []int32
	velocities   []vec.Vec3 // of the points of all the copies, if they are to be realised
	rounding     float64    // the greatest error that a node's translation gives to its vertices
}

// pose returns the model at the source's time.
func (m *model) pose(source formats.Source) (g geometry.Geometry, err error) {
	var states []nodeState
	if source.Time != nil {
		states = m.play(m.nodes, *source.Time, source.Loop)
	}
	a := &arrangement{Source: source, skeleton: m.skeleton(states, source.Origin)}
	for _, mesh := range m.meshes {
		if g = mesh.still; mesh.parts != nil {
			weights := states[mesh.node].Weights
			if g, err = joinParts(source, mesh.parts, a.pose(mesh.node, weights)); err != nil {
				return g, err
			}
			if g.Count == mesh.still.Count { // otherwise points that are not finite were dropped
				g.Vertices = mesh.still.Vertices
			}
		}
		a.prototypes = append(a.prototypes, g)
	}
	lists := make([]geometry.Geometry, len(m.placed))
	for k, p := range m.placed {
		if lists[k], err = a.place(p, int32(k)); err != nil {
			return geometry.Geometry{}, fmt.Errorf("nodes[%d]: %w", p.node, err)
		}
	}
	if g, err = a.join(lists); err == nil {
		source.CheckRounding(g, a.rounding)
	}
	return g, err
}

// join returns the scene, given the instances of each node.
func (a *arrangement) join(lists []geometry.Geometry) (geometry.Geometry, error) {
	if len(a.which) == 0 {
		return geometry.Geometry{}, nil
	}
	g, err := table.Concat(a, lists)
	if err != nil {
		return g, err
	}
	if len(lists) > 1 {
		g = g.With(formats.Part, geometry.Column{Type: geometry.Int, Ints: a.parts})
	}
	g = table.WithIndices(g, geometry.PrototypeIndex, a.which)
	if g.Prototypes = a.prototypes; a.Instances {
		return g, nil
	}
	if len(g.Attributes) == 3 && g.Count == 1 && g.Placements()(0) == vec.Identity() { // there is no transform or attribute to apply
		g = a.prototypes[a.which[0]]
	} else if g, err = instances.Realize(a, g); err != nil {
		return g, err
	}
	if a.states != nil && g.Count > 0 {
		g = g.With("v", geometry.ColumnOf(a.velocities))
	}
	return g, nil
}

// place returns the instances of one node. A sheared copy cannot be expressed by P, orient and scale. Its point is at the origin,
// and it gets a prototype of its own.
func (a *arrangement) place(p placed, part int32) (geometry.Geometry, error) {
	g, mesh := p.points, a.prototypes[p.mesh]
	if g.Count == 0 {
		return g, nil
	}
	world, rate := vec.Identity(), vec.Mat4{}
	if a.nodes[p.node].Skin == nil { // otherwise its joints have already transformed it
		if world = a.worlds[p.node]; a.states != nil {
			rate = a.rates[p.node]
		}
	}
	positions, rotations, scales := make([]vec.Vec3, g.Count), make([]vec.Vec4, g.Count), make([]vec.Vec3, g.Count)
	var linear, angular []vec.Vec3
	local := g.Placements()
	for i := range g.Count {
		m, prototype := world.Mul(local(i)), int32(p.mesh)
		if !number.Finite(m[:]...) {
			return g, errors.New("its transform is too large for 32-bit numbers")
		}
		a.rounding = max(a.rounding, roundingAt(m[12]), roundingAt(m[13]), roundingAt(m[14]))
		pose, ok := instances.Decompose(m)
		if !ok {
			if pose = (instances.Pose{Rotate: vec.Quat{0, 0, 0, 1}, Scale: vec.Vec3{1, 1, 1}}); mesh.Count > 0 {
				if err := a.Reserve(float64(24*mesh.Count + 4*len(mesh.Triangles) + 256)); err != nil {
					return g, err
				}
				prototype, a.prototypes = int32(len(a.prototypes)), append(a.prototypes, instances.Shear(mesh, m))
			}
		}
		positions[i], rotations[i], scales[i] = pose.Translate, vec.Vec4(pose.Rotate), pose.Scale
		a.which, a.parts = append(a.which, prototype), append(a.parts, part)
		if a.states == nil {
			continue
		}
		moves := rate.Mul(local(i))
		if a.Instances && ok {
			linear, angular = append(linear, moves.Axis(3)), append(angular, angularVelocity(m, moves))
			continue
		}
		if err := a.Reserve(12 * float64(mesh.Count)); err != nil {
			return g, err
		}
		if !a.Instances {
			a.velocities = appendVelocities(a.velocities, mesh, m, moves)
			continue
		}
		linear, angular = append(linear, vec.Vec3{}), append(angular, vec.Vec3{})
		a.prototypes[prototype] = a.prototypes[prototype].With("v", geometry.ColumnOf(appendVelocities(nil, mesh, m, moves)))
	}
	if linear != nil {
		g = g.With("v", geometry.ColumnOf(linear)).With("w", geometry.ColumnOf(angular))
	}
	return g.With("P", geometry.ColumnOf(positions)).With("orient", geometry.ColumnOf(rotations)).With("scale", geometry.ColumnOf(scales)), nil
}

// appendVelocities appends those of a mesh's points under a matrix that changes at a rate. The mesh's own v is added.
func appendVelocities(all []vec.Vec3, mesh geometry.Geometry, m, rate vec.Mat4) []vec.Vec3 {
	all = append(all, make([]vec.Vec3, mesh.Count)...)
	stored, _ := mesh.Stored("v")
	out, positions, own := all[len(all)-mesh.Count:], mesh.Positions(), stored.Vec3s()
	parallel.For(mesh.Count, pointGrain, func(start, end int) {
		for i := start; i < end; i++ {
			x, y, z := direction(&rate, positions[i][0], positions[i][1], positions[i][2])
			if len(own) > 0 {
				dx, dy, dz := direction(&m, own[i][0], own[i][1], own[i][2])
				x, y, z = x+dx, y+dy, z+dz
			}
			out[i][0], out[i][1], out[i][2] = x+rate[12], y+rate[13], z+rate[14]
		}
	})
	return all
}

// angularVelocity returns that of a matrix whose axes are perpendicular.
func angularVelocity(m, rate vec.Mat4) (w vec.Vec3) {
	for k := range 3 {
		axis := m.Axis(k)
		if square := axis.Dot(axis); square > 1e-30 {
			w = w.Add(axis.Cross(rate.Axis(k)).Scale(0.5 / square))
		}
	}
	return w
}

// roundingAt returns the greatest error in rounding a number near x to 32 bits.
func roundingAt(x float32) float64 {
	x = max(x, -x)
	return float64(x-math.Nextafter32(x, 0)) / 2
}
