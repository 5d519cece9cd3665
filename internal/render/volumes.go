package render

import (
	"context"
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/vec"
)

// All the volumes of an image share a few 3D textures, so that one ray can pass through several of them.
// The fine textures have a texel for each cell, and the coarse ones for each brick of cells.

const (
	brickSide     = 4 // PROCGEN_BRICK in volume.wgsl
	lightsPerFire = 8
)

// volumeBlock is procgen_Volume in volume.wgsl.
type volumeBlock struct {
	ToCells, ToWorld vec.Mat4

	Size       vec.Vec3
	PerCell    float32
	Corner     vec.Vec3
	Extinction float32
	Albedo     vec.Vec3
	Anisotropy float32
	Fire       vec.Vec3
	Kelvin     float32

	Flame, Scattering, FireLight, EdgeFade float32
	Detail, DetailFrequency, Time          float32
	Count                                  uint32
}

// A volumeItem is a volume on its way to the GPU.
type volumeItem struct {
	*frame.Volume
	grids   [len(frame.VolumeGrids)]*gpu.Buffer
	present uint32 // a bit for each grid that it has
	burns   bool   // it has lights
	visible bool
}

// volumeSet is the volumes of one image.
type volumeSet struct {
	items  []volumeItem
	blocks []volumeBlock
	extent [3]int // of the fine textures
	fires  int    // point lights, which follow the image's others

	table                                *gpu.Buffer
	medium, light, coarse, gaps, ambient *gpu.Texture
	knots                                *gpu.Texture // nil until the rays have been marched for transparent draws
}

func (s *volumeSet) present() bool { return len(s.items) > 0 }

func (s *volumeSet) visible() bool {
	return slices.ContainsFunc(s.items, func(it volumeItem) bool { return it.visible })
}

// A gridStore holds one grid of one of an image's volumes.
type gridStore struct {
	store
	feed stream.GridCopy
}

func (g *gridStore) Release() {
	g.feed.Release()
	g.store.Release()
}

func (g *gridStore) fill(ctx context.Context, device *gpu.Device, v geometry.Volume, name string) error {
	if err := g.reserve(device, "a volume's grid", 4*v.Count()); err != nil {
		return err
	}
	_, err := g.feed.Update(ctx, device, gpu.Range{Buffer: g.Buffer}, v, name)
	return err
}

type gridKey struct{ volume, grid int }

// gatherVolumes lists the frames' volumes, places them in the textures, and brings their grids to the GPU.
func (r *Renderer) gatherVolumes(p *drawing) error {
	s := &r.volumes
	clear(s.items)
	*s = volumeSet{items: s.items[:0], blocks: s.blocks[:0]}
	var shelf shelf
	for _, f := range p.frames {
		for i := range f.Volumes {
			if err := r.addVolume(p, f, &f.Volumes[i], &shelf); err != nil {
				return fmt.Errorf("output %q: %w", f.Volumes[i].Output, err)
			}
		}
	}
	if !s.present() {
		return nil
	}
	s.extent, s.blocks[0].Count = shelf.extent, uint32(len(s.blocks))
	if s.table = r.buffer("volumes", len(s.blocks)*sizeOf[volumeBlock]()); s.table != nil {
		s.table.Write(0, gpu.Bytes(s.blocks))
	}
	return r.err
}

func (r *Renderer) addVolume(p *drawing, f *frame.Frame, source *frame.Volume, shelf *shelf) error {
	s, v := &r.volumes, source.Volume
	if err := v.Validate(); err != nil {
		return err
	}
	block := newVolumeBlock(f, source)
	if size := table.Determinant(&block.ToWorld); v.Count() == 0 || size == 0 || !number.Finite(block.ToCells[:]...) {
		return nil
	}
	it := volumeItem{Volume: source, visible: p.camera.sees(v.Bounds().Transform(placement(f)))}
	for n, name := range frame.VolumeGrids {
		grid, ok := v.Grid(name)
		if it.grids[n] = r.nothing; !ok {
			continue
		}
		if grid.Type != geometry.Float {
			return fmt.Errorf("grid %q must hold a float to be drawn", name)
		}
		held, _ := r.grids.get(gridKey{len(s.items), n}, func() (*gridStore, error) { return &gridStore{}, nil })
		if err := held.fill(context.Background(), r.device, v, name); err != nil {
			return err
		}
		it.grids[n], it.present = held.Buffer, it.present|1<<n
	}
	var err error
	if block.Corner, err = shelf.place(v.Cells); err != nil {
		return err
	}
	if _, hot := v.Grid("temperature"); hot && block.Fire != (vec.Vec3{}) && block.FireLight > 0 {
		it.burns, s.fires = true, s.fires+lightsPerFire
	}
	s.items, s.blocks = append(s.items, it), append(s.blocks, block)
	return nil
}

func newVolumeBlock(f *frame.Frame, source *frame.Volume) volumeBlock {
	v, look, tint := &source.Volume, &source.VolumeLook, tintOf(f)
	longest := float32(slices.Max(v.Cells[:]))
	side := longest * v.Cell * max(tint[3], 0) // A tint's alpha thins the volume.
	toWorld := placement(f).Mul(vec.Mat4{0: v.Cell, 5: v.Cell, 10: v.Cell, 12: v.Origin[0], 13: v.Origin[1], 14: v.Origin[2], 15: 1})
	return volumeBlock{
		ToCells: toWorld.Inverse(), ToWorld: toWorld,
		Size: vec.Vec3{float32(v.Cells[0]), float32(v.Cells[1]), float32(v.Cells[2])}, PerCell: 1 / longest,
		Extinction: look.Density * side, Albedo: vec.Vec3(look.SmokeColor[:]).Mul(vec.Vec3(tint[:])), Anisotropy: look.Anisotropy,
		Fire: vec.Vec3(look.FireColor[:]).Mul(vec.Vec3(tint[:])).Scale(look.Fire), Kelvin: look.Kelvin,
		Flame: look.Flame * side, Scattering: look.Scattering, FireLight: look.FireLight, EdgeFade: look.EdgeFade / v.Cell,
		Detail: look.Detail, DetailFrequency: 1 / max(look.DetailSize, 0.1), Time: float32(f.LoopTime),
	}
}

// bricksOf is procgen_bricks in volume.wgsl.
func bricksOf(cells [3]int) (bricks [3]int) {
	for axis, n := range cells {
		bricks[axis] = max(groupsOf(n, brickSide), 2)
	}
	return bricks
}

// A shelf places regions in a 3D texture: in a line along z, then in further lines along x, and then in further layers along y.
type shelf struct {
	next   [3]int
	lineX  int // where the present line ends
	extent [3]int
}

func (s *shelf) place(cells [3]int) (vec.Vec3, error) {
	size := bricksOf(cells)
	for axis := range size {
		size[axis] *= brickSide
	}
	if s.next[2]+size[2] > gpu.MaxVolumeSide {
		s.next[0], s.next[2] = s.lineX, 0
	}
	if s.next[0]+size[0] > gpu.MaxVolumeSide {
		s.next, s.lineX = [3]int{0, s.extent[1], 0}, 0
	}
	at := s.next
	s.next[2], s.lineX = at[2]+size[2], max(s.lineX, at[0]+size[0])
	for axis := range size {
		if s.extent[axis] = max(s.extent[axis], at[axis]+size[axis]); s.extent[axis] > gpu.MaxVolumeSide {
			return vec.Vec3{}, &gpu.LimitError{What: "drawing the volumes", Need: s.extent[axis], Most: gpu.MaxVolumeSide, Unit: "cells a side"}
		}
	}
	return vec.Vec3{float32(at[0]), float32(at[1]), float32(at[2])}, nil
}

// refuseVolumes returns the error of a host that cannot march volumes, if the frames have one.
func refuseVolumes(frames []*frame.Frame) error {
	for _, f := range frames {
		if len(f.Volumes) > 0 {
			return fmt.Errorf("output %q is a volume, which only procgen's own renderer can draw; draw the effect as a layer, or bake it into a flipbook", f.Volumes[0].Output)
		}
	}
	return nil
}
