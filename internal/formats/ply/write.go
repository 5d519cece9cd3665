package ply

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

// Write writes a finished scene that has no instances as one little-endian table of vertices, with all their attributes.
func Write(out io.Writer, s *formats.Scene) error {
	var omitted formats.Omissions
	defer s.Report(&omitted)
	g, err := joined(s, &omitted)
	if err != nil {
		return err
	}
	if colors, _ := g.Stored("color"); formats.OutOfRange(colors.Floats) {
		omitted.Add("PLY's colours are 8-bit, so this attribute is clamped to between 0 and 1", "color")
	}
	header := fmt.Appendf(nil, "ply\nformat binary_little_endian 1.0\ncomment procgen\nelement vertex %d\n", g.Count)
	var cells []func(row []byte, i int) []byte
	taken := map[string]bool{}
	for _, a := range inOrder(g) {
		kind, names, cell := columnOf(a)
		for _, name := range names {
			for taken[name] {
				name += "_"
			}
			taken[name], header = true, fmt.Appendf(header, "property %s %s\n", kind, name)
		}
		cells = append(cells, cell)
	}
	segments := formats.Segments(g)
	omitted.Attributes("these face attributes are left out", table.FaceTable(g))
	_, faces, err := topology.Outlines(s.Budget, g, table.Vertices(g))
	if err != nil {
		return err
	}
	countType, countBytes := "uchar", 1
	for face := range faces.Len() {
		if start, end := faces.Corners(face); end-start > math.MaxUint8 {
			countType, countBytes = "uint", 4
		}
	}
	if faces.Len() > 0 {
		header = fmt.Appendf(header, "element face %d\nproperty list %s uint vertex_indices\n", faces.Len(), countType)
	}
	if len(segments) > 0 {
		header = fmt.Appendf(header, "element edge %d\nproperty int vertex1\nproperty int vertex2\n", len(segments)/2)
	}
	w, row := bufio.NewWriterSize(out, 1<<18), append(header, "end_header\n"...)
	w.Write(row)
	for i := range g.Count {
		row = row[:0]
		for _, cell := range cells {
			row = cell(row, i)
		}
		w.Write(row)
	}
	for face := range faces.Len() {
		start, end := faces.Corners(face)
		row = appendWords(appendWords(row[:0], uint32(end-start))[:countBytes], faces.Points[start:end]...)
		w.Write(row)
	}
	w.Write(appendWords(nil, segments...))
	return w.Flush()
}

func appendWords(row []byte, words ...uint32) []byte {
	for _, word := range words {
		row = binary.LittleEndian.AppendUint32(row, word)
	}
	return row
}

func joined(s *formats.Scene, omitted *formats.Omissions) (geometry.Geometry, error) {
	var all []geometry.Geometry
	for _, o := range s.Outputs {
		if len(o.Lights) > 0 {
			omitted.Add("PLY cannot hold lights, so these outputs are left out", o.Name)
		}
		for _, group := range o.Groups {
			for _, surface := range group.Surfaces {
				if all = append(all, surface.Mesh); surface.Material != nil {
					omitted.Add("PLY cannot hold materials, so these are left out", surface.Material.Name)
				}
			}
		}
	}
	if len(all) == 1 {
		return all[0], nil
	}
	return table.Concat(s.Budget, all)
}

// inOrder returns the attributes with the usual ones first, as many readers expect.
func inOrder(g geometry.Geometry) []geometry.Attribute {
	attributes := slices.DeleteFunc(slices.Clone(table.Store(g, "P").Attributes), func(a geometry.Attribute) bool { return strings.HasPrefix(a.Name, "#") })
	rank := func(a geometry.Attribute) int { return slices.Index([]string{"color", "uv", "N", "P"}, a.Name) }
	slices.SortStableFunc(attributes, func(a, b geometry.Attribute) int { return rank(b) - rank(a) })
	return attributes
}

// columnOf returns an attribute's property type and names, and a function that appends one vertex's values.
func columnOf(a geometry.Attribute) (kind string, names []string, cell func(row []byte, i int) []byte) {
	width := a.Type.Width()
	if names = []string{formats.OneWord(a.Name)}; width > 1 {
		names = vectorNames(names[0], width)
	}
	switch {
	case a.Name == "P":
		names = []string{"x", "y", "z"}
	case a.Name == "N":
		names = []string{"nx", "ny", "nz"}
	case a.Name == "uv":
		a.Floats = slices.Clone(a.Floats)
		for i := 1; i < len(a.Floats); i += 2 {
			a.Floats[i] = 1 - a.Floats[i]
		}
		names = []string{"s", "t"}
	case a.Name == "color":
		return "uchar", []string{"red", "green", "blue", "alpha"}, func(row []byte, i int) []byte {
			c := a.Vec4s()[i]
			for _, x := range [...]float32{number.SRGB(c[0]), number.SRGB(c[1]), number.SRGB(c[2]), number.Saturate(c[3])} {
				row = append(row, byte(255*x+0.5))
			}
			return row
		}
	case a.Ints != nil:
		return "int", names, func(row []byte, i int) []byte { return appendWords(row, uint32(a.Ints[i])) }
	}
	return "float", names, func(row []byte, i int) []byte {
		for _, x := range a.Floats[i*width:][:width] {
			row = binary.LittleEndian.AppendUint32(row, math.Float32bits(x))
		}
		return row
	}
}
