package tests

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// glbOutline lists a GLB's nodes in order, each with its attributes and whether it is hidden.
func glbOutline(t *testing.T, name string) (lines []string) {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	var file struct {
		Nodes []struct {
			Name       string
			Mesh       *int
			Extensions map[string]struct{ Visible bool }
		}
		Meshes []struct {
			Primitives []struct{ Attributes map[string]int }
		}
	}
	must(t, json.Unmarshal(data[20:20+binary.LittleEndian.Uint32(data[12:])], &file))
	for _, n := range file.Nodes {
		words := []string{n.Name}
		if v, ok := n.Extensions["KHR_node_visibility"]; ok && !v.Visible {
			words = append(words, "hidden")
		}
		if n.Mesh != nil {
			words = append(words, slices.Sorted(maps.Keys(file.Meshes[*n.Mesh].Primitives[0].Attributes))...)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func judgeScript(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("judges", name))
	must(t, err)
	return path
}

func TestLODsAndCollidersAreExportedButNotDrawn(t *testing.T) {
	validator := judgeScript(t, "validate.js")
	const nodes = `{"procGraph": 1, "view": {"eye": [0, 1, 6]}, "nodes": {"ball": {"type": "mesh.icosphere", "subdivisions": 2},
		"marked": {"type": "attribute.set", "geometry": "ball", "set": {"scratch": "@P.y", "wear": "@P.x", "v": "@P"}},
		"lit": {"type": "mesh.unwrap", "geometry": "marked", "attribute": "uv1"},
		"far": {"type": "mesh.decimate", "geometry": "lit", "ratio": 0.25},
		"box": {"type": "mesh.box", "size": [3, 3, 3]}, "next": {"type": "geometry.transform", "geometry": "box", "translate": [3, 0, 0]},
		"boxes": {"type": "geometry.merge", "geometry": ["box", "next"]}, "red": {"type": "material", "properties": {"base_color": [1, 0, 0, 1]}}},`
	inFolder(t, "plain.procGraph", nodes+`"outputs": {"rock": {"geometry": "lit", "material": "red"}}}`,
		"full.procGraph", nodes+`"outputs": {"rock": {"geometry": "lit", "material": "red", "lods": ["far"], "collision": "box", "convexCollision": "boxes", "attributes": ["wear"]}}}`,
		"solid.procGraph", nodes+`"outputs": {"rock": {"geometry": "ball", "collision": "box", "attributes": ["waer"]}}}`)
	if r := run(t, "export", "full.procGraph", "-o", "full.glb").succeeds(); strings.Contains(r.log, "left out") {
		t.Errorf("the export warns: %s", r.log)
	}
	const attributes = " NORMAL POSITION TEXCOORD_0 TEXCOORD_1 _WEAR"
	if got, want := glbOutline(t, "full.glb"), []string{"rock", "rock_LOD0" + attributes, "rock_LOD1 hidden" + attributes, "rock_collision-colonly hidden NORMAL POSITION",
		"UCX_rock_LOD0_00-convcolonly hidden NORMAL POSITION", "UCX_rock_LOD0_01-convcolonly hidden NORMAL POSITION"}; !slices.Equal(got, want) {
		t.Errorf("the nodes are %q, and should be %q", got, want)
	}
	for ports, want := range map[string]int{"": 320, `"only": "rock_LOD1"`: 80} {
		if g := imported(t, "full.glb", ports); len(g.Triangles) != 3*want || g.Materials[0].Name != "red" {
			t.Errorf("importing with %q gives %d triangles of %s", ports, len(g.Triangles)/3, g.Materials[0].Name)
		}
	}
	for name, want := range map[string]string{"solid.glb": `no attribute "waer"`, "solid.obj": "only a GLB holds LODs and collision meshes"} {
		if r := run(t, "export", "solid.procGraph", "-o", name).succeeds(); !strings.Contains(r.log, want) {
			t.Errorf("%s: the warnings are %s", name, r.log)
		}
	}
	judge(t, "node", validator, "full.glb", "solid.glb")
	for _, name := range []string{"plain", "full"} {
		run(t, "render", name+".procGraph", "--raw", "--size", "32x32", "-o", name+".png").succeeds()
	}
	if !sameFiles(t, "plain.png", "full.png") {
		t.Error("the LODs or colliders are drawn")
	}
}

func TestExportedTangentsAreMikkTSpace(t *testing.T) {
	validator, tangents := judgeScript(t, "validate.js"), judgeScript(t, "tangents.js")
	inFolder(t, "bumps.png", pngOfRow(t, color.NRGBA{128, 128, 255, 255}), "g.procGraph", `{"procGraph": 1, "nodes": {
		"ball": {"type": "mesh.icosphere", "subdivisions": 3}, "box": {"type": "mesh.box"}, "torus": {"type": "mesh.torus"},
		"lumpy": {"type": "mesh.displace", "geometry": "ball", "height": "0.3 * perlin(2 * @P)"},
		"rock": {"type": "mesh.unwrap", "geometry": "lumpy"},
		"mirrored": {"type": "attribute.set", "geometry": "lumpy", "set": {"uv": "vec2(abs(@P.x), @P.y + 0.3 * @P.z)"}},
		"stored": {"type": "mesh.tangents", "geometry": "torus"},
		"moved": {"type": "geometry.transform", "geometry": "stored", "rotate": [1, 2, 3], "scale": [1, -2, 3]},
		"bumpy": {"type": "material", "properties": {"normal_texture": "bumps.png"}}},
		"outputs": {"rock": {"geometry": "rock", "material": "bumpy"}, "box": {"geometry": "box", "material": "bumpy"},
		"mirrored": {"geometry": "mirrored", "material": "bumpy"}, "moved": {"geometry": "moved"}}}`)
	run(t, "export", "g.procGraph", "-o", "g.glb").succeeds()
	judge(t, "node", tangents, "g.glb")
	judge(t, "node", validator, "g.glb")
}

// Each band has a map in its left half, and what that map should amount to in its right half.
func TestNormalAndOcclusionMapsSurviveExportImportAndDrawing(t *testing.T) {
	// The texel is the normal (0.6, 0.2, 0.77), along u and up the image.
	cases := []struct{ uv, properties, normal string }{
		{"@P.xy * [1, -1]", `"normal_texture": "tilt.png"`, "[0.6, 0.2, 0.77]"},
		{"@P.xy * [-1, -1]", `"normal_texture": "tilt.png"`, "[-0.6, 0.2, 0.77]"},
		{"@P.yx * [1, 3]", `"normal_texture": "tilt.png"`, "[-0.2, 0.6, 0.77]"},
		{"@P.xy * [1, -1]", `"normal_texture": "tilt.png", "normal_scale": 0.5`, "[0.3, 0.1, 0.77]"},
		{"@P.xy", `"occlusion_texture": "tilt.png", "occlusion_strength": 0`, "[0, 0, 1]"},
	}
	var nodes, outputs []string
	for i, c := range cases {
		nodes = append(nodes, fmt.Sprintf(`"a%d": {"type": "attribute.set", "geometry": "quad", "set": {"P": "@P + [-0.5, 3.5 - %[1]d, 0]", "uv": "%s"}},
			"b%[1]d": {"type": "attribute.set", "geometry": "quad", "set": {"P": "@P + [0.5, 3.5 - %[1]d, 0]", "N": "normalize(%[3]s)"}},
			"m%[1]d": {"type": "material", "properties": {"roughness": 1, %[4]s}}`, i, c.uv, c.normal, c.properties))
		outputs = append(outputs, fmt.Sprintf(`"a%d": {"geometry": "a%[1]d", "material": "m%[1]d"}, "b%[1]d": {"geometry": "b%[1]d", "material": "plain"}`, i))
	}
	scene := func(stage string) string {
		return `{"procGraph": 1, "view": {"eye": [0, 0, 3], "orthoHeight": 8}, "stage": {` + stage + `},
			"nodes": {"m": {"type": "geometry.import", "file": "a.glb"}}, "outputs": {"o": {"geometry": "m", "castShadows": false}}}`
	}
	inFolder(t, "tilt.png", pngOfRow(t, color.NRGBA{204, 153, 226, 255}), "dark.png", pngOfRow(t, color.NRGBA{0, 255, 255, 255}),
		"a.procGraph", `{"procGraph": 1, "nodes": {"quad": {"type": "mesh.quad"}, "plain": {"type": "material", "properties": {"roughness": 1}},
			"low": {"type": "geometry.transform", "geometry": "quad", "translate": [0, -3.5, 0], "scale": 2},
			"shut": {"type": "material", "properties": {"occlusion_texture": "dark.png"}}, `+strings.Join(nodes, ",")+`},
			"outputs": {"low": {"geometry": "low", "material": "shut"}, `+strings.Join(outputs, ",")+`}}`,
		"sun.procGraph", scene(`"sunDirection": [0.6, 0.3, 0.5], "sunColor": [0.6, 0.6, 0.6]`), "sky.procGraph", scene(`"sunColor": [0, 0, 0], "ambient": [1, 1, 1]`))
	run(t, "export", "a.procGraph", "-o", "a.glb").succeeds()
	for _, light := range []string{"sun", "sky"} {
		run(t, "render", light+".procGraph", "--raw", "--size", "64x64", "-o", light+".png").succeeds()
		drawn := readPNG(t, light+".png")
		for i := range cases {
			expectPixel(t, drawn, 28, 8*i+4, color.NRGBAModel.Convert(drawn.At(36, 8*i+4)).(color.NRGBA))
		}
	}
	if sun := readPNG(t, "sun.png"); sun.At(28, 4) == sun.At(28, 12) {
		t.Error("the light does not tell the normals apart")
	}
	expectPixel(t, readPNG(t, "sky.png"), 32, 60, color.NRGBA{A: 255})
}
