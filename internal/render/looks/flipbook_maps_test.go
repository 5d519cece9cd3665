package looks_test

import (
	"image/color"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

var flipbookMaps = map[string]string{
	"positive.png": quarters(color.NRGBA{204, 153, 102, 255}), // 0.8, 0.6 and 0.4 as linear data
	"negative.png": quarters(color.NRGBA{51, 0, 255, 51}),
	"half.png":     quarters(color.NRGBA{255, 0, 0, 128}),
	"clear.png":    quarters(color.NRGBA{}),
	"glow.png":     quarters(color.NRGBA{0, 255, 255, 255}),
	"right.png":    quarters(color.NRGBA{255, 128, 0, 255}),
	"stripes.png":  quarters(color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}),
}

const sixWay = `"sixWayPositive": "positive.png", "sixWayNegative": "negative.png", "sixWayLinear": true`

func TestSixWayLightmapsAreWeightedByTheSquaresOfTheLightsDirection(t *testing.T) {
	for _, c := range []struct {
		sun, ports string
		want       float32
	}{
		{"[1, 0, 0]", "", 0.8}, {"[0, 1, 0]", "", 0.6}, {"[0, 0, -1]", "", 0.4}, {"[-1, 0, 0]", "", 0.2}, {"[0, -1, 0]", "", 0}, {"[0, 0, 1]", "", 1},
		{"[0.6, 0, -0.8]", "", 0.36*0.8 + 0.64*0.4}, {"[1, 0, 0]", `, "sixWayScale": 0.5`, 0.4},
		{"[0, 1, 0]", `, "roll": 1.5708`, 0.8}, {"[1, 0, 0]", `, "aspect": -1`, 0.2}, {"[0, 0, -1]", `, "aspect": -1`, 0.4},
	} {
		stage := `"stage": {"sunDirection": ` + c.sun + `, "sunColor": [1, 1, 1], "ambient": [0, 0, 0], "groundColor": [0, 0, 0]}, `
		t.Run(c.sun+c.ports, func(t *testing.T) {
			shoot(t, graphtest.Case{Graph: stage + drawn(particle("")+sprite(sixWay+c.ports)), Files: flipbookMaps}).expect(t, 0, 0, white.Scale(c.want))
		})
	}
}

func TestEmissionIsAddedWhateverTheOpacityAndFadesWithTheParticle(t *testing.T) {
	const dark = `"stage": {"sunColor": [0, 0, 0], "ambient": [0, 0, 0]}, `
	for ports, want := range map[string]vec.Vec3{
		`"texture": "half.png", "emissionTexture": "glow.png", "emission": [1, 0.5, 0.25]`: {0.5, 0.5, 0.25},
		`"texture": "clear.png", "emissionTexture": "glow.png"`:                            {0, 1, 1},
		`"texture": "half.png", "emissionTexture": "glow.png", "color": [1, 0, 0, 0.5]`:    {0.25, 0.5, 0.5},
		`"texture": "half.png", "emissionTexture": "glow.png", "blend": "additive"`:        {0.5, 1, 1},
		sixWay + `, "emission": [4, 2, 0]`:                                                 {0.8, 0.4, 0},
	} {
		t.Run(ports, func(t *testing.T) {
			shoot(t, graphtest.Case{Graph: dark + drawn(particle("")+sprite(ports)), Files: flipbookMaps}).expect(t, 0, 0, want)
		})
	}
}

func TestAHeldFrameDoesNotFollowItsMotionVectors(t *testing.T) {
	ports := `"size": 4, "texture": "stripes.png", "motionTexture": "right.png", "motionScale": 0.5, "flipbook": {}`
	shot := shoot(t, graphtest.Case{Graph: drawn(particle("") + sprite(ports)), Files: flipbookMaps, Time: 2})
	shot.expect(t, -0.25, 0, red)
	shot.expect(t, 0.25, 0, green)
}

func TestIncompleteFlipbookMapsAreRefused(t *testing.T) {
	for ports, message := range map[string]string{
		`"sixWayPositive": "positive.png"`: "needs sixWayNegative", `"sixWayNegative": "negative.png"`: "needs sixWayPositive", `"emission": 2`: "needs an emissionTexture",
	} {
		graphtest.Case{Graph: drawn(particle("") + sprite(ports)), Files: flipbookMaps}.Fails(t, message)
	}
}
