package gpu

// A ColorAttachment is a texture that a pass draws into.
type ColorAttachment struct {
	Texture *Texture
	Resolve *Texture // receives the average of a multisampled Texture; may be nil
	Clear   bool     // start from Color, not from what it holds
	Color   [4]float64
	Discard bool // its samples are not needed after the pass
}

// A DepthAttachment is a pass's depth buffer, if Texture is set.
type DepthAttachment struct {
	Texture  *Texture
	Clear    bool
	Value    float32
	ReadOnly bool // it is tested but not written, so shaders in the pass may read it too
	Discard  bool
}

// A RenderPass collects draws. It holds no lock and joins the recording only at End, as a whole: whatever is
// written or dispatched before End happens before all its draws. What it uses must not be released before End.
type RenderPass struct {
	device   *Device
	label    string
	colors   []ColorAttachment
	depth    DepthAttachment
	commands []command
	uniforms []byte
	room     int // of the arena
	err      error

	native       cRenderPass
	nativeColors []cColorAttachment
	nativeDepth  cDepthAttachment
}

type opcode int

const (
	opPlain    opcode = iota // proc(pass, args...)
	opResource               // proc(pass, resource, args...)
	opGroup
)

type command struct {
	op       opcode
	draw     bool
	proc     uintptr
	resource *resource
	group    *Group
	args     [5]int
}

// BeginPass starts a render pass.
func (d *Device) BeginPass(label string, depth DepthAttachment, colors ...ColorAttachment) *RenderPass {
	d.mu.Lock()
	defer d.unlock()
	var p *RenderPass
	if n := len(d.passes); n > 0 {
		p, d.passes = d.passes[n-1], d.passes[:n-1]
	} else {
		p = &RenderPass{}
	}
	p.device, p.label, p.depth, p.colors = d, label, depth, append(p.colors, colors...)
	return p
}

func (p *RenderPass) add(c command) { p.commands = append(p.commands, c) }

func (p *RenderPass) addBuffer(c command, b *Buffer) {
	if b == nil {
		p.err = errNil
		return
	}
	c.resource = &b.resource
	p.add(c)
}

// SetPipeline chooses the pipeline for the draws that follow.
func (p *RenderPass) SetPipeline(pipeline *RenderPipeline) {
	if pipeline == nil {
		p.err = errNil
		return
	}
	p.add(command{op: opResource, proc: wgpu.RenderPassEncoderSetPipeline, resource: &pipeline.resource})
}

// SetGroup binds @group(index) for the draws that follow. Uniforms are as in a Bind.
func (p *RenderPass) SetGroup(index int, g *Group, uniforms []byte) {
	if g == nil {
		p.err = errNil
		return
	}
	p.add(command{op: opGroup, group: g, args: [5]int{index, len(p.uniforms), len(uniforms)}})
	p.uniforms = append(p.uniforms, uniforms...)
	p.room += g.layout.room
}

// SetIndices binds a buffer of 32-bit indices.
func (p *RenderPass) SetIndices(b *Buffer) {
	p.addBuffer(command{op: opResource, proc: wgpu.RenderPassEncoderSetIndexBuffer, args: [5]int{indexUint32, 0, -1}}, b)
}

// SetScissor confines drawing to a rectangle of pixels.
func (p *RenderPass) SetScissor(x, y, width, height int) {
	p.add(command{proc: wgpu.RenderPassEncoderSetScissorRect, args: [5]int{x, y, width, height}})
}

// Draw draws instances of consecutive vertices.
func (p *RenderPass) Draw(vertices, instances, firstVertex, firstInstance int) {
	p.add(command{draw: true, proc: wgpu.RenderPassEncoderDraw, args: [5]int{vertices, instances, firstVertex, firstInstance}})
}

// DrawIndexed draws instances of indexed vertices.
func (p *RenderPass) DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int) {
	p.add(command{draw: true, proc: wgpu.RenderPassEncoderDrawIndexed, args: [5]int{indices, instances, firstIndex, baseVertex, firstInstance}})
}

// DrawIndirect is Draw with its four 32-bit arguments read from a buffer.
func (p *RenderPass) DrawIndirect(args *Buffer, offset int) {
	p.addBuffer(command{op: opResource, draw: true, proc: wgpu.RenderPassEncoderDrawIndirect, args: [5]int{offset}}, args)
}

// DrawIndexedIndirect is DrawIndexed with its five 32-bit arguments read from a buffer.
func (p *RenderPass) DrawIndexedIndirect(args *Buffer, offset int) {
	p.addBuffer(command{op: opResource, draw: true, proc: wgpu.RenderPassEncoderDrawIndexedIndirect, args: [5]int{offset}}, args)
}

// End appends the pass to the device's recording. The RenderPass must not be used again.
func (p *RenderPass) End() {
	d := p.device
	d.mu.Lock()
	defer d.unlock()
	d.fail(p.err)
	if p.room > arenaSize {
		d.fail(&LimitError{p.label, p.room, arenaSize, "bytes of uniforms in one pass"})
	}
	stamps := d.stamp(p.label)
	if d.beginTransfer(p.room) && p.describe(stamps) {
		pass := d.call(wgpu.CommandEncoderBeginRenderPass, d.encoder, address(d, &p.native))
		for i := 0; i < len(p.commands) && d.failed == nil; i++ {
			p.replay(pass, &p.commands[i])
		}
		d.call(wgpu.RenderPassEncoderEnd, pass)
		d.call(wgpu.RenderPassEncoderRelease, pass)
	}
	clear(p.commands)
	clear(p.colors)
	*p = RenderPass{colors: p.colors[:0], commands: p.commands[:0], uniforms: p.uniforms[:0], nativeColors: p.nativeColors[:0]}
	d.passes = append(d.passes, p)
}

// describe fills in the native descriptor, and reports whether the attachments are usable.
func (p *RenderPass) describe(stamps *cTimestamps) bool {
	d := p.device
	for _, a := range p.colors {
		if a.Texture == nil {
			d.fail(errNil)
			return false
		}
		d.useTexture(a.Texture)
		c := cColorAttachment{
			view: a.Texture.handle, depthSlice: undefined32, clear: a.Color,
			load: loadKeep + boolean(a.Clear), store: storeKeep + boolean(a.Discard),
		}
		if a.Resolve != nil && d.useTexture(a.Resolve) {
			c.resolve = a.Resolve.handle
		}
		p.nativeColors = append(p.nativeColors, c)
	}
	p.native = cRenderPass{label: view(p.label), colorCount: uintptr(len(p.colors)), colors: first(p.nativeColors), timestamps: stamps}
	if a := p.depth; a.Texture != nil && d.useTexture(a.Texture) {
		p.nativeDepth = cDepthAttachment{view: a.Texture.handle, clear: a.Value, readOnly: boolean(a.ReadOnly)}
		if !a.ReadOnly {
			p.nativeDepth.load, p.nativeDepth.store = loadKeep+boolean(a.Clear), storeKeep+boolean(a.Discard)
		}
		p.native.depth = &p.nativeDepth
	}
	return d.failed == nil
}

// replay encodes one command. Arguments beyond those that a function takes are ignored by every calling convention.
func (p *RenderPass) replay(pass uintptr, c *command) {
	d, a := p.device, &c.args
	if c.resource != nil && !d.use(c.resource) {
		return
	}
	if c.draw {
		d.counters.Draws++
	}
	switch c.op {
	case opPlain:
		d.call(c.proc, pass, uintptr(a[0]), uintptr(a[1]), uintptr(a[2]), uintptr(a[3]), uintptr(a[4]))
	case opResource:
		d.call(c.proc, pass, c.resource.handle, uintptr(a[0]), uintptr(a[1]), uintptr(a[2]))
	case opGroup:
		d.setGroup(wgpu.RenderPassEncoderSetBindGroup, pass, a[0], c.group, p.uniforms[a[1]:][:a[2]])
	}
}
