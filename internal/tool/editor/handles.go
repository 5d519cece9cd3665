package editor

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// The page draws handles as SVG on every image, so their number is limited.
const (
	maxGuides = 200
	maxLights = 64 // of one output
	maxPoints = 2000
)

// A scene is the playing graph as the viewport's tools see it.
type scene struct {
	ctx    context.Context
	in     *eval.Instance
	world  vec.Mat4 // the generator's transform
	prefix string   // the path to the graph on the canvas
}

func (v *preview) scene(ctx context.Context, w previewRequest) scene {
	s := scene{ctx: ctx, in: v.player.in, world: v.player.transformAt(v.player.Time()), prefix: w.Within}
	if w.Solo == "" {
		s.prefix = w.Rows.Prefix + w.Within
	}
	return s
}

// canvas returns the graph on the canvas, or nil if it cannot be read.
func (v *preview) canvas(w previewRequest) *program.Graph {
	g := v.editedGraph
	for path := w.Within; g != nil && path != ""; {
		user := slices.IndexFunc(g.Nodes, func(n *program.Node) bool { return strings.HasPrefix(path, n.Name+"/") })
		if user < 0 {
			return nil
		}
		g, path = g.Nodes[user].Bodies["graph"], path[len(g.Nodes[user].Name)+1:]
	}
	return g
}

// answerTools sends the handles if they have changed, and answers a new click.
func (v *preview) answerTools(ctx context.Context, w previewRequest) {
	all, picked := []handle{}, []string{}
	if v.player != nil && !v.halted {
		if f, err := v.player.Frame(ctx); err == nil {
			s := v.scene(ctx, w)
			if all = s.handles(v.canvas(w), w.Selected, f.Lights); w.Pick != v.applied.Pick {
				picked = s.pick(w.Pick.ray)
			}
		}
	}
	if ctx.Err() != nil {
		return
	}
	if !reflect.DeepEqual(all, v.handles) {
		v.handles = all
		v.page.send("handles", all)
	}
	if w.Pick != v.applied.Pick {
		v.applied.Pick = w.Pick
		v.page.send("picked", picks{w.Pick.Serial, picked})
	}
}

// idOf returns the id on the canvas of a task's node, or else of the subgraph node that holds it, or else "".
func (s scene) idOf(t *program.Task) (id string, own bool) {
	name, within := strings.CutPrefix(t.Path, s.prefix)
	switch {
	case !within:
		return "", false
	case name != t.Node.Name:
		id, _, _ = strings.Cut(name, "/")
		return id, false
	case t.Node.Type == program.OutputType:
		return "outputs." + name, true
	case t.Node.Role == program.RoleInput:
		return "$" + name, true
	}
	return name, true
}

// handles returns the handles of the selected node, and the guides of the other nodes on the canvas.
func (s scene) handles(canvas *program.Graph, selected string, lights []frame.Light) []handle {
	all, spaces := []handle{}, s.spaces()
	var lamp *program.Task
	for _, t := range s.in.Plan().Outputs {
		if id, _ := s.idOf(t); t.Node.OutputKind() == "light" && id != "" {
			if all = append(all, s.lightHandle(t, id, id == selected, lights)); id == selected {
				lamp = s.nearestWithHandles(t)
			}
		}
	}
	planned := false
	for _, t := range s.in.Plan().Tasks {
		id, own := s.idOf(t)
		if space, drawn := spaces[t]; own && drawn && (id == selected || t == lamp || len(all) < maxGuides) {
			all, planned = append(all, s.handlesOf(t, id, id == selected || t == lamp, space)...), planned || id == selected
		}
	}
	if canvas != nil && !planned { // A node that nothing draws yet has handles for its constant ports.
		if i := slices.IndexFunc(canvas.Nodes, func(n *program.Node) bool { return n.Name == selected }); i >= 0 {
			n := canvas.Nodes[i]
			all = append(all, s.handlesOf(&program.Task{Node: n, Role: n.Role, Args: n.Args}, selected, true, s.world)...)
		}
	}
	return slices.DeleteFunc(all, func(h handle) bool { return !h.finite() })
}

func declaredHandles(t *program.Task) []operator.Handle {
	if t.Role != program.RoleRun {
		return nil
	}
	return t.Node.Type.Handles
}

// nearestWithHandles returns the first node before a task that has handles, such as the one that places a light.
func (s scene) nearestWithHandles(t *program.Task) *program.Task {
	for t != nil && len(declaredHandles(t)) == 0 {
		sources := s.spatialSources(t)
		if t = nil; len(sources) == 1 {
			t = sources[0].Task
		}
	}
	return t
}

// spatialSources returns the evaluated geometry, volumes and particle programs that a task reads.
func (s scene) spatialSources(t *program.Task) []program.Source {
	return slices.DeleteFunc(slices.Clone(t.Sources), func(source program.Source) bool {
		if source.Task == nil {
			return true
		}
		e := s.in.Result(source.Task, source.Output)
		return e == nil || e.Type != expr.Geometry && e.Type != expr.Volume && e.Type != expr.Particles
	})
}

// spaces returns the matrix from each task's result to the world, along its shortest path to an output.
func (s scene) spaces() map[*program.Task]vec.Mat4 {
	spaces, queue := map[*program.Task]vec.Mat4{}, slices.Clone(s.in.Plan().Outputs)
	for _, t := range queue {
		spaces[t] = s.world
	}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		m, input := s.transformOf(t)
		for _, source := range t.Sources {
			if _, seen := spaces[source.Task]; seen || source.Task == nil {
				continue
			}
			spaces[source.Task], queue = spaces[t], append(queue, source.Task)
			if e := s.in.Result(source.Task, source.Output); input != nil && e != nil && e.Key == input.Key {
				spaces[source.Task] = spaces[t].Mul(m)
			}
		}
	}
	return spaces
}

// transformOf returns the matrix that a task applies to some geometry, and that geometry. It is nil unless a handle names it.
func (s scene) transformOf(t *program.Task) (vec.Mat4, *expr.Expr) {
	for _, h := range declaredHandles(t) {
		if a := t.Args.Find(h.Geometry); a != nil && h.Position+h.Rotation+h.Size != "" && s.applies(t, h) {
			value := func(path string, absent vec.Vec3) vec.Vec3 {
				return cmp.Or(s.port(t, path), &handlePort{Value: absent}).Value
			}
			return vec.Compose(value(h.Position, vec.Vec3{}), vec.Euler(value(h.Rotation, vec.Vec3{})), value(h.Size, vec.Vec3{1, 1, 1})), s.in.Argument(s.ctx, t, a)
		}
	}
	return vec.Mat4{}, nil
}

func (s scene) applies(t *program.Task, h operator.Handle) bool {
	for path, choices := range h.When {
		a, choice := t.Args.Find(path), strings.Trim(t.Node.Type.Inputs.Find(path).Default, `"`)
		if a != nil {
			if e := s.in.Argument(s.ctx, t, a); e != nil {
				choice, _ = e.Object.(string)
			}
		}
		if choices == "" && a != nil || choices != "" && !slices.Contains(strings.Fields(choices), choice) {
			return false
		}
	}
	return true
}

func (s scene) handlesOf(t *program.Task, id string, active bool, space vec.Mat4) (all []handle) {
	for _, d := range declaredHandles(t) {
		if !active && !d.Guide || !s.applies(t, d) {
			continue
		}
		h := handle{Node: id, Active: active, Shape: d.Shape, XY: d.XY, Space: space[:], Position: s.port(t, d.Position), Rotation: s.port(t, d.Rotation),
			Direction: s.port(t, d.Direction), Size: s.port(t, d.Size), Radius: s.port(t, d.Radius), Height: s.port(t, d.Height)}
		if list := t.Args.Find(d.Position); list != nil && list.Port.Form == operator.List {
			if h.Points = s.points(t, list); len(h.Points) > 0 {
				h.Position = &handlePort{Path: strings.Split(d.Position, ".")}
			}
		}
		if a := t.Args.Find(d.Geometry); a != nil {
			h.Shape, h.Bounds = "", s.boundsOf(t, a)
		}
		if h.Position != nil || d.Position == "" && (d.Geometry == "" || h.Bounds != nil) {
			all = append(all, h)
		}
	}
	return all
}

// port returns the present value of a port, or nil if it is not the same for every point.
func (s scene) port(t *program.Task, path string) *handlePort {
	declared := t.Node.Type.Inputs.Find(path)
	if declared == nil {
		return nil
	}
	p, known := &handlePort{Path: strings.Split(path, ".")}, true
	if a := t.Args.Find(path); a != nil {
		p.Value, known = s.constant(t, a)
	}
	if !known {
		return nil
	}
	return p
}

// constant returns a vector, or a number three times.
func (s scene) constant(t *program.Task, a *operator.Arg) (vec.Vec3, bool) {
	e := s.in.Argument(s.ctx, t, a)
	if e == nil {
		return vec.Vec3{}, false
	}
	v, constant := e.Constant()
	if v.Type == expr.Float {
		v.F[1], v.F[2] = v.F[0], v.F[0]
	}
	return vec.Vec3(v.F[:]), constant
}

func (s scene) points(t *program.Task, list *operator.Arg) (points []vec.Vec3) {
	for _, item := range list.Parts[:min(len(list.Parts), maxPoints)] {
		p, known := s.constant(t, item)
		if !known {
			return nil
		}
		points = append(points, p)
	}
	return points
}

// boundsOf returns the corners of the box around a port's geometry, unless that would have to be read from a simulation or the GPU.
func (s scene) boundsOf(t *program.Task, a *operator.Arg) []vec.Vec3 {
	if e := s.in.Argument(s.ctx, t, a); e != nil {
		if g, ok := e.Object.(geometry.Geometry); ok && g.Live == nil && g.Count > 0 {
			box := g.Bounds()
			return []vec.Vec3{box.Min, box.Max}
		}
	}
	return nil
}

func (s scene) lightHandle(t *program.Task, id string, active bool, lights []frame.Light) handle {
	h := handle{Node: id, Active: active, Shape: "light", Space: s.world[:], Radius: s.port(t, "range")}
	for _, light := range lights {
		if light.Output == t.Node.Name && len(h.Points) < maxLights {
			h.Points = append(h.Points, light.Position)
		}
	}
	return h
}

// finite reports whether JSON can hold the handle.
func (h handle) finite() bool {
	vectors := slices.Concat(h.Points, h.Bounds)
	for _, p := range []*handlePort{h.Position, h.Rotation, h.Direction, h.Size, h.Radius, h.Height} {
		if p != nil {
			vectors = append(vectors, p.Value)
		}
	}
	return number.Finite(h.Space...) && !slices.ContainsFunc(vectors, func(v vec.Vec3) bool { return !number.Finite(v[:]...) })
}
