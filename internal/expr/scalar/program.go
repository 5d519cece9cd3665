package scalar

import (
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
)

// A Program is a finished instruction list, with its parameters and tables. It is immutable.
type Program struct {
	// Key is equal for programs that differ only in the contents of their parameters and tables.
	Key digest.Key

	code       []instruction
	outputs    [][]Reg
	parameters []uint32
	tables     []Table

	hoisted []Reg   // what is the same for all elements, in order
	loop    []Reg   // the rest, in order
	shared  []Reg   // the hoisted registers that the loop or an output reads
	uniform []Reg   // those of them that are not constants
	looked  []int32 // the tables that the loop reads
	slot    []int32 // by Reg: which chunk of memory holds it in the loop
	slots   int

	// The loop, as a Machine runs it.
	loads  []load
	steps  []step
	passed []int32 // the slots of the inputs that are also outputs
}

func (p *Program) at(r Reg) *instruction { return &p.code[r-1] }

// Finish returns the program that computes the outputs, each of one to four registers. It ends the use of b.
func (b *Builder) Finish(outputs [][]Reg) *Program {
	p := &Program{code: b.code, outputs: outputs, parameters: b.parameters, tables: b.tables}
	lastUse := p.lastUses()
	for r := Reg(1); int(r) <= len(p.code); r++ {
		switch in := p.at(r); {
		case lastUse[r] == 0 || in.source == fromPrevious:
		case in.varying:
			p.loop = append(p.loop, r)
			if in.table != 0 && !slices.Contains(p.looked, in.table) {
				p.looked = append(p.looked, in.table)
			}
		default:
			p.hoisted = append(p.hoisted, r)
		}
	}
	p.share()
	p.link(lastUse)
	p.Key = p.key()
	return p
}

// lastUses returns, for each register, the last instruction that reads it: 0 if the outputs do not need it,
// and one past the end for an output.
func (p *Program) lastUses() []Reg {
	last := make([]Reg, len(p.code)+1)
	for _, output := range p.outputs {
		for _, r := range output {
			last[r] = Reg(len(last))
		}
	}
	for r := Reg(len(p.code)); r > 0; r-- {
		if last[r] != 0 {
			for _, arg := range p.at(r).operands() {
				last[arg] = max(last[arg], r)
			}
		}
	}
	return last
}

func (p *Program) key() digest.Key {
	var b digest.Builder
	for _, r := range slices.Concat(p.hoisted, p.loop) {
		in := p.at(r)
		b = append(b.Uint(uint64(r)), byte(in.source), byte(in.kind), in.part)
		b = b.Uint(uint64(in.table)).Uint(uint64(in.index)).Uint(uint64(in.bits))
		if in.op != nil {
			b = b.Text(in.op.Name)
		}
		for _, arg := range in.args {
			b = b.Uint(uint64(arg))
		}
	}
	for _, output := range p.outputs {
		b = b.Uint(0).Uint(uint64(len(output)))
		for _, r := range output {
			b = b.Uint(uint64(r))
		}
	}
	return b.Sum()
}

// Cost returns about how many nanoseconds an element takes on one core.
func (p *Program) Cost() (total float64) {
	const plain, lookup, usualRounds = 0.3, 4, 4
	for _, r := range p.loop {
		switch in := p.at(r); {
		case in.table != 0:
			total += lookup
		case in.op == nil || in.op.Cost == 0:
			total += plain
		case in.op.Rounds == 0:
			total += in.op.Cost
		case p.at(in.args[in.op.Rounds]).source == fromConstant:
			total += in.op.Cost * float64(int32(p.at(in.args[in.op.Rounds]).bits))
		default:
			total += in.op.Cost * usualRounds
		}
	}
	return total
}
