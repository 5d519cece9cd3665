package nodes

import (
	"cmp"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/voxels"
	"github.com/procgen/procgen/vec"
)

// A VolumeBox is the ports that choose the cells which a node fills.
type VolumeBox struct {
	Volume     *geometry.Volume `port:"volume" doc:"Takes a volume to write the grids into, such as a simulation's domain. By default, a new one is fitted to the geometry."`
	Resolution int              `port:"resolution" default:"64" range:"1..65536" slider:"8..256" doc:"Sets the number of cells along a new volume's longest side."`
	Padding    float32          `port:"padding" default:"0" range:"0.." slider:"0..2" doc:"Adds this many metres on every side of a new volume, which always has two cells to spare."`
}

// around returns the volume to fill, and reserves so many bytes for each of its cells.
func (b VolumeBox) around(c *graph.Context, bounds vec.Box, cellBytes int) (v geometry.Volume, err error) {
	if b.Volume != nil {
		v = *b.Volume
	} else if v, err = voxels.Around(bounds, b.Padding, b.Resolution); err != nil {
		return v, c.Errorf("resolution", "%w", err)
	}
	return v, c.Reserve(float64(cellBytes) * float64(v.Count()))
}

type volumeFromMeshIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes a closed mesh. Shells that overlap count as their union."`
	Mode     string            `port:"mode" default:"density" choices:"density distance" doc:"Chooses between a density of 1 inside the mesh, and the signed distance in metres, which is negative inside."`
	Grid     string            `port:"grid" doc:"Names the grid to write. By default, it has the mode's name."`
	Falloff  float32           `port:"falloff" default:"0" range:"0.." slider:"0..1" doc:"Sets how many metres inside the surface the density reaches 1."`
	Band     *float32          `port:"band" range:"0.." slider:"0..1" doc:"Clamps the distance to this many metres either side of the surface, which is much faster."`
	VolumeBox
}

var _ = add(graph.Define("volume.fromMesh", "Converts a closed mesh into a volume of density or of signed distance.",
	func(c *graph.Context, in volumeFromMeshIn) (volumeOut, error) {
		mesh, err := indexedAt(c, "geometry", in.Geometry)
		if err != nil {
			return volumeOut{}, err
		}
		if mesh.Count > 0 && (len(mesh.Triangles) == 0 || !mesh.closed()) {
			c.Warnf("geometry", "%s", notClosed)
		}
		v, err := in.around(c, mesh.bounds(), 4)
		if err != nil {
			return volumeOut{}, err
		}
		var grid geometry.Column
		if in.Mode == "density" {
			grid, err = voxels.Densities(c, v, mesh.index, in.Falloff)
		} else {
			grid, err = voxels.Distances(c, v, mesh.index, *cmp.Or(in.Band, new(float32(spatial.Far))))
		}
		return volumeResult(v.With(cmp.Or(in.Grid, in.Mode), grid), err)
	}), "voxelize", "fog", "sdf", "vdb from polygons", "mesh to volume")

type volumeFromPointsIn struct {
	Geometry geometry.Geometry        `port:"geometry,required" doc:"Takes the points, which may be particles."`
	Radius   field.Float              `port:"radius" default:"0.1" range:"0.." slider:"0..1" doc:"Sets the radius of each point's puff, in metres."`
	Density  field.Float              `port:"density" default:"1" doc:"Sets the density at the centre of each puff. Where puffs overlap, their densities add up."`
	Set      []graph.Entry[field.Any] `port:"set" doc:"Gives a float or vec3 field of the points for each further grid, such as @v for v. A cell takes the mean of the puffs that reach it, and is otherwise 0."`
	VolumeBox
}

var _ = add(graph.Define("volume.fromPoints", "Converts points into a volume, with a soft puff of density at each.",
	func(c *graph.Context, in volumeFromPointsIn) (volumeOut, error) {
		columns, err := evalAll(c, in.Geometry, in.Radius, in.Density)
		if err != nil {
			return volumeOut{}, err
		}
		puffs, bytes := voxels.Puffs{Centers: in.Geometry.Positions(), Radii: columns[0].Floats, Densities: columns[1].Floats}, 8
		for _, entry := range in.Set {
			values, err := c.Eval(in.Geometry, field.Mul(entry.Value, field.Const(float32(1)))) // The product makes an int a float.
			if err != nil {
				return volumeOut{}, err
			}
			if entry.Name == "" || values.Type != geometry.Float && values.Type != geometry.Vec3 {
				return volumeOut{}, entry.At.Errorf("a grid needs a name, and holds a float or a vec3")
			}
			puffs.Values, bytes = append(puffs.Values, values), bytes+4*values.Type.Width()
		}
		v, err := in.around(c, puffs.Bounds(), bytes)
		if err != nil {
			return volumeOut{}, err
		}
		density, values, err := puffs.Splat(c, v)
		v = v.With("density", density)
		for k, entry := range in.Set {
			v = v.With(entry.Name, values[k])
		}
		return volumeResult(v, err)
	}), "rasterize", "splat", "cloud", "volume rasterize attributes", "points to volume")
