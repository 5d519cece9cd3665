package formats

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Scene holds a graph's outputs for export. Add each output, optionally Record them at later times, and then call Finish.
type Scene struct {
	Budget   table.Budget
	Outputs  []*Output
	Times    []float32 // of the recorded samples, in seconds from the first
	Warnings diag.List

	// View gives the camera that sprites face, and is called only if there are any. Without it, they face +Z.
	View func() (frame.View, error)
	// ShadesSprites makes Finish give sprites materials with their shapes and colours, for a format that can draw those.
	ShadesSprites bool

	recorded float64 // bytes
}

// An Output is one named part of a scene.
type Output struct {
	Name   string
	Groups []*Group
	Lights []frame.Light

	// Extras are its LODs and collision meshes, which are not drawn. If there are any, its own geometry is called MeshName.
	Extras   []*Output
	MeshName string

	attributes, seen []string // those that it asks for, and those that it has
	recording        *recording
}

// A Group is surfaces that are drawn together: once, or at each of Instances.
type Group struct {
	Surfaces  []Surface
	Instances *geometry.Geometry // as Places in instances.Part
	Tracks    []Track            // one for each instance, or nil if none moves

	Deformation     *Deformation // of surfaces that are not instances, if they change
	VertexAnimation bool         // textures hold its deformation, and uv1 points into them
}

// A Surface is triangles, or else curves, or else points, with one material, which may be nil.
// A mesh of triangles or curves may also have loose points.
type Surface struct {
	Mesh     geometry.Geometry
	Material *material.Material
}

// Key is equal for groups whose surfaces have the same content and materials of the same name.
func (g *Group) Key() digest.Key {
	var key digest.Builder
	for _, s := range g.Surfaces {
		key = key.Uint(table.Fingerprint(s.Mesh))
		if s.Material != nil {
			key = key.Text(s.Material.Name)
		}
	}
	return key.Sum()
}

// Add appends an output.
func (s *Scene) Add(name string, g geometry.Geometry) (err error) {
	o := &Output{Name: name}
	s.Outputs = append(s.Outputs, o)
	o.Groups, err = s.split(o, g)
	return err
}

// Warnf reports something about an output, once.
func (s *Scene) Warnf(o *Output, format string, args ...any) {
	s.warn(diag.Span{}.Warnf("output %q: %s", o.Name, fmt.Sprintf(format, args...)))
}

func (s *Scene) warn(warning *diag.Diagnostic) {
	if !slices.ContainsFunc(s.Warnings, func(d *diag.Diagnostic) bool { return d.Message == warning.Message }) {
		s.Warnings = append(s.Warnings, warning)
	}
}

// Report gives one warning for each kind of omission.
func (s *Scene) Report(omitted *Omissions) {
	for _, message := range omitted.messages() {
		s.warn(diag.Span{}.Warnf("%s", message))
	}
}

func (s *Scene) sanitize(o *Output, g geometry.Geometry) (geometry.Geometry, error) {
	g, changed, err := Sanitize(s.Budget, g)
	if changed {
		s.Warnf(o, "%s", notFinite)
	}
	return g, err
}

func (s *Scene) split(o *Output, g geometry.Geometry) ([]*Group, error) {
	parts, err := instances.SplitAll(s.Budget, g)
	if err != nil {
		return nil, err
	}
	var groups []*Group
	for i, part := range parts {
		if i == 0 || part.Places != parts[i-1].Places {
			groups = append(groups, &Group{Instances: part.Places})
		}
		last := groups[len(groups)-1]
		last.Surfaces = append(last.Surfaces, Surface{part.Mesh, part.Material})
	}
	for _, group := range groups {
		if group.Instances != nil {
			if err := s.poseSprites(group); err != nil {
				return nil, err
			}
			points, err := s.sanitize(o, *group.Instances)
			if err != nil {
				return nil, err
			}
			group.Instances = &points
		}
	}
	return slices.DeleteFunc(groups, func(g *Group) bool { return g.Instances != nil && g.Instances.Count == 0 }), nil
}

// Finish prepares the scene for a writer: nothing in it is empty, numbers are finite, and normals have length 1.
// Unless an output deforms, only its first group may have no instances. With realize, instances that do not move join that group.
func (s *Scene) Finish(realize bool) error {
	for _, o := range s.Outputs {
		if err := s.endRecording(o); err != nil {
			return err
		}
		if s.ShadesSprites {
			if err := s.shadeSprites(o, realize); err != nil {
				return err
			}
		}
		for _, part := range append([]*Output{o}, o.Extras...) {
			if err := s.finish(part, realize); err != nil {
				return err
			}
		}
		for _, name := range o.attributes {
			if len(o.Groups) > 0 && !slices.Contains(o.seen, name) {
				s.Warnf(o, "its geometry has no attribute %q to export", name)
			}
		}
	}
	return nil
}

func (s *Scene) finish(o *Output, realize bool) error {
	plain := &Group{}
	groups := []*Group{plain}
	for _, group := range o.Groups {
		if group.Deformation != nil { // It was finished as it was recorded.
			groups = append(groups, group)
			continue
		}
		surfaces, points, into := group.Surfaces, group.Instances, plain
		if points != nil && (!realize || group.Tracks != nil) {
			group.Surfaces, points, into = nil, nil, group
			group.Instances, groups = new(o.keep(*group.Instances)), append(groups, group)
		}
		for _, surface := range surfaces {
			mesh, err := s.finished(o, surface, points)
			if err != nil {
				return fmt.Errorf("output %q: %w", o.Name, err)
			}
			if mesh.Count > 0 {
				into.Surfaces = append(into.Surfaces, Surface{o.keep(mesh), surface.Material})
			}
		}
	}
	o.Groups = slices.DeleteFunc(groups, func(g *Group) bool { return len(g.Surfaces) == 0 })
	return nil
}

// finished returns a surface's mesh as it is written: realised at the instances' points, if there are any.
func (s *Scene) finished(o *Output, surface Surface, points *geometry.Geometry) (mesh geometry.Geometry, err error) {
	if mesh = surface.Mesh; points != nil {
		placed := *points
		placed.Prototypes = []geometry.Geometry{mesh}
		if mesh, err = instances.Realize(s.Budget, placed); err != nil {
			return mesh, err
		}
	}
	if mesh, err = s.sanitize(o, mesh); err != nil {
		return mesh, err
	}
	if surface.Material != nil && surface.Material.Cull == material.CullFront && len(mesh.Triangles) > 0 {
		// Files can only cull back faces. A point reflection flips the triangles and normals, and P is then restored.
		positions, _ := mesh.Stored("P")
		mesh = instances.Shear(mesh, vec.Compose(vec.Vec3{}, vec.Quat{0, 0, 0, 1}, vec.Vec3{-1, -1, -1})).With("P", positions)
	}
	return mesh, nil
}

// Appearance returns a material as files can hold it. Its values are finite, and all but the emission are between 0 and 1.
func Appearance(m *material.Material) shading.PBR {
	p := shading.AsPBR(m)
	p.Metallic, p.Roughness, p.Cutoff = number.Saturate(p.Metallic), number.Saturate(p.Roughness), number.Saturate(p.Cutoff)
	if p.Occlusion.Amount = number.Saturate(p.Occlusion.Amount); !number.Finite(p.Normal.Amount) {
		p.Normal.Amount = 1
	}
	for k, x := range p.BaseColor {
		p.BaseColor[k] = number.Saturate(x)
	}
	for k, x := range p.Emissive {
		if x < 0 || !number.Finite(x) {
			p.Emissive[k] = 0
		}
	}
	return p
}
