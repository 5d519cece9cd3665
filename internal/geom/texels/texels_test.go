package texels

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

func rasterize(t *testing.T, uv []vec.Vec2, triangles []uint32, width, height int) *Coverage {
	t.Helper()
	c, err := Rasterize(table.Limit(1<<30), uv, triangles, width, height)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestNoTexelFallsBetweenTriangles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		const n, width, height = 5, 16, 8
		var uv []vec.Vec2
		var triangles []uint32
		for i := range uint32(n * n) {
			p := vec.Vec2{float32(i%n) / (n - 1), float32(i/n) / (n - 1)}
			for k := range p {
				if p[k] > 0 && p[k] < 1 && round%2 == 0 {
					p[k] += (random.Float32() - 0.5) * 0.12
				} else if p[k] > 0 && p[k] < 1 { // Edges then pass through the texels' centres.
					p[k] += float32(random.IntN(3)-1) / [2]float32{2 * width, 2 * height}[k]
				}
			}
			if uv = append(uv, p); i%n < n-1 && i/n < n-1 {
				triangles = append(triangles, i, i+n, i+n+1, i, i+1, i+n+1)
			}
		}
		c := rasterize(t, uv, triangles, width, height)
		if c.Covered != width*height || c.Overlaps != 0 {
			t.Fatalf("round %d covers %d texels, with %d overlaps", round, c.Covered, c.Overlaps)
		}
		for texel := range c.Covered {
			m := c.Locate(texel)
			for k, want := range [2]float32{(float32(texel%width) + 0.5) / width, (float32(texel/width) + 0.5) / height} {
				if got := uv[m.A][k]*(1-m.U-m.V) + uv[m.B][k]*m.U + uv[m.C][k]*m.V; math.Abs(float64(got-want)) > 1e-6 {
					t.Fatalf("texel %d is at %v on axis %d, want %v", texel, got, k, want)
				}
			}
		}
	}
}

func TestAChartSmallerThanATexelGetsTheTexelsThatFilteringReads(t *testing.T) {
	nan := float32(math.NaN())
	c := rasterize(t, []vec.Vec2{{0.49, 0.49}, {0.51, 0.49}, {0.5, 0.51}, {nan, 0}, {1e30, -1e30}}, []uint32{3, 0, 1, 0, 1, 2, 4, 4, 0}, 8, 8)
	if err := c.AddFringe(table.Limit(1 << 30)); err != nil {
		t.Fatal(err)
	}
	for texel := range 64 {
		if want := slices.Contains([]int{27, 28, 35, 36}, texel); c.Has(texel) != want || want && c.Triangle(texel) != 1 {
			t.Errorf("texel %d shows triangle %d", texel, c.Triangle(texel))
		}
	}
}

func TestStackedChartsAreRefused(t *testing.T) {
	_, err := Rasterize(table.Limit(1<<30), []vec.Vec2{{0, 0}, {1, 0}, {0, 1}}, slices.Repeat([]uint32{0, 1, 2}, 1000), 32, 32)
	if !errors.Is(err, errStacked) {
		t.Errorf("got %v", err)
	}
}

func TestPadCopiesTheNearestFilledTexel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 200 {
		width, height, reach := 1+random.IntN(24), 1+random.IntN(24), []float64{1.5, 4, math.Inf(1)}[round%3]
		pixels, filled := slices.Repeat([]int{-1}, 2*width*height), make([]bool, width*height)
		for range round % 12 {
			i := random.IntN(len(filled))
			filled[i], pixels[2*i], pixels[2*i+1] = true, i%width, i/width
		}
		Pad(pixels, 2, width, reach, func(i int) bool { return filled[i] })
		for i := range filled {
			from := func(x, y int) float64 { return math.Sqrt(float64((x-i%width)*(x-i%width) + (y-i/width)*(y-i/width))) }
			want, got := math.Inf(1), math.Inf(1)
			for k := range filled {
				if d := from(k%width, k/width); filled[k] && d <= reach {
					want = min(want, d)
				}
			}
			if pixels[2*i] >= 0 {
				got = from(pixels[2*i], pixels[2*i+1])
			}
			if got != want {
				t.Fatalf("round %d: texel %d comes from %v away, want %v", round, i, got, want)
			}
		}
	}
}
