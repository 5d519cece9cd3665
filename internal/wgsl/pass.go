package wgsl

import (
	"strconv"

	"github.com/procgen/procgen/diag"
)

// A Pass is a #pass line: functions that a solver runs in order, some number of times.
type Pass struct {
	Functions []Name
	Repeat    int
	Param     Name // an int #param that stands in for Repeat, unless its Text is empty
}

// A Name is a word of a directive.
type Name struct {
	Text string
	At   diag.Span
}

// pass reads FUNCTION… [repeat COUNT].
func (p *processor) pass(d *directive) *diag.Diagnostic {
	pass := Pass{Repeat: 1}
	for len(pass.Functions) == 0 || d.peek().kind == word && d.peek().text != "repeat" {
		name := d.next()
		if problem := checkName(name); problem != nil {
			return problem.Notef("a pass is written #pass FUNCTION, or #pass FUNCTION FUNCTION repeat COUNT")
		}
		pass.Functions = append(pass.Functions, Name{name.text, name.at})
	}
	if d.peek().kind == word {
		d.next()
		count := d.next()
		if n, err := strconv.ParseUint(count.text, 10, 31); err == nil {
			pass.Repeat = int(n)
		} else if pass.Param = (Name{count.text, count.at}); checkName(count) != nil {
			return count.at.Errorf("repeat takes a whole number, or the name of an int #param")
		}
	}
	p.unit.Passes = append(p.unit.Passes, pass)
	return d.end()
}
