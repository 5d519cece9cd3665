package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/models"
	"github.com/procgen/procgen/vec"
)

type importIn struct {
	File      graph.File `port:"file,required" extensions:".glb .gltf .obj .ply" doc:"Names the model file."`
	Only      string     `port:"only" doc:"Imports only the glTF node of this name and its children, or only the OBJ object or group of this name."`
	Materials bool       `port:"materials" default:"true" doc:"Keeps the file's materials. If false, the output's material applies."`
	Instances bool       `port:"instances" default:"false" doc:"Keeps a glTF scene as instances of its meshes. If false, the scene becomes one mesh."`
	Origin    vec.Vec3   `port:"origin" default:"[0, 0, 0]" doc:"Subtracts this position from the model before the model is rounded to 32 bits. Set it for survey data that lies far from zero."`
	Time      *float64   `port:"time" slider:"0..10" doc:"Poses a glTF model as its animation has it at this time, in seconds, and gives it the velocity @v. Write $time to play it. Without it, no animation applies."`
	Animation string     `port:"animation" doc:"Chooses the animation by its name, or by its number from \"0\". \"*\" plays all of them together. Without it, the first plays."`
	Loop      bool       `port:"loop" default:"false" doc:"Repeats the animation. If false, the model keeps its first pose before the animation, and its last pose after it."`
}

var _ = add(graph.Define("geometry.import", "Imports a GLB, glTF, OBJ or PLY file. It reads triangles, lines and points, with their attributes and materials, and plays glTF animations.",
	func(c *graph.Context, in importIn) (geometryOut, error) {
		if in.Time == nil && (in.Animation != "" || in.Loop) {
			c.Warnf("animation", `animation and loop have no effect without time; add "time": "$time"`)
		}
		return geometryResult(models.Import(c, in.File, formats.Source{Only: in.Only, Materials: in.Materials, Instances: in.Instances, Origin: in.Origin,
			Time: in.Time, Animation: in.Animation, Loop: in.Loop}))
	}), "file", "load", "open", "model", "gltf", "glb", "obj", "ply", "object info", "animation", "skin")
