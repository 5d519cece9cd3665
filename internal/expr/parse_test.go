package expr

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
)

func TestConstants(t *testing.T) {
	for text, want := range map[string]Value{
		"1 + 2 * 3 - 4 - 1": IntValue(2), "6 / 4": FloatValue(1.5), "1 << 2 + 1": IntValue(8), "6 & 1 == 0": BoolValue(true),
		"true || false && false": BoolValue(true), "1 < 2 == 2 < 3": BoolValue(true), "0 ? 1 : 0 ? 2 : 3": IntValue(3), "true ? 1 : 2.5": FloatValue(1),
		"0xffu": IntValue(255), "0xffffffff": IntValue(-1), "0x1f": IntValue(31), "0x1e+1": IntValue(31), "7i": IntValue(7), "-2147483648": IntValue(math.MinInt32),
		"2f": FloatValue(2), "1.h": FloatValue(1), ".5e+1": FloatValue(5), "1e-1": FloatValue(0.1), "0x1.8p1f": FloatValue(3), "0x.8": FloatValue(0.5),
		"3000000000": FloatValue(3e9), "2 - -1": IntValue(3), "pi": FloatValue(math.Pi), "\t1\r\n+ 1 ": IntValue(2),
		"vec3()": VectorValue(0, 0, 0), "vec4f([1, 2], true, 4,).wzyx.rg": VectorValue(4, 1), "size.zx": VectorValue(3, 1), "$size[1]": FloatValue(2),
		"mode == 'fast'": BoolValue(true), `$mode != "fast"`: BoolValue(false), "(1 ? 'a' : 'b') == 'a'": BoolValue(true),
		"count(mode == 'slow' ? corners : sim.hits)": IntValue(9), "at(corners, @P, 2).y": FloatValue(3),
	} {
		if got, ok := fixtures().must(t, text).Constant(); !ok || got != want {
			t.Errorf("%s = %+v, want %+v", text, got, want)
		}
	}
}

func TestErrorsAreLocatedAndHelpful(t *testing.T) {
	scope := fixtures()
	g := scope["corners"].Object.(geometry.Geometry)
	for _, c := range []struct{ text, at, says string }{
		{"", "", "expected a value"},
		{"(1 + 2", "", `expected ")"`},
		{"1 2", "2", "expected an operator"},
		{"@P.x = 2", "=", `compare with "=="`},
		{"2 ** 3", "**", "pow(x, y)"},
		{"@u ^ 2", "^", "pow(x, y)"},
		{"1 + é§", "é", "unknown name"},
		{"'open", "'open", "no closing quote"},
		{"1 + @", "@", "expected a name"},
		{"2x", "2x", "not a number"},
		{"1.2.3", ".3", "expected an operator"},
		{"1e39", "1e39", "32-bit float"},
		{"0x100000000", "0x100000000", "32-bit int"},
		{"1 + normalise(@P)", "normalise", `did you mean "normalize"?`},
		{"lerp(0, 1, 2)", "lerp", `did you mean "mix"?`},
		{"modf(@u) + 1", "modf", ".fract or .whole"},
		{"frexp(@u).whole", "frexp", ".fract or .exp"},
		{"frexp(1, 2).exp", "frexp", "it is frexp(x: F).exp W"},
		{"mat2x2f(1, 0, 0, 1)", "mat2x2f", "no matrices"},
		{"@P > 0 & @P < 1", "&", "does not apply to int and vec3"},
		{"1 + @mas", "@mas", `did you mean "mass"?`},
		{"@weight", "@weight", "these elements have P and mass"},
		{"at(empty, @mass, 0)", "@mass", "unknown attribute"},
		{"@P + @uv", "+", `"+" does not apply to vec3 and vec2`},
		{"cross(@P)", "cross", "it is cross(a: vec3, b: vec3) vec3"},
		{"rand(@P)", "rand", "rand cannot take (vec3)"},
		{"perlin(@color)", "perlin", "cannot take (vec4)"},
		{"@mass.x", "x", `a float has no part "x"`},
		{"@uv.xz", "xz", "letters of xy"},
		{"@P.xg", "xg", "no part"},
		{"@P[3]", "[3]", "no component 3"},
		{"vec3(1, 2)", "vec3", "needs 3 numbers, but has 2"},
		{"vec3(@mass, 2)", "vec3", "needs 3 numbers, but has 2"},
		{"[1, 2, 3, 4, 5]", "[1, 2, 3, 4, 5]", "not 5"},
		{"@P > 0 ? 1 : 2", "?", "all(…) or any(…)"},
		{"corners + 1", "+", "geometry and int"},
		{"1 ? corners : 2", "?", "cannot choose between geometry and an int"},
		{"count(@u > 0 ? corners : empty)", "?", "the same for every element"},
		{"'text'", "'text'", "expected a number or a vector"},
		{"$time", "$time", "depends on the time"},
	} {
		e, err := scope.parse(c.text)
		if err == nil {
			_, err = Evaluate(t.Context(), g, e)
		}
		d, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok || d.Line != 1 {
			t.Errorf("%s: got %v, want a located error", c.text, err)
			continue
		}
		if at := string([]rune(c.text)[d.Column-1:][:d.Length]); at != c.at || !strings.Contains(d.Error(), c.says) {
			t.Errorf("want %q at %q, got\n%v", c.says, c.at, d)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	for _, wrap := range [][2]string{{"(", ")"}, {"sin(", ")"}, {"[", "]"}, {"!", ""}, {"0 ? 0 : ", ""}} {
		nest := func(depth int) string { return strings.Repeat(wrap[0], depth) + "@u" + strings.Repeat(wrap[1], depth) }
		names{}.must(t, nest(maxNesting))
		for _, depth := range []int{maxNesting + 1, 100_000} {
			if _, err := (names{}).parse(nest(depth)); err == nil || !strings.Contains(err.Error(), "nesting limit of 200") {
				t.Errorf("%d of %q: %v", depth, wrap[0], err)
			}
		}
	}
}

func TestALongSumIsNotNesting(t *testing.T) {
	g := geometry.Geometry{Count: 3}.With("k", floatColumn(0, 1, 2))
	if got := (names{}).evaluate(t, g, "@k"+strings.Repeat("+1", 100_000)).Floats; got[2] != 100_002 {
		t.Errorf("got %v", got)
	}
}

func TestARunOfOperationsHasALimit(t *testing.T) {
	longest := names{}.must(t, "@u + 1 + 2 * 3 + 4")
	if longest.depth != 3 {
		t.Errorf("three sums are %d deep", longest.depth)
	}
	longest.depth = maxDepth
	if _, err := Call("-", diag.Span{}, longest); err == nil || !strings.Contains(err.Error(), "limit of 500000 operations") {
		t.Errorf("one more gives %v", err)
	}
}

func TestSharedPartsAreWalkedOnce(t *testing.T) {
	b, e := Builder{}, Slot(0, Unknown, diag.Span{})
	for range 1000 {
		e = b.Call("max", e, b.Add(e, b.Float(1)))
	}
	e = b.Keep(Substitute(e, UsesSlot, func(*Expr) (*Expr, error) { return b.Attr("index"), nil }))
	columns, err := Evaluate(t.Context(), geometry.Geometry{Count: 2}, e)
	if err != nil || b.Err != nil || columns[0].Floats[1] != 1001 {
		t.Fatal(columns, err, b.Err)
	}
}

// TestAnyCallGivesAResultOrAnError tries every function on seeded mixtures of every kind of argument.
func TestAnyCallGivesAResultOrAnError(t *testing.T) {
	scope, random := fixtures(), rand.New(rand.NewPCG(7, 8))
	g := scope["corners"].Object.(geometry.Geometry)
	var pool []*Expr
	for _, text := range strings.Fields("1 -2.5 true @id @u @uv @P @color @mass @mass>1 size corners empty gradient blank mode @u?mode:'' @u?linear:gradient @u?corners:empty") {
		pool = append(pool, scope.must(t, text))
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		for range 150 * len(functions[name]) {
			args := make([]*Expr, random.IntN(len(functions[name][0].params)+2))
			for i := range args {
				args[i] = pool[random.IntN(len(pool))]
			}
			if e, err := Call(name, diag.Span{}, args...); err == nil {
				if columns, err := Evaluate(t.Context(), g, e); err == nil && (columns[0].Len() != g.Count || e.Type != Unknown && Type(columns[0].Type) != e.Type) {
					t.Fatalf("%s promised %s, and gave %+v", name, e.Type, columns[0])
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range closedForms {
		f.Add(form.text)
	}
	_, g := samples(2)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := fixtures().parse(text)
		if err == nil {
			_, err = Evaluate(t.Context(), g, e)
		}
		if d, ok := errors.AsType[*diag.Diagnostic](err); err != nil && !ok {
			t.Errorf("%q: %v is no diagnostic", text, err)
		} else if ok && d.Message == "" {
			t.Errorf("%q: the error is empty", text)
		}
	})
}
