package nodes

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
)

type attributeFacesIn struct {
	Geometry geometry.Geometry        `port:"geometry,required" doc:"Takes the mesh to write to."`
	Set      []graph.Entry[field.Any] `port:"set" doc:"Gives a field on faces for each attribute name, in order. N, uv, color and data0 to data3 are drawn, so they go to each face's points, which are split where faces differ."`
}

// drawnAttributes are those that shaders and hosts read from points.
var drawnAttributes = []string{"N", "uv", "color", "data0", "data1", "data2", "data3"}

var _ = add(graph.Define("attribute.setFaces", "Sets face attributes from expressions, like a primitive wrangle. Later fields on faces can read them.",
	func(c *graph.Context, in attributeFacesIn) (geometryOut, error) {
		for _, entry := range in.Set {
			if entry.Name == "" || entry.Name[0] == '#' || entry.Name[0] == '@' {
				return geometryOut{}, entry.At.Errorf("an attribute's name cannot be empty or start with # or @")
			}
			if entry.Name == "P" {
				return geometryOut{}, entry.At.Errorf("a face's P follows from its points, and cannot be written").Hintf("move the points with attribute.set")
			}
		}
		m, err := topologyAt(c, in.Geometry)
		if err != nil || m.Len() == 0 {
			return geometryOut{in.Geometry}, err
		}
		values, err := c.SetAll(m.FacePoints(), in.Set...)
		if err != nil {
			return geometryOut{}, err
		}
		g, faces := m.Geometry, table.FaceTable(m.Geometry)
		var drawn []geometry.Attribute
		for _, entry := range in.Set {
			if column, _ := values.Stored(entry.Name); slices.Contains(drawnAttributes, entry.Name) {
				drawn, faces = append(drawn, geometry.Attribute{Name: entry.Name, Column: column}), faces.Without(entry.Name)
			} else {
				faces = faces.With(entry.Name, column)
			}
		}
		g.FaceAttributes = faces.Attributes
		return geometryResult(meshes.SplitByFaces(c, g, drawn))
	}), "primitive wrangle", "face attribute", "group", "selection", "store named attribute", "tag")

type attributePromoteIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to write to."`
	Name     string            `port:"name" default:"value" doc:"Names the attribute to write."`
	Value    field.Any         `port:"value" default:"\"@area\"" doc:"Gives the field, which is evaluated on the elements that from chooses."`
	From     string            `port:"from" default:"faces" choices:"faces edges points" doc:"Chooses where the field is evaluated. Values on faces or edges go to a point attribute, and values on points go to a face attribute."`
	Method   string            `port:"method" default:"mean" choices:"mean min max sum split" doc:"Chooses how the values that meet are combined. The mean or sum of bools is a number. split gives each face's value to its own points, and splits the points where faces differ."`
}

var _ = add(graph.Define("attribute.promote", "Carries a field from faces or edges to points, or from points to faces.",
	func(c *graph.Context, in attributePromoteIn) (geometryOut, error) {
		switch {
		case in.Name == "" || strings.ContainsAny(in.Name[:1], "#@"):
			return geometryOut{}, c.Errorf("name", "an attribute's name cannot be empty or start with # or @")
		case in.Method == "split" && in.From != "faces":
			return geometryOut{}, c.Errorf("method", `split needs "from": "faces"`)
		case in.Name == "P" && (in.From == "points" || in.Method == "split"):
			return geometryOut{}, c.Errorf("name", "a face's P follows from its points, and cannot be written")
		}
		m, err := topologyAt(c, in.Geometry)
		if err != nil || m.Len() == 0 {
			return geometryOut{in.Geometry}, err
		}
		g, source := m.Geometry, m.Geometry
		switch in.From {
		case "faces":
			source = m.FacePoints()
		case "edges":
			source = m.EdgePoints()
		}
		values, err := c.Eval(source, in.Value)
		if err != nil {
			return geometryOut{}, err
		}
		switch {
		case in.From == "points":
			values = m.ToFaces(values, in.Method)
		case in.Method != "split":
			return geometryResult(assign(c, g, in.Name, m.ToPoints(values, in.From == "edges", in.Method)))
		}
		faces, err := assign(c, table.FaceTable(g), in.Name, values)
		if err != nil {
			return geometryOut{}, err
		}
		if in.Method != "split" && !slices.Contains(drawnAttributes, in.Name) {
			g.FaceAttributes = faces.Attributes
			return geometryOut{g}, nil
		}
		values, _ = faces.Stored(in.Name)
		return geometryResult(meshes.SplitByFaces(c, g, []geometry.Attribute{{Name: in.Name, Column: values}}))
	}), "attribute promote", "evaluate on domain", "capture attribute", "domain", "convert")

// assign writes a column through a hidden attribute, so that the usual rules of assignment hold.
func assign(c *graph.Context, g geometry.Geometry, name string, values geometry.Column) (geometry.Geometry, error) {
	const hidden = "#value"
	g, err := c.Set(g.With(hidden, values), name, field.Attr(hidden))
	return g.Without(hidden), err
}
