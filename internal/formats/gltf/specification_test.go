package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// holding returns a glTF file with an accessor for each array, and the other top-level keys.
func holding(keys string, arrays ...any) string {
	var data []byte
	var views, accessors []string
	for i, array := range arrays {
		shape, component, size := "SCALAR", 5121, 1
		switch array.(type) {
		case []vec.Vec3:
			shape, component, size = "VEC3", 5126, 12
		case []vec.Vec4:
			shape, component, size = "VEC4", 5126, 16
		case []vec.Mat4:
			shape, component, size = "MAT4", 5126, 64
		case [][4]uint8:
			shape, size = "VEC4", 4
		}
		views = append(views, fmt.Sprintf(`{"buffer": 0, "byteOffset": %d, "byteLength": %d}`, len(data), binary.Size(array)))
		accessors = append(accessors, fmt.Sprintf(`{"bufferView": %d, "componentType": %d, "count": %d, "type": %q}`, i, component, binary.Size(array)/size, shape))
		data, _ = binary.Append(data, binary.LittleEndian, array)
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "buffers": [{"byteLength": %d, "uri": "data:application/gltf-buffer;base64,%s"}], "bufferViews": [%s], "accessors": [%s], %s}`,
		len(data), base64.StdEncoding.EncodeToString(data), strings.Join(views, ","), strings.Join(accessors, ","), keys)
}

// rigged is a triangle, after a vertex that it does not use. Its corners follow the hip, the knee, and both by halves.
var rigged = holding(`"meshes": [{"primitives": [{"indices": 7,
	  "attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5}}]}],
	"skins": [{"joints": [1, 2], "inverseBindMatrices": 6}],
	"nodes": [{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"name": "hip", "scale": [2, 2, 2], "children": [2]}, {"name": "knee", "translation": [0, 3, 0]}]`,
	[]vec.Vec3{{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, slices.Repeat([]vec.Vec3{{0, 0, 1}}, 4),
	[][4]uint8{{}, {0}, {7, 1}, {0}}, []vec.Vec4{{}, {1}, {0, 1}, {0.5}}, [][4]uint8{3: {1}}, []vec.Vec4{3: {0.5}},
	[]vec.Mat4{vec.Identity(), vec.Compose(vec.Vec3{0, -1, 0}, vec.Quat{0, 0, 0, 1}, vec.Vec3{1, 1, 1})}, []uint8{1, 2, 3})

func TestJointsPlaceASkinnedMesh(t *testing.T) {
	g := read.Must(t, formatstest.Source(t, "a.gltf", rigged))
	formatstest.Has(t, g, "P", 0, 0, 0, 2, 4, 0, 0, 4, 0)

	g = read.Must(t, formatstest.Source(t, "a.gltf", strings.Replace(rigged, `"scale": [2, 2, 2]`, `"rotation": [0, 0.70710678, 0, 0.70710678]`, 1)))
	formatstest.Has(t, g, "N", 1, 0, 0, 1, 0, 0, 1, 0, 0)

	g = read.Must(t, formatstest.Source(t, "a.gltf", strings.Replace(rigged, "[2, 2, 2]", "[-1, 1, 1]", 1)))
	if all, facing := formatstest.Area(g); all != 1 || facing != all {
		t.Errorf("a mirrored skin has area %v, of which %v faces forward", all, facing)
	}
	read.Fails(t, formatstest.Source(t, "a.gltf", strings.Replace(rigged, `"joints": [1, 2]`, `"joints": [1]`, 1)), "names joint 1, but the skin has 1")
	read.Fails(t, formatstest.Source(t, "a.gltf", strings.Replace(rigged, `"joints": [1, 2]`, `"joints": [1, 2, 0]`, 1)), "skins[0].inverseBindMatrices")
}

func TestANodesWeightsOutrankItsMeshes(t *testing.T) {
	text := holding(`"meshes": [{"weights": [1, 0], "primitives": [{"mode": 0, "attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}, {"POSITION": 2}]}]}],
		"nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0.5, 2], "scale": [10, 10, 10]}, {"mesh": 0}]`,
		[]vec.Vec3{{1, 0, 0}}, []vec.Vec3{{0, 1, 0}}, []vec.Vec3{{0, 0, 1}})
	formatstest.Has(t, read.Must(t, formatstest.Source(t, "a.gltf", text)), "P", 1, 1, 0, 10, 5, 20, 1, 1, 0)
}

func TestMissingNormalsAreFlat(t *testing.T) {
	g := read.Must(t, formatstest.Source(t, "a.gltf", holding(`"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]`,
		[]vec.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, []uint8{0, 1, 2, 0, 2, 3})))
	normals, _ := g.Stored("N")
	for corner, point := range g.Triangles {
		if got, want := normals.Vec3s()[point], []vec.Vec3{{0, 0, 1}, {1, 0, 0}}[corner/3]; got != want {
			t.Errorf("corner %d has the normal %v, want %v", corner, got, want)
		}
	}
}

// textured is the square, whose uv runs from −1 to 1, in a material.
func textured(t *testing.T, attributes, look string) formats.Source {
	return formatstest.Source(t, "a.gltf", file(`"attributes": {"POSITION": 0, "TEXCOORD_0": 4`+attributes+`}, "mode": 5, "material": 0`,
		`"images": [{"uri": "a.png"}], "samplers": [{"wrapT": 33071}], "textures": [{"source": 0}, {"source": 0, "sampler": 0}], "materials": [{`+look+`}]`),
		"a.png", formatstest.Picture())
}

// The extension's own example: these values show the lower left quarter of a texture.
func TestTextureRotation(t *testing.T) {
	g := read.Must(t, textured(t, "", `"emissiveTexture": {"index": 0,
		"extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963, "scale": [0.5, 0.5]}}}`))
	formatstest.Has(t, g, "uv", 0, 1.5, 0, 0.5, 0, 1, 0.5, 1)
}

func TestMaskSurvivesARoundTrip(t *testing.T) {
	g := read.Must(t, textured(t, "", `"alphaMode": "MASK", "alphaCutoff": 0.25`))
	var out strings.Builder
	s := &formats.Scene{Budget: table.Limit(1 << 20)}
	if err := errors.Join(s.Add("a", g), s.Finish(false), gltf.Write(&out, s, false)); err != nil {
		t.Fatal(err)
	}
	for _, g := range []geometry.Geometry{g, read.Must(t, formatstest.Source(t, "a.glb", out.String()))} {
		if m := g.Materials[0]; m.Blend != material.Opaque || !m.DepthWrite || shading.AsPBR(m).Cutoff != 0.25 {
			t.Errorf("got %+v", shading.AsPBR(m))
		}
	}
}

func exported(t *testing.T, g geometry.Geometry) string {
	var out strings.Builder
	s := &formats.Scene{Budget: table.Limit(1 << 20)}
	if err := errors.Join(s.Add("a", g), s.Finish(false), gltf.Write(&out, s, false)); err != nil {
		t.Fatal(err)
	}
	formatstest.Warns(t, s.Warnings)
	return out.String()
}

func TestSamplersSurviveARoundTrip(t *testing.T) {
	const sampler = `{"wrapS":33648,"wrapT":33071,"magFilter":9728,"minFilter":9986}`
	source := textured(t, "", `"emissiveTexture": {"index": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}`)
	source = formatstest.Source(t, "a.gltf", strings.Replace(string(source.File.Data), `{"wrapT": 33071}`, sampler, 1), "a.png", formatstest.Picture())
	written := exported(t, read.Must(t, source))
	if !strings.Contains(written, sampler) || strings.Count(written, "image/png") != 1 {
		t.Errorf("want the sampler and one image in %q", written)
	}
	p := shading.AsPBR(read.Must(t, formatstest.Source(t, "a.glb", written)).Materials[0])
	if want := (shading.Sampler{WrapU: shading.Mirror, WrapV: shading.Clamp, Mag: shading.Nearest, Min: shading.NearestMipLinear}); p.EmissiveSampler != want || p.BaseSampler != (shading.Sampler{}) {
		t.Errorf("got %+v", p)
	}
}

func TestFurtherSetsUseTheStandardSemantics(t *testing.T) {
	g := geometry.Points([]vec.Vec3{{}}).With("uv2", geometry.ColumnOf([]vec.Vec2{{3, 4}})).With("color1", geometry.ColumnOf([]vec.Vec4{{2, 0, 0, 1}}))
	written := exported(t, g)
	for _, semantic := range []string{"TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2", "COLOR_0", "COLOR_1"} {
		if !strings.Contains(written, semantic) {
			t.Errorf("there is no %s", semantic)
		}
	}
	g = read.Must(t, formatstest.Source(t, "a.glb", written))
	formatstest.Has(t, g, "uv2", 3, 4)
	formatstest.Has(t, g, "color1", 2, 0, 0, 1)
}

func TestMorphTargetsMoveColours(t *testing.T) {
	text := holding(`"meshes": [{"weights": [0.5], "primitives": [{"mode": 0, "attributes": {"POSITION": 0, "COLOR_0": 0}, "targets": [{"COLOR_0": 1}]}]}]`,
		[]vec.Vec3{{1, 0, 0}, {}}, []vec.Vec3{{0, 1, 0}, {0, 0, 1}})
	formatstest.Has(t, read.Must(t, formatstest.Source(t, "a.gltf", text)), "color", 1, 0.5, 0, 1, 0, 0, 0.5, 1)
}

func TestAnOriginKeepsDistantTranslationsPrecise(t *testing.T) {
	source := formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"children": [1], "translation": [0, 0, 5400000.05], "scale": [1, 1, 2]}, {"mesh": 0, "translation": [0, 0, 0.1]}]`))
	source.Origin = vec.Vec3{0, 0, 5400000}
	formatstest.Has(t, read.Must(t, source), "P", 0, 0, 0.25, 1, 0, 0.25, 0, 1, 0.25, 1, 1, 0.25)
	formatstest.Warns(t, source.Warnings)
}

func TestUnlit(t *testing.T) {
	const look = `"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}, "emissiveFactor": [0, 0, 1], "extensions": {"KHR_materials_unlit": {}}`
	if p := shading.AsPBR(read.Must(t, textured(t, "", look)).Materials[0]); p.Emissive != (vec.Vec3{1, 0.5, 0}) || p.BaseColor != (vec.Vec4{3: 1}) {
		t.Errorf("got %+v", p)
	}
	if p := shading.AsPBR(read.Must(t, textured(t, `, "COLOR_0": 1`, look)).Materials[0]); p.Emissive != (vec.Vec3{}) || p.Metallic != 0 {
		t.Errorf("with vertex colours, got %+v", p)
	}
}

func TestWhatIsLeftOutIsWarnedOf(t *testing.T) {
	for want, source := range map[string]formats.Source{
		"":               textured(t, "", `"emissiveTexture": {"index": 0}`),
		"occlusion maps": textured(t, "", `"normalTexture": {"index": 0}, "occlusionTexture": {"index": 0, "texCoord": 1}`),
		"hidden":         formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"mesh": 0}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}]`)),
		"vertex colours": textured(t, `, "COLOR_0": 1`, `"extensions": {"KHR_materials_unlit": {}}`),
		"TANGENT":        textured(t, `, "TANGENT": 0`, ""),
		`animations are left out: "walk" and "animations[1]"`: formatstest.Source(t, "a.gltf", file(strip, `"animations": [{"name": "walk"}, {}]`)),
		"KHR_materials_sheen":   formatstest.Source(t, "a.gltf", file(strip, `"extensionsUsed": ["KHR_materials_sheen"], "extensionsRequired": ["KHR_materials_sheen"]`)),
		"cameras":               formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"mesh": 0, "camera": 0}]`)),
		"lights":                formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]`)),
		"extras":                formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"mesh": 0, "extras": {"mass": 3}}]`)),
		"scenes[1]":             formatstest.Source(t, "a.gltf", file(strip, oneNode+`, "scenes": [{"nodes": [0]}, {"nodes": [0]}]`)),
		"not in the scene":      formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{}]`)),
		"morph targets":         formatstest.Source(t, "a.gltf", file(strip+`, "targets": [{"POSITION": 3}]`, oneNode)),
		"skins":                 formatstest.Source(t, "a.gltf", rigged),
		"origin":                formatstest.Source(t, "a.gltf", file(strip, `"nodes": [{"mesh": 0, "translation": [0, 0, 5400000.05]}]`)),
		"different coordinates": textured(t, "", `"emissiveTexture": {"index": 0, "texCoord": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}`),
		"no POSITION":           formatstest.Source(t, "a.gltf", file(`"attributes": {"NORMAL": 0}`, oneNode)),
		"only zeros":            formatstest.Source(t, "a.gltf", strings.Replace(file(strip, oneNode), `"bufferView": 0, `, "", 1)),
		"_FRAME is left out": formatstest.Source(t, "a.gltf", holding(`"meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "_FRAME": 1}}]}]`,
			[]vec.Vec3{{}}, []vec.Mat4{{}})),
	} {
		if read.Must(t, source); len(source.Warnings) != min(len(want), 1) || !strings.Contains(fmt.Sprint(source.Warnings), want) {
			t.Errorf("got the warnings %v, want %q", source.Warnings, want)
		}
	}
}

func TestOwnAttributesLeaveTheStandardOnesAlone(t *testing.T) {
	g := read.Must(t, formatstest.Source(t, "a.gltf", holding(`"meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
		"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0, "_SCALE": 1}}}}]`, []vec.Vec3{{1, 2, 3}}, []vec.Vec3{{}})))
	formatstest.Has(t, g, "P", 1, 4, 9)
}

func TestTheLastOfARepeatedKeyCounts(t *testing.T) {
	if g := read.Must(t, formatstest.Source(t, "a.gltf", file(strip, oneNode+", "+oneNode))); g.Count != 4 {
		t.Errorf("got %d points", g.Count)
	}
}

func TestUnknownChunksAreIgnored(t *testing.T) {
	data := append([]byte(glb(t)), "\x04\x00\x00\x00MOREdata"...)
	binary.LittleEndian.PutUint32(data[8:], uint32(len(data)))
	if g := read.Must(t, formatstest.Source(t, "a.glb", string(data))); len(g.Triangles) != len(meshes.Quad(vec.Vec2{1, 1}).Triangles) {
		t.Errorf("got %d corners", len(g.Triangles))
	}
}

func TestAValueOfTheWrongKindIsNamedByItsPath(t *testing.T) {
	const asset = `{"asset": {"version": "2.0"}, `
	many := strings.Repeat("0 ,\n", 1000)
	for members, want := range map[string]string{
		`"scene" : -1 }`: "scene cannot be -1",
		`"nodes": {}}`:   "nodes cannot be something other than an array",
		`"nodes": [{}, {"name": "a", "children": [` + many + `0.5, -1]}]}`:   "nodes[1].children[1000] cannot be 0.5",
		`"nodes": [{}, {}, null, {"mesh": -1}]}`:                             "nodes[2] cannot be null",
		`"nodes": [{"name": 3, "mesh": -1}]}`:                                "nodes[0].name cannot be number",
		`"meshes": [{"primitives": [{"attributes": {"POSITION": "a"}}]}]}`:   `meshes[0].primitives[0].attributes.POSITION cannot be "a"`,
		`"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1]}}]}`: "materials[0].pbrMetallicRoughness.baseColorFactor cannot be other than 4 numbers",
	} {
		read.Fails(t, formatstest.Source(t, "a.gltf", asset+members), want)
	}
}

func TestBrokenRules(t *testing.T) {
	for text, want := range map[string]string{
		"": "the file is empty",
		file(strip, `"nodes": [{"mesh": 0, "translation": [null, 0, 0]}]`):                     "nodes[0].translation",
		`{"asset": {"version": "2.1", "minVersion": "2.1"}}`:                                   "asset.minVersion",
		file(strip, `"nodes": [{"mesh": 0, "scale": [2, 2]}]`):                                 "nodes[0].scale cannot be other than 3 numbers",
		file(strip+`, "material": 0`, `"materials": [{"alphaMode": "blend"}]`):                 "materials[0].alphaMode",
		file(strip+`, "targets": [{"POSITION": 4}]`, `"nodes": [{"mesh": 0, "weights": [1]}]`): "targets[0]: POSITION must have a VEC3",
		holding(`"meshes": [{"primitives": [{`+strip+`}]}]`, []vec.Vec3{{}, {}}):               "unfinished",
	} {
		read.Fails(t, formatstest.Source(t, "a.gltf", text), want)
	}
}
