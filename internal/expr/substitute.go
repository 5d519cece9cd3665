package expr

import (
	"maps"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
)

// Substitute returns e with leaves replaced, checked and folded again. It visits only the parts of e that use
// one of the flags in which. replace returns nil to keep a leaf. The attributes in at's field belong to
// another geometry, and are left alone; so is the clock there, if its replacement reads the element.
func Substitute(e *Expr, which Uses, replace func(leaf *Expr) (*Expr, error)) (*Expr, error) {
	s := substitution{which: which, replace: replace}
	return s.visit(e, false)
}

// SubstituteAll is Substitute for several expressions, whose common parts stay common.
func SubstituteAll(all []*Expr, which Uses, replace func(leaf *Expr) (*Expr, error)) ([]*Expr, error) {
	s := substitution{which: which, replace: replace}
	results := make([]*Expr, len(all))
	for i, e := range all {
		var err error
		if results[i], err = s.visit(e, false); err != nil {
			return nil, err
		}
	}
	return results, nil
}

type substitution struct {
	which   Uses
	replace func(leaf *Expr) (*Expr, error)
	done    map[visit]*Expr
}

type visit struct {
	e         *Expr
	elsewhere bool // within at's field
}

func (s *substitution) visit(e *Expr, elsewhere bool) (*Expr, error) {
	which := s.which
	if elsewhere {
		which &^= UsesElement
	}
	if e.Uses&which == 0 {
		return e, nil
	}
	if result, ok := s.done[visit{e, elsewhere}]; ok {
		return result, nil
	}
	result, err := s.rebuild(e, elsewhere)
	if err != nil {
		return nil, err
	}
	if s.done == nil {
		s.done = map[visit]*Expr{}
	}
	s.done[visit{e, elsewhere}] = result
	return result, nil
}

func (s *substitution) rebuild(e *Expr, elsewhere bool) (*Expr, error) {
	if e.Kind != KindOperation {
		result, err := s.replace(e)
		if err == nil && (result == nil || elsewhere && e.Kind == KindClock && result.Uses&UsesElement != 0) {
			return e, nil
		}
		return result, err
	}
	args := make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		var err error
		if args[i], err = s.visit(arg, elsewhere || e.passes(i)&UsesElement == 0); err != nil {
			return nil, err
		}
	}
	if slices.Equal(args, e.Args) {
		return e, nil
	}
	return e.withArgs(args)
}

// passes returns the flags that an operation takes over from one of its arguments.
func (e *Expr) passes(arg int) Uses {
	if arg == 1 && readsElsewhere(e.Name) {
		return ^UsesElement
	}
	return ^Uses(0)
}

// WithoutElement returns e for a port that takes one value. Random functions see an id of 0, and any attribute is an error.
func WithoutElement(e *Expr) (*Expr, error) {
	return Substitute(e, UsesElement, func(leaf *Expr) (*Expr, error) {
		if isImplicitID(leaf) {
			return constant(KindLiteral, IntValue(0), leaf.Span), nil
		}
		return nil, leaf.Span.Errorf("@%s differs from element to element, but one value is needed here", leaf.Name).
			Hintf("read one element with at(geometry, @%s, index)", leaf.Name)
	})
}

// implicitID returns the @id that a random function reads when it is given no key.
func implicitID(at diag.Span) *Expr {
	return seal(&Expr{Kind: KindAttribute, Type: Int, Name: "id", Index: 1, Uses: UsesElement, Span: at})
}

func isImplicitID(e *Expr) bool { return e.Kind == KindAttribute && e.Index == 1 }

// TypedAttribute returns @name for an attribute of a known type.
func TypedAttribute(name string, t Type, at diag.Span) *Expr {
	return seal(&Expr{Kind: KindAttribute, Type: t, Name: name, Uses: UsesElement, Span: at})
}

// Attributes returns the names of the element's attributes that the expressions read, sorted.
func Attributes(all ...*Expr) []string {
	names := map[string]bool{}
	// Keeping every leaf rebuilds nothing, so it cannot fail.
	_, _ = SubstituteAll(all, UsesElement, func(leaf *Expr) (*Expr, error) {
		names[leaf.Name] = true
		return leaf, nil
	})
	return slices.Sorted(maps.Keys(names))
}

// Operations returns how many operations the expressions have. A part that they share counts once.
func Operations(all ...*Expr) (n int) {
	eachOperation(all, func(*Expr) { n++ })
	return n
}

func eachOperation(all []*Expr, visit func(*Expr)) {
	seen := map[*Expr]bool{}
	for pending := slices.Clone(all); len(pending) > 0; {
		e := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; e.Kind == KindOperation && !seen[e] {
			seen[e], pending = true, append(pending, e.Args...)
			visit(e)
		}
	}
}

// TypesOf returns the types of the attributes that g stores.
func TypesOf(g geometry.Geometry) map[string]Type {
	types := make(map[string]Type, len(g.Attributes))
	for _, a := range g.Attributes {
		types[a.Name] = Type(a.Type)
	}
	return types
}

// Bind gives e's attributes their types and checks it again. One that is neither listed nor standard is an error.
func Bind(e *Expr, attributes map[string]Type) (*Expr, error) {
	return Substitute(e, UsesElement, binder(attributes))
}

// BindValues is Bind for attributes that have the types of some expressions.
func BindValues(e *Expr, values map[string]*Expr) (*Expr, error) {
	return Substitute(e, UsesElement, binderOf(values, func(value *Expr) Type { return value.Type }))
}

func binder(attributes map[string]Type) func(leaf *Expr) (*Expr, error) {
	return binderOf(attributes, func(t Type) Type { return t })
}

func binderOf[V any](attributes map[string]V, typeOf func(V) Type) func(leaf *Expr) (*Expr, error) {
	return func(leaf *Expr) (*Expr, error) {
		var t Type
		if listed, ok := attributes[leaf.Name]; ok {
			t = typeOf(listed)
		} else if standard, _, ok := geometry.Standard(leaf.Name); ok {
			t = Type(standard)
		} else {
			return nil, UnknownAttribute(leaf, slices.Collect(maps.Keys(attributes)))
		}
		if t == leaf.Type {
			return leaf, nil
		}
		// The rest of the expression was checked against the leaf's type, if it had one.
		typed := TypedAttribute(leaf.Name, t, leaf.Span)
		if leaf.Name == "color" {
			return ConvertColor(typed, leaf.Span)
		}
		return Convert(typed, leaf.Type, leaf.Span)
	}
}

// UnknownAttribute returns the error for an attribute leaf that is not among the names that the elements have.
func UnknownAttribute(leaf *Expr, names []string) error {
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return nameLength(name) == 0 })
	d := leaf.Span.Errorf("unknown attribute %q", leaf.Name).Suggest(leaf.Name, slices.Concat(names, geometry.StandardNames()))
	if len(names) == 0 {
		return d.Notef("these elements have only the standard attributes")
	}
	return d.Notef("besides the standard attributes, these elements have %s", diag.Enumerate(names))
}
