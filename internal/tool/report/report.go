// Package report describes a generator's outputs and its plan, for people and for programs.
package report

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/material"
)

// A Summary counts what a geometry holds. The triangles and curves of its prototypes are not its own.
type Summary struct{ Points, Curves, Triangles, Instances int }

// Summarize counts g.
func Summarize(g geometry.Geometry) Summary {
	s := Summary{Points: g.Count, Curves: len(g.Curves), Triangles: len(g.Triangles) / 3}
	if len(g.Prototypes) > 0 {
		s.Instances = g.Count
		choices, _ := g.Stored(geometry.PrototypeIndex)
		for _, choice := range choices.Ints {
			if choice < 0 {
				s.Instances--
			}
		}
	}
	return s
}

func texelsOf(m *material.Image) geometry.Column {
	return geometry.Column{Type: geometry.Type(m.Channels), Floats: m.Pixels}
}

// attributes returns the columns that users see: P, id, then the others by name.
func attributes(g geometry.Geometry) []geometry.Attribute {
	p, _ := g.Lookup("P")
	id, _ := g.Lookup("id")
	shown := []geometry.Attribute{{Name: "P", Column: p}, {Name: "id", Column: id}}
	for _, a := range g.Attributes {
		if !slices.Contains([]string{"P", "id", geometry.PrototypeIndex, geometry.MaterialIndex}, a.Name) {
			shown = append(shown, a)
		}
	}
	return shown
}
