package gpu

import "slices"

// maxDraws is the most in one of the back end's passes. The software adapter holds 30 KB for each draw until its pass ends.
const maxDraws = 2048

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
	state    []*command        // the latest of each kind that sets state, while the pass is being encoded
	segment  []ColorAttachment // colors, as one segment loads and stores them
	err      error
}

type opcode int

const (
	opPipeline opcode = iota
	opGroup
	opIndices
	opScissor
	opDraw // this and the rest are draws
	opDrawIndexed
	opDrawIndirect
	opDrawIndexedIndirect
)

type command struct {
	op       opcode
	resource *resource
	group    *Group
	args     [5]int
}

// BeginPass starts a render pass.
func (d *Device) BeginPass(label string, depth DepthAttachment, colors ...ColorAttachment) *RenderPass {
	d.mu.Lock()
	defer d.mu.Unlock()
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
	p.add(command{op: opPipeline, resource: &pipeline.resource})
}

// SetGroup binds @group(index) for the draws that follow. Uniforms are as in a Bind.
func (p *RenderPass) SetGroup(index int, g *Group, uniforms []byte) {
	if g == nil {
		p.err = errNil
		return
	}
	p.add(command{op: opGroup, group: g, args: [5]int{index, len(p.uniforms), len(uniforms)}})
	p.uniforms = append(p.uniforms, uniforms...)
}

// SetIndices binds a buffer of 32-bit indices.
func (p *RenderPass) SetIndices(b *Buffer) {
	p.addBuffer(command{op: opIndices}, b)
}

// SetScissor confines drawing to a rectangle of pixels.
func (p *RenderPass) SetScissor(x, y, width, height int) {
	p.add(command{op: opScissor, args: [5]int{x, y, width, height}})
}

// Draw draws instances of consecutive vertices.
func (p *RenderPass) Draw(vertices, instances, firstVertex, firstInstance int) {
	p.add(command{op: opDraw, args: [5]int{vertices, instances, firstVertex, firstInstance}})
}

// DrawIndexed draws instances of indexed vertices.
func (p *RenderPass) DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int) {
	p.add(command{op: opDrawIndexed, args: [5]int{indices, instances, firstIndex, baseVertex, firstInstance}})
}

// DrawIndirect is Draw with its four 32-bit arguments read from a buffer.
func (p *RenderPass) DrawIndirect(args *Buffer, offset int) {
	p.addBuffer(command{op: opDrawIndirect, args: [5]int{offset}}, args)
}

// DrawIndexedIndirect is DrawIndexed with its five 32-bit arguments read from a buffer.
func (p *RenderPass) DrawIndexedIndirect(args *Buffer, offset int) {
	p.addBuffer(command{op: opDrawIndexedIndirect, args: [5]int{offset}}, args)
}

// End appends the pass to the device's recording. The RenderPass must not be used again.
func (p *RenderPass) End() {
	d := p.device
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range p.commands {
		if c := &p.commands[i]; c.op == opPipeline {
			d.awaitIfPreparing(c.resource)
		}
	}
	d.fail(p.err)
	for start, first := 0, true; (first || start < len(p.commands)) && d.failed == nil; first = false {
		start = p.encodeSegment(start)
	}
	clear(p.segment)
	clear(p.state)
	clear(p.commands)
	clear(p.colors)
	*p = RenderPass{colors: p.colors[:0], commands: p.commands[:0], uniforms: p.uniforms[:0], state: p.state[:0], segment: p.segment[:0]}
	d.passes = append(d.passes, p)
}

// encodeSegment encodes as many commands from start as one of the back end's passes can hold, and returns the next.
// A later segment loads what the one before has stored, and sets the same state again.
func (p *RenderPass) encodeSegment(start int) (end int) {
	d, room, draws := p.device, 0, 0
	for _, c := range p.state {
		room += c.room()
	}
	for end = start; end < len(p.commands) && draws < maxDraws && room+p.commands[end].room() <= arenaSize; end++ {
		if room += p.commands[end].room(); p.commands[end].op >= opDraw {
			draws++
		}
	}
	first, last, depth := start == 0, end == len(p.commands), p.depth
	depth.Clear, depth.Discard = depth.Clear && first, depth.Discard && last
	p.segment = p.segment[:0]
	for _, a := range p.colors {
		a.Clear, a.Discard = a.Clear && first, a.Discard && last
		p.segment = append(p.segment, a)
	}
	times := d.stamp(p.label)
	if !d.beginTransfer(room) || !p.useAttachments() {
		return len(p.commands)
	}
	d.backend.BeginRender(p.label, p.segment, depth, times)
	for i := 0; i < len(p.state) && d.failed == nil; i++ {
		p.replay(p.state[i])
	}
	for i := start; i < end && d.failed == nil; i++ {
		if p.replay(&p.commands[i]); !last {
			p.remember(&p.commands[i])
		}
	}
	d.backend.EndPass()
	return end
}

// room returns the bytes of the arena that a command takes.
func (c *command) room() int {
	if c.group == nil {
		return 0
	}
	return c.group.layout.room
}

// remember keeps a command if it sets state, in place of the one that it supersedes.
func (p *RenderPass) remember(c *command) {
	if c.op < opDraw {
		p.state = slices.DeleteFunc(p.state, func(old *command) bool { return old.op == c.op && (c.op != opGroup || old.args[0] == c.args[0]) })
		p.state = append(p.state, c)
	}
}

// useAttachments reports whether the attachments are usable.
func (p *RenderPass) useAttachments() bool {
	d := p.device
	for _, a := range p.colors {
		if a.Texture == nil {
			d.fail(errNil)
		} else if d.useTexture(a.Texture) && a.Resolve != nil {
			d.useTexture(a.Resolve)
		}
	}
	if p.depth.Texture != nil {
		d.useTexture(p.depth.Texture)
	}
	return d.failed == nil
}

// replay encodes one command.
func (p *RenderPass) replay(c *command) {
	d, a := p.device, &c.args
	if c.resource != nil && !d.use(c.resource) {
		return
	}
	if c.op >= opDraw {
		d.counters.Draws++
	}
	switch c.op {
	case opPipeline:
		d.backend.SetPipeline(c.resource.handle)
	case opGroup:
		d.setGroup(a[0], c.group, p.uniforms[a[1]:][:a[2]])
	case opIndices:
		d.backend.SetIndices(c.resource.handle)
	case opScissor:
		d.backend.SetScissor(a[0], a[1], a[2], a[3])
	case opDraw:
		d.backend.Draw(a[0], a[1], a[2], a[3])
	case opDrawIndexed:
		d.backend.DrawIndexed(a[0], a[1], a[2], a[3], a[4])
	case opDrawIndirect:
		d.backend.DrawIndirect(c.resource.handle, a[0])
	case opDrawIndexedIndirect:
		d.backend.DrawIndexedIndirect(c.resource.handle, a[0])
	}
}
