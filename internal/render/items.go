package render

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream/resident"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const (
	dotCorners = 6
	// A mesh of no more corners is drawn as one long run of vertices, which GPUs take faster than many tiny instances.
	smallMesh = 24
)

// An item is a draw on its way to the GPU.
type item struct {
	*frame.Draw
	frame    *frame.Frame
	number   int // among all the image's draws, which gives it its slot
	material *material.Material
	program  *program
	merged   *merge // if it represents the draws of many generators

	interleaving *interleaving // if it is sorted together with other draws
	drawsAll     bool          // it draws its whole interleaving

	bounds         vec.Box // in the world, grown for the vertex hook
	bounded        bool
	depth          float32
	visible, casts bool

	mesh               *mesh
	uniforms           drawUniforms
	group, textures    *gpu.Group
	pipeline, caster   *gpu.RenderPipeline
	records, order     *gpu.Buffer
	indices, arguments *gpu.Buffer   // each nil unless the draw call takes it
	splat              *splatKernels // nil unless it is splatted
	corners, instances int           // the draw call's counts
}

// drawUniforms is procgen_Draw in entry.wgsl.
type drawUniforms struct {
	Mesh, Instances    layout
	Corners, OrderStep uint32
	_                  [2]uint32
}

func (it *item) readsDepth() bool {
	return it.program.readsDepth || it.material.Blend == material.Distortion
}

func (it *item) readsColor() bool {
	return it.program.readsColor || it.material.Blend == material.Distortion
}

// solid reports whether the depth buffer alone orders the item.
func (it *item) solid() bool {
	return it.material.Blend == material.Opaque && it.material.DepthWrite && !it.readsDepth() && !it.readsColor()
}

func (it *item) orderMatters() bool {
	return it.material.Blend == material.Alpha || it.material.Blend == material.Premultiplied
}

func (it *item) blocksLight() bool {
	return it.CastShadows && (it.orderMatters() || it.material.Blend == material.Opaque)
}

// sceneKey names the pipeline that draws the item in the image.
func (it *item) sceneKey(v variant, samples int, yields bool) pipelineKey {
	return pipelineKey{variant: v, cull: it.material.Cull, depthWrite: it.material.DepthWrite, samples: samples, yields: yields}
}

// casterKey names the pipeline that draws an item in the shadow map.
func casterKey(v variant) pipelineKey {
	v.volumes = false
	return pipelineKey{variant: v, cull: material.CullNone, depthWrite: true}
}

// yields reports whether an item loses to what is already drawn at the same depth.
func (p *drawing) yields(it *item) bool { return !it.solid() && it.Layer < p.topSolidLayer }

// gather lists the draws that are in view or cast shadows, in the order of drawing.
func (r *Renderer) gather(p *drawing) error {
	err := p.collect(&r.merger, func(it *item) (err error) {
		it.program, err = r.program(it.material.Shader)
		r.retain(it.Draw)
		return err
	})
	if err != nil {
		return err
	}
	r.merger.layOut(p, &r.sorter)
	r.interleaver.group(p.items, (*item).interleaves)
	sortItems(p.items)
	return r.uploadMerges()
}

// collect makes an item of each draw, or of each set of merged draws. setProgram gives an item its program.
func (p *drawing) collect(m *merger, setProgram func(*item) error) error {
	number := 0
	m.survey(p)
	for n, f := range p.frames {
		for i := range f.Draws {
			merged, first := m.add(n, i)
			if merged != nil && !first {
				continue
			}
			if number++; blank(&f.Draws[i]) {
				continue
			}
			p.items = append(p.items, newItem(f, i))
			it := &p.items[len(p.items)-1]
			it.number, it.merged = number-1, merged
			if err := setProgram(it); err != nil {
				return err
			}
			if it.locate(&p.camera, p.measures); !it.visible && !it.casts && !p.everywhere {
				p.items = p.items[:len(p.items)-1]
			}
		}
	}
	return nil
}

func newItem(f *frame.Frame, draw int) item {
	return item{Draw: &f.Draws[draw], frame: f, material: cmp.Or(f.Draws[draw].Material, plainMaterial)}
}

// sortItems puts the opaque items first, and the rest by layer and then from far to near.
func sortItems(items []item) {
	slices.SortStableFunc(items, func(a, b item) int {
		order := cmp.Or(falseFirst(!a.solid(), !b.solid()), cmp.Compare(a.Layer, b.Layer))
		if a.solid() {
			return order
		}
		bends := falseFirst(a.material.Blend == material.Distortion, b.material.Blend == material.Distortion)
		return cmp.Or(order, bends, cmp.Compare(b.depth, a.depth))
	})
}

func falseFirst(a, b bool) int { return cmp.Compare(indicator(a), indicator(b)) }

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// retain marks a draw's buffers as used, so that no other draw of this image takes them over.
func (r *Renderer) retain(d *frame.Draw) {
	if d.Mesh != nil {
		r.meshes.find(meshKey(d.Mesh))
	}
	if d.Instances != nil {
		r.records.find(recordsKey(d.Instances))
	}
}

// locate finds where the item is, and whether it is seen or may cast a shadow.
func (it *item) locate(c *camera, measure bool) {
	transform := placement(it.frame)
	it.depth = c.depth(transform.Axis(3))
	if box, known := localBounds(it.Draw, measure); known && it.merged == nil {
		it.setBounds(box.Transform(transform))
		it.depth = c.depth(transform.Point(centerOf(box)))
	}
	it.visible = !it.bounded || c.sees(it.bounds)
	it.casts = it.blocksLight() && hasPoints(it.Mesh) && len(it.Mesh.Geometry.Triangles) > 0
}

// setBounds takes a box in the world, and grows it for the vertex hook.
func (it *item) setBounds(box vec.Box) {
	dilation, declared := it.material.Value("vertexBoundsDilation")
	it.bounds = grow(box, max(dilation.Floats[0], float32(dilation.Int), 0))
	it.bounded = declared || !it.program.hook // A hook that states no reach may go anywhere.
}

// prepare uploads and sorts all that an item needs.
func (r *Renderer) prepare(p *drawing, it *item) (err error) {
	s, _ := r.slots.get(it.number, func() (*slot, error) { return &slot{}, nil })
	it.mesh = &r.dot
	if hasPoints(it.Mesh) {
		if it.mesh, err = r.uploadMesh(it.Mesh, s); err != nil {
			return err
		}
	}
	if err := r.bindGeometry(p, it, s); err != nil {
		return err
	}
	if it.textures, err = r.materialGroup(it.program, it.material); err != nil {
		return err
	}
	if it.interleaving != nil && it.interleaving.join(it) {
		return r.interleave(p, it.interleaving, s)
	}
	return nil
}

// drawn reports whether the item is in the image or in its shadow map.
func (it *item) drawn() bool { return it.visible || it.casts }

// blame says which output an error is about, unless it has a place in a file.
func (it *item) blame(err error) error {
	if _, located := errors.AsType[*diag.Diagnostic](err); located {
		return err
	}
	return fmt.Errorf("output %q: %w", it.Output, err)
}

// findPipelines gives the items their pipelines. Parsing a material takes milliseconds, so if several are new, each gets a core.
func (r *Renderer) findPipelines(p *drawing) error {
	var fresh []*program
	for i := range p.items {
		if it := &p.items[i]; it.drawn() && len(it.program.pipelines.entries) == 0 && !slices.Contains(fresh, it.program) {
			fresh = append(fresh, it.program)
		}
	}
	if len(fresh) > 1 {
		r.compileInParallel(p, fresh)
	}
	for i := range p.items {
		if it := &p.items[i]; it.drawn() {
			if err := r.choosePipelines(p, it); err != nil {
				return it.blame(err)
			}
		}
	}
	return nil
}

// compileInParallel fills the caches of some programs, which are all that choosePipelines changes besides the item.
// It leaves errors for the next call to find, in the order of the items.
func (r *Renderer) compileInParallel(p *drawing, programs []*program) {
	parallel.For(len(programs), 1, func(n, _ int) {
		for i := range p.items {
			if it := &p.items[i]; it.program == programs[n] && r.choosePipelines(p, it) != nil {
				return
			}
		}
	})
}

func (r *Renderer) choosePipelines(p *drawing, it *item) (err error) {
	v := variant{shape: dots, blend: it.material.Blend, merged: it.merged != nil, volumes: r.volumes.present()}
	if hasPoints(it.Mesh) {
		v.shape = shownAs(it.Mesh.Geometry)
	}
	if it.casts {
		it.caster, err = r.pipeline(it.program, casterKey(v))
	}
	if it.visible && err == nil {
		key := it.sceneKey(v, p.Samples, p.yields(it))
		key.surfaces = r.surfaces
		it.pipeline, err = r.pipeline(it.program, key)
	}
	return err
}

// bindGeometry chooses the draw call, and binds the buffers that the vertex shader reads.
func (r *Renderer) bindGeometry(p *drawing, it *item, s *slot) error {
	transform := placement(it.frame)
	mirrored := table.Determinant(&transform) < 0
	it.uniforms = drawUniforms{Mesh: it.mesh.layout, Instances: bareLayout}
	it.corners, it.instances = it.mesh.corners, 1
	data, indices, order := r.nothing, it.mesh.indices.Buffer, r.nothing
	var live resident.Instances

	in := it.Instances
	if in != nil {
		it.uniforms.Instances, it.instances = recordLayout(in.Layout), in.Count
		if into := it.merged; into != nil {
			data, order, mirrored = r.merger.recordsOf(into), r.merger.table.Buffer, true
			it.uniforms.Instances.First, it.instances = into.entries, into.elements
		} else if holder, ok := in.Device.(resident.Holder); ok {
			live = holder.Resident()
			data, it.uniforms.Instances.First = live.Records, live.First
			mirrored = mirrored || in.Layout.Scale != absent
		} else {
			held, err := r.uploadRecords(in, s)
			if err != nil {
				return err
			}
			data, mirrored = held.Buffer, mirrored || held.mirrored
		}
	}

	// An indirect call cannot choose its first instance without an optional feature, so an interleaved draw is one run of vertices.
	small := it.corners <= smallMesh && it.instances <= math.MaxInt32/smallMesh || it.interleaving != nil
	pulled := small || it.mesh.shape == dots || mirrored && it.mesh.shape == triangles
	if pulled {
		it.uniforms.Corners = uint32(it.corners)
	}
	if small {
		it.corners, it.instances = it.corners*it.instances, 1
	}

	plane, sorted := p.camera.depthPlane(transform), it.sorted()
	var err error
	switch {
	case it.merged != nil:
		err = r.listMerged(p, it, sorted)
	case live.Records != nil:
		job := sortJob{
			Plane: plane, First: live.First + uint32(in.Layout.P), Stride: uint32(in.Layout.Stride), CountAt: live.CountAt,
			Limit: uint32(in.Count), Corners: uint32(it.mesh.corners), Instanced: uint32(indicator(!small)),
		}
		if it.arguments, err = r.writeArguments(s, live, job); err == nil && sorted && in.Layout.P != absent {
			order, err = r.sortResident(s, live, job)
			it.uniforms.OrderStep = 2
		}
	case sorted && in != nil && in.Count > 1 && in.Layout.P != absent:
		order, err = r.sortRecords(s, in, plane)
		it.uniforms.OrderStep = 1
	case sorted && in == nil && it.mesh.shape == triangles && it.mesh.corners > 3 && it.mesh.layout.Position != absent && it.Mesh.Device == nil:
		indices, err = r.sortTriangles(s, it.Mesh, plane)
	}
	if err != nil {
		return err
	}
	if !pulled {
		it.indices = indices
	}
	it.group = r.group(r.drawLayout, it.mesh.vertices.Buffer, indices, data, order)
	it.records, it.order = data, order
	return r.err
}

// bindItem binds an item's geometry and material.
func (r *Renderer) bindItem(pass *gpu.RenderPass, it *item) {
	r.bytes = resize(r.bytes, it.program.props.Size)
	it.program.props.Pack(r.bytes, it.material.Values)
	pass.SetGroup(1, it.group, gpu.BytesOf(&it.uniforms))
	pass.SetGroup(2, it.textures, r.bytes)
}

// draw records an item, once the pass has its pipeline and scene.
func (r *Renderer) draw(pass *gpu.RenderPass, it *item) {
	r.bindItem(pass, it)
	if it.indices != nil {
		pass.SetIndices(it.indices)
	}
	switch {
	case it.arguments != nil && it.indices != nil:
		pass.DrawIndexedIndirect(it.arguments, 0)
	case it.arguments != nil:
		pass.DrawIndirect(it.arguments, 0)
	case it.indices != nil:
		pass.DrawIndexed(it.corners, it.instances, 0, 0, 0)
	default:
		pass.Draw(it.corners, it.instances, 0, 0)
	}
}
