package command

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/reference"
)

type nodesCommand struct {
	Types    []string `arg:"" optional:"" name:"type" help:"A node type, such as curve.branch, a family, such as curve, or words to search for, such as copy to points."`
	JSON     bool     `xor:"format" help:"Print the types and their ports as JSON."`
	Markdown bool     `xor:"format" help:"Print the reference as Markdown."`
}

func (c *nodesCommand) Run(s *session) error {
	types, err := s.types()
	if err != nil {
		return err
	}
	described, named := reference.Describe(types), false
	if chosen, err := choose(types, c.Types); len(chosen) > 0 {
		described, named = reference.Describe(chosen), true
	} else if err != nil {
		// A name with a dot is meant as a type, so a misspelt one is an error.
		query := strings.Join(c.Types, " ")
		if described = reference.Search(described, query); len(described) == 0 || strings.Contains(query, ".") {
			return err
		}
	}
	switch {
	case c.JSON:
		return s.printJSON(described)
	case c.Markdown:
		return reference.WriteMarkdown(s.out, described)
	case named:
		return reference.WriteText(s.out, described)
	}
	return reference.WriteIndex(s.out, described)
}

// choose returns the types that are named, or in a family that is named.
func choose(types []*operator.Type, wanted []string) ([]*operator.Type, error) {
	var chosen []*operator.Type
	for _, want := range wanted {
		var names []string
		found := false
		for _, t := range types {
			names = append(names, t.Name)
			if t.Name == want || strings.HasPrefix(t.Name, strings.TrimSuffix(want, ".")+".") {
				if found = true; !slices.Contains(chosen, t) {
					chosen = append(chosen, t)
				}
			}
		}
		if !found {
			return nil, diag.Span{}.Errorf("there is no node type %q", want).Suggest(want, names).Notef("procgen nodes lists them all")
		}
	}
	return chosen, nil
}

// types returns every node type of this build, by name.
func (s *session) types() ([]*operator.Type, error) {
	e, err := engine.New(engine.Options{Nodes: s.nodes})
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.Registry().Types(), nil
}

func (s *session) printJSON(value any) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
