package render

import (
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/stream/resident"
	"github.com/procgen/procgen/vec"
)

// Bounds returns the box in the world that holds the frames' volumes and draws, except those whose instances are on the GPU.
func Bounds(frames ...*frame.Frame) vec.Box {
	all := vec.EmptyBox()
	for _, f := range frames {
		for i := range f.Draws {
			if box, known := localBounds(&f.Draws[i], true); known && !blank(&f.Draws[i]) {
				all = all.Union(box.Transform(placement(f)))
			}
		}
		for i := range f.Volumes {
			all = all.Union(f.Volumes[i].Volume.Bounds().Transform(placement(f)))
		}
	}
	return all
}

// groundHeight returns the height of the first frame's floor. If no graph has set up its own shot, with a view or
// a floor height of its own, the floor sinks to the lowest mesh or volume, so that a model about the origin is not half buried.
// Instances do not count: they are often particles, which may fall for ever.
func groundHeight(frames []*frame.Frame, measure bool) float32 {
	height := frames[0].Stage.GroundHeight
	if height != 0 || slices.ContainsFunc(frames, func(f *frame.Frame) bool { return f.View != nil }) {
		return height
	}
	for _, f := range frames {
		for i := range f.Draws {
			if box, known := localBounds(&f.Draws[i], measure); known && f.Draws[i].Instances == nil {
				height = min(height, box.Transform(placement(f)).Min[1])
			}
		}
		for i := range f.Volumes {
			height = min(height, f.Volumes[i].Volume.Bounds().Transform(placement(f)).Min[1])
		}
	}
	return height
}

// placement returns a frame's transform. The zero matrix, as in a frame that never set it, is the identity.
func placement(f *frame.Frame) vec.Mat4 {
	if f.Transform == (vec.Mat4{}) {
		return vec.Identity()
	}
	return f.Transform
}

func hasPoints(m *frame.Mesh) bool { return m != nil && m.Geometry.Count > 0 }

// blank reports whether a draw has nothing to show.
func blank(d *frame.Draw) bool {
	if d.Instances != nil {
		return d.Instances.Count == 0
	}
	return !hasPoints(d.Mesh)
}

// localBounds returns a box around a draw in its generator's space, if one is known. measure lets it wait for the GPU.
func localBounds(d *frame.Draw, measure bool) (box vec.Box, known bool) {
	if hasPoints(d.Mesh) {
		box = d.Mesh.Bounds
		if holder, ok := d.Mesh.Device.(resident.MeshHolder); ok && measure {
			box, _ = holder.Bounds() // empty if the mesh or the device is gone, which drawing it then reports
		}
	}
	if in := d.Instances; in != nil {
		if in.Device != nil {
			return box, false
		}
		var corner vec.Vec3
		for k := range corner {
			corner[k] = max(abs(box.Min[k]), abs(box.Max[k]))
		}
		scale := in.MaxScale
		if in.Layout.Scale == frame.Absent {
			scale = 1
		}
		box = grow(in.Bounds, corner.Length()*scale)
	}
	return box, !box.Empty() && number.Finite(extentOf(box).Length())
}

func grow(b vec.Box, by float32) vec.Box {
	return vec.Box{Min: b.Min.Sub(vec.Vec3{by, by, by}), Max: b.Max.Add(vec.Vec3{by, by, by})}
}

func centerOf(b vec.Box) vec.Vec3 { return b.Min.Lerp(b.Max, 0.5) }

func extentOf(b vec.Box) vec.Vec3 { return b.Max.Sub(b.Min).Scale(0.5) }

// reachAlong returns the greatest dot product of a direction with a point of a centred box.
func reachAlong(extent, direction vec.Vec3) float32 {
	return extent.Dot(vec.Vec3{abs(direction[0]), abs(direction[1]), abs(direction[2])})
}
