package rigid

import (
	"context"
	"math"
	"testing"

	"github.com/procgen/procgen/vec"
)

const (
	gravity = 9.81
	dt      = 1.0 / 60
)

// A model is a mesh for a test.
type model struct {
	positions []vec.Vec3
	triangles []uint32
}

// sheet is a surface of columns × rows quads, as a function of two numbers from 0 to 1.
func sheet(columns, rows int, at func(u, v float64) vector) (m model) {
	for i := range (columns + 1) * (rows + 1) {
		p := at(float64(i%(columns+1))/float64(columns), float64(i/(columns+1))/float64(rows))
		round := func(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 } // so that seams close
		m.positions = append(m.positions, vector{round(p.X), round(p.Y), round(p.Z)}.narrow())
	}
	for i := range columns * rows {
		a := uint32(i + i/columns)
		b := a + uint32(columns) + 1
		m.triangles = append(m.triangles, a, b, a+1, a+1, b, b+1)
	}
	return m
}

func floor(size float64, cells int) model {
	return sheet(cells, cells, func(u, v float64) vector { return vector{size * (u - 0.5), 0, size * (v - 0.5)} })
}

func torus(major, minor float64) model {
	return sheet(24, 12, func(u, v float64) vector {
		r := major + minor*math.Cos(2*math.Pi*v)
		return vector{r * math.Cos(2*math.Pi*u), minor * math.Sin(2*math.Pi*v), r * math.Sin(2*math.Pi*u)}
	})
}

// ballModel has a diameter of 1.
func ballModel() model {
	return sheet(24, 12, func(u, v float64) vector {
		r := math.Sin(math.Pi * v)
		return vector{r * math.Cos(2*math.Pi*u), -math.Cos(math.Pi * v), r * math.Sin(2*math.Pi*u)}.scale(0.5)
	})
}

func cuboid(low, high vec.Vec3) (m model) {
	ends := [2]vec.Vec3{low, high}
	for i := range 8 {
		m.positions = append(m.positions, vec.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]})
	}
	m.triangles = []uint32{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}
	return m
}

func (m model) plus(other model) model {
	sum := model{append(m.positions[:len(m.positions):len(m.positions)], other.positions...), append([]uint32(nil), m.triangles...)}
	for _, p := range other.triangles {
		sum.triangles = append(sum.triangles, p+uint32(len(m.positions)))
	}
	return sum
}

func (m model) moved(move func(vec.Vec3) vec.Vec3) model {
	moved := model{triangles: m.triangles}
	for _, p := range m.positions {
		moved.positions = append(moved.positions, move(p))
	}
	return moved
}

func (m model) shape() *Shape {
	s, _ := NewShape(context.Background(), m.positions, m.triangles, 0.03) // It fails only if the context ends.
	return s
}

var (
	cube = cuboid(vec.Vec3{-0.5, -0.5, -0.5}, vec.Vec3{0.5, 0.5, 0.5}).shape()
	ball = ballModel().shape()
)

// A scene is a world, and what it is given on each step.
type scene struct {
	World
	testing.TB
	Settings
	given []Body
	fixed map[int]bool
}

func newScene(t testing.TB, colliders model) *scene {
	s := &scene{TB: t, Settings: Settings{Gravity: vec.Vec3{0, -gravity, 0}, Sleep: true, HitSpeed: 1, GlueDistance: 0.02}, fixed: map[int]bool{}}
	s.SetMesh(colliders.positions, colliders.triangles)
	return s
}

// add returns the new body, which is valid until the next one is added.
func (s *scene) add(shape *Shape, x, y, z float32) *Body {
	s.given = append(s.given, Body{Motion: Motion{Position: vec.Vec3{x, y, z}, Orient: vec.Vec4{3: 1}}, Shape: shape, Scale: vec.Vec3{1, 1, 1}, Density: 1000, Friction: 0.5})
	return &s.given[len(s.given)-1]
}

func (s *scene) start() {
	s.Configure(s.Settings)
	s.SetBodies(len(s.given), func(i int) Body { return s.given[i] })
	for i := range s.given {
		if !s.fixed[i] {
			s.Activate(i)
		}
	}
}

// play takes steps, and calls each function after every one. It fails if a body stops being finite.
func (s *scene) play(seconds float64, each ...func()) {
	s.Helper()
	for range int(math.Round(seconds / dt)) {
		s.start()
		if err := s.Step(s.Context(), dt); err != nil {
			s.Fatal(err)
		}
		for i := range s.bodies {
			if b := &s.bodies[i]; !(b.Center.length()+b.Velocity.length()+b.Spin.length()+b.Rotation.W < 1e12) {
				s.Fatalf("body %d is %+v", i, s.Motion(i))
			}
		}
		for _, f := range each {
			f()
		}
	}
}

func (s *scene) at(i int) vector { return widen(s.Motion(i).Position) }

func (s *scene) near(what string, got, want, tolerance float64) {
	s.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		s.Errorf("%s is %.5g, want %.5g within %.2g", what, got, want, tolerance)
	}
}

// totals returns the energy, the momentum, and the angular momentum about the origin.
func (s *scene) totals() (energy float64, momentum, angular vector) {
	for i := range s.bodies {
		b := &s.bodies[i]
		own := b.Rotation.rotate(b.inertia.apply(b.Rotation.inverse().rotate(b.Spin)))
		energy += b.mass*(b.Velocity.squared()/2-widen(s.Gravity).dot(b.Center)) + own.dot(b.Spin)/2
		momentum, angular = momentum.plus(b.Velocity, b.mass), angular.add(own).plus(b.Center.cross(b.Velocity), b.mass)
	}
	return energy, momentum, angular
}

func (s *scene) asleep() (n int) {
	for i := range s.bodies {
		if s.bodies[i].Asleep {
			n++
		}
	}
	return n
}

// pyramid adds square layers of cubes.
func (s *scene) pyramid(layers int) {
	for layer := range layers {
		side := layers - layer
		place := func(k int) float32 { return 1.1 * (float32(k) - float32(side-1)/2) }
		for k := range side * side {
			s.add(cube, place(k%side), float32(layer)+0.5, place(k/side))
		}
	}
}
