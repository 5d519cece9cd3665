package editor

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/vec"
)

const yard = `{ "procGraph": 1, "view": { "eye": [0, 0, 10], "orthoHeight": 2 },
	"inputs": { "lift": { "type": "float", "default": 2 } },
	"graphs": { "prop": { "nodes": { "peg": { "type": "mesh.box" }, "up": { "type": "geometry.transform", "geometry": "peg", "translate": [0, -8, 0] } },
		"outputs": { "peg": { "geometry": "up" } } } },
	"nodes": {
		"prop":   { "type": "graph.use", "graph": "prop" },
		"wall":   { "type": "mesh.box", "size": [4, 4, 1] },
		"marked": { "type": "attribute.setFaces", "geometry": "wall", "set": { "side": "@index" } },
		"ball":   { "type": "mesh.icosphere", "radius": 0.5 },
		"moved":  { "type": "geometry.transform", "geometry": "ball", "translate": [1.5, 1.5, "$lift"], "scale": 2 },
		"spots":  { "type": "points.list", "positions": [[-5, 0, 0], [-7, 0, 0]] },
		"copies": { "type": "geometry.instance", "geometry": "spots", "mesh": "ball" },
		"all":    { "type": "geometry.merge", "geometry": ["marked", "moved", "copies", "prop"] },
		"emit":   { "type": "particles.emit", "bursts": [{ "count": 1 }], "lifetime": 9, "shape": { "kind": "disc", "radius": 0.01, "center": [5, 0, 0] } },
		"floor":  { "type": "particles.collide", "particles": "emit", "shape": "box", "center": "vec3(0, -3 - $time, 0)" },
		"run":    { "type": "particles.simulate", "particles": "floor" },
		"look":   { "type": "particles.sprites", "geometry": "run", "size": 1 },
		"fog":    { "type": "volume.create", "center": [0, 8, 0], "resolution": 2, "set": { "density": "@P.y" } },
		"loose":  { "type": "test.zone", "reach": 3 },
		"plate":  { "type": "mesh.quad" }
	},
	"outputs": {
		"solid": { "geometry": "all" }, "sparks": { "geometry": "look" }, "mist": { "volume": "fog" }, "lamp": { "light": "spots", "range": 4 },
		"map": { "image": "plate", "value": "@uv.x", "size": [2048, 4] }
	} }`

func openYard(t *testing.T) *client {
	type zoneIn struct {
		Reach float32 `port:"reach" doc:"The radius."`
	}
	zone := graph.Define("test.zone", "Does nothing.", func(*graph.Context, zoneIn) (zoneIn, error) { return zoneIn{}, nil })
	nodes := []graph.Type{graph.WithHandles(zone, graph.Handle{Shape: "sphere", Radius: "reach"})}
	c := serve(t, Options{File: "a.procGraph", Engine: procgen.Options{Nodes: nodes}}, map[string]string{"a.procGraph": yard}).dial()
	c.show("a.procGraph", object{"seek": seek{Time: 0.5, Serial: 1}})
	return c
}

func TestTheViewportsTools(t *testing.T) {
	c := openYard(t)
	if s := await(c, "status", func(status) bool { return true }); len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	of := func(selected, node string) (found handle) {
		c.send("wish", 0, object{"selected": selected})
		await(c, "handles", func(all []handle) bool {
			if i := slices.IndexFunc(all, func(h handle) bool { return h.Node == node }); i >= 0 {
				found = all[i]
			}
			return slices.ContainsFunc(all, func(h handle) bool { return h.Active && h.Node == selected })
		})
		return found
	}

	t.Run("handles have the present values of their ports", func(t *testing.T) {
		if h := of("moved", "floor"); h.Active || h.Shape != "box" || h.Position.Value != (vec.Vec3{0, -3.5, 0}) {
			t.Errorf("the collider's guide is %+v", h)
		}
		if h := of("ball", "ball"); h.Radius.Value[0] != 0.5 || vec.Mat4(h.Space).Point(vec.Vec3{1, 0, 0}) != (vec.Vec3{3.5, 1.5, 2}) {
			t.Errorf("the handle before a transform is %+v", h)
		}
		if h := of("emit", "emit"); h.Shape != "circle" || !slices.Equal(h.Position.Path, []string{"shape", "center"}) {
			t.Errorf("the emitter's handle is %+v", h)
		}
		if h := of("outputs.lamp", "spots"); !h.Active || len(h.Points) != 2 {
			t.Errorf("the handle of a selected light's points is %+v", h)
		}
		if h := of("loose", "loose"); h.Radius.Value[0] != 3 {
			t.Errorf("the handle of an unconnected plug-in node is %+v", h)
		}
	})

	t.Run("a click finds the nodes that made a thing", func(t *testing.T) {
		for i, want := range []struct {
			x, y  float32
			nodes string
		}{{0, 0, "wall"}, {1.6, 1.4, "moved ball"}, {-7.2, 0.1, "copies"}, {-6, 0, ""}, {5.2, 0.2, "emit look"}, {0, 8, "fog"}, {0, -8, "prop"}} {
			c.send("wish", 0, object{"pick": click{ray{Origin: vec.Vec3{want.x, want.y, 10}, Direction: vec.Vec3{0, 0, -1}, Radius: 0.01}, i + 1}})
			if got := await(c, "picked", func(p picks) bool { return p.Serial == i+1 }); strings.Join(got.Nodes, " ") != want.nodes {
				t.Errorf("a click at %v, %v finds %v; want %s", want.x, want.y, got.Nodes, want.nodes)
			}
		}
	})

	t.Run("an inline subgraph on the canvas has its own handles, clicks and rows", func(t *testing.T) {
		defer c.send("wish", 0, object{"within": ""})
		c.send("wish", 0, object{"within": "prop/"})
		if h := of("peg", "peg"); vec.Mat4(h.Space).Axis(3) != (vec.Vec3{0, -8, 0}) {
			t.Errorf("the handle is %+v", h)
		}
		c.send("wish", 0, object{"pick": click{ray{Origin: vec.Vec3{0, -8, 10}, Direction: vec.Vec3{0, 0, -1}}, 99}, "sheet": rowRange{Node: "outputs.peg"}})
		if got := await(c, "picked", func(picks) bool { return true }); !slices.Equal(got.Nodes, []string{"up", "peg"}) {
			t.Errorf("a click finds %v", got.Nodes)
		}
		if s := await(c, "sheet", func(spreadsheet) bool { return true }); s.Total != 24 {
			t.Errorf("the output's rows are %+v", s)
		}
	})

	t.Run("the spreadsheet lists faces and cells", func(t *testing.T) {
		c.send("wish", 0, object{"sheet": rowRange{Node: "marked", First: 4, Rows: 9, Faces: true}})
		s := await(c, "sheet", func(s spreadsheet) bool { return s.Node == "marked" })
		if s.Total != 6 || len(strings.Fields(s.Columns[0].Values[0][0])) != 4 || s.Columns[1].Name != "side" || s.Columns[1].Values[1][0] != "5" {
			t.Errorf("the faces are %+v", s)
		}
		c.send("wish", 0, object{"sheet": rowRange{Node: "outputs.mist", First: 2, Rows: 1}})
		s = await(c, "sheet", func(s spreadsheet) bool { return s.Node == "outputs.mist" })
		if s.Total != 8 || s.Columns[0].Values[0][1] != "8.500" || s.Columns[1].Values[0][0] != "8.500" {
			t.Errorf("the cells are %+v", s)
		}
	})

	t.Run("a selected image output has a thumbnail", func(t *testing.T) {
		c.send("wish", 0, object{"selected": "outputs.map"})
		_, data, _ := strings.Cut(await(c, "thumbnail", func(thumbnail) bool { return true }).URL, ",")
		image := must(png.Decode(bytes.NewReader(must(base64.StdEncoding.DecodeString(data)))))
		if grey, _, _, _ := image.At(256, 0).RGBA(); image.Bounds().Dx() != thumbnailSide || grey>>8 != 64 {
			t.Errorf("the thumbnail is %v, with %d a quarter of the way across", image.Bounds(), grey>>8)
		}
	})

	t.Run("view modes show the wall's normal, face attribute and lack of a diagonal", func(t *testing.T) {
		middle := func(mode string) (rgb [3]int, about previewImage) {
			c.send("wish", 0, object{"mode": mode, "attribute": "side"})
			await(c, "picture", func(p previewImage) bool { return !p.Final })
			about = await(c, "picture", func(p previewImage) bool { return p.Final })
			r, g, b, _ := must(jpeg.Decode(bytes.NewReader(c.jpeg))).At(32, 24).RGBA()
			return [3]int{int(r >> 8), int(g >> 8), int(b >> 8)}, about
		}
		if rgb, _ := middle("normals"); max(rgb[0]-128, 128-rgb[0], rgb[1]-128, 128-rgb[1], 255-rgb[2]) > 4 {
			t.Errorf("the normal +Z has the colour %v", rgb)
		}
		if rgb, _ := middle("wireframe"); rgb[0] < 60 || rgb[0] > 90 {
			t.Errorf("the middle of a quad has the colour %v", rgb)
		}
		if rgb, about := middle("attribute"); !slices.Equal(about.Legend.Range, []float32{0, 5}) || slices.Max(rgb[:])-slices.Min(rgb[:]) < 80 {
			t.Errorf("a face attribute has the colour %v and the legend %+v", rgb, about.Legend)
		}
	})
}

func TestALongSeekShowsItsProgressAndGivesWayToAnother(t *testing.T) {
	const text = `{ "procGraph": 1, "nodes": { "emit": { "type": "particles.emit", "rate": 100000 }, "run": { "type": "particles.simulate", "particles": "emit" },
		"few": { "type": "geometry.filter", "geometry": "run", "keep": "@id % 1000 == 0" } }, "outputs": { "dots": { "geometry": "few" } } }`
	c := serve(t, Options{File: "a.procGraph", Engine: procgen.Options{Backend: procgen.CPU}}, map[string]string{"a.procGraph": text}).dial()
	c.show("a.procGraph", nil)
	c.final()
	c.send("wish", 0, object{"seek": seek{Time: 3000, Serial: 1}})
	if p := await(c, "progress", func(progress) bool { return true }); p.Goal != 3000 || p.Time >= p.Goal {
		t.Errorf("the first progress is %+v", p)
	}
	await(c, "picture", func(p previewImage) bool { return p.Clock > 0 && p.Clock < 3000 })
	c.send("wish", 0, object{"seek": seek{Time: 0.5, Serial: 2}})
	await(c, "picture", func(p previewImage) bool { return p.Final && p.Clock == 0.5 })
}

func TestAVolumeThatIsViewedAloneHasTheDefaultLook(t *testing.T) {
	const text = `{ "procGraph": 1, "nodes": { "fog": { "type": "volume.create", "set": { "density": 1 } } }, "outputs": { "mist": { "volume": "fog" } } }`
	engine := must(procgen.New(procgen.Options{}))
	defer engine.Close()
	program := must(serve(t, Options{File: "a.procGraph"}, nil).workspace().load(t.Context(), engine, "a.procGraph", map[string]string{"a.procGraph": text}))
	look := func(node string) frame.VolumeLook {
		p := must(newPlayer(engine, program, 0, node))
		defer p.Close()
		return must(p.Frame(t.Context())).Volumes[0].VolumeLook
	}
	if alone, output := look("fog"), look(""); alone != output || alone.Density != 1 {
		t.Errorf("alone it has the look %+v, and as an output %+v", alone, output)
	}
}
