package expr

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/vec"
)

const testShader = `
@group(0) @binding(0) var<storage, read_write> columns: array<u32>;
@group(0) @binding(1) var<storage, read_write> uniforms: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> tables: array<u32>;
%s
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i < %du %s
}`

// onGPU is Evaluate on the device.
func onGPU(t *testing.T, g geometry.Geometry, clock Clock, fields ...*Expr) []geometry.Column {
	t.Helper()
	k, err := Compile(TypesOf(g), fields...)
	if err != nil {
		t.Fatal(err)
	}
	var words []uint32
	place := func(c geometry.Column) (cells []string) {
		for part := range c.Type.Width() {
			cells = append(cells, fmt.Sprintf("columns[%du + i * %du]", len(words)+part, c.Type.Width()))
		}
		words = append(words, wordsOf(c)...)
		return cells
	}
	var loads []string
	for _, input := range k.Inputs {
		column, _ := g.Stored(input.Name)
		bits := [...]string{1: "u32", "vec2u", "vec3u", "vec4u"}[input.Type.Width()]
		loads = append(loads, fmt.Sprintf("bitcast<%s>(%s(%s))", input.Type.WGSL(), bits, strings.Join(place(column), ", ")))
	}
	results, firstOutput := make([]geometry.Column, len(fields)), len(words)
	var stores [][]string
	for i, output := range k.Outputs {
		results[i] = geometry.NewColumn(geometry.Type(output), g.Count)
		stores = append(stores, place(results[i]))
	}
	body := k.WGSL(Bindings{
		Load:    func(input int) string { return loads[input] },
		Uniform: func(word int) string { return fmt.Sprintf("uniforms[%d]", word) },
		Index:   "i32(i)", Count: fmt.Sprint(g.Count, "i"),
		Store: func(output int, value string) (text string) {
			for c, cell := range stores[output] {
				part := ""
				if len(stores[output]) > 1 {
					part = "." + "xyzw"[c:c+1]
				}
				text += fmt.Sprintf("%s = bitcast<u32>(%s%s); ", cell, value, part)
			}
			return text
		},
	})
	m := NewMachine(k)
	m.Set(clock, g.Count)
	const tableBase = 3
	columns := gputest.Buffer(t, words)
	uniforms := gputest.Buffer(t, append(m.AppendUniforms(nil, tableBase), 0, 0, 0, 0))
	tables := gputest.Buffer(t, k.AppendTables(make([]uint32, tableBase)))

	o := gpu.Owner{Device: gputest.Device(t)}
	defer o.Release()
	kernel := o.Kernel(gpu.KernelDesc{
		Label: "test", Source: fmt.Sprintf(testShader, Helpers("tables", k), g.Count, body),
		Entries: slices.Repeat([]gpu.Entry{{Kind: gpu.Storage}}, 3),
	})
	group := o.Group(kernel, columns, uniforms, tables)
	if o.Err != nil {
		t.Fatal(o.Err)
	}
	kernel.Dispatch(g.Count, group.With(nil))
	read := gputest.Read[uint32](t, columns, len(words))[firstOutput:]
	for _, column := range results {
		read = read[copy(wordsOf(column), read):]
	}
	return results
}

func wordsOf(c geometry.Column) []uint32 { return scalar.Cast[uint32](Interleaved(c).Parts[0]) }

// numbers returns one element of a column.
func numbers(c geometry.Column, i int) []float64 {
	if c.Type >= geometry.Int {
		return []float64{float64(c.Ints[i])}
	}
	width := c.Type.Width()
	return widen(c.Floats[i*width : (i+1)*width]...)
}

func widen(values ...float32) (wide []float64) {
	for _, x := range values {
		wide = append(wide, float64(x))
	}
	return wide
}

// near allows a relative error above 1 and an absolute one below it.
func near(got, want []float64, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool {
		return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) && !math.IsInf(b, 0)
	})
}

// A sample is the attributes of one test point.
type sample struct {
	x, y, f float64 // x and y in (−3, 3), f in (0, 1)
	i, j    int32   // i of any size, j small
	p, n    vec.Vec3
	q, r    vec.Quat
}

func samples(count int) ([]sample, geometry.Geometry) {
	random := rand.New(rand.NewPCG(3, 4))
	number := func() float32 { return random.Float32()*6 - 3 }
	point := func() vec.Vec3 { return vec.Vec3{number(), number(), number()} }
	all, g := make([]sample, count), geometry.Geometry{Count: count}
	add := func(name string, floats []float32, ints ...int32) {
		c, _ := g.Stored(name)
		if c.Type = geometry.Type(len(floats)); ints != nil {
			c.Type = geometry.Int
		}
		c.Floats, c.Ints = append(c.Floats, floats...), append(c.Ints, ints...)
		g = g.With(name, c)
	}
	for k := range all {
		x, y, f := number(), number(), random.Float32()
		s := sample{
			float64(x), float64(y), float64(f), int32(random.Uint32()) >> (k % 32), random.Int32N(81) - 40,
			point(), point().Unit(), vec.Euler(point()), vec.Euler(point()),
		}
		all[k] = s
		add("x", []float32{x})
		add("y", []float32{y})
		add("f", []float32{f})
		add("i", nil, s.i)
		add("j", nil, s.j)
		add("P", s.p[:])
		add("N", s.n[:])
		add("q", s.q[:])
		add("r", s.r[:])
	}
	return all, g
}

// expected turns what a closed form returns into numbers.
func expected(value any) []float64 {
	switch v := value.(type) {
	case bool:
		return []float64{float64(BoolValue(v).I)}
	case int:
		return []float64{float64(v)}
	case int32:
		return []float64{float64(v)}
	case float32:
		return widen(v)
	case float64:
		return []float64{v}
	case vec.Vec3:
		return widen(v[:]...)
	case vec.Quat:
		return widen(v[:]...)
	}
	return value.([]float64)
}

func TestEveryFunctionOnBothBackEnds(t *testing.T) {
	const count, together = 203, 24
	all, g := samples(count)
	scope, unused := fixtures(), map[*function]bool{}
	for _, forms := range functions {
		for _, f := range forms {
			unused[f] = true
		}
	}
	for batch := range slices.Chunk(closedForms, together) {
		var fields []*Expr
		for _, form := range batch {
			e, err := Bind(scope.must(t, form.text), TypesOf(g))
			if err != nil {
				t.Fatal(err)
			}
			fields = append(fields, e)
			tickOff(unused, e)
		}
		onCPU, err := Evaluate(t.Context(), g, fields...)
		if err != nil {
			t.Fatal(err)
		}
		device := onGPU(t, g, Clock{}, fields...)
		for k, form := range batch {
			loose, tight := 1e-3, 2e-5
			if onCPU[k].Type >= geometry.Int {
				loose, tight = 0, 0
			}
			for i, s := range all {
				got, gotGPU := numbers(onCPU[k], i), numbers(device[k], i)
				if form.want != nil && !near(got, expected(form.want(s)), tight) {
					t.Errorf("%s = %v, want %v, at %+v", form.text, got, form.want(s), s)
					break
				}
				if !near(gotGPU, got, loose) {
					t.Errorf("%s = %v on the GPU but %v on the CPU, at %+v", form.text, gotGPU, got, s)
					break
				}
			}
		}
	}
	delete(unused, functions["count"][0]) // it folds at once, and is among the edge cases
	delete(unused, &salting)              // no text can call it
	// The tests of the volume nodes and of mesh colliders run these on both back ends.
	for _, name := range []string{"#cell", "#collide", "sampleVolume", "sampleVolume3"} {
		delete(unused, functions[name][0])
	}
	for f := range unused {
		t.Errorf("no test calls %s", f.signature)
	}
}

func tickOff(unused map[*function]bool, e *Expr) {
	if forms := functions[e.Name]; e.Kind == KindOperation && len(forms) == 1 {
		delete(unused, forms[0])
	} else if e.Kind == KindOperation {
		f, _ := resolve(e)
		delete(unused, f)
	}
	for _, arg := range e.Args {
		tickOff(unused, arg)
	}
}

// TestEdgeCases runs each case three ways: folded, and with its zeros and ones read from attributes on each back end.
func TestEdgeCases(t *testing.T) {
	g := geometry.Geometry{Count: 1}.With("f0", floatColumn(0)).With("f1", floatColumn(1)).
		With("i0", geometry.Column{Type: geometry.Int, Ints: []int32{0}}).With("i1", geometry.Column{Type: geometry.Int, Ints: []int32{1}})
	literals := strings.NewReplacer("@f0", "0.0", "@f1", "1.0", "@i0", "0", "@i1", "1")
	scope := fixtures()
	for batch := range slices.Chunk(edgeCases, 4) {
		var fields []*Expr
		for _, c := range batch {
			fields = append(fields, scope.must(t, c.text))
		}
		device := onGPU(t, g, Clock{}, fields...)
		for k, c := range batch {
			folded := scope.must(t, literals.Replace(c.text))
			if _, ok := folded.Constant(); !ok {
				t.Errorf("%s does not fold", c.text)
			}
			ways := map[string]geometry.Column{
				"folded": scope.evaluate(t, g, literals.Replace(c.text)), "on the CPU": scope.evaluate(t, g, c.text), "on the GPU": device[k],
			}
			for way, column := range ways {
				tolerance := 1e-5
				if column.Type >= geometry.Int {
					tolerance = 0
				}
				if got := numbers(column, 0); !near(got, c.want, tolerance) {
					t.Errorf("%s = %v %s, want %v", c.text, got, way, c.want)
				}
			}
		}
	}
}

func TestRandomNumbersAndLiteralsHaveTheSameBitsOnBothBackEnds(t *testing.T) {
	_, g := samples(500)
	for _, text := range []string{
		"vec4(rand(0), rand(@j, @i), rand(1, @P), rand(2, floor(@x)))", "randVector(3)",
		"vec4(0.1, 1e-30, 3.4028235e38, 16777217.0)", "vec4(-0.0, 1.17549435e-38, 0.333333343, pi)",
	} {
		if want, got := (names{}).evaluate(t, g, text), onGPU(t, g, Clock{}, names{}.must(t, text))[0]; !slices.Equal(wordsOf(got), wordsOf(want)) {
			t.Errorf("%s: the GPU gives %v, the CPU %v", text, got.Floats[:8], want.Floats[:8])
		}
	}
}

func TestClockAndUniformsReachTheGPU(t *testing.T) {
	clock := Clock{Time: 2, LoopTime: 0.5, Dt: 0.25, LoopIndex: -3, Origin: vec.Vec3{7, 8, 9}}
	scope, g := fixtures(), geometry.Geometry{Count: 3}
	got := onGPU(t, g, clock, scope.must(t, "vec4($origin + size * @index, $time * $dt + $loopTime + @count)"),
		scope.must(t, "$loopIndex * @index"), scope.must(t, "at(corners, @mass * $time, @index)"))
	for k, want := range [][]float64{{9, 12, 15, 4}, {-6}, {60}} {
		if !near(numbers(got[k], 2), want, 0) {
			t.Errorf("output %d is %v, want %v", k, numbers(got[k], 2), want)
		}
	}
}

func TestNearestAgreesWithBruteForceOnBothBackEnds(t *testing.T) {
	_, g := samples(300)
	random := rand.New(rand.NewPCG(5, 6))
	for _, count := range []int{1, 8, 9, 17, 3000, 20000} {
		// On a coarse lattice the distances are exact, and many are equal. The largest cloud heaps up.
		cloud := make([]vec.Vec3, count)
		for i := range cloud {
			cloud[i] = vec.Vec3{float32(random.IntN(21) - 10), float32(random.IntN(21) - 10), float32(random.IntN(5))}
		}
		scope := names{"cloud": geometryLeaf("cloud", geometry.Points(cloud))}
		queries, want := scope.evaluate(t, g, "round(@P * 8) / 2"), make([]int32, g.Count)
		for i, p := range queries.Vec3s() {
			for k, other := range cloud {
				if best := cloud[want[i]].Sub(p); other.Sub(p).Dot(other.Sub(p)) < best.Dot(best) {
					want[i] = int32(k)
				}
			}
		}
		const text = "nearest(cloud, round(@P * 8) / 2)"
		if !slices.Equal(scope.evaluate(t, g, text).Ints, want) {
			t.Errorf("%d points: the CPU differs from brute force", count)
		}
		if !slices.Equal(onGPU(t, g, Clock{}, scope.must(t, text))[0].Ints, want) {
			t.Errorf("%d points: the GPU differs from brute force", count)
		}
	}
}
