package program

import (
	"maps"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/document"
)

// An inline is one entry of a file's "graphs". It is checked when it is first used.
type inline struct {
	document.Field
	graph *Graph // nil until then
}

func (c *compiler) declareInlines(entries []document.Field) {
	c.graph.inlines = make(map[string]*inline, len(entries))
	for _, f := range entries {
		c.graph.inlines[f.Name] = &inline{Field: f}
	}
}

// checkUnusedInlines checks the entries that no node has named, so that a mistake is not hidden until one does.
func (c *compiler) checkUnusedInlines(entries []document.Field) {
	for _, f := range entries {
		if entry := c.graph.inlines[f.Name]; entry.graph == nil && !c.hopeless() && c.report(nil, c.ctx.Err()) {
			c.compileInline(entry)
		}
	}
}

// compileInline checks an entry of the file that c's graph is written in.
func (c *compiler) compileInline(entry *inline) *Graph {
	inner, what := c.begin(c.graph.File), "graph "+quote(entry.Name)
	entry.graph = inner.graph
	inner.graph.Name, inner.graph.Inline, inner.graph.inlines = entry.Name, true, c.graph.inlines
	fields, ok := inner.fields(nil, entry.Value, what)
	if !ok {
		return inner.end()
	}
	given := inner.sections(&fields, graphSections)
	if doc, ok := take(&fields, "doc"); ok && inner.report(nil, doc.Value.Expect(document.String, `"doc"`)) {
		inner.graph.Doc = doc.Value.Text()
	}
	for _, f := range fields {
		d := unknownKey(f, what, "key", append([]string{"doc"}, graphSections...))
		if slices.Contains(fileSections, f.Name) || settingsPort.Member(f.Name) != nil {
			d.Hintf("%q belongs at the top of the file", f.Name)
		}
		inner.report(nil, d)
	}
	inner.body(given)
	return inner.end()
}

// find looks for the graph that a port names, first in the file's "graphs" and then among the files.
// The graph is nil if its checking has not begun, and compile then checks it.
func (c *compiler) find(f operator.File) (_ *Graph, compile func() *Graph, _ error) {
	if entry := c.graph.inlines[f.Name]; entry != nil {
		return entry.graph, func() *Graph { return c.compileInline(entry) }, nil
	}
	file, err := operator.Origin(f).Find(f.Name, Extension)
	if err == nil {
		return c.graphs[file], func() *Graph { return c.compile(file) }, nil
	}
	problems := diag.From(err, f.At)
	if c.suggested += len(c.graph.inlines); len(c.graph.inlines) > 0 && c.suggested <= mostSuggested {
		names := slices.Sorted(maps.Keys(c.graph.inlines))
		problems[0].Suggest(f.Name, names).Notef(`this file's "graphs" holds %s`, diag.Enumerate(names))
	}
	return nil, nil, problems
}

// Inlines returns the entries of the file's "graphs" that have been checked, in the order of their names.
func (g *Graph) Inlines() (graphs []*Graph) {
	for _, name := range slices.Sorted(maps.Keys(g.inlines)) {
		if entry := g.inlines[name]; entry.graph != nil {
			graphs = append(graphs, entry.graph)
		}
	}
	return graphs
}

// showWithin is Show for a node of the subgraph that user runs. The subgraph gets the inputs and the seed that user gives it.
// In a loop or a zone, those are the inputs of the first pass.
func (g *Graph) showWithin(user *Node, name string, player *operator.Type) (*Node, error) {
	if user.Role == RoleBroken || user.Args.Part("seed") == nil {
		return nil, user.At.Errorf("nothing within %q can be shown while it is bypassed or has an error", user.Name)
	}
	body, use := *user.Bodies["graph"], *user
	shown, err := user.Bodies["graph"].Show(name, player)
	if err != nil {
		return nil, err
	}
	body.Outputs = []*Node{shown}
	use.Role, use.Subgraph = RoleUse, &body
	n := &Node{Name: user.Name + "/" + name, At: shown.At, Type: OutputType, Outputs: OutputType.Outputs, graph: g}
	n.Slots = []Wire{{From: &use}}
	n.Args = valueArgs(expr.Slot(0, expr.Unknown, n.At))
	return n, nil
}

// title names the graph in messages.
func (g *Graph) title() string {
	if g.Inline {
		return quote(g.Name)
	}
	return g.File.Name
}
