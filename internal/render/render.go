// Package render draws frames without a window: linear HDR, lit, shadowed and multisampled, then bloomed and tone-mapped.
//
// An image takes these passes, and skips those that it does not need:
//
//	sort ─► shadow map ─► light in volumes ─► opaque draws, floor, sky ─► volumes ─► depth and colour copies ─► the rest, far to near ─► bloom ─► tone map
//
// Great numbers of small additive billboards are drawn in a compute pass instead: see splat.go.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// MaxSide is the greatest width or height of an image, in pixels.
const MaxSide = 16384

// Options say how one image is drawn.
type Options struct {
	Width, Height int
	View          *frame.View  // in the world; nil takes the first frame's own, or else frames all the bounds
	Stage         *frame.Stage // nil takes the first frame's
	Raw           bool         // black, with no ground, fog, exposure, bloom, tone mapping or dither
	Transparent   bool         // no sky or ground; the image's alpha is what was drawn
	FadeBloom     bool         // bloom fades out toward the edges, so that a sprite shows no square outline
	Samples       int          // in each pixel: 1 or 4; 0 is 4
	RasterOnly    bool         // every triangle goes to the rasteriser, even where a compute pass would be faster

	// A host that draws effects within its own scene gives its camera in place of View, and its point lights in the world.
	// Its sun and ambient light go in Stage.
	Camera *frame.Camera
	Lights []frame.Light
}

// A Renderer keeps on the GPU what recent images needed. One goroutine uses it at a time.
type Renderer struct {
	device *gpu.Device
	err    error // the first failure in this image, after which passes are skipped

	sceneLayout, drawLayout, stageLayout, backdropLayout *gpu.Layout
	bloomLayout, developLayout, resolveLayout            *gpu.Layout
	hostLayout, layerLayout                              *gpu.Layout
	depthLayouts                                         [2]*gpu.Layout // for one sample, and for four
	splats                                               splatSetup
	volumeLayouts                                        volumeLayouts
	repeat, clamp, compare                               *gpu.Sampler
	nothing                                              *gpu.Buffer // this and the next three fill bindings that have nothing to hold
	white, noDepth, noShadow                             *gpu.Texture
	dot                                                  mesh // for instances of nothing
	owned                                                []releaser

	programs cache[contentKey[material.Shader], *program]
	screens  cache[screenKey, gpu.Shared[*gpu.RenderPipeline]]
	painters cache[paintKey, gpu.Shared[*gpu.ComputePipeline]]
	kernels  cache[string, *gpu.Kernel]
	meshes   cache[contentKey[frame.Mesh], *mesh]
	records  cache[contentKey[frame.Instances], *records]
	textures cache[contentKey[material.Texture], *gpu.Texture]
	grids    cache[gridKey, *gridStore]
	slots    cache[int, *slot]
	targets  cache[gpu.TextureDesc, *gpu.Texture]
	groups   cache[groupKey, *gpu.Group]
	lights   store
	scratch  cache[string, *store]
	finished *gpu.Texture
	loops    loopWatch
	surfaces bool // within DrawSurfaces
	dry      bool // it is a Compiler's, which asks for the pipelines of the engine's own passes but neither runs nor waits for them

	// Memory that each image uses again.
	drawing     drawing
	volumes     volumeSet
	sorter      depthSorter
	merger      merger
	interleaver interleaver
	lightList   []light
	floats      []float32
	indices     []uint32
	bytes       []byte
}

// A drawing is the plan of one call of Draw.
type drawing struct {
	Options
	frames        []*frame.Frame
	stage         frame.Stage
	camera        camera
	scene         sceneUniforms
	items         []item
	topSolidLayer int
	measures      bool // the camera or the floor depends on bounds, so those of meshes on the GPU are read back
	everywhere    bool // nothing is culled, since the host draws the same calls from several views
	ground        bool
	groundDepth   vec.Vec3
	shadows       shadowFit
	shadowSide    int
	linear        *gpu.Texture // the image before bloom and tone mapping

	// For a layer.
	host      *HostImage
	hostGroup *gpu.Group
	layer     layerUniforms
}

// New returns a renderer on the device, which must outlive it.
func New(d *gpu.Device) (*Renderer, error) {
	r := &Renderer{device: d}
	own := func(made releaser, err error) releaser {
		r.owned, r.err = append(r.owned, made), cmp.Or(r.err, err)
		return made
	}
	layout := func(label string, entries ...gpu.Entry) *gpu.Layout {
		return own(d.NewLayout(label, entries...)).(*gpu.Layout)
	}
	sampler := func(desc gpu.SamplerDesc) *gpu.Sampler { return own(d.NewSampler(desc)).(*gpu.Sampler) }
	texel := func(label string, format gpu.Format) *gpu.Texture {
		return own(d.NewTexture(gpu.TextureDesc{Label: label, Width: 1, Height: 1, Format: format})).(*gpu.Texture)
	}
	uniforms := func(size int) gpu.Entry { return gpu.Entry{Kind: gpu.Uniforms, Size: size} }
	storage := gpu.Entry{Kind: gpu.ReadStorage, Stages: gpu.Vertex | gpu.Compute}
	texture, filter := gpu.Entry{Kind: gpu.FloatTexture}, gpu.Entry{Kind: gpu.FilterSampler}

	scene := []gpu.Entry{uniforms(sizeOf[sceneBlock]()), uniforms(sizeOf[lightingBlock]()), {Kind: gpu.ReadStorage},
		{Kind: gpu.UnfilteredTexture}, texture, filter, filter, {Kind: gpu.DepthTexture}, {Kind: gpu.CompareSampler}}
	r.sceneLayout = layout("scene", scene...)
	r.volumeLayouts = newVolumeLayouts(scene, layout)
	r.drawLayout = layout("draw", uniforms(sizeOf[drawUniforms]()), storage, storage, storage,
		gpu.Entry{Kind: gpu.ReadStorage})
	r.stageLayout = layout("stage", uniforms(sizeOf[stageUniforms]()), written(hdrFormat))
	r.backdropLayout = layout("backdrop", uniforms(16), texture)
	r.bloomLayout = layout("bloom", uniforms(sizeOf[postUniforms]()), texture, filter, texture, written(hdrFormat))
	r.developLayout = layout("develop", uniforms(sizeOf[postUniforms]()), texture, filter, texture, written(gpu.RGBA8))
	r.resolveLayout = layout("resolve", gpu.Entry{Kind: gpu.UnfilteredTexture, Multisampled: true}, written(hdrFormat))
	loaded := gpu.Entry{Kind: gpu.UnfilteredTexture}
	r.hostLayout = layout("host image", uniforms(sizeOf[layerUniforms]()), loaded, loaded)
	r.layerLayout = layout("layer", loaded, written(gpu.RGBA32Float))
	for i := range r.depthLayouts {
		r.depthLayouts[i] = layout("depth", uniforms(16), gpu.Entry{Kind: gpu.DepthTexture, Multisampled: i > 0}, written(gpu.R32Float))
	}
	r.splats = newSplatSetup(d, layout)
	repeat := gpu.SamplerDesc{Wrap: gpu.Repeat}
	if !d.Software() {
		repeat.Anisotropy = 8
	}
	r.repeat, r.clamp = sampler(repeat), sampler(gpu.SamplerDesc{})
	r.compare = sampler(gpu.SamplerDesc{Compare: gpu.GreaterEqual})
	r.nothing = own(d.NewBuffer("nothing", 64)).(*gpu.Buffer)
	r.white, r.noDepth, r.noShadow = texel("white", gpu.RGBA8), texel("no depth", gpu.R32Float), texel("no shadow", depthFormat)
	if r.err != nil {
		r.Close()
		return nil, r.err
	}
	r.dot = mesh{vertices: store{r.nothing}, indices: store{r.nothing}, layout: bareLayout, shape: dots, corners: dotCorners}
	r.white.Write([]byte{255, 255, 255, 255})
	r.noDepth.Write(gpu.Bytes([]float32{1e30}))
	return r, nil
}

// Draw draws the frames as one image, in one submission with whatever the device has recorded, and does not wait.
func (r *Renderer) Draw(options Options, frames ...*frame.Frame) error {
	return r.drawImage(options, nil, frames)
}

// drawImage draws a finished image, or a layer if host is set.
func (r *Renderer) drawImage(options Options, host *HostImage, frames []*frame.Frame) error {
	frames, err := r.readForeign(frames)
	if err != nil {
		return err
	}
	p := &r.drawing
	if options.Width != p.Width || options.Height != p.Height { // otherwise a window that is being resized would accumulate targets
		r.groups.age(0)
		r.targets.age(0)
	}
	*p = drawing{Options: options, frames: frames, host: host, items: p.items[:0], topSolidLayer: math.MinInt}
	r.err, r.finished = nil, nil
	if err = p.setUp(); err == nil {
		err = r.record(p)
	}
	if !r.dry {
		err = cmp.Or(err, r.device.Flush())
	}
	if err != nil {
		r.finished = nil
	}
	r.age(1)
	return err
}

// setUp settles the options, the stage and the camera.
func (p *drawing) setUp() (err error) {
	p.Samples = cmp.Or(p.Samples, 4)
	if p.Width < 1 || p.Height < 1 || p.Width > MaxSide || p.Height > MaxSide {
		return fmt.Errorf("an image cannot be %d×%d: each side must be from 1 to %d pixels", p.Width, p.Height, MaxSide)
	}
	if p.Samples != 1 && p.Samples != 4 {
		return fmt.Errorf("a pixel takes 1 or 4 samples, not %d", p.Samples)
	}
	p.measures = (p.View == nil && p.Camera == nil || p.Stage == nil && !p.Raw) && !slices.ContainsFunc(p.frames, func(f *frame.Frame) bool { return f.View != nil })
	if p.Stage != nil {
		p.stage = *p.Stage
	} else if len(p.frames) > 0 {
		p.stage = p.frames[0].Stage
		p.stage.GroundHeight = groundHeight(p.frames, p.measures)
	}
	if p.Raw {
		p.stage.Fog = 0
	}
	size := vec.Vec2{float32(p.Width), float32(p.Height)}
	if p.Camera != nil {
		p.camera, err = fromMatrices(p.Camera, p.frames)
	} else {
		p.camera, err = newCamera(p.view(size[0]/size[1]), size[0]/size[1])
	}
	if err != nil {
		return err
	}
	p.groundDepth, p.ground = p.camera.groundDepth(p.stage.GroundHeight, size)
	p.ground = p.ground && p.stage.Ground && !p.Raw && !p.Transparent
	p.scene.setStage(&p.stage)
	p.scene.setCamera(&p.camera, p.Width, p.Height)
	return nil
}

func (p *drawing) view(aspect float32) frame.View {
	if p.View != nil {
		return *p.View
	}
	for _, f := range p.frames {
		if f.View != nil {
			view, transform := *f.View, placement(f)
			view.Eye, view.Target = transform.Point(view.Eye), transform.Point(view.Target)
			return view
		}
	}
	return Fit(Bounds(p.frames...), aspect)
}

func (r *Renderer) record(p *drawing) error {
	if err := r.gather(p); err != nil {
		return err
	}
	if err := r.gatherVolumes(p); err != nil {
		return err
	}
	p.planShadows(r.volumes.visible())
	for i := range p.items {
		if it := &p.items[i]; it.drawn() && it.solid() {
			p.topSolidLayer = it.Layer
		}
	}
	if err := r.findPipelines(p); err != nil {
		return err
	}
	for i := range p.items {
		if it := &p.items[i]; it.drawn() {
			if err := r.prepare(p, it); err != nil {
				return it.blame(err)
			}
		}
	}
	r.lightList = p.appendLights(r.lightList[:0])
	for range r.volumes.fires { // The GPU fills these in.
		r.lightList = append(r.lightList, light{})
	}
	if err := r.lights.put(r.device, "lights", gpu.Bytes(r.lightList)); err != nil {
		return err
	}
	s := &p.shadows
	p.scene.lightingBlock = lightingBlock{
		LightCount: uint32(len(r.lightList)),
		SunRight:   s.right, SunUp: s.up, CascadeCount: uint32(s.count), Cascades: s.cascades, DepthRange: s.depthRange,
	}
	if p.host != nil {
		r.finished = r.drawLayer(p)
	} else {
		p.linear = r.drawScene(p, r.drawShadows(p))
		r.finished = r.develop(p, p.linear)
	}
	return r.err
}

// Finished returns the image last drawn, as RGBA8 on the GPU, or nil. It lasts until the next Draw.
func (r *Renderer) Finished() *gpu.Texture { return r.finished }

// Image waits for the image last drawn and reads it back, sRGB-encoded with straight alpha.
func (r *Renderer) Image() (*image.NRGBA, error) {
	if r.finished == nil {
		return nil, errors.New("no image has been drawn")
	}
	desc := r.finished.Desc()
	pixels := image.NewNRGBA(image.Rect(0, 0, desc.Width, desc.Height))
	if err := cmp.Or(r.finished.Read(pixels.Pix), r.loops.check.Err()); err != nil {
		return nil, err
	}
	return pixels, nil
}

// age ends an image. Lives are multiplied by scale, so 0 frees everything.
func (r *Renderer) age(scale int) {
	r.groups.age(scale * groupLife)
	r.targets.age(scale * dataLife)
	r.grids.age(scale * dataLife)
	r.slots.age(scale * dataLife)
	r.meshes.age(scale * dataLife)
	r.records.age(scale * dataLife)
	r.textures.age(scale * dataLife)
	r.programs.age(scale * pipelineLife)
	r.screens.age(scale * pipelineLife)
	r.scratch.age(scale * dataLife)
	r.painters.age(scale * pipelineLife)
	r.kernels.age(scale * pipelineLife)
}

// Close frees all that r holds on the GPU.
func (r *Renderer) Close() {
	r.loops.check.Release()
	r.age(0)
	r.lights.Release()
	r.merger.table.Release()
	r.merger.upload.Release()
	for _, held := range r.owned {
		held.Release()
	}
	r.owned, r.finished = nil, nil
}
