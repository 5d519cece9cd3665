package planar

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/internal/geom/table"
)

var cases = flag.Int("cases", 120, "the number of random outlines in each test")

const budget = table.Limit(1 << 30)

func loopOf(xy ...float64) (l Loop) {
	for i := 0; i < len(xy); i += 2 {
		l = append(l, Vertex{Point{xy[i], xy[i+1]}, int32(i / 2)})
	}
	return l
}

func rectangle(x, y, w, h float64) Loop { return loopOf(x, y, x+w, y, x+w, y+h, x, y+h) }

func enclosed(t testing.TB, loops ...Loop) Region {
	t.Helper()
	b := Region{Loops: loops}.bounds()
	r, err := Enclose(budget, loops, Tolerance(max(b.max.X, b.max.Y, -b.min.X, -b.min.Y)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLoopsNestUniteAndUntangle(t *testing.T) {
	for name, c := range map[string]struct {
		loops    []Loop
		area     float64
		polygons int
	}{
		"island in a hole":   {[]Loop{rectangle(2, 2, 1, 1), rectangle(0, 0, 5, 5), rectangle(1, 1, 3, 3)}, 17, 2},
		"overlapping":        {[]Loop{rectangle(0, 0, 2, 2), rectangle(1, 1, 2, 2)}, 7, 1},
		"sharing a wall":     {[]Loop{rectangle(0, 0, 2, 2), rectangle(2, 1, 2, 2)}, 8, 1},
		"drawn twice":        {[]Loop{rectangle(0, 0, 3, 3), rectangle(0, 0, 3, 3), rectangle(1, 1, 1, 1)}, 8, 1},
		"overlapping holes":  {[]Loop{rectangle(0, 0, 5, 5), rectangle(1, 1, 2, 2), rectangle(2, 2, 2, 2)}, 18, 1},
		"figure of eight":    {[]Loop{loopOf(0, 0, 2, 2, 2, 0, 0, 2)}, 2, 2},
		"spike and repeats":  {[]Loop{loopOf(0, 0, 1, 0, 1, 0, 3, 0, 1, 0, 1, 1, 0, 1, 0, 0)}, 1, 1},
		"no area":            {[]Loop{loopOf(0, 0, 1, 1, 2, 2)}, 0, 0},
		"hole at the border": {[]Loop{rectangle(0, 0, 3, 3), rectangle(0, 1, 1, 1)}, 8, 1},
	} {
		if r := enclosed(t, c.loops...); math.Abs(r.Area()-c.area) > 1e-9 || len(r.Polygons()) != c.polygons {
			t.Errorf("%s: area %v in %d polygons, want %v in %d", name, r.Area(), len(r.Polygons()), c.area, c.polygons)
		}
	}
}

// footprint returns a random region, rounded to float32. Most are cells of a grid, which makes nearly every event degenerate.
// They may be rotated, and have noise of any size.
func footprint(t testing.TB, seed int) Region {
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	var loops []Loop
	switch seed % 4 {
	case 0:
		var l Loop
		for range 3 + rng.IntN(12) {
			l = append(l, Vertex{Point: Point{float64(rng.IntN(8)), float64(rng.IntN(8))}})
		}
		loops = append(loops, l)
	case 1:
		var l Loop
		n, wave, lobes := 3+rng.IntN(60), float64(rng.IntN(3)), float64(rng.IntN(7))
		for i := range n {
			angle := 2 * math.Pi * float64(i) / float64(n)
			l = append(l, Vertex{Point: Point{4 + wave*math.Cos(lobes*angle), 0}.rotate(angle)})
		}
		loops = append(loops, l)
	default:
		for i := range 49 {
			if rng.IntN(10) < 7 {
				loops = append(loops, rectangle(float64(i%7), float64(i/7), 1, 1))
			}
		}
	}
	loops = enclosed(t, loops...).Loops
	angle, noise := float64(rng.IntN(2))*rng.Float64(), float64(rng.IntN(2))*math.Pow(10, -1-6*rng.Float64())
	for _, l := range loops {
		for i := range l {
			p := l[i].rotate(angle).Add(Point{rng.Float64(), rng.Float64()}.Scale(noise))
			l[i].Point = Point{float64(float32(p.X)), float64(float32(p.Y))}
		}
	}
	r, err := resolve(budget, loops, Tolerance(10), positive)
	if err != nil {
		t.Fatal(seed, err)
	}
	return r
}

func (r Region) distance(p Point) float64 {
	least := math.Inf(1)
	for _, l := range r.Loops {
		for i, a := range l {
			along := l.after(i).Sub(a.Point)
			least = min(least, p.Sub(a.Add(along.Scale(min(max(p.Sub(a.Point).Dot(along)/along.Dot(along), 0), 1)))).Length())
		}
	}
	return least
}

func TestSkeletonFacesTileTheRegionAtOneSlope(t *testing.T) {
	for seed := range *cases {
		r := footprint(t, seed)
		for _, distance := range []float64{0.2, 0.5, 1, math.Inf(1)} {
			s, err := r.Inset(budget, distance)
			if err != nil {
				t.Errorf("seed %d, distance %v: %v", seed, distance, err)
				continue
			}
			area, worst := Region{Loops: s.loops(s.Core, false)}.Area(), 0.0
			for _, f := range s.Faces {
				area += math.Abs(s.loops([][]int32{f.Loop}, false)[0].Area())
				for _, i := range f.Loop {
					n, from := s.Nodes[i], s.Nodes[f.From].Point
					if worst = max(worst, n.Distance-r.distance(n.Point)); s.Nodes[f.To].Sub(from).Length() > 0 {
						worst = max(worst, math.Abs(s.Nodes[f.To].Sub(from).unit().Cross(n.Sub(from))-n.Distance))
					}
				}
			}
			if math.Abs(area-r.Area()) > 1e-3 || worst > 1e-3 || distance > 9 && len(s.Core) > 0 {
				t.Errorf("seed %d, distance %v: area %v of %v, heights off by %v, %d loops left", seed, distance, area, r.Area(), worst, len(s.Core))
			}
		}
	}
}

func TestRoundOffsetHoldsThePointsWithinItsDistance(t *testing.T) {
	for seed := range *cases / 2 {
		r, rng := footprint(t, seed), rand.New(rand.NewPCG(uint64(seed), 2))
		for _, distance := range []float64{-1, -0.5, -0.2, 0.2, 0.5, 3} {
			grown, err := r.Offset(budget, distance, Round)
			if err != nil {
				t.Errorf("seed %d, distance %v: %v", seed, distance, err)
				continue
			}
			for range 60 {
				p := Point{rng.Float64()*14 - 5, rng.Float64()*14 - 5}
				signed := r.distance(p)
				if r.covers(p) {
					signed = -signed
				}
				if math.Abs(signed-distance) > 0.003*math.Abs(distance) && grown.covers(p) != (signed < distance) {
					t.Errorf("seed %d, distance %v: %v at distance %v is on the wrong side", seed, distance, p, signed)
					break
				}
			}
		}
	}
}

func BenchmarkOffsetOfACoastline(b *testing.B) {
	l := make(Loop, 20000)
	for i := range l {
		angle := 2 * math.Pi * float64(i) / float64(len(l))
		l[i].Point = Point{100 + 10*math.Sin(7*angle) + math.Sin(300*angle), 0}.rotate(angle)
	}
	r := enclosed(b, l)
	for b.Loop() {
		if _, err := r.Offset(budget, -5, Round); err != nil {
			b.Fatal(err)
		}
	}
}
