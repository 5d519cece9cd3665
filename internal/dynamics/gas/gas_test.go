package gas_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// A box is a gas in the unit cube.
type box struct {
	t         *testing.T
	generator *procgen.Generator
	cells     int
}

// start simulates the unit cube. set is its starting grids, and nodes are further ones that each end with a comma.
func start(t *testing.T, cells int, set, nodes, ports string) box {
	t.Helper()
	return box{t, graphtest.Case{Graph: graphtest.Nodes(nodes + fmt.Sprintf(`
		"box": {"type": "volume.create", "center": [0.5, 0.5, 0.5], "size": [1, 1, 1], "resolution": %d, "set": {%s}},
		"gas": {"type": "sim.gas", "volume": "box", %s},
		"cells": {"type": "points.create", "count": %d, "P": "(vec3(@index %% %[1]d, int(@index / %[1]d) %% %[1]d, int(@index / %[1]d / %[1]d)) + 0.5) / %[1]d"},
		"out": {"type": "attribute.set", "geometry": "cells", "set": {"v": "sampleVolume3(gas, 'v', @P)",
			"data0": ["sampleVolume(gas, 'density', @P)", "sampleVolume(gas, 'temperature', @P)", "sampleVolume(gas, 'fuel', @P)", 0]}}`,
		cells, set, ports, cells*cells*cells))}.Generator(t), cells}
}

type cell struct {
	p, v                       vec.Vec3
	density, temperature, fuel float32
}

func (b box) at(time float64) []cell {
	b.t.Helper()
	graphtest.Must(b.t, b.generator.Seek(b.t.Context(), time))
	g := graphtest.Outputs(b.t, b.generator)["out"].Geometry
	v, _ := g.Stored("v")
	data, _ := g.Stored("data0")
	cells := make([]cell, g.Count)
	for i, p := range g.Positions() {
		cells[i] = cell{p, v.Vec3s()[i], data.Floats[4*i], data.Floats[4*i+1], data.Floats[4*i+2]}
	}
	return cells
}

// mean is also the integral over the unit cube.
func mean(cells []cell, of func(cell) float32) (sum float64) {
	for _, c := range cells {
		sum += float64(of(c)) / float64(len(cells))
	}
	return sum
}

func density(c cell) float32 { return c.density }
func energy(c cell) float32  { return c.v.Dot(c.v) }

func centroid(cells []cell, axis int) float64 {
	return mean(cells, func(c cell) float32 { return c.density * c.p[axis] }) / mean(cells, density)
}

func within(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	t.Log(what, got)
	if !(got >= least && got <= most) {
		t.Errorf("%s is %v, want from %v to %v", what, got, least, most)
	}
}

// divergence returns the root mean square of the central differences away from the walls.
func (b box) divergence(cells []cell) float64 {
	n, sum, count := b.cells, 0.0, 0.0
	for i, c := range cells {
		if min(c.p[0], c.p[1], c.p[2], 1-c.p[0], 1-c.p[1], 1-c.p[2]) > 1/float32(n) {
			d := float64(cells[i+1].v[0]-cells[i-1].v[0]+cells[i+n].v[1]-cells[i-n].v[1]+cells[i+n*n].v[2]-cells[i-n*n].v[2]) * float64(n) / 2
			sum, count = sum+d*d, count+1
		}
	}
	return math.Sqrt(sum / count)
}

// The vortex is the same at every height, so a slab of 64 by 2 by 64 cells shows all that a cube would.
func TestTheSteadyVortexKeepsItsEnergy(t *testing.T) {
	b := box{t: t, generator: graphtest.Case{Graph: graphtest.Nodes(`
		"box": {"type": "volume.create", "center": [0.5, 0, 0.5], "size": [1, "2 / 64", 1], "resolution": 64,
			"set": {"v": "0.5 * vec3(sin(pi * @P.x) * cos(pi * @P.z), 0, -cos(pi * @P.x) * sin(pi * @P.z))"}},
		"gas": {"type": "sim.gas", "volume": "box", "walls": "closed"},
		"cells": {"type": "points.create", "count": 4096, "P": "vec3(@index % 64 + 0.5, 0, int(@index / 64) + 0.5) / 64"},
		"out": {"type": "attribute.set", "geometry": "cells", "set": {"v": "sampleVolume3(gas, 'v', @P)", "data0": 0}}`)}.Generator(t)}
	before := mean(b.at(0), energy)
	within(t, "the energy left", mean(b.at(2), energy)/before, 0.85, 1)
}

func TestProjectionLeavesLittleDivergence(t *testing.T) {
	for _, walls := range []string{"open", "closed"} {
		// At this size, two levels of the multigrid solver are too large for one workgroup.
		b := start(t, 34, `"v": "0.3 * perlinVector(2 * @P)"`, "", `"walls": "`+walls+`"`)
		before := b.divergence(b.at(0))
		within(t, "the divergence left with "+walls+" walls", b.divergence(b.at(0.05))/before, 0, 0.02)
	}
}

func TestAdvectionIsOfSecondOrder(t *testing.T) {
	var errors []float64
	for _, n := range []int{16, 32} {
		// Both grids take steps of a quarter of a cell.
		b := start(t, n, `"v": [1, 0, 0], "density": "exp(-50 * dot(@P - [0.35, 0.5, 0.5], @P - [0.35, 0.5, 0.5]))"`, "", fmt.Sprintf(`"substeps": %d`, n/16))
		errors = append(errors, mean(b.at(0.25), func(c cell) float32 {
			d := c.p.Sub(vec.Vec3{0.6, 0.5, 0.5})
			return float32(math.Abs(float64(c.density) - math.Exp(-50*float64(d.Dot(d)))))
		}))
	}
	within(t, "the order", math.Log2(errors[0]/errors[1]), 1.7, 3)
}

func TestHotGasRises(t *testing.T) {
	// A light sphere gains two thirds of its buoyancy, since it must move half its volume of air too.
	b := start(t, 24, `"density": "float(distance(@P, vec3(0.5)) < 0.15)", "temperature": "@density"`, "", `"buoyancy": 3, "cooling": 0`)
	cells := b.at(0.1)
	within(t, "the velocity", mean(cells, func(c cell) float32 { return c.density * c.v[1] })/mean(cells, density), 0.16, 0.21)
}

func TestFuelBurnsIntoHeatAndSootOnlyWhenLit(t *testing.T) {
	const ports = `"walls": "closed", "buoyancy": 0, "cooling": 0, "burnRate": 2, "heat": 3, "soot": 0.5, "expansion": 0`
	c := start(t, 4, `"fuel": 1, "temperature": 1`, "", ports).at(0.5)[21]
	left := math.Exp(-1)
	within(t, "the fuel", float64(c.fuel), left-1e-3, left+1e-3)
	within(t, "the temperature", float64(c.temperature)-3*(1-left), 0.997, 1.003)
	within(t, "the density", float64(c.density)/(1-left), 0.499, 0.501)
	within(t, "the cold fuel", float64(start(t, 4, `"fuel": 1, "temperature": 0`, "", ports).at(0.5)[21].fuel), 0.999, 1.001)
}

func TestBurningFuelExpands(t *testing.T) {
	b := start(t, 16, `"fuel": 1, "temperature": 1`, "", `"buoyancy": 0, "burnRate": 1, "expansion": 0.5, "iterations": 4`)
	within(t, "the divergence", b.divergence(b.at(1.0/60)), 0.47, 0.51)
}

func TestEachKindOfSourceAddsItsRate(t *testing.T) {
	const ball = 4.0 / 3 * math.Pi * 0.008
	for _, source := range []string{
		`"source": {"type": "volume.create", "center": [0.5, 0.5, 0.5], "size": [0.5, 0.5, 0.5], "resolution": 20, "set": {"density": "10 * float(distance(@P, vec3(0.5)) < 0.2)"}},`,
		`"ball": {"type": "mesh.icosphere", "radius": 0.2, "subdivisions": 3}, "source": {"type": "geometry.transform", "geometry": "ball", "translate": [0.5, 0.5, 0.5]},`,
		`"source": {"type": "points.list", "positions": [[0.5, 0.5, 0.5]]},`,
		`"one": {"type": "particles.emit", "bursts": [{"count": 1}], "set": {"P": [0.5, 0.5, 0.5]}}, "source": {"type": "particles.simulate", "particles": "one"},`,
	} {
		b := start(t, 20, "", source, `"sources": "source", "buoyancy": 0, "emit": {"radius": 0.2}`)
		within(t, "the smoke from "+source[:40], mean(b.at(0.1), density)/ball, 0.93, 1.07)
	}
}

func TestNoSmokeEntersAMovingCollider(t *testing.T) {
	const ball = `"ball": {"type": "mesh.icosphere", "radius": 0.2, "subdivisions": 1}, "moved": {"type": "geometry.transform", "geometry": "ball", "translate": ["0.3 + $time", 0.5, 0.5]},`
	b := start(t, 20, `"density": 1`, ball, `"colliders": "moved", "walls": "closed"`)
	for _, time := range []float64{0.1, 0.4} {
		center := vec.Vec3{0.3 + float32(time), 0.5, 0.5}
		cells := b.at(time)
		for _, c := range cells {
			if c.p.Sub(center).Length() < 0.18 && c.density > 1e-4 {
				t.Fatalf("at %v s there is smoke at %v", time, c)
			}
		}
		within(t, "the smoke", mean(cells, density), 0.93, 0.975)
		beside := slices.DeleteFunc(cells, func(c cell) bool { return c.p.Sub(center).Sub(vec.Vec3{0, 0.3, 0}).Length() > 0.06 })
		within(t, "the flow beside the ball", mean(beside, func(c cell) float32 { return c.v[0] }), -0.4, -0.05)
	}
}

func TestASheetStopsSmokeAtAnySpeed(t *testing.T) {
	const sheet = `"flat": {"type": "mesh.grid", "size": [4, 4], "points": [2, 2]}, "sheet": {"type": "geometry.transform", "geometry": "flat", "translate": [0.5, 0.5, 0.5], "rotate": [0, 0, 0.2]},`
	for _, speed := range []float64{3, 1e30} {
		b := start(t, 16, fmt.Sprintf(`"density": "float(@P.y < 0.3)", "temperature": "@density", "v": "%v * perlinVector(3 * @P)"`, speed), sheet,
			`"colliders": "sheet", "walls": "closed", "vorticity": 10, "buoyancy": 30`)
		cells := b.at(0.4)
		for _, c := range cells {
			if above := c.p[1]-0.5 > 0.2027*(c.p[0]-0.5)+0.001; !(c.density >= 0 && c.density <= 1.001) || above && c.density > 1e-4 || !(energy(c) < 1e6) {
				t.Fatalf("from %v m/s there is %v", speed, c)
			}
		}
		within(t, "the smoke's height", centroid(cells, 1), 0.17, 0.5)
	}
}

func TestSeekingBackGivesTheSameGas(t *testing.T) {
	const nodes = `"spark": {"type": "points.create", "P": ["0.3 + $time", 0.2, 0.5]}, "block": {"type": "mesh.box", "size": [0.2, 0.2, 0.2]},
		"moved": {"type": "geometry.transform", "geometry": "block", "translate": [0.5, "0.8 - $time", 0.5]},`
	b := start(t, 18, "", nodes, `"sources": "spark", "emit": {"fuel": 20}, "colliders": "moved", "vorticity": 4, "turbulence": 10, "walls": "floor"`)
	b.at(0.15)
	snapshot, err := b.generator.Save(t.Context())
	graphtest.Must(t, err)
	want := b.at(0.3)
	graphtest.Must(t, b.generator.Restore(t.Context(), snapshot))
	if !slices.Equal(b.at(0.3), want) || mean(want, energy) == 0 {
		t.Error("the second run differs, or nothing moved")
	}
}

func TestWrongInputsAreLocated(t *testing.T) {
	for ports, text := range map[string]string{
		`"volume": "box", "sources": 3`: "must be a volume, a mesh or points", `"volume": "odd"`: "the grid density must hold a float",
	} {
		graphtest.Case{Graph: `"nodes": {"box": {"type": "volume.create", "resolution": 2}, "odd": {"type": "volume.set", "volume": "box", "set": {"density": "@P"}},
			"gas": {"type": "sim.gas", ` + ports + `}}, "outputs": {"out": {"value": "sampleVolume(gas, 'fuel', vec3(0))"}}`}.Fails(t, text)
	}
}
