package nodes_test

import (
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

func volumeOf(t *testing.T, nodes string) geometry.Volume {
	t.Helper()
	return graphtest.Case{Graph: `"nodes": {` + nodes + `}, "outputs": {"out": {"volume": "out"}}`}.Outputs(t)["out"].Volume
}

// eachCell calls check with the centre of each cell, and its number.
func eachCell(v geometry.Volume, check func(p vec.Vec3, i int)) {
	for i := range v.Count() {
		check(v.Center(i%v.Cells[0], i/v.Cells[0]%v.Cells[1], i/v.Cells[0]/v.Cells[1]), i)
	}
}

func massOf(v geometry.Volume) (mass float64) {
	density, _ := v.Grid("density")
	for _, x := range density.Floats {
		mass += float64(x * v.Cell * v.Cell * v.Cell)
	}
	return mass
}

func TestGridsHoldTheirFieldsAtTheCellsCentres(t *testing.T) {
	v := volumeOf(t, `"a": {"type": "volume.create", "center": [1, 2, 3], "size": [1, 2, 0.6], "resolution": 8, "set": {"v": "@P", "color": "@P.y > 2"}},
		"out": {"type": "volume.set", "volume": "a", "set": {"density": "@v.x + @color.x"}}`)
	if v.Cells != [3]int{4, 8, 3} || v.Cell != 0.25 || v.Origin != (vec.Vec3{0.5, 1, 2.625}) {
		t.Fatalf("the volume has %v cells of %v from %v", v.Cells, v.Cell, v.Origin)
	}
	velocity, _ := v.Grid("v")
	density, _ := v.Grid("density")
	eachCell(v, func(p vec.Vec3, i int) {
		if want := p[0] + float32(math.Floor(float64(p[1]/2))); velocity.Vec3s()[i] != p || density.Floats[i] != want {
			t.Fatalf("the cell at %v has %v and %v", p, velocity.Vec3s()[i], density.Floats[i])
		}
	})
}

func TestSamplingInterpolatesInsideAVolumeAndIsZeroOutside(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Graph: graphtest.Nodes(`
			"flow": {"type": "volume.create", "size": [2, 1, 1], "resolution": 8, "set": {"v": "@P.zxy", "density": "dot(@P, vec3(1, 2, 3))"}},
			"grid": {"type": "mesh.grid"},
			"out": {"type": "attribute.set", "geometry": "grid", "set": {"at": "(vec3(rand(1), rand(2), rand(3)) - 0.5) * vec3(2.4, 1.2, 1.2)",
				"v": "sampleVolume3(flow, 'v', @at)", "d": "sampleVolume(flow, 'density', @at)"}}`)}.Outputs(t)["out"].Geometry
		at, _ := g.Stored("at")
		v, _ := g.Stored("v")
		d, _ := g.Stored("d")
		for i, p := range at.Vec3s() {
			want := p
			for k, half := range [3]float32{1, 0.5, 0.5} {
				if want[k] = min(max(p[k], 0.125-half), half-0.125); max(p[k], -p[k]) > half {
					want = vec.Vec3{}
					break
				}
			}
			if v.Vec3s()[i].Sub(vec.Vec3{want[2], want[0], want[1]}).Length() > 1e-5 || math.Abs(float64(d.Floats[i]-want.Dot(vec.Vec3{1, 2, 3}))) > 1e-5 {
				t.Fatalf("at %v it has %v and %v", p, v.Vec3s()[i], d.Floats[i])
			}
		}
	})
}

func TestAMeshBecomesItsDistanceAndItsVolume(t *testing.T) {
	const box = `"box": {"type": "mesh.box", "size": [1, 2, 0.5]}, "out": {"type": "volume.fromMesh", "geometry": "box", "resolution": 40, "padding": 0.5`
	for ports, band := range map[string]float32{`, "mode": "distance"}`: 100, `, "mode": "distance", "band": 0.1}`: 0.1} {
		v := volumeOf(t, box+ports)
		distance, _ := v.Grid("distance")
		eachCell(v, func(p vec.Vec3, i int) {
			q := vec.Vec3{max(p[0], -p[0]) - 0.5, max(p[1], -p[1]) - 1, max(p[2], -p[2]) - 0.25}
			want := vec.Vec3{max(q[0], 0), max(q[1], 0), max(q[2], 0)}.Length() + min(max(q[0], q[1], q[2]), 0)
			if want = min(max(want, -band), band); math.Abs(float64(distance.Floats[i]-want)) > 1e-5 {
				t.Fatalf("the distance at %v is %v, not %v", p, distance.Floats[i], want)
			}
		})
	}
	if mass := massOf(volumeOf(t, box+"}")); math.Abs(mass-1) > 0.02 {
		t.Errorf("a box of 1 m³ has a mass of %v", mass)
	}
}

func TestAPuffKeepsItsMassHoweverSmallItIs(t *testing.T) {
	for text, radius := range map[string]float64{"0.4": 0.4, "0.01": 0.01} {
		v := volumeOf(t, `"domain": {"type": "volume.create", "size": [3, 3, 3], "resolution": 32}, "box": {"type": "mesh.box"},
			"out": {"type": "volume.fromPoints", "geometry": "box", "volume": "domain", "radius": `+text+`, "density": 2, "set": {"v": "sign(@P)"}}`)
		if got, want := massOf(v), 24*2*32*math.Pi/105*radius*radius*radius; math.Abs(got/want-1) > 0.05 {
			t.Errorf("puffs of radius %v have a mass of %v, not %v", radius, got, want)
		}
		if velocity, _ := v.Grid("v"); velocity.Vec3s()[21+32*(21+32*10)] != (vec.Vec3{1, 1, -1}) {
			t.Errorf("a corner's cell has the velocity %v", velocity.Vec3s()[21+32*(21+32*10)])
		}
	}
}

func TestADensitysSurfaceIsMeshedWhole(t *testing.T) {
	g := graphtest.Geometry(t, `"ball": {"type": "volume.create", "resolution": 32, "set": {"density": "saturate(0.5 - 8 * sdSphere(@P - 0.3, 0.4))"}},
		"out": {"type": "sdf.mesh", "distance": "0.5 - sampleVolume(ball, 'density', @P)"}`)
	if g.Count < 100 {
		t.Fatalf("the surface has %d points", g.Count)
	}
	for _, p := range g.Positions() {
		if r := p.Sub(vec.Vec3{0.3, 0.3, 0.3}).Length(); math.Abs(float64(r)-0.4) > 0.015 {
			t.Fatalf("a point is %v from the centre", r)
		}
	}
}

func TestVolumesPassThroughSubgraphsAndFeedback(t *testing.T) {
	outputs := graphtest.Case{Time: 0.3, Graph: `"stepRate": 10, "graphs": {"grow": {"inputs": {"v": {"type": "volume"}},
		"nodes": {"more": {"type": "volume.set", "volume": "$v", "set": {"density": "@density + 1"}}}, "outputs": {"v": {"volume": "more"}}}},
		"nodes": {"start": {"type": "volume.create", "resolution": 2, "set": {"density": 0}},
			"once": {"type": "graph.use", "graph": "grow", "inputs": {"v": "start"}},
			"steps": {"type": "flow.simulate", "graph": "grow", "inputs": {"v": "once.v"}}},
		"outputs": {"out": {"volume": "steps.v"}, "d": {"value": "sampleVolume(steps.v, 'density', vec3(0))"}}`}.Outputs(t)
	if mass := massOf(outputs["out"].Volume); mass != 8*4 || outputs["d"].Value != float32(4) {
		t.Errorf("the mass is %v, and the density %v", mass, outputs["d"].Value)
	}
}

func TestMistakesWithVolumesAreExplained(t *testing.T) {
	for ports, text := range map[string]string{
		`"resolution": 60000`:                                    "the limit is",
		`"size": [3e38, 1, 1], "center": [3e38, 0, 0]`:           "cannot have cells",
		`"set": {"density": "@P.xy"}`:                            "not a vec2",
		`"set": {"density": "@P"}`:                               "must hold a float",
		`"set": {"density": 1, "heat": "@densty"}`:               `did you mean "density"`,
		`"set": {"P": 1}`:                                        "cannot be written",
		`"set": {"density": "sampleVolume(other, 'v', @P)"}`:     "use sampleVolume3",
		`"set": {"density": "sampleVolume(other, 'smoke', @P)"}`: `no grid "smoke"`,
	} {
		graphtest.Case{Graph: `"nodes": {"other": {"type": "volume.create", "resolution": 2, "set": {"v": 1}}, "out": {"type": "volume.create", ` + ports + `}},
			"outputs": {"out": {"volume": "out"}}`}.Fails(t, text)
	}
}
