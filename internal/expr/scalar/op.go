// Package scalar is the instruction list beneath expressions: operations on single 32-bit numbers, a builder that
// folds and deduplicates them, a machine that runs them over chunks of elements, and their translation to WGSL.
//
// Every operation rounds its result to 32 bits, and no two are fused, so the CPU's results are the same on every processor.
package scalar

import "unsafe"

// Kind is the type of a register. A truth value is an Int that is 0 or 1.
type Kind uint8

// The kinds.
const (
	Float Kind = iota
	Int
)

// An Op is one operation, with its form on each back end.
type Op struct {
	Name    string
	Result  Kind
	Results int // how many numbers it gives; 0 means 1

	// Loop computes the operation for every element of a frame.
	Loop func(f *Frame)
	// WGSL is an expression in which $0, $1, … stand for the arguments, and $T for where the table starts.
	// Several results are one vector.
	WGSL string
	// Helper is the module-scope WGSL that the expression needs. In it, expr_tables stands for the tables' buffer.
	Helper string

	// Large marks an operation of floats, with a table and four results, whose WGSL takes long to compile. Shader compilers
	// inline every call, so a program calls it from one place.
	Large bool

	// Cost is about how many nanoseconds an element takes on one core. 0 means plain arithmetic.
	Cost float64
	// Rounds, unless it is 0, is the argument that multiplies Cost, such as a number of octaves.
	Rounds int

	vector vectorKernel   // Loop in this processor's vector instructions, if there is such a form
	mend   func(f *Frame) // if set, corrects the results that vector gets wrong
}

// A vectorKernel computes n elements, a positive multiple of vectorStep, to the same bits as its operation's Loop.
// Each argument moves on by its step, in bytes, after every vectorStep elements.
type vectorKernel func(out, a, b, c *float32, n, aStep, bStep, cStep int)

func (op *Op) results() int { return max(op.Results, 1) }

// MaxArgs is the most numbers that an operation takes.
const MaxArgs = 12

// A Frame holds the operands of one operation for a chunk of elements. They all have one length, and no result
// overlaps an argument. Integers are held by their bits.
type Frame struct {
	Out     [4][]float32
	In      [MaxArgs][]float32
	Uniform [MaxArgs]bool // set for an argument that is known to hold one value throughout
	Table   Table
}

// A Table is data that an operation looks things up in.
type Table interface {
	// AppendWords adds the table as the operation's WGSL reads it.
	AppendWords(words []uint32) []uint32
	// WordCount returns how many words that adds.
	WordCount() int
}

type word interface{ ~float32 | ~int32 | ~uint32 }

// Cast views numbers as another type with the same bits.
func Cast[To, From word](s []From) []To {
	return *(*[]To)(unsafe.Pointer(&s)) //nolint:gosec // The element types have one size and alignment.
}

// each1, each2 and each3 are small enough to inline together with their function, which leaves a plain loop.
func each1[D, A word](d []D, a []A, f func(A) D) {
	a = a[:len(d)]
	for i := range d {
		d[i] = f(a[i])
	}
}

func each2[D, A word](d []D, a, b []A, f func(a, b A) D) {
	a, b = a[:len(d)], b[:len(d)]
	for i := range d {
		d[i] = f(a[i], b[i])
	}
}

func each3[D word](d, a, b, c []D, f func(a, b, c D) D) {
	a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
	for i := range d {
		d[i] = f(a[i], b[i], c[i])
	}
}

func (f *Frame) ints(arg int) []int32 { return Cast[int32](f.In[arg]) }

func (f *Frame) intOut() []int32 { return Cast[int32](f.Out[0]) }

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
