package gltf

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A pose is what deforms one node's mesh. If it is moving, the rates give the mesh its v.
type pose struct {
	weights, weightRates []float32  // of the morph targets
	joints, jointRates   []vec.Mat4 // from the mesh into the world; nil without a skin
	loose, looseRate     vec.Mat4   // transforms a skinned vertex that has no weights
	moving               bool
}

// pointGrain is how many points are worth a core.
const pointGrain = 4096

// deformed reports whether a node's mesh may differ from that of another node that names it.
func (n *sceneNode) deformed() bool { return n.Skin != nil || n.Weights != nil }

// morphWeights returns the morph weights of a node that has a valid mesh.
func (r *reader) morphWeights(n *sceneNode) []float32 {
	if n.Weights != nil {
		return n.Weights
	}
	return r.Meshes[*n.Mesh].Weights
}

// A binding is a skin that has been checked.
type binding struct {
	joints   []integer
	inverses []float32 // 16 for each joint, or nil
}

// matrices returns those of the joints, given those of the nodes.
func (b binding) matrices(nodes []vec.Mat4) []vec.Mat4 {
	matrices := make([]vec.Mat4, len(b.joints))
	for k, joint := range b.joints {
		if matrices[k] = nodes[joint]; b.inverses != nil {
			matrices[k] = matrices[k].Mul(vec.Mat4(b.inverses[16*k:]))
		}
	}
	return matrices
}

// bind adds a node's skin, if it has one, to a model.
func (r *reader) bind(m *model, node integer) error {
	n := &r.Nodes[node]
	if n.Skin == nil {
		if slices.ContainsFunc(r.Meshes[*n.Mesh].Primitives, func(p primitive) bool { _, ok := p.Attributes["JOINTS_0"]; return ok }) {
			r.omitted.Add("these attributes are left out", "JOINTS_0")
			r.omitted.Add("these attributes are left out", "WEIGHTS_0")
		}
		return nil
	}
	if r.Time != nil { // It is posed later, without the file.
		n.Weights = r.morphWeights(n)
	}
	s, err := r.Skins.at("skins", *n.Skin)
	if err != nil {
		return fmt.Errorf("nodes[%d].skin: %w", node, err)
	}
	if _, ok := m.skins[*n.Skin]; !ok {
		if m.skins[*n.Skin], err = r.binding(s); err != nil {
			return fmt.Errorf("skins[%d].%w", *n.Skin, err)
		}
	}
	return nil
}

func (r *reader) binding(s *skin) (b binding, err error) {
	if err := r.Reserve(64 * float64(len(s.Joints))); err != nil {
		return b, fmt.Errorf("joints: %w", err)
	}
	for _, joint := range s.Joints {
		if _, err := r.Nodes.at("nodes", joint); err != nil {
			return b, fmt.Errorf("joints: %w", err)
		}
	}
	if b.joints = s.Joints; s.InverseBinds == nil {
		return b, nil
	}
	c, err := r.column(*s.InverseBinds)
	if err == nil && (r.Accessors[*s.InverseBinds].Type != "MAT4" || len(c.Floats) < 16*len(b.joints)) {
		err = errors.New("each joint needs a MAT4")
	}
	if err != nil {
		return b, fmt.Errorf("inverseBindMatrices: %w", err)
	}
	b.inverses = c.Floats
	return b, nil
}

// A selection is the rows of its accessors that a primitive uses.
type selection struct {
	rows []int32 // nil for all
	of   int     // the accessors' length
}

// narrow returns some of the selected rows.
func (s selection) narrow(rows []int32) selection {
	if s.rows != nil {
		rows = table.GatherColumn(geometry.Column{Type: geometry.Int, Ints: s.rows}, rows).Ints
	}
	return selection{rows, s.of}
}

// selected returns those rows of an attribute, or no column if it is absent.
func (r *reader) selected(s selection, attributes map[string]integer, semantic string, t geometry.Type) (c geometry.Column, err error) {
	i, ok := attributes[semantic]
	if !ok {
		return c, nil
	}
	switch c, err = r.column(i); {
	case err != nil:
		return c, fmt.Errorf("%s: %w", semantic, err)
	case c.Type != t || c.Len() != s.of:
		return c, fmt.Errorf("%s must have a %s for each of the %d vertices", semantic, accessorTypes[t.Width()], s.of)
	case s.rows != nil:
		if err := r.Reserve(4 * float64(t.Width()) * float64(len(s.rows))); err != nil {
			return c, err
		}
		c = table.GatherColumn(c, s.rows)
	}
	return c, nil
}

// deformers gives a part its morph targets and its joints' influences, as a node uses them.
func (r *reader) deformers(one *part, p primitive, s selection, m *model, node integer) (err error) {
	n := &r.Nodes[node]
	weights, semantics := r.morphWeights(n), slices.Sorted(maps.Keys(p.Attributes))
	one.targets = make([][]geometry.Attribute, min(len(p.Targets), len(weights)))
	for k := range one.targets {
		for _, semantic := range semantics {
			if c, _ := one.rest.Stored(attributeName(semantic)); c.Floats == nil || weights[k] == 0 && !m.morphed[node] {
				continue
			}
			deltas, err := r.selected(s, p.Targets[k], semantic, r.columns[p.Attributes[semantic]].Type)
			if err != nil {
				return fmt.Errorf("targets[%d]: %w", k, err)
			} else if deltas.Floats != nil {
				one.targets[k] = append(one.targets[k], geometry.Attribute{Name: attributeName(semantic), Column: deltas})
			}
		}
	}
	if n.Skin != nil {
		one.influences, err = r.influences(p, s, len(m.skins[*n.Skin].joints))
	}
	return err
}

// An influence is four joints and their weights for each point.
type influence struct{ joints, weights []float32 }

// influences returns those of a primitive whose skin has some number of joints.
func (r *reader) influences(p primitive, s selection, count int) (sets []influence, _ error) {
	for set := 0; ; set++ {
		joints, err := r.selected(s, p.Attributes, fmt.Sprint("JOINTS_", set), geometry.Vec4)
		weights, other := r.selected(s, p.Attributes, fmt.Sprint("WEIGHTS_", set), geometry.Vec4)
		if err = errors.Join(err, other); err != nil {
			return nil, err
		} else if joints.Type != weights.Type {
			return nil, fmt.Errorf("it has only one of JOINTS_%d and WEIGHTS_%[1]d", set)
		} else if joints.Type != geometry.Vec4 {
			return sets, nil
		}
		for k, weight := range weights.Floats {
			if joint := float64(joints.Floats[k]); weight != 0 && !(joint >= 0 && joint < float64(count)) {
				return nil, fmt.Errorf("JOINTS_%d names joint %v, but the skin has %d", set, joint, count)
			}
		}
		sets = append(sets, influence{joints.Floats, weights.Floats})
	}
}

// morph adds each target's weighted displacements to the positions, normals, texture coordinates and colours.
func (p *part) morph(pose pose) geometry.Geometry {
	g, sums := p.rest, map[string]geometry.Column{}
	if pose.moving {
		sums["v"] = geometry.NewColumn(geometry.Vec3, g.Count)
	}
	for k, target := range p.targets[:min(len(p.targets), len(pose.weights))] {
		for _, deltas := range target {
			if weight := pose.weights[k]; weight != 0 {
				if _, ok := sums[deltas.Name]; !ok {
					c, _ := g.Stored(deltas.Name)
					sums[deltas.Name] = geometry.Column{Type: c.Type, Floats: slices.Clone(c.Floats)}
				}
				addScaled(sums[deltas.Name], deltas.Column, weight)
			}
			if deltas.Name == "P" && k < len(pose.weightRates) && pose.weightRates[k] != 0 {
				addScaled(sums["v"], deltas.Column, pose.weightRates[k])
			}
		}
	}
	for name, c := range sums {
		g = g.With(name, c)
	}
	return g
}

func addScaled(sums, deltas geometry.Column, weight float32) {
	from, to := deltas.Type.Width(), sums.Type.Width() // an RGB colour has gained an alpha in sums
	for i := range deltas.Len() {
		for k, x := range deltas.Floats[i*from:][:min(from, to)] {
			sums.Floats[i*to+k] += weight * x
		}
	}
}

// The functions for one point work on scalars and pointers, since Go copies vectors and matrices through memory.

// blend sets m to the weighted mean of a point's joints' matrices, and velocity to that of the joints at the point's position.
func (p *part) blend(m *vec.Mat4, velocity *vec.Vec3, point int, pose *pose, position *vec.Vec3) {
	*m = vec.Mat4{}
	x, y, z := position[0], position[1], position[2]
	var vx, vy, vz float32
	for _, set := range p.influences {
		for k, w := range set.weights[4*point:][:4] {
			if w == 0 {
				continue
			}
			joint := int(set.joints[4*point+k])
			j := &pose.joints[joint]
			m[0], m[1], m[2], m[4], m[5], m[6] = m[0]+w*j[0], m[1]+w*j[1], m[2]+w*j[2], m[4]+w*j[4], m[5]+w*j[5], m[6]+w*j[6]
			m[8], m[9], m[10] = m[8]+w*j[8], m[9]+w*j[9], m[10]+w*j[10]
			m[12], m[13], m[14], m[15] = m[12]+w*j[12], m[13]+w*j[13], m[14]+w*j[14], m[15]+w*j[15]
			if pose.moving {
				r := &pose.jointRates[joint]
				dx, dy, dz := direction(r, x, y, z)
				vx, vy, vz = vx+w*(dx+r[12]), vy+w*(dy+r[13]), vz+w*(dz+r[14])
			}
		}
	}
	switch total := m[15]; total { // of the weights, since each matrix has 1 there
	case 0:
		*m, *velocity = pose.loose, pose.looseRate.Point(*position)
		return
	case 1:
	default:
		for cell := range m {
			m[cell] /= total
		}
		vx, vy, vz = vx/total, vy/total, vz/total
	}
	velocity[0], velocity[1], velocity[2] = vx, vy, vz
}

func direction(m *vec.Mat4, x, y, z float32) (_, _, _ float32) {
	return m[0]*x + m[4]*y + m[8]*z, m[1]*x + m[5]*y + m[9]*z, m[2]*x + m[6]*y + m[10]*z
}

func determinant(m *vec.Mat4) float32 {
	return (m[1]*m[6]-m[2]*m[5])*m[8] + (m[2]*m[4]-m[0]*m[6])*m[9] + (m[0]*m[5]-m[1]*m[4])*m[10]
}

// transformNormal applies the inverse transpose of m, whose determinant is volume. The result has length 1, or is zero.
func transformNormal(n *vec.Vec3, m *vec.Mat4, volume float32) {
	s, a, b, c := 1/volume, n[0], n[1], n[2]
	x := (m[5]*m[10]-m[6]*m[9])*s*a + (m[9]*m[2]-m[10]*m[1])*s*b + (m[1]*m[6]-m[2]*m[5])*s*c
	y := (m[6]*m[8]-m[4]*m[10])*s*a + (m[10]*m[0]-m[8]*m[2])*s*b + (m[2]*m[4]-m[0]*m[6])*s*c
	z := (m[4]*m[9]-m[5]*m[8])*s*a + (m[8]*m[1]-m[9]*m[0])*s*b + (m[0]*m[5]-m[1]*m[4])*s*c
	length := float32(math.Sqrt(float64(x)*float64(x) + float64(y)*float64(y) + float64(z)*float64(z)))
	if n[0], n[1], n[2] = x/length, y/length, z/length; volume == 0 || length == 0 {
		*n = vec.Vec3{}
	}
}

// skin transforms each point of the morphed part into world space by its joints. Mirrored triangles are flipped, so that they still face outward.
func (p *part) skin(g geometry.Geometry, pose pose) geometry.Geometry {
	storedNormals, _ := g.Stored("N")
	storedVelocities, _ := g.Stored("v") // if the pose is moving, morph has made these for this call alone
	positions, normals, velocities := slices.Clone(g.Positions()), slices.Clone(storedNormals.Vec3s()), storedVelocities.Vec3s()
	mirrored := make([]bool, g.Count)
	parallel.For(g.Count, pointGrain, func(start, end int) {
		var m vec.Mat4
		var carried vec.Vec3
		for i := start; i < end; i++ {
			at := &positions[i]
			p.blend(&m, &carried, i, &pose, at)
			x, y, z := direction(&m, at[0], at[1], at[2])
			at[0], at[1], at[2] = x+m[12], y+m[13], z+m[14]
			volume := determinant(&m)
			if mirrored[i] = volume < 0; len(normals) > 0 {
				transformNormal(&normals[i], &m, volume)
			}
			if pose.moving {
				v := &velocities[i]
				x, y, z = direction(&m, v[0], v[1], v[2])
				v[0], v[1], v[2] = x+carried[0], y+carried[1], z+carried[2]
			}
		}
	})
	// A blend of joints that have turned far apart can mirror a few points for a moment. That must not change the topology.
	if pose.moving && slices.Contains(mirrored, true) && !pose.mirrors() {
		clear(mirrored)
	}
	if slices.Contains(mirrored, true) {
		g.Triangles = slices.Clone(g.Triangles)
		for t := range slices.Chunk(g.Triangles, 3) {
			if mirrored[t[0]] {
				t[1], t[2] = t[2], t[1]
			}
		}
	}
	if len(normals) > 0 {
		g = g.With("N", geometry.ColumnOf(normals))
	}
	return g.With("P", geometry.ColumnOf(positions))
}

// mirrors reports whether any joint is mirrored.
func (p *pose) mirrors() bool {
	return determinant(&p.loose) < 0 || slices.ContainsFunc(p.joints, func(m vec.Mat4) bool { return determinant(&m) < 0 })
}
