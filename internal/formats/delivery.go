package formats

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
)

// A Delivery is what a game engine gets with an output, besides the geometry that is drawn.
type Delivery struct {
	LODs                       []geometry.Geometry // from LOD 1 on
	Collision, ConvexCollision *geometry.Geometry
	Attributes                 []string // if not nil, the only ones that are written besides the essential ones
}

// Deliver adds to the last output. Its LODs and collision meshes become its Extras, under the names that engines look for:
// NAME_LOD1 for Unity, the suffixes -colonly and -convcolonly for Godot, and UCX_MESH_00 for Unreal.
func (s *Scene) Deliver(d Delivery) error {
	o := s.Outputs[len(s.Outputs)-1]
	if o.attributes, o.MeshName = d.Attributes, o.Name; len(d.LODs) > 0 {
		o.MeshName += "_LOD0"
	}
	add := func(name string, g geometry.Geometry) (err error) {
		extra := &Output{Name: name, attributes: d.Attributes}
		o.Extras = append(o.Extras, extra)
		extra.Groups, err = s.split(extra, g)
		return err
	}
	for k, lod := range d.LODs {
		if err := add(fmt.Sprintf("%s_LOD%d", o.Name, k+1), lod); err != nil {
			return err
		}
	}
	concave, err := s.collider(o, "collision", d.Collision)
	if err == nil && concave.Count > 0 {
		err = add(o.Name+"_collision-colonly", concave)
	}
	if err != nil {
		return err
	}
	convex, err := s.collider(o, "convexCollision", d.ConvexCollision)
	for k, piece := range shells(convex) {
		if err == nil {
			err = add(fmt.Sprintf("UCX_%s_%02d-convcolonly", o.MeshName, k), piece)
		}
	}
	return err
}

// collider returns only the triangles of a collision mesh, which may be nil.
func (s *Scene) collider(o *Output, key string, given *geometry.Geometry) (geometry.Geometry, error) {
	if given == nil {
		return geometry.Geometry{}, nil
	}
	g, err := instances.Realize(s.Budget, *given)
	if err != nil {
		return geometry.Geometry{}, err
	}
	if g.Count > 0 && len(g.Triangles) == 0 {
		s.Warnf(o, "%s has no triangles, so it is left out", key)
	}
	triangles := slices.Clone(g.Triangles)
	rows := table.Renumber(triangles, make([]uint32, g.Count))
	mesh := table.Gather(geometry.Points(g.Positions()), rows)
	mesh.Triangles, mesh.Vertices = triangles, table.GatherVertices(g, rows)
	return mesh, nil
}

// shells returns the parts of a mesh that edges join. Two closed parts that only touch stay apart.
func shells(g geometry.Geometry) (parts []geometry.Geometry) {
	corners, vertices := make([]uint32, len(g.Triangles)), table.Vertices(g)
	for h, point := range g.Triangles {
		corners[h] = uint32(vertices[point])
	}
	twins := halfedge.Twins(corners, g.Count)
	halfedge.Stitch(twins, corners, g.Positions())
	sets := table.Sets(table.Rows(g.Count))
	for h, twin := range twins {
		sets.Join(int32(g.Triangles[h]), int32(g.Triangles[h-h%3]))
		if twin >= 0 {
			sets.Join(int32(g.Triangles[h]), int32(g.Triangles[twin]))
		}
	}
	for _, piece := range table.Pieces(g, sets.Leaders()) {
		parts = append(parts, piece.Of(g))
	}
	return parts
}

// essential matches the attributes that a list need not name: those that place and shade a mesh in any engine.
var essential = regexp.MustCompile(`^(P|N|orient|scale|(uv|color)[1-7]?|#.*)$`)

// keep returns g with only the attributes that the output's list allows.
func (o *Output) keep(g geometry.Geometry) geometry.Geometry {
	if o.attributes == nil {
		return g
	}
	unwanted := func(a geometry.Attribute) bool {
		if !slices.Contains(o.seen, a.Name) {
			o.seen = append(o.seen, a.Name)
		}
		return !essential.MatchString(a.Name) && !slices.Contains(o.attributes, a.Name)
	}
	g.Attributes, g.FaceAttributes = slices.DeleteFunc(slices.Clone(g.Attributes), unwanted), slices.DeleteFunc(slices.Clone(g.FaceAttributes), unwanted)
	return g
}
