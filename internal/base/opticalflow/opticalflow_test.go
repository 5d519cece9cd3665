package opticalflow

import (
	"math"
	"testing"
)

func paint(width, height int, value func(x, y float64) float64) Image {
	m := Image{width, height, make([][4]float32, width*height)}
	for i := range m.Pixels {
		v := float32(value(float64(i%width-width/2), float64(i/width-height/2)))
		m.Pixels[i] = [4]float32{v, v / 2, v / 4, v}
	}
	return m
}

// cloud is a mottled disc with a radius of 30 pixels.
func cloud(x, y float64) float64 {
	mottle := 0.6 + 0.2*math.Sin(0.31*x+2*math.Sin(0.17*y)) + 0.2*math.Sin(0.37*y+2*math.Sin(0.13*x))
	return mottle * min(max((30-math.Hypot(x, y))/8, 0), 1)
}

func TestFlowMatchesKnownMotions(t *testing.T) {
	square := func(x, y float64) float64 { return min(max(12-max(math.Abs(x), math.Abs(y)), 0), 1) }
	faint := func(x, y float64) float64 { return cloud(x, y) / 10 }
	slide := func(dx, dy float64) func(_, _ float64) (float64, float64) {
		return func(_, _ float64) (float64, float64) { return dx, dy }
	}
	for name, c := range map[string]struct {
		shape     func(x, y float64) float64
		motion    func(x, y float64) (dx, dy float64)
		side      int
		tolerance float64 // of the mean error, in pixels
	}{
		"at rest":         {cloud, slide(0, 0), 96, 1e-6},
		"part of a pixel": {cloud, slide(0.4, -0.3), 96, 0.05},
		"far":             {cloud, slide(-14, 9), 127, 0.1},
		"large image":     {cloud, slide(5, 3), 201, 0.1},
		"faint":           {faint, slide(3, 2), 96, 0.1},
		"flat and solid":  {square, slide(10, 0), 96, 0.1},
		"spinning":        {cloud, func(x, y float64) (float64, float64) { return -0.15 * y, 0.15 * x }, 96, 0.5},
		"growing":         {cloud, func(x, y float64) (float64, float64) { return 0.15 * x, 0.15 * y }, 96, 0.4},
	} {
		at := func(time float64) Image {
			return paint(c.side+9, c.side, func(x, y float64) float64 {
				dx, dy := c.motion(x, y)
				return c.shape(x-time*dx, y-time*dy)
			})
		}
		middle := at(0)
		var sum, count float64
		for i, w := range Between(at(-0.5), at(0.5)) {
			if middle.Pixels[i][3] > 0 {
				dx, dy := c.motion(float64(i%middle.Width-middle.Width/2), float64(i/middle.Width-middle.Height/2))
				sum, count = sum+math.Hypot(float64(w[0])-dx, float64(w[1])-dy), count+1
			}
		}
		if !(sum/count < c.tolerance) {
			t.Errorf("%s: the mean error is %.3f pixels", name, sum/count)
		}
	}
}

func TestFadingIsNotTakenForShrinking(t *testing.T) {
	for _, w := range Between(paint(96, 96, cloud), paint(96, 96, func(x, y float64) float64 { return cloud(x-2, y) / 2 })) {
		if !(math.Hypot(float64(w[0]-2), float64(w[1])) < 0.1) {
			t.Fatalf("a pixel moves by %v", w)
		}
	}
}

func TestWhatAppearsFromNothingDoesNotMove(t *testing.T) {
	for _, w := range Between(paint(96, 96, func(_, _ float64) float64 { return 0 }), paint(96, 96, cloud)) {
		if w != [2]float32{} {
			t.Fatalf("a pixel moves by %v", w)
		}
	}
}

func TestTinyUnrelatedImagesGiveABoundedFlow(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 40}, {3, 2}, {13, 12}} {
		for _, w := range Between(paint(size[0], size[1], cloud), paint(size[0], size[1], func(x, y float64) float64 { return cloud(9*y, 9*x) })) {
			if !(math.Hypot(float64(w[0]), float64(w[1])) < 40) {
				t.Fatalf("at %v a pixel moves by %v", size, w)
			}
		}
	}
}
