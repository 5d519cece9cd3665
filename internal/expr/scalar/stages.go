package scalar

import (
	"fmt"
	"slices"
	"strings"
)

// stages cuts the loop's operations after each use of its first Large one. It returns nil if there is none.
func (p *Program) stages() (stages [][]Reg) {
	first := slices.IndexFunc(p.loop, func(r Reg) bool { return p.at(r).op != nil && p.at(r).op.Large })
	if first < 0 {
		return nil
	}
	var stage []Reg
	for _, r := range p.loop {
		if op := p.at(r).op; op != nil {
			if stage = append(stage, r); op == p.at(p.loop[first]).op {
				stages, stage = append(stages, stage), nil
			}
		}
	}
	return append(stages, stage)
}

// writeStages writes a WGSL loop that runs one stage on each pass, and then makes the call that ends it.
// Only the registers that outlive their stage become variables.
func (p *Program) writeStages(w *strings.Builder, stages [][]Reg, table func(*instruction) string) {
	lastUse, large := p.lastUses(), p.at(stages[0][len(stages[0])-1])
	var cases strings.Builder
	for n, stage := range stages {
		for i, r := range stage {
			in, end := p.at(r), stage[len(stage)-1]
			kept := slices.Max(lastUse[r:r+Reg(in.op.results())]) > end || r == end
			if kept {
				fmt.Fprintf(w, "    var %s: %s;\n", p.name(r), typeOf(in))
			}
			switch {
			case i == len(stage)-1 && n < len(stages)-1:
				for k, arg := range in.operands() {
					fmt.Fprintf(&cases, "    expr_argument%d = %s;\n", k, p.operand(arg))
				}
				fmt.Fprintf(&cases, "    expr_table = %s;\n    }\n    case %d: {\n    %s = expr_result;\n", table(in), n+1, p.name(r))
			case kept:
				fmt.Fprintf(&cases, "    %s = %s;\n", p.name(r), p.call(in, table))
			default:
				fmt.Fprintf(&cases, "    let %s = %s;\n", p.name(r), p.call(in, table))
			}
		}
	}
	call := spell(large, func(i int) string {
		fmt.Fprintf(w, "    var expr_argument%d: f32;\n", i)
		return fmt.Sprint("expr_argument", i)
	})
	fmt.Fprintf(w, stagesWGSL, &cases, len(stages)-1, strings.ReplaceAll(call, "$T", "expr_table"))
}

const stagesWGSL = `    var expr_table: u32;
    var expr_result: vec4f;
    for (var expr_stage = 0; ; expr_stage++) {
    switch expr_stage {
    default: {
%s    }
    }
    if expr_stage == %d { break; }
    expr_result = %s;
    }
`

func typeOf(in *instruction) string {
	element := [...]string{Float: "f32", Int: "i32"}[in.kind]
	if n := in.op.results(); n > 1 {
		return fmt.Sprintf("vec%d<%s>", n, element)
	}
	return element
}
