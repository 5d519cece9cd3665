//go:build js

package browser

import (
	"math"

	"github.com/procgen/procgen/internal/gpu"
)

// The commands. Each is followed by its arguments, one word each. Op in commands.ts lists them in the same order.
const (
	opClearBuffer = iota
	opCopyBuffer
	opCopyTexture
	opCopyTextureToBuffer
	opResolveTimestamps
	opBeginCompute
	opBeginRender
	opEndPass
	opSetPipeline
	opSetGroup
	opDispatch
	opSetIndices
	opSetScissor
	opDraw
	opDrawIndexed
	opDrawIndirect
	opDrawIndexedIndirect
)

func (b *Backend) put(words ...int) {
	for _, word := range words {
		b.words = append(b.words, uint32(word))
	}
}

// putLevel writes a texture, a mip level, and that level's width, height and depth.
func (b *Backend) putLevel(l gpu.Level) { b.put(int(l.Texture), l.Mip, l.Width, l.Height, 1) }

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

func bits(x float32) int { return int(math.Float32bits(x)) }

func view(t *gpu.Texture) int {
	if t == nil {
		return 0
	}
	return int(t.Handle())
}

func (b *Backend) Begin()   { b.words = b.words[:0] }
func (b *Backend) Discard() {}

func (b *Backend) ClearBuffer(buffer gpu.Handle, offset, size int) {
	b.put(opClearBuffer, int(buffer), offset, size)
}

func (b *Backend) CopyBuffer(to gpu.Handle, offset int, from gpu.Handle, fromOffset, size int) {
	b.put(opCopyBuffer, int(from), fromOffset, int(to), offset, size)
}

func (b *Backend) CopyTexture(to, from gpu.Level) {
	b.put(opCopyTexture)
	b.putLevel(from)
	b.putLevel(to)
}

func (b *Backend) CopyTextureToBuffer(to gpu.Handle, rowBytes int, from gpu.Level) {
	b.put(opCopyTextureToBuffer)
	b.putLevel(from)
	b.put(int(to), rowBytes)
}

func (b *Backend) ResolveTimestamps(to, timestamps gpu.Handle, count int) {
	b.put(opResolveTimestamps, int(timestamps), count, int(to))
}

func (b *Backend) BeginCompute(times gpu.Times) {
	b.put(opBeginCompute, int(times.Timestamps), times.First)
}

func (b *Backend) BeginRender(_ string, colors []gpu.ColorAttachment, depth gpu.DepthAttachment, times gpu.Times) {
	b.put(opBeginRender, len(colors))
	for _, a := range colors {
		b.put(view(a.Texture), view(a.Resolve), flag(a.Clear), flag(a.Discard))
		for _, channel := range a.Color {
			b.put(bits(float32(channel)))
		}
	}
	b.put(view(depth.Texture), flag(depth.Clear), flag(depth.Discard), bits(depth.Value), flag(depth.ReadOnly), int(times.Timestamps), times.First)
}

func (b *Backend) EndPass()                        { b.put(opEndPass) }
func (b *Backend) SetPipeline(pipeline gpu.Handle) { b.put(opSetPipeline, int(pipeline)) }

func (b *Backend) SetGroup(index int, group gpu.Handle, dynamicOffsets []uint32) {
	b.put(opSetGroup, index, int(group), len(dynamicOffsets))
	b.words = append(b.words, dynamicOffsets...)
}

func (b *Backend) SetPushConstants([]byte) {} // WebGPU has none.

func (b *Backend) Dispatch(x, y, z int) { b.put(opDispatch, x, y, z) }

func (b *Backend) SetIndices(buffer gpu.Handle)       { b.put(opSetIndices, int(buffer)) }
func (b *Backend) SetScissor(x, y, width, height int) { b.put(opSetScissor, x, y, width, height) }

func (b *Backend) Draw(vertices, instances, firstVertex, firstInstance int) {
	b.put(opDraw, vertices, instances, firstVertex, firstInstance)
}

func (b *Backend) DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int) {
	b.put(opDrawIndexed, indices, instances, firstIndex, baseVertex, firstInstance)
}

func (b *Backend) DrawIndirect(args gpu.Handle, offset int) { b.put(opDrawIndirect, int(args), offset) }

func (b *Backend) DrawIndexedIndirect(args gpu.Handle, offset int) {
	b.put(opDrawIndexedIndirect, int(args), offset)
}
