package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// A scope gives each attribute and clock input its present value, in terms of a kernel's inputs.
type scope struct {
	*expr.Builder
	values map[string]*expr.Expr
	clock  map[string]*expr.Expr

	needLifetime func() // at birth, gives "lifetime" a value if it has none yet
}

func newScope(b *expr.Builder) *scope {
	return &scope{Builder: b, values: map[string]*expr.Expr{}, clock: map[string]*expr.Expr{}}
}

func (s *scope) clone() *scope {
	return &scope{Builder: s.Builder, values: maps.Clone(s.values), clock: maps.Clone(s.clock)}
}

func (s *scope) fail(err error) { s.Err = cmp.Or(s.Err, err) }

// get returns an attribute, or what a standard one is where absent.
func (s *scope) get(name string) *expr.Expr {
	if e := s.values[name]; e != nil {
		return e
	}
	t, _, _ := geometry.Standard(name)
	return absent(name, expr.Type(t))
}

func absent(name string, t expr.Type) *expr.Expr {
	_, value, _ := geometry.Standard(name)
	return expr.Literal(expr.Value{Type: t, F: value})
}

// resolve rewrites a user's expression in terms of the kernel's inputs.
func (s *scope) resolve(e *expr.Expr) *expr.Expr {
	if s.needLifetime != nil && reads(e, "lifetime") {
		s.needLifetime()
	}
	e, err := expr.BindValues(e, s.values)
	if err == nil {
		e, err = expr.Substitute(e, expr.UsesElement|expr.UsesClock, func(leaf *expr.Expr) (*expr.Expr, error) {
			switch {
			case leaf.Type == expr.Volume:
				return leaf, nil
			case leaf.Kind == expr.KindClock:
				return s.clock[leaf.Name], nil
			case leaf.Name == "count" && s.values["count"] == nil:
				return nil, leaf.Span.Errorf("a moving particle cannot read @count").
					Hintf("at birth it is the size of the burst: keep it in an attribute of your own")
			}
			return s.get(leaf.Name), nil
		})
	}
	if err != nil {
		s.fail(err)
		return s.Float(0)
	}
	return e
}

func reads(e *expr.Expr, attribute string) bool {
	return slices.Contains(expr.Attributes(e), attribute)
}

// computed are the attributes that the engine works out.
var computed = map[string]bool{"id": true, "index": true, "count": true, "age": true, "life": true, "contact": true}

// assign gives an attribute a value, as type t unless that is Unknown. A standard attribute keeps its own type.
func (s *scope) assign(a Assignment, value *expr.Expr, t expr.Type) {
	if standard, _, ok := geometry.Standard(a.Name); ok {
		t = expr.Type(standard)
	}
	var err error
	switch {
	case computed[a.Name]:
		err = a.At.Errorf("@%s is worked out for each particle, and cannot be set", a.Name)
	case a.Name == "" || a.Name[0] == '#':
		err = a.At.Errorf("%q cannot be the name of an attribute", a.Name)
	case len(s.values) > operator.MaxAttributes:
		err = a.At.Errorf("%w", operator.ErrAttributes)
	case !value.Type.Numeric():
		err = a.At.Errorf("attribute %q must be a number or a vector, not %s", a.Name, value.Type)
	case a.Name == "color":
		value, err = expr.ConvertColor(value, a.At)
	default:
		value, err = expr.Convert(value, t, a.At)
	}
	if err != nil {
		s.fail(err)
		return
	}
	s.values[a.Name] = value
}

func input(name string, t expr.Type) *expr.Expr { return expr.TypedAttribute(name, t, diag.Span{}) }

func row(name string) *expr.Expr { return input(name, rowFields[name].Type) }

func clock(name string) *expr.Expr { return expr.ClockInput(name, diag.Span{}) }

func uniform(x float64) *expr.Expr { return expr.Uniform(expr.FloatValue(float32(x))) }

// Shorthands that keep the formulas readable.

func (s *scope) less(x, y *expr.Expr) *expr.Expr    { return s.Call("<", x, y) }
func (s *scope) atLeast(x, y *expr.Expr) *expr.Expr { return s.Call(">=", x, y) }
func (s *scope) and(x, y *expr.Expr) *expr.Expr     { return s.Call("&&", x, y) }
func (s *scope) or(x, y *expr.Expr) *expr.Expr      { return s.Call("||", x, y) }
func (s *scope) dot(x, y *expr.Expr) *expr.Expr     { return s.Call("dot", x, y) }
func (s *scope) unit(x *expr.Expr) *expr.Expr       { return s.Call("normalize", x) }
func (s *scope) saturate(x *expr.Expr) *expr.Expr {
	return s.Call("clamp", x, s.Float(0), s.Float(1))
}

func (s *scope) rotate(rotation, v *expr.Expr) *expr.Expr { return s.Call("quatRotate", rotation, v) }

// plus and times pass over an operand that is nil.

func (s *scope) plus(x, y *expr.Expr) *expr.Expr  { return s.combine("+", x, y) }
func (s *scope) times(x, y *expr.Expr) *expr.Expr { return s.combine("*", x, y) }

func (s *scope) combine(operator string, x, y *expr.Expr) *expr.Expr {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return s.Call(operator, x, y)
}

// keep gives an attribute a value, unless that is nil.
func (s *scope) keep(name string, value *expr.Expr) {
	if value != nil {
		s.values[name] = value
	}
}

// walk visits each distinct part of e once, for as long as visit returns true for what holds it.
func walk(e *expr.Expr, visit func(*expr.Expr) bool) {
	seen := map[*expr.Expr]bool{}
	var enter func(*expr.Expr)
	enter = func(e *expr.Expr) {
		if seen[e] {
			return
		}
		if seen[e] = true; visit(e) {
			for _, arg := range e.Args {
				enter(arg)
			}
		}
	}
	enter(e)
}
