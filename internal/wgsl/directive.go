package wgsl

import (
	"strings"

	"github.com/procgen/procgen/diag"
)

type tokenKind uint8

const (
	endOfLine tokenKind = iota
	word
	quoted    // text is what stood between the quotes
	bracketed // text is what stood between the brackets
)

type token struct {
	kind tokenKind
	text string
	at   diag.Span
}

// A directive is the tokens of one line that starts with #. The last is an endOfLine.
type directive struct {
	tokens    []token
	malformed *diag.Diagnostic
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// split cuts a directive's line, whose comments are blank, into the tokens after the #.
func split(line string, at diag.Span) *directive {
	d := &directive{}
	rest := strings.TrimLeft(line, " \t")[1:]
	for {
		rest = strings.TrimLeft(rest, " \t")
		start := at.Start + len(line) - len(rest)
		if rest == "" {
			d.tokens = append(d.tokens, token{at: at.Source.Span(start, start)})
			return d
		}
		var t token
		length, closed := len(rest), true
		switch rest[0] {
		case '"':
			length, closed = quotedLength(rest)
			t.kind, t.text = quoted, unescape.Replace(rest[1:max(length-1, 1)])
		case '[':
			t.kind = bracketed
			if t.text, _, closed = strings.Cut(rest[1:], "]"); closed {
				length = len(t.text) + 2
			}
		default:
			if end := strings.IndexAny(rest, " \t\"["); end >= 0 {
				length = end
			}
			t.kind, t.text = word, rest[:length]
		}
		t.at = at.Source.Span(start, start+length)
		if !closed {
			d.malformed = t.at.Errorf("this %c is not closed on its line", rest[0])
		}
		d.tokens, rest = append(d.tokens, t), rest[length:]
	}
}

// quotedLength returns the length of the quoted text that s starts with, quotes included, or else all of s.
func quotedLength(s string) (length int, closed bool) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1, true
		}
	}
	return len(s), false
}

func (d *directive) peek() token { return d.tokens[0] }

func (d *directive) next() token {
	t := d.tokens[0]
	if t.kind != endOfLine {
		d.tokens = d.tokens[1:]
	}
	return t
}

// end reports whatever is left on the line.
func (d *directive) end() *diag.Diagnostic {
	if t := d.peek(); t.kind != endOfLine {
		return t.at.Errorf("unexpected %s in this directive", t.at.Source.Text[t.at.Start:t.at.End])
	}
	return nil
}

var directiveNames = []string{"include", "binding", "param", "pass", "sum", "property"}

func (p *processor) obey(d *directive) {
	var problem *diag.Diagnostic
	switch name := d.next(); {
	case d.malformed != nil:
		problem = d.malformed
	case name.text == "include":
		problem = p.include(d)
	case p.role == Material && name.text == "param":
		problem = name.at.Errorf("#param is for solvers, and this is a material's shader").Hintf("use #property")
	case p.role == Material && name.text == "binding":
		problem = name.at.Errorf("#binding is for solvers, and this is a material's shader").
			Hintf("attributes reach a material through the lanes data0 to data3")
	case p.role == Material && (name.text == "pass" || name.text == "sum"):
		problem = name.at.Errorf("#%s is for solvers, and this is a material's shader", name.text)
	case name.text == "pass":
		problem = p.pass(d)
	case name.text == "sum":
		problem = p.declare(d, "sum", &p.unit.Sums)
	case p.role == Solver && name.text == "property":
		problem = name.at.Errorf("#property is for materials, and this is a solver").Hintf("use #param")
	case name.text == "binding":
		problem = p.binding(d)
	case name.text == "param":
		problem = p.declare(d, "param", &p.unit.Params)
	case name.text == "property":
		problem = p.declare(d, "property", &p.unit.Properties)
	default:
		problem = name.at.Errorf("unknown directive #%s", name.text).Suggest(name.text, directiveNames).
			Notef("the directives are %s", diag.Enumerate(directiveNames))
	}
	if problem != nil {
		p.report(problem)
	}
}
