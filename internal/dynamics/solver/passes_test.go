package solver_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

func TestPassesRunInOrderAndSeeEachOther(t *testing.T) {
	for _, reorder := range []string{"false", "true"} {
		g := result(t, solve(points(70, "vec3(-@index)"), `"attributes": {"n": "int", "clock": "vec2"}, "substeps": 2, "uniforms": {"times": "round($time * 60)"}, "reorder": `+reorder, `
#binding gcfg read
#binding n read_write
#binding prev_n read
#binding clock read_write
#param times int 1
#pass tick
#pass twice add repeat times
fn tick(i: u32) { clock[i] += vec2f(params.dt, params.time); }
fn twice(i: u32) { n[i] = 2 * prev_n[(i + 1u) % 70u]; }
fn add(i: u32) { n[i] += i32(1u + zero_iteration() + 10u * zero_substep()); }`, 2))
		want := int32(0)
		for _, times := range []int32{1, 2} {
			for substep := range int32(2) {
				for iteration := range times {
					want = 2*want + 1 + iteration + 10*substep
				}
			}
		}
		expect(t, "n", attribute(g, "n").Ints, slices.Repeat([]int32{want}, 70))
		expect(t, "the sums of dt and the time", attribute(g, "clock").Vec2s()[5], vec.Vec2{2 * step, 5 * step})
	}
}

func TestSumsCoverEveryElement(t *testing.T) {
	for _, count := range []int{1, 129, 40_000} {
		g := result(t, solve(points(count, "vec3(@index, 1, 0)"), `"attributes": {"n": "int"}`, `
#binding P read_write
#binding n read_write
#sum position float3
#sum number int
#pass centre number keep
fn position(i: u32) -> vec3f { return vec3f(P[3u * i], P[3u * i + 1u], 0.0); }
fn number(i: u32) -> i32 { return i32(i) + i32(P[3u * i + 1u]) - 7; }
fn centre(i: u32) { P[3u * i + 1u] -= sum_position().y / f32(params.count); P[3u * i + 2u] = sum_position().x; }
fn keep(i: u32) { n[i] = sum_number(); }`, 1))
		want := count * (count - 1) / 2
		expect(t, "the integer sum", attribute(g, "n").Ints[count-1], int32(want-7*count))
		if got := g.Positions()[0][2]; math.Abs(float64(got)-float64(want)) > 1e-6*float64(want) {
			t.Errorf("%d floats add up to %v, want %d", count, got, want)
		}
	}
}

func TestASolverReadsConnectivityAcrossSeams(t *testing.T) {
	g := result(t, solve(`"box": {"type": "mesh.box", "size": 2}, "line": {"type": "curve.polyline", "positions": [[5, 0, 0], [6, 0, 0], [8, 0, 0]]},
		"in": {"type": "geometry.merge", "geometry": ["box", "line"]}`, `"attributes": {"around": "vec4", "corners": "int"}`, `
#include "@builtin::systems.procgen.mesh"
#binding P read
#binding around read_write
#binding corners read_write
fn solve(i: u32) {
    for (var k = zero_neighbor_range(i).x; k < zero_neighbor_range(i).y; k++) {
        let j = 3u * zero_neighbor(k);
        around[i] += vec4f(P[j], P[j + 1u], P[j + 2u], 1.0);
    }
    for (var k = zero_triangle_range(i).x; k < zero_triangle_range(i).y; k++) {
        let t = zero_triangle(zero_point_triangle(k));
        corners[i] += i32(any(vec3u(zero_vertex(t.x), zero_vertex(t.y), zero_vertex(t.z)) == vec3u(zero_vertex(i))));
    }
}`, 1))
	around, points := attribute(g, "around").Vec4s(), g.Positions()
	for i, p := range points[:24] {
		expect(t, "a corner's neighbours", around[i], vec.Vec4{p[0], p[1], p[2], 3})
		uses := slices.DeleteFunc(slices.Clone(g.Triangles), func(k uint32) bool { return points[k] != p })
		expect(t, "its triangles", attribute(g, "corners").Ints[i], int32(len(uses)))
	}
	expect(t, "the curve's neighbours", around[24:], []vec.Vec4{{6, 0, 0, 1}, {13, 0, 0, 2}, {6, 0, 0, 1}})
}

// countNear counts the points within 0.1, in the gather form.
const countNear = `
#include "@builtin::systems.procgen.gather"
#binding near read_write
alias Sum = i32;
fn gather(sum: Sum, n: Neighbor) -> Sum { return sum + 1; }
fn look(i: u32) { near[i] = zero_gather(vec3f(P[3u * i], P[3u * i + 1u], P[3u * i + 2u]), 0); }
`

func expectNear(t *testing.T, g geometry.Geometry) {
	t.Helper()
	want, points := make([]int32, g.Count), g.Positions()
	for i, p := range points {
		for _, q := range points {
			if p.Sub(q).Length() < 0.1 {
				want[i]++
			}
		}
	}
	expect(t, "the neighbours", attribute(g, "near").Ints, want)
}

func TestParticlesKeepTheirStateAsOthersComeAndGo(t *testing.T) {
	c := solve(`"e": {"type": "particles.emit", "rate": 6000, "lifetime": "0.1 + 0.3 * rand(0)", "set": {"P": "vec3(@id % 9, 0, @id % 31) * 0.063"}},
		"in": {"type": "particles.simulate", "particles": "e"}`, `"attributes": {"near": "int", "steps": "int"}, "neighborRadius": 0.1, "reorder": true`,
		countNear+"#binding P read\n#binding steps read_write\n#pass count look\nfn count(i: u32) { steps[i] += 1; }", 10)
	c.Engine = graphtest.DefaultLimitsEngine(t, procgen.CPU)
	generator := c.Generator(t)
	saved, err := generator.Save(t.Context())
	graphtest.Must(t, err)
	for range 2 {
		graphtest.Must(t, generator.Advance(t.Context(), 20*step))
		g := graphtest.Outputs(t, generator)["out"].Geometry
		if g.Count < 1100 || g.Count > 2000 {
			t.Fatalf("there are %d points", g.Count)
		}
		for i, id := range attribute(g, "id").Ints {
			if got := attribute(g, "steps").Ints[i]; got != 30-id/100 {
				t.Fatalf("particle %d has been solved %d times", id, got)
			}
		}
		expectNear(t, g)
		graphtest.Must(t, generator.Restore(t.Context(), saved))
	}
}

func TestASolverSpawnsAndKillsPoints(t *testing.T) {
	const capacity = 300
	c := solve(points(3, "vec3(0, @index, 0)"), fmt.Sprintf(`"attributes": {"near": "int", "all": "int"}, "neighborRadius": 0.1, "capacity": %d`, capacity), countNear+`
#include "@builtin::systems.procgen.spawn"
#binding P read_write
#binding id read
#binding all read_write
#sum one int
#pass look breed
fn one(i: u32) -> i32 { return 1; }
fn breed(i: u32) {
    all[i] = sum_one() + params.count;
    if params.time > 0.24 { return; }
    if id[i] % 4 == 1 || params.time > 0.22 && i % 2u == 0u { zero_kill(i); }
    if params.time < 0.22 { zero_spawn(i, u32(id[i]) % 3u); }
}
fn born(i: u32, nth: u32) { P[3u * i + 2u * nth] += 0.0625; }`, 4)
	c.Engine = graphtest.DefaultLimitsEngine(t, procgen.CPU)

	ids, at, next, dropped := []int32{0, 1, 2}, []vec.Vec3{{}, {0, 1}, {0, 2}}, int32(3), int64(0)
	for n := 1; n <= 14; n++ {
		before, was := ids, at
		ids, at = nil, nil
		for i, id := range before {
			if id%4 != 1 && (n < 14 || i%2 != 0) {
				ids, at = append(ids, id), append(at, was[i])
			}
		}
		for i, id := range before {
			for nth := int32(0); nth < id%3 && n < 14; nth++ {
				if len(ids) == capacity {
					dropped++
					continue
				}
				ids, at, next = append(ids, next), append(at, was[i]), next+1
				at[len(at)-1][2*nth] += 0.0625
			}
		}
	}
	generator := c.Generator(t)
	saved, err := generator.Save(t.Context())
	graphtest.Must(t, err)
	graphtest.Must(t, generator.Seek(t.Context(), 16*step))
	out := graphtest.Outputs(t, generator)["out"]
	expect(t, "ids", attribute(out.Geometry, "id").Ints, ids)
	expect(t, "positions", out.Geometry.Positions(), at)
	expect(t, "twice the count", attribute(out.Geometry, "all").Ints[0], int32(2*len(ids)))
	expect(t, "the born, the dropped, and whether any were", []any{out.Born, out.Dropped, dropped > 0}, []any{int64(next), dropped, true})
	expectNear(t, out.Geometry)
	graphtest.Must(t, generator.Restore(t.Context(), saved))
	graphtest.Must(t, generator.Seek(t.Context(), 16*step))
	if !reflect.DeepEqual(graphtest.Outputs(t, generator)["out"], out) {
		t.Error("the restored solver differs")
	}
}

func TestMistakesInPassesAreLocated(t *testing.T) {
	for wgsl, want := range map[string][]string{
		"#pass a b":                 {"s.computeShader:1:9", `no function "b"`},
		"#pass":                     {"s.computeShader:1:", "#pass FUNCTION"},
		"#pass a repeat -1":         {"s.computeShader:1:16", "whole number"},
		"#pass a repeat n":          {"s.computeShader:1:16", `no int #param "n"`},
		"#pass a repeat 2000000000": {"over the limit"},
		"#sum a float\n#pass a":     {"s.computeShader:2:"},
		"#pass a\n#sum b texture":   {"unknown sum type"},
		"#pass a\n#binding index read\n#include \"@builtin::systems.procgen.spawn\"": {"s.computeShader:2:10", "cannot bind index"},
	} {
		solve(points(2, "vec3(0)"), `"substeps": 1`, wgsl+"\nfn a(i: u32) {}", 1).Fails(t, want...)
	}
}
