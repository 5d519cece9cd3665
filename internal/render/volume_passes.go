package render

import (
	"fmt"
	"strings"

	"github.com/procgen/procgen/internal/gpu"
)

// volumeLayouts are the bind groups of the passes that draw volumes.
type volumeLayouts struct {
	scene           *gpu.Layout // in place of the scene's, for what volumes shadow and veil
	inputs, results *gpu.Layout
	march           [2]*gpu.Layout // for one sample, and for four
	blend           *gpu.Layout
}

// volumeTextures is how many textures volumes add to a material's pipeline.
const volumeTextures = 2

// volumeJob is Job in volume_kernels.wgsl.
type volumeJob struct {
	Volume, Grids, Axis, Lamps, OwnLights uint32
	_                                     [3]uint32
}

func newVolumeLayouts(scene []gpu.Entry, layout func(string, ...gpu.Entry) *gpu.Layout) (l volumeLayouts) {
	grid, read := gpu.Entry{Kind: gpu.FloatTexture, Volume: true}, gpu.Entry{Kind: gpu.ReadStorage, Stages: gpu.Compute}
	for i := range scene {
		scene[i].Binding = i
	}
	l.scene = layout("scene with volumes", append(scene, gpu.Entry{Binding: 10, Kind: gpu.ReadStorage},
		gpu.Entry{Binding: 11, Kind: gpu.FloatTexture, Volume: true}, gpu.Entry{Binding: 12, Kind: gpu.UintTexture})...)
	l.inputs = layout("volumes", gpu.Entry{Kind: gpu.Uniforms, Size: sizeOf[volumeJob]()}, read, grid, grid, grid, grid, grid)
	result := written(hdrFormat)
	result.Volume = true
	l.results = layout("volume results", result, result, read, read, read, gpu.Entry{Kind: gpu.Storage, Stages: gpu.Compute})
	for i := range l.march {
		l.march[i] = layout("ray march", gpu.Entry{Kind: gpu.Uniforms, Size: 16}, gpu.Entry{Kind: gpu.DepthTexture, Multisampled: i > 0},
			written(gpu.RGBA32Uint), written(gpu.RGBA32Uint))
	}
	l.blend = layout("marched volumes", gpu.Entry{Kind: gpu.UintTexture})
	return l
}

// withVolumeShadows makes WGSL that includes lighting.wgsl see the shadows of volumes.
func withVolumeShadows(head string) string {
	return strings.Replace(head, "fn procgen_sunlight(", "fn procgen_mapped_sunlight(", 1) + wgslFile("volume", "volume_shadow")
}

// withVolumes makes a material's head see the volumes in front of its fragments too.
func withVolumes(head string) string {
	return strings.Replace(withVolumeShadows(head), "fn procgen_color(", "fn procgen_unveiled_color(", 1) + wgslFile("volume_veil")
}

func volumeKernels(file string) string {
	return wgslFile("finite", "prelude", "lighting", "rays", "volume", "volume_kernels", file)
}

// litLayout returns the layout of @group(0) for the stage and for materials.
func (r *Renderer) litLayout(volumes bool) *gpu.Layout {
	if volumes {
		return r.volumeLayouts.scene
	}
	return r.sceneLayout
}

// litGroup is sceneGroup, with the image's volumes if it has any.
func (r *Renderer) litGroup(depth, behind, shadowMap *gpu.Texture) *gpu.Group {
	s := &r.volumes
	if !s.present() {
		return r.sceneGroup(depth, behind, shadowMap)
	}
	knots := s.knots
	if knots == nil {
		knots = r.noKnots()
	}
	return r.group(r.volumeLayouts.scene, r.lights.Buffer, depth, behind, r.repeat, r.clamp, shadowMap, r.compare, s.table, s.ambient, knots)
}

func (r *Renderer) noKnots() *gpu.Texture {
	return r.target(gpu.TextureDesc{Label: "no knots", Width: 1, Height: 1, Format: gpu.RGBA32Uint, Storage: true})
}

// grid returns a 3D texture for a compute pass to write.
func (r *Renderer) grid(label string, size [3]int) *gpu.Texture {
	return r.target(gpu.TextureDesc{Label: label, Width: size[0], Height: size[1], Depth: size[2], Format: hdrFormat, Storage: true})
}

// A volumePass is one entry point of volume_light.wgsl.
type volumePass struct {
	entry                string
	source, into, second *gpu.Texture // each may be nil
	axis                 uint32
}

// lightVolumes loads the volumes into their textures, lights them, and fills in the lights of their fires.
func (r *Renderer) lightVolumes(p *drawing, shadowMap *gpu.Texture) {
	s := &r.volumes
	if !s.present() {
		return
	}
	bricks := bricksOf(s.extent)
	s.medium, s.light = r.grid("volume medium", s.extent), r.grid("volume light", s.extent)
	s.coarse, s.gaps, s.ambient = r.grid("volume bricks", bricks), r.grid("volume gaps", bricks), r.grid("volume ambient", bricks)
	gathered, escaped := r.grid("gathered light", bricks), r.grid("escaped light", bricks)
	scene, fires := r.sceneGroup(r.noDepth, r.white, shadowMap), r.buffer("fire lights", s.fires*sizeOf[light]())
	for _, pass := range [...]volumePass{
		{entry: "load_grids", into: s.medium},
		{entry: "fill_bricks", into: s.coarse, second: gathered},
		{entry: "measure_gaps", source: gathered, into: s.gaps},
		{entry: "measure_gaps", source: s.gaps, into: gathered, axis: 1},
		{entry: "measure_gaps", source: gathered, into: s.gaps, axis: 2},
		{entry: "gather_light", into: gathered, second: escaped},
		{entry: "find_fire_lights", source: escaped},
		{entry: "blur_light", source: gathered, into: s.ambient},
		{entry: "light_cells", into: s.light},
	} {
		r.runVolumePass(p, pass, scene, fires)
		if size := sizeOf[light](); pass.into == nil && s.fires > 0 && r.err == nil {
			r.lights.CopyFrom((len(r.lightList)-s.fires)*size, fires, 0, s.fires*size)
		}
	}
}

// volumeInputs binds the volumes' textures for reading, but for those that a pass writes.
func (r *Renderer) volumeInputs(pass volumePass) *gpu.Group {
	s := &r.volumes
	read := func(t *gpu.Texture) *gpu.Texture {
		if t == nil || t == pass.into {
			return r.grid("unread", [3]int{1, 1, 1})
		}
		return t
	}
	return r.group(r.volumeLayouts.inputs, s.table, read(s.medium), read(s.coarse), read(s.gaps), read(s.ambient), read(pass.source))
}

// runVolumePass runs a pass for each volume that needs it.
func (r *Renderer) runVolumePass(p *drawing, pass volumePass, scene *gpu.Group, fires *gpu.Buffer) {
	s, l := &r.volumes, &r.volumeLayouts
	pipeline := r.painter(paintKey{label: pass.entry}, pass.entry, func() (string, []*gpu.Layout) {
		return volumeKernels("volume_light"), []*gpu.Layout{r.sceneLayout, l.inputs, l.results}
	})
	inputs, into, second := r.volumeInputs(pass), pass.into, pass.second
	if into == nil {
		into = r.grid("unwritten", [3]int{1, 1, 1})
	}
	if second == nil {
		second = r.grid("second unwritten", [3]int{1, 1, 1})
	}
	lamps := len(r.lightList) - s.fires
	nextFire := lamps
	for i := range s.items {
		it := &s.items[i]
		job := volumeJob{Volume: uint32(i), Grids: it.present, Axis: pass.axis, Lamps: uint32(lamps), OwnLights: uint32(len(r.lightList))}
		if it.burns {
			job.OwnLights, nextFire = uint32(nextFire), nextFire+lightsPerFire
		}
		threads, width := bricksOf(it.Volume.Volume.Cells), 4
		switch pass.into {
		case nil:
			threads = [3]int{8, 8, 8} // a workgroup for each octant
		case s.medium:
			threads, width = it.Volume.Volume.Cells, 8
		case s.light:
			threads = it.Volume.Volume.Cells
		}
		results := r.group(l.results, into, second, it.grids[0], it.grids[1], it.grids[2], fires)
		if r.err == nil && !r.dry && (pass.into != nil || it.burns) && (pass.into != s.light || it.visible) {
			pipeline.DispatchGroups(groupsOf(threads[0], width), groupsOf(threads[1], 4), groupsOf(threads[2], 4),
				scene.With(gpu.BytesOf(&p.scene)), inputs.With(gpu.BytesOf(&job)), results.With(nil))
		}
	}
}

// drawVolumes marches the volumes as far as the solids, and blends them over those. With veils, it leaves knots for later draws.
func (r *Renderer) drawVolumes(p *drawing, target *surface, veils bool) {
	s, l := &r.volumes, &r.volumeLayouts
	marched, knots, lens := r.canvas(p, "marched volumes", gpu.RGBA32Uint), r.noKnots(), p.camera.lens()
	if veils {
		knots = r.target(gpu.TextureDesc{Label: "volume knots", Width: 2 * p.Width, Height: p.Height, Format: gpu.RGBA32Uint, Storage: true})
		s.knots, lens[3] = knots, 1
	}
	march, label := l.march[p.Samples/4], "march volumes"
	if r.surfaces {
		label = "march volumes for normals"
	}
	r.paint(paintKey{label, p.Samples}, marched, func() (string, []*gpu.Layout) {
		head := samplesHead(p.Samples) + fmt.Sprintf("const SURFACES = %t;\n", r.surfaces)
		return head + volumeKernels("volume_march"), []*gpu.Layout{r.sceneLayout, l.inputs, march}
	}, r.sceneGroup(r.noDepth, r.white, r.noShadow).With(gpu.BytesOf(&p.scene)), r.volumeInputs(volumePass{source: s.light}).With(nil),
		r.group(march, target.depth, marched, knots).With(gpu.BytesOf(&lens)))

	pipeline := r.screenPipeline(screenKey{"blend_volumes", p.Samples}, func() (string, gpu.RenderDesc) {
		return wgslFile("finite", "volume_blend"), gpu.RenderDesc{
			Vertex: "cover", Layouts: []*gpu.Layout{l.blend}, Samples: p.Samples,
			Targets: []gpu.Target{{Format: hdrFormat, Blend: &gpu.Blend{Color: over, Alpha: over}}},
		}
	})
	group := r.group(l.blend, marched)
	if r.err != nil {
		return
	}
	pass := r.device.BeginPass("volumes", gpu.DepthAttachment{}, gpu.ColorAttachment{Texture: target.color})
	pass.SetPipeline(pipeline)
	pass.SetGroup(0, group, nil)
	pass.Draw(3, min(p.Samples, 2), 0, 0)
	r.end(pass)
}

// checkRoomForVolumes refuses a material whose textures leave too few bindings for volumes.
func checkRoomForVolumes(p *program) error {
	if most := mostTextures - volumeTextures; p.textures > most {
		return fmt.Errorf("shader %q has %d textures; the most in an image with volumes is %d", p.source.Name, p.textures, most)
	}
	return nil
}
