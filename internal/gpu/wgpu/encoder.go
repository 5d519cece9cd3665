package wgpu

import "github.com/procgen/procgen/internal/gpu"

// An encoding is the open command buffer.
type encoding struct {
	encoder, pass uintptr
	procs         passProcs // of pass

	// Arguments that are passed by address live here, so that recording allocates nothing.
	commandBuffer uintptr
	timestamps    cTimestamps
	computePass   cComputePass
	renderPass    cRenderPass
	colors        []cColorAttachment
	depth         cDepthAttachment
	from, to      cTexelTexture
	size          cExtent
}

// passProcs are the functions of which compute and render passes each have their own.
type passProcs struct{ setPipeline, setGroup, end, release uintptr }

func (b *Backend) Begin() { b.encoder = b.call(lib.DeviceCreateCommandEncoder, b.device, 0) }

func (b *Backend) Discard() {
	b.finish()
	b.raised = ""
	b.freeCommands()
}

func (b *Backend) finish() { b.commandBuffer = b.call(lib.CommandEncoderFinish, b.encoder, 0) }

func (b *Backend) freeCommands() {
	b.free(lib.CommandBufferRelease, b.commandBuffer)
	b.free(lib.CommandEncoderRelease, b.encoder)
	clear(b.primer.primed)
}

func (b *Backend) ClearBuffer(buffer gpu.Handle, offset, size int) {
	b.call(lib.CommandEncoderClearBuffer, b.encoder, uintptr(buffer), uintptr(offset), uintptr(size))
}

func (b *Backend) CopyBuffer(to gpu.Handle, offset int, from gpu.Handle, fromOffset, size int) {
	b.call(lib.CommandEncoderCopyBufferToBuffer, b.encoder, uintptr(from), uintptr(fromOffset), uintptr(to), uintptr(offset), uintptr(size))
}

func texels(l gpu.Level) cTexelTexture {
	return cTexelTexture{texture: uintptr(l.Texture), mip: uint32(l.Mip), aspect: aspectAll}
}

func extent(l gpu.Level) cExtent { return cExtent{uint32(l.Width), uint32(l.Height), 1} }

func (b *Backend) CopyTexture(to, from gpu.Level) {
	b.from, b.to, b.size = texels(from), texels(to), extent(from)
	b.call(lib.CommandEncoderCopyTextureToTexture, b.encoder, address(b, &b.from), address(b, &b.to), address(b, &b.size))
}

func (b *Backend) CopyTextureToBuffer(to gpu.Handle, rowBytes int, from gpu.Level) {
	b.from, b.size = texels(from), extent(from)
	target := &cTexelBuffer{cTexelLayout{bytesPerRow: uint32(rowBytes), rows: uint32(from.Height)}, uintptr(to)}
	b.call(lib.CommandEncoderCopyTextureToBuffer, b.encoder, address(b, &b.from), address(b, target), address(b, &b.size))
}

func (b *Backend) ResolveTimestamps(to, timestamps gpu.Handle, count int) {
	b.call(lib.CommandEncoderResolveQuerySet, b.encoder, uintptr(timestamps), 0, uintptr(count), uintptr(to), 0)
}

func (b *Backend) nativeTimes(times gpu.Times) *cTimestamps {
	if times == (gpu.Times{}) {
		return nil
	}
	b.timestamps = cTimestamps{uintptr(times.Timestamps), uint32(times.First), uint32(times.First + 1)}
	return &b.timestamps
}

func (b *Backend) BeginCompute(times gpu.Times) {
	b.computePass.timestamps = b.nativeTimes(times)
	b.pass = b.call(lib.CommandEncoderBeginComputePass, b.encoder, address(b, &b.computePass))
	b.procs = passProcs{lib.ComputePassEncoderSetPipeline, lib.ComputePassEncoderSetBindGroup, lib.ComputePassEncoderEnd, lib.ComputePassEncoderRelease}
}

func (b *Backend) BeginRender(label string, colors []gpu.ColorAttachment, depth gpu.DepthAttachment, times gpu.Times) {
	b.colors = b.colors[:0]
	for _, a := range colors {
		c := cColorAttachment{
			view: uintptr(a.Texture.Handle()), depthSlice: undefined32, clear: a.Color,
			load: loadKeep + boolean(a.Clear), store: storeKeep + boolean(a.Discard),
		}
		if a.Resolve != nil {
			c.resolve = uintptr(a.Resolve.Handle())
		}
		b.colors = append(b.colors, c)
	}
	b.renderPass = cRenderPass{label: view(label), colorCount: uintptr(len(colors)), colors: first(b.colors), timestamps: b.nativeTimes(times)}
	if depth.Texture != nil {
		b.depth = cDepthAttachment{view: uintptr(depth.Texture.Handle()), clear: depth.Value, readOnly: boolean(depth.ReadOnly)}
		if !depth.ReadOnly {
			b.depth.load, b.depth.store = loadKeep+boolean(depth.Clear), storeKeep+boolean(depth.Discard)
		}
		b.renderPass.depth = &b.depth
	}
	b.pass = b.call(lib.CommandEncoderBeginRenderPass, b.encoder, address(b, &b.renderPass))
	b.procs = passProcs{lib.RenderPassEncoderSetPipeline, lib.RenderPassEncoderSetBindGroup, lib.RenderPassEncoderEnd, lib.RenderPassEncoderRelease}
}

func (b *Backend) EndPass() {
	b.call(b.procs.end, b.pass)
	b.call(b.procs.release, b.pass)
	b.primer.current = nil
}

func (b *Backend) SetPipeline(pipeline gpu.Handle) {
	b.primer.current = b.pipelines[pipeline]
	b.call(b.procs.setPipeline, b.pass, b.primer.current.object)
}

func (b *Backend) SetGroup(index int, group gpu.Handle, dynamicOffsets []uint32) {
	b.call(b.procs.setGroup, b.pass, uintptr(index), uintptr(group), uintptr(len(dynamicOffsets)), address(b, first(dynamicOffsets)))
}

func (b *Backend) SetPushConstants(data []byte) {
	b.call(lib.ComputePassEncoderSetPushConstants, b.pass, 0, uintptr(len(data)), address(b, &data[0]))
}

func (b *Backend) Dispatch(x, y, z int) {
	b.prime()
	b.call(lib.ComputePassEncoderDispatchWorkgroups, b.pass, uintptr(x), uintptr(y), uintptr(z))
}

func (b *Backend) SetIndices(buffer gpu.Handle) {
	const wholeSize = ^uintptr(0)
	b.call(lib.RenderPassEncoderSetIndexBuffer, b.pass, uintptr(buffer), indexUint32, 0, wholeSize)
}

func (b *Backend) SetScissor(x, y, width, height int) {
	b.call(lib.RenderPassEncoderSetScissorRect, b.pass, uintptr(x), uintptr(y), uintptr(width), uintptr(height))
}

func (b *Backend) Draw(vertices, instances, firstVertex, firstInstance int) {
	b.prime()
	b.call(lib.RenderPassEncoderDraw, b.pass, uintptr(vertices), uintptr(instances), uintptr(firstVertex), uintptr(firstInstance))
}

func (b *Backend) DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int) {
	b.prime()
	b.call(lib.RenderPassEncoderDrawIndexed, b.pass, uintptr(indices), uintptr(instances), uintptr(firstIndex), uintptr(baseVertex), uintptr(firstInstance))
}

func (b *Backend) DrawIndirect(args gpu.Handle, offset int) {
	b.prime()
	b.call(lib.RenderPassEncoderDrawIndirect, b.pass, uintptr(args), uintptr(offset))
}

func (b *Backend) DrawIndexedIndirect(args gpu.Handle, offset int) {
	b.prime()
	b.call(lib.RenderPassEncoderDrawIndexedIndirect, b.pass, uintptr(args), uintptr(offset))
}
