package program

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/document"
)

// single reads one expression, in any of the forms that a file may write it in.
func (b *binder) single(p *operator.Port, v document.Value, label string) *operator.Arg {
	a := &operator.Arg{Port: p, At: b.place(v.At)}
	firstSlot := len(b.node.Slots)
	var err error
	switch {
	case v.Kind() == document.String && p.Type == expr.Text && (!p.Texture || !b.namesImage(v.Text())):
		a.Expr = expr.TextOf(v.Text())
	case v.Kind() == document.Object:
		fields, _ := b.fields(b.node, v, label)
		if slices.ContainsFunc(fields, func(f document.Field) bool { return f.Name == "keys" }) || p.Type == expr.RampType && len(fields) != 1 {
			return b.ramp(a, fields, label)
		}
		if p.Varied && slices.ContainsFunc(fields, func(f document.Field) bool { return f.Name == "min" || f.Name == "max" }) {
			return b.span(a, fields, label)
		}
		a.Expr, err = b.wrapped(v, fields, label)
	default:
		a.Expr, err = b.expression(v, label)
		if v.Kind() == document.Number {
			a.Exact, _ = v.Number()
		}
	}
	if err == nil {
		a.Expr, err = p.Accept(a.Expr, label, a.At)
	}
	if err == nil && b.closed && a.Expr.Uses != 0 && !p.Field {
		err = a.At.Errorf("%s must be a plain value", label)
	}
	if err == nil && p.Role == operator.Seed {
		a.Expr, err = mixSeed(b.RandomKey(), a.Expr, a.At)
	}
	if err != nil {
		return b.fail(diag.From(err, a.At))
	}
	b.note(a, firstSlot)
	return a.Seal()
}

// namesImage reports whether a text is NODE or NODE.OUTPUT, and that is an image.
func (b *binder) namesImage(text string) bool {
	from, output := b.graph.byName[text], 0
	if dot := strings.LastIndexByte(text, '.'); from == nil && dot >= 0 {
		if from = b.graph.byName[text[:dot]]; from != nil {
			output = from.output(text[dot+1:])
		}
	}
	return from != nil && output >= 0 && output < len(from.Outputs) && from.Outputs[output].Type == expr.Image
}

// mixSeed combines a node's random key with its own seed port. The odd multiplier keeps all seeds distinct.
func mixSeed(key, seed *expr.Expr, at diag.Span) (*expr.Expr, error) {
	spread, err := expr.Call("*", at, seed, expr.Literal(expr.IntValue(-0x61c88647)))
	if err != nil {
		return nil, err
	}
	return expr.Call("+", at, key, spread)
}

// note records what a value means for its node and graph. Its wires are the node's slots from firstSlot on.
func (b *binder) note(a *operator.Arg, firstSlot int) {
	if a.Expr.Uses&expr.UsesClock != 0 {
		b.graph.Clocked = true
	}
	if a.Port.Role == operator.Asset || a.Port.Role == operator.Subgraph {
		b.node.ReadsFiles = true
	}
	if a.Expr.Kind != expr.KindSlot && a.Expr.Type != expr.Geometry {
		for i := firstSlot; i < len(b.node.Slots); i++ {
			b.node.Slots[i].Read = true
		}
	}
}

// wrapped reads { "expr": "…" }.
func (b *binder) wrapped(v document.Value, fields []document.Field, label string) (*expr.Expr, error) {
	for _, f := range fields {
		if f.Name != "expr" {
			return nil, f.At.Errorf("%s takes no object with the key %q", label, f.Name).Suggest(f.Name, []string{"expr", "keys"})
		}
	}
	if len(fields) == 0 {
		return nil, v.At.Errorf("%s cannot be an empty object", label)
	}
	return b.expression(fields[0].Value, label)
}

func (b *binder) expression(v document.Value, label string) (*expr.Expr, error) {
	switch v.Kind() {
	case document.Bool:
		return b.plain(expr.BoolValue(v.Bool())), nil
	case document.Number:
		x, err := v.Number()
		if math.Abs(x) <= math.MaxInt32 && !strings.ContainsAny(v.Raw(), ".eE") {
			return b.plain(expr.IntValue(int32(x))), nil
		}
		return b.plain(expr.FloatValue(float32(x))), err
	case document.String:
		return b.parse(v)
	case document.Array:
		return b.vector(v, label)
	}
	return nil, v.At.Errorf("%s cannot be %s", label, v.Kind())
}

// plain returns a value that is written as JSON, and not within an expression.
func (b *binder) plain(v expr.Value) *expr.Expr {
	if b.registry.Editing {
		return expr.Uniform(v)
	}
	return expr.Literal(v)
}

func (b *binder) parse(v document.Value) (*expr.Expr, error) {
	if err := b.afford(textBytes*len(v.Text()), v.At); err != nil {
		return nil, err
	}
	text, locate := v.Text(), v.Locator()
	if b.unplaced {
		locate = func(int, int) diag.Span { return diag.Span{} }
	}
	// A name with spaces or symbols is not a valid expression, but it can still be connected.
	if b.graph.byName[text] != nil {
		e, _, err := b.Node(text, "", locate(0, len(text)), diag.Span{})
		return e, err
	}
	if dot := strings.LastIndexByte(text, '.'); dot >= 0 {
		if from := b.graph.byName[text[:dot]]; from != nil && from.output(text[dot+1:]) >= 0 {
			e, _, err := b.Node(text[:dot], text[dot+1:], locate(0, dot), locate(dot+1, len(text)))
			return e, err
		}
	}
	if name, isInput := strings.CutPrefix(text, "$"); isInput && b.graph.inputByName[name] != nil {
		return b.Input(name, locate(0, len(text)))
	}
	return expr.Parse(text, locate, b)
}

const longestInner = 1 << 12 // bytes

func (b *binder) vector(v document.Value, label string) (*expr.Expr, error) {
	if n := v.Len(); n < 2 || n > 4 {
		return nil, v.At.Errorf("%s cannot be an array of %d; a vector has 2, 3 or 4 numbers", label, n)
	}
	items := v.Items()
	var numbers []float32
	for _, item := range items {
		if x, err := item.Number(); err == nil && item.Kind() == document.Number {
			numbers = append(numbers, float32(x))
		}
	}
	if len(numbers) == len(items) {
		return b.plain(expr.VectorValue(numbers...)), nil
	}
	parts := make([]*expr.Expr, len(items))
	var faults diag.List
	width := 0
	for i, item := range items {
		var err error
		// Each level of arrays reads all that is inside it again.
		if item.Kind() == document.Array && len(item.Raw()) > longestInner {
			return nil, item.At.Errorf("%s takes no array this long within another", label)
		}
		if parts[i], err = b.expression(item, label); err != nil {
			faults = append(faults, diag.From(err, item.At)...)
		} else if width++; parts[i].Type.Numeric() {
			width += parts[i].Type.Width() - 1
		}
	}
	if faults != nil {
		return nil, faults
	}
	return expr.Call(fmt.Sprint("vec", min(width, 4)), b.place(v.At), parts...)
}
