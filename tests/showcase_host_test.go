package tests

import (
	"image"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// channelSums returns the total red, green and blue of an image.
func channelSums(picture *image.NRGBA) (sums [3]float64) {
	for i, value := range picture.Pix {
		if i%4 < 3 {
			sums[i%4] += float64(value)
		}
	}
	return sums
}

func TestEveryShowcaseEffectTakesTheTint(t *testing.T) {
	times := map[string]float64{"impact": 0.05, "muzzleFlash": 0.05, "tracer": 0.2, "wall_blast": 1.2, "storm": 0.92, "banner": 0.05, "water_steps": 0.3, "ivy": 0.3}
	for _, name := range showcaseNames(t) {
		t.Run(name, func(t *testing.T) {
			s := playShow(t, procgen.Auto, name, graphtest.LightInputs(name))
			controls := s.Controls()
			controls.Tint = vec.Color{0, 1, 0, 1}
			graphtest.Must(t, s.SetControls(controls))
			time, given := times[name]
			if !given {
				time = 1
			}
			// The highlights of the built-in PBR material keep the colour of the light.
			if sums := channelSums(s.picture(time, procgen.RenderOptions{Raw: true})); !(sums[0]+sums[2] < 0.1*sums[1]) {
				t.Errorf("under a green tint, red, green and blue sum to %v", sums)
			}
		})
	}
}

func TestShowcaseDebrisFallsTowardTheWorldsGround(t *testing.T) {
	onWall := vec.Mat4{0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}      // +Y points along the world's +X
	upsideDown := vec.Mat4{-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1} // as on a ceiling
	for _, c := range []struct {
		graph, output string
		time, drop    float64
	}{
		{"impact", "chips", 1, 2}, {"impact", "sparks", 0.6, 0.3}, {"muzzleFlash", "case", 1.5, 0.4},
		{"tracer", "sparks", 0.8, 0.1}, {"wall_blast", "shards", 3, 5},
	} {
		for _, place := range []vec.Mat4{onWall, upsideDown} {
			s := playShow(t, procgen.Auto, c.graph, nil)
			s.Teleport(place)
			points, height := s.outputs(c.time)[c.output].Geometry.Positions(), 0.0
			for _, p := range points {
				height += float64(place.Point(p)[1])
			}
			if height /= float64(len(points)); !(height < -c.drop) {
				t.Errorf("with +Y along %v, the mean height of the %s of %s is %.2f m", place.Axis(1), c.output, c.graph, height)
			}
		}
	}
}
