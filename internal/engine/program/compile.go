package program

import (
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/document"
	"github.com/procgen/procgen/material"
)

// errReported is returned for a problem that has already been reported.
var errReported = errors.New("an earlier error stops this")

// A compiler checks one graph.
type compiler struct {
	*loader
	graph     *Graph
	suggested int // names compared for suggestions
}

// report records err for a node, or for the file if n is nil. It returns true if there was no error.
func (c *compiler) report(n *Node, err error) bool {
	if list, ok := err.(diag.List); err == nil || ok && len(list) == 0 { //nolint:errorlint // An empty List is no error.
		return true
	}
	c.graph.broken = true
	var at diag.Span
	if n != nil {
		n.Role, at = RoleBroken, n.At
	} else if c.graph.File != nil {
		at = c.graph.File.Source().Span(0, 0)
	}
	if errors.Is(err, errReported) || c.hopeless() {
		return false
	}
	for _, d := range diag.From(err, at) {
		if n != nil && d.Node == "" {
			d.Node = n.Name
		}
		c.problems = append(c.problems, d)
	}
	if c.hopeless() {
		c.problems = append(c.problems, at.Errorf("there are too many errors to go on"))
	}
	return false
}

func (c *compiler) hopeless() bool { return len(c.problems) >= mostProblems || c.exhausted }

// fields returns the keys of an object, or reports why it cannot.
func (c *compiler) fields(n *Node, v document.Value, what string) ([]document.Field, bool) {
	if !c.report(n, v.Expect(document.Object, what)) {
		return nil, false
	}
	if !c.report(n, c.afford(2*itemBytes, v.At)) {
		return nil, false
	}
	fields, repeats := v.Fields()
	c.report(n, repeats)
	return fields, true
}

// take removes a key from fields.
func take(fields *[]document.Field, name string) (document.Field, bool) {
	i := slices.IndexFunc(*fields, func(f document.Field) bool { return f.Name == name })
	if i < 0 {
		return document.Field{}, false
	}
	f := (*fields)[i]
	*fields = slices.Delete(*fields, i, i+1)
	return f, true
}

// The keys whose values are objects: those of any graph, and those of a file.
var (
	graphSections = []string{"inputs", "nodes", "outputs", "layout", "annotations"}
	fileSections  = []string{"inputs", "nodes", "outputs", "graphs", "view", "stage", "layout", "annotations"}
)

// A section is one of those keys, with the keys of its value.
type section struct {
	document.Field
	entries []document.Field
}

// sections removes the named sections from fields, and returns those that were there.
func (c *compiler) sections(fields *[]document.Field, names []string) map[string]section {
	given := map[string]section{}
	for _, name := range names {
		if f, ok := take(fields, name); ok {
			entries, _ := c.fields(nil, f.Value, quote(name))
			given[name] = section{f, entries}
		}
	}
	return given
}

func (c *compiler) file(root document.Value) {
	g := c.graph
	fields, ok := c.fields(nil, root, "a graph file")
	if !ok || !c.report(nil, checkVersion(fields)) {
		return
	}
	given := c.sections(&fields, fileSections)
	start := root.At.Source.Span(root.At.Start, root.At.Start+1)
	if settings, ok := constants[Settings](c, &settingsPort, fields, start, "a graph file", fileSections); ok {
		if g.Settings = settings; settings.Loop > 0 && settings.Length > 0 {
			length, _ := take(&fields, "length")
			c.report(nil, length.At.Errorf(`an effect has a "loop" or a "length", not both`))
		}
	}
	c.declareInlines(given["graphs"].entries)
	if !c.body(given) {
		return
	}
	if view, ok := given["view"]; ok {
		g.View = c.part(view.Field, ViewType, view.entries, "the view")
	}
	g.Stage = c.part(document.Field{Name: "stage", At: given["stage"].At}, StageType, given["stage"].entries, "the stage")
	c.checkUnusedInlines(given["graphs"].entries)
}

// body checks the sections that any graph has. It reports false if the graph is too large to be checked.
func (c *compiler) body(given map[string]section) bool {
	if !c.report(nil, c.grow(len(given["nodes"].entries), given["nodes"].At)) {
		return false
	}
	for _, name := range []string{"inputs", "outputs"} {
		if len(given[name].entries) > MaxNodes {
			return c.report(nil, given[name].At.Errorf("the graph is over the limit of 100,000 %s", name))
		}
	}
	c.graph.written = digest.Builder{}.Text(given["inputs"].Value.Raw()).Text(given["nodes"].Value.Raw()).Text(given["outputs"].Value.Raw()).Sum()
	for _, f := range given["inputs"].entries {
		c.input(f)
	}
	c.nodes(given["nodes"].entries)
	for _, f := range given["outputs"].entries {
		c.output(f)
	}
	for _, f := range given["layout"].entries {
		if items := f.Value.Items(); f.Value.Kind() != document.Array || len(items) != 2 || items[0].Kind() != document.Number || items[1].Kind() != document.Number {
			c.report(nil, f.Value.At.Errorf("a position in the layout must be two numbers, [x, y]"))
		}
	}
	for _, f := range given["annotations"].entries {
		what := "annotation " + quote(f.Name)
		if fields, ok := c.fields(nil, f.Value, what); ok {
			constants[annotationSpec](c, &annotationPort, fields, f.At, what, nil)
		}
	}
	return true
}

// checkVersion comes first, since the rest of a file from a later release may mean anything.
func checkVersion(fields []document.Field) error {
	for _, f := range fields {
		if version, _ := f.Value.Number(); f.Name == "procGraph" && (f.Value.Kind() != document.Number || version != FormatVersion) {
			d := f.Value.At.Errorf("this release reads format version %d, not %.20s", FormatVersion, f.Value.Raw())
			if version > FormatVersion {
				d.Hintf("the file needs a newer procgen")
			}
			return d
		}
	}
	return nil
}

// constants reads an object whose values may not refer to anything.
func constants[T any](c *compiler, record *operator.Port, fields []document.Field, at diag.Span, what string, others []string) (none T, ok bool) {
	b := &binder{compiler: c, node: &Node{At: at}, closed: true}
	args := b.record(record, fields, at, what, others)
	if b.node.Role == RoleBroken {
		return none, false
	}
	return *args.Decode(c.graph.File).(*T), true
}

var inputTypes = map[string]expr.Type{
	"float": expr.Float, "int": expr.Int, "bool": expr.Bool, "vec2": expr.Vec2, "vec3": expr.Vec3, "vec4": expr.Vec4, "color": expr.Vec4,
	"text": expr.Text, "ramp": expr.RampType, "geometry": expr.Geometry, "material": expr.Material, "particles": expr.Particles, "volume": expr.Volume,
	"any": expr.Unknown,
}

func (c *compiler) input(f document.Field) {
	n := &Node{Name: f.Name, At: f.At, Role: RoleInput, Port: &operator.Port{Name: f.Name}, graph: c.graph}
	c.graph.Inputs = append(c.graph.Inputs, n)
	c.graph.inputByName[f.Name] = n
	what := "input " + quote(f.Name)
	if slices.Contains(builtinInputs(), f.Name) {
		c.report(n, f.At.Errorf("$%s is built in, so an input cannot have that name", f.Name))
	}
	fields, ok := c.fields(n, f.Value, what)
	if !ok {
		return
	}
	fallback, hasDefault := take(&fields, "default")
	spec, ok := constants[inputSpec](c, &inputPort, fields, f.At, what, []string{"default"})
	if !ok {
		n.Role = RoleBroken
		return
	}
	low, high := math.Inf(-1), math.Inf(1)
	if spec.Min != nil {
		low = *spec.Min
	}
	if spec.Max != nil {
		high = *spec.Max
	}
	if low > high {
		c.report(n, f.At.Errorf("the min of %s is above its max", what))
		return
	}
	*n.Port = operator.Port{Name: f.Name, Doc: spec.Doc, Type: inputTypes[spec.Type], Range: operator.Between(low, high), Choices: spec.Choices,
		Field: true, Stepped: true, Live: true, Merged: true}
	if spec.Type == "color" {
		n.Port.Role = operator.Color
	}
	if ends := spec.Slider; ends != nil {
		n.Port.Slider = operator.Between(float64(min(ends[0], ends[1])), float64(max(ends[0], ends[1])))
	}
	if hasDefault {
		n.Port.Default = fallback.Value.Raw()
		n.Args = (&binder{compiler: c, node: n, closed: true}).bind(n.Port, fallback.Value, what)
	} else if zero := zeroOf(n.Port); zero != nil {
		n.Args = (&operator.Arg{Port: n.Port, At: f.At, Expr: zero}).Seal()
	}
	n.Port.Required = n.Args == nil
}

// zeroOf returns the value of a port that has no default: the allowed value nearest to zero or empty. It returns nil if there is
// none.
func zeroOf(p *operator.Port) *expr.Expr {
	key := digest.Builder{}.Text("zero").Uint(uint64(p.Type)).Sum()
	switch p.Type {
	case expr.Text:
		return expr.TextOf(append(slices.Clone(p.Choices), "")[0])
	case expr.RampType:
		return expr.RampOf(&expr.Ramp{Type: expr.Float})
	case expr.Geometry:
		return expr.Object(expr.Geometry, geometry.Geometry{}, key)
	case expr.Volume:
		return expr.Object(expr.Volume, geometry.Volume{}, key)
	case expr.Material:
		return expr.Object(expr.Material, (*material.Material)(nil), key)
	case expr.Particles:
		return nil
	}
	nearest := 0.0
	if p.Range.Set {
		nearest = min(max(0, p.Range.Min), p.Range.Max)
	}
	zero, _ := p.Accept(expr.Uniform(expr.FloatValue(float32(nearest))), p.Name, diag.Span{})
	return zero
}

// part checks one of the file's parts that is computed like a node.
func (c *compiler) part(f document.Field, t *operator.Type, fields []document.Field, what string) *Node {
	n := &Node{Name: f.Name, SeedName: f.Name, At: f.At, Type: t, Outputs: t.Outputs, graph: c.graph}
	n.Args = (&binder{compiler: c, node: n}).record(&t.Inputs, fields, f.At, what, nil)
	return n
}

func (c *compiler) output(f document.Field) {
	what := "output " + quote(f.Name)
	fields, ok := c.fields(nil, f.Value, what)
	if !ok {
		return
	}
	n := c.part(f, OutputType, fields, what)
	c.graph.Outputs = append(c.graph.Outputs, n)
	c.graph.outputNumbers[f.Name] = len(c.graph.Outputs)
	if n.Role != RoleBroken {
		c.report(n, checkKind(n, fields, what))
	}
}
