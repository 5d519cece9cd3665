package scalar

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSeriesAreWithinOnePlaceOfPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := []float32{0, 1, -149, 128, 1e-30, math.Pi / 2, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())}
	for range 20_000 {
		inputs = append(inputs, float32(random.NormFloat64()*math.Pow(10, random.Float64()*8-2)))
	}
	for _, x := range inputs {
		check := func(name string, got float32, exact, floor float64) {
			want := float32(exact)
			if got != want && math.Nextafter32(got, want) != want && !(math.Abs(float64(got)-exact) < floor) &&
				(!math.IsNaN(exact) || !math.IsNaN(float64(got))) {
				t.Fatalf("%s(%g) = %g, want %g", name, x, got, want)
			}
		}
		wide := float64(x)
		// Dividing by π loses a 64-bit place of the angle, which shows only beside a zero.
		floor := (1 + math.Abs(wide)) * 0x1p-51
		check("sin", sin(x), math.Sin(wide), floor)
		check("cos", cos(x), math.Cos(wide), floor)
		check("exp", exp(x), math.Exp(wide), 0)
		check("exp2", exp2(wide), math.Exp2(wide), 0)
		check("log", log(x), math.Log(wide), 0)
		check("log2", log2(x), math.Log2(wide), 0)
		check("pow of", pow(x, 2.5), math.Pow(wide, 2.5), 0)
		check("pow to", pow(0.75, x), math.Pow(0.75, wide), 0)
	}
	if sin(math.Pi/2) != 1 || cos(0) != 1 || cos(math.Pi) != -1 || exp(0) != 1 || exp2(10) != 1024 || pow(9, 0.5) != 3 || pow(10, 7) != 1e7 || log2(8) != 3 || log(1) != 0 {
		t.Error("a value that should be exact is not")
	}
}
