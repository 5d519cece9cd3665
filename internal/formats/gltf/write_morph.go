package gltf

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/tangents"
	"github.com/procgen/procgen/vec"
)

// morphSemantics gives the semantic of each attribute in formats.Deformed.
var morphSemantics = map[string]string{"P": "POSITION", "N": "NORMAL", "color": "COLOR_0", "uv": "TEXCOORD_0"}

// targets returns a morph target for each later shape of one surface. g is that surface as it is written, and rows gives
// the recorded point of each of its points.
func (w *writer) targets(d *formats.Deformation, surface int, g geometry.Geometry, rows []int32) (targets list[map[string]integer]) {
	changing := slices.DeleteFunc(slices.Clone(formats.Deformed), func(name string) bool { return !d.Changes(surface, name) })
	stored, _ := g.Stored("tangent")
	var zeros *integer
	for _, shape := range d.Shapes[1:] {
		points, target := table.Gather(shape[surface], rows), map[string]integer{}
		for _, name := range changing {
			from, _ := g.Stored(name)
			to, _ := points.Stored(name)
			target[morphSemantics[name]] = w.displacements(name, from, to)
		}
		if stored.Type == geometry.Vec4 && len(g.Triangles) > 0 && slices.Contains(changing, "P") {
			target["TANGENT"] = w.column(tangentDisplacements(stored.Vec4s(), points, g.Triangles), targetVertices)
		}
		if !slices.Contains(changing, "P") { // All the primitives of a mesh need as many targets, and importers expect positions in each.
			if zeros == nil {
				still := geometry.ColumnOf(g.Positions())
				zeros = new(w.displacements("P", still, still))
			}
			target["POSITION"] = *zeros
		}
		targets.add(target)
	}
	return targets
}

// displacements adds the accessor of an attribute's change.
func (w *writer) displacements(name string, from, to geometry.Column) integer {
	deltas := geometry.NewColumn(from.Type, from.Len())
	for k, x := range from.Floats {
		if name == "color" {
			deltas.Floats[k] = number.Saturate(to.Floats[k]) - number.Saturate(x)
		} else if delta := to.Floats[k] - x; number.Finite(delta) {
			deltas.Floats[k] = delta
		}
	}
	if name == "P" {
		return w.positions(deltas.Vec3s())
	}
	return w.column(deltas, targetVertices)
}

func tangentDisplacements(from []vec.Vec4, points geometry.Geometry, triangles []uint32) geometry.Column {
	normals, _ := points.Lookup("N")
	uv, _ := points.Lookup("uv")
	deltas := make([]vec.Vec3, len(from))
	for h, tangent := range tangents.Corners(points.Positions(), normals.Vec3s(), uv.Vec2s(), triangles) {
		deltas[triangles[h]] = vec.Vec3(tangent[:]).Sub(vec.Vec3(from[triangles[h]][:]))
	}
	return geometry.ColumnOf(deltas)
}

// nameTargets names each morph target after the first frame that has its shape, where Blender and three.js look for names.
func nameTargets(m *mesh, d *formats.Deformation) {
	var names []string
	for k, shape := range d.Keys {
		if shape > len(names) {
			names = append(names, "frame"+strconv.Itoa(d.First+k))
		}
	}
	m.Weights = make([]float32, len(names))
	m.Extras, _ = json.Marshal(map[string][]string{"targetNames": names}) // strings always encode
}

// deform gives n, which is to be a node, the motion of a group that is not instances.
func (w *writer) deform(node integer, n *sceneNode, group *formats.Group) error {
	if group.VertexAnimation {
		n.Extras = json.RawMessage(`{"vertexAnimation":true}`)
	}
	d := group.Deformation
	if d == nil {
		return nil
	}
	if !w.scene.Lasts(d) {
		w.showBriefly(node, d)
	}
	if d.First > 0 {
		n.Scale = &triple{}
	}
	return w.morph(node, d)
}

// morph animates a node's weights, so that at each sample one target has all the weight, or none has.
func (w *writer) morph(node integer, d *formats.Deformation) error {
	targets := len(d.Shapes) - 1
	if targets == 0 {
		return nil
	}
	if err := w.scene.Budget.Reserve(4 * float64(len(w.motion.numbers)+2*targets*len(d.Keys))); err != nil {
		return fmt.Errorf("with a morph target for each of %d frames, %w", targets, err)
	}
	weights := make([]float32, targets*len(d.Keys))
	for k, shape := range d.Keys {
		if shape > 0 {
			weights[k*targets+shape-1] = 1
		}
	}
	w.channel(node, "weights", sampler{Input: w.times(w.scene.Times[d.First:][:len(d.Keys)]), Output: w.samples(weights, 1)})
	return nil
}

// showBriefly gives a node a scale of zero except at the samples of its deformation. It switches halfway between two samples,
// so that a player whose times are rounded differently still shows the right one.
func (w *writer) showBriefly(node integer, d *formats.Deformation) {
	all, end := w.scene.Times, d.First+len(d.Keys)
	times, scales := []float32{0}, []float32{1, 1, 1}
	switchAt := func(sample int, scale float32) {
		halfway := (all[sample-1] + all[sample]) / 2
		if halfway == all[sample-1] {
			halfway = all[sample]
		}
		times, scales = append(times, halfway), append(scales, scale, scale, scale)
	}
	if d.First > 0 {
		clear(scales)
		switchAt(d.First, 1)
	}
	if end < len(all) {
		switchAt(end, 0)
	}
	if last := all[len(all)-1]; last > times[len(times)-1] { // The animation lasts to the last sample.
		times, scales = append(times, last), append(scales, scales[len(scales)-3:]...)
	}
	w.channel(node, "scale", sampler{w.times(times), w.samples(scales, 3), step})
}
