package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// declare lists a resource, and returns the declaration of a uniform of a type for it.
func (t *translator) declare(r Resource, typeName string) string {
	t.resources = append(t.resources, r)
	switch t.Target {
	case Godot:
		return "uniform " + typeName + " " + r.Name + t.Hint(r) + ";\n"
	case Vulkan:
		return fmt.Sprintf("layout(set = 0, binding = %d) uniform %s %s;\n", len(t.resources)-1, typeName, r.Name)
	}
	return "uniform " + typeName + " " + r.Name + ";\n"
}

// blockMember returns one member of a uniform struct. std140 lays out the engine's structs as WGSL does.
// The members stand directly in the block, since HLSL can give an offset only to those.
func (t *translator) blockMember(d *ast.Decl, member int) string {
	return t.need(d, func() (string, string) {
		instance, layout := t.names.fresh(d.Name), "std140"
		r := Resource{Name: t.names.fresh("procgen_" + strings.TrimPrefix(d.Name, "procgen_") + "_block"), Variable: d}
		if t.Target == Vulkan {
			layout = fmt.Sprintf("std140, set = 0, binding = %d", len(t.resources))
		}
		t.resources = append(t.resources, r)
		opening := fmt.Sprintf("layout(%s) uniform %s {", layout, r.Name)
		return instance, indent(slices.Concat([]string{opening}, t.members(d.Type), []string{"} " + instance + ";"}))
	}).name + "." + memberName(d.Type, member)
}

// looseUniform returns a part of a uniform variable in Godot, where each scalar, vector and matrix is a uniform of its own.
func (t *translator) looseUniform(d *ast.Decl, path []string, offset int, typ *ast.Type) string {
	if wrapped(typ) {
		ast.Fail(d.At, "Godot cannot take %s in a uniform", typ)
	}
	if typ.Kind == ast.Struct {
		var parts []string
		for i, m := range typ.Members {
			parts = append(parts, t.looseUniform(d, append(slices.Clip(path), m.Name), offset+typ.Offset(i), m.Type))
		}
		return t.compose(typ, parts...)
	}
	type key struct {
		variable *ast.Decl
		path     string
	}
	return t.need(key{d, strings.Join(path, ".")}, func() (string, string) {
		r := Resource{Name: t.names.fresh(d.Name + "_" + strings.Join(path, "_")), Variable: d, Path: path, Type: typ, Offset: offset}
		return r.Name, t.declare(r, t.typeName(typ))
	}).name
}

// sampler returns the name of a texture combined with a sampler, which is nil where any will do.
// One that the texture already has then serves, since OpenGL ES and WebGL promise only 16 texture units.
func (t *translator) sampler(texture, sampler *ast.Decl, at ast.Span) string {
	if texture.Type.Name != "texture_2d" || texture.Type.Elem.Elem != ast.F32 {
		ast.Fail(at, "only a texture_2d<f32> can be translated, not %s", texture.Type)
	}
	if i := slices.IndexFunc(t.sampled, func(pair [2]*ast.Decl) bool { return pair[0] == texture }); sampler == nil && i >= 0 {
		sampler = t.sampled[i][1]
	}
	return t.need([2]*ast.Decl{texture, sampler}, func() (string, string) {
		name := texture.Name
		if sampler != nil {
			t.sampled = append(t.sampled, [2]*ast.Decl{texture, sampler})
			name += "_" + strings.TrimPrefix(sampler.Name, "procgen_")
		}
		r := Resource{Name: t.names.fresh(name), Variable: texture, Sampler: sampler}
		return r.Name, t.declare(r, "sampler2D")
	}).name
}

// storageElement returns the name of a function that reads one element of a storage array from a texture.
// Each texel holds 4 bytes as an unsigned integer. Godot has no such image format, so there it is a float. An array of u32
// is RGBA8 in Godot, because a GPU may change the bits of a float that is subnormal or not a number.
func (t *translator) storageElement(d *ast.Decl, at ast.Span) string {
	if d.Writable || d.Type.Kind != ast.Array || d.Type.Count != 0 {
		ast.Fail(at, "only a read-only storage array can be translated")
	}
	texel, samplerType := ast.U32, "usampler2D"
	if t.Target == Godot {
		if samplerType = "sampler2D"; d.Type.Elem != ast.U32 {
			texel = ast.F32
		}
	}
	word := t.helper(strings.TrimPrefix(d.Name, "procgen_")+"_word", texel, []*ast.Type{ast.U32}, func() []string {
		texture := t.need(d, func() (string, string) {
			r := Resource{Name: t.names.fresh(d.Name), Variable: d}
			return r.Name, t.declare(r, samplerType)
		})
		fetch := fmt.Sprintf("texelFetch(%s, ivec2(int(a %% %du), int(a / %[2]du)), 0)", texture.name, DataWidth)
		if t.Target == Godot && texel == ast.U32 {
			return []string{"uvec4 b = uvec4(" + fetch + " * 255.0 + 0.5);", "return b.x | (b.y << 8u) | (b.z << 16u) | (b.w << 24u);"}
		}
		return returns(fetch + ".x")
	})
	if d.Type.Elem == texel {
		return word
	}
	return t.helper(strings.TrimPrefix(d.Name, "procgen_")+"_element", d.Type.Elem, []*ast.Type{ast.U32}, func() []string {
		var read func(typ *ast.Type, offset int) string
		read = func(typ *ast.Type, offset int) string {
			if typ.Kind == ast.Scalar {
				return t.reinterpret(call(word, fmt.Sprintf("first + %du", offset/4)), texel, typ)
			}
			var parts []string
			for i, part := range partTypes(typ) {
				parts = append(parts, read(part, offset+typ.Offset(i)))
			}
			return t.compose(typ, parts...)
		}
		return []string{fmt.Sprintf("uint first = a * %du;", d.Type.Offset(1)/4), "return " + read(d.Type.Elem, 0) + ";"}
	})
}

// reinterpret keeps the bits of a value, and changes its type.
func (t *translator) reinterpret(value string, from, to *ast.Type) string {
	switch [2]*ast.Type{from.Scalar(), to.Scalar()} {
	case [2]*ast.Type{ast.F32, ast.I32}:
		return call("floatBitsToInt", value)
	case [2]*ast.Type{ast.F32, ast.U32}:
		return call("floatBitsToUint", value)
	case [2]*ast.Type{ast.I32, ast.F32}:
		return call("intBitsToFloat", value)
	case [2]*ast.Type{ast.U32, ast.F32}:
		return call("uintBitsToFloat", value)
	}
	return t.cast(value, from, to)
}

// private returns the name of a var<private>. Godot has no global variables, so there each function that needs one takes it
// as a parameter of this name, from the entry point on down.
func (t *translator) private(d *ast.Decl) string {
	return t.need(d, func() (string, string) {
		name, typeName := t.names.fresh(d.Name), t.typeName(d.Type)
		if t.Target == Godot {
			return name, ""
		}
		return name, typeName + " " + name + ";\n"
	}).name
}

func privatesOf(function *ast.Decl) []*ast.Decl {
	return slices.DeleteFunc(slices.Clone(function.Uses.Globals), func(d *ast.Decl) bool { return d.Space != "private" })
}
