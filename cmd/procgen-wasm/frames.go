//go:build js

package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/stream/resident"
	"github.com/procgen/procgen/vec"
)

// onGPU reports whether reading a frame waits for the GPU.
func onGPU(f *frame.Frame) bool {
	return slices.ContainsFunc(f.Draws, func(d frame.Draw) (held bool) {
		if d.Instances != nil {
			_, held = d.Instances.Device.(resident.Holder)
		}
		return held || d.Mesh != nil && d.Mesh.Device != nil
	})
}

// copyFrames returns frames that stay valid, with all their data in main memory. The host draws them while the next step waits for the GPU.
func copyFrames(ctx context.Context, frames []*frame.Frame) ([]*frame.Frame, error) {
	copies := make([]*frame.Frame, len(frames))
	for i, f := range frames {
		copies[i] = new(*f)
		copies[i].Volumes = slices.Clone(f.Volumes) // Only their names are read, when the packer refuses them.
		copies[i].Lights, copies[i].Draws = slices.Clone(f.Lights), slices.Clone(f.Draws)
		for k := range f.Draws {
			if err := copyDraw(ctx, &copies[i].Draws[k]); err != nil {
				return nil, err
			}
		}
	}
	return copies, nil
}

func copyDraw(ctx context.Context, d *frame.Draw) error {
	if mesh := d.Mesh; mesh != nil {
		g, err := mesh.Read(ctx)
		if err != nil {
			return err
		}
		if d.Mesh = (&frame.Mesh{Version: mesh.Version, Geometry: g, Bounds: mesh.Bounds}); mesh.Device != nil {
			d.Mesh.Bounds = g.Bounds()
		}
	}
	if d.Instances == nil {
		return nil
	}
	in := *d.Instances
	if in.Device != nil {
		data, err := in.Device.Read(ctx)
		if err != nil {
			return err
		}
		in.Device, in.Data, in.Count, in.Bounds = nil, data, len(data)/max(in.Layout.Stride, 1), vec.EmptyBox()
	}
	in.Data = slices.Clone(in.Data)
	d.Instances = &in
	return nil
}

// An event is one point of a frame.Event.
type event struct {
	Output     string         `json:"output"`
	Time       float64        `json:"time"`
	Position   []float64      `json:"position"` // in the world
	Attributes map[string]any `json:"attributes"`
}

// finite returns numbers that JSON can hold.
func finite(floats []float32) []float64 {
	numbers := make([]float64, len(floats))
	for i, x := range floats {
		if number.Finite(x) {
			numbers[i] = float64(x)
		}
	}
	return numbers
}

func eventsOf(frames []*frame.Frame) (events []event) {
	for _, f := range frames {
		for _, e := range f.Events {
			positions, _ := e.Points.Lookup("P")
			for i, p := range positions.Vec3s() {
				world := f.Transform.Point(p)
				one := event{e.Output, e.Time, finite(world[:]), map[string]any{}}
				for _, a := range e.Points.Attributes {
					switch width := a.Type.Width(); {
					case strings.HasPrefix(a.Name, "#"):
					case a.Ints != nil:
						one.Attributes[a.Name] = a.Ints[i]
					case width == 1:
						one.Attributes[a.Name] = finite(a.Floats[i:][:1])[0]
					default:
						one.Attributes[a.Name] = finite(a.Floats[i*width:][:width])
					}
				}
				events = append(events, one)
			}
		}
	}
	return events
}

// A light is a frame.Light in the world.
type light struct {
	Position []float64 `json:"position"`
	Color    []float64 `json:"color"`
	Range    float64   `json:"range"`
}

// lightsOf returns the brightest of the frames' lights.
func lightsOf(frames []*frame.Frame, most int) (lights []light) {
	if most <= 0 {
		return nil
	}
	for _, f := range frames {
		for _, l := range f.Lights {
			world := f.Transform.Point(l.Position)
			lights = append(lights, light{finite(world[:]), finite(l.Color[:]), finite([]float32{l.Range})[0]})
		}
	}
	slices.SortStableFunc(lights, func(a, b light) int { return cmp.Compare(slices.Max(b.Color), slices.Max(a.Color)) })
	return lights[:min(most, len(lights))]
}
