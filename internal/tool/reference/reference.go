// Package reference documents node types from their declarations: as text, Markdown, JSON and a JSON Schema.
package reference

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/operator"
)

// A Node describes a node type, as `procgen nodes --json` prints it.
type Node struct {
	Type     string   `json:"type"`
	Doc      string   `json:"doc"`
	Keywords []string `json:"keywords,omitempty"`
	Stateful bool     `json:"stateful,omitempty"`
	Inputs   []Port   `json:"inputs"`
	Outputs  []Port   `json:"outputs"` // empty where the node's file declares them
}

// A Port describes an input or an output, or a part of one.
type Port struct {
	Name       string          `json:"name,omitempty"`
	Type       string          `json:"type"` // a value type, or any, file, list, table or object
	Doc        string          `json:"doc,omitempty"`
	Field      bool            `json:"field,omitempty"`
	Varied     bool            `json:"varied,omitempty"` // it also takes a ramp over life, or a random range
	Required   bool            `json:"required,omitempty"`
	Default    json.RawMessage `json:"default,omitempty"`
	Range      *Range          `json:"range,omitempty"`
	Slider     *Range          `json:"slider,omitempty"`
	Choices    []string        `json:"choices,omitempty"`
	Extensions []string        `json:"extensions,omitempty"`
	Element    *Port           `json:"element,omitempty"` // of a list or a table
	Members    []Port          `json:"members,omitempty"` // of an object
}

// A Range is a closed interval; a missing end is open.
type Range struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Describe returns the types in the order of their names.
func Describe(types []*operator.Type) []Node {
	nodes := make([]Node, len(types))
	for i, t := range types {
		nodes[i] = Node{t.Name, t.Doc, t.Keywords, t.Start != nil, Ports(t.Inputs.Members), Ports(t.Outputs)}
	}
	slices.SortFunc(nodes, func(a, b Node) int { return strings.Compare(a.Type, b.Type) })
	return nodes
}

// Ports describes some ports.
func Ports(ports []operator.Port) []Port {
	all := make([]Port, len(ports))
	for i := range ports {
		all[i] = describe(&ports[i])
	}
	return all
}

func describe(p *operator.Port) Port {
	d := Port{Name: p.Name, Type: typeName(p), Doc: p.Doc, Field: p.Field, Varied: p.Varied, Required: p.Required, Default: json.RawMessage(p.Default),
		Range: rangeOf(p.Range), Slider: rangeOf(p.Slider), Choices: p.Choices, Extensions: p.Extensions, Members: Ports(p.Members)}
	if p.Element != nil {
		element := describe(p.Element)
		d.Element = &element
	}
	return d
}

func typeName(p *operator.Port) string {
	switch {
	case p.Form == operator.List:
		return "list"
	case p.Form == operator.Table:
		return "table"
	case p.Form == operator.Record:
		return "object"
	case p.Role == operator.Color:
		return "color"
	case p.Role == operator.Asset || p.Role == operator.Subgraph:
		return "file"
	}
	return p.Type.String()
}

func rangeOf(r operator.Range) *Range {
	if !r.Set {
		return nil
	}
	end := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	return &Range{end(r.Min), end(r.Max)}
}
