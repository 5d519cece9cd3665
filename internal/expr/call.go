package expr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/headroom"
)

// convertPrefix and a type's name, or "color", name the operation that Convert leaves behind.
const convertPrefix = "as "

// Call applies a function or an operator ("+", "?:", ".xy", "[]", "vec3") to arguments. It checks the types as far as they are
// known, and folds constants: to a literal if all are literals, otherwise to a uniform.
// A random function takes all of its arguments, and then an Int such as Scope.RandomKey gives.
func Call(name string, at diag.Span, args ...*Expr) (*Expr, error) {
	if slices.Contains(args, nil) {
		return nil, at.Errorf("%q is missing an argument", name)
	}
	if target, ok := strings.CutPrefix(name, convertPrefix); ok && len(args) == 1 {
		if target == "color" {
			return ConvertColor(args[0], at)
		}
		return Convert(args[0], typeNamed(target), at)
	}
	if e, done, err := callOnObjects(name, at, args); done {
		return e, err
	}
	e := &Expr{Kind: KindOperation, Name: name, Args: slices.Clone(args), Span: at}
	var err error
	if e.Type, err = checkCall(e); err != nil {
		return nil, err
	}
	return fold(seal(e))
}

func checkCall(e *Expr) (Type, error) {
	if strings.HasPrefix(e.Name, ".") {
		return checkSwizzle(e)
	}
	forms := functions[e.Name]
	if forms == nil {
		return Unknown, unknownFunction(e.Name, e.Span)
	}
	if check := forms[0].check; check != nil {
		return check(e)
	}
	f, letter := resolve(e)
	if f == nil {
		return Unknown, mismatch(e.Name, e.Span, visible(e))
	}
	return typeOf(f.result, letter), nil
}

// resolve returns the first form of a function that takes e's arguments.
func resolve(e *Expr) (f *function, letter Type) {
	for _, f := range e.forms() {
		if letter, ok := f.match(e.Args); ok {
			return f, letter
		}
	}
	return nil, Unknown
}

// visible returns the arguments that the user wrote.
func visible(e *Expr) []*Expr {
	if !functions[e.Name][0].random || len(e.Args) == 0 {
		return e.Args
	}
	return slices.DeleteFunc(slices.Clone(e.Args[:len(e.Args)-1]), isImplicitID)
}

// maxDepth bounds a chain of operations that each take the previous result, because the walks over an expression recurse.
const maxDepth = 500_000

// levelBytes is about the stack that such a walk takes for each operation.
const levelBytes = 1 << 10

func withinDepth(e *Expr) (*Expr, error) {
	if e.depth > maxDepth {
		return nil, e.Span.Errorf("this expression is over the limit of %d operations in a row, counting those of the fields that it names", maxDepth).
			Hintf("store a part of it with attribute.set")
	}
	if e.depth > 0 && e.depth%(1<<12) == 0 {
		if err := headroom.ForHeap(int64(e.depth) * levelBytes); err != nil {
			return nil, e.Span.Errorf("%w", err)
		}
	}
	return e, nil
}

// fold replaces an operation that depends on nothing by its value.
func fold(e *Expr) (*Expr, error) {
	if e.Uses != 0 || !e.Type.Numeric() {
		return withinDepth(e)
	}
	l := newLowerer(nil)
	l.Eager = true
	result := l.lower(e)
	if l.err != nil {
		return nil, l.err
	}
	kind := KindLiteral
	if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Kind != KindLiteral }) {
		kind = KindUniform
	}
	return constant(kind, l.known(result, e.Type), e.Span), nil
}

func constant(kind Kind, v Value, at diag.Span) *Expr {
	return seal(&Expr{Kind: kind, Type: v.Type, Value: v, Span: at})
}

// callOnObjects handles the operators that apply to text, geometry and the like, once it is known which they are.
func callOnObjects(name string, at diag.Span, args []*Expr) (e *Expr, done bool, err error) {
	isObject := func(e *Expr) bool { return e.Type > Bool }
	alike := func(a, b *Expr) bool { return a.Type == b.Type || a.Type == Unknown || b.Type == Unknown }
	pending := func(t Type) (*Expr, bool, error) {
		e, err := withinDepth(seal(&Expr{Kind: KindOperation, Type: t, Name: name, Args: slices.Clone(args), Span: at}))
		return e, true, err
	}
	switch {
	case name == "?:" && len(args) == 3 && (isObject(args[1]) || isObject(args[2])):
		if !alike(args[1], args[2]) {
			return nil, true, at.Errorf("cannot choose between %s and %s", args[1].Type.phrase(), args[2].Type.phrase())
		}
		condition, err := Convert(args[0], Bool, at)
		if err != nil {
			return nil, true, err
		}
		t := max(args[1].Type, args[2].Type)
		if v, ok := condition.Constant(); ok {
			e, err = Convert(args[2-v.I], t, at)
			return e, true, err
		}
		return pending(t)
	case (name == "==" || name == "!=") && len(args) == 2 && max(args[0].Type, args[1].Type) == Text && alike(args[0], args[1]):
		if args[0].Kind != KindObject || args[1].Kind != KindObject {
			return pending(Bool)
		}
		return constant(KindUniform, BoolValue((args[0].Object == args[1].Object) == (name == "==")), at), true, nil
	}
	return nil, false, nil
}

// Convert returns e as type t, as a port takes it: an int or bool promotes to float, a float is floored to an int,
// a number is true unless zero, and a scalar broadcasts. If e's type is Unknown, the check waits until it is known.
// Converting to Unknown changes nothing.
func Convert(e *Expr, t Type, at diag.Span) (*Expr, error) {
	if t == Unknown || e.Type == t {
		return e, nil
	}
	if e.Type != Unknown && !convertible(e.Type, t) {
		d := at.Errorf("expected %s, found %s", t.phrase(), e.Type.phrase())
		switch {
		case e.Type.vector() && t == Bool:
			d = d.Hintf("use all(…) or any(…)")
		case e.Type.vector() && t.Numeric() && t.Width() < e.Type.Width():
			d = d.Hintf("take a part of it, such as .%s", "xyzw"[:t.Width()])
		case e.Type.vector() && t.Numeric():
			d = d.Hintf("add what is missing with %s(…)", t)
		}
		return nil, d
	}
	return fold(seal(&Expr{Kind: KindOperation, Type: t, Name: convertPrefix + t.String(), Args: []*Expr{e}, Span: at}))
}

// ConvertColor is Convert to Vec4, except that a scalar or a Vec3 gets an alpha of 1.
func ConvertColor(e *Expr, at diag.Span) (*Expr, error) {
	switch {
	case e.Type == Vec4:
		return e, nil
	case e.Type == Unknown:
		return seal(&Expr{Kind: KindOperation, Type: Vec4, Name: convertPrefix + "color", Args: []*Expr{e}, Span: at}), nil
	case !convertible(e.Type, Vec3):
		return nil, at.Errorf("expected a color, found %s", e.Type.phrase())
	}
	b := Builder{At: at}
	return b.Result(b.Call("vec4", b.Convert(e, Vec3), b.Float(1)))
}

// phrase returns the type's name for use in a sentence.
func (t Type) phrase() string {
	switch t {
	case Int, Image:
		return "an " + t.String()
	case Unknown, Text, Geometry, Particles:
		return t.String()
	}
	return "a " + t.String()
}

// foreignNames maps what other languages call a function to what this one does.
var foreignNames = map[string]string{
	"lerp": "mix", "frac": "fract", "rsqrt": "inverseSqrt", "noise": "perlin", "simplex": "opensimplex", "voronoi": "worley",
	"fit": "remap", "random": "rand", "ln": "log", "float2": "vec2", "float3": "vec3", "float4": "vec4", "slerp": "quatSlerp",
	"bitcast": "bitcast<f32>",
}

var matrixName = regexp.MustCompile(`^mat[234]`)

func unknownFunction(name string, at diag.Span, externs ...string) error {
	d := at.Errorf("unknown function %q", name)
	if ours, ok := foreignNames[name]; ok {
		return d.Hintf("did you mean %q?", ours)
	}
	if name == "determinant" || name == "transpose" || matrixName.MatchString(name) {
		return d.Hintf("there are no matrices; rotate a vector with quatRotate")
	}
	return d.Suggest(name, append(functionNames(), externs...))
}

// mismatch reports arguments that no form of a function takes.
func mismatch(name string, at diag.Span, args []*Expr) error {
	const mostShown = 8
	var types []string
	for _, arg := range args[:min(len(args), mostShown)] {
		types = append(types, arg.Type.String())
	}
	if len(args) > mostShown {
		types = append(types, "…")
	}
	if nameLength(name) == 0 {
		d := at.Errorf("%q does not apply to %s", name, diag.Enumerate(types))
		if name == "^" {
			return d.Hintf("it is exclusive or; write pow(x, y) for a power")
		}
		if (name == "?:" || name == "&&" || name == "||") && len(args) > 0 && args[0].Type.vector() {
			return d.Hintf("use all(…) or any(…) on a comparison of vectors")
		}
		return d
	}
	d := at.Errorf("%s cannot take (%s)", called(name), strings.Join(types, ", "))
	for _, f := range functions[name] {
		d = d.Notef("it is %s", f.signature)
	}
	if signature := functions[name][0].signature; strings.Contains(signature, ": F") || strings.Contains(signature, ": N") {
		d = d.Notef("a letter stands for a number or a vector, and all the vectors have one size")
	}
	return d
}
