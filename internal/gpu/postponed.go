package gpu

import "slices"

// A route is a Backend whose Encoder can be exchanged for a commandList.
type route struct {
	Encoder
	direct
}

// direct puts a Backend one level deeper in a route than the Encoder, whose methods therefore win.
type direct struct{ Backend }

// A commandList is an Encoder that keeps commands for later. A recording goes to one from its first use of a pipeline that is still
// being compiled. So the caller carries on and starts its other compiles, and the submission waits for all of them together.
type commandList struct {
	awaited  []*compile
	commands []func(Encoder)
	began    bool // a pass
	inPass   bool // the back end was in a pass when the list took over
}

// postpone sends the rest of the open recording to a commandList, unless the compile is over.
func (d *Device) postpone(c *compile) {
	select {
	case <-c.done:
		d.fail(c.err)
		return
	default:
	}
	l, ok := d.backend.Encoder.(*commandList)
	if !ok {
		l = &commandList{}
		d.backend.Encoder = l
	}
	if !slices.Contains(l.awaited, c) {
		l.awaited = append(l.awaited, c)
	}
}

// catchUp waits for the pipelines of the commandList, if there is one, and then encodes it. An invalid recording does neither.
func (d *Device) catchUp() {
	l, ok := d.backend.Encoder.(*commandList)
	if !ok {
		return
	}
	d.backend.Encoder = d.backend.Backend
	for _, c := range l.awaited {
		if d.failed == nil {
			<-c.done
			d.fail(c.err)
		}
	}
	if d.fail(d.lost()); d.failed == nil {
		for _, command := range l.commands {
			command(d.backend.Encoder)
		}
	} else if l.inPass {
		d.backend.EndPass()
	}
}

func (l *commandList) add(command func(Encoder)) { l.commands = append(l.commands, command) }

func (l *commandList) Begin()   { l.add(Encoder.Begin) }
func (l *commandList) Discard() { l.add(Encoder.Discard) }

func (l *commandList) ClearBuffer(buffer Handle, offset, size int) {
	l.add(func(e Encoder) { e.ClearBuffer(buffer, offset, size) })
}

func (l *commandList) CopyBuffer(to Handle, offset int, from Handle, fromOffset, size int) {
	l.add(func(e Encoder) { e.CopyBuffer(to, offset, from, fromOffset, size) })
}

func (l *commandList) CopyTexture(to, from Level) { l.add(func(e Encoder) { e.CopyTexture(to, from) }) }

func (l *commandList) CopyTextureToBuffer(to Handle, rowBytes int, from Level) {
	l.add(func(e Encoder) { e.CopyTextureToBuffer(to, rowBytes, from) })
}

func (l *commandList) ResolveTimestamps(to, timestamps Handle, count int) {
	l.add(func(e Encoder) { e.ResolveTimestamps(to, timestamps, count) })
}

func (l *commandList) BeginCompute(times Times) {
	l.began = true
	l.add(func(e Encoder) { e.BeginCompute(times) })
}

func (l *commandList) BeginRender(label string, colors []ColorAttachment, depth DepthAttachment, times Times) {
	keep := func(t *Texture) *Texture { // A texture that is released before the submission forgets its handle.
		if t == nil {
			return nil
		}
		return new(*t)
	}
	l.began, colors, depth.Texture = true, slices.Clone(colors), keep(depth.Texture)
	for i, a := range colors {
		colors[i].Texture, colors[i].Resolve = keep(a.Texture), keep(a.Resolve)
	}
	l.add(func(e Encoder) { e.BeginRender(label, colors, depth, times) })
}

func (l *commandList) EndPass() {
	l.inPass = l.inPass || !l.began
	l.add(Encoder.EndPass)
}

func (l *commandList) SetPipeline(pipeline Handle) {
	l.add(func(e Encoder) { e.SetPipeline(pipeline) })
}

func (l *commandList) SetGroup(index int, group Handle, dynamicOffsets []uint32) {
	offsets := slices.Clone(dynamicOffsets)
	l.add(func(e Encoder) { e.SetGroup(index, group, offsets) })
}

func (l *commandList) SetPushConstants(data []byte) {
	kept := slices.Clone(data)
	l.add(func(e Encoder) { e.SetPushConstants(kept) })
}

func (l *commandList) Dispatch(x, y, z int) { l.add(func(e Encoder) { e.Dispatch(x, y, z) }) }

func (l *commandList) SetIndices(buffer Handle) { l.add(func(e Encoder) { e.SetIndices(buffer) }) }

func (l *commandList) SetScissor(x, y, width, height int) {
	l.add(func(e Encoder) { e.SetScissor(x, y, width, height) })
}

func (l *commandList) Draw(vertices, instances, firstVertex, firstInstance int) {
	l.add(func(e Encoder) { e.Draw(vertices, instances, firstVertex, firstInstance) })
}

func (l *commandList) DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int) {
	l.add(func(e Encoder) { e.DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance) })
}

func (l *commandList) DrawIndirect(args Handle, offset int) {
	l.add(func(e Encoder) { e.DrawIndirect(args, offset) })
}

func (l *commandList) DrawIndexedIndirect(args Handle, offset int) {
	l.add(func(e Encoder) { e.DrawIndexedIndirect(args, offset) })
}
