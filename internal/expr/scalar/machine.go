package scalar

import (
	"math"
	"slices"
	"unsafe"
)

const (
	// longestChunk keeps a dozen busy registers within a 32 KiB first-level cache.
	longestChunk = 512
	// mostWords bounds a machine's memory: a program with very many registers gets shorter chunks.
	mostWords = 1 << 20
	// slotGap, one cache line, keeps slots from lying a multiple of 4 KiB apart, where loads wait on unrelated stores.
	slotGap = 16
	// vectorStep is how many elements a vector kernel takes at a time, which is one cache line.
	vectorStep  = 16
	vectorBytes = 4 * vectorStep
)

// A View is where one input or output lies in memory: component c of element i is Parts[c][i*Stride].
// Integers are held by their bits. An input with a Stride of 0 has one value for all the elements, and is the quickest to read.
type View struct {
	Parts  [4][]float32
	Stride int
}

// From returns the view whose element 0 is v's element i.
func (v View) From(i int) View {
	for c, part := range v.Parts {
		v.Parts[c] = part[min(i*v.Stride, len(part)):]
	}
	return v
}

// A Machine runs a Program on one goroutine. The zero Machine is ready for Load.
type Machine struct {
	// Parameters are the program's, by their bits. A change takes effect at the next Prepare.
	Parameters []uint32

	program *Program
	count   int32
	once    []float32 // by Reg: the hoisted values
	memory  []float32 // the slots' own chunks
	slots   []slot
	chunk   int
	shared  bool // the shared slots hold the hoisted values
	frame   Frame
}

// A slot holds one register's values for a chunk of elements.
//
// A vector kernel reads only the first vectorStep values of a uniform slot, again and again, so that uniforms take
// little room in the cache. The rest of such a slot is filled when something else needs it.
type slot struct {
	values []float32 // the slot's own chunk, or the part of an input that replaces it
	step   int       // bytes from one vector to the next, which is 0 for a uniform slot
	filled int       // how many values of a uniform slot are set
}

// whole returns n values.
func (s *slot) whole(n int) []float32 {
	if s.step == 0 && s.filled < n {
		fill(s.values[:n], s.values[0])
		s.filled = n
	}
	return s.values[:n]
}

// Load makes p the machine's program, keeping the machine's memory. Prepare must follow.
func (m *Machine) Load(p *Program) {
	m.program = p
	m.Parameters = append(m.Parameters[:0], p.parameters...)
	m.once = resize(m.once, len(p.code)+1)
	m.slots = resize(m.slots, p.slots)
	m.chunk = 0
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Prepare does the work that is the same for all elements, of which there are count.
func (m *Machine) Prepare(count int) {
	p, f := m.program, &m.frame
	m.count, m.shared = int32(count), false
	for _, r := range p.hoisted {
		switch in := p.at(r); in.source {
		case fromConstant:
			m.once[r] = math.Float32frombits(in.bits)
		case fromParameter:
			m.once[r] = math.Float32frombits(m.Parameters[in.index])
		default:
			for i, arg := range in.operands() {
				f.In[i] = m.once[arg : arg+1]
			}
			for i := range Reg(in.op.results()) {
				f.Out[i] = m.once[r+i : r+i+1]
			}
			m.apply(in)
		}
	}
}

func (m *Machine) apply(in *instruction) {
	if in.table != 0 {
		m.frame.Table = m.program.tables[in.table-1]
	}
	in.op.Loop(&m.frame)
}

// Run computes the elements from start up to end. An output may be the same memory as an input.
// An output with no parts is not written.
func (m *Machine) Run(start, end int, inputs, outputs []View) {
	if end <= start {
		return
	}
	p := m.program
	m.reserve(end - start)
	for ; start < end; start += m.chunk {
		n := min(m.chunk, end-start)
		m.runChunk(start, n, inputs)
		// An input that is also an output must be copied before any store can overwrite it.
		for _, i := range p.passed {
			if s := &m.slots[i]; s.step != 0 {
				own := m.own(i)
				copy(own, s.values[:n])
				s.values = own
			}
		}
		for i, output := range p.outputs {
			m.store(&outputs[i], start, n, output)
		}
	}
}

// Lend computes the first n elements, and points the outputs at where they lie until the machine's next call.
// It does nothing, and reports false, if they are more than it holds at once.
func (m *Machine) Lend(n int, inputs, outputs []View) bool {
	if m.reserve(n); n == 0 || n > m.chunk {
		return false
	}
	m.runChunk(0, n, inputs)
	for i, output := range m.program.outputs {
		outputs[i].Stride = 1
		for part, r := range output {
			outputs[i].Parts[part] = m.slots[m.program.slot[r]].whole(n)
		}
	}
	return true
}

// reserve lays out the slots for a run of n elements, and fills the shared ones.
func (m *Machine) reserve(n int) {
	p := m.program
	n = min(n, longestChunk, max(mostWords/max(p.slots, 1)&^(vectorStep-1), vectorStep))
	if n > m.chunk {
		m.chunk, m.shared = min(padded(max(n, 2*m.chunk)), longestChunk), false
		m.memory = resize(m.memory, p.slots*(m.chunk+slotGap))
		for i := range m.slots {
			m.slots[i] = slot{values: m.own(int32(i)), step: vectorBytes}
		}
	}
	if !m.shared {
		for i, r := range p.shared {
			m.broadcast(int32(i), m.once[r])
		}
		m.shared = true
	}
}

// padded rounds a number of elements up to whole vectors.
func padded(n int) int { return (n + vectorStep - 1) &^ (vectorStep - 1) }

func (m *Machine) own(i int32) []float32 { return m.memory[int(i)*(m.chunk+slotGap):][:m.chunk] }

// broadcast makes a slot uniform.
func (m *Machine) broadcast(i int32, x float32) {
	if s := &m.slots[i]; s.step != 0 || math.Float32bits(s.values[0]) != math.Float32bits(x) {
		*s = slot{values: m.own(i), filled: vectorStep}
		for k := range s.values[:vectorStep] {
			s.values[k] = x
		}
	}
}

// claim returns the start of a slot's own chunk, for writing.
func (m *Machine) claim(i int32, n int) []float32 {
	m.slots[i] = slot{values: m.own(i), step: vectorBytes}
	return m.slots[i].values[:n]
}

// runChunk computes n elements. The vector kernels run on to the end of the last vector, and nothing uses those further results.
func (m *Machine) runChunk(start, n int, inputs []View) {
	m.load(start, n, inputs)
	slots, steps, whole := m.slots, m.program.steps, padded(n)
	for i := range steps {
		s := &steps[i]
		if s.vector == nil {
			m.aim(s, n)
			m.apply(s.in)
			continue
		}
		a, b, c := &slots[s.args[0]], &slots[s.args[1]], &slots[s.args[2]]
		s.vector(slots[s.out].first(), a.first(), b.first(), c.first(), whole, a.step, b.step, c.step)
		if s.mend != nil {
			m.aim(s, n)
			s.mend(&m.frame)
		}
	}
}

func (s *slot) first() *float32 { return unsafe.SliceData(s.values) }

// load fills the slots of the registers that no operation computes.
func (m *Machine) load(start, n int, inputs []View) {
	for _, l := range m.program.loads {
		switch l.source {
		case fromIndex:
			indices := Cast[int32](m.claim(l.slot, n))
			for i := range indices {
				indices[i] = int32(start + i)
			}
		case fromCount:
			m.broadcast(l.slot, math.Float32frombits(uint32(m.count)))
		default:
			view := &inputs[l.input]
			switch from := view.Parts[l.part][start*view.Stride:]; {
			case view.Stride == 0:
				m.broadcast(l.slot, from[0])
			case view.Stride > 1:
				loadStrided(m.claim(l.slot, n), from, view.Stride)
			case len(from) >= padded(n):
				s := &m.slots[l.slot]
				s.values, s.step = from, vectorBytes
			default:
				copy(m.claim(l.slot, n), from[:n])
			}
		}
	}
}

// aim points the frame at a step's arguments and results.
func (m *Machine) aim(s *step, n int) {
	p, f := m.program, &m.frame
	for i, arg := range s.in.operands() {
		from := &m.slots[p.slot[arg]]
		f.In[i], f.Uniform[i] = from.whole(n), from.step == 0
	}
	for i := range Reg(s.in.op.results()) {
		f.Out[i] = m.slots[p.slot[s.reg+i]].values[:n]
	}
}

func (m *Machine) store(view *View, start, n int, regs []Reg) {
	for part, r := range regs {
		if view.Parts[part] == nil {
			continue
		}
		to, from := view.Parts[part][start*view.Stride:], m.slots[m.program.slot[r]].whole(n)
		if view.Stride == 1 {
			copy(to[:n], from)
		} else {
			storeStrided(to, from, view.Stride)
		}
	}
}

func loadStrided(to, from []float32, stride int) {
	for i, j := 0, 0; i < len(to); i, j = i+1, j+stride {
		to[i] = from[j]
	}
}

func storeStrided(to, from []float32, stride int) {
	for i, j := 0, 0; i < len(from); i, j = i+1, j+stride {
		to[j] = from[i]
	}
}

func fill(s []float32, x float32) {
	s[0] = x
	for done := 1; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
