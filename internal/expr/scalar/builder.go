package scalar

import (
	"math"
	"slices"
)

// A Reg is one number of a program, assigned once. The zero Reg is none.
type Reg int32

// source is where a register's number comes from.
type source uint8

const (
	fromOp        source = iota // op, applied to args; further results are in the registers that follow
	fromPrevious                // result number part of the operation that many registers back
	fromConstant                // bits
	fromParameter               // the parameter numbered index
	fromInput                   // component part of the input numbered index
	fromIndex                   // the element's number
	fromCount                   // the number of elements
)

// An instruction is also the key that finds its duplicates.
type instruction struct {
	op      *Op
	args    [MaxArgs]Reg
	table   int32 // counted from 1
	index   int32
	bits    uint32
	part    uint8
	source  source
	kind    Kind
	varying bool // differs from element to element
}

func (in *instruction) operands() []Reg {
	if n := slices.Index(in.args[:], 0); n >= 0 {
		return in.args[:n]
	}
	return in.args[:]
}

// A Builder gathers instructions, computing at once those that have only constant arguments, and
// returning the earlier register for one that it has seen before. The zero Builder is ready to use.
type Builder struct {
	// Eager makes parameters and tables count as constants, for a result that is wanted only once.
	Eager bool

	code       []instruction // by Reg − 1
	seen       map[instruction]Reg
	parameters []uint32
	tables     []Table
}

// Len returns the number of registers so far.
func (b *Builder) Len() int { return len(b.code) }

func (b *Builder) add(in instruction) Reg {
	if r := b.find(&in); r != 0 {
		return r
	}
	if b.code == nil {
		b.code = make([]instruction, 0, 4)
	}
	b.code = append(b.code, in)
	r := Reg(len(b.code))
	if b.seen != nil {
		b.seen[in] = r
	}
	if in.op != nil {
		for part := 1; part < in.op.results(); part++ {
			b.code = append(b.code, instruction{source: fromPrevious, part: uint8(part), args: [MaxArgs]Reg{r}, kind: in.kind, varying: in.varying})
		}
	}
	return r
}

// find returns the register of an equal instruction, or 0. Most builders fold one operation, and are too short to be worth a map.
func (b *Builder) find(in *instruction) Reg {
	const mostSearched = 16
	if len(b.code) <= mostSearched {
		return Reg(slices.Index(b.code, *in) + 1)
	}
	if b.seen == nil {
		b.seen = map[instruction]Reg{}
		for i, old := range b.code {
			b.seen[old] = Reg(i + 1)
		}
	}
	return b.seen[*in]
}

// Constant returns a number that is part of the program.
func (b *Builder) Constant(kind Kind, bits uint32) Reg {
	return b.add(instruction{source: fromConstant, kind: kind, bits: bits})
}

// Int returns a constant.
func (b *Builder) Int(n int32) Reg { return b.Constant(Int, uint32(n)) }

// Known returns the bits of a constant.
func (b *Builder) Known(r Reg) (bits uint32, ok bool) {
	return b.code[r-1].bits, b.code[r-1].source == fromConstant
}

// Kind returns a register's type.
func (b *Builder) Kind(r Reg) Kind { return b.code[r-1].kind }

// Parameter returns a number that is the same for all elements, but is no part of the program's key or its WGSL.
// Parameters are numbered from 0 in the order of the calls.
func (b *Builder) Parameter(kind Kind, bits uint32) Reg {
	if b.Eager {
		return b.Constant(kind, bits)
	}
	b.parameters = append(b.parameters, bits)
	return b.add(instruction{source: fromParameter, kind: kind, index: int32(len(b.parameters) - 1)})
}

// Parameters returns how many parameters there are so far.
func (b *Builder) Parameters() int { return len(b.parameters) }

// Input returns one component of a per-element input.
func (b *Builder) Input(kind Kind, input, part int) Reg {
	return b.add(instruction{source: fromInput, kind: kind, index: int32(input), part: uint8(part), varying: true})
}

// Index returns the element's number.
func (b *Builder) Index() Reg { return b.add(instruction{source: fromIndex, kind: Int, varying: true}) }

// Count returns the number of elements, which on a GPU is not known ahead.
func (b *Builder) Count() Reg { return b.add(instruction{source: fromCount, kind: Int, varying: true}) }

// A TableRef names a table of one Builder. The zero TableRef is none.
type TableRef int32

// Table adds a table.
func (b *Builder) Table(t Table) TableRef {
	b.tables = append(b.tables, t)
	return TableRef(len(b.tables))
}

// Do applies an operation that has one result and no table.
func (b *Builder) Do(op *Op, args ...Reg) Reg { return b.DoAll(op, 0, args...)[0] }

// DoAll applies any operation, and returns its results followed by zeros.
func (b *Builder) DoAll(op *Op, table TableRef, args ...Reg) (results [4]Reg) {
	if same := b.identity(op, args); same != 0 {
		return [4]Reg{same}
	}
	in := instruction{op: op, kind: op.Result, table: int32(table)}
	copy(in.args[:], args)
	constant := table == 0 || b.Eager
	for _, arg := range args {
		constant = constant && b.code[arg-1].source == fromConstant
		in.varying = in.varying || b.code[arg-1].varying
	}
	if constant {
		return b.fold(in)
	}
	first := b.add(in)
	for i := range op.results() {
		results[i] = first + Reg(i)
	}
	return results
}

// identity returns the argument that an operation would give back unchanged, if there is one.
func (b *Builder) identity(op *Op, args []Reg) Reg {
	is := func(arg int, want uint32) bool {
		bits, ok := b.Known(args[arg])
		return ok && bits == want
	}
	const one = 0x3f800000
	switch op {
	case Mul, Div:
		if is(1, one) {
			return args[0]
		} else if op == Mul && is(0, one) {
			return args[1]
		}
	case Sub:
		if is(1, 0) {
			return args[0]
		}
	case Select, SelectInt:
		if args[0] == args[1] || is(2, 0) {
			return args[0]
		} else if is(2, 1) {
			return args[1]
		}
	}
	return 0
}

func (b *Builder) fold(in instruction) (results [4]Reg) {
	var room struct {
		Frame
		in  [MaxArgs]float32
		out [len(Frame{}.Out)]float32
	}
	for i, arg := range in.operands() {
		room.in[i] = math.Float32frombits(b.code[arg-1].bits)
		room.In[i] = room.in[i : i+1]
	}
	for i := range room.out {
		room.Out[i] = room.out[i : i+1]
	}
	if in.table != 0 {
		room.Table = b.tables[in.table-1]
	}
	in.op.Loop(&room.Frame)
	for i := range in.op.results() {
		results[i] = b.Constant(in.kind, math.Float32bits(room.out[i]))
	}
	return results
}
