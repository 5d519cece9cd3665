package scalar

// A load is an instruction of the loop that is not an operation.
type load struct {
	slot, input int32
	part        uint8
	source      source
}

// A step is an operation of the loop. For one with a vector kernel, it holds all that a Machine needs.
type step struct {
	vector vectorKernel
	mend   func(f *Frame)
	in     *instruction
	reg    Reg
	out    int32    // its slot
	args   [3]int32 // their slots
}

// These do a multiplication and the sum or difference that uses it in one pass over a chunk. The product is still rounded.
var (
	addProduct = &Op{Name: "addProduct", Loop: func(f *Frame) {
		each3(f.Out[0], f.In[0], f.In[1], f.In[2], func(a, b, c float32) float32 { return c + float32(a*b) })
	}}
	subProduct = &Op{Name: "subProduct", Loop: func(f *Frame) {
		each3(f.Out[0], f.In[0], f.In[1], f.In[2], func(a, b, c float32) float32 { return c - float32(a*b) })
	}}
)

// share lists the hoisted registers that the loop or an output reads, and gives them the first slots.
func (p *Program) share() {
	p.slot = make([]int32, len(p.code)+1)
	isShared := make([]bool, len(p.slot))
	share := func(regs []Reg) {
		for _, r := range regs {
			if !p.at(r).varying && !isShared[r] {
				isShared[r], p.slot[r] = true, int32(len(p.shared))
				p.shared = append(p.shared, r)
				if p.at(r).source != fromConstant {
					p.uniform = append(p.uniform, r)
				}
			}
		}
	}
	for _, r := range p.loop {
		share(p.at(r).operands())
	}
	for _, output := range p.outputs {
		share(output)
	}
	p.slots = len(p.shared)
}

// link lists the loop's loads and steps. Each load has a slot for good, and each step's results have theirs until their last use.
func (p *Program) link(lastUse []Reg) {
	merged := p.mergeProducts(lastUse)
	p.steps = make([]step, 0, len(p.loop))
	var free []int32
	held := make([]bool, len(p.slot))
	release := func(r, now Reg) {
		if lastUse[r] < now && held[r] {
			held[r], free = false, append(free, p.slot[r])
		}
	}
	for _, r := range p.loop {
		in := merged[r]
		if in == nil {
			continue
		}
		if in.op == nil {
			p.slot[r] = int32(p.slots)
			p.slots++
			p.loads = append(p.loads, load{p.slot[r], in.index, in.part, in.source})
			if in.source == fromInput && int(lastUse[r]) == len(lastUse) {
				p.passed = append(p.passed, p.slot[r])
			}
			continue
		}
		end := r + Reg(in.op.results())
		for result := r; result < end; result++ {
			if held[result] = true; len(free) > 0 {
				p.slot[result], free = free[len(free)-1], free[:len(free)-1]
			} else {
				p.slot[result] = int32(p.slots)
				p.slots++
			}
		}
		p.steps = append(p.steps, step{in.op.vector, in.op.mend, in, r, p.slot[r], [...]int32{p.slot[in.args[0]], p.slot[in.args[1]], p.slot[in.args[2]]}})
		for result := r; result < end; result++ {
			release(result, end)
		}
		for _, arg := range in.operands() {
			release(arg, end)
		}
	}
}

// mergeProducts returns the loop's instructions by Reg. A product that only one sum or difference reads becomes a part of that,
// and is nil. Its factors' last uses move accordingly.
func (p *Program) mergeProducts(lastUse []Reg) []*instruction {
	merged, readers := make([]*instruction, len(lastUse)), make([]int32, len(lastUse))
	for _, r := range p.loop {
		merged[r] = p.at(r)
		for _, arg := range p.at(r).operands() {
			readers[arg]++
		}
	}
	for _, r := range p.loop {
		in := p.at(r)
		mergeable := func(arg Reg) bool {
			return merged[arg] != nil && merged[arg].op == Mul && readers[arg] == 1 && lastUse[arg] == r
		}
		op, other, product := addProduct, in.args[0], in.args[1]
		switch {
		case in.op == Sub && mergeable(product):
			op = subProduct
		case in.op == Add && mergeable(product):
		case in.op == Add && mergeable(other):
			other, product = product, other
		default:
			continue
		}
		a, b := merged[product].args[0], merged[product].args[1]
		merged[r], merged[product] = &instruction{op: op, args: [MaxArgs]Reg{a, b, other}}, nil
		lastUse[a], lastUse[b] = max(lastUse[a], r), max(lastUse[b], r)
	}
	return merged
}
