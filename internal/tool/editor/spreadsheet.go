package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/compose"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/report"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const (
	maxRows    = 200
	maxCorners = 12 // that a face's row lists
)

// spreadsheet returns the visible rows of a node's points, faces or cells, or only a summary if the node outputs none of those.
func (m *monitor) spreadsheet(ctx context.Context, v *preview, w previewRequest) spreadsheet {
	s := spreadsheet{Node: w.Rows.Node, Columns: []column{}}
	in, e, err := m.valueOf(ctx, v, w, w.Rows.Node)
	if err == nil {
		e, err = in.Settle(ctx, e)
	}
	if err != nil {
		s.Summary = summaryOfError(err)
		return s
	}
	switch value := e.Object.(type) {
	case geometry.Geometry:
		s.addGeometry(value, w.Rows)
	case geometry.Volume:
		s.addVolume(value, w.Rows)
	case *material.Image:
		s.Summary = summaryOfImage(value)
	default:
		plain, err := compose.Value(ctx, in, e)
		if s.Summary = fmt.Sprint(plain); err != nil {
			s.Summary = summaryOfError(err)
		}
	}
	return s
}

func summaryOfError(err error) string {
	if problems := problemsOf(err); len(problems) > 0 {
		return problems[0].Message
	}
	return "It cannot be evaluated."
}

// window sets the total and the first row, and returns how many rows are visible.
func (s *spreadsheet) window(total int, wanted rowRange) int {
	s.Total, s.First = total, min(wanted.First, total)
	return min(wanted.Rows, maxRows, total-s.First)
}

func (s *spreadsheet) addColumn(name, kind string, rows int, texts func(element int) []string) {
	c := column{name, kind, make([][]string, rows)}
	for row := range c.Values {
		c.Values[row] = texts(s.First + row)
	}
	s.Columns = append(s.Columns, c)
}

func (s *spreadsheet) addAttributes(attributes []geometry.Attribute, rows int) {
	for _, a := range attributes {
		s.addColumn(a.Name, a.Type.String(), rows, func(element int) []string { return cell(a.Column, element) })
	}
}

func (s *spreadsheet) addGeometry(g geometry.Geometry, wanted rowRange) {
	g = g.Fitted()
	sum := report.Summarize(g)
	s.Summary = fmt.Sprintf("%d points, %d curves, %d faces, %d triangles, %d instances", sum.Points, sum.Curves, g.FaceCount(), sum.Triangles, sum.Instances)
	if s.HasFaces = len(g.Triangles) > 0; !s.HasFaces || !wanted.Faces {
		s.addAttributes(g.Attributes, s.window(g.Count, wanted))
		return
	}
	rows, polygons := s.window(g.FaceCount(), wanted), topology.PolygonsOf(g, table.Vertices(g))
	s.addColumn("points", "int", rows, func(face int) []string {
		start, end := polygons.Corners(face)
		text := strings.Trim(fmt.Sprint(polygons.Points[start:min(end, start+maxCorners)]), "[]")
		if end-start > maxCorners {
			text += fmt.Sprintf(" … (%d in all)", end-start)
		}
		return []string{text}
	})
	s.addAttributes(g.FaceAttributes, rows)
}

func (s *spreadsheet) addVolume(v geometry.Volume, wanted rowRange) {
	nx, ny, rows := v.Cells[0], v.Cells[1], s.window(v.Count(), wanted)
	s.Summary = report.DescribeVolume(v)
	s.addColumn("P", "vec3", rows, func(i int) []string {
		return cell(geometry.ColumnOf([]vec.Vec3{v.Center(i%nx, i/nx%ny, i/nx/ny)}), 0)
	})
	s.addAttributes(v.Grids, rows)
}

func cell(c geometry.Column, point int) (texts []string) {
	switch c.Type {
	case geometry.Bool:
		return []string{strconv.FormatBool(c.Ints[point] != 0)}
	case geometry.Int:
		return []string{strconv.Itoa(int(c.Ints[point]))}
	}
	for _, x := range c.Floats[point*c.Type.Width():][:c.Type.Width()] {
		texts = append(texts, strconv.FormatFloat(float64(x), 'f', 3, 32))
	}
	return texts
}

// valueOf returns the current value of a node or an output of the graph on the canvas, and the instance that holds it.
// What the playing graph does not need is evaluated separately.
func (m *monitor) valueOf(ctx context.Context, v *preview, w previewRequest, id string) (*eval.Instance, *expr.Expr, error) {
	name, isOutput := strings.CutPrefix(id, "outputs.")
	if p := v.player; p != nil && !v.stale && !v.halted {
		if t, output := taskNamed(p.in.Plan(), v.scene(ctx, w).prefix+name, isOutput); t != nil && p.in.Evaluate(ctx, t) == nil {
			m.close()
			return p.in, p.in.Output(t, output), nil
		}
	}
	if v.edited == nil {
		return nil, nil, errors.New("the graph cannot be read")
	}
	name = w.Within + name
	shown := name
	if isOutput {
		shown = ""
	}
	if m.detached == nil || m.detached.program != v.edited || m.detachedNode != shown {
		m.close()
		detached, err := newPlayer(v.engine, v.edited, w.Seed, shown)
		if err != nil {
			return nil, nil, err
		}
		m.detached, m.detachedNode = detached, shown
	}
	if err := m.detached.seek(ctx, earliestLike(v.clock, v.edited.Loop())); err != nil {
		return nil, nil, err
	}
	in := m.detached.in
	t, _ := taskNamed(in.Plan(), name, true) // A node is shown through an output of its name.
	if t == nil {
		return nil, nil, fmt.Errorf("the graph has no output %q", name)
	}
	if err := in.Evaluate(ctx, t); err != nil {
		return nil, nil, err
	}
	return in, in.Output(t, 0), nil
}

// taskNamed finds the task of a graph's output or of a node that runs, written PATH or PATH.OUTPUT, and which output is meant.
func taskNamed(plan *program.Plan, name string, isOutput bool) (*program.Task, int) {
	for _, t := range plan.Tasks {
		member, ok := strings.CutPrefix(name, t.Path)
		if kind := t.Node.Type; !ok || t.Role != program.RoleRun || (kind == program.OutputType) != isOutput || kind == program.ViewType || kind == program.StageType {
			continue
		}
		if output := slices.IndexFunc(t.Node.Outputs, func(p operator.Port) bool { return member == "" || member == "."+p.Name }); output >= 0 {
			return t, output
		}
	}
	return nil, 0
}
