package erosion

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/base/noise"
)

var usual = Options{Iterations: 50, Deposition: 1, Talus: 0.84}

// terrain returns a grid 1,000 m wide, with square cells.
func terrain(columns, rows int, height func(x, z float32) float32) Terrain {
	cell := 1000 / float32(columns-1)
	t := Terrain{columns, rows, cell, cell, make([]float32, columns*rows), slices.Repeat([]float32{1}, columns*rows)}
	for i := range t.Height {
		t.Height[i] = height(float32(i%columns)*cell-500, float32(i/columns)*cell-500)
	}
	return t
}

func hills(x, z float32) float32 {
	return 130 * noise.Fbm2(x*0.003, z*0.003, noise.Fractal{Octaves: 6, Lacunarity: 2, Gain: 0.5}, 3)
}

func dome(x, z float32) float32 { return 220 * float32(math.Exp(float64(x*x+z*z)/-90000)) }

func erode(t testing.TB, ground Terrain, o Options) Result {
	t.Helper()
	r, err := Erode(t.Context(), ground, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mean(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x)
	}
	return sum / float64(len(values))
}

func TestTheResultDependsOnTheSeedAndNotOnTheCores(t *testing.T) {
	ground := terrain(150, 131, hills)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := erode(t, ground, usual)
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(alone, erode(t, ground, usual)) {
		t.Error("7 cores give another result than 1")
	}
	other := usual
	if other.Seed = 1; slices.Equal(alone.Height, erode(t, ground, other).Height) {
		t.Error("the seed changes nothing")
	}
}

func TestRiversCarveValleysThatJoinDownASmoothDome(t *testing.T) {
	const n = 257
	r := erode(t, terrain(n, n, dome), usual)
	// valleys returns how many dips deeper than 2 m a circle crosses, and the mean flow at their floors and at the crests.
	valleys := func(radius float64) (count int, floors, crests float32) {
		at := func(k int) int {
			sin, cos := math.Sincos(float64(k) * math.Pi / 500)
			return int(128.5+radius*sin)*n + int(128.5+radius*cos)
		}
		extreme, falling := at(0), true
		for k := range 1000 {
			switch rise := r.Height[at(k)] - r.Height[extreme]; {
			case falling == (rise < 0):
				extreme = at(k)
			case falling && rise > 2:
				count, floors, extreme, falling = count+1, floors+r.Flow[extreme], at(k), false
			case !falling && rise < -2:
				crests, extreme, falling = crests+r.Flow[extreme], at(k), true
			}
		}
		return count, floors, crests
	}
	if count, floors, crests := valleys(60); count < 12 || floors < 3*crests {
		t.Errorf("there are %d valleys, with a flow of %v on their floors and %v on the crests", count, floors, crests)
	}
	// On the bare dome, no point would drain more than a strip about one cell wide.
	if median := slices.Sorted(slices.Values(r.Flow))[n*n/2]; median > 0.25 {
		t.Errorf("the median flow is %v of the greatest, so the streams have not joined", median)
	}
}

func TestErosionDrainsHollowsAndLeavesSedimentLowDown(t *testing.T) {
	const n = 200
	ground := terrain(n, n, hills)
	r := erode(t, ground, usual)
	pits := func(h []float32) (count int) {
		for i := n + 1; i < len(h)-n-1; i++ {
			if h[i] < min(h[i-1], h[i+1], slices.Min(h[i-n-1:i-n+2]), slices.Min(h[i+n-1:i+n+2])) {
				count++
			}
		}
		return count
	}
	if before, after := pits(ground.Height), pits(r.Height); after > before/5 {
		t.Errorf("%d of %d pits are left", after, before)
	}
	var weighted float64
	for i, depth := range r.Sediment {
		weighted += float64(depth*r.Height[i]) / (n * n)
	}
	if slices.Min(r.Sediment) < 0 || !(weighted/mean(r.Sediment) < mean(r.Height)-3) || mean(r.Height) >= mean(ground.Height) {
		t.Errorf("the mean height went from %v to %v, and the sediment lies at %v", mean(ground.Height), mean(r.Height), weighted/mean(r.Sediment))
	}
}

func TestATowerCollapsesToTheTalusSlopeAndKeepsItsVolume(t *testing.T) {
	ground := terrain(41, 41, func(x, z float32) float32 { return 600 * float32(max(0, math.Copysign(1, float64(4900-x*x-z*z)))) })
	clear(ground.Strength)
	r := erode(t, ground, Options{Iterations: 600, Talus: 0.7})
	for i, h := range r.Height[1:] {
		if slope := math.Abs(float64(h-r.Height[i])) / 25; slope > 0.72 {
			t.Fatalf("the slope at %d is %v", i, slope)
		}
	}
	if before, after := mean(ground.Height), mean(r.Height); math.Abs(after/before-1) > 1e-4 {
		t.Errorf("the mean height went from %v to %v", before, after)
	}
}

func TestLevelGroundAndZeroIterationsChangeNothing(t *testing.T) {
	for _, size := range [][2]int{{2, 2}, {2, 300}, {300, 3}, {120, 110}} {
		flat, rough := terrain(size[0], size[1], func(_, _ float32) float32 { return 3.7 }), terrain(size[0], size[1], hills)
		if !slices.Equal(erode(t, flat, usual).Height, flat.Height) || !slices.Equal(erode(t, rough, Options{}).Height, rough.Height) {
			t.Errorf("a grid of %v changed", size)
		}
		if r := erode(t, rough, usual); !(slices.Min(r.Flow) > 0 && slices.Max(r.Flow) == 1 && slices.Max(r.Height) <= slices.Max(rough.Height)) {
			t.Errorf("a grid of %v has a flow up to %v, and heights up to %v", size, slices.Max(r.Flow), slices.Max(r.Height))
		}
	}
}

func BenchmarkErode1025(b *testing.B) {
	ground := terrain(1025, 1025, hills)
	for b.Loop() {
		erode(b, ground, usual)
	}
}
