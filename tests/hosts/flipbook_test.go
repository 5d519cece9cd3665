package hosts

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// writeFlipbookGraph writes a graph of rolled sprites between two frames, with every pass, under the sun and a point light.
func writeFlipbookGraph(t *testing.T, dir string) string {
	t.Helper()
	for k, name := range []string{"tint", "positive", "negative", "motion", "emission"} {
		sheet := image.NewNRGBA(image.Rect(0, 0, 64, 32))
		for i := range 64 * 32 {
			x, y := float64(i%64), float64(i/64)
			wave := func(channel int) uint8 {
				return uint8(140 + 110*math.Sin(0.1*x+0.04*float64(k+channel)*y+float64(5*k+2*channel)))
			}
			sheet.SetNRGBA(i%64, i/64, color.NRGBA{wave(0), wave(1), wave(2), 200 + wave(3)/5})
		}
		writePNG(t, filepath.Join(dir, name+".png"), sheet)
	}
	graph := filepath.Join(dir, "flipbook.procGraph")
	graphtest.Must(t, os.WriteFile(graph, []byte(graphtest.File(`"view": {"eye": [0.5, 0.5, 4]},
		"stage": {"sunColor": [0.9, 0.8, 0.7], "ambient": [0.02, 0.02, 0.03]},
		"nodes": {"points": {"type": "points.list", "positions": [[-1.3, 0, 0], [1.3, 0, 0]]}, "lamp": {"type": "points.list", "positions": [[3, -1, -1]]},
			"sprites": {"type": "particles.sprites", "geometry": "points", "size": 2, "roll": "@P.x", "soft": 0.1, "flipbook": {"columns": 2, "frame": 0.4},
				"texture": "tint.png", "sixWayPositive": "positive.png", "sixWayNegative": "negative.png",
				"motionTexture": "motion.png", "motionScale": 0.2, "emissionTexture": "emission.png", "emission": 0.05}},
		"outputs": {"sprites": {"geometry": "sprites"}, "lamp": {"light": "lamp", "color": [0.3, 0.6, 1], "intensity": 6}}`)), 0o666))
	return graph
}

func TestAFlipbookWithEveryPassFitsWebGL2sTextureUnits(t *testing.T) {
	const units = 11 // OpenGL ES 3.0 promises 16, and a host needs some for its own shadows and sky.
	program, err := graphtest.Engine(t, procgen.CPU).Load(t.Context(), writeFlipbookGraph(t, t.TempDir()))
	graphtest.Must(t, err)
	for _, language := range []frame.Language{frame.ESSL, frame.Godot} {
		shaders, err := program.Shaders(t.Context(), language)
		graphtest.Must(t, err)
		textures := map[string]bool{}
		for line := range strings.Lines(shaders[0].Vertex + shaders[0].Fragment) {
			if strings.HasPrefix(line, "uniform") && strings.Contains(line, "sampler2D") {
				textures[line] = true
			}
		}
		if len(textures) < 5 || len(textures) > units {
			t.Errorf("%s has %d textures: %v", language, len(textures), textures)
		}
	}
}
