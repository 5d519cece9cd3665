package program

import (
	"errors"
	"reflect"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/texturing"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// FormatVersion is the value of "procGraph" in the files that this release writes.
const FormatVersion = 1

// Settings are the plain values at the top of a file.
type Settings struct {
	Schema   string  `port:"$schema" doc:"Where an editor finds the JSON Schema."`
	Version  int     `port:"procGraph,required" doc:"Gives the format version, which is 1."`
	Doc      string  `port:"doc" doc:"Describes what the graph makes."`
	Loop     float64 `port:"loop" range:"0.." doc:"Sets the length of the loop, in seconds. Emitters' schedules repeat after it."`
	Length   float64 `port:"length" range:"0.." doc:"Sets how many seconds a one-shot effect runs for. No particles spawn after that."`
	End      string  `port:"end" default:"destroy" choices:"destroy keep" doc:"Chooses whether a one-shot effect is still drawn after its length is over and its particles have died."`
	StepRate float64 `port:"stepRate" default:"60" range:"0.001..100000" doc:"Sets the number of fixed simulation steps per second."`
	Prewarm  float64 `port:"prewarm" default:"0" range:"0.." doc:"Sets how many seconds are simulated before time 0."`
}

// inputSpec is an entry of "inputs" without its default, because the default's type depends on the rest.
type inputSpec struct {
	Type    string    `port:"type,required" choices:"float int bool vec2 vec3 vec4 color text ramp geometry material particles volume any" doc:"Chooses the input's type. With any, it takes whatever it is given."`
	Min     *float64  `port:"min" doc:"Sets the smallest value allowed."`
	Max     *float64  `port:"max" doc:"Sets the largest value allowed."`
	Slider  *vec.Vec2 `port:"slider" doc:"Sets the two ends of the slider that an editor offers. Values beyond them are still allowed."`
	Choices []string  `port:"choices" doc:"Lists the values that a text input may have."`
	Doc     string    `port:"doc" doc:"Describes what the input changes."`
}

// annotationSpec is an entry of "annotations".
type annotationSpec struct {
	Type     string   `port:"type,required" choices:"frame note" doc:"Chooses between a frame, which holds the nodes that lie on it, and a note."`
	Text     string   `port:"text" doc:"Gives the frame's title or the note's text."`
	Position vec.Vec2 `port:"position,required" doc:"Sets where its top left corner is, in the units of the layout."`
	Size     vec.Vec2 `port:"size,required" range:"0.." doc:"Sets its width and height."`
	Color    string   `port:"color" choices:"grey red yellow green blue purple" doc:"Chooses its colour."`
}

// An Output is an entry of "outputs". One of the first six says what kind it is.
type Output struct {
	Geometry *geometry.Geometry `port:"geometry,live,merged" doc:"Takes geometry to draw or export."`
	Value    *operator.Value    `port:"value,field,stepped,live" doc:"Takes a value for the host, or for a graph that uses this one. In an image output, it is the field to bake, which is @color by default."`
	Image    *operator.Value    `port:"image" doc:"Takes a mesh across whose UVs value is baked, or an image from image.bake."`
	Volume   *geometry.Volume   `port:"volume,live" doc:"Takes a volume to draw as smoke and fire, or to export."`
	Light    *geometry.Geometry `port:"light" doc:"Takes points that each become a point light."`
	Events   *geometry.Geometry `port:"events" doc:"Takes points that each reach the host as an event, either on the step when the point appears or at its time."`

	Material    *material.Material `port:"material" doc:"Takes the material for the parts that have none, which are otherwise grey PBR. If every part has one, it replaces the default material of sprites, meshes, beams and trails."`
	CastShadows *bool              `port:"castShadows" doc:"Chooses whether the geometry casts shadows. By default, its opaque parts do."`
	Layer       int                `port:"layer" default:"0" doc:"Sets the draw order, in which lower layers come first."`
	Delivery

	texturing.Settings
	frame.VolumeLook

	Color     field.Color `port:"color,stepped" default:"\"@color\"" doc:"Sets each light's colour."`
	Intensity field.Float `port:"intensity,stepped" default:"1" doc:"Multiplies each light's colour."`
	Range     field.Float `port:"range,stepped" default:"0" range:"0.." doc:"Sets the distance at which each light has faded to nothing, in metres. 0 means no limit."`
	At        field.Float `port:"at" doc:"Sets the time of each event, within the loop if there is one."`
	Doc       string      `port:"doc" doc:"Describes the output."`
}

// A View is the file's "view".
type View struct {
	Eye         vec.Vec3 `port:"eye,required" doc:"Sets the camera's position."`
	Target      vec.Vec3 `port:"target" default:"[0, 0, 0]" doc:"Sets the point that the camera looks at."`
	FieldOfView float32  `port:"fov" range:"0.01..3" doc:"Sets the vertical field of view, in radians."`
	OrthoHeight float32  `port:"orthoHeight" range:"0.." doc:"Makes the camera orthographic, with a view that is this many metres high."`
}

type result struct {
	Value operator.Value `port:"value" doc:"Holds the result."`
}

// The parts of a file that are computed like nodes. The evaluator keeps their decoded inputs.
var (
	OutputType = operator.Define("output", "Gives one of the graph's results to its host.", runOutput)
	ViewType   = operator.Define("view", "Sets the camera.", func(r *operator.Run, in View) (struct{}, error) {
		if in.Eye == in.Target {
			return struct{}{}, errors.New("the view's eye and target are the same point")
		}
		return struct{}{}, nil
	})
	StageType = operator.Define("stage", "Sets the environment that the graph is shown in.", func(*operator.Run, frame.Stage) (struct{}, error) { return struct{}{}, nil })

	settingsPort   = mustRecord[Settings]()
	inputPort      = mustRecord[inputSpec]()
	annotationPort = mustRecord[annotationSpec]()
)

// Records returns the descriptions of a file's plain top-level keys and of an entry of "inputs" (less its "default").
func Records() (settings, input operator.Port) { return settingsPort, inputPort }

// AnnotationRecord returns the description of an entry of "annotations".
func AnnotationRecord() *operator.Port { return &annotationPort }

func mustRecord[T any]() operator.Port {
	record, err := operator.RecordOf(reflect.TypeFor[T]())
	if err != nil {
		panic(err)
	}
	return record
}

// runOutput gives the value that the output has for a graph which uses this one.
func runOutput(r *operator.Run, in Output) (result, error) {
	if in.Image != nil {
		return runImage(r, in)
	}
	if in.Volume != nil {
		return runVolume(r, *in.Volume)
	}
	if in.Value != nil {
		return result{*in.Value}, nil
	}
	var g geometry.Geometry
	for _, given := range []*geometry.Geometry{in.Geometry, in.Light, in.Events} {
		if given != nil {
			g = *given
		}
	}
	if in.Material != nil {
		g = withOutputMaterial(g, in.Material)
	}
	return result{operator.ValueOf(expr.Object(expr.Geometry, g, digest.Key{}))}, nil
}

// The node types that the planner and the evaluator implement themselves.
var (
	useType = operator.TypeOf(graph.WithKeywords(graph.Define("graph.use",
		"Uses another graph as a node. The node has that graph's outputs, and runs on the outer graph's clock.",
		carriedOut[struct {
			Graph  graph.Subgraph             `port:"graph,required" extensions:".procGraph" doc:"Names the graph to use, which is an entry of this file's graphs or else a file."`
			Inputs []graph.Entry[graph.Value] `port:"inputs,field,stepped,live" doc:"Gives values, fields or geometry to that graph's inputs."`
			Seed   int                        `port:"seed" default:"0" doc:"Varies that graph's random values. With 0, it takes the outer graph's seed."`
		}, []graph.Entry[graph.Value]]), "subgraph", "node group", "subnet", "digital asset", "hda"))
	switchType = operator.TypeOf(graph.WithKeywords(graph.Define("flow.switch",
		"Passes on one of several values. Only the chosen one is evaluated.",
		carriedOut[struct {
			Options []graph.Value `port:"options,required,field,stepped,live" doc:"Lists the values to choose from, which may be of any type."`
			Index   int           `port:"index" default:"0" range:"0.." doc:"Chooses the value to pass on, counted from 0. False counts as 0 and true as 1."`
		}, result]), "index switch", "if", "choose", "condition", "toggle"))
)

func carriedOut[In, Out any](*graph.Context, In) (none Out, _ error) {
	return none, errors.New("this node type has no function of its own")
}
