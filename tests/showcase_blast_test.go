package tests

import (
	"image"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// wallCover returns the share of a part of the wall, in decimetres, that blocks hide when it is seen from the front.
func wallCover(s *show, time float64, parts ...image.Rectangle) (shares []float64) {
	front := &frame.View{Eye: vec.Vec3{0, 0, 30}, OrthoHeight: showHeight / 10.0}
	picture := s.picture(time, procgen.RenderOptions{Transparent: true, Raw: true, Samples: 1, View: front}, "blocks")
	for _, part := range parts {
		hidden := 0
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				hidden += int(picture.NRGBAAt(showWidth/2+x, showHeight/2-1-y).A) / 255
			}
		}
		shares = append(shares, float64(hidden)/float64(part.Dx()*part.Dy()))
	}
	return shares
}

func TestWallStandsIsBreachedAndMends(t *testing.T) {
	s := playShow(t, procgen.CPU, "wall_blast", nil)
	middle, left, right := image.Rect(-10, 14, 10, 29), image.Rect(-46, 1, -30, 29), image.Rect(30, 1, 46, 29)
	start := s.outputs(0)["blocks"].Geometry.Positions()

	if cover := wallCover(s, 0.9, middle, left, right); slices.Min(cover) < 0.9 {
		t.Errorf("before the blast, the middle and the sides are %.2f solid", cover)
	}
	if n := len(s.outputs(0.9)["cloud"].Geometry.Positions()); n > 0 || len(s.frame(0.9).Lights) > 0 {
		t.Errorf("before the blast there is light, or %d puffs", n)
	}

	if n := len(s.outputs(1.15)["shock"].Geometry.Positions()); n != 1 || len(s.frame(1.15).Lights) != 2 {
		t.Errorf("the blast has no light, or %d shock waves", n)
	}
	if n := countPixels(s.picture(1.3, procgen.RenderOptions{}, "cloud"), fiery); n < 150 {
		t.Errorf("the fireball has %d pixels", n)
	}
	if top := s.outputs(1.8)["blocks"].Geometry.Bounds().Max[1]; top < 5 {
		t.Errorf("blocks fly only %g m high", top)
	}
	dust := s.picture(3, procgen.RenderOptions{Transparent: true}, "cloud")
	if n, hot := countPixels(dust, func(_, _, _, a int) bool { return a > 60 }), countPixels(dust, fiery); n < 1000 || hot > 10 {
		t.Errorf("the dust has %d pixels, and %d are on fire", n, hot)
	}

	settled := s.outputs(6)["blocks"].Geometry
	if cover := wallCover(s, 7.5, middle, left, right); cover[0] > 0.05 || min(cover[1], cover[2]) < 0.9 {
		t.Errorf("after the blast, the middle and the sides are %.2f solid", cover)
	}
	if !slices.Equal(settled.Positions(), s.outputs(7.5)["blocks"].Geometry.Positions()) {
		t.Error("blocks still move five seconds after the blast")
	}
	expectRubble(t, start, settled)

	for _, time := range []float64{9.58, 9.62} {
		for i, p := range s.outputs(time)["blocks"].Geometry.Positions() {
			if p.Sub(start[i]).Length() > 1e-3 {
				t.Fatalf("at %g s, block %d is at %v, not %v", time, i, p, start[i])
			}
		}
	}
}

func TestArchStandsCollapsesInDustAndMends(t *testing.T) {
	s := playShow(t, procgen.CPU, "arch", nil)
	start := s.outputs(0)["stones"].Geometry.Positions()
	const keystone = 9
	if out := s.outputs(1.4); out["stones"].Geometry.Positions()[keystone] != start[keystone] || out["dust"].Geometry.Count > 0 {
		t.Error("the arch moves, or raises dust, before the shot strikes")
	}
	if out := s.outputs(4); out["dust"].Geometry.Count < 100 || out["chips"].Geometry.Count < 100 {
		t.Errorf("the collapse raises %d puffs and %d chips", out["dust"].Geometry.Count, out["chips"].Geometry.Count)
	}
	fallen := s.outputs(8.5)["stones"].Geometry.Positions()
	if y := fallen[keystone][1]; y > 2.5 {
		t.Errorf("the keystone is still %g m high", y)
	}
	for i, p := range s.outputs(9.7)["stones"].Geometry.Positions() {
		if p.Sub(fallen[i]).Length() > 0.05 || p[1] < 0.01 { // A narrow wedge has its origin close to its cut face.
			t.Errorf("stone %d moved from %v to %v", i, fallen[i], p)
		}
	}
	for i, p := range s.outputs(11.95)["stones"].Geometry.Positions()[:len(start)-1] { // The last is the shot.
		if p.Sub(start[i]).Length() > 1e-3 {
			t.Fatalf("at the end of the loop, stone %d is at %v, not %v", i, p, start[i])
		}
	}
}

// expectRubble checks that each block that has moved lies on the ground or near another, and is not sunk in either.
func expectRubble(t *testing.T, start []vec.Vec3, blocks geometry.Geometry) {
	t.Helper()
	places := blocks.Positions()
	sizes, _ := blocks.Lookup("scale")
	inner := func(i int) float32 { return slices.Min(sizes.Vec3s()[i][:]) / 2 }
	outer := func(i int) float32 { return sizes.Vec3s()[i].Length() / 2 }
	moved := 0
	for i, p := range places {
		if p.Sub(start[i]).Length() < 0.01 {
			continue
		}
		moved++
		propped := p[1] < outer(i)
		for j, q := range places {
			apart := p.Sub(q).Length()
			propped = propped || j != i && q[1] < p[1] && apart < outer(i)+outer(j)
			if j != i && apart < inner(i)+inner(j)-0.08 {
				t.Errorf("blocks %d and %d are inside each other, at %v", i, j, p)
			}
		}
		if !propped || p[1] < inner(i)-0.03 {
			t.Errorf("block %d floats or is buried, at %v", i, p)
		}
	}
	if moved < len(places)/4 || moved > len(places)/2 {
		t.Errorf("%d of %d blocks have moved", moved, len(places))
	}
}

func TestWallBlastReadsNothingBack(t *testing.T) {
	s := playShow(t, procgen.GPU, "wall_blast", nil)
	s.frame(0.9)
	before := s.engine.Stats().ReadBacks
	for step := range 6 {
		s.frame(1 + float64(step)/30)
	}
	if n := s.engine.Stats().ReadBacks - before; n > 0 {
		t.Errorf("six frames read back %d times", n)
	}
	graphtest.Must(t, s.engine.Wait())
}
