package expr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A function is one form of a function or operator. Its signature is both its type rule and its entry in the manual,
// and its body gives both back ends their instructions.
//
// Besides the names of types, a signature may use a letter, which stands for one type throughout:
//
//	F  float or a vector, to which scalars are broadcast
//	N  int if no argument is a float or a vector, and otherwise as F
//	A  bool if all are bool, and otherwise as N
//	I  bool if all are bool, and otherwise int; never a float
//	P  a position: float, vec2 or vec3
//	V  a vector
//	M  as a result: bool for scalars, and for vectors a vector of zeros and ones
//	W  as a result: int for scalars, and for vectors a vector of whole numbers
//
// A parameter of type any takes any number or vector as it is. One with "= x" may be left out.
// Where WGSL gives a structure, each member is a function of its own, named like modf.whole.
type function struct {
	signature, doc string
	body           func(l *lowerer, a []num) num
	// check replaces the signature's type rule. The body then gets the arguments as they are.
	check func(call *Expr) (Type, error)
	// random functions take the node's key as a last argument, which the parser adds.
	random bool

	name   string
	params []parameter
	result string
}

type parameter struct {
	pattern  string
	fallback *Expr
}

// A group is a section of the manual.
type group struct {
	title     string
	functions []function
}

var (
	groups    []group
	functions = map[string][]*function{} // the forms under each name, in the order that they are tried
)

// aliases are other names for functions.
var aliases = map[string]string{
	"f32": "float", "i32": "int", "u32": "int", "vec2f": "vec2", "vec3f": "vec3", "vec4f": "vec4", "bitcast<u32>": "bitcast<i32>",
}

func init() {
	groups = []group{
		{"Operators", operators()}, {"Constructors", constructors()}, {"Maths", maths()}, {"Vectors", vectors()},
		{"Bits", bitFunctions()}, {"Packing", packings()}, {"Random numbers", randoms()}, {"Noise", noises()},
		{"Ramps and colours", colors()}, {"Rotations", rotations()}, {"Signed distances", distances()}, {"Other geometry", lookups()},
		{"Other surfaces", surfaces()}, {"Volumes", volumes()},
	}
	for _, g := range groups {
		for i := range g.functions {
			f := &g.functions[i]
			f.readSignature()
			functions[f.name] = append(functions[f.name], f)
		}
	}
	salting.readSignature()
	functions[salting.name] = []*function{&salting}
	colliding.readSignature()
	functions[colliding.name] = []*function{&colliding}
	cellOfIndex.readSignature()
	functions[cellOfIndex.name] = []*function{&cellOfIndex}
	for alias, name := range aliases {
		functions[alias] = functions[name]
	}
}

func define(signature, doc string, body func(l *lowerer, a []num) num) function {
	return function{signature: signature, doc: doc, body: body}
}

func (f function) checked(check func(call *Expr) (Type, error)) function {
	f.check = check
	return f
}

func (f *function) readSignature() {
	name, rest, _ := strings.Cut(f.signature, "(")
	list, rest, _ := strings.Cut(rest, ")")
	member, result, _ := strings.Cut(rest, " ")
	f.name, f.result = name+member, result
	for text := range strings.SplitSeq(list, ", ") {
		_, text, _ = strings.Cut(text, ": ")
		pattern, fallback, optional := strings.Cut(text, " = ")
		p := parameter{pattern: pattern}
		if optional {
			x, err := strconv.ParseFloat(fallback, 32)
			if err != nil {
				panic(fmt.Errorf("%s: %w", f.signature, err))
			}
			p.fallback = Literal(FloatValue(float32(x)))
		}
		f.params = append(f.params, p)
	}
	if f.random {
		f.params = append(f.params, parameter{pattern: "int"})
	}
}

// typeNamed returns Unknown for a letter or "any".
func typeNamed(name string) Type {
	for t := Float; t <= Volume; t++ {
		if t.String() == name {
			return t
		}
	}
	return Unknown
}

func (t Type) vector() bool { return t >= Vec2 && t <= Vec4 }

func (t Type) scalar() bool { return t.Numeric() && !t.vector() }

// convertible reports whether Convert takes from to to.
func convertible(from, to Type) bool { return from == to || from.scalar() && to.Numeric() }

// common returns the type that both numeric types promote to, or false for vectors of two sizes.
func common(a, b Type) (Type, bool) {
	switch {
	case a == Unknown || a == b:
		return b, true
	case a.vector() && b.vector():
		return Unknown, false
	case a.vector() || a == Float && !b.vector() || b == Bool:
		return a, true
	}
	return b, true
}

// match returns the type that the letter in f's signature takes with these arguments. It is Unknown while an argument's type is.
func (f *function) match(args []*Expr) (letter Type, ok bool) {
	if len(args) > len(f.params) || len(args) < len(f.params) && f.params[len(args)].fallback == nil {
		return Unknown, false
	}
	open := false
	for i, arg := range args {
		pattern, t := f.params[i].pattern, arg.Type
		switch {
		case t == Unknown:
			open = open || len(pattern) == 1
			continue
		case pattern == "any":
			ok = t.Numeric()
		case len(pattern) > 1:
			ok = convertible(t, typeNamed(pattern))
		case !t.Numeric() || pattern == "I" && t != Int && t != Bool || pattern == "P" && t == Vec4 || pattern == "V" && !t.vector():
			ok = false
		default:
			if t.scalar() && (pattern == "F" || pattern == "P") {
				t = Float
			} else if t == Bool && pattern == "N" {
				t = Int
			}
			letter, ok = common(letter, t)
		}
		if !ok {
			return Unknown, false
		}
	}
	if open {
		return Unknown, true
	}
	return letter, true
}

// typeOf returns the type that a pattern stands for, or Unknown for "any".
func typeOf(pattern string, letter Type) Type {
	if pattern == "M" && letter.scalar() {
		return Bool
	}
	if pattern == "W" && letter.scalar() {
		return Int
	}
	if len(pattern) == 1 {
		return letter
	}
	return typeNamed(pattern)
}

// A Function describes one form of a function or an operator, for the manual and for completion.
type Function struct {
	Group     string `json:"group"`
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}

// Functions returns the language's operators and functions, in the manual's order.
func Functions() []Function {
	var all []Function
	for _, g := range groups {
		for _, f := range g.functions {
			all = append(all, Function{g.title, called(f.name), f.signature, f.doc})
		}
	}
	return all
}

func functionNames() []string {
	var names []string
	for name := range functions {
		if nameLength(name) > 0 {
			names = append(names, called(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// called returns the part of a function's name that comes before its arguments.
func called(name string) string {
	before, _, _ := strings.Cut(name, ".")
	return before
}
