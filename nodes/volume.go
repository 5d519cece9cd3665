package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/voxels"
	"github.com/procgen/procgen/vec"
)

type volumeOut struct {
	Volume geometry.Volume `port:"volume" doc:"Holds the resulting volume."`
}

func volumeResult(v geometry.Volume, err error) (volumeOut, error) { return volumeOut{v}, err }

type volumeCreateIn struct {
	Center     vec.Vec3                 `port:"center" default:"[0, 0, 0]" doc:"Sets the centre of the box."`
	Size       vec.Vec3                 `port:"size" default:"[2, 2, 2]" range:"0.." slider:"0..20" doc:"Sets the size of the box, in metres. The shorter sides are rounded up to whole cells."`
	Resolution int                      `port:"resolution" default:"64" range:"1..65536" slider:"8..256" doc:"Sets the number of cells along the box's longest side."`
	Set        []graph.Entry[field.Any] `port:"set,live" doc:"Gives a float or vec3 field of @P for each grid's name. The fields are assigned in order, so a later one can read an earlier grid as an attribute."`
}

var _ = add(graph.WithHandles(graph.Define("volume.create", "Makes a volume, which is a box of cubic cells with named grids, such as density, temperature and v.",
	func(c *graph.Context, in volumeCreateIn) (volumeOut, error) {
		v, err := voxels.Box(in.Center, in.Size, in.Resolution)
		if err != nil {
			return volumeOut{}, c.Errorf("resolution", "%w", err)
		}
		return volumeResult(c.SetGrids(v, in.Set...))
	}),
	graph.Handle{Shape: "box", Guide: true, Position: "center", Size: "size"}),
	"volume cube", "fog", "cloud", "voxels", "vdb", "domain")

type volumeSetIn struct {
	Volume geometry.Volume          `port:"volume,required,live" doc:"Takes the volume to change."`
	Set    []graph.Entry[field.Any] `port:"set,live" doc:"Gives a float or vec3 field for each grid's name. In a field, @P is the cell's centre and the grids are attributes, such as @density. The fields are assigned in order."`
}

var _ = add(graph.Define("volume.set", "Sets a volume's grids from expressions, like a volume wrangle. On a simulation it runs on the GPU, and does not change what is simulated.",
	func(c *graph.Context, in volumeSetIn) (volumeOut, error) {
		return volumeResult(c.SetGrids(in.Volume, in.Set...))
	}), "volume wrangle", "volume vop", "store named grid", "density")
