package render

import (
	"cmp"
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Compiler compiles the pipelines that draws will need from any camera, without drawing them or waiting for the driver.
// The device shares those with every Renderer, for as long as a gpu.Retainer keeps them.
type Compiler struct {
	r       *Renderer
	samples int
	added   map[contentKey[material.Material]]bool
	outputs map[string]bool // the volumes whose grids are compiled
	volumes bool            // the draws share their images with volumes
}

// NewCompiler returns a compiler, and compiles the renderer's own passes. samples is as in Options.
func NewCompiler(d *gpu.Device, samples int) (*Compiler, error) {
	r, err := New(d)
	if err != nil {
		return nil, err
	}
	r.dry = true
	c := &Compiler{r: r, samples: cmp.Or(samples, 4), added: map[contentKey[material.Material]]bool{}, outputs: map[string]bool{}}
	if err := c.compilePasses(); err != nil {
		r.Close()
		return nil, err
	}
	return c, nil
}

// compilePasses plans a small, empty image of each kind, and then compiles the passes that only some draws need.
func (c *Compiler) compilePasses() error {
	const side = 64 // enough for every pass of the bloom
	r, p := c.r, &c.r.drawing
	camera := frame.Camera{View: vec.Identity(), Projection: vec.Identity()}
	options := Options{Width: side, Height: side, Samples: c.samples, Camera: &camera, Stage: &frame.Stage{Bloom: 1}}
	raw := options
	raw.Raw = true
	if err := cmp.Or(r.Draw(options), r.Draw(raw), r.drawImage(raw, &HostImage{}, nil)); err != nil {
		return err
	}
	r.measureDepth(p, r.fullTarget(p, "depth", depthFormat, c.samples))
	if r.splats.fewest > 0 {
		r.sumsPipeline(c.samples)
	}
	keep := func(_ *gpu.Kernel, err error) { r.err = cmp.Or(r.err, err) }
	for _, entry := range []string{"write_arguments", "count", "scan", "scatter"} {
		keep(r.sortKernel(entry))
	}
	keep(r.mergeKernel())
	keep(r.interleaveKernel())
	if r.device.Limits().LoopIterations > 0 {
		keep(r.findCutsKernel())
	}
	return r.err
}

// AddVolumes compiles the passes that draw volumes, and the kernels of those grids that are fields. Later calls of Add compile for images that have a volume.
func (c *Compiler) AddVolumes(ctx context.Context, volumes []frame.Volume) error {
	for _, v := range volumes {
		if err := c.addGrids(ctx, v); err != nil {
			return err
		}
	}
	if c.volumes || len(volumes) == 0 {
		return nil
	}
	c.volumes = true
	cell := frame.Volume{Volume: geometry.Volume{Cell: 1, Cells: [3]int{1, 1, 1}}}
	return c.r.Draw(Options{Width: 1, Height: 1, Samples: c.samples}, &frame.Frame{Volumes: []frame.Volume{cell}})
}

// Add compiles for the draws of a frame, including empty ones. None of them will have more than mostInstances, or than it has now.
func (c *Compiler) Add(ctx context.Context, draws []frame.Draw, mostInstances int) error {
	topLayer := 0 // Other programs are most likely to have their opaque draws in this layer.
	for i := range draws {
		if m := cmp.Or(draws[i].Material, plainMaterial); m.Blend == material.Opaque {
			topLayer = max(topLayer, draws[i].Layer)
		}
	}
	for i := range draws {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.add(&draws[i], topLayer, mostInstances); err != nil {
			return err
		}
	}
	return nil
}

// AddOthers compiles for each material that no draw has had, as if it were on a mesh of triangles.
func (c *Compiler) AddOthers(ctx context.Context, materials []*material.Material) error {
	var draws []frame.Draw
	for _, m := range materials {
		if !c.added[keyOf(m.Version, m)] {
			draws = append(draws, frame.Draw{Mesh: &frame.Mesh{}, Material: m, Layer: m.Layer, CastShadows: m.CastShadows || m.Blend == material.Opaque})
		}
	}
	return c.Add(ctx, draws, 0)
}

func (c *Compiler) add(d *frame.Draw, topLayer, mostInstances int) (err error) {
	m := cmp.Or(d.Material, plainMaterial)
	c.added[keyOf(m.Version, m)] = true
	it := item{Draw: d, material: m}
	if it.program, err = c.r.program(m.Shader); err != nil {
		return err
	}
	v, pooled := variant{shape: shapeOf(d.Mesh), blend: m.Blend, volumes: c.volumes}, d.Instances != nil && d.Instances.Pooled
	if d.Instances != nil && !hasPoints(d.Mesh) {
		v.shape = dots
	}
	variants := []variant{v}
	if v.merged = true; pooled { // A list that is too long to merge is drawn alone.
		variants = append(variants, v)
	}
	var keys []pipelineKey
	for _, v := range variants {
		keys = append(keys, it.sceneKey(v, c.samples, false))
		if !it.solid() && d.Layer < topLayer {
			keys = append(keys, it.sceneKey(v, c.samples, true))
		}
		if it.blocksLight() && v.shape == triangles {
			keys = append(keys, casterKey(v))
		}
	}
	for _, key := range keys {
		if _, err := c.r.pipeline(it.program, key); err != nil {
			return err
		}
	}
	_, corners := it.elements()
	if d.Instances != nil && (corners == 3 || corners == 6) && c.r.splats.suits(m, max(d.Instances.Count, mostInstances)) {
		_, err = c.r.splatKernels(it.program, c.samples)
	}
	return err
}

func (c *Compiler) addGrids(ctx context.Context, v frame.Volume) error {
	if v.Volume.Live == nil || v.Volume.Count() == 0 || c.outputs[v.Output] {
		return nil
	}
	c.outputs[v.Output] = true
	var store gridStore
	defer store.Release()
	for _, name := range frame.VolumeGrids {
		if grid, ok := v.Volume.Grid(name); ok && grid.Type == geometry.Float {
			if err := store.fill(ctx, c.r.device, v.Volume, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close frees all that no retainer or renderer holds.
func (c *Compiler) Close() { c.r.Close() }
