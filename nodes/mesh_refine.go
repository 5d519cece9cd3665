package nodes

import (
	"math"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/meshes"
)

type meshSubdivideIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to subdivide."`
	Levels   int               `port:"levels" default:"1" range:"0.." slider:"0..6" doc:"Sets the number of subdivision levels. Each level halves every edge, and so cuts every triangle or quad into four."`
	Mode     string            `port:"mode" default:"linear" choices:"linear smooth catmullClark" doc:"Chooses the method. linear keeps the shape, and smooth rounds it off: by Catmull-Clark subdivision, or by Loop subdivision if every face is a triangle. catmullClark makes quads from triangles too."`
	Segments *int              `port:"segments" range:"1.." slider:"1..64" doc:"Cuts each edge into this many segments, in place of levels. It works only in linear mode."`
	Crease   field.Float       `port:"crease" slider:"0..1" doc:"Gives how sharp each edge stays when the mesh is smoothed, from 0 to 1. It is a field on edges, such as @angle > 1 ? 0.5 : 0."`
}

var _ = add(graph.Define("mesh.subdivide", "Subdivides faces, and interpolates their attributes.",
	func(c *graph.Context, in meshSubdivideIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		switch {
		case err != nil:
			return geometryOut{}, err
		case in.Mode != "linear" && in.Segments != nil:
			return geometryOut{}, c.Errorf("segments", "the %s mode takes levels, not segments", in.Mode)
		case in.Mode != "linear":
			creases, err := creasesOf(c, g, in.Crease)
			if err != nil {
				return geometryOut{}, err
			}
			toQuads := in.Mode == "catmullClark" || 3*g.FaceCount() < len(g.Triangles)
			return geometryResult(meshes.SubdivideSmooth(c, g, in.Levels, toQuads, creases))
		case in.Segments != nil:
			return geometryResult(meshes.Subdivide(c, g, float64(*in.Segments)))
		}
		return geometryResult(meshes.Subdivide(c, g, math.Exp2(float64(in.Levels))))
	}), "subdivision surface", "catmull-clark", "subsurf", "refine", "tessellate")

func creasesOf(c *graph.Context, g geometry.Geometry, crease field.Float) (meshes.Creases, error) {
	if !field.Given(crease) || len(g.Triangles) == 0 {
		return nil, nil
	}
	m, err := topologyAt(c, g)
	if err != nil {
		return nil, err
	}
	weights, err := c.Eval(m.EdgePoints(), crease)
	return meshes.CreasesOf(m, weights.Floats), err
}

type meshDisplaceIn struct {
	Geometry   geometry.Geometry `port:"geometry,required,live,static" doc:"Takes the mesh to displace."`
	Height     field.Float       `port:"height" default:"0.1" slider:"-1..1" doc:"Gives the distance to move along the normal, in metres."`
	KeepJoined bool              `port:"keepJoined" default:"false" doc:"Moves coincident points together, so that hard edges, such as a box's, do not split open."`
}

var _ = add(graph.Define("mesh.displace", "Moves points along their normals, and then recomputes the normals.",
	func(c *graph.Context, in meshDisplaceIn) (geometryOut, error) {
		g, to := in.Geometry, field.Add(field.P, field.Mul(field.N, in.Height))
		if g.Live != nil && graph.Summarize(g).Attributes["N"] != 0 && !in.KeepJoined && len(g.Prototypes) == 0 {
			return geometryResult(c.Set(g, "P", to))
		}
		g, err := c.Download(g)
		if err == nil {
			g, err = instances.Realize(c, g)
		}
		if err != nil {
			return geometryOut{}, err
		}
		g = meshes.WithNormals(g)
		if _, ok := g.Stored("N"); !ok && g.Count > 0 {
			c.Warnf("geometry", "these points have no triangles and no N, so nothing moves")
		}
		if !in.KeepJoined {
			return geometryResult(c.Set(g, "P", to))
		}
		moved, err := c.Eval(g, to)
		if err == nil {
			err = c.Reserve(48 * float64(g.Count))
		}
		if err != nil {
			return geometryOut{}, err
		}
		return geometryOut{meshes.RecomputeNormals(g.With("P", geometry.ColumnOf(meshes.Rejoin(g.Positions(), moved.Vec3s()))))}, nil
	}), "noise", "terrain", "mountain", "peak", "heightfield noise", "displacement", "set position", "bump", "deform", "inflate")

type meshNormalsIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to compute normals for."`
	CuspAngle float32           `port:"cuspAngle" default:"1" range:"0.." slider:"0..3.1416" doc:"Makes an edge hard where the angle between its triangles is larger than this, in radians. 0 gives flat shading, and pi makes every edge smooth."`
}

var _ = add(graph.Define("mesh.normals", "Computes normals that are smooth across shallow edges and hard across sharp ones. It splits points along the hard edges.",
	func(c *graph.Context, in meshNormalsIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(meshes.CuspNormals(c, g, in.CuspAngle))
	}), "shade smooth", "shade flat", "smooth by angle", "facet", "edge split", "cusp")
