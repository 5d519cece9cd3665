package scalar

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected results come from computing each operation at once, over whole arrays that are never reused.
func TestRandomProgramsEqualTheirOperationsOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var m Machine
	for trial := range 300 {
		var (
			b               Builder
			regs            []Reg
			inputs, outputs []View
			results         [][]Reg
		)
		n, values := 1+random.IntN(1200), map[Reg][]float32{}
		for i := range 4 {
			view := View{Stride: random.IntN(3)}
			for range 1 + (n-1)*view.Stride {
				view.Parts[0] = append(view.Parts[0], random.Float32())
			}
			r := b.Input(Float, i, 0)
			for k := range n {
				values[r] = append(values[r], view.Parts[0][k*view.Stride])
			}
			regs, inputs = append(regs, r), append(inputs, view)
		}
		half := b.Parameter(Float, 0x3f000000)
		regs, values[half] = append(regs, half), slices.Repeat([]float32{0.5}, n)
		for range 14 {
			op, x, y := []*Op{Add, Sub, Mul, Mul, Min, Atan2}[random.IntN(6)], regs[random.IntN(len(regs))], regs[len(regs)-1-random.IntN(3)]
			f := Frame{Out: [4][]float32{make([]float32, n)}, In: [MaxArgs][]float32{values[x], values[y]}}
			op.Loop(&f)
			regs = append(regs, b.Do(op, x, y))
			values[regs[len(regs)-1]] = f.Out[0]
		}
		for _, r := range []Reg{regs[len(regs)-1], regs[random.IntN(len(regs))], regs[random.IntN(5)]} {
			results, outputs = append(results, []Reg{r}), append(outputs, View{Parts: [4][]float32{make([]float32, n)}, Stride: 1})
		}
		if inputs[0].Stride == 1 {
			outputs[0] = inputs[0]
		}
		m.Load(b.Finish(results))
		m.Prepare(n)
		m.Run(0, n, inputs, outputs)
		for i, output := range outputs {
			if !slices.Equal(output.Parts[0], values[results[i][0]]) {
				t.Fatalf("output %d of program %d differs", i, trial)
			}
		}
	}
}
