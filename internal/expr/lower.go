package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr/scalar"
)

// maxInstructions bounds a kernel, which nested calls of at could otherwise grow exponentially.
const maxInstructions = 1 << 21

// A num is a scalar or a vector in a program: a register for each component.
type num []scalar.Reg

// A lowerer turns expressions into scalar instructions.
type lowerer struct {
	scalar.Builder
	attributes map[string]Type
	call       *Expr   // the operation whose body is running
	element    element // whose attributes are being read
	done       map[placed]num
	err        error

	inputs    []Input
	clock     []clockUse
	tables    map[tableName]scalar.TableRef
	tableKeys []digest.Key // by TableRef − 1
}

// An element is one point of another geometry, or a location on its surface. The zero element is the one being computed.
type element struct {
	geometry *Expr
	index    scalar.Reg // on a surface, that of the triangle's nearest corner

	triangle scalar.Reg
	corners  [3]scalar.Reg // the points of the triangle, or zero for a point
	u, v     scalar.Reg    // the weights of its second and third corners
}

type placed struct {
	e       *Expr
	element element
}

// A clockUse is a run of parameters that holds one of the clock's inputs.
type clockUse struct {
	leaf  *Expr
	first int
	value num
}

type tableName struct {
	object *Expr
	part   string
}

func newLowerer(attributes map[string]Type) *lowerer {
	return &lowerer{attributes: attributes, done: map[placed]num{}}
}

// fail records the first error, after which lower does no more.
func (l *lowerer) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// lower returns nil for an object.
func (l *lowerer) lower(e *Expr) num {
	key := placed{e: e}
	if e.Uses&UsesElement != 0 {
		key.element = l.element
	}
	if result, ok := l.done[key]; ok {
		return result
	}
	var result num
	switch {
	case l.err != nil || e.Kind == KindObject:
	case max(l.Len(), len(l.done)) > maxInstructions:
		l.fail(e.Span.Errorf("this expression is over the limit of %d operations", maxInstructions))
	case e.Kind == KindLiteral:
		result = l.literal(e.Value)
	case e.Kind == KindUniform:
		result = l.uniform(e.Value)
	case e.Kind == KindClock:
		result = l.clockInput(e)
	case e.Kind == KindAttribute:
		result = l.attribute(e)
	case e.Type.Numeric() && e.Kind == KindOperation:
		result = l.operation(e)
	default:
		l.fail(e.Span.Errorf("this choice of %s must be the same for every element and step", e.Type.phrase()))
	}
	l.done[key] = result
	return result
}

func (l *lowerer) operation(e *Expr) num {
	args := make([]num, len(e.Args))
	for i, arg := range e.Args {
		if e.passes(i)&UsesElement != 0 {
			args[i] = l.lower(arg)
		}
	}
	if l.err != nil {
		return nil
	}
	l.call = e
	switch {
	case strings.HasPrefix(e.Name, convertPrefix):
		return l.convert(args[0], e.Args[0].Type, e.Type)
	case strings.HasPrefix(e.Name, "."):
		return swizzle(args[0], e.Name[1:])
	case e.forms()[0].check != nil:
		return e.forms()[0].body(l, args)
	}
	f, letter := resolve(e)
	for i, p := range f.params {
		from := p.fallback
		if i < len(e.Args) {
			from = e.Args[i]
		} else {
			args = append(args, l.literal(from.Value))
		}
		args[i] = l.convert(args[i], from.Type, typeOf(p.pattern, letter))
	}
	return f.body(l, args)
}

// convert follows Convert's rules.
func (l *lowerer) convert(x num, from, to Type) num {
	switch {
	case from == to || to == Unknown:
		return x
	case to == Bool:
		return l.nonzero(x)
	case to == Int && from == Float:
		return l.each(scalar.ToInt, l.each(scalar.Floor, x))
	case to == Int:
		return x
	}
	return slices.Repeat(l.floats(x), to.Width())
}

func kindOf(t Type) scalar.Kind {
	if t >= Int {
		return scalar.Int
	}
	return scalar.Float
}

// bits returns one component of v.
func (v Value) bits(component int) uint32 {
	if v.Type >= Int {
		return uint32(v.I)
	}
	return math.Float32bits(v.F[component])
}

func (l *lowerer) literal(v Value) num { return spread(v, l.Constant) }

func (l *lowerer) uniform(v Value) num { return spread(v, l.Parameter) }

func spread(v Value, register func(scalar.Kind, uint32) scalar.Reg) num {
	x := make(num, v.Type.Width())
	for c := range x {
		x[c] = register(kindOf(v.Type), v.bits(c))
	}
	return x
}

// known returns the value of registers that are constants.
func (l *lowerer) known(x num, t Type) Value {
	v := Value{Type: t}
	for c, r := range x {
		if bits, _ := l.Known(r); t >= Int {
			v.I = int32(bits)
		} else {
			v.F[c] = math.Float32frombits(bits)
		}
	}
	return v
}

func (l *lowerer) clockInput(leaf *Expr) num {
	for _, use := range l.clock {
		if use.leaf.Name == leaf.Name {
			return use.value
		}
	}
	use := clockUse{leaf: leaf, first: l.Parameters()}
	use.value = l.uniform(Value{Type: leaf.Type})
	l.clock = append(l.clock, use)
	return use.value
}

func (l *lowerer) attribute(e *Expr) num {
	if l.element.corners[0] != 0 {
		return l.attributeOnSurface(e)
	}
	if l.element.geometry != nil {
		return l.attributeElsewhere(e, l.element.index)
	}
	if _, stored := l.attributes[e.Name]; !stored {
		return l.absent(e.Name, l.Index, l.Count)
	}
	input := slices.Index(l.inputs, Input{e.Name, e.Type})
	if input < 0 {
		input, l.inputs = len(l.inputs), append(l.inputs, Input{e.Name, e.Type})
	}
	x := make(num, e.Type.Width())
	for c := range x {
		x[c] = l.Input(kindOf(e.Type), input, c)
	}
	return x
}

// absent returns a standard attribute that is not stored.
func (l *lowerer) absent(name string, index, count func() scalar.Reg) num {
	switch name {
	case "index", "id":
		return num{index()}
	case "count":
		return num{count()}
	}
	t, value, _ := geometry.Standard(name)
	return l.literal(Value{Type: Type(t), F: value})
}

// table returns one part of an object as a table, which it makes on first use.
func (l *lowerer) table(object *Expr, part string, build func() scalar.Table) scalar.TableRef {
	ref, ok := l.tables[tableName{object, part}]
	if !ok {
		if l.tables == nil {
			l.tables = map[tableName]scalar.TableRef{}
		}
		ref = l.Table(build())
		l.tables[tableName{object, part}] = ref
		l.tableKeys = append(l.tableKeys, digest.Builder{}.Key(object.Key).Text(part).Sum())
	}
	return ref
}
