package rigid

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/vec"
)

func TestMassFollowsTheVolumeOfAScaledOffCentrePrototype(t *testing.T) {
	s := newScene(t, floor(40, 1))
	s.add(cuboid(vec.Vec3{2, 1, 0}, vec.Vec3{3, 2, 1}).shape(), 0, 0, 0).Scale = vec.Vec3{3, 1, -2}
	s.add(torus(1, 0.3).shape(), 0, 1, 5)
	s.play(2)
	block, ring := &s.bodies[0], &s.bodies[1]
	s.near("the block's mass", block.mass, 6000, 1e-6)
	s.near("its inertia about X", block.inertia.X.X, 6000*(1+4)/12.0, 1e-6)
	s.near("its inertia about Y", block.inertia.Y.Y, 6000*(9+4)/12.0, 1e-6)
	s.near("the error of its origin", s.at(0).sub(vector{Y: -1}).length(), 0, 0.002)
	s.near("the ring's mass", ring.mass, 1000*2*math.Pi*math.Pi*0.09, 110)
	s.near("its inertia about Y for each kilogram", ring.inertia.Y.Y/ring.mass, 1+0.75*0.09, 0.02)
}

func TestConcaveBodiesKeepTheirHollows(t *testing.T) {
	// The cup is a profile revolved about Y.
	profile := [][2]float64{{0, 0}, {1, 0}, {1, 1.5}, {0.85, 1.5}, {0.85, 0.15}, {0, 0.15}}
	cup := sheet(24, 5, func(u, v float64) vector {
		p := profile[int(math.Round(5*v))]
		return vector{p[0] * math.Cos(2*math.Pi*u), p[1], p[0] * math.Sin(2*math.Pi*u)}
	})
	table := cuboid(vec.Vec3{-1, 1.1, -1}, vec.Vec3{1, 1.2, 1})
	for _, x := range []float32{-0.9, 0.8} {
		table = table.plus(cuboid(vec.Vec3{x, 0, -0.9}, vec.Vec3{x + 0.1, 1.15, 0.9}))
	}
	s := newScene(t, floor(40, 1))
	s.add(torus(1, 0.3).shape(), -5, 0.3, 0)
	s.add(cup.shape(), 0, 0, 0)
	s.add(table.shape(), 5, 0, 0)
	s.add(ball, -5, 3, 0)
	s.add(cube, 0, 3, 0)
	s.add(ball, 5, 0.5, -3).Velocity = vec.Vec3{0, 0, 4}
	s.play(2.5)
	s.near("the height of the ball in the ring", s.at(3).Y, 0.5, 0.01)
	s.near("the height of the cube in the cup", s.at(4).Y, 0.65, 0.06)
	s.near("the distance that the ball rolled under the table", s.at(5).Z+3, 2.5*4*5/7, 0.6)
	if n := len(s.given[2].Shape.pieces); n != 3 || len(cube.pieces) != 1 || len(cube.pieces[0].faces) != 6 {
		t.Errorf("the table has %d pieces, and the cube is %+v", n, cube.pieces)
	}
}

func TestADetailedHullIsSimplifiedClosely(t *testing.T) {
	egg := sheet(60, 30, func(u, v float64) vector {
		r := math.Sin(math.Pi * v)
		return vector{r * math.Cos(2*math.Pi*u), -1.5 * math.Cos(math.Pi*v), r * math.Sin(2*math.Pi*u)}
	}).shape()
	if len(egg.pieces) != 1 || len(egg.pieces[0].points) > mostPoints || egg.sphere != 0 {
		t.Fatalf("the egg has %d pieces, the first of %d points, and a radius of %v", len(egg.pieces), len(egg.pieces[0].points), egg.sphere)
	}
	for _, f := range egg.pieces[0].faces {
		if exact := f.normal.mul(vector{1, 1.5, 1}).length(); f.offset < 0.95*exact {
			t.Fatalf("a face is at %v, and the surface at %v", f.offset, exact)
		}
	}
}

func TestTheSeparatingAxisIsAsGoodAsTheBestOfAllAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	some := func() vector { return vector{random.Float64(), random.Float64(), random.Float64()} }
	for range 3000 {
		var solids [2]solid
		var edges [2][3]vector
		for k := range solids {
			var b body
			b.describe(Body{Shape: cube, Scale: some().add(splat(0.1)).narrow(), Density: 1})
			b.Center, b.axes = some(), quaternion{some().sub(splat(0.5)), 0.3}.unit().matrix()
			b.place(&solids[k], 0)
			edges[k] = [3]vector{b.axes.apply(vector{X: 1}), b.axes.apply(vector{Y: 1}), b.axes.apply(vector{Z: 1})}
		}
		p, best := pair{a: &solids[0], b: &solids[1]}, math.Inf(-1)
		for i := range 9 {
			a, b := edges[0][i/3], edges[1][i%3]
			for _, n := range []vector{a, b, a.cross(b).unit()} {
				best = max(best, p.coreGap(n), p.coreGap(n.neg()))
			}
		}
		// A deep overlap may settle on an axis that is only the best nearby.
		if got := p.separate(vector{Y: 1}); math.Abs(p.coreGap(got.normal)-got.distance) > 1e-6 || best > -0.005 && got.distance < best-1e-5 {
			t.Fatalf("the axis %+v has a gap of %v, and the best has %v", got, p.coreGap(got.normal), best)
		}
	}
}
