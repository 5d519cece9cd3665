package tests

import (
	"image"
	"math"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/vec"
)

// The sheet must leave from the notch in the cliff and reach the pool, whatever size the two are given.
func TestWaterfallSheetFitsTheCliff(t *testing.T) {
	for _, size := range []struct{ height, width float32 }{{6, 7}, {16, 2}} {
		inputs := map[string]any{"height": size.height, "width": size.width}
		cliff := playShow(t, procgen.CPU, "wf_env", inputs).outputs(0)["cliff"].Geometry.Positions()
		sheets := playShow(t, procgen.CPU, "wf_water", inputs).outputs(0)["sheets"].Geometry.Bounds()
		if math.Abs(float64(sheets.Min[1])) > 0.01 || sheets.Max[1] != size.height {
			t.Errorf("%v: the sheets run from %g down to %g", size, sheets.Max[1], sheets.Min[1])
		}
		var riverbed float32
		for _, p := range cliff {
			if p[0]*p[0] > size.width*size.width/9 {
				continue
			}
			if p[2] > -1 && p[2] < 5 && p[1] > 0 {
				t.Fatalf("%v: the cliff stands in the falls at %v", size, p)
			}
			if p[2] < -4 {
				riverbed = max(riverbed, p[1])
			}
		}
		if depth := size.height - riverbed; depth < 0.05 || depth > 0.5 {
			t.Errorf("%v: the river is %g m deep", size, depth)
		}
	}
}

func TestWaterfallIsFlowingAtTimeZero(t *testing.T) {
	pale := func(r, g, b, _ int) bool { return min(r, g, b) > 70 }
	for _, name := range []string{"wf_water", "wf_spray", "wf_foam", "wf_mist"} {
		t.Run(name, func(t *testing.T) {
			s := playShow(t, procgen.CPU, name, nil)
			options := procgen.RenderOptions{Raw: true}
			first, later := s.picture(0, options), s.picture(4, options)
			a, b := countPixels(first, pale), countPixels(later, pale)
			if a < 300 || 2*a < b || 2*b < a {
				t.Errorf("%d pixels are white water at 0 s, and %d at 4 s", a, b)
			}
			if string(first.Pix) == string(later.Pix) {
				t.Error("it stands still")
			}
		})
	}
}

func TestWaterfallFoamDriftsOutOnTheSurface(t *testing.T) {
	var farthest float32
	for _, p := range playShow(t, procgen.CPU, "wf_foam", nil).outputs(0)["rafts"].Geometry.Positions() {
		if p[1] < 0 || p[1] > 0.05 {
			t.Fatalf("a raft has left the surface: %v", p)
		}
		farthest = max(farthest, p[2])
	}
	if farthest < 5 {
		t.Errorf("the foam has come only %g m", farthest)
	}
}

func TestWaterfallStoneIsDarkWhereWetAndGreenWithMoss(t *testing.T) {
	picture := func(moss float32) *image.NRGBA {
		s := playShow(t, procgen.CPU, "wf_env", map[string]any{"moss": moss, "plants": 0})
		return s.picture(0, procgen.RenderOptions{Raw: true, Samples: 1}, "cliff")
	}
	bare, mossy := picture(0), picture(1)
	green := func(r, g, b, _ int) bool { return g > r+8 && g > b+15 }
	if none, some := countPixels(bare, green), countPixels(mossy, green); none > 20 || some < 1000 {
		t.Errorf("%d pixels are green with no moss, and %d with all", none, some)
	}
	if wet, dry := brightness(bare, image.Rect(76, 30, 92, 60)), brightness(bare, image.Rect(15, 30, 45, 55)); wet > 0.7*dry {
		t.Errorf("the stone's brightness is %.0f behind the falls, and %.0f away from them", wet, dry)
	}
}

// Red light leaves a drop about 42° from the point opposite the sun, and blue about 40°.
func TestWaterfallRainbowFollowsTheSunAndTheEye(t *testing.T) {
	const fieldOfView = 0.6
	s := playShow(t, procgen.CPU, "wf_mist", map[string]any{"rainbow": 2})
	for _, c := range []struct{ eye, sun vec.Vec3 }{
		{vec.Vec3{0, 3, 18}, vec.Vec3{0.55, 0.35, 0.76}},
		{vec.Vec3{-18, 2, 2}, vec.Vec3{-0.76, 0.6, -0.2}},
	} {
		view := frame.View{Eye: c.eye, Target: vec.Vec3{-1, 3, 2}, FieldOfView: fieldOfView}
		stage := s.frame(0).Stage
		stage.SunDirection = c.sun
		picture := s.picture(0, procgen.RenderOptions{View: &view, Stage: &stage, Raw: true})

		ahead := view.Target.Sub(view.Eye).Unit()
		right := ahead.Cross(vec.Vec3{0, 1, 0}).Unit()
		up := right.Cross(ahead)
		pixel := float32(2 * math.Tan(fieldOfView/2) / showHeight)
		var red, blue struct{ degrees, pixels float64 }
		for y := range showHeight {
			for x := range showWidth {
				ray := ahead.Add(right.Scale(pixel * (float32(x) + 0.5 - showWidth/2))).Add(up.Scale(pixel * (showHeight/2 - 0.5 - float32(y))))
				degrees := math.Acos(float64(-ray.Unit().Dot(c.sun.Unit()))) * 180 / math.Pi
				p := picture.NRGBAAt(x, y)
				if int(p.R) > int(p.B)+35 && degrees < 47 {
					red.degrees, red.pixels = red.degrees+degrees, red.pixels+1
				} else if int(p.B) > int(p.G)+25 && degrees < 47 {
					blue.degrees, blue.pixels = blue.degrees+degrees, blue.pixels+1
				}
			}
		}
		if red.pixels < 30 || blue.pixels < 30 || math.Abs(red.degrees/red.pixels-42.2) > 0.6 || math.Abs(blue.degrees/blue.pixels-40) > 0.6 {
			t.Errorf("from %v: %g red pixels at %.1f°, and %g blue at %.1f°", c.eye, red.pixels, red.degrees/red.pixels, blue.pixels, blue.degrees/blue.pixels)
		}
	}
}
