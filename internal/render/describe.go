package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/internal/wgsl/glsl"
	"github.com/procgen/procgen/material"
)

// description is the JSON of a frame.Shader. docs/hosts.md explains it.
type description struct {
	Material   string           `json:"material"`
	Shader     string           `json:"shader"`
	Language   frame.Language   `json:"language"`
	Primitive  string           `json:"primitive"`
	Blend      material.Blend   `json:"blend"`
	Factors    *factors         `json:"factors,omitempty"`
	Cull       material.Cull    `json:"cull"`
	DepthWrite bool             `json:"depthWrite"`
	ReadsDepth bool             `json:"readsDepth"`
	ReadsColor bool             `json:"readsColor"`
	Inputs     []describedInput `json:"inputs"`
}

type factors struct {
	Color [2]string `json:"color"`
	Alpha [2]string `json:"alpha"`
}

type describedInput struct {
	Name     string            `json:"name"`
	Kind     frame.BindingKind `json:"kind"`
	Group    int               `json:"group"`
	Binding  int               `json:"binding"`
	Sampler  frame.BindingKind `json:"sampler,omitempty"`
	Property string            `json:"property,omitempty"`
	Texture  string            `json:"texture,omitempty"`
	Linear   bool              `json:"linear,omitempty"`
	Size     int               `json:"size,omitempty"`
	Members  []describedMember `json:"members,omitempty"`
}

type describedMember struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Value  []any  `json:"value"`
}

// Shaders returns a shader for each material of a frame's draws, and for each of some other materials, drawn on triangles.
func Shaders(language frame.Language, f *frame.Frame, others []*material.Material) ([]frame.Shader, error) {
	if err := checkLanguage(language); err != nil {
		return nil, err
	}
	type use struct {
		material contentKey[material.Material]
		shape    shape
	}
	var shaders []frame.Shader
	done, drawn, names := map[use]bool{}, map[contentKey[material.Material]]bool{}, map[string]bool{}
	add := func(m *material.Material, kind shape) error {
		key := use{keyOf(m.Version, m), kind}
		if done[key] {
			return nil
		}
		done[key], drawn[key.material] = true, true
		shader, err := describe(m, kind, language, &f.Stage)
		shader.Name = freeName(m.Name, names)
		shaders = append(shaders, shader)
		return err
	}
	for _, d := range f.Draws {
		if err := add(cmp.Or(d.Material, plainMaterial), shapeOf(d.Mesh)); err != nil {
			return nil, err
		}
	}
	for _, m := range others {
		if drawn[keyOf(m.Version, m)] {
			continue
		}
		if err := add(m, triangles); err != nil {
			return nil, err
		}
	}
	return shaders, nil
}

func shapeOf(mesh *frame.Mesh) shape {
	if mesh == nil {
		return dots
	}
	if mesh.Geometry.Count == 0 && mesh.Geometry.Triangles == nil { // A mesh that is empty for now most likely gains triangles.
		return triangles
	}
	return shownAs(mesh.Geometry)
}

// freeName makes a name safe for a file, and different from those taken even where a file system ignores case.
func freeName(name string, taken map[string]bool) string {
	const longest = 60
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	stem := []rune(cmp.Or(strings.Join(words, "_"), "material"))
	stem = stem[:min(len(stem), longest)]
	name = string(stem)
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s_%d", string(stem), n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// describe translates a material. Its uniforms start as the material's values, in the graph's stage, for a mesh with no instances.
func describe(m *material.Material, kind shape, language frame.Language, stage *frame.Stage) (frame.Shader, error) {
	var scene sceneUniforms
	scene.setStage(stage)
	scene.setFrame(&frame.Frame{})
	if language == frame.Godot {
		scene.Time = -1
	}
	it := item{material: m, program: &program{traits: traitsOf(m.Shader)}}
	var call frame.Call
	nothing := buffer(frame.StorageBuffer, nil)
	bindScene(&call, &scene, sharedBindings(&scene, nil, &hostBlock{Down: 1}))
	bind(&call, 1, buffer(frame.UniformBuffer, gpu.BytesOf(&drawUniforms{Mesh: bareLayout, Instances: bareLayout})), nothing, nothing, nothing, nothing)
	bind(&call, 2, materialBindings(m, wgsl.NewLayout(m.Shader.Properties))...)
	setState(&call, &it, kind)

	v := newHostVariant(m, variant{shape: kind, blend: m.Blend}, language, true)
	shader, err := translate(m.Shader, it.program.traits, v, func(r glsl.Resource) []byte { return bindingOf(call.Bindings, r.Variable).Data[r.Offset:] })
	if err != nil {
		return frame.Shader{}, err
	}
	d := description{
		Material: m.Name, Shader: m.Shader.Name, Language: language, Primitive: [...]string{triangles: "triangles", lines: "lines", dots: "points"}[kind],
		Blend: m.Blend, Factors: (*factors)(call.Blend), Cull: call.Cull, DepthWrite: call.DepthWrite, ReadsDepth: call.ReadsDepth, ReadsColor: call.ReadsColor,
	}
	bindings := translateBindings(call.Bindings, shader.Resources)
	for i, r := range shader.Resources {
		if language == frame.WGSL {
			bindings[i] = bindingOf(call.Bindings, r.Variable)
		}
		d.Inputs = append(d.Inputs, describeInput(r, bindings[i], m.Shader))
	}
	text, err := json.MarshalIndent(d, "", "  ")
	return frame.Shader{Vertex: shader.Vertex, Fragment: shader.Fragment, Description: string(text) + "\n"}, err
}

func describeInput(r glsl.Resource, b frame.Binding, s *material.Shader) describedInput {
	in := describedInput{Name: r.Name, Kind: b.Kind, Group: b.Group, Binding: b.Number, Sampler: b.Sampler}
	if i := propertyOf(r.Variable, s); i >= 0 {
		in.Property = s.Properties[i].Name
	}
	if b.Texture != nil {
		in.Texture, in.Linear = b.Texture.Name, b.Texture.Linear
	}
	switch b.Kind {
	case frame.UniformBuffer:
		in.Size, in.Members = len(b.Data), members("", r.Variable.Type, 0, b.Data)
	case frame.Uniform:
		in.Members = members(strings.Join(r.Path, "."), r.Type, 0, b.Data)
	}
	return in
}

// members lists the scalars, vectors and matrices within a value.
func members(name string, t *ast.Type, offset int, data []byte) (all []describedMember) {
	switch t.Kind {
	case ast.Struct:
		for i, m := range t.Members {
			all = append(all, members(strings.TrimPrefix(name+"."+m.Name, "."), m.Type, offset+t.Offset(i), data)...)
		}
	case ast.Array:
		for i := range t.Count {
			all = append(all, members(fmt.Sprintf("%s[%d]", name, i), t.Elem, offset+t.Offset(i), data)...)
		}
	default:
		all = []describedMember{{Name: name, Type: t.String(), Offset: offset}}
		for _, n := range t.Decode(data[offset:]) {
			var value any = n.Int
			if x := float32(n.Float); t.Scalar() == ast.F32 && number.Finite(x) {
				value = x
			}
			all[0].Value = append(all[0].Value, value)
		}
	}
	return all
}
