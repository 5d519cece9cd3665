package looks_test

import (
	"bytes"
	"fmt"
	"image/color"
	"testing"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// exported returns a graph's first output as a scene that is ready to be written, with its sprites facing a view.
func exported(t *testing.T, c graphtest.Case, view frame.View) *formats.Scene {
	t.Helper()
	outputs, err := c.Generator(t).Outputs(t.Context())
	graphtest.Must(t, err)
	scene := &formats.Scene{Budget: table.Limit(1 << 28), ShadesSprites: true, View: func() (frame.View, error) { return view, nil }}
	graphtest.Must(t, scene.Add("out", outputs[0].Geometry))
	graphtest.Must(t, scene.Finish(false))
	return scene
}

// The sprite shader is the reference: a GLB, imported again and drawn as plain PBR, must give nearly the same image.
func TestExportedSpritesLookAsTheyAreDrawn(t *testing.T) {
	const dark = `"stage": {"sunColor": [0, 0, 0], "ambient": [0, 0, 0]}, `
	view := frame.View{Eye: vec.Vec3{3, 4, 6}, FieldOfView: 0.5}
	files := map[string]string{"four.png": quarters(color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}, color.NRGBA{255, 255, 0, 255})}
	cases := []string{
		`"shape": "disc", "blend": "opaque"`, `"blend": "additive"`, `"blend": "premultiplied"`,
		`"shape": "flame", "roll": 0.7, "pivot": [0.3, 0.7], "aspect": -0.6`,
		`"texture": "four.png", "flipbook": {"columns": 2, "rows": 2, "frame": 5}, "shape": "disc"`,
	}
	for _, shape := range []string{"square", "soft", "glow", "spark", "smoke", "flame", "ring", "star"} {
		cases = append(cases, fmt.Sprintf(`"shape": %q`, shape))
	}
	for _, facing := range []string{"velocity", "axial", "vertical", "horizontal", "fixed"} {
		cases = append(cases, fmt.Sprintf(`"shape": "spark", "facing": %q, "stretch": 1.3, "aspect": 0.5`, facing))
	}
	for _, ports := range cases {
		t.Run(ports, func(t *testing.T) {
			// The life and the variation are in the middle of one of the sheet's cells.
			c := graphtest.Case{Files: files, Graph: dark + drawn(`"one": {"type": "points.list", "positions": [[0.3, 0, 0]]},
				"p": {"type": "attribute.set", "geometry": "one", "set": {"v": [1, 2, -1], "life": 0.375, "color": [0.9, 0.5, 0.2, 1]}},
				"out": {"type": "particles.sprites", "geometry": "p", "size": 3.8, "variation": 0.625, `+ports+`}`)}
			scene := exported(t, c, view)
			var file bytes.Buffer
			graphtest.Must(t, gltf.Write(&file, scene, false))
			again := graphtest.Case{Files: map[string]string{"a.glb": file.String()}, Graph: dark + drawn(`"out": {"type": "geometry.import", "file": "a.glb"}`)}
			want, got := shootFrom(t, c.Backend, c.Generator(t), view), shootFrom(t, c.Backend, again.Generator(t), view)
			var light, wrong float32
			for i := range side * side {
				x, y := (float64(i%side)+0.5)*pixel-2, (float64(i/side)+0.5)*pixel-2
				light, wrong = light+want.at(x, y).Length(), wrong+want.at(x, y).Sub(got.at(x, y)).Length()
			}
			if !(wrong < 0.08*light) {
				t.Errorf("the images differ by %.3g, in a total light of %.3g", wrong, light)
			}
		})
	}
}

func TestExportedSpritesKeepTheirColoursInFewMaterialsAndAreNotFlat(t *testing.T) {
	scene := exported(t, graphtest.Case{Graph: drawn(`"p": {"type": "points.create", "count": 2000},
		"out": {"type": "particles.sprites", "geometry": "p", "color": "vec4(8 * @index / @count, 1, 0.2, 1)"}`)}, front)
	groups, count := scene.Outputs[0].Groups, 0
	for _, group := range groups {
		colors, _ := group.Instances.Stored("color")
		emitted := formats.Appearance(group.Surfaces[0].Material).Emissive
		for i, pose := range formats.Poses(*group.Instances) {
			if want := vec.Vec3(colors.Vec4s()[i][:3]); emitted.Sub(want).Length() > 0.15*want.Length() || pose.Scale[2] == 0 {
				t.Fatalf("a sprite of colour %v emits %v, and has the scale %v", want, emitted, pose.Scale)
			}
			count++
		}
	}
	if count != 2000 || len(groups) > 96 {
		t.Errorf("got %d sprites in %d materials", count, len(groups))
	}
}

func TestAnAnimatedSpriteThatFadesInIsExportedWithItsMeanColour(t *testing.T) {
	g := graphtest.Case{Graph: drawn(particle("") + sprite(`"color": "vec4(1, 1, 1, @age)"`))}.Generator(t)
	scene := &formats.Scene{Budget: table.Limit(1 << 28), ShadesSprites: true}
	graphtest.Must(t, scene.Add("out", geometry.Geometry{}))
	for _, time := range []float32{0.05, 0.5, 0.95} {
		graphtest.Must(t, g.Seek(t.Context(), float64(time)))
		outputs, err := g.Outputs(t.Context())
		graphtest.Must(t, err)
		graphtest.Must(t, scene.Record(time, []geometry.Geometry{outputs[0].Geometry}))
	}
	graphtest.Must(t, scene.Finish(false))
	if alpha := formats.Appearance(scene.Outputs[0].Groups[0].Surfaces[0].Material).BaseColor[3]; alpha < 0.47 || alpha > 0.53 {
		t.Errorf("the opacity is %v, want 0.5", alpha)
	}
}
