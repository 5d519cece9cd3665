package gltf

import (
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/formats"
)

// motion is the one animation. Its many small accessors share a buffer view.
type motion struct {
	animation
	numbers   []float32
	view      integer            // known only at the end
	timelines map[string]integer // accessors of times, by their samples
}

// animate adds a channel for each part of a node's transform that changes.
func (w *writer) animate(node integer, track formats.Track) {
	for k, path := range [...]string{"translation", "rotation", "scale"} {
		var values []float32
		for _, key := range track {
			values = append(values, [...][]float32{key.Translate[:], key.Rotate[:], key.Scale[:]}[k]...)
		}
		if width := len(values) / len(track); !slices.Equal(values[width:], values[:len(values)-width]) {
			w.channel(node, path, sampler{Input: w.timeline(track), Output: w.samples(values, width)})
		}
	}
}

func (w *writer) channel(node integer, path string, s sampler) {
	w.motion.Channels.add(channel{w.motion.Samplers.add(s), target{&node, path}})
}

func (w *writer) timeline(track formats.Track) integer {
	var samples digest.Builder
	times := make([]float32, len(track))
	for i, key := range track {
		samples, times[i] = samples.Uint(uint64(key.Sample)), w.scene.Times[key.Sample]
	}
	i, ok := w.motion.timelines[string(samples)]
	if !ok {
		i = w.times(times)
		w.motion.timelines[string(samples)] = i
	}
	return i
}

// times adds the accessor of a sampler's input.
func (w *writer) times(times []float32) integer {
	i := w.samples(times, 1)
	w.Accessors[i].Min, w.Accessors[i].Max = writeOnly{times[0]}, writeOnly{times[len(times)-1]}
	return i
}

func (w *writer) samples(values []float32, width int) integer {
	offset := integer(4 * len(w.motion.numbers))
	w.motion.numbers = append(w.motion.numbers, values...)
	return w.Accessors.add(accessor{BufferView: &w.motion.view, ByteOffset: offset, ComponentType: typeFloat32,
		Count: integer(len(values) / width), Type: accessorTypes[width]})
}

func (w *writer) endMotion() {
	if len(w.motion.Channels) > 0 {
		w.motion.Name, w.motion.view = "procgen", w.view(w.motion.numbers, 0)
		w.Animations = []animation{w.motion.animation}
	}
}
