// Package geometry defines what flows between modelling nodes: a table of points with named
// columns, and the triangles, curves and instances that index them.
package geometry

import (
	"context"
	"slices"
	"strings"

	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Geometry is a value whose slices are shared and never written: a node copies the struct and
// replaces the parts that it changes. The zero Geometry is empty.
type Geometry struct {
	Count      int         // points
	Attributes []Attribute // sorted by name, each of Count elements
	Triangles  []uint32    // three point indices each, counter-clockwise from the front
	Curves     []Curve     // in point order, without overlap

	// Faces gives each triangle's polygon. Polygons are numbered from 0 with no gaps, and the triangles of one are joined by
	// their edges. If Faces is nil, each triangle is a polygon.
	Faces []uint32
	// FaceAttributes are sorted by name, and each has an element for every polygon.
	FaceAttributes []Attribute
	// Vertices gives, for each point, the first point of its vertex. Points that are split at a UV seam or a hard edge are one
	// vertex for as long as they have the same position. If Vertices is nil, each point is a vertex.
	//
	// Code that replaces the points or the triangles may leave these three fields alone: see Fitted.
	Vertices []uint32

	// Prototypes, if there are any, are drawn at the points by P, orient and scale.
	// The attribute PrototypeIndex chooses among them.
	Prototypes []Geometry
	// Materials, if there are any, are chosen by the attribute MaterialIndex. A triangle or curve takes the material
	// of its first point. An instance's material applies to the parts of its prototype that have none of their own.
	Materials []*material.Material

	// Live is set in place of Count and Attributes while the points belong to a running simulation
	// or stay on the GPU. Only a port tagged "live" ever sees it.
	Live Live
}

// Two Int attributes that no expression can name. Where one is absent every point has index 0,
// and −1 means none.
const (
	PrototypeIndex = "#prototype"
	MaterialIndex  = "#material"
)

// An Attribute is a named column.
type Attribute struct {
	Name string
	Column
}

// A Curve is a polyline through Count consecutive points.
type Curve struct {
	Start, Count int32
	Closed       bool
}

// Live stands for points that stay in a running simulation or on the GPU. Only procgen implements it.
type Live interface {
	// Snapshot returns the points as they are now, in id order, with their triangles and curves.
	Snapshot(ctx context.Context) (Geometry, error)
}

// Points returns loose points at the positions, which it keeps.
func Points(positions []vec.Vec3) Geometry {
	return Geometry{Count: len(positions), Attributes: []Attribute{{"P", ColumnOf(positions)}}}
}

// Mesh returns a triangle mesh that keeps both slices.
func Mesh(positions []vec.Vec3, triangles []uint32) Geometry {
	g := Points(positions)
	g.Triangles = triangles
	return g
}

// Positions returns the attribute P.
func (g Geometry) Positions() []vec.Vec3 {
	p, _ := g.Lookup("P")
	return p.Vec3s()
}

// Stored returns an attribute that g holds as a column.
func (g Geometry) Stored(name string) (Column, bool) {
	if i, ok := g.find(name); ok {
		return g.Attributes[i].Column, true
	}
	return Column{}, false
}

// With returns g with an attribute added or replaced.
func (g Geometry) With(name string, c Column) Geometry {
	i, found := g.find(name)
	after := i
	if found {
		after++
	}
	g.Attributes = slices.Concat(g.Attributes[:i], []Attribute{{name, c}}, g.Attributes[after:])
	return g
}

// Without returns g without the named attribute.
func (g Geometry) Without(name string) Geometry {
	if i, found := g.find(name); found {
		g.Attributes = slices.Concat(g.Attributes[:i], g.Attributes[i+1:])
	}
	return g
}

func (g Geometry) find(name string) (int, bool) {
	return slices.BinarySearchFunc(g.Attributes, name, func(a Attribute, name string) int { return strings.Compare(a.Name, name) })
}
