package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// trees computes each node's world matrix, and returns the nodes that have no parent.
// The nodes must form trees, which rules out a cycle or an exponential graph.
func (r *reader) trees() (roots []integer, err error) {
	parents := make([]*integer, len(r.Nodes))
	r.worlds = make([]vec.Mat4, len(r.Nodes))
	offsets := make([]offset, len(r.Nodes)) // the translations of r.worlds, in 64 bits
	for i, n := range r.Nodes {
		for _, child := range n.Children {
			if _, err := r.Nodes.at("nodes", child); err != nil {
				return nil, fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if other := parents[child]; other != nil {
				return nil, fmt.Errorf("nodes[%d].children: nodes[%d] is already a child of nodes[%d], and may have only one parent", i, child, *other)
			}
			parents[child] = new(integer(i))
		}
		r.worlds[i], offsets[i] = n.local()
	}
	for i, parent := range parents {
		if parent == nil {
			roots = append(roots, integer(i))
		}
	}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		for _, child := range r.Nodes[queue[0]].Children {
			offsets[child] = offsets[child].transform(&r.worlds[queue[0]], offsets[queue[0]])
			r.worlds[child], parents[child] = r.worlds[queue[0]].Mul(r.worlds[child]), nil
			queue = append(queue, child)
		}
	}
	if i := slices.IndexFunc(parents, func(parent *integer) bool { return parent != nil }); i >= 0 {
		return nil, fmt.Errorf("nodes[%d] has no root: its parents form a cycle", i)
	}
	if r.Origin != (vec.Vec3{}) {
		for i, precise := range offsets {
			for k, x := range precise {
				r.worlds[i][12+k] = float32(x - float64(r.Origin[k]))
			}
		}
	}
	return roots, nil
}

// local returns a node's matrix relative to its parent, and its translation in 64 bits.
func (n *sceneNode) local() (m vec.Mat4, translation offset) {
	if n.Matrix == nil {
		return vec.Compose(n.Translation.rounded(), formats.UnitQuat(vec.Vec4(n.Rotation)), vec.Vec3(or(n.Scale, triple{1, 1, 1}))), n.Translation
	}
	for i, x := range n.Matrix {
		m[i] = float32(x)
	}
	return m, offset(n.Matrix[12:])
}

// transform applies a matrix to v, with the translation t in place of the matrix's own.
func (v offset) transform(m *vec.Mat4, t offset) offset {
	for k := range t {
		t[k] += float64(m[k])*v[0] + float64(m[4+k])*v[1] + float64(m[8+k])*v[2]
	}
	return t
}

// walk returns the wanted nodes that have meshes, depth first: those of the default scene, or all if there is no scene.
func (r *reader) walk() ([]integer, error) {
	if len(r.Nodes) == 0 && len(r.Scenes) == 0 { // a library of meshes
		for i, m := range r.Meshes {
			r.Nodes.add(sceneNode{Name: m.Name, Mesh: new(integer(i))})
		}
	}
	roots, err := r.trees()
	if err != nil {
		return nil, err
	}
	if len(r.Scenes) > 0 {
		s, err := r.Scenes.at("scenes", r.Scene)
		if err != nil {
			return nil, err
		}
		roots = s.Nodes
	}
	type visit struct {
		rest   []integer
		wanted bool
	}
	var found []integer
	var names []string
	seen := make([]bool, len(r.Nodes))
	for stack := []visit{{roots, r.Only == ""}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.rest) == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		i := top.rest[0]
		top.rest = top.rest[1:]
		n, err := r.Nodes.at("nodes", i)
		if err == nil && seen[i] {
			err = fmt.Errorf("nodes[%d] is in it twice", i)
		}
		if err != nil {
			return nil, fmt.Errorf("scenes[%d]: %w", r.Scene, err)
		}
		seen[i], names = true, append(names, n.Name)
		hidden := !or(or(n.Extensions.Visibility, visibility{}).Visible, true)
		wanted := top.wanted && !hidden || r.Only != "" && n.Name == r.Only
		if top.wanted && !wanted {
			r.omitted.Add("these nodes are hidden, and are left out unless only names one", label(n.Name, "nodes", i))
		}
		if stack = append(stack, visit{n.Children, wanted}); !wanted {
			continue
		}
		if r.noteNode(i, n); n.Mesh != nil {
			found = append(found, i)
		}
	}
	if r.Only != "" && !slices.Contains(names, r.Only) {
		return nil, r.Missing(names)
	}
	r.noteFile(seen)
	return found, nil
}

// A shape is equal for nodes that share one geometry.
type shape struct{ mesh, deformedBy integer }

func (r *reader) shapeOf(node integer) shape {
	if n := &r.Nodes[node]; n.deformed() {
		return shape{*n.Mesh, node}
	}
	return shape{*r.Nodes[node].Mesh, -1}
}

func (r *reader) scene() (geometry.Geometry, error) {
	nodes, err := r.walk()
	if err == nil {
		err = r.estimateScene(nodes)
	}
	if err != nil || len(nodes) == 0 {
		return geometry.Geometry{}, err
	}
	var prototypes []geometry.Geometry
	var which, parts []int32
	known, lists := map[shape]int32{}, make([]geometry.Geometry, len(nodes))
	for k, node := range nodes {
		i := r.shapeOf(node)
		if _, ok := known[i]; !ok {
			g, err := r.mesh(node)
			if err != nil {
				return g, err
			}
			known[i], prototypes = int32(len(prototypes)), append(prototypes, g)
		}
		var shears map[int]vec.Mat4
		if lists[k], shears, err = r.placements(node); err != nil {
			return geometry.Geometry{}, fmt.Errorf("nodes[%d]: %w", node, err)
		}
		for row := range lists[k].Count {
			prototype := known[i]
			if m, ok := shears[row]; ok && prototypes[prototype].Count > 0 {
				g := prototypes[prototype]
				if err := r.Reserve(float64(24*g.Count + 4*len(g.Triangles) + 256)); err != nil {
					return g, err
				}
				prototype, prototypes = int32(len(prototypes)), append(prototypes, instances.Shear(g, m))
			}
			which, parts = append(which, prototype), append(parts, int32(k))
		}
	}
	g, err := table.Concat(r, lists)
	if err != nil || g.Count == 0 {
		return geometry.Geometry{}, err
	}
	if len(nodes) > 1 {
		g = g.With(formats.Part, geometry.Column{Type: geometry.Int, Ints: parts})
	}
	g = table.WithIndices(g, geometry.PrototypeIndex, which)
	if g.Prototypes = prototypes; r.Instances {
		return g, nil
	}
	if len(g.Attributes) == 3 && g.Count == 1 && g.Placements()(0) == vec.Identity() { // there is no transform or attribute to apply
		return prototypes[which[0]], nil
	}
	return instances.Realize(r, g)
}

// placements returns the points at which a node puts its mesh. A sheared copy cannot be expressed by P, orient and scale.
// Its point is at the origin, and its matrix is in shears.
func (r *reader) placements(node integer) (g geometry.Geometry, shears map[int]vec.Mat4, err error) {
	n, world := r.Nodes[node], r.worlds[node]
	if n.Skin != nil { // its joints have already transformed it
		world = vec.Identity()
	}
	if batch := n.Extensions.Instancing; batch != nil && len(batch.Attributes) > 0 {
		if g, err = r.points(batch.Attributes); err == nil {
			g, err = r.Finish(g)
		}
		if err != nil || g.Count == 0 {
			return g, nil, err
		}
	} else {
		g = withExtras(geometry.Points(make([]vec.Vec3, 1)), n.Extras)
	}
	positions, rotations, scales := make([]vec.Vec3, g.Count), make([]vec.Vec4, g.Count), make([]vec.Vec3, g.Count)
	local := g.Placements()
	for i := range g.Count {
		m := world.Mul(local(i))
		if !number.Finite(m[:]...) {
			return g, nil, errors.New("its transform is too large for 32-bit numbers")
		}
		r.rounding = max(r.rounding, roundingAt(m[12]), roundingAt(m[13]), roundingAt(m[14]))
		pose, ok := instances.Decompose(m)
		if !ok {
			if shears == nil {
				shears = map[int]vec.Mat4{}
			}
			shears[i], pose = m, instances.Pose{Rotate: vec.Quat{0, 0, 0, 1}, Scale: vec.Vec3{1, 1, 1}}
		}
		positions[i], rotations[i], scales[i] = pose.Translate, vec.Vec4(pose.Rotate), pose.Scale
	}
	return g.With("P", geometry.ColumnOf(positions)).With("orient", geometry.ColumnOf(rotations)).With("scale", geometry.ColumnOf(scales)), shears, nil
}

// roundingAt returns the greatest error in rounding a number near x to 32 bits.
func roundingAt(x float32) float64 {
	x = max(x, -x)
	return float64(x-math.Nextafter32(x, 0)) / 2
}

// nodeExtras is where the writer keeps the colour and data lanes of an instance that is a node.
type nodeExtras struct {
	Procgen map[string]vec.Vec4 `json:"procgen"`
}

func withExtras(g geometry.Geometry, text json.RawMessage) geometry.Geometry {
	var extras nodeExtras
	if text == nil || json.Unmarshal(text, &extras) != nil { // other tools put anything there
		return g
	}
	for _, name := range formats.InstanceShading {
		if value, ok := extras.Procgen[name]; ok {
			g = g.With(name, geometry.ColumnOf([]vec.Vec4{value}))
		}
	}
	return g
}
