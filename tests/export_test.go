package tests

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// yard has something of everything that a file can hold.
const yard = `{"procGraph": 1, "nodes": {
	"paint":   {"type": "material", "blend": "alpha", "cull": "none", "properties": {"base_color": [0.5, 0.25, 1, 0.5],
	            "emissive": [8, 4, 0, 1], "metallic": 0.75, "base_color_texture": "flag.png"}},
	"box":     {"type": "mesh.box", "size": [1, 2, 3]},
	"tinted":  {"type": "attribute.set", "geometry": "box", "set": {"color": [0.5, 0.25, 1, 1], "data1": "vec4(@P, 7)", "heat": "@P.y"}},
	"gem":     {"type": "mesh.octahedron"},
	"spots":   {"type": "points.create", "count": 4, "P": "vec3(3 * @index + 4, 1, 2)"},
	"posed":   {"type": "attribute.set", "geometry": "spots", "set": {"orient": "vec4(1, 2, @index, 4)",
	            "scale": "vec3(1, @index < 2 ? -2 : 2, 0.5)", "color": [3, 1, 0, 1], "data0": "vec4(@index)"}},
	"gems":    {"type": "geometry.instance", "geometry": "posed", "mesh": ["gem", "box"], "variant": "@index"},
	"wire":    {"type": "curve.polyline", "positions": [[0, 5, 0], [1, 5, 0], [1, 5, -9]], "closed": true}
}, "outputs": {"box": {"geometry": "tinted", "material": "paint"}, "gems": {"geometry": "gems"}, "wire": {"geometry": "wire"},
	"spots": {"geometry": "spots"}, "lamps": {"light": "spots", "color": [4, 2, 1, 1]}, "three": {"value": 3}}}`

// awkward has the faults that other exporters are known for.
const awkward = `{"procGraph": 1, "nodes": {
	"none":    {"type": "points.create", "count": 0},
	"flat":    {"type": "mesh.list", "positions": [[0, 0, 0], [1, 0, 0], [2, 0, 0]], "triangles": [[0, 1, 2], [0, 0, 1]]},
	"edge":    {"type": "mesh.grid", "points": [256, 256]},
	"below":   {"type": "mesh.grid", "points": [255, 257]},
	"box":     {"type": "mesh.box"},
	"broken":  {"type": "attribute.set", "geometry": "box", "set": {"P": "@index == 0 ? vec3(sqrt(-1.0 - @index)) : @P", "N": "vec3(0, @index % 3, 0)",
	            "color": "vec4(5, -1, 1, 1) / (@index - 3)", "uv": "vec2(log(@P.x))", "Heat": 1, "heat": true}},
	"spots":   {"type": "points.create", "count": 5, "P": "vec3(1 / (@index - 4))"},
	"posed":   {"type": "attribute.set", "geometry": "spots", "set": {"orient": "vec4(9 * @index * sqrt(2.5 - @index))", "scale": "vec3(@index - 1)"}},
	"copies":  {"type": "geometry.instance", "geometry": "posed", "mesh": "broken"},
	"nothing": {"type": "geometry.instance", "geometry": "spots", "mesh": "none"},
	"dot":     {"type": "curve.polyline", "positions": [[1, 1, 1]]},
	"strewn":  {"type": "geometry.merge", "geometry": ["box", "spots", "dot"]},
	"sets":    {"type": "attribute.set", "geometry": "strewn", "set": {"uv2": "@P.xy", "color1": "@P"}},
	"holed":   {"type": "material", "shader": "@builtin::pbr_cutout", "properties": {"alpha_cutoff": 0.25}},
	"inside":  {"type": "material", "cull": "front", "properties": {"base_color": [7, 1, 1, 2], "emissive_texture": "flag.png", "emissive_sampler": [1, 2, 1, 5]}}
}, "outputs": {"none": {"geometry": "none"}, "flat": {"geometry": "flat", "material": "inside"}, "edge": {"geometry": "edge", "material": "holed"}, "below": {"geometry": "below"},
	"sets": {"geometry": "sets"}, "broken": {"geometry": "broken"}, "copies": {"geometry": "copies"}, "nothing": {"geometry": "nothing"},
	"dot": {"geometry": "dot", "material": "inside"}, "lamps": {"light": "spots"}}}`

// sparks are born ten a second from 0.1 s on, live 0.25 s, and move along X at 2 m/s.
const sparks = `{"procGraph": 1, "nodes": {
	"emit":   {"type": "particles.emit", "rate": 10, "lifetime": 0.25, "set": {"v": [2, 0, 0]}},
	"sim":    {"type": "particles.simulate", "particles": "emit"},
	"turned": {"type": "attribute.set", "geometry": "sim", "set": {"orient": "quatAxisAngle(vec3(0, 1, 0), 40 * @age)"}},
	"box":    {"type": "mesh.box"},
	"boxes":  {"type": "geometry.instance", "geometry": "turned", "mesh": "box"}
}, "outputs": {"sparks": {"geometry": "boxes"}}}`

var instanceModes = []string{"nodes", "gpu", "realize"}

func inYard(t *testing.T) {
	inFolder(t, "yard.procGraph", yard, "awkward.procGraph", awkward, "sparks.procGraph", sparks, "flag.png", formatstest.Picture(),
		"empty.procGraph", `{"procGraph": 1, "nodes": {}, "outputs": {"three": {"value": 3}}}`)
}

// imported returns what geometry.import makes of a file in the current folder, given its other ports.
func imported(t *testing.T, name, ports string) geometry.Geometry {
	t.Helper()
	files := map[string]string{}
	names, err := filepath.Glob(strings.TrimSuffix(name, filepath.Ext(name)) + ".*")
	must(t, err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		must(t, err)
		files[name] = string(data)
	}
	nodes := fmt.Sprintf(`"out": {"type": "geometry.import", "file": %q, %s}`, name, ports)
	return graphtest.Case{Graph: graphtest.Nodes(nodes), Files: files}.Outputs(t)["out"].Geometry
}

// volume is positive for closed meshes that face outward.
func volume(g geometry.Geometry) (sum float64) {
	p := g.Positions()
	for t := range slices.Chunk(g.Triangles, 3) {
		sum += float64(p[t[0]].Dot(p[t[1]].Cross(p[t[2]]))) / 6
	}
	return sum
}

func sameBox(a, b vec.Box) bool { return a.Min.Sub(b.Min).Length()+a.Max.Sub(b.Max).Length() < 1e-3 }

func TestExportRoundTrips(t *testing.T) {
	inYard(t)
	want := vec.EmptyBox()
	outputs := graphtest.Case{Graph: yard, Files: map[string]string{"flag.png": formatstest.Picture()}}.Outputs(t)
	for _, o := range outputs {
		want = want.Union(o.Geometry.Bounds())
	}
	gems, err := instances.Realize(table.Limit(1<<20), outputs["gems"].Geometry)
	must(t, err)
	for name, mode := range map[string]string{"a.glb": "nodes", "b.GLB": "gpu", "c.glb": "realize", "d.Obj": "nodes", "e.ply": "gpu"} {
		run(t, "export", "yard.procGraph", "-o", name, "--instances", mode).succeeds()
		g := imported(t, name, "")
		if len(g.Triangles) != 3*52 || len(g.Curves) != 1 || !g.Curves[0].Closed || !sameBox(g.Bounds(), want) || math.Abs(volume(g)-6-volume(gems)) > 1e-2 {
			t.Errorf("%s: %d corners, curves %v, bounds %v, volume %v", name, len(g.Triangles), g.Curves, g.Bounds(), volume(g))
		}
		first := table.Gather(g, []int32{0})
		uv, _ := outputs["box"].Geometry.Stored("uv")
		formatstest.Has(t, first, "uv", uv.Floats[:2]...)
		if color, _ := first.Lookup("color"); vec.Vec3(color.Floats).Sub(vec.Vec3{0.5, 0.25, 1}).Length() > 0.005 {
			t.Errorf("%s: the colour is %v", name, color.Floats)
		}
		if name != "d.Obj" {
			formatstest.Has(t, first, "data1", append(first.Positions()[0][:], 7)...)
			formatstest.Has(t, first, "heat", first.Positions()[0][1])
		}
		if name == "e.ply" {
			continue
		}
		p := shading.AsPBR(g.Materials[0])
		if p.Name != "paint" || p.BaseColor != (vec.Vec4{0.5, 0.25, 1, 0.5}) || p.Emissive != (vec.Vec3{8, 4, 0}) || p.Metallic != 0.75 || !p.Blended || p.BaseTexture.Image.Pix[0] != 255 {
			t.Errorf("%s: the material is %+v", name, p)
		}
		if g = imported(t, name, `"only": "gems"`); g.Count != gems.Count || !sameBox(g.Bounds(), gems.Bounds()) {
			t.Errorf("%s: the gems have %d points in %v", name, g.Count, g.Bounds())
		}
		if lanes, _ := g.Lookup("data0"); name != "d.Obj" {
			if formatstest.Has(t, table.Gather(g, []int32{0}), "color", 3, 1, 0, 1); slices.Max(lanes.Floats) != 3 {
				t.Errorf("%s: the gems have lost their lanes", name)
			}
		}
	}
}

func TestExportBakesParticles(t *testing.T) {
	inYard(t)
	run(t, "export", "sparks.procGraph", "-o", "a.glb", "--duration", "0.5", "--fps", "20").succeeds()
	data, err := os.ReadFile("a.glb")
	must(t, err)
	var file struct {
		Nodes       []struct{ Scale []float32 }
		BufferViews []struct{ ByteOffset int }
		Accessors   []struct {
			BufferView, ByteOffset, Count int
			Type                          string
		}
		Animations []struct {
			Samplers []struct{ Input, Output int }
			Channels []struct {
				Sampler int
				Target  struct {
					Node int
					Path string
				}
			}
		}
	}
	end := 20 + int(binary.LittleEndian.Uint32(data[12:]))
	must(t, json.Unmarshal(data[20:end], &file))
	column := func(i int) geometry.Column {
		a := file.Accessors[i]
		c := geometry.NewColumn(geometry.Type(slices.Index([]string{"", "SCALAR", "VEC2", "VEC3", "VEC4"}, a.Type)), a.Count)
		_, err := binary.Decode(data[end+8+file.BufferViews[a.BufferView].ByteOffset+a.ByteOffset:], binary.LittleEndian, c.Floats)
		must(t, err)
		return c
	}
	var first geometry.Geometry
	for _, c := range file.Animations[0].Channels {
		if s := file.Animations[0].Samplers[c.Sampler]; c.Target.Node == 1 {
			first = first.With("time", column(s.Input)).With(c.Target.Path, column(s.Output))
		}
	}
	if len(file.Nodes) != 6 || !slices.Equal(file.Nodes[1].Scale, []float32{0, 0, 0}) {
		t.Errorf("want the output and five sparks that start hidden, got %v", file.Nodes)
	}
	formatstest.Has(t, first, "time", 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35)
	formatstest.Has(t, first, "translation", 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0.2, 0, 0, 0.3, 0, 0, 0.4, 0, 0, 0.4, 0, 0)
	formatstest.Has(t, first, "scale", slices.Concat([]float32{0, 0, 0}, slices.Repeat([]float32{1}, 15), []float32{0, 0, 0})...)
}

func TestExportFaultsLeaveTheOldFile(t *testing.T) {
	inYard(t)
	must(t, os.WriteFile("a.glb", []byte("old"), 0o666))
	run(t, "export", "yard.procGraph", "-o", "a.fbx").fails(2, ".glb, .obj, .ply")
	run(t, "export", "yard.procGraph", "-o", "a.obj", "--duration", "1", "--deform", "vat").fails(2, "one .glb")
	run(t, "export", "yard.procGraph", "-o", "a.glb", "--instances", "some").fails(2, "realize")
	run(t, "export", "sparks.procGraph", "-o", "a.glb", "--duration", "1e9").fails(1, "--max-steps")
	run(t, "export", "awkward.procGraph", "-o", "a.glb", "--memory", "1M").fails(1, "--memory")
	entries, err := os.ReadDir(".")
	must(t, err)
	if data, _ := os.ReadFile("a.glb"); string(data) != "old" || len(entries) != 6 {
		t.Errorf("the file holds %.20q, among %v", data, entries)
	}
}
