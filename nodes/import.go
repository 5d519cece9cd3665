package nodes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/node"
)

type importIn struct {
	File      node.File `port:"file,required" extensions:".glb .gltf .obj .ply" doc:"The model."`
	Only      string    `port:"only" doc:"Keeps just the glTF node of this name with those below it, or this OBJ object or group."`
	Materials bool      `port:"materials" default:"true" doc:"Whether the file's materials stay with their parts. Without them the output's applies."`
	Instances bool      `port:"instances" default:"false" doc:"Whether a glTF scene stays instances of its meshes, rather than becoming one mesh."`
}

var modelReaders = map[string]func(formats.Source) (geometry.Geometry, error){".glb": gltf.Read, ".gltf": gltf.Read, ".obj": obj.Read, ".ply": ply.Read}

var _ = add(node.Define("geometry.import", "Reads a GLB, glTF, OBJ or PLY file: its triangles, lines and points, with their attributes and materials.",
	func(r *node.Run, in importIn) (geometryOut, error) {
		file, err := r.Open(in.File, slices.Sorted(maps.Keys(modelReaders))...)
		if err != nil {
			return geometryOut{}, err
		}
		read := modelReaders[strings.ToLower(path.Ext(file.Name))]
		if read == nil {
			return geometryOut{}, in.File.At.Errorf("%s is not a .glb, .gltf, .obj or .ply file", file.Name)
		}
		g, err := read(formats.Source{Run: r, File: file, Only: in.Only, Materials: in.Materials, Instances: in.Instances})
		if err != nil {
			return geometryOut{}, diag.From(err, in.File.At)
		}
		if g.Count == 0 {
			r.Warn(in.File.At.Warnf("%s holds no geometry", file.Name))
		}
		return geometryOut{g}, nil
	}))
