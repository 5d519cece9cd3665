package expr

import (
	"math"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
)

func mean(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x)
	}
	return sum / float64(len(values))
}

func TestRandomMoments(t *testing.T) {
	g := geometry.Geometry{Count: 50_000}
	for text, want := range map[string]float64{
		"rand(0)": 0.5, "pow(rand(0), 2)": 1.0 / 3, "rand(0) >= 0 && rand(0) < 1": 1, "rand() < 0.1": 0.1, "rand(@id, 0)": 0.5,
		"randNormal(0)": 0, "abs(randNormal(0)) < 1": 0.6827,
		"length(randSphere(0))": 1, "randSphere(0).x > 0.5": 0.25, "randSphere(0).z > 0.5": 0.25,
		"length(randBall(0)) < 0.5": 0.125, "length(randDisc(0)) < 0.5": 0.25, "randDisc(0).y": 0,
		"length(randCone(0, [1, 2, -3], 1))": 1, "dot(randCone(0, [0, 3, -4], 1), [0, 0.6, -0.8])": (1 + math.Cos(1)) / 2,
		"randCone(0, 0.3).y >= cos(0.3001)": 1, "randCone([1, 0, 0], 0.5).y": 0, "length(randCone(0, 1e-4).xz) * 1e4": 2.0 / 3,
	} {
		if got := mean(names{}.evaluate(t, g, "float("+text+")").Floats); math.Abs(got-want) > 0.01 {
			t.Errorf("the mean of %s is %.4f, want %.4f", text, got, want)
		}
	}
}

func TestRandomStreamsAreUnrelated(t *testing.T) {
	g := geometry.Geometry{Count: 10_000}
	var streams [][]float32
	for seed := range int32(3) {
		for _, text := range []string{"rand(0)", "rand(1)", "rand(2)", "rand(0, @id + 1)", "rand(0, @id + 0.5)", "randVector(0).x", "randVector(0).y", "randVector(1).x"} {
			streams = append(streams, names{"seed": Uniform(IntValue(seed))}.evaluate(t, g, text+" - 0.5").Floats)
		}
	}
	products := make([]float32, g.Count)
	for i, a := range streams {
		for j, b := range streams[:i] {
			for k := range products {
				products[k] = a[k] * b[k]
			}
			if correlation := 12 * mean(products); math.Abs(correlation) > 0.05 {
				t.Errorf("streams %d and %d correlate by %.3f", i, j, correlation)
			}
		}
	}
}

func TestRandFollowsTheID(t *testing.T) {
	plain := names{}.evaluate(t, geometry.Geometry{Count: 3}, "rand(4)").Floats
	g := geometry.Geometry{Count: 2}.With("id", geometry.Column{Type: geometry.Int, Ints: []int32{1, 2}})
	for _, text := range []string{"rand(4)", "rand(4, @id)", "rand(4.5, @index + 1.0)"} {
		if got := (names{}).evaluate(t, g, text).Floats; !slices.Equal(got, plain[1:]) {
			t.Errorf("%s = %v, want %v", text, got, plain[1:])
		}
	}
}

func TestAnOpenSeedIsSaltedAsAKnownOneIs(t *testing.T) {
	open, err := Salted(OpenSeed(), 77)
	if err != nil {
		t.Fatal(err)
	}
	kernel, err := Compile(nil, open)
	if err != nil {
		t.Fatal(err)
	}
	machine, got := NewMachine(kernel), []int32{0}
	for _, seed := range []int32{0, 5, -9} {
		machine.Set(Clock{Seed: seed}, 1)
		machine.Run(0, 1, nil, []View{PlanarInts(got)})
		if known, _ := Salted(Uniform(IntValue(seed)), 77); got[0] != known.Value.I {
			t.Errorf("seed %d gives %d, but %d when it is known", seed, got[0], known.Value.I)
		}
	}
}
