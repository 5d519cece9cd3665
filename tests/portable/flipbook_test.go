package portable

import (
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// No shipped graph has baked passes, or draws normals and depth.
func TestChromiumAcceptsTheShadersOfFlipbooks(t *testing.T) {
	shaders := recordShaders(t)
	limited := graphtest.DefaultLimitsEngine(t, procgen.GPU)
	g := graphtest.Case{Engine: limited, Graph: `"view": {"eye": [0, 0, 3]}, "nodes": {"card": {"type": "mesh.quad"},
		"look": {"type": "material", "shader": "@builtin::flipbook", "blend": "premultiplied"},
		"smoke": {"type": "volume.create", "resolution": 4, "set": {"density": 1}}},
		"outputs": {"card": {"geometry": "card", "material": "look"}, "smoke": {"volume": "smoke"}}`}.Generator(t)
	f, err := g.Frame(t.Context())
	graphtest.Must(t, err)
	renderer, err := (*engine.Engine)(limited).NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	graphtest.Must(t, renderer.DrawSurfaces(render.Options{Width: 8, Height: 8}, f))
	shaders.keep(t, "normal_and_depth")
	shaders.checkInChromium(t)
}
