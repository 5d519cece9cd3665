package cloth

import (
	"math"
	"slices"

	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// tables are the buffers that describe a network. cloth.wgsl says what each holds.
type tables struct {
	vertexOf                                sim.Buffer[int32]
	ranges, rests, frames, springs, tethers sim.Buffer[vec.Vec4]
	hingeCorners, hingeWeights              sim.Buffer[vec.Vec4]
	hingeMaterials, hingeUses               sim.Buffer[vec.Vec2]
}

// springGroup is how many springs a thread loads at once. Each vertex's list is padded to a multiple of it.
const springGroup = 6

func padded(springs int) int { return (springs + springGroup - 1) / springGroup * springGroup }

func (n *network) declare(c *sim.Context) tables {
	vertices, springs := len(n.pointOf), 0
	for v := range int32(vertices) {
		springs += padded(len(n.around.of(v)))
	}
	four := func(name string, length int) sim.Buffer[vec.Vec4] {
		return sim.ScratchBuffer[vec.Vec4](c, name, length)
	}
	return tables{
		vertexOf: sim.ScratchBuffer[int32](c, "vertex_of", len(n.vertexOf)),
		ranges:   four("ranges", vertices), rests: four("rests", vertices), frames: four("frames", vertices),
		springs: four("springs", springs), tethers: four("tethers", vertices),
		hingeCorners: four("hinge_corners", len(n.hinges)), hingeWeights: four("hinge_weights", len(n.hinges)),
		hingeMaterials: sim.ScratchBuffer[vec.Vec2](c, "hinge_materials", len(n.hinges)),
		hingeUses:      sim.ScratchBuffer[vec.Vec2](c, "hinge_uses", len(n.hinged.items)),
	}
}

// A material is the ports that the tables depend on.
type material struct{ stretch, bend, quality float32 }

const (
	standardGravity = 9.81

	// Substeps are short enough that the whole cloth, hung from one side, stretches by about this fraction.
	wantedStrain                    = 0.012
	longestSubstep, shortestSubstep = 1.0 / 4800, 1.0 / 8640

	// With the damping in cloth.wgsl, a substep h is stable while no frequency squared is above 2.67 / h².
	// Springs and bending take these parts of that, and contacts the rest.
	springLimit, bendLimit = 1.9, 0.5

	// Cloth buckles where it is compressed. Softer springs let it do so along any line, and not only along the mesh's edges.
	compression = 0.1
	// A round is short enough that layers which meet at this speed, in metres a second, are found before they cross.
	meetingSpeed = 4
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// writeSprings chooses the length of a substep, and writes the tables that depend on the rest shape and the material.
func (n *network) writeSprings(t tables, m material) {
	weights, materials, frequencies := n.bending(standardGravity * m.bend * m.bend * m.bend)
	bendStep := sqrt(bendLimit / max(median(frequencies, 1), 1))
	soundSpeed := sqrt(standardGravity * n.size / wantedStrain)
	n.substep = max(min(0.5*n.edge/soundSpeed, bendStep, longestSubstep), shortestSubstep) / m.quality
	n.round = min(max(n.edge/meetingSpeed, 1.0/360), 1.0/180) / sqrt(m.quality)
	n.bendEvery = max(int(min(bendStep, n.round)/n.substep), 1)

	// A hinge that would be too stiff for its step gets the most that is stable.
	bendStep = n.substep * float32(n.bendEvery)
	corners := make([]vec.Vec4, len(n.hinges))
	for h, hinge := range n.hinges {
		excess := float32(1)
		for k, v := range hinge {
			if corners[h][k] = float32(max(v, 0)); v != none {
				excess = max(excess, frequencies[v]*bendStep*bendStep/bendLimit)
			}
		}
		materials[h][0] /= excess
	}
	uses := make([]vec.Vec2, len(n.hinged.items))
	for k, corner := range n.hinged.items {
		uses[k] = vec.Vec2{float32(corner / 4), weights[corner/4][corner%4] / n.masses[n.hinges[corner/4][corner%4]]}
	}
	t.hingeCorners.Write(corners)
	t.hingeWeights.Write(weights)
	t.hingeMaterials.Write(materials)
	t.hingeUses.Write(uses)
	t.vertexOf.Write(n.vertexOf)
	n.writeVertices(t, m.stretch)
}

// bending returns each hinge's weights, whose sum with its corners is its angle as a vector, and its stiffness and rest angle.
// For each vertex it also returns Gershgorin's bound on the frequency squared.
func (n *network) bending(rigidity float32) (weights []vec.Vec4, materials []vec.Vec2, frequencies []float32) {
	weights, materials, frequencies = make([]vec.Vec4, len(n.hinges)), make([]vec.Vec2, len(n.hinges)), make([]float32, len(n.rest))
	tiny := n.edge / 1000
	for h, hinge := range n.hinges {
		w, stiffness := &weights[h], float32(0)
		length := n.between(hinge[0], hinge[1])
		if next := n.between(hinge[1], hinge[2]); hinge[3] == none && min(length, next) > tiny {
			*w, stiffness = vec.Vec4{1 / length, -1/length - 1/next, 1 / next}, rigidity*n.edge*2/(length+next)
		} else if hinge[3] != none && length > tiny {
			axis, heights := n.rest[hinge[1]].Sub(n.rest[hinge[0]]).Scale(1/length), float32(0)
			for k := 2; k < 4; k++ {
				arm := n.rest[hinge[k]].Sub(n.rest[hinge[0]])
				along, height := arm.Dot(axis)/length, max(arm.Cross(axis).Length(), tiny)
				w[k], w[0], w[1], heights = 1/height, w[0]-(1-along)/height, w[1]-along/height, heights+height
			}
			stiffness = rigidity * 2 * length / heights
		}
		var angle vec.Vec3
		var total float32
		for k, v := range hinge {
			angle, total = angle.Add(n.rest[max(v, 0)].Sub(n.rest[hinge[0]]).Scale(w[k])), total+max(w[k], -w[k])
		}
		materials[h] = vec.Vec2{stiffness, angle.Length()}
		for k, v := range hinge {
			if v != none {
				frequencies[v] += stiffness * max(w[k], -w[k]) * total / n.masses[v]
			}
		}
	}
	return weights, materials, frequencies
}

// load returns how many of a vertex's springs pull along one line at worst: a bound on the largest eigenvalue
// of the sum of their directions' outer products, with an allowance for deformation.
func (n *network) load(v int32) float32 {
	var sum [3]vec.Vec3
	edges := n.around.of(v)
	if slices.ContainsFunc(edges, func(e int32) bool { return n.edges[e].curve }) {
		return float32(max(len(edges), 2))
	}
	for _, e := range edges {
		d := n.rest[n.edges[e].other(v)].Sub(n.rest[v]).Unit()
		for k := range sum {
			sum[k] = sum[k].Add(d.Scale(d[k]))
		}
	}
	var fourth float32 // the sum of the eigenvalues' fourth powers
	for _, a := range sum {
		for _, b := range sum {
			fourth += a.Dot(b) * a.Dot(b)
		}
	}
	return max(0.85*sqrt(sqrt(fourth))+0.15*float32(len(edges)), 1)
}

func (n *network) writeVertices(t tables, stretch float32) {
	stable := make([]float32, len(n.rest)) // the stiffest that each vertex's springs may be
	for v := range stable {
		stable[v] = springLimit * n.masses[v] / (2 * n.load(int32(v)) * n.substep * n.substep)
	}
	ranges, rests, frames := make([]vec.Vec4, len(n.rest)), make([]vec.Vec4, len(n.rest)), make([]vec.Vec4, len(n.rest))
	springs := make([]vec.Vec4, 0, t.springs.Len())
	for v := range int32(len(n.rest)) {
		first := len(springs)
		for _, k := range n.around.of(v) {
			e := n.edges[k]
			other, length := e.other(v), n.between(e.ends[0], e.ends[1])
			stiffness, pushing := min(stable[v], stable[other]), float32(compression)
			wanted := standardGravity / stretch // A lattice of such springs has about this stiffness for each metre of width.
			if e.curve {
				wanted, pushing = wanted*n.edge/max(length, n.edge/1000), 1
			}
			stiffness = min(stiffness, wanted) / n.masses[v]
			springs = append(springs, vec.Vec4{float32(other), length, stiffness, stiffness * pushing})
		}
		for len(springs)%springGroup != 0 {
			springs = append(springs, vec.Vec4{float32(v)})
		}
		ranges[v] = vec.Vec4{bits(int32(first)), bits(int32(len(springs))), bits(n.hinged.starts[v]), bits(n.hinged.starts[v+1])}
		rests[v], frames[v] = vec.Vec4{n.rest[v][0], n.rest[v][1], n.rest[v][2], n.masses[v]}, n.frame(v)
	}
	t.ranges.Write(ranges)
	t.rests.Write(rests)
	t.frames.Write(frames)
	t.springs.Write(springs)
}

// bits stores a number that may be too large for a float to hold exactly. The high bit keeps the float from being denormal.
func bits(n int32) float32 { return math.Float32frombits(uint32(n) | 1<<30) }

// frame returns the ends of two chords across a vertex, whose cross product is its normal. On a curve the second has no length.
func (n *network) frame(v int32) vec.Vec4 {
	ring, flat := []int32{v}, false
	for _, e := range n.around.of(v) {
		if len(ring) < 9 {
			ring, flat = append(ring, n.edges[e].other(v)), flat || !n.edges[e].curve
		}
	}
	best := func(score func(chord vec.Vec3) float32) (ends [2]int32) {
		most := float32(-1)
		for i, a := range ring {
			for _, b := range ring[:i+1] {
				if s := score(n.rest[a].Sub(n.rest[b])); s > most {
					most, ends = s, [2]int32{a, b}
				}
			}
		}
		return ends
	}
	first, second := best(func(chord vec.Vec3) float32 { return chord.Dot(chord) }), [2]int32{v, v}
	if along := n.rest[first[0]].Sub(n.rest[first[1]]); flat {
		second = best(func(chord vec.Vec3) float32 { return chord.Cross(along).Length() })
	}
	return vec.Vec4{float32(first[0]), float32(first[1]), float32(second[0]), float32(second[1])}
}
