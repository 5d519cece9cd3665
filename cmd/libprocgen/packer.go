package main

// #include "bridge.h"
import "C"

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

func languageOf(number C.int32_t) (frame.Language, error) {
	languages := []frame.Language{
		C.PROCGEN_WGSL: frame.WGSL, C.PROCGEN_GLSL: frame.GLSL, C.PROCGEN_ESSL: frame.ESSL, C.PROCGEN_VULKAN: frame.Vulkan, C.PROCGEN_GODOT: frame.Godot,
	}
	if number < 0 || int(number) >= len(languages) {
		return "", fmt.Errorf("%w: there is no language %d", errArgument, number)
	}
	return languages[number], nil
}

//export procgen_program_shaders
func procgen_program_shaders(handle C.procgen_program, number C.int32_t, out **C.const_shader, count *C.size_t) C.procgen_status {
	return with(handle, func(p *program) error {
		if out == nil || count == nil {
			return errNull
		}
		giveList(out, count, nil, 0)
		language, err := languageOf(number)
		if err != nil {
			return err
		}
		if l := &p.loan; p.shaders[language] == nil {
			shaders, err := p.Shaders(context.Background(), language)
			if err != nil {
				return err
			}
			p.shaders[language] = unsafe.Slice(lendEach(l, shaders, func(s frame.Shader) C.procgen_shader {
				return C.procgen_shader{name: l.text(s.Name), vertex: l.text(s.Vertex), fragment: l.text(s.Fragment), description: l.text(s.Description)}
			}))
		}
		giveList(out, count, unsafe.SliceData(p.shaders[language]), C.size_t(len(p.shaders[language])))
		return nil
	})
}

type packer struct {
	procgen.Packer
	engine *engineObject
	loan   loan // of the latest calls

	// texts holds the shaders of the latest calls, and older those of the calls before, so that none is copied on every frame.
	texts, older map[uint64][2][]byte
}

func (*packer) kind() string { return "a packer" }

func (k *packer) close() { k.loan.end() }

//export procgen_packer_new
func procgen_packer_new(handle C.procgen_engine, number C.int32_t, out *C.procgen_packer) C.procgen_status {
	return with(handle, func(e *engineObject) error {
		if out == nil {
			return errNull
		}
		*out = 0
		language, err := languageOf(number)
		if err == nil {
			*out = register(&packer{Packer: procgen.Packer{Language: language}, engine: e}, e)
		}
		return err
	})
}

//export procgen_packer_free
func procgen_packer_free(handle C.procgen_packer) C.procgen_status {
	return call(func() error { return free[*packer](handle) })
}

//export procgen_packer_pack
func procgen_packer_pack(handle C.procgen_packer, scene *C.const_scene, sources *C.const_uint64, count C.size_t, out **C.const_calls) C.procgen_status {
	return with(handle, func(k *packer) error {
		if out == nil {
			return errNull
		}
		give(out, nil)
		k.loan.end()
		return withFrames(sources, count, func(e *engineObject, frames []*frame.Frame) error {
			if e != nil && e != k.engine {
				return fmt.Errorf("%w: the packer is another engine's", errArgument)
			}
			options, err := optionsIn(scene, frames)
			if err != nil {
				return err
			}
			calls, err := k.Pack(context.Background(), options, frames...)
			if err != nil {
				return err
			}
			l := &lender{loan: &k.loan}
			k.texts, k.older = map[uint64][2][]byte{}, k.texts
			var lent C.procgen_calls
			lent.calls, lent.call_count = lendEach(l.loan, calls, func(c frame.Call) C.procgen_call { return k.call(l, &c) })
			lent.lights, lent.light_count = lendEach(l.loan, lightsInWorld(frames), l.light)
			if l.err == nil {
				give(out, lendOne(l.loan, lent))
			}
			return l.err
		})
	})
}

func lightsInWorld(frames []*frame.Frame) (lights []frame.Light) {
	for _, f := range frames {
		for _, light := range f.Lights {
			if light.Position = f.Transform.Point(light.Position); light.Color != (vec.Vec3{}) {
				lights = append(lights, light)
			}
		}
	}
	return lights
}

var (
	factors = map[string]C.int32_t{
		"zero": C.PROCGEN_ZERO, "one": C.PROCGEN_ONE, "src": C.PROCGEN_SRC,
		"one-minus-src": C.PROCGEN_ONE_MINUS_SRC, "one-minus-src-alpha": C.PROCGEN_ONE_MINUS_SRC_ALPHA,
	}
	culls = map[material.Cull]C.int32_t{material.CullNone: C.PROCGEN_CULL_NONE, material.CullBack: C.PROCGEN_CULL_BACK, material.CullFront: C.PROCGEN_CULL_FRONT}
	kinds = map[frame.BindingKind]C.int32_t{
		frame.UniformBuffer: C.PROCGEN_UNIFORM_BUFFER, frame.StorageBuffer: C.PROCGEN_STORAGE_BUFFER, frame.DataTexture: C.PROCGEN_DATA_TEXTURE,
		frame.Uniform: C.PROCGEN_UNIFORM, frame.Image: C.PROCGEN_IMAGE, frame.DepthBuffer: C.PROCGEN_DEPTH_BUFFER, frame.SceneColor: C.PROCGEN_SCENE_COLOR,
		frame.RepeatSampler: C.PROCGEN_SAMPLER, frame.ClampSampler: C.PROCGEN_SAMPLER, frame.ShadowMap: C.PROCGEN_SHADOW_MAP, frame.ShadowSampler: C.PROCGEN_SHADOW_SAMPLER,
	}
	samplings = map[frame.BindingKind]C.int32_t{frame.RepeatSampler: C.PROCGEN_REPEAT, frame.ClampSampler: C.PROCGEN_CLAMP}
)

func (k *packer) call(l *lender, c *frame.Call) C.procgen_call {
	texts, known := k.texts[c.Version]
	if !known {
		if texts, known = k.older[c.Version]; !known {
			texts = [2][]byte{[]byte(c.WGSL + c.Vertex + "\x00"), []byte(c.Fragment + "\x00")}
		}
		k.texts[c.Version] = texts
	}
	blend := frame.Blend{Color: [2]string{"one", "zero"}, Alpha: [2]string{"one", "zero"}}
	if c.Blend != nil {
		blend = *c.Blend
	}
	out := C.procgen_call{
		output: l.text(c.Draw.Output), shader_version: C.uint64_t(c.Version), vertex: lend[C.char](l.loan, texts[0]), fragment: lend[C.char](l.loan, texts[1]),
		lines: flag(c.Lines), cull: culls[c.Cull], depth_write: flag(c.DepthWrite), reads_depth: flag(c.ReadsDepth), reads_color: flag(c.ReadsColor),
		blend_color:  [2]C.int32_t{factors[blend.Color[0]], factors[blend.Color[1]]},
		blend_alpha:  [2]C.int32_t{factors[blend.Alpha[0]], factors[blend.Alpha[1]]},
		vertex_count: C.int32_t(c.Vertices), instance_count: C.int32_t(c.Instances),
		transform: same[[16]C.float, vec.Mat4](c.Transform), cast_shadows: flag(c.Draw.CastShadows), layer: C.int32_t(c.Draw.Layer),
	}
	out.bindings, out.binding_count = lendEach(l.loan, c.Bindings, func(b frame.Binding) C.procgen_binding {
		return C.procgen_binding{
			name: l.text(b.Name), kind: kinds[b.Kind], group: C.int32_t(b.Group), number: C.int32_t(b.Number), sampling: samplings[b.Sampler] + samplings[b.Kind],
			srgb: flag(b.Texture != nil && !b.Texture.Linear), width: C.int32_t(b.Width), height: C.int32_t(b.Height), _type: l.text(b.Type),
			version: C.uint64_t(b.Version), data: unsafe.Pointer(lend[byte](l.loan, b.Data)), size: C.size_t(len(b.Data)),
		}
	})
	if k.Language == frame.Godot {
		out.mesh = lendOne(l.loan, l.frameMesh(c.Draw.Mesh))
	}
	return out
}
