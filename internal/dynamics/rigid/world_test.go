package rigid

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/procgen/procgen/vec"
)

// slope returns a scene whose floor falls toward +X, with one body of size 1 on it.
func slope(t *testing.T, shape *Shape, angle float64) *scene {
	tilt := vec.AxisAngle(vec.Vec3{0, 0, 1}, float32(-angle))
	s := newScene(t, floor(60, 40).moved(tilt.Rotate))
	b := s.add(shape, 0, 0, 0)
	b.Position, b.Orient = tilt.Rotate(vec.Vec3{0, 0.5, 0}), vec.Vec4(tilt)
	return s
}

func TestABlockHoldsOnASlopeOrSlidesByCoulombsLaw(t *testing.T) {
	for _, tangent := range []float64{0.2, 0.49, 0.51, 0.6, 0.9} {
		angle := math.Atan(tangent)
		s := slope(t, cube, angle)
		s.Sleep = tangent > 0.5
		s.play(2)
		gain := max(gravity*(math.Sin(angle)-0.5*math.Cos(angle)), 0)
		s.near("the speed", s.bodies[0].Velocity.length(), 2*gain, 0.002+0.01*gain)
		s.near("the distance", s.at(0).sub(widen(s.given[0].Position)).length(), 2*gain, 0.006+0.01*gain)
	}
}

func TestASphereRollsDownASlope(t *testing.T) {
	s := slope(t, ball, 0.3)
	s.play(2)
	want := 2 * 5.0 / 7 * gravity * math.Sin(0.3)
	s.near("the speed", s.bodies[0].Velocity.length(), want, 0.01*want)
	s.near("the spin", s.bodies[0].Spin.Z, -want/0.5, 0.02*want)
}

func TestAStackOverhangsUpToTheHarmonicLimit(t *testing.T) {
	for _, n := range []int{1, 4, 8} {
		for _, share := range []float32{0.97, 1.03} {
			s := newScene(t, cuboid(vec.Vec3{-5, -5, -2}, vec.Vec3{0, 0, 2}))
			x := float32(-0.5)
			for k := range n {
				x += share / float32(2*(n-k))
				s.add(cube, x, 0.2*float32(k)+0.1, 0).Scale = vec.Vec3{1, 0.2, 0.5}
			}
			s.play(4)
			if moved := s.at(n - 1).sub(widen(s.given[n-1].Position)).length(); share < 1 && moved > 0.01 || share > 1 && moved < 0.3 {
				t.Errorf("with %d blocks at %v of the limit, the top one moved %.4f", n, share, moved)
			}
		}
	}
}

func TestStacksStandStill(t *testing.T) {
	for name, build := range map[string]func(*scene){
		"a pyramid": func(s *scene) { s.pyramid(4) },
		"a column": func(s *scene) {
			for k := range 20 {
				s.add(cube, 0, float32(k)+0.5, 0)
			}
		},
		"small dice": func(s *scene) {
			for k := range 8 {
				s.add(cube, 0, 0.02*float32(k)+0.01, 0).Scale = vec.Vec3{0.02, 0.02, 0.02}
			}
		},
		"a heavy block on a light one": func(s *scene) {
			s.add(cube, 0, 0.5, 0)
			s.add(cube, 0, 1.5, 0).Density = 1e5
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, floor(20, 1))
			s.Sleep = false
			build(s)
			s.play(10)
			top := len(s.given) - 1
			s.near("the top's displacement", s.at(top).sub(widen(s.given[top].Position)).length(), 0, 0.015*float64(s.given[top].Scale[0]))
			s.near("the top's speed", s.bodies[top].Velocity.length(), 0, 0.005)
		})
	}
}

// heap fills a scene with bodies of several shapes and sizes that do not touch.
func heap(s *scene, n int) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	var rock model
	for range 20 {
		rock.positions = append(rock.positions, vec.Vec3{between(-1, 1), between(-1, 1), between(-1, 1)}.Unit().Scale(0.6))
	}
	corner := cuboid(vec.Vec3{-0.5, -0.5, -0.3}, vec.Vec3{0.5, -0.1, 0.3}).plus(cuboid(vec.Vec3{-0.5, -0.1, -0.3}, vec.Vec3{-0.1, 0.5, 0.3}))
	shapes := []*Shape{cube, rock.shape(), corner.shape()}
	for i := range n {
		b := s.add(shapes[i%3], float32(i%3)-1, 1+float32(i/9), float32(i/3%3)-1)
		b.Scale = vec.Vec3{between(0.3, 0.6), between(0.2, 0.5), between(0.3, 0.6)}
		b.Orient = vec.Vec4(vec.Euler(vec.Vec3{between(0, 6), between(0, 6), between(0, 6)}))
		b.Velocity, b.Spin = vec.Vec3{-b.Position[0], 0, -b.Position[2]}, vec.Vec3{between(-3, 3), between(-3, 3), between(-3, 3)}
	}
}

func TestAPileLosesEnergyAndSleepsWithoutSinking(t *testing.T) {
	for _, bounce := range []float32{0, 0.5} {
		s := newScene(t, sheet(20, 20, func(u, v float64) vector { return vector{30 * (u - 0.5), 3 * math.Abs(u-0.5), 30 * (v - 0.5)} }))
		heap(s, 90)
		for i := range s.given {
			s.given[i].Bounce = bounce
		}
		s.start()
		first, _, _ := s.totals()
		last := first
		s.play(9, func() {
			energy, _, _ := s.totals()
			if energy > last+1e-4*first {
				t.Errorf("the energy grew from %.1f to %.1f", last, energy)
			}
			last = min(last, energy+1e-4*first)
		})
		if n := s.asleep(); n < len(s.given) {
			t.Errorf("only %d bodies sleep", n)
		}
		var a, b solid
		for i := range s.bodies {
			for piece := range s.bodies[i].pieces() {
				s.bodies[i].place(&a, piece)
				for _, p := range a.points {
					if p = a.linear.apply(p).add(a.center); p.Y < 0.1*math.Abs(p.X)-0.002 {
						t.Errorf("body %d has a corner under the floor, at %v", i, p)
					}
					for j := range i {
						for other := range s.bodies[j].pieces() {
							s.bodies[j].place(&b, other)
							if depth := depthIn(&b, p); depth > 0.003 {
								t.Errorf("body %d has a corner %.4f within body %d", i, depth, j)
							}
						}
					}
				}
			}
		}
	}
}

func TestBodiesComeToRestOnFineUnevenGround(t *testing.T) {
	s := newScene(t, sheet(120, 120, func(u, v float64) vector {
		return vector{12 * (u - 0.5), 0.3*math.Sin(12*u)*math.Cos(10*v) - 0.3, 12 * (v - 0.5)}
	}))
	heap(s, 27)
	if s.play(7); s.asleep() < 27 {
		t.Errorf("only %d bodies sleep", s.asleep())
	}
}

func depthIn(s *solid, p vector) float64 {
	depth := math.Inf(1)
	for _, f := range s.faces {
		corner := s.linear.apply(s.points[f.corners[0]]).add(s.center)
		depth = min(depth, corner.sub(p).dot(s.normals.apply(f.normal).unit()))
	}
	return depth
}

func TestCollisionsKeepMomentum(t *testing.T) {
	for _, glue := range []float32{0, 1e6} {
		s := newScene(t, model{})
		s.Gravity, s.GlueDistance = vec.Vec3{}, 0.6
		heap(s, 27)
		for i := range s.given {
			b := &s.given[i]
			b.Velocity, b.Bounce, b.Glue = vec.Vec3{1, 2, 0}.Sub(b.Position).Scale(2), 0.3, glue
		}
		s.start()
		energy, momentum, angular := s.totals()
		s.play(2)
		after, momentumAfter, angularAfter := s.totals()
		s.near("the change of momentum", momentumAfter.sub(momentum).length(), 0, 1e-9*momentum.length())
		s.near("the change of angular momentum", angularAfter.sub(angular).length(), 0, 0.02*angular.length())
		if after > 0.9*energy {
			t.Errorf("the energy went from %v to %v", energy, after)
		}
	}
}

func TestAFreeBodyTumblesWithItsEnergyAndAngularMomentum(t *testing.T) {
	s := newScene(t, model{})
	s.Gravity = vec.Vec3{}
	b := s.add(cube, 0, 0, 0)
	b.Scale, b.Spin = vec.Vec3{1, 0.5, 0.1}, vec.Vec3{0.1, 8, 0.1}
	s.add(cube, 9, 0, 0).Velocity = vec.Vec3{0.001, 0, 0}
	s.start()
	energy, _, angular := s.totals()
	flipped := false
	s.play(5, func() { flipped = flipped || s.bodies[0].Rotation.rotate(vector{Y: 1}).Y < -0.9 })
	after, _, angularAfter := s.totals()
	s.near("the energy", after, energy, 1e-6*energy)
	s.near("the change of angular momentum", angularAfter.sub(angular).length(), 0, 0.02*angular.length())
	s.near("a slow drift", s.at(1).X, 9.005, 1e-5)
	if !flipped {
		t.Error("a spin about the middle axis never flipped the body")
	}
}

func TestABounceKeepsItsShareOfTheSpeed(t *testing.T) {
	for _, shape := range []*Shape{ball, cube} {
		for _, bounce := range []float32{0, 0.5, 0.9} {
			s := newScene(t, floor(20, 1))
			s.add(shape, 0, 2.5, 0).Bounce = bounce
			var hits []Hit
			peak := 0.0
			s.play(1.5, func() {
				if hit := s.Hits()[0]; hit.Speed > 0 {
					hits = append(hits, hit)
				}
				if len(hits) > 0 {
					peak = max(peak, s.at(0).Y-0.5)
				}
			})
			s.near("the height of the bounce", peak, 2*float64(bounce*bounce), 0.03)
			s.near("the drift", math.Hypot(s.at(0).X, s.at(0).Z), 0, 0.01)
			if len(hits) == 0 || bounce == 0 && len(hits) > 1 || hits[0].Normal != (vec.Vec3{0, 1, 0}) || hits[0].Point.Length() > 0.1 || hits[0].Other != -1 {
				t.Fatalf("the hits are %v", hits)
			}
			s.near("the hit's speed", float64(hits[0].Speed), math.Sqrt(4*gravity), 0.2)
		}
	}
}

func TestEqualSpheresExchangeTheirVelocities(t *testing.T) {
	s := newScene(t, model{})
	s.Gravity = vec.Vec3{}
	b := s.add(ball, -2, 0, 0)
	b.Velocity, b.Bounce = vec.Vec3{5, 0, 0}, 1
	s.add(ball, 0, 0, 0)
	s.play(1)
	s.near("the first's speed", s.bodies[0].Velocity.X, 0, 1e-3)
	s.near("the second's speed", s.bodies[1].Velocity.X, 5, 1e-3)
}

func TestNothingTunnelsAtAnySpeed(t *testing.T) {
	for _, speed := range []float32{30, 1000, 1e6, 1e30} {
		for _, shape := range []*Shape{ball, cube} {
			s := newScene(t, floor(1e5, 2))
			s.Gravity = vec.Vec3{}
			shoot := func(x, y float32) {
				b := s.add(shape, x, y, 0)
				b.Scale, b.Velocity, b.Spin = vec.Vec3{0.1, 0.1, 0.1}, vec.Vec3{0, -speed, 0}, vec.Vec3{speed / 10, 1, 2}
				b.Orient = vec.Vec4(vec.Euler(vec.Vec3{1, 2, 3}))
			}
			shoot(-500, 5)
			shoot(500, 5)
			s.add(cube, 500, 1, 0).Scale = vec.Vec3{8, 0.05, 8}
			s.fixed[2] = true
			shoot(0, 5)
			s.add(cube, 0, 0.3, 0).Scale = vec.Vec3{0.2, 0.2, 0.2} // It is struck toward the floor.
			s.start()
			energy, _, _ := s.totals()
			s.play(0.5, func() {
				for i := range s.given {
					if p := s.at(i); p.Y < 0 || i == 1 && p.Y < 1 && math.Abs(p.X-500) < 1 && math.Abs(p.Z) < 1 {
						t.Fatalf("at %v m/s, body %d passed through to %v", speed, i, p)
					}
				}
			})
			if after, _, _ := s.totals(); after > energy {
				t.Errorf("at %v m/s the energy grew from %v to %v", speed, energy, after)
			}
		}
	}
}

func TestAFastBodyIsNotDeflectedByANearMiss(t *testing.T) {
	s := newScene(t, cuboid(vec.Vec3{20, 0.52, -1}, vec.Vec3{21, 2, 1}))
	s.Gravity = vec.Vec3{}
	s.add(cube, 0, 0, 0).Velocity = vec.Vec3{500, 0, 0}
	s.add(cube, 5, 1.02, 0)
	s.play(0.1)
	s.near("the change of velocity", s.bodies[0].Velocity.sub(vector{X: 500}).length(), 0, 1e-9)
}

func TestBodiesSlideOverSeamsWithoutSnagging(t *testing.T) {
	var tiles model
	for k := float32(0); k < 30; k++ {
		tiles = tiles.plus(cuboid(vec.Vec3{k - 15, -1, -2 - k/10}, vec.Vec3{k - 14, 0, 2 + k/10}))
	}
	for name, colliders := range map[string]model{"a grid": floor(30, 100), "boxes": tiles, "bodies": {}} {
		for _, shape := range []*Shape{cube, ball} {
			for _, speed := range []float32{0.3, 6} {
				s := newScene(t, colliders)
				b := s.add(shape, -8.7, 0.5, 0.1)
				b.Velocity, b.Friction, b.Orient = vec.Vec3{speed, 0, 0}, 0, vec.Vec4(vec.AxisAngle(vec.Vec3{0, 1, 0}, speed-0.3))
				for k := 0; name == "bodies" && k < 30; k++ {
					s.add(cube, float32(k)-14.5, -0.5, 0).Scale = vec.Vec3{1, 1, 4}
					s.fixed[k+1] = true
				}
				worst := 0.0
				s.play(3, func() { worst = max(worst, s.bodies[0].Velocity.sub(widen(s.given[0].Velocity)).length()) })
				if worst > 0.03 {
					t.Errorf("on %s at %v m/s, the velocity changed by %.3f (a sphere: %v)", name, speed, worst, shape == ball)
				}
			}
		}
	}
}

func TestMovingCollidersCarryAndWakeBodies(t *testing.T) {
	platform := floor(20, 4)
	for name, c := range map[string]struct {
		move func(p vec.Vec3, time float32) vec.Vec3
		want vector
	}{
		"a lift":    {func(p vec.Vec3, time float32) vec.Vec3 { return p.Add(vec.Vec3{0, time * time, 0}) }, vector{1, 4.05, 0}},
		"a belt":    {func(p vec.Vec3, time float32) vec.Vec3 { return p.Add(vec.Vec3{time * time / 2, 0, 0}) }, vector{3, 0.05, 0}},
		"a stretch": {func(p vec.Vec3, time float32) vec.Vec3 { return p.Mul(vec.Vec3{1 + time*time/4, 1, 1}) }, vector{2, 0.05, 0}},
		"a turntable": {func(p vec.Vec3, time float32) vec.Vec3 {
			return vec.AxisAngle(vec.Vec3{0, 1, 0}, time*time/4).Rotate(p)
		}, vector{math.Cos(1), 0.05, -math.Sin(1)}},
	} {
		s := newScene(t, platform)
		s.add(cube, 1, 0.05, 0).Scale = vec.Vec3{0.1, 0.1, 0.1}
		if s.play(1); s.asleep() != 1 {
			t.Errorf("on %s at rest, the body is awake", name)
		}
		for step := float32(0); step < 120; step++ {
			now := platform.moved(func(p vec.Vec3) vec.Vec3 { return c.move(p, (step+1)*dt) })
			s.SetMesh(now.positions, now.triangles)
			s.play(dt)
		}
		s.near("the error on "+name, s.at(0).sub(c.want).length(), 0, 0.03)
	}
}

func TestAFastColliderSweepsBodiesAlong(t *testing.T) {
	paddle := floor(10, 1)
	s := newScene(t, paddle)
	s.Gravity = vec.Vec3{}
	s.add(cube, 0, 7, 0)
	s.play(1)
	for step := float32(0); step < 5; step++ {
		now := paddle.moved(func(p vec.Vec3) vec.Vec3 { return p.Add(vec.Vec3{0, 5 * (step + 1), 0}) })
		s.SetMesh(now.positions, now.triangles)
		s.play(dt)
	}
	if y := s.at(0).Y; y < 25.4 || y > 27 {
		t.Errorf("the paddle is at 25 and the body at %v", y)
	}
}

func TestASleepingStackFallsWhenItsSupportGoes(t *testing.T) {
	s := newScene(t, floor(20, 1))
	for k := float32(0); k < 4; k++ {
		s.add(cube, 0, k+0.5, 0).Friction = 0
	}
	s.fixed[0] = true
	if s.play(1); s.asleep() != 3 {
		t.Fatalf("%d bodies sleep", s.asleep())
	}
	s.given[0].Position[1] = -50
	s.play(2)
	s.near("the top's height", s.at(3).Y, 2.5, 0.01)
}

func TestDegenerateBodiesLandOnTheFloor(t *testing.T) {
	s := newScene(t, floor(400, 2).plus(model{[]vec.Vec3{{}, {1, 0, 0}, {2, 0, 0}}, []uint32{0, 1, 2, 0, 0, 0}}))
	for i, m := range []model{floor(1, 2), {positions: []vec.Vec3{{}}}, {positions: []vec.Vec3{{}, {1, 1, 0}}}, cuboid(vec.Vec3{}, vec.Vec3{}), ballModel(), cuboid(vec.Vec3{}, vec.Vec3{1, 1, 1})} {
		for k, scale := range []vec.Vec3{{1, 1, 1}, {}, {1, 0, 1}, {0, 1, 0}, {-1, 1, 1}, {1e-20, 1e-20, 1e-20}} {
			b := s.add(m.shape(), 5*float32(i), 2, 5*float32(k))
			b.Scale, b.Orient = scale, vec.Vec4(vec.Euler(vec.Vec3{0.3, 0.2, 0.5}))
		}
	}
	s.add(nil, 0, 1, 0).Orient = vec.Vec4{}
	s.play(4)
	for i := range len(s.given) - 1 {
		if b := &s.bodies[i]; b.Center.Y < 0 || b.Center.Y > 0.51 || b.Velocity.length() > 3 {
			t.Errorf("body %d is at %v with the velocity %v", i, b.Center, b.Velocity)
		}
	}
}

func TestBodiesThatStartInsideEachOtherPartGently(t *testing.T) {
	for _, n := range []int{2, 40} {
		s := newScene(t, floor(100, 10))
		for i := range n {
			s.add([]*Shape{cube, cube, ball}[i%3], 0, 0.3, 0)
		}
		fastest := 0.0
		s.play(4, func() {
			for i := range s.bodies {
				fastest = max(fastest, s.bodies[i].Velocity.length())
			}
		})
		if fastest > 8 {
			t.Errorf("one of %d bodies reached %.1f m/s", n, fastest)
		}
		for i := range n {
			for j := range i {
				if s.at(i).sub(s.at(j)).length() < 0.97 || s.at(i).Y < 0.49 {
					t.Errorf("bodies %d and %d are at %v and %v", i, j, s.at(i), s.at(j))
				}
			}
		}
	}
}

func TestGlueHoldsUpToItsStrength(t *testing.T) {
	// A cantilever of four unit cubes has a bending stress of 6 × 8 × 9,810 Pa at its root, and a shear of 4 × 9,810 Pa.
	const stress = 52 * 9810e-6
	for _, glue := range []float32{0.7 * stress, 2.2 * stress, 1e30} {
		s := newScene(t, model{})
		for k := float32(0); k < 5; k++ {
			s.add(cube, k, 0, 0).Glue = glue
		}
		s.fixed[0] = true
		s.play(2)
		if drop := -s.at(4).Y; glue < stress && drop < 2 || glue > stress && drop > 0.005 {
			t.Errorf("with a glue of %v, the tip dropped %.4f", glue, drop)
		}
	}
}

func TestAGluedBlockBreaksOnlyOnAHardLanding(t *testing.T) {
	for _, glue := range []float32{0.05, 1e4} {
		s := newScene(t, floor(40, 1))
		tilt := vec.Euler(vec.Vec3{0.5, 0, 0.4})
		for i := range 27 {
			b := s.add(cube, 0, 0, 0)
			b.Position, b.Orient, b.Glue = tilt.Rotate(vec.Vec3{float32(i % 3), float32(i / 3 % 3), float32(i / 9)}).Add(vec.Vec3{0, 5, 0}), vec.Vec4(tilt), glue
		}
		if s.play(0.5); len(s.bonds) != 54 {
			t.Errorf("in the air there are %d bonds, want 54", len(s.bonds))
		}
		s.play(3)
		if strain := math.Abs(s.at(26).sub(s.at(0)).length() - math.Sqrt(12)); glue > 1 && (strain > 0.002 || s.asleep() < 27) || glue < 1 && len(s.bonds) > 27 {
			t.Errorf("with a glue of %v, %d bonds remain, %d bodies sleep, and the diagonal changed by %.4f", glue, len(s.bonds), s.asleep(), strain)
		}
	}
}

func TestResultsDependOnNeitherCoresNorSnapshots(t *testing.T) {
	build := func() *scene {
		s := newScene(t, floor(40, 8))
		s.pyramid(9)
		for i := range 100 {
			s.given[i].Glue, s.given[i].Bounce = 0.01, 0.2
		}
		s.GlueDistance = 0.11
		b := s.add(ball, -8, 3, 0.3)
		b.Velocity, b.Density = vec.Vec3{40, 0, 0}, 2e4
		s.start()
		return s
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := build()
	one.play(0.2)
	var data bytes.Buffer
	var saved Snapshot
	if err := gob.NewEncoder(&data).Encode(one.Save()); err != nil || gob.NewDecoder(&data).Decode(&saved) != nil {
		t.Fatal("the snapshot does not suit gob:", err)
	}
	one.play(0.2)

	runtime.GOMAXPROCS(5)
	many, restored := build(), build()
	many.play(0.4)
	if err := restored.Restore(saved); err != nil {
		t.Fatal(err)
	}
	restored.play(0.2)
	for i := range one.given {
		if want := one.Motion(i); many.Motion(i) != want || restored.Motion(i) != want {
			t.Fatalf("body %d is %v on one core, %v on five, and %v after a snapshot", i, want, many.Motion(i), restored.Motion(i))
		}
	}
}

func BenchmarkPyramid(b *testing.B) {
	s := newScene(b, cuboid(vec.Vec3{-50, -1, -50}, vec.Vec3{50, 0, 50}))
	s.Sleep = false
	s.pyramid(15)
	s.play(0.5)
	for b.Loop() {
		if err := s.Step(b.Context(), dt); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(s.at(len(s.given)-1).Y, "top")
}
