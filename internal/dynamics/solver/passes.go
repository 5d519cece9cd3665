package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
)

// mostPasses bounds the passes of one step, so that a slip in a count cannot hang the host.
const mostPasses = 100_000

// A schedule is what one substep runs.
type schedule struct {
	functions []function // the cases of the kernel's switch
	lines     []loop
	born      int // the function that sets up new points, or −1
}

type function struct {
	name string
	at   diag.Span
	sum  int // its place among the unit's Sums, or −1
}

// A loop is one #pass line.
type loop struct {
	functions []int
	repeat    int
	param     int // the member of params that stands in for repeat, or −1
}

// plan reads the solver's #pass and #sum lines. A sum that no pass names is taken first.
func (d *design) plan() (problems diag.List) {
	u := d.unit
	number := func(name wgsl.Name) int {
		n := slices.IndexFunc(d.functions, func(f function) bool { return f.name == name.Text })
		if n < 0 {
			sum := slices.IndexFunc(u.Sums, func(sum wgsl.Declaration) bool { return sum.Name == name.Text })
			if n, d.functions = len(d.functions), append(d.functions, function{name.Text, name.At, sum}); !u.Defines(name.Text) {
				problems = append(problems, name.At.Errorf("the solver has no function %q", name.Text).
					Notef("a pass is fn NAME(i: u32), and a sum is fn NAME(i: u32) -> TYPE"))
			}
		}
		return n
	}
	for _, pass := range u.Passes {
		l := loop{repeat: pass.Repeat, param: -1}
		for _, name := range pass.Functions {
			l.functions = append(l.functions, number(name))
		}
		if name := pass.Param; name.Text != "" {
			i := slices.IndexFunc(u.Params, func(p wgsl.Declaration) bool { return p.Name == name.Text && p.Type == material.TypeInt })
			if l.param = len(wgsl.StepParams) + i; i < 0 {
				problems = append(problems, name.At.Errorf("the solver has no int #param %q", name.Text))
			}
		}
		d.lines = append(d.lines, l)
	}
	if len(u.Passes) == 0 {
		d.lines = []loop{{[]int{number(wgsl.Name{Text: "solve", At: d.at})}, 1, -1}}
	}
	first := loop{repeat: 1, param: -1}
	for _, sum := range u.Sums {
		if named := len(d.functions); number(wgsl.Name{Text: sum.Name, At: sum.At}) == named {
			first.functions = append(first.functions, named)
		}
	}
	if d.lines, d.born = slices.Insert(d.lines, 0, first), -1; d.spawns && u.Defines("born") {
		d.born, d.functions = len(d.functions), append(d.functions, function{"born", d.at, -1})
	}
	return problems
}

func (l *loop) count(p *params) int {
	if l.param >= 0 {
		return max(int(p.values[l.param].Int), 0)
	}
	return l.repeat
}

// afford refuses a step of too many passes.
func (d *design) afford(p *params, substeps int) error {
	passes := 0.0
	for i := range d.lines {
		passes += float64(substeps) * float64(len(d.lines[i].functions)) * float64(d.lines[i].count(p))
	}
	if passes > mostPasses {
		return d.at.Errorf("the solver runs %.0f passes in one step, over the limit of 100,000", passes).Hintf("use fewer substeps or repeats")
	}
	return nil
}

// dispatcher returns fn zero_solve, which calls the present pass's function. Each call is blamed on the line that names it.
func (d *design) dispatcher() wgsl.Code {
	parts := []wgsl.Code{wgsl.Generated("fn zero_solve(zero_i: u32) {", d.at)}
	for n, f := range d.functions {
		call := f.name + "(zero_i);"
		if f.sum >= 0 {
			call = fmt.Sprintf("zero_terms[zero_i] = %s;", strings.ReplaceAll(sumForms[d.unit.Sums[f.sum].Type].store, "@", f.name+"(zero_i)"))
		} else if n == d.born {
			call = "if zero_sources[zero_i].y != 0u { born(zero_i, zero_sources[zero_i].y - 1u); }"
		}
		if len(d.functions) > 1 {
			call = fmt.Sprintf("if params.zero_pass == %d { %s }", n, call)
		}
		parts = append(parts, wgsl.Generated(call, f.at))
	}
	return wgsl.Join(append(parts, wgsl.Generated("}", d.at))...)
}

// step records one step.
func (s *system) step(p *params, radius float32, substeps int) {
	for substep := range substeps {
		p.beginSubstep(substep, substeps)
		for i := range s.lines {
			l := &s.lines[i]
			for iteration := 0; len(l.functions) > 0 && iteration < l.count(p); iteration++ {
				for _, n := range l.functions {
					s.pass(p.forPass(n, iteration), radius)
					if sum := s.functions[n].sum; sum >= 0 {
						s.sums.fold(sum)
					}
				}
			}
		}
		if s.spawns {
			s.population.renew()
		}
		if s.born >= 0 {
			s.pass(p.forPass(s.born, 0), radius)
		}
	}
}
