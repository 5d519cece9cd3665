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
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/report"
)

const maxRows = 200

// spreadsheet returns the visible rows of a node's attributes, or only a summary if the node does not output geometry.
func (m *monitor) spreadsheet(ctx context.Context, v *preview, w previewRequest) spreadsheet {
	s := spreadsheet{Node: w.Rows.Node, Columns: []column{}}
	value, err := m.valueOf(ctx, v, w)
	g, isGeometry := value.(geometry.Geometry)
	volume, isVolume := value.(geometry.Volume)
	switch {
	case err != nil:
		s.Summary = "It cannot be evaluated."
		if problems := problemsOf(err); len(problems) > 0 {
			s.Summary = problems[0].Message
		}
		return s
	case isVolume:
		s.Summary, g = report.DescribeVolume(volume), geometry.Geometry{Count: volume.Count(), Attributes: volume.Grids}
	case !isGeometry:
		s.Summary = fmt.Sprint(value)
		return s
	default:
		sum := report.Summarize(g)
		s.Summary = fmt.Sprintf("%d points, %d curves, %d triangles, %d instances", sum.Points, sum.Curves, sum.Triangles, sum.Instances)
	}
	s.Total, s.First = g.Count, min(w.Rows.First, g.Count)
	rows := min(w.Rows.Rows, maxRows, g.Count-s.First)
	for _, attribute := range g.Attributes {
		c := column{attribute.Name, attribute.Type.String(), make([][]string, rows)}
		for row := range c.Values {
			c.Values[row] = cell(attribute.Column, s.First+row)
		}
		s.Columns = append(s.Columns, c)
	}
	return s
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

// valueOf returns a node's current value. A node that the playing graph does not need is evaluated separately.
func (m *monitor) valueOf(ctx context.Context, v *preview, w previewRequest) (any, error) {
	if p := v.player; p != nil && !v.stale && !v.halted {
		name := w.Rows.Node
		if w.Solo == "" {
			name = w.Rows.Prefix + name
		}
		if t, output := taskNamed(p.in.Plan(), name); t != nil && p.in.Evaluate(ctx, t) == nil {
			m.close()
			return compose.Value(ctx, p.in, p.in.Output(t, output))
		}
	}
	if v.edited == nil {
		return nil, errors.New("the graph cannot be read")
	}
	if m.detached == nil || m.detached.program != v.edited || m.detachedNode != w.Rows.Node {
		m.close()
		detached, err := newPlayer(v.edited, w.Seed, w.Rows.Node)
		if err != nil {
			return nil, err
		}
		m.detached, m.detachedNode = detached, w.Rows.Node
	}
	if err := m.detached.seek(ctx, earliestLike(v.clock, v.edited.Loop())); err != nil {
		return nil, err
	}
	in := m.detached.in
	if err := in.Evaluate(ctx, in.Plan().Outputs...); err != nil {
		return nil, err
	}
	return compose.Value(ctx, in, in.Output(in.Plan().Outputs[0], 0))
}

// taskNamed finds the task of a node that runs, written PATH or PATH.OUTPUT, and which output is meant.
func taskNamed(plan *program.Plan, name string) (*program.Task, int) {
	for _, t := range plan.Tasks {
		member, ok := strings.CutPrefix(name, t.Path)
		if kind := t.Node.Type; !ok || t.Role != program.RoleRun || kind == program.OutputType || kind == program.ViewType || kind == program.StageType {
			continue
		}
		if output := slices.IndexFunc(t.Node.Outputs, func(p operator.Port) bool { return member == "" || member == "."+p.Name }); output >= 0 {
			return t, output
		}
	}
	return nil, 0
}
