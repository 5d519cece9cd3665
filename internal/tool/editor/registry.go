package editor

import (
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/reference"
	"github.com/procgen/procgen/internal/wgsl"
)

// A registry describes the node types and the expression language. The page builds its palette, widgets and completions from it.
type registry struct {
	Types        []reference.Node            `json:"types"`
	Parts        map[string][]reference.Port `json:"parts" ts:"Record<\"settings\" | \"input\" | \"output\" | \"view\" | \"stage\", Port[]>"` // the parts of a file that are not nodes
	OutputKinds  map[string][]string         `json:"outputKinds"`
	Functions    []expr.Function             `json:"functions"`
	Attributes   []reference.Port            `json:"attributes"`
	Clock        []string                    `json:"clock"`
	BuiltinFiles []string                    `json:"builtinFiles"`
}

func describeRegistry(types *program.Registry) registry {
	settings, input := program.Records()
	l := registry{
		Types: reference.Describe(types.Types()), OutputKinds: program.OutputKinds(), Functions: types.Functions(),
		Parts: map[string][]reference.Port{"settings": reference.Ports(settings.Members), "input": reference.Ports(input.Members)},
		Clock: append(expr.ClockNames(), "seed", "up"),
	}
	for _, part := range []*operator.Type{program.OutputType, program.ViewType, program.StageType} {
		l.Parts[part.Name] = reference.Ports(part.Inputs.Members)
	}
	for _, name := range geometry.StandardNames() {
		attribute := reference.Port{Name: name, Type: expr.Attribute(name, diag.Span{}).Type.String()}
		if name == "color" {
			attribute.Type = "color"
		}
		l.Attributes = append(l.Attributes, attribute)
	}
	for _, role := range []wgsl.Role{wgsl.Material, wgsl.Solver} {
		for _, name := range wgsl.BuiltinNames(role) {
			l.BuiltinFiles = append(l.BuiltinFiles, name+string(role))
		}
	}
	return l
}

func checkedOf(path string, g *program.Graph, files *workspace) checked {
	c := checked{path, signaturesOf(g, files), map[string]map[string]signature{}}
	for _, inline := range g.Inlines() {
		c.Inlines[inline.Name] = signaturesOf(inline, files)
	}
	return c
}

// signaturesOf describes the nodes of a graph that name files.
func signaturesOf(g *program.Graph, files *workspace) map[string]signature {
	all := map[string]signature{}
	for _, n := range g.Nodes {
		if n.Type == nil {
			continue
		}
		s := signature{map[string][]reference.Port{}, reference.Ports(n.Outputs), map[string]string{}}
		for name, ports := range n.Tables() {
			s.Tables[name] = reference.Ports(ports)
		}
		for _, port := range n.Type.Inputs.Members {
			if body := n.Bodies[port.Name]; body != nil && body.Inline {
				continue
			}
			if name, ok := namedFile(n, &port); ok {
				if file, err := n.File().Find(name, port.Extensions...); err == nil && editable(files.pathOf(file.Name)) == nil {
					s.Files[port.Name] = file.Path()
				}
			}
		}
		if len(s.Tables)+len(s.Files) > 0 || !slices.EqualFunc(n.Outputs, n.Type.Outputs, func(a, b operator.Port) bool { return a.Name == b.Name }) {
			all[n.Name] = s
		}
	}
	return all
}

// namedFile returns the name that a node gives a port which takes a file.
func namedFile(n *program.Node, port *operator.Port) (string, bool) {
	if port.Role != operator.Asset && port.Role != operator.Subgraph || n.Args == nil || n.Args.Port.Form != operator.Record {
		return "", false
	}
	part := n.Args.Part(port.Name)
	if part == nil || part.Expr == nil {
		return "", false
	}
	name, ok := part.Expr.Object.(string)
	return name, ok
}
