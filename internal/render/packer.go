package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Packer turns frames into the calls that a host's own renderer makes. It needs no device. The zero Packer is ready for use.
type Packer struct {
	sources cache[contentKey[material.Shader], *packedShader]
	meshes  cache[contentKey[frame.Mesh], *packedMesh]
	images  cache[contentKey[material.Texture], *packedImage]
	sorter  depthSorter

	interleaver                interleaver
	merger                     merger
	pooledRecords, pooledTable frame.Binding // shared by the merged draws of one Pack
}

type packedShader struct {
	program
	variants map[hostVariant]hostShader
}

// packedImage is every mip level of a texture, one after another.
type packedImage struct{ texels []byte }

type packedMesh struct {
	vertices, indices frame.Binding
	corners           int
	geometry          geometry.Geometry // at hand
	layout            layout
	shape             shape
}

func (*packedShader) Release() {}
func (*packedMesh) Release()   {}
func (*packedImage) Release()  {}

var factorNames = map[gpu.BlendComponent][2]string{
	over:                                 {"one", "one-minus-src-alpha"},
	keep:                                 {"zero", "one"},
	{Src: gpu.One, Dst: gpu.One}:         {"one", "one"},
	{Src: gpu.One, Dst: gpu.OneMinusSrc}: {"one", "one-minus-src"},
	{Src: gpu.Zero, Dst: gpu.Src}:        {"zero", "src"},
}

// Pack returns the calls for the draws that are in view, in the order to make them. Godot culls for itself, so it gets them all.
func (k *Packer) Pack(ctx context.Context, language frame.Language, options Options, frames ...*frame.Frame) ([]frame.Call, error) {
	defer k.sources.age(pipelineLife)
	defer k.meshes.age(dataLife)
	defer k.images.age(dataLife)
	p := &drawing{Options: options, frames: frames, everywhere: language == frame.Godot}
	if err := cmp.Or(checkLanguage(language), refuseVolumes(frames), p.setUp()); err != nil {
		return nil, err
	}
	if err := k.collect(ctx, p); err != nil {
		return nil, err
	}
	if err := k.order(ctx, p); err != nil {
		return nil, err
	}
	var host *hostBlock
	if options.Camera != nil || language != frame.WGSL {
		host = new(hostUniforms(&p.camera, cmp.Or(options.Camera, p.camera.matrices()), language == frame.GLSL || language == frame.ESSL))
	}
	shared := sharedBindings(&p.scene, p.appendLights(nil), host)
	calls := make([]frame.Call, len(p.items))
	for i := range p.items {
		it, call := &p.items[i], &calls[i]
		p.scene.setFrame(it.frame)
		bindScene(call, &p.scene, shared)
		if err := k.pack(ctx, p, language, it, call); err != nil {
			if _, located := errors.AsType[*diag.Diagnostic](err); !located {
				err = fmt.Errorf("output %q: %w", it.Output, err)
			}
			return nil, err
		}
	}
	return calls, nil
}

func (k *Packer) shader(s *material.Shader) *packedShader {
	packed, _ := k.sources.get(keyOf(s.Version, s), func() (*packedShader, error) {
		return &packedShader{program{traits: traitsOf(s), props: wgsl.NewLayout(s.Properties)}, map[hostVariant]hostShader{}}, nil
	})
	return packed
}

func (k *Packer) mesh(ctx context.Context, source *frame.Mesh) (*packedMesh, error) {
	if !hasPoints(source) {
		nothing := buffer(frame.StorageBuffer, nil)
		return &packedMesh{nothing, nothing, dotCorners, geometry.Geometry{}, bareLayout, dots}, nil
	}
	return k.meshes.get(meshKey(source), func() (*packedMesh, error) {
		g, err := source.Read(ctx)
		if err != nil {
			return nil, err
		}
		kind, indices := primitives(g)
		floats, l, err := packVertices(nil, g)
		m := &packedMesh{buffer(frame.StorageBuffer, gpu.Bytes(floats)), buffer(frame.StorageBuffer, gpu.Bytes(indices)), len(indices), g, l, kind}
		if kind == dots {
			m.corners = dotCorners * g.Count
		}
		return m, err
	})
}

func (k *Packer) pack(ctx context.Context, p *drawing, language frame.Language, it *item, call *frame.Call) error {
	mesh, err := k.mesh(ctx, it.Mesh)
	if err != nil {
		return err
	}
	if err := k.packGeometry(ctx, it, mesh, p.camera.depthPlane(placement(it.frame)), language == frame.Godot, call); err != nil {
		return err
	}
	m, packed := it.material, k.shader(it.material.Shader)
	key := newHostVariant(m, variant{shape: mesh.shape, blend: m.Blend, merged: it.merged != nil}, language, p.Camera != nil)
	key.softShadow = language == frame.Godot && it.CastShadows && it.orderMatters() && !m.DepthWrite
	shader, made := packed.variants[key]
	if !made {
		if shader, err = translate(m.Shader, packed.traits, key, nil); err != nil {
			return err
		}
		packed.variants[key] = shader
	}
	call.Draw, call.Transform, call.Version = it.Draw, placement(it.frame), shader.version
	if it.merged != nil { // Each element brings its own generator's transform.
		call.Transform = vec.Identity()
	}
	setState(call, it, mesh.shape)
	bind(call, 2, materialBindings(m, packed.props)...)
	if language == frame.WGSL {
		call.WGSL = shader.Vertex
	} else {
		call.Vertex, call.Fragment, call.Bindings = shader.Vertex, shader.Fragment, translateBindings(call.Bindings, shader.Resources)
	}
	for i := range call.Bindings {
		if b := &call.Bindings[i]; b.Kind == frame.Image {
			k.addTexels(b)
		}
	}
	return nil
}

// setState gives a call the pipeline state of an item.
func setState(call *frame.Call, it *item, kind shape) {
	m := it.material
	call.Lines, call.Cull, call.DepthWrite = kind == lines, cullOf(m, kind), m.DepthWrite
	call.ReadsDepth, call.ReadsColor = it.readsDepth(), it.readsColor()
	for _, b := range blends {
		if b.name == m.Blend && b.factors != nil {
			call.Blend = &frame.Blend{Color: factorNames[b.factors.Color], Alpha: factorNames[b.factors.Alpha]}
		}
	}
}

var whiteTexel = buffer(frame.Image, []byte{255, 255, 255, 255})

// addTexels gives an image's binding the texels that the renderer would upload.
func (k *Packer) addTexels(b *frame.Binding) {
	if b.Texture == nil {
		b.Data, b.Version, b.Width, b.Height = whiteTexel.Data, whiteTexel.Version, 1, 1
		return
	}
	image, _ := k.images.get(keyOf(b.Texture.Version, b.Texture), func() (*packedImage, error) {
		return &packedImage{slices.Concat(slices.Collect(mipLevels(b.Texture))...)}, nil
	})
	b.Data, b.Width, b.Height = image.texels, b.Texture.Image.Rect.Dx(), b.Texture.Image.Rect.Dy()
}

// packGeometry binds @group(1). The shader follows the indices itself, which also mends mirrored instances.
// If the host has index buffers, it does so only where an instance may be mirrored.
func (k *Packer) packGeometry(ctx context.Context, it *item, mesh *packedMesh, plane vec.Vec4, indexed bool, call *frame.Call) (err error) {
	uniforms := drawUniforms{Mesh: mesh.layout, Instances: bareLayout, Corners: uint32(mesh.corners)}
	nothing := buffer(frame.StorageBuffer, nil)
	indices, records, order := mesh.indices, nothing, nothing
	sorted := it.orderMatters() && !it.material.Unsorted
	call.Vertices, call.Instances = mesh.corners, 1
	mirrored := it.merged != nil
	if in := it.Instances; it.merged != nil {
		records, order = k.pooledRecords, k.pooledTable
		uniforms.Instances, call.Instances = recordLayout(in.Layout), int(it.merged.listed)
		uniforms.Instances.First = it.merged.entries
	} else if in != nil {
		data := in.Data
		if in.Device != nil {
			if data, err = in.Device.Read(ctx); err != nil {
				return err
			}
		}
		uniforms.Instances, call.Instances = recordLayout(in.Layout), min(in.Count, len(data)/max(in.Layout.Stride, 1))
		mirrored = indexed && anyMirrored(&frame.Instances{Data: data, Count: call.Instances, Layout: in.Layout})
		if len(data) > 0 {
			records.Data, records.Version = gpu.Bytes(data), in.Version
		}
		if sorted && call.Instances > 1 && in.Layout.P != absent {
			uniforms.OrderStep = 1
			order = buffer(frame.StorageBuffer, gpu.Bytes(k.sorter.instances(data, call.Instances, in.Layout, plane)))
		}
	} else if sorted && mesh.shape == triangles && mesh.layout.Position != absent {
		indices = buffer(frame.StorageBuffer, gpu.Bytes(k.sorter.triangles(nil, mesh.geometry, plane)))
	}
	if indexed && (!mirrored || mesh.shape != triangles) {
		uniforms.Corners = 0
	} else if !indexed && mesh.corners <= smallMesh && call.Instances <= math.MaxInt32/smallMesh {
		call.Vertices, call.Instances = call.Vertices*call.Instances, 1
	}
	bind(call, 1, buffer(frame.UniformBuffer, gpu.BytesOf(&uniforms)), mesh.vertices, indices, records, order)
	return nil
}
