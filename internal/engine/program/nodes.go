package program

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/document"
)

func quote(name string) string { return strconv.Quote(name) }

// declared is a node whose outputs are known, and whose ports are yet to be read.
type declared struct {
	ports  []document.Field
	bypass *document.Field
}

// nodes checks the "nodes" section. All are declared before any is wired, so their order does not matter.
func (c *compiler) nodes(entries []document.Field) {
	pending := make([]declared, len(entries))
	for i, f := range entries {
		n := &Node{Name: f.Name, SeedName: f.Name, At: f.At, graph: c.graph}
		c.graph.Nodes = append(c.graph.Nodes, n)
		c.graph.byName[f.Name] = n
		if c.hopeless() || !c.report(n, c.ctx.Err()) {
			n.Role = RoleBroken
			continue
		}
		pending[i] = c.declare(n, f.Value)
	}
	for i, n := range c.graph.Nodes {
		if n.Type == nil || c.hopeless() {
			n.Role = RoleBroken
			continue
		}
		b := &binder{compiler: c, node: n, bypassed: pending[i].bypass != nil}
		n.Args = b.record(&n.Type.Inputs, pending[i].ports, n.At, fmt.Sprintf("node %q (%s)", n.Name, n.Type.Name), reserved)
		if b.bypassed && n.Role != RoleBroken {
			c.report(n, bypass(n, pending[i].bypass.At))
		}
	}
	c.findCycles()
}

func (c *compiler) declare(n *Node, v document.Value) (d declared) {
	what := "node " + quote(n.Name)
	var ok bool
	if d.ports, ok = c.fields(n, v, what); !ok {
		return d
	}
	text := func(key string) (document.Field, bool) {
		f, ok := take(&d.ports, key)
		return f, ok && c.report(n, f.Value.Expect(document.String, quote(key)))
	}
	text("doc")
	if f, ok := text("seedName"); ok {
		n.SeedName = f.Value.Text()
	}
	if f, ok := take(&d.ports, "bypass"); ok && c.report(n, f.Value.Expect(document.Bool, `"bypass"`)) && f.Value.Bool() {
		d.bypass = &f
	}
	kind, ok := text("type")
	if !ok {
		if kind.Name == "" {
			c.report(n, missingType(n, d.ports))
		}
		return d
	}
	name := kind.Value.Text()
	if n.Type = c.registry.types[name]; n.Type == nil {
		c.report(n, kind.Value.Locator()(0, len(name)).Errorf("there is no node type %q", name).
			Suggest(name, slices.Collect(maps.Keys(c.registry.types))).Notef("`procgen nodes` lists them"))
		return d
	}
	n.Outputs = n.Type.Outputs
	switch role := n.Role; {
	case role == RoleBroken:
	case n.Type == useType:
		n.Role = RoleUse
	case n.Type == switchType:
		n.Role = RoleSwitch
	}
	c.report(n, c.sign(n, d.ports))
	return d
}

func missingType(n *Node, fields []document.Field) error {
	for _, f := range fields {
		if d := f.At.Errorf("node %q has no key %q", n.Name, f.Name).Suggest(f.Name, []string{"type"}); d.Hint != "" {
			return d
		}
	}
	return n.At.Errorf(`node %q needs a "type"`, n.Name)
}

// sign finds the ports that depend on the files that a node names.
func (c *compiler) sign(n *Node, ports []document.Field) error {
	if n.Type.Signature == nil && !slices.ContainsFunc(n.Type.Inputs.Members, func(p operator.Port) bool { return p.Role == operator.Subgraph }) {
		return nil
	}
	files := operator.Files{Assets: map[string]operator.File{}, Graphs: map[string]*operator.Graph{}}
	for _, p := range n.Type.Inputs.Members {
		if p.Role == operator.Asset && !p.Required {
			files.Assets[p.Name] = p.File("", n.At, c.graph.File)
		}
	}
	for _, f := range ports {
		p := n.Type.Inputs.Member(f.Name)
		if p == nil || p.Role != operator.Asset && p.Role != operator.Subgraph {
			continue
		}
		if f.Value.Kind() != document.String {
			if p.Role == operator.Subgraph {
				return f.Value.At.Errorf("a graph's name must be plain text, since its ports depend on it").
					Hintf("flow.switch chooses between several")
			}
			delete(files.Assets, f.Name)
			continue
		}
		file := p.File(f.Value.Text(), f.Value.At, c.graph.File)
		if p.Role == operator.Subgraph {
			body, err := c.subgraph(file)
			if err != nil {
				return err
			}
			if err := c.afford(itemBytes*(len(body.Inputs)+len(body.Outputs)), file.At); err != nil {
				return err
			}
			inputs, outputs := body.Ports()
			files.Graphs[f.Name] = &operator.Graph{Inputs: inputs, Outputs: outputs}
			if n.Bodies == nil {
				n.Bodies = map[string]*Graph{}
			}
			n.Bodies[f.Name] = body
		}
		files.Assets[f.Name] = file
	}
	if used := files.Graphs["graph"]; n.Type == useType && used != nil {
		n.Subgraph, n.Outputs, n.tables = n.Bodies["graph"], used.Outputs, map[string][]operator.Port{"inputs": used.Inputs}
	}
	if n.Type.Signature == nil {
		return nil
	}
	signature, err := c.signature(n, files)
	if n.tables = signature.Tables; signature.Outputs != nil {
		n.Outputs = signature.Outputs
	}
	return err
}

// signature asks a node's type for its ports. A panic in a plug-in becomes an error at the node.
func (c *compiler) signature(n *Node, files operator.Files) (_ operator.Signature, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = n.At.Errorf("the node panicked: %v", cause)
		}
	}()
	env := &operator.Env{Backend: operator.CPU, Memory: headroom.Reading()}
	return n.Type.Signature(&operator.Run{Context: c.ctx, Env: env, Name: n.Name, Held: new(atomic.Int64), Locate: func(port string) diag.Span {
		if file, named := files.Assets[port]; named {
			return file.At
		}
		return n.At
	}}, files)
}

// bypass makes n pass on its first input that has the type of its first output. A node that only makes geometry makes none.
func bypass(n *Node, at diag.Span) error {
	if len(n.Outputs) == 0 {
		return at.Errorf("node %q has no output to pass anything to", n.Name)
	}
	want := n.Outputs[0].Type
	through := firstOfType(n.Args, want)
	port := &operator.Port{Name: "bypass", Type: want, Field: true, Stepped: true, Live: true}
	switch {
	case through != nil:
		passed := *through
		passed.Port = port
		n.Args = passed.Seal()
	case want == expr.Geometry || want == expr.Volume:
		n.Args = (&operator.Arg{Port: port, At: at, Expr: zeroOf(port)}).Seal()
	default:
		return at.Errorf("node %q has no %s input to pass through", n.Name, want)
	}
	n.Role = RoleAlias
	return nil
}

func firstOfType(a *operator.Arg, want expr.Type) *operator.Arg {
	if a.Port.Form == operator.Single {
		if a.Port.Type == want || want == expr.Unknown && a.Port.Type != expr.Text || a.Expr != nil && a.Expr.Type == want {
			return a
		}
		return nil
	}
	for _, part := range a.Parts {
		if found := firstOfType(part, want); found != nil {
			return found
		}
	}
	return nil
}
