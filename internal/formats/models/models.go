// Package models reads a model file in whichever format its name gives.
package models

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

var readers = map[string]func(formats.Source) (geometry.Geometry, error){".glb": gltf.Read, ".gltf": gltf.Read, ".obj": obj.Read, ".ply": ply.Read}

// Extensions lists the formats' file extensions, sorted.
var Extensions = slices.Sorted(maps.Keys(readers))

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Is reports whether a file's name is that of a model.
func Is(name string) bool { return readers[extension(name)] != nil }

// Read returns the geometry of a model.
func Read(source formats.Source) (geometry.Geometry, error) {
	if !Is(source.File.Name) {
		return geometry.Geometry{}, fmt.Errorf("%s is not a .glb, .gltf, .obj or .ply file", source.File.Name)
	}
	g, err := readers[extension(source.File.Name)](source)
	if err != nil {
		return g, err
	}
	return g, source.ReleaseScratch(g)
}

// Import reads the model that a node's port names. ctx must be that node's context. Only the options of source need be set.
func Import(ctx context.Context, named operator.File, source formats.Source) (_ geometry.Geometry, err error) {
	source.Run = operator.From(ctx)
	if source.File, err = source.OpenRelative(operator.Origin(named), named.Name, Extensions...); err != nil {
		return geometry.Geometry{}, diag.From(err, named.At)
	}
	if format := extension(source.File.Name); source.Time != nil && format != ".glb" && format != ".gltf" {
		source.Warn(source.Locate("time").Warnf("%s cannot hold an animation, so time has no effect", source.File.Name))
	}
	g, err := Read(source)
	if err != nil {
		return geometry.Geometry{}, diag.From(err, named.At)
	}
	if g.Count == 0 {
		source.Warn(named.At.Warnf("%s holds no geometry", source.File.Name))
	}
	return g, nil
}

// Companions returns the other files that reading a model opens: its buffers, materials and textures.
// An error in the model ends the list. It is reported later, when the model is imported.
func Companions(ctx context.Context, file *assets.File) []*assets.File {
	run := &operator.Run{Context: ctx, Env: &operator.Env{Memory: headroom.Reading()}, Held: new(atomic.Int64), Locate: func(string) diag.Span { return diag.Span{} }}
	_, _ = Read(formats.Source{Run: run, File: file, Materials: true, Instances: true, AllFiles: true})
	return run.Read
}
