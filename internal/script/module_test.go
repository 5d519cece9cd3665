package script_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// using returns a graph whose output is the first of a module that is given some inputs.
func using(module, inputs string) graphtest.Case {
	return graphtest.Case{Files: map[string]string{"m.module": module}, Graph: graphtest.Nodes(
		`"grid": {"type": "mesh.grid", "points": [3, 3]}, "out": {"type": "script.module", "module": "m", "inputs": {` + inputs + `}}`)}
}

// running returns a module whose run has the body, on line 3.
func running(body string) graphtest.Case {
	return using("return { outputs = { 'result' },\nrun = function()\n"+body+"\nend }", "")
}

func result(t *testing.T, c graphtest.Case) any {
	t.Helper()
	return c.Outputs(t)["out"].Value
}

func TestDeclarationsAndResultsTakeEveryForm(t *testing.T) {
	for _, inputs := range []string{
		`{ a = "float", b = { type = "int", default = 2, min = 0, max = 5, doc = "B." } }`,
		`{ { name = "a", type = "number" }, { "b", "int", default = 2 } }`,
		`{ "a", b = 2 }`,
	} {
		for outputs, returned := range map[string]string{
			`{ z = "float", y = "text" }`:            `{ y = "t", z = i.a * i.b }`,
			`{ { "z", "float" }, { name = "y" } }`:   `i.a * i.b, "t"`,
			`{ z = { type = "float", doc = "Z." } }`: `i.a * i.b`,
		} {
			module := fmt.Sprintf("return { inputs = %s, outputs = %s, run = function(i) return %s end }", inputs, outputs, returned)
			if got := result(t, using(module, `"a": "1 + 2"`)); got != float32(6) {
				t.Errorf("%s gives %v", module, got)
			}
		}
	}
}

func TestLibrary(t *testing.T) {
	for body, want := range map[string]any{
		`return (vec3(1, 2, 3) + { 1, 0, 0 }) * 2 - 1`:                                                            vec.Vec3{3, 3, 5},
		`local v = cross(vec3(1, 0, 0), { x = 0, y = 1, z = 0 }) v.x = 4 return v`:                                vec.Vec3{4, 0, 1},
		`return vec2(3, 4):length() + dot(normalize(vec3(0)), vec3(1)) + mix(0, 10, 0.5)`:                         float32(10),
		`local s = "" for k in pairs({ z = 1, a = 2, m = 3 }) do s = s .. k end return s`:                         "zam",
		`local a = {} return tostring(a) .. ("%s %s"):format({}, a) .. tostring(vec2(1))`:                         "table: 1table: 2 table: 1vec2(1, 1)",
		`return ("%5.2f|%03d|%x|%g|%%"):format(math.pi, 7, 255, 1 / 3)`:                                           " 3.14|007|ff|0.333333|%",
		`return (("hello big world"):gsub("(%w+) (%w+)", "%2 %1 %%"))`:                                            "big hello % world",
		`return (("abc"):gsub("", "-")) .. (("a b"):gsub("%a", { a = 1 }))`:                                       "-a-b-c-1 b",
		`return table.concat({ ("f(a(b))c"):find("%b()") }, ",") .. ("  x "):match"^%s*(.-)%s*$"`:                 "2,7x",
		`local s = "" for k, v in ("a=1, b=2"):gmatch("([^ =]+)=(%d)") do s = v .. k .. s end return s`:           "2b1a",
		`return ("THE (quick) fox"):match("%f[%l]%l+") .. ("xyy"):match("(.)%1") .. ("a.b"):find(".", 1, true)`:   "quicky2",
		`local t = setmetatable({}, { __pow = function(_, y) return y end }) return t ^ 0.5 + "4" ^ 1.5 + 2 ^ -1`: float32(9),
		`local t = { 3, 1, 2 } table.sort(t) table.insert(t, 1, 9) return table.concat(t)`:                        "9123",
		`local n = 0 local function up() n = n + 1 end pcall(error) up() return n`:                                float32(1),
		`return select(2, pcall(function() return (nil)[{}] end)):find("0x") == nil`:                              true,
		`return (os or io or load or loadstring or require or dofile or debug or getfenv) == nil`:                 true,
		`local t = {} for i = 1, 2e5 do t[i] = vec3(i) * 2 end return #t`:                                         float32(2e5),
	} {
		if got := result(t, running(body)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngives %#v, want %#v", body, got, want)
		}
	}
}

func TestRandomNumbersFollowTheSeedAlone(t *testing.T) {
	draw := func(seed int32) any {
		c := running(`local s = "" for k in pairs(_G) do s = s .. k end return s .. math.random() .. math.random(1e6) .. rand(3, 4)`)
		c.GeneratorOptions = procgen.GeneratorOptions{Seed: seed}
		return result(t, c)
	}
	if a, again, b := draw(1), draw(1), draw(2); a != again || a == b {
		t.Errorf("seed 1 gives %v, then %v; seed 2 gives %v", a, again, b)
	}
}

func TestNothingLastsBetweenCalls(t *testing.T) {
	g := using(`local calls = 0
		return { inputs = { t = "float", r = "ramp" }, outputs = { n = "float" }, run = function(i)
			calls, seen, math.mark = calls + 1, (seen or 0) + 1, (math.mark or 0) + 1
			return calls + seen + math.mark + i.r(i.t)
		end }`, `"t": "$time", "r": {"keys": [[0, 0], [4, 40]]}`).Generator(t)
	for time := range 3 {
		graphtest.Must(t, g.Seek(t.Context(), float64(time)))
		if got := graphtest.Outputs(t, g)["out"].Value; got != float32(3+10*time) {
			t.Errorf("at %d s it gives %v", time, got)
		}
	}
}

func TestGeometryGoesInAndOut(t *testing.T) {
	tilted := using(`return { inputs = { g = "geometry" }, outputs = { g = "geometry" }, run = function(i)
		i.g.attributes.heat = {}
		for k, p in ipairs(i.g.positions) do p.y = p.x; i.g.attributes.heat[k] = k end
		return i.g
	end }`, `"g": "grid"`).Outputs(t)["out"].Geometry
	heat, _ := tilted.Stored("heat")
	normals, _ := tilted.Stored("N")
	if len(tilted.Triangles) != 24 || tilted.FaceCount() != 4 || heat.Floats[8] != 9 || normals.Vec3s()[4].Sub(vec.Vec3{-1, 1, 0}.Unit()).Length() > 1e-5 {
		t.Errorf("the tilted grid is %+v", tilted)
	}
	roofed := running(`return { positions = { {0,0,0}, {1,0,0}, {1,1,0}, {0,1,0}, {0,2,0} }, triangles = { 4, 3, 5 }, faces = { { 1, 2, 3, 4 } } }`)
	if faces := roofed.Outputs(t)["out"].Geometry.Faces; fmt.Sprint(faces) != "[0 1 1]" {
		t.Errorf("the triangles are in the faces %v", faces)
	}
	made := running(`return { positions = { {0,0,0}, {1,0,0}, {2,0,0}, {3,0,0}, {4,0,0} }, curves = { 2, { count = 3, closed = true } } }`)
	if curves := made.Outputs(t)["out"].Geometry.Curves; fmt.Sprint(curves) != "[{0 2 false} {2 3 true}]" {
		t.Errorf("the curves are %v", curves)
	}
}

func TestErrorsNameTheUsersLine(t *testing.T) {
	running(`local x = nil + 1`).Fails(t, "m.module:3:", "local x = nil + 1")
	running(`error({})`).Fails(t, "m.module:3:")
	running(`return "a" .. {}`).Fails(t, "m.module:3:", "cannot join")
	running(`x = = 1`).Fails(t, "m.module:3:", "syntax")
	running(`return 0 / 0`).Fails(t, "m.module:2:", "finite")
	running(`return`).Fails(t, `no value for output "result"`)
	running(`return { positions = { {0,0,0} }, triangles = { {0,1,1} } }`).Fails(t, "m.module:2:", "from 1 to 1")
	running(`return { position = {} }`).Fails(t, `"positions"`)
	using("return {\noutputs = { a = 'flaot' }, run = print }", "").Fails(t, "m.module:2:", `"float"`)
	using("return 3", "").Fails(t, "must return")
	ranged := "return { inputs = { size = { default = 1, max = 2 } }, outputs = { 'a' }, run = print }"
	using(ranged, `"size": 3`).Fails(t, "main.procGraph:", "at most 2")
	using(ranged, `"sise": 1`).Fails(t, `"size"`)
}
