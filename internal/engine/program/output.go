package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/texturing"
	"github.com/procgen/procgen/internal/source/document"
)

// An outputKind is a key that says what an output is for.
type outputKind struct {
	name string
	keys []string // the other keys that go with it
}

// outputKinds is in order of precedence, since an image output also has the key "value".
var outputKinds = []outputKind{
	{"geometry", []string{"material", "castShadows", "layer", "lods", "collision", "convexCollision", "attributes"}},
	{"image", []string{"value", "size", "uv", "padding", "srgb", "bits"}},
	{"volume", []string{"density", "smokeColor", "anisotropy", "scattering", "fire", "kelvin", "fireColor", "flame", "fireLight", "edgeFade", "detail", "detailSize"}},
	{"value", []string{}},
	{"light", []string{"color", "intensity", "range"}},
	{"events", []string{"at"}},
}

// OutputKinds returns, for each kind of output, the other keys that go with it.
func OutputKinds() map[string][]string {
	kinds := map[string][]string{}
	for _, kind := range outputKinds {
		kinds[kind.name] = kind.keys
	}
	return kinds
}

// OutputKind returns the key that says what an output is for, such as "geometry".
func (n *Node) OutputKind() string {
	for _, kind := range outputKinds {
		if n.Args != nil && n.Args.Part(kind.name) != nil {
			return kind.name
		}
	}
	return "value"
}

// Framed returns the outputs that a frame needs. An image is baked only for a host that asks for it.
func (p *Plan) Framed() []*Task {
	return slices.DeleteFunc(slices.Clone(p.Outputs), func(t *Task) bool { return t.Node.OutputKind() == "image" })
}

// checkKind holds an output's keys to those of its kind, and gives the output its type.
func checkKind(n *Node, fields []document.Field, what string) error {
	name := n.OutputKind()
	keys := append([]string{name, "doc"}, OutputKinds()[name]...)
	var names []string
	given := 0
	for _, kind := range outputKinds {
		names = append(names, quote(kind.name))
		if n.Args.Part(kind.name) != nil && (kind.name == name || !slices.Contains(keys, kind.name)) {
			given++
		}
	}
	if last := len(names) - 1; given != 1 {
		return n.At.Errorf("%s needs exactly one of %s and %s", what, strings.Join(names[:last], ", "), names[last])
	}
	t, subject := n.Args.Part(name).Expr.Type, fmt.Sprintf("a %s output", name)
	if name == "image" {
		if subject = "an image output"; t == expr.Image {
			keys, subject = keys[:2], "the output of an image that is already baked"
		}
		if t != expr.Unknown && t != expr.Geometry && t != expr.Image {
			return n.Args.Part(name).At.Errorf(notImage, t)
		}
		t = expr.Image
		if value := n.Args.Part("value"); value != nil { // It is baked at the present time, and not passed on.
			port := *value.Port
			port.Stepped, value.Port = false, &port
		}
	}
	var faults diag.List
	for _, f := range fields {
		if !slices.Contains(keys, f.Name) {
			faults = append(faults, f.At.Errorf("%s takes no %q", subject, f.Name))
		}
	}
	n.Outputs = slices.Clone(n.Outputs)
	n.Outputs[0].Type, n.Outputs[0].Doc = t, ""
	if doc := n.Args.Part("doc"); doc != nil {
		n.Outputs[0].Doc, _ = doc.Expr.Object.(string)
	}
	return faults.Err()
}

const notImage = `"image" takes geometry or an image, not %s`

// runImage gives the value of an image output.
func runImage(r *operator.Run, in Output) (result, error) {
	given := expr.Of(in.Image)
	mesh, isMesh := given.Object.(geometry.Geometry)
	switch {
	case given.Type == expr.Image:
		return result{*in.Image}, nil
	case !isMesh:
		return result{}, in.Image.At.Errorf(notImage, given.Type)
	}
	var value field.Field = field.Attr("color")
	if in.Value != nil {
		value = in.Value
	}
	image, err := texturing.Bake(r, "image", mesh, value, in.Settings)
	return result{operator.ValueOf(expr.Object(expr.Image, image, digest.Key{}))}, err
}

// runVolume gives the value of a volume output.
func runVolume(r *operator.Run, v geometry.Volume) (result, error) {
	for _, name := range frame.VolumeGrids {
		if grid, ok := v.Grid(name); ok && grid.Type != geometry.Float {
			return result{}, r.Locate("volume").Errorf("grid %q must hold a float to be drawn, not a %s", name, grid.Type)
		}
	}
	return result{operator.ValueOf(expr.Object(expr.Volume, v, digest.Key{}))}, nil
}
