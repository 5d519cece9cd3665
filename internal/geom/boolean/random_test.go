package boolean

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

var cases = flag.Int("cases", 300, "how many random cases each test tries")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func posed(g geometry.Geometry, at vec.Vec3, rotation vec.Quat) geometry.Geometry {
	return must(instances.Transform(measure.Budget, g, instances.Pose{Translate: at, Rotate: rotation, Scale: vec.Vec3{1, 1, 1}}))
}

var upright = vec.Quat{0, 0, 0, 1}

func box(low, high vec.Vec3) geometry.Geometry {
	return posed(meshes.Box(high.Sub(low)), low.Add(high).Scale(0.5), upright)
}

func merged(parts ...geometry.Geometry) geometry.Geometry {
	return must(table.Concat(measure.Budget, parts))
}

func apply(op Operation, a, b geometry.Geometry) geometry.Geometry {
	return must(Combine(measure.Budget, op, must(New(measure.Budget, a)), must(New(measure.Budget, b))))
}

type facts struct{ Volume, Area float64 }

// inspect measures g, and says why it is not a closed manifold of sound triangles, if it is not.
func inspect(g geometry.Geometry) (f facts, _ error) {
	if err := g.Validate(); err != nil {
		return f, err
	}
	first, following := table.Vertices(g), map[[2]int32]int32{}
	for k, c := range measure.Corners(g) {
		a := spatial.Widen(c[0])
		n := areaVector(a, spatial.Widen(c[1]), spatial.Widen(c[2]))
		if f.Volume, f.Area = f.Volume+n.Dot(a)/6, f.Area+length(n)/2; length(n) == 0 {
			return f, fmt.Errorf("triangle %v has no area", c)
		}
		for j := range 3 {
			edge := [2]int32{first[g.Triangles[3*k+j]], first[g.Triangles[3*k+(j+1)%3]]}
			if _, twice := following[edge]; twice {
				return f, fmt.Errorf("edge %v has more than two triangles", edge)
			}
			following[edge] = first[g.Triangles[3*k+(j+2)%3]]
		}
	}
	degree := map[int32]int{}
	for edge := range following {
		if _, ok := following[[2]int32{edge[1], edge[0]}]; !ok {
			return f, fmt.Errorf("edge %v is open", edge)
		}
		degree[edge[0]]++
	}
	for edge, at := range following {
		if n := degree[edge[0]]; n > 0 {
			for ; at != edge[1]; n-- {
				at = following[[2]int32{edge[0], at}]
			}
			if degree[edge[0]] = 0; n != 1 {
				return f, fmt.Errorf("vertex %d has several fans", edge[0])
			}
		}
	}
	return f, nil
}

func randomVector(r *rand.Rand, size float32) vec.Vec3 {
	return vec.Vec3{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5}.Scale(size)
}

// Boxes on a lattice are flush and touch in every way, and counting cells gives the answer. The area shows any skin or crack.
// Rotating them leaves their faces only nearly coincident.
func TestLatticeBoxesMatchTheirCells(t *testing.T) {
	const side = 4
	for seed := range *cases {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		at, rotation := vec.Vec3{}, upright
		if seed%3 > 0 {
			at, rotation = randomVector(r, []float32{0, 1, 40}[seed%3]), vec.Euler(randomVector(r, 6))
		}
		var g geometry.Geometry
		var filled map[[3]int]bool
		for round := range 4 {
			var boxes []geometry.Geometry
			cells := map[[3]int]bool{}
			for range 1 + r.IntN(5) {
				var low, high vec.Vec3
				for k := range 3 {
					start := r.IntN(side)
					low[k], high[k] = float32(start), float32(start+1+r.IntN(side-start))
				}
				boxes = append(boxes, posed(box(low, high), at, rotation))
				for k := range side * side * side {
					c := [3]int{k % side, k / side % side, k / side / side}
					p := vec.Vec3{float32(c[0]) + 0.5, float32(c[1]) + 0.5, float32(c[2]) + 0.5}
					cells[c] = cells[c] || overlap(&vec.Box{Min: p, Max: p}, &vec.Box{Min: low, Max: high})
				}
			}
			if round == 0 {
				g, filled = merged(boxes...), cells
				continue
			}
			op := []Operation{Union, Union, Difference, Difference, Intersection}[r.IntN(5)]
			g = apply(op, g, merged(boxes...))
			for c, in := range cells {
				filled[c] = map[Operation]bool{Union: filled[c] || in, Difference: filled[c] && !in, Intersection: filled[c] && in}[op]
			}
			var want facts
			for c, in := range filled {
				for k := 0; k < 6 && in; k++ {
					beside := c
					if beside[k/2] += 2*(k%2) - 1; !filled[beside] {
						want.Area++
					}
					want.Volume += 1.0 / 6
				}
			}
			if got, err := inspect(g); err != nil || math.Abs(got.Volume-want.Volume) > 2e-3 || math.Abs(got.Area-want.Area) > 5e-3 {
				t.Errorf("seed %d, round %d, operation %d: got %v, want %v: %v", seed, round, op, got, want, err)
				break
			}
		}
	}
}

func randomShape(r *rand.Rand) geometry.Geometry {
	b, sides := measure.Budget, []int{4, 6, 8, 13, 16}[r.IntN(5)]
	switch r.IntN(8) {
	case 0:
		return must(meshes.UVSphere(b, 0.5, sides, 6))
	case 1:
		return must(meshes.Icosphere(b, 0.5, r.IntN(3)))
	case 2:
		return must(meshes.Frustum(b, 0.5, 0.5*float32(r.IntN(2)), 1, sides, 1+r.IntN(2), true))
	case 3:
		return must(meshes.Torus(b, 0.5, 0.25, sides, 8))
	case 4:
		return meshes.Octahedron(0.5)
	case 5:
		return must(meshes.BevelledBox(b, vec.Vec3{1, 1, 1}, 0.25, 2))
	}
	return meshes.Box(vec.Vec3{1, 0.5 * float32(1+r.IntN(3)), 1})
}

func TestRandomSolidsMatchManifold(t *testing.T) {
	type shell struct {
		Positions []vec.Vec3 `json:"positions"`
		Triangles []int32    `json:"triangles"`
	}
	type step struct {
		Operation string  `json:"operation"`
		Shells    []shell `json:"shells"`
	}
	all, got := make([][]step, *cases), make([]facts, *cases)
	for seed := range all {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		var g, shape geometry.Geometry
		for round := range 2 + r.IntN(2) {
			op := Operation(r.IntN(3))
			s := step{Operation: []string{"difference", "union", "intersection"}[op]}
			var parts []geometry.Geometry
			for range 1 + r.IntN(2) {
				if shape.Count == 0 || r.IntN(2) == 0 {
					shape = randomShape(r)
				}
				at, rotation := vec.Vec3{float32(r.IntN(3)), float32(r.IntN(3)), float32(r.IntN(2))}.Scale(0.25), upright
				switch seed % 4 {
				case 0: // in general position
					at, rotation = randomVector(r, 0.8), vec.Euler(randomVector(r, 6))
				case 1: // nearly coincident
					size := float32(math.Pow(10, -2-6*r.Float64()))
					at, rotation = randomVector(r, size), vec.Euler(randomVector(r, size))
				case 2: // flush, but for the rounding of right angles
					rotation = vec.Euler(vec.Vec3{float32(r.IntN(4)), float32(r.IntN(4))}.Scale(math.Pi / 2))
				}
				part := posed(shape, at, rotation)
				own, first := shell{Positions: part.Positions()}, table.Coincident(shape.Positions())
				for _, point := range part.Triangles {
					own.Triangles = append(own.Triangles, first[point])
				}
				parts, s.Shells = append(parts, part), append(s.Shells, own)
			}
			if all[seed] = append(all[seed], s); round == 0 {
				g = merged(parts...)
				continue
			}
			g = apply(op, g, merged(parts...))
			var err error
			if got[seed], err = inspect(g); err != nil {
				t.Errorf("seed %d, round %d: %v", seed, round, err)
			}
		}
	}
	var want []facts
	var messages bytes.Buffer
	judge := exec.CommandContext(t.Context(), "node", "../../../tests/judges/booleans.mjs")
	judge.Stdin, judge.Stderr = bytes.NewReader(must(json.Marshal(all))), &messages
	output, err := judge.Output()
	if err != nil || json.Unmarshal(output, &want) != nil || len(want) != len(got) {
		t.Fatalf("Manifold did not run (make need-validator installs it): %v\n%s", err, &messages)
	}
	for seed, w := range want {
		// Manifold may leave skins between faces that nearly coincide, so only the general case has one right area.
		if math.Abs(got[seed].Volume-w.Volume) > 1e-5 || got[seed].Area > w.Area+0.01 || seed%4 == 0 && math.Abs(got[seed].Area-w.Area) > 1e-4 {
			t.Errorf("seed %d: got %v, and Manifold %v", seed, got[seed], w)
		}
	}
}

func TestALongChainOfCutsStaysSound(t *testing.T) {
	for _, offset := range []float32{0, 300} {
		r, at := rand.New(rand.NewPCG(7, 8)), vec.Vec3{offset, 0, offset}
		g, volume := posed(meshes.Box(vec.Vec3{4, 1, 4}), at, upright), 16.0
		for round := range *cases / 10 {
			tool := posed(randomShape(r), at.Add(vec.Vec3{float32(r.IntN(17) - 8), float32(r.IntN(3)), float32(r.IntN(17) - 8)}.Scale(0.25)), vec.Euler(vec.Vec3{0, float32(r.IntN(8)) * math.Pi / 4}))
			removed := must(inspect(apply(Intersection, g, tool)))
			g = apply(Difference, g, tool)
			left := must(inspect(g))
			measure.Near(t, fmt.Sprint("volume in round ", round), left.Volume+removed.Volume, volume, 1e-5*float64(1+offset))
			volume = left.Volume
		}
	}
}
