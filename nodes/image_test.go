package nodes_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// imageGraph returns a graph with a 2 m grid named ground, further nodes, and the output out.
func imageGraph(nodes, output string) graphtest.Case {
	return graphtest.Case{Graph: `"nodes": {` + nodes + ` "ground": {"type": "mesh.grid", "size": [2, 2], "points": [4, 7]}}, "outputs": {"out": {` + output + `}}`}
}

func expectTexels(t *testing.T, m *material.Image, tolerance float64, want func(u, v float64) []float64) {
	t.Helper()
	for i := range m.Width * m.Height {
		got, expected := m.Pixels[i*m.Channels:][:m.Channels], want((float64(i%m.Width)+0.5)/float64(m.Width), (float64(i/m.Width)+0.5)/float64(m.Height))
		for c, x := range expected {
			if len(got) != len(expected) || !(math.Abs(float64(got[c])-x) <= tolerance) {
				t.Fatalf("texel %d, %d is %v, want %v", i%m.Width, i/m.Width, got, expected)
			}
		}
	}
}

func TestAnImageHoldsTheFieldAtEachTexelsCentre(t *testing.T) {
	for value, want := range map[string]func(u, v float64) []float64{
		"sin(5 * @P.x) * @P.z + $time": func(u, v float64) []float64 { return []float64{math.Sin(5*(2*u-1))*(2*v-1) + 0.5} },
		"@uv":                          func(u, v float64) []float64 { return []float64{u, v} },
		"@N":                           func(_, _ float64) []float64 { return []float64{0, 1, 0} },
		"@color":                       func(_, _ float64) []float64 { return []float64{1, 1, 1, 1} },
		"@uv.y < 0.25":                 func(_, v float64) []float64 { return []float64{math.Floor(1.25 - v)} },
		"@index":                       func(u, v float64) []float64 { return []float64{math.Floor(12*u) + 12*math.Floor(8*v)} },
	} {
		c := imageGraph("", `"image": "ground", "size": [12, 8], "value": "`+value+`"`)
		c.Time = 0.5
		expectTexels(t, c.Outputs(t)["out"].Image, 1e-5, want)
	}
}

func TestPaddingRepeatsAChartsEdge(t *testing.T) {
	for padding, reach := range map[string]float64{``: 99, `"padding": 0,`: 0, `"padding": 1,`: 1, `"padding": 3,`: 3} {
		m := imageGraph("", padding+`"image": "ground", "size": [16, 4], "uv": "@uv * [0.5, 1]", "value": "1 + @uv.y"`).Outputs(t)["out"].Image
		expectTexels(t, m, 1e-5, func(u, v float64) []float64 {
			if 16*u-8 > reach {
				return []float64{0}
			}
			return []float64{1 + v}
		})
	}
}

func TestAMaterialTakesABakedImageAsColourOrAsData(t *testing.T) {
	m := imageGraph(`"grey": {"type": "image.bake", "geometry": "ground", "size": 2, "value": 0.2},
		"paint": {"type": "material", "properties": {"base_color_texture": "grey", "metallic_roughness_texture": {"expr": "grey.image"}}},`,
		`"geometry": "ground", "material": "paint"`).Outputs(t)["out"].Geometry.Materials[0]
	for name, level := range map[string]byte{"base_color_texture": 124, "metallic_roughness_texture": 51} {
		if v, _ := m.Value(name); !bytes.Equal(v.Texture.Image.Pix, bytes.Repeat([]byte{level, level, level, 255}, 4)) {
			t.Errorf("%s holds %v", name, v.Texture.Image.Pix)
		}
	}
}

func TestAFrameDoesNotBakeImageOutputs(t *testing.T) {
	c := imageGraph("", `"image": "ground", "value": "@missing"`)
	_, err := c.Generator(t).Frame(t.Context())
	graphtest.Must(t, err)
	program, err := graphtest.Engine(t, procgen.CPU).LoadFS(t.Context(), c.FS(), graphtest.Main)
	graphtest.Must(t, err)
	pool := program.NewPool()
	defer pool.Close()
	_, err = pool.Spawn(vec.Identity(), 1)
	graphtest.Must(t, err)
	_, err = pool.MergedFrames(t.Context())
	graphtest.Must(t, err)
	c.Fails(t, `unknown attribute "missing"`)
}

func TestBadImageOutputsAreExplained(t *testing.T) {
	const nodes = `"dots": {"type": "points.grid"}, "bare": {"type": "mesh.list"}, "baked": {"type": "image.bake", "geometry": "ground", "size": 2},`
	for output, message := range map[string]string{
		`"image": "dots"`:                         "this has none",
		`"image": "bare"`:                         "mesh.unwrap",
		`"image": 3`:                              "geometry or an image",
		`"image": "ground", "value": "ground"`:    "not geometry",
		`"image": "ground", "bits": 12`:           "8 or 16",
		`"image": "ground", "size": [0, 4]`:       "from 1 to 16384",
		`"image": "ground", "layer": 1`:           `an image output takes no "layer"`,
		`"image": "ground", "geometry": "ground"`: "exactly one of",
		`"image": "baked", "size": 4`:             "already baked",
		`"value": 1, "size": 4`:                   `takes no "size"`,
	} {
		imageGraph(nodes, output).Fails(t, message)
	}
}

func TestANormalMapBakedFromADenseMeshMatchesItsSlopes(t *testing.T) {
	m := imageGraph(`"sheet": {"type": "mesh.grid", "size": [2.2, 2.2], "points": [120, 120]},
		"dense": {"type": "mesh.displace", "geometry": "sheet", "height": "0.1 * sin(4 * @P.x) + 0.2 * @P.z"},`,
		`"image": "ground", "size": 16, "value": "normalMap(sampleProjected(dense, @N, @P, @N), @N, [1, 0, 0, 1])"`).Outputs(t)["out"].Image
	expectTexels(t, m, 2e-3, func(u, _ float64) []float64 {
		n := vec.Vec3{float32(-0.4 * math.Cos(4*(2*u-1))), 0.2, 1}.Unit() // Green points up the image, which is toward −Z.
		return []float64{float64(n[0]+1) / 2, float64(n[1]+1) / 2, float64(n[2]+1) / 2}
	})
}

// A sphere of radius r, at a distance d and a height h from a flat surface, hides a share h r² / d³ of its light.
func TestAmbientOcclusionUnderASphereMatchesItsFormFactor(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		g := graphtest.Case{Backend: backend, Graph: graphtest.Nodes(`"ground": {"type": "mesh.grid", "size": [4, 4], "points": [6, 6]},
			"ball": {"type": "mesh.icosphere", "radius": 1, "subdivisions": 3}, "raised": {"type": "geometry.transform", "geometry": "ball", "translate": [0, 1.2, 0]},
			"scene": {"type": "geometry.merge", "geometry": ["ground", "raised"]},
			"out": {"type": "attribute.set", "geometry": "ground", "set": {"first": "@P.x", "light": "ambientOcclusion(scene, @P, @N, 100, 256)"}}`)}.Outputs(t)["out"].Geometry
		light, _ := g.Stored("light")
		for i, p := range g.Positions() {
			if want := 1 - 1.2/math.Pow(float64(p.Sub(vec.Vec3{0, 1.2, 0}).Length()), 3); !(math.Abs(float64(light.Floats[i])-want) < 0.025) {
				t.Errorf("%v gets %v of the light, want %v", p, light.Floats[i], want)
			}
		}
	})
}

func TestFaceAttributesCanBeBakedAndSampled(t *testing.T) {
	const faces = `"cells": {"type": "attribute.setFaces", "geometry": "ground", "set": {"cell": "@index"}},`
	for _, value := range []string{"@cell", "sampleSurface(cells, @cell, @P + [0, 1, 0])"} {
		m := imageGraph(faces, `"image": "cells", "size": 12, "value": "`+value+`"`).Outputs(t)["out"].Image
		expectTexels(t, m, 0, func(u, v float64) []float64 { return []float64{math.Floor(3*u) + 3*math.Floor(6*v)} })
	}
}
