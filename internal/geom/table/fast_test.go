package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

func TestVectorBlendsHaveTheBitsOfThePlainOnes(t *testing.T) {
	const points = 50
	random := rand.New(rand.NewPCG(1, 2))
	mixes := make([]Mix, 333)
	for i := range mixes {
		mixes[i] = Mix{random.Int32N(points), random.Int32N(points), random.Int32N(points), random.Float32(), random.Float32()}
	}
	for width := 1; width <= 4; width++ {
		in := make([]float32, points*width)
		for i := range in {
			in[i] = float32(random.NormFloat64())
		}
		want, got := make([]float32, len(mixes)*width), make([]float32, len(mixes)*width)
		blendFloats(want, in, mixes, width)
		if done := blendVectors(got, in, mixes, width) * width; !slices.Equal(want[:done], got[:done]) {
			t.Errorf("width %d differs", width)
		}
		for _, stray := range []int32{-1, points} {
			if blendVectors(got, in, []Mix{{C: stray}}, width) != 0 {
				t.Errorf("width %d reads point %d", width, stray)
			}
		}
	}
}

func TestBundledColumnsHaveTheBitsOfThePlainOnes(t *testing.T) {
	const points = 50
	random := rand.New(rand.NewPCG(3, 4))
	types := []geometry.Type{geometry.Float, geometry.Vec2, geometry.Vec3, geometry.Vec4}
	for trial := range 60 {
		mixes := make([]Mix, []int{257, 514, 1000, Grain + 2, 2*Grain + 77}[trial%5])
		for i := range mixes {
			mixes[i] = Mix{random.Int32N(points), random.Int32N(points), random.Int32N(points), random.Float32(), random.Float32()}
		}
		g := geometry.Geometry{Count: points}
		for k := range 2 + random.IntN(5) {
			c := geometry.Column{Type: types[random.IntN(len(types))]}
			for range points * c.Type.Width() {
				c.Floats = append(c.Floats, float32(random.NormFloat64()))
			}
			g = g.With(fmt.Sprint("column", k), c)
		}
		out := Blend(g, len(mixes), 1, func(start int, part []Mix) { copy(part, mixes[start:]) })
		for k, a := range g.Attributes {
			want := make([]float32, len(mixes)*a.Type.Width())
			if blendFloats(want, a.Floats, mixes, a.Type.Width()); !slices.Equal(out.Attributes[k].Floats, want) {
				t.Errorf("trial %d: %s differs", trial, a.Name)
			}
		}
	}
}

func TestNormalsAreRestoredAlikeInAnyNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	normals, mixes, first := make([]vec.Vec3, 203), make([]Mix, 203), []vec.Vec3{{0, 0, 1}}
	for i := range normals {
		if normals[i] = (vec.Vec3{0, 1, 0}); i >= 20 {
			normals[i] = vec.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
		}
	}
	normals[150] = vec.Vec3{1e-11, 0, 0}
	together := slices.Clone(normals)
	restoreLength(together, first, mixes)
	for i, got := range together {
		restoreLength(normals[i:], first, mixes[:1]) // One normal is too few for the vector kernel.
		if got != normals[i] || math.Abs(float64(got.Length()-1)) > 1e-6 {
			t.Errorf("normal %d is %v among others, and %v alone", i, got, normals[i])
		}
	}
}
