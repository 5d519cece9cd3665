// Package shading builds materials from a shader, values and pipeline state, given by a node or a .material file.
// It needs no GPU.
package shading

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
)

// DefaultShader is the shader of a material that names none.
const DefaultShader = "@builtin::pbr"

// dilation may be set on any material. A shader that does not declare it gains it only then, since a vertex hook
// that states no reach is never culled.
var dilation = material.Property{Name: "vertexBoundsDilation", Type: material.TypeFloat, Max: math.Inf(1),
	Doc: "Metres by which vertex_clip may move a vertex beyond the mesh's bounds."}

// A Spec is what a user says of a material. What was left out is zero.
type Spec struct {
	Shader     graph.File                 `port:"shader" extensions:".shader" doc:"Names the shader that draws the surface. The default is @builtin::pbr."`
	Properties []graph.Entry[graph.Value] `port:"properties" doc:"Gives values to the shader's #property lines. A texture property takes the name of a PNG or JPEG file, or of an image.bake node."`
	Blend      material.Blend             `port:"blend" choices:"opaque alpha additive premultiplied screen multiply distortion" doc:"Chooses the blend mode. The default is opaque."`
	Cull       material.Cull              `port:"cull" choices:"back front none" doc:"Chooses which faces are culled. The default is back."`
	DepthWrite *bool                      `port:"depthWrite" doc:"Writes depth, so that the surface hides what is drawn behind it later. By default, only an opaque surface does."`
	DepthSort  *bool                      `port:"depthSort" doc:"Sorts the instances or triangles of an alpha or premultiplied surface from far to near. The default is true."`
	File       graph.File                 `port:"file" extensions:".material" doc:"Names a material file that gives any of the other ports. Ports that are set on the node override it."`

	// The look nodes set these; a graph says them on an output.
	Layer       int
	CastShadows bool
	Default     bool
}

// Build returns the material of a node's Spec, and tells the run which files it was made from.
func Build(ctx context.Context, spec Spec) (*material.Material, error) {
	r := operator.From(ctx)
	spec, file, err := spec.withFile()
	if err != nil {
		return nil, err
	}
	if file != nil {
		r.DependOn(file)
	}
	dilated := slices.ContainsFunc(spec.Properties, func(e operator.Entry[operator.Value]) bool { return e.Name == dilation.Name })
	shader, err := loadShader(spec.Shader, dilated)
	if err != nil {
		return nil, err
	}
	r.DependOn(shader.files...)
	values, err := Values(r, "property", shader.Properties, spec.Properties)
	if err != nil {
		return nil, err
	}
	m := &material.Material{Name: r.Name, Shader: shader.Shader, Values: values,
		Blend: cmp.Or(spec.Blend, material.Opaque), Cull: cmp.Or(spec.Cull, material.CullBack)}
	m.DepthWrite = m.Blend == material.Opaque
	if spec.DepthWrite != nil {
		m.DepthWrite = *spec.DepthWrite
	}
	m.Unsorted, m.Layer, m.CastShadows = spec.DepthSort != nil && !*spec.DepthSort, spec.Layer, spec.CastShadows
	markIgnoredAlpha(m)
	m.Default, m.Version = spec.Default, version(m)
	return m, nil
}

// Signature returns the ports of a material's properties, from the Asset ports of its Spec.
// It gives none when the shader's name is computed.
func Signature(_ *graph.Context, files graph.Files) (graph.Ports, error) {
	named, shaderKnown := files.File("shader")
	file, fileKnown := files.File("file")
	spec, _, err := Spec{Shader: named, File: file}.withFile()
	if err != nil || spec.Shader.Name == "" && (!shaderKnown || !fileKnown) {
		return graph.Ports{}, err
	}
	shader, err := loadShader(spec.Shader, true)
	if err == nil {
		_, err = Values(&operator.Run{}, "property", shader.Properties, spec.Properties)
	}
	if err != nil {
		return graph.Ports{}, err
	}
	return graph.Ports{Inputs: map[string][]graph.Port{"properties": operator.SealPorts(Ports(shader.Properties))}}, nil
}

func version(m *material.Material) uint64 {
	var room [256]byte
	key := digest.Builder(room[:0]).Uint(m.Shader.Version).Text(string(m.Blend)).Text(string(m.Cull))
	for _, v := range m.Values {
		for _, x := range v.Floats {
			key = key.Uint(uint64(math.Float32bits(x)))
		}
		key = key.Uint(uint64(uint32(v.Int))).Uint(cmp.Or(v.Texture, &material.Texture{}).Version)
	}
	for i, set := range [...]bool{m.DepthWrite, m.Unsorted, m.CastShadows} {
		if set {
			key = key.Uint(uint64(i))
		}
	}
	return key.Uint(uint64(m.Layer)).Sum().Uint64()
}

type loadedShader struct {
	*material.Shader
	files []*assets.File
}

// shaderKey is what a loadedShader is kept under in its file.
type shaderKey struct {
	name    string
	dilated bool
}

func loadShader(named operator.File, dilated bool) (loadedShader, error) {
	name := cmp.Or(named.Name, DefaultShader)
	unit, err := wgsl.Load(operator.Origin(named), name, named.At, wgsl.Material)
	if err != nil {
		return loadedShader{}, err
	}
	file := unit.Files[0]
	return assets.Derive(file, shaderKey{name, dilated}, func() (loadedShader, error) {
		if !unit.Defines("fragment") {
			return loadedShader{}, diag.List{file.Source().Line(1).Errorf("this shader has no fragment function").
				Notef("add: fn fragment(f: Fragment) -> vec4f { return f.color; }")}
		}
		properties := wgsl.Properties(unit.Properties)
		if dilated && !slices.ContainsFunc(properties, func(p material.Property) bool { return p.Name == dilation.Name }) {
			properties = append(properties, dilation)
		}
		key := digest.Builder{}.Key(unit.Key).Uint(uint64(len(properties))).Sum()
		return loadedShader{&material.Shader{Name: name, Version: key.Uint64(), Code: unit.Text, Lines: unit.Lines,
			Properties: properties}, unit.Files}, nil
	})
}
