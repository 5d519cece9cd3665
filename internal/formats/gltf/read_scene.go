package gltf

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// trees gives a model its hierarchy, and returns the nodes that have no parent.
// The nodes must form trees, which rules out a cycle or an exponential graph.
func (r *reader) trees(m *model) (roots []integer, err error) {
	parents := make([]*integer, len(r.Nodes))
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
	}
	for i, parent := range parents {
		if parent == nil {
			roots = append(roots, integer(i))
		}
	}
	m.nodes, m.order = r.Nodes, slices.Clone(roots)
	for k := 0; k < len(m.order); k++ {
		for _, child := range r.Nodes[m.order[k]].Children {
			m.order, parents[child] = append(m.order, child), nil
		}
	}
	if i := slices.IndexFunc(parents, func(parent *integer) bool { return parent != nil }); i >= 0 {
		return nil, fmt.Errorf("nodes[%d] has no root: its parents form a cycle", i)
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
func (r *reader) walk(m *model) ([]integer, error) {
	if len(r.Nodes) == 0 && len(r.Scenes) == 0 { // a library of meshes
		for i, mesh := range r.Meshes {
			r.Nodes.add(sceneNode{Name: mesh.Name, Mesh: new(integer(i))})
		}
	}
	roots, err := r.trees(m)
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

// A model is what has been read of a file, ready to be posed. It is immutable.
type model struct {
	nodes  list[sceneNode]
	order  []integer // of the nodes, with each parent before its children
	placed []placed
	meshes []modelMesh
	skins  map[integer]binding
	clip
}

// A placed is a node that puts one of a model's meshes at each of some points, which are in the node's space.
type placed struct {
	node   integer
	mesh   int
	points geometry.Geometry
}

// A modelMesh is one shape. If it deforms over time it has parts, and still holds only its seams.
type modelMesh struct {
	node  integer // the first that has it
	still geometry.Geometry
	parts []part
}

func (r *reader) model() (*model, error) {
	m := &model{skins: map[integer]binding{}}
	nodes, err := r.walk(m)
	if err == nil && r.Time != nil {
		m.clip, err = r.clip()
	}
	if err == nil {
		err = r.estimateScene(nodes)
	}
	if err != nil {
		return nil, err
	}
	known, rest := map[shape]int{}, m.skeleton(nil, r.Origin)
	for _, node := range nodes {
		i := r.shapeOf(node)
		if _, ok := known[i]; !ok {
			mesh, err := r.mesh(m, node, rest)
			if err != nil {
				return nil, err
			}
			known[i], m.meshes = len(m.meshes), append(m.meshes, mesh)
		}
		points, err := r.copies(&r.Nodes[node])
		if err != nil {
			return nil, fmt.Errorf("nodes[%d]: %w", node, err)
		}
		m.placed = append(m.placed, placed{node, known[i], points})
	}
	return m, nil
}

// mesh reads a node's mesh. One that does not deform over time is posed here.
func (r *reader) mesh(m *model, node integer, rest *skeleton) (mesh modelMesh, err error) {
	if err := r.bind(m, node); err != nil {
		return mesh, err
	}
	deforms := r.Time != nil && r.Nodes[node].Skin != nil || m.morphed[node]
	parts, err := r.parts(m, node, deforms)
	if err != nil {
		return mesh, err
	}
	var shaped pose
	if mesh.node = node; deforms {
		mesh.parts = parts
	} else {
		shaped = rest.pose(node, r.morphWeights(&r.Nodes[node]))
	}
	g, err := joinParts(r.Source, parts, shaped)
	// glTF has only triangles, and shows a seam by repeating a position.
	if mesh.still = table.JoinCoincident(g); deforms {
		mesh.still = geometry.Geometry{Count: g.Count, Vertices: mesh.still.Vertices}
	}
	return mesh, err
}

// copies returns the points at which a node puts its mesh, in the node's space.
func (r *reader) copies(n *sceneNode) (geometry.Geometry, error) {
	batch := n.Extensions.Instancing
	if batch == nil || len(batch.Attributes) == 0 {
		return withExtras(geometry.Points(make([]vec.Vec3, 1)), n.Extras), nil
	}
	g, err := r.points(batch.Attributes)
	if err != nil {
		return g, err
	}
	return r.Finish(g)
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
