package gltf

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// written is a document with the parts that are never read.
type written struct {
	document
	Animations []animation `json:"animations,omitempty"`
	Extensions struct {
		Lights struct {
			Lights list[light] `json:"lights"`
		} `json:"KHR_lights_punctual"`
	} `json:"extensions,omitzero"`
}

type light struct {
	Type      string   `json:"type"`
	Color     vec.Vec3 `json:"color"`
	Intensity float32  `json:"intensity"`
	Range     float32  `json:"range,omitempty"`
}

type writer struct {
	written
	scene *formats.Scene

	blocks []any // the buffer's slices, each padded to four bytes
	length integer

	shared    map[digest.Key]integer // meshes
	materials map[digest.Key]integer
	images    map[digest.Key]integer // by their pixels
	textures  map[textureUse]integer
	omitted   formats.Omissions
	motion    motion
}

// nodeBytes is about what a node costs, as a struct and as JSON.
const nodeBytes = 768

// Write writes a finished scene as a GLB, with a node named after each output. Instances are nodes below it that share a mesh,
// or, if batched is set and they do not move, one node of EXT_mesh_gpu_instancing.
func Write(out io.Writer, s *formats.Scene, batched bool) error {
	w := &writer{scene: s, shared: map[digest.Key]integer{}, materials: map[digest.Key]integer{}, images: map[digest.Key]integer{}, textures: map[textureUse]integer{},
		motion: motion{timelines: map[string]integer{}}}
	w.Asset.Version, w.Asset.Generator = "2.0", "procgen"
	var roots []integer
	for _, o := range s.Outputs {
		top, err := w.delivered(o, batched)
		if err != nil {
			return fmt.Errorf("output %q: %w", o.Name, err)
		}
		roots = append(roots, top)
	}
	s.Report(&w.omitted)
	w.Scenes.add(scene{Nodes: roots})
	w.endMotion()
	return w.emit(out)
}

// delivered adds an output with its LODs and collision meshes, which are hidden nodes beside its geometry.
func (w *writer) delivered(o *formats.Output, batched bool) (integer, error) {
	if o.Extras == nil {
		return w.output(o, batched)
	}
	top, drawn := integer(len(w.Nodes)), *o
	if drawn.Name = o.MeshName; drawn.Name != o.Name { // With LODs, the output's own node only groups them.
		w.Nodes.add(sceneNode{Name: o.Name})
	}
	for k, part := range append([]*formats.Output{&drawn}, o.Extras...) {
		node, err := w.output(part, batched)
		if err != nil {
			return 0, err
		}
		if node != top {
			w.Nodes[top].Children = append(w.Nodes[top].Children, node)
		}
		if k > 0 {
			w.Nodes[node].Extensions.Visibility = &visibility{new(false)}
		}
	}
	w.use(extensionVisibility)
	return top, nil
}

func (w *writer) output(o *formats.Output, batched bool) (integer, error) {
	at, top := w.Nodes.add(sceneNode{}), sceneNode{Name: o.Name}
	for _, group := range o.Groups {
		shape, err := w.mesh(o.Name, group)
		if err != nil {
			return 0, err
		}
		var children []sceneNode
		switch {
		case group.Instances == nil && top.Mesh == nil && (group.Deformation == nil || w.scene.Lasts(group.Deformation)):
			top.Mesh = &shape
			if err := w.deform(at, &top, group); err != nil {
				return 0, err
			}
		case group.Instances == nil:
			child := sceneNode{Name: o.Name + "." + strconv.Itoa(len(top.Children)), Mesh: &shape}
			if err := w.deform(integer(len(w.Nodes)), &child, group); err != nil {
				return 0, err
			}
			top.Children = append(top.Children, w.Nodes.add(child))
		case batched && group.Tracks == nil:
			children = w.batches(*group.Instances)
		default:
			if err := w.scene.Budget.Reserve(nodeBytes * float64(len(w.Nodes)+group.Instances.Count)); err != nil {
				return 0, fmt.Errorf("with a node for each of %d instances, %w", group.Instances.Count, err)
			}
			w.omitted.Attributes("instances that are nodes cannot hold these attributes, so they are left out", *group.Instances, instanceAttributes...)
			children = instanceNodes(*group.Instances)
		}
		for k, child := range children {
			child.Name, child.Mesh = o.Name+"."+strconv.Itoa(len(top.Children)), &shape
			top.Children = append(top.Children, w.Nodes.add(child))
			if group.Tracks != nil {
				w.animate(integer(len(w.Nodes)-1), group.Tracks[k])
			}
		}
	}
	for _, l := range o.Lights {
		if child, ok := w.light(l); ok {
			child.Name = o.Name + "." + strconv.Itoa(len(top.Children))
			top.Children = append(top.Children, w.Nodes.add(child))
		} else {
			w.scene.Warnf(o, "lights that are not finite, or that take light away, are left out")
		}
	}
	w.Nodes[at] = top
	return at, nil
}

// instanceAttributes are those that every way of writing instances keeps.
var instanceAttributes = append([]string{"P", "orient", "scale"}, formats.InstanceShading...)

func instanceNodes(instances geometry.Geometry) []sceneNode {
	nodes, poses := make([]sceneNode, instances.Count), formats.Poses(instances)
	extras := nodeExtras{map[string]vec.Vec4{}}
	for i, pose := range poses {
		n := &nodes[i]
		if n.Translation = offsetOf(pose.Translate); pose.Rotate != (vec.Quat{0, 0, 0, 1}) {
			n.Rotation = quad(pose.Rotate)
		}
		if pose.Scale != (vec.Vec3{1, 1, 1}) {
			n.Scale = new(triple(pose.Scale))
		}
		for _, name := range formats.InstanceShading {
			if c, ok := instances.Stored(name); ok {
				extras.Procgen[name] = c.Vec4s()[i]
			}
		}
		if len(extras.Procgen) > 0 {
			n.Extras, _ = json.Marshal(extras) // the numbers are finite
		}
	}
	return nodes
}

// batches returns a node for the plain instances and one for the mirrored. Renderers choose the winding for a whole node,
// so the second is itself mirrored in X, and its instances are not.
func (w *writer) batches(instances geometry.Geometry) (nodes []sceneNode) {
	poses := formats.Poses(instances)
	for _, side := range []float32{1, -1} {
		var rows []int32
		var positions, scales []vec.Vec3
		var rotations []vec.Vec4
		flip := vec.Vec3{side, 1, 1}
		for i, p := range poses {
			if signs, q := p.Signs(), p.Rotate; signs[0]*signs[1]*signs[2] == side {
				rows, positions, scales = append(rows, int32(i)), append(positions, p.Translate.Mul(flip)), append(scales, p.Scale.Mul(flip))
				rotations = append(rotations, vec.Vec4{q[0], side * q[1], side * q[2], q[3]})
			}
		}
		if rows == nil {
			continue
		}
		attributes := map[string]integer{"TRANSLATION": w.column(geometry.ColumnOf(positions), 0),
			"ROTATION": w.column(geometry.ColumnOf(rotations), 0), "SCALE": w.column(geometry.ColumnOf(scales), 0)}
		w.addCustom(attributes, table.Gather(instances, rows), 0, instanceAttributes[:4]...)
		if c, ok := instances.Stored("color"); ok {
			attributes["_COLOR"] = w.column(table.GatherColumn(c, rows), 0)
		}
		n := sceneNode{Extensions: nodeExtensions{Instancing: &instancing{attributes}}}
		if side < 0 {
			n.Scale = new(triple(flip))
		}
		nodes = append(nodes, n)
	}
	w.use(extensionInstancing)
	w.ExtensionsRequired = []string{extensionInstancing} // without it a viewer would show one copy, at the origin
	return nodes
}

func (w *writer) light(l frame.Light) (sceneNode, bool) {
	// A white matt surface shows 1/π of the light that falls on it.
	brightest := max(l.Color[0], l.Color[1], l.Color[2])
	candelas := math.Pi * brightest
	if brightest <= 0 || !number.Finite(candelas, l.Range) || !number.Finite(l.Position[:]...) {
		return sceneNode{}, false
	}
	point := light{Type: "point", Intensity: candelas, Range: max(l.Range, 0)}
	for k, x := range l.Color {
		point.Color[k] = number.Saturate(x / brightest)
	}
	w.use(extensionLights)
	return sceneNode{Translation: offsetOf(l.Position), Extensions: nodeExtensions{Light: &lightUse{w.Extensions.Lights.Lights.add(point)}}}, true
}

func (w *writer) use(extension string) {
	if !slices.Contains(w.ExtensionsUsed, extension) {
		w.ExtensionsUsed.add(extension)
	}
}

// view adds a slice of numbers, which must stay unchanged, to the buffer.
func (w *writer) view(block any, target integer) integer {
	size := integer(binary.Size(block))
	v := w.BufferViews.add(bufferView{ByteOffset: w.length, ByteLength: size, Target: target})
	w.blocks, w.length = append(w.blocks, block, make([]byte, -size&3)), w.length+size+-size&3
	return v
}

// column adds an accessor of floats.
func (w *writer) column(c geometry.Column, target integer) integer {
	floats := c.Floats
	for _, n := range c.Ints {
		floats = append(floats, float32(n))
	}
	return w.Accessors.add(accessor{BufferView: new(w.view(floats, target)), ComponentType: typeFloat32, Count: integer(c.Len()), Type: accessorTypes[c.Type.Width()]})
}

func (w *writer) emit(out io.Writer) error {
	if w.length > 0 {
		w.Buffers.add(buffer{ByteLength: w.length})
	}
	text, err := json.Marshal(&w.written)
	if err != nil {
		return err
	}
	text = append(text, "   "[:-len(text)&3]...)
	blocks, total := []any{uint32(len(text)), []byte(markJSON), text}, integer(20+len(text))
	if w.length > 0 {
		blocks, total = slices.Concat(blocks, []any{uint32(w.length), []byte(markBinary)}, w.blocks), total+8+w.length
	}
	if total > math.MaxUint32 {
		return fmt.Errorf("this takes %d bytes, over a GLB's limit of 4 GiB", total)
	}
	for _, block := range append([]any{[]byte(markGLB), uint32(2), uint32(total)}, blocks...) {
		if err := binary.Write(out, binary.LittleEndian, block); err != nil {
			return err
		}
	}
	return nil
}
