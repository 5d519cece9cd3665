package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/formats/vdb"
)

type volumeImportIn struct {
	File       graph.File `port:"file,required" extensions:".vdb" doc:"Names the OpenVDB file. For a sequence, write #### or %04d in place of the frame's number."`
	Grids      []string   `port:"grids" doc:"Lists the grids to read. Without it, all of them are read."`
	Up         string     `port:"up" default:"y" choices:"y z" doc:"Names the axis that is up in the file. Blender's files have z up, and are then rotated to have y up."`
	Downsample int        `port:"downsample" default:"1" range:"1..1048576" slider:"1..8" doc:"Makes each cell this many voxels wide. A cell holds the mean of its voxels."`
	Resolution *int       `port:"resolution" range:"2..65536" slider:"32..512" doc:"Limits the number of cells along the longest side. A larger file is downsampled until it fits."`
	Time       *float64   `port:"time" slider:"0..10" doc:"Chooses a sequence's file by the seconds since its first. Write $time to play it."`
	Frame      *int       `port:"frame" slider:"0..250" doc:"Chooses a sequence's file by the number in its name."`
	FPS        float64    `port:"fps" default:"30" range:"0.001.." slider:"1..60" doc:"Sets how many of a sequence's frames make one second."`
	Loop       bool       `port:"loop" default:"false" doc:"Repeats a sequence. If false, its first file applies before it, and its last file after it."`
}

var _ = add(graph.Define("volume.import", "Imports the grids of an OpenVDB file, or of one file of a numbered sequence, as a volume.",
	func(c *graph.Context, in volumeImportIn) (volumeOut, error) {
		options := vdb.Options{Grids: in.Grids, ZUp: in.Up == "z", Downsample: in.Downsample}
		if in.Resolution != nil {
			options.Resolution = *in.Resolution
		}
		return volumeResult(vdb.Import(c, in.File, vdb.Playback{Frame: in.Frame, Time: in.Time, FPS: in.FPS, Loop: in.Loop}, options))
	}), "vdb", "openvdb", "file", "load", "cache", "sequence", "smoke", "cloud", "level set")
