package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

// Geometry returns g as a table of lists, which count from 1.
func (s *State) Geometry(g geometry.Geometry) (*lua.LTable, error) {
	if g.Count*max(len(g.Attributes), 1)+len(g.Triangles)/3 > maxMemory/(tableBytes+3*(slotBytes+numberBytes)) {
		return nil, fmt.Errorf("geometry of %d points is over Lua's memory limit of %d MiB", g.Count, maxMemory>>20)
	}
	list := func(n int, item func(i int) lua.LValue) *lua.LTable {
		t := s.L.CreateTable(n, 0)
		for i := range n {
			t.Append(item(i))
		}
		return t
	}
	column := func(c geometry.Column) *lua.LTable {
		return list(g.Count, func(i int) lua.LValue { return s.Element(c, i) })
	}
	attributes := s.L.NewTable()
	for _, a := range g.Attributes {
		if a.Name != "P" && !strings.HasPrefix(a.Name, "#") {
			attributes.RawSetString(a.Name, column(a.Column))
		}
	}
	positions, _ := g.Lookup("P")
	t := s.L.NewTable()
	t.RawSetString("count", lua.LNumber(g.Count))
	t.RawSetString("positions", column(positions))
	t.RawSetString("attributes", attributes)
	t.RawSetString("triangles", list(len(g.Triangles)/3, func(i int) lua.LValue {
		return list(3, func(k int) lua.LValue { return lua.LNumber(g.Triangles[3*i+k] + 1) })
	}))
	t.RawSetString("curves", list(len(g.Curves), func(i int) lua.LValue {
		curve := s.L.CreateTable(0, 3)
		curve.RawSetString("start", lua.LNumber(g.Curves[i].Start+1))
		curve.RawSetString("count", lua.LNumber(g.Curves[i].Count))
		curve.RawSetString("closed", lua.LBool(g.Curves[i].Closed))
		return curve
	}))
	return t, nil
}

// Element returns one point's value of an attribute.
func (s *State) Element(c geometry.Column, i int) lua.LValue {
	if width := c.Type.Width(); c.Type < geometry.Int {
		return s.Vector(c.Floats[i*width:][:width]...)
	}
	return s.FromPlain(expr.Value{Type: expr.Type(c.Type), I: c.Ints[i]})
}

// readGeometry is the inverse of Geometry, and also accepts a plain list of positions. was is the geometry that the table was
// made from, if any. It supplies what a script cannot see: materials, prototypes, polygons, seams, and which attributes are ints.
func readGeometry(budget table.Budget, value lua.LValue, was geometry.Geometry) (g geometry.Geometry, err error) {
	if t, ok := value.(*lua.LTable); ok && t.Len() > 0 {
		g.Count = t.Len()
		return withColumn(budget, g, "P", t, was)
	}
	t, err := Record(value, "geometry", "positions", "attributes", "triangles", "faces", "curves", "count")
	if err != nil {
		return g, err
	}
	parts := map[string]*lua.LTable{}
	for _, name := range []string{"positions", "attributes", "triangles", "faces", "curves"} {
		part := t.RawGetString(name)
		if part == lua.LNil {
			part = &lua.LTable{}
		}
		if parts[name], _ = part.(*lua.LTable); parts[name] == nil {
			return g, fmt.Errorf("%s must be a table, not %s", name, describe(part))
		}
	}
	g.Count = parts["positions"].Len()
	if g, err = withColumn(budget, g, "P", parts["positions"], was); err != nil {
		return g, err
	}
	for name, values := range Pairs(parts["attributes"]) {
		list, ok := values.(*lua.LTable)
		if name.Type() != lua.LTString || !ok || len(g.Attributes) > maxAttributes {
			return g, fmt.Errorf("attributes must map names, up to the limit of %d, to lists with a value for each point", maxAttributes)
		}
		if g, err = withColumn(budget, g, name.String(), list, was); err != nil {
			return g, err
		}
	}
	if g.Triangles, err = readTriangles(parts["triangles"], g.Count); err != nil {
		return g, err
	}
	if g.Curves, err = readCurves(parts["curves"], g.Count); err != nil {
		return g, err
	}
	if g, err = withFaces(budget, g, parts["faces"], was); err != nil {
		return g, err
	}
	g.Prototypes, g.Materials = was.Prototypes, was.Materials
	for _, name := range []string{geometry.MaterialIndex, geometry.PrototypeIndex} {
		if choices, ok := was.Stored(name); ok {
			if was.Count != g.Count {
				return g, errors.New("geometry with several materials or meshes must keep its number of points")
			}
			g = g.With(name, choices)
		}
	}
	if err := g.Validate(); err != nil {
		return g, err
	}
	if g = table.Adopt(g); len(g.Triangles) > 0 && normalsAreStale(g, was) {
		g = meshes.RecomputeNormals(g)
	}
	return meshes.WithNormals(g), budget.Reserve(float64(table.Bytes(table.Shape(g))))
}

// withFaces adds a list of polygons after g's triangles. If there are none and the triangles are still those of was, g keeps its
// polygons, face attributes and seams.
func withFaces(budget table.Budget, g geometry.Geometry, list *lua.LTable, was geometry.Geometry) (geometry.Geometry, error) {
	if list.Len() == 0 {
		if slices.Equal(g.Triangles, was.Triangles) {
			g.Faces, g.FaceAttributes, g.Vertices = was.Faces, was.FaceAttributes, was.Vertices
		}
		return g, nil
	}
	var polygons topology.Polygons
	for triangle := range slices.Chunk(g.Triangles, 3) {
		polygons.Add(triangle)
	}
	for k := 1; k <= list.Len(); k++ {
		corners, ok := list.RawGetInt(k).(*lua.LTable)
		if !ok || corners.Len() < 3 {
			return g, fmt.Errorf("face %d needs a list of three or more points", k)
		}
		if err := budget.Reserve(8 * float64(corners.Len())); err != nil {
			return g, err
		}
		loop := make([]uint32, corners.Len())
		for i := range loop {
			point, ok := within(corners.RawGetInt(i+1), 1, g.Count)
			if !ok {
				return g, fmt.Errorf("face %d needs points from 1 to %d, and has %s", k, g.Count, message(corners.RawGetInt(i+1)))
			}
			loop[i] = uint32(point - 1)
		}
		polygons.Add(loop)
	}
	g, err := topology.Fill(budget, g, polygons)
	return table.JoinCoincident(g), err
}

const maxAttributes = 1024

// normalsAreStale reports whether a mesh's points have moved while its normals have not changed.
func normalsAreStale(g, was geometry.Geometry) bool {
	same := func(name string) bool {
		now, _ := g.Stored(name)
		before, _ := was.Stored(name)
		return slices.Equal(now.Floats, before.Floats)
	}
	_, has := g.Stored("N")
	return has && same("N") && !same("P")
}

func withColumn(budget table.Budget, g geometry.Geometry, name string, values *lua.LTable, was geometry.Geometry) (geometry.Geometry, error) {
	if values.Len() != g.Count {
		return g, fmt.Errorf("attribute %q has %d values for %d points", name, values.Len(), g.Count)
	}
	t, _, _ := geometry.Standard(name)
	if before, ok := was.Stored(name); ok {
		t = before.Type
	}
	if t == 0 {
		first, _ := Plain(values.RawGetInt(1), expr.Unknown, false)
		t = max(geometry.Type(first.Type), geometry.Float)
	}
	if err := budget.Reserve(4 * float64(t.Width()*g.Count)); err != nil {
		return g, err
	}
	c := geometry.NewColumn(t, g.Count)
	for i := range g.Count {
		item := values.RawGetInt(i + 1)
		v, err := Plain(item, expr.Type(t), name == "color")
		switch {
		case err != nil:
			return g, fmt.Errorf("%s of point %d: %w", name, i+1, err)
		case name == "P" && item.Type() == lua.LTNumber:
			return g, fmt.Errorf("position %d is one number: put each point in braces of its own", i+1)
		case t >= geometry.Int:
			c.Ints[i] = v.I
		default:
			copy(c.Floats[i*t.Width():], v.F[:t.Width()])
		}
	}
	return g.With(name, c), nil
}

// within returns a whole number from low to high.
func within(value lua.LValue, low, high int) (int, bool) {
	x, ok := value.(lua.LNumber)
	return int(x), ok && x >= lua.LNumber(low) && x <= lua.LNumber(high) && x == lua.LNumber(int(x))
}

// readTriangles takes triples, or their indices in one list.
func readTriangles(list *lua.LTable, points int) (indices []uint32, _ error) {
	for _, item := range Pairs(list) {
		corners := []lua.LValue{item}
		if triple, ok := item.(*lua.LTable); ok && triple.Len() == 3 {
			corners = []lua.LValue{triple.RawGetInt(1), triple.RawGetInt(2), triple.RawGetInt(3)}
		}
		for _, corner := range corners {
			point, ok := within(corner, 1, points)
			if !ok {
				return nil, fmt.Errorf("triangle %d needs three points from 1 to %d, and has %s", len(indices)/3+1, points, message(corner))
			}
			indices = append(indices, uint32(point-1))
		}
	}
	return indices, nil
}

// readCurves takes each curve's count of points, or a table. Unless it has a start, a curve follows the one before.
func readCurves(list *lua.LTable, points int) (curves []geometry.Curve, _ error) {
	next := 1
	for _, item := range Pairs(list) {
		first, size, closed := lua.LValue(lua.LNumber(next)), item, false
		if item.Type() != lua.LTNumber {
			t, err := Record(item, "a curve", "start", "count", "closed")
			if err != nil {
				return nil, err
			}
			if size, closed = t.RawGetString("count"), lua.LVAsBool(t.RawGetString("closed")); t.RawGetString("start") != lua.LNil {
				first = t.RawGetString("start")
			}
		}
		start, startOK := within(first, next, points+1)
		count, countOK := within(size, 0, points+1-start)
		if !startOK || !countOK {
			return nil, fmt.Errorf("curve %d must lie within points %d to %d", len(curves)+1, next, points)
		}
		curves, next = append(curves, geometry.Curve{Start: int32(start - 1), Count: int32(count), Closed: closed}), start+count
	}
	return curves, nil
}
