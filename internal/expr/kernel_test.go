package expr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

func compile(t testing.TB, scope names, attributes map[string]Type, texts ...string) *Kernel {
	t.Helper()
	var outputs []*Expr
	for _, text := range texts {
		outputs = append(outputs, scope.must(t, text))
	}
	k, err := Compile(attributes, outputs...)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func shaderOf(k *Kernel) string {
	return Helpers("tables", k) + k.WGSL(Bindings{
		Load:    func(input int) string { return fmt.Sprint("in", input) },
		Store:   func(output int, value string) string { return fmt.Sprintf("out%d = %s;", output, value) },
		Uniform: func(word int) string { return fmt.Sprint("u", word) },
	})
}

func TestConvert(t *testing.T) {
	scope := names{"open": Slot(0, Unknown, diag.Span{})}
	for _, c := range []struct {
		text string
		to   Type // Unknown stands for a colour
		want Value
	}{
		{"-1.5", Int, IntValue(-2)}, {"true", Float, FloatValue(1)}, {"0.1", Bool, BoolValue(true)}, {"2", Vec3, VectorValue(2, 2, 2)},
		{"2", Unknown, VectorValue(2, 2, 2, 1)}, {"[1, 2, 3]", Unknown, VectorValue(1, 2, 3, 1)},
		{"[1, 2]", Vec3, Value{}}, {"[1, 2]", Unknown, Value{}}, {"'a'", Float, Value{}}, {"1", Geometry, Value{}},
	} {
		for _, first := range []string{c.text, "open"} {
			e, err := Convert(scope.must(t, first), c.to, diag.Span{})
			if c.to == Unknown {
				e, err = ConvertColor(e, diag.Span{})
			}
			if err == nil {
				e, err = Substitute(e, UsesSlot, func(*Expr) (*Expr, error) { return scope.parse(c.text) })
			}
			if (err != nil) != (c.want == Value{}) || err == nil && e.Value != c.want {
				t.Errorf("%s, given as %s, to %s: got %+v, %v", c.text, first, c.to, e, err)
			}
		}
	}
}

func TestSlotsAreCheckedAndFoldedOnceFilled(t *testing.T) {
	known := fixtures()
	order := []string{"corners", "empty", "gradient", "mode", "size"}
	open := names{}
	for i, name := range order {
		open[name] = Slot(i, Unknown, diag.Span{})
	}
	e, err := Substitute(open.must(t, "at(mode == 'fast' ? corners : empty, @mass * size.y, 1) + sample(gradient, 0).z"), UsesSlot,
		func(leaf *Expr) (*Expr, error) { return known[order[leaf.Index]], nil })
	if err != nil || e.Kind != KindUniform || e.Value != FloatValue(42) {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestWithoutElement(t *testing.T) {
	scope := fixtures()
	e, err := WithoutElement(scope.must(t, "rand(3) + at(corners, @mass, 0)"))
	if want := scope.must(t, "rand(3, 0) + 10"); err != nil || e.Value != want.Value {
		t.Errorf("got %+v, %v, want %v", e, err, want.Value)
	}
	if _, err := WithoutElement(scope.must(t, "rand(3) + @id")); err == nil || !strings.Contains(err.Error(), "test:1:11") {
		t.Errorf("a real @id gave %v", err)
	}
}

func TestAnElementsOwnTimeStaysOutOfOtherGeometry(t *testing.T) {
	scope := fixtures()
	e, err := Substitute(scope.must(t, "$time + at(corners, $time, 0)"), UsesClock, func(*Expr) (*Expr, error) { return scope.parse("@age") })
	if want := scope.must(t, "@age + at(corners, $time, 0)"); err != nil || e.Key != want.Key {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestASliderNeverChangesTheKernel(t *testing.T) {
	build := func(a, b float32, interpolation Interpolation) *Kernel {
		scope := names{"a": Uniform(FloatValue(a)), "b": Uniform(FloatValue(b)), "ramp": rampLeaf(Float, interpolation, false)}
		return compile(t, scope, map[string]Type{"secret": Float}, "(a > 1 ? @secret * a : pow(@secret, b)) + sample(ramp, @secret) * sin(b * $time)")
	}
	first := build(2, 3, Linear)
	for _, other := range []*Kernel{build(1, 1, Step), build(0, 2, Smooth)} {
		if other.Key != first.Key || shaderOf(other) != shaderOf(first) || other.TablesKey == first.TablesKey {
			t.Errorf("the kernels differ, or their tables do not:\n%s\n%s", shaderOf(first), shaderOf(other))
		}
	}
	for _, unwanted := range []string{"secret", "sin(", "noise_", "expr_atan2"} {
		if strings.Contains(shaderOf(first), unwanted) {
			t.Errorf("%q is in\n%s", unwanted, shaderOf(first))
		}
	}
}

func TestCommonPartsAreComputedOnce(t *testing.T) {
	k := compile(t, names{}, map[string]Type{"P": Vec3}, "length(@P) + 1", "normalize(@P)")
	if n := strings.Count(shaderOf(k), "sqrt("); n != 1 {
		t.Errorf("%d square roots in\n%s", n, shaderOf(k))
	}
}

func TestMachineWorksInPlaceWithoutAllocating(t *testing.T) {
	const n = 1300
	k := compile(t, names{}, map[string]Type{"a": Float, "b": Vec2}, "@a + @index * $time", "[@b.y, @a]", "@count")
	a, x, y, count := make([]float32, n), make([]float32, n), make([]float32, n), make([]int32, n)
	m, views := NewMachine(k), []View{Planar(a), Planar(x, y), PlanarInts(count)}
	allocations := testing.AllocsPerRun(3, func() {
		for i := range n {
			a[i], x[i], y[i] = 1, 2, 3
		}
		m.Load(k)
		m.Set(Clock{Time: 2}, n)
		m.Run(1, 5, views[:2], views)
		m.Run(5, n, views[:2], views)
	})
	if allocations != 0 || a[0] != 1 || x[0] != 2 {
		t.Errorf("%v allocations, and element 0 became %v, %v", allocations, a[0], x[0])
	}
	for i := 1; i < n; i++ {
		if a[i] != float32(1+2*i) || x[i] != 3 || y[i] != 1 || count[i] != n {
			t.Fatalf("element %d is %v, %v, %v, %v", i, a[i], x[i], y[i], count[i])
		}
	}
}

func TestEvaluate(t *testing.T) {
	const n = 3*evaluateGrain + 5
	scope, g := names{}, geometry.Points(make([]vec.Vec3, n)).With("color", geometry.ColumnOf(make([]vec.Vec3, n)))
	columns, err := Evaluate(t.Context(), g, scope.must(t, "@id * 2"), scope.must(t, "@P"), scope.must(t, "@scale + @P"), scope.must(t, "@color"))
	if err != nil {
		t.Fatal(err)
	}
	if &columns[1].Floats[0] != &g.Positions()[0][0] {
		t.Error("a bare attribute was copied")
	}
	for i := range n {
		if columns[0].Ints[i] != int32(2*i) || columns[2].Vec3s()[i] != (vec.Vec3{1, 1, 1}) || columns[3].Vec4s()[i] != (vec.Vec4{3: 1}) {
			t.Fatalf("element %d is wrong", i)
		}
	}
	if empty := scope.evaluate(t, geometry.Points(nil), "@P * 2"); empty.Type != geometry.Vec3 || empty.Len() != 0 {
		t.Errorf("no points gave %+v", empty)
	}
	if got := Attributes(fixtures().must(t, "rand(0) + @P.x + at(corners, @mass, @j)")); !slices.Equal(got, []string{"P", "id", "j"}) {
		t.Errorf("it reads %v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Evaluate(ctx, g, scope.must(t, "@id")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}

func BenchmarkMillionPoints(b *testing.B) {
	points := make([]vec.Vec3, 1_000_000)
	for i := range points {
		points[i] = vec.Vec3{float32(i%1000) / 10, 0, float32(i/1000) / 10}
	}
	scope, g := fixtures(), geometry.Points(points)
	for _, c := range [][2]string{
		{"fbm", "@P + [0, 10 * fbm(@P * 0.05 + 3, 5), 0]"}, {"arithmetic", "normalize(@P * 2 + size)"}, {"rand", "rand(0)"},
		{"sphere", "randSphere(0)"}, {"sin", "sin(@P.x)"}, {"exp", "exp(-@P.x / 10)"}, {"pow", "pow(@P.x, 1.7)"}, {"ramp", "sample(gradient, @P.x / 100)"},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				scope.evaluate(b, g, c[1])
			}
		})
	}
}

// BenchmarkParticleStep moves 100,000 particles under gravity and drag, and bounces them off a floor.
func BenchmarkParticleStep(b *testing.B) {
	const n = 100_000
	scope := names{"gravity": Uniform(VectorValue(0, -9.8, 0))}
	scope["v"] = scope.must(b, "@v * exp(-0.3 * $dt) + gravity * $dt")
	scope["p"] = scope.must(b, "@P + v * $dt")
	k := compile(b, scope, map[string]Type{"P": Vec3, "v": Vec3, "age": Float},
		"p.y < 0 ? p * [1, -0.5, 1] : p", "p.y < 0 ? v * [1, -0.5, 1] : v", "@age + $dt")
	column := func() []float32 { return slices.Repeat([]float32{1}, n) }
	views := []View{Planar(column(), column(), column()), Planar(column(), column(), column()), Planar(column())}
	m := NewMachine(k)
	for b.Loop() {
		m.Set(Clock{Dt: 1.0 / 60}, n)
		m.Run(0, n, views, views)
	}
}
