package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/model/instances"
	"github.com/procgen/procgen/internal/model/table"
	"github.com/procgen/procgen/internal/number"
	"github.com/procgen/procgen/vec"
)

// A placed is a node that has a mesh, with its matrix in the world.
type placed struct {
	node  whole
	world vec.Mat4
}

// roots checks that the nodes form trees, as they must: that leaves no room for a cycle or an exponential graph.
// It returns the tops of the default scene, or of all the trees if there is no scene.
func (r *reader) roots() ([]whole, error) {
	parents := make([]*whole, len(r.Nodes))
	for i, n := range r.Nodes {
		for _, child := range n.Children {
			if _, err := r.Nodes.at("nodes", child); err != nil {
				return nil, fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if other := parents[child]; other != nil {
				return nil, fmt.Errorf("nodes[%d].children: nodes[%d] is already a child of nodes[%d], and may have only one parent", i, child, *other)
			}
			parents[child] = new(whole(i))
		}
	}
	var tops []whole
	walks := make([]int, len(r.Nodes)) // which walk upward first came by
	for i, parent := range parents {
		if parent == nil {
			tops = append(tops, whole(i))
		}
		at := new(whole(i))
		for ; at != nil && walks[*at] == 0; at = parents[*at] {
			walks[*at] = i + 1
		}
		if at != nil && walks[*at] == i+1 {
			return nil, fmt.Errorf("nodes[%d] is its own descendant: the nodes form a cycle", *at)
		}
	}
	if len(r.Scenes) == 0 {
		return tops, nil
	}
	s, err := r.Scenes.at("scenes", r.Scene)
	if err != nil {
		return nil, err
	}
	return s.Nodes, nil
}

// walk returns the wanted nodes that have meshes, depth first.
func (r *reader) walk() ([]placed, error) {
	if len(r.Nodes) == 0 && len(r.Scenes) == 0 { // a library of meshes
		for i, m := range r.Meshes {
			r.Nodes.add(sceneNode{Name: m.Name, Mesh: new(whole(i))})
		}
	}
	roots, err := r.roots()
	if err != nil {
		return nil, err
	}
	type visit struct {
		rest   []whole
		parent vec.Mat4
		wanted bool
	}
	var found []placed
	var names []string
	seen := make([]bool, len(r.Nodes))
	for stack := []visit{{roots, vec.Identity(), r.Only == ""}}; len(stack) > 0; {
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
		world := top.parent.Mul(or(n.Matrix, vec.Compose(n.Translation, formats.UnitQuat(n.Rotation), or(n.Scale, vec.Vec3{1, 1, 1}))))
		wanted := top.wanted || n.Name == r.Only
		stack = append(stack, visit{n.Children, world, wanted})
		if n.Skin != nil { // only its joints place a skinned mesh
			world = vec.Identity()
		}
		if wanted && n.Mesh != nil {
			found = append(found, placed{i, world})
		}
	}
	if r.Only != "" && !slices.Contains(names, r.Only) {
		return nil, r.Missing(names)
	}
	return found, nil
}

// weighScene refuses a scene that cannot fit in memory, before any of it is read.
func (r *reader) weighScene(nodes []placed) error {
	weights, total := map[whole]float64{}, 0.0
	for _, p := range nodes {
		n := r.Nodes[p.node]
		m, err := r.Meshes.at("meshes", *n.Mesh)
		if err != nil {
			return fmt.Errorf("nodes[%d].mesh: %w", p.node, err)
		}
		if _, ok := weights[*n.Mesh]; !ok {
			weights[*n.Mesh] = r.weighMesh(*m)
			total += 2 * weights[*n.Mesh] // as read, and with its primitives joined
		}
		copies, bytes := r.weigh(or(n.Extensions.Instancing, instancing{}).Attributes, -1)
		if total += 2 * (bytes + copies*placeBytes); !r.Instances {
			total += max(copies, 1) * weights[*n.Mesh]
		}
	}
	if r.zeros > mostZeros {
		return fmt.Errorf("its accessors with no bufferView are over the limit of %d elements in all", mostZeros)
	}
	total += r.decoded
	if err := r.Reserve(total); err != nil {
		return err
	}
	return r.Reserve(-total)
}

// placeBytes is the size of a pose, a prototype index and a part.
const placeBytes = 48

func (r *reader) scene() (geometry.Geometry, error) {
	nodes, err := r.walk()
	if err == nil {
		err = r.weighScene(nodes)
	}
	if err != nil || len(nodes) == 0 {
		return geometry.Geometry{}, err
	}
	var prototypes []geometry.Geometry
	var which, parts []int32
	known, lists := map[whole]int32{}, make([]geometry.Geometry, len(nodes))
	for k, p := range nodes {
		i := *r.Nodes[p.node].Mesh
		if _, ok := known[i]; !ok {
			g, err := r.mesh(i)
			if err != nil {
				return g, err
			}
			known[i], prototypes = int32(len(prototypes)), append(prototypes, g)
		}
		var shears map[int]vec.Mat4
		if lists[k], shears, err = r.places(p); err != nil {
			return geometry.Geometry{}, fmt.Errorf("nodes[%d]: %w", p.node, err)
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
	if len(g.Attributes) == 3 && g.Count == 1 && g.Placements()(0) == vec.Identity() { // nothing to move or hand down
		return prototypes[which[0]], nil
	}
	return instances.Realize(r, g)
}

// places returns the points at which a node puts its mesh. Those that no pose can place stand at the origin,
// and have their matrices in shears.
func (r *reader) places(p placed) (g geometry.Geometry, shears map[int]vec.Mat4, err error) {
	n := r.Nodes[p.node]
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
	positions, turns, scales := make([]vec.Vec3, g.Count), make([]vec.Vec4, g.Count), make([]vec.Vec3, g.Count)
	local := g.Placements()
	for i := range g.Count {
		m := p.world.Mul(local(i))
		if !number.Finite(m[:]...) {
			return g, nil, errors.New("its transform is too large for 32-bit numbers")
		}
		pose, ok := instances.Decompose(m)
		if !ok {
			if shears == nil {
				shears = map[int]vec.Mat4{}
			}
			shears[i], pose = m, instances.Pose{Rotate: vec.Quat{0, 0, 0, 1}, Scale: vec.Vec3{1, 1, 1}}
		}
		positions[i], turns[i], scales[i] = pose.Translate, vec.Vec4(pose.Rotate), pose.Scale
	}
	return g.With("P", geometry.ColumnOf(positions)).With("orient", geometry.ColumnOf(turns)).With("scale", geometry.ColumnOf(scales)), shears, nil
}

// nodeExtras is where the writer keeps the colour and lanes of an instance that is a node.
type nodeExtras struct {
	Procgen map[string]vec.Vec4 `json:"procgen"`
}

func withExtras(g geometry.Geometry, text json.RawMessage) geometry.Geometry {
	var extras nodeExtras
	if text == nil || json.Unmarshal(text, &extras) != nil { // other tools put anything there
		return g
	}
	for _, name := range perInstance {
		if value, ok := extras.Procgen[name]; ok {
			g = g.With(name, geometry.ColumnOf([]vec.Vec4{value}))
		}
	}
	return g
}
