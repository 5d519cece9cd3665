package tests

import (
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/vec"
)

func TestDragonFlameSweepsAndSpreadsOnTheGround(t *testing.T) {
	s := playShow(t, procgen.CPU, "dragon_breath", map[string]any{"sweep": 0})
	air, ground := vec.EmptyBox(), vec.EmptyBox()
	for _, c := range flameCardsOf(s.frame(3), "flames") {
		switch {
		case c.at[1] < 0:
			t.Fatalf("a flame is under the ground, at %v", c.at)
		case c.at[1] < 0.6:
			ground = ground.With(c.at)
		case c.at[0] < -2:
			air = air.With(c.at)
		}
	}
	if jet, pool := air.Max.Sub(air.Min), ground.Max.Sub(ground.Min); air.Max[1] < 3.5 || jet[2] > 1.2 || pool[2] < 3*jet[2] || pool[0] < 3 {
		t.Errorf("the jet fills %v, and the fire on the ground %v", air, ground)
	}

	s = playShow(t, procgen.CPU, "dragon_breath", nil)
	if early, late := s.outputs(1)["flames"].Geometry.Bounds(), s.outputs(5)["flames"].Geometry.Bounds(); early.Max[2] > late.Min[2]+3 {
		t.Errorf("the fire fills %v at 1 s and %v at 5 s; it should cross the courtyard", early, late)
	}
	pause := s.outputs(7.65)
	if n := pause["flames"].Geometry.Count; n > 5 {
		t.Errorf("%d flames are left in the pause", n)
	}
	for _, name := range []string{"smoke", "embers"} {
		if box := pause[name].Geometry.Bounds(); pause[name].Geometry.Count < 15 || box.Max[1] < 6 {
			t.Errorf("in the pause, %s fills %v; it should linger and rise", name, box)
		}
	}
}

func TestDragonLightsAndScorchesTheCourtyard(t *testing.T) {
	s := playShow(t, procgen.CPU, "dragon_breath", nil)
	if n := countPixels(s.picture(4, procgen.RenderOptions{}), flameColored); n < 400 {
		t.Errorf("only %d pixels are fire", n)
	}
	above := procgen.RenderOptions{Raw: true, View: &frame.View{Eye: vec.Vec3{2, 20, 2.01}, Target: vec.Vec3{2, 0, 2}, OrthoHeight: 6}}
	lit, burnt := s.picture(4, above, "paving"), s.picture(4, above, "paving", "scorch")
	dark := s.picture(7.5, above, "paving")
	if a, b := brightness(lit, lit.Rect), brightness(dark, dark.Rect); a < 2*b {
		t.Errorf("the paving's brightness is %.0f under the fire, and %.0f in the pause", a, b)
	}
	if a, b := brightness(lit, lit.Rect), brightness(burnt, burnt.Rect); b > 0.9*a {
		t.Errorf("scorching takes the paving's brightness from %.0f to %.0f", a, b)
	}
}

func TestDragonStaysOnTheGPU(t *testing.T) { expectNoReadBacks(t, "dragon_breath", 0.2) }
