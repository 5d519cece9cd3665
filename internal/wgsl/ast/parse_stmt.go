package ast

import "strings"

func (p *parser) block() *Stmt {
	p.attributes()
	s := &Stmt{Kind: Block, At: p.Span}
	p.expect("{")
	s.List = p.statements()
	p.expect("}")
	s.Whole = Span{s.At.Start, p.lastEnd}
	return s
}

// statements reads up to the end of a block, or to the continuing or break if that must end it.
func (p *parser) statements() (list []*Stmt) {
	p.deeper("this is over the limit of %d blocks within each other")
	for p.text != "}" && p.text != "continuing" && p.kind != end && (p.text != "break" || scan(p.Source, p.End).text != "if") {
		if !p.accept(";") {
			list = append(list, p.statement())
		}
	}
	p.nesting--
	return list
}

var jumps = map[string]StmtKind{"break": Break, "continue": Continue, "discard": Discard}

func (p *parser) statement() *Stmt {
	p.attributes()
	s := &Stmt{At: p.Span}
	switch p.text {
	case "{":
		return p.block()
	case "if":
		return p.branch()
	case "switch":
		return p.switchStatement()
	case "loop":
		return p.loop()
	case "for":
		return p.forLoop()
	case "while":
		p.next()
		s.Kind, s.Header, s.Value = Loop, true, p.expression()
		s.Body = p.block()
		return s
	case "break", "continue", "discard":
		s.Kind = jumps[p.next().text]
	case "return":
		if p.next(); p.text != ";" {
			s.Value = p.expression()
		}
		s.Kind = Return
	case "const_assert":
		p.next()
		s.Kind, s.Value = Assert, p.expression()
	default:
		s = p.simple()
	}
	p.expect(";")
	return s
}

// simple reads a declaration, an assignment or a call, without its semicolon.
func (p *parser) simple() *Stmt {
	s := &Stmt{Kind: Assign, At: p.Span}
	switch {
	case p.text == "var" || p.text == "let" || p.text == "const":
		s.Kind, s.Decl = Declare, p.variable()
		return s
	case p.accept("_"):
		p.expect("=")
		s.Op, s.Value = "_", p.expression()
		return s
	}
	s.Target = p.unary()
	switch op := strings.TrimSuffix(p.text, "="); {
	case p.text == "++" || p.text == "--":
		t := p.next()
		s.Op, s.Value = t.text, &Expr{Kind: Literal, Text: "1", At: t.Span, Whole: t.Span}
	case p.text == "=" || op != p.text && op != "<" && op != ">" && precedence[op] > 0:
		p.next()
		s.Op, s.Value = op, p.expression()
	case s.Target.Kind == Call:
		s.Target, s.Value = nil, s.Target
	default:
		p.expected(`"="`)
	}
	return s
}

func (p *parser) branch() *Stmt {
	if p.branches++; p.branches > maxDepth {
		refuse(p.Span, "this is over the limit of %d branches in a row; use switch", maxDepth)
	}
	s := &Stmt{Kind: If, At: p.next().Span, Value: p.expression()}
	if s.Body = p.block(); p.accept("else") {
		if p.text == "if" {
			s.Else = p.branch()
		} else {
			s.Else = p.block()
		}
	}
	p.branches--
	return s
}

func (p *parser) switchStatement() *Stmt {
	s := &Stmt{Kind: Switch, At: p.next().Span, Value: p.expression()}
	p.attributes()
	p.expect("{")
	for !p.accept("}") {
		c := &Stmt{Kind: Case, At: p.Span, Default: p.accept("default")}
		if !c.Default {
			p.expect("case")
			for more := true; more; more = p.accept(",") && p.text != ":" && p.text != "{" {
				if p.accept("default") {
					c.Default = true
				} else {
					c.Selectors = append(c.Selectors, p.expression())
				}
			}
		}
		p.accept(":")
		c.Body = p.block()
		s.List = append(s.List, c)
	}
	return s
}

func (p *parser) loop() *Stmt {
	s := &Stmt{Kind: Loop, At: p.next().Span}
	p.attributes()
	p.expect("{")
	s.Body = &Stmt{Kind: Block, At: s.At, List: p.statements()}
	if at := p.Span; p.accept("continuing") {
		p.attributes()
		p.expect("{")
		if s.Continuing = (&Stmt{Kind: Block, At: at, List: p.statements()}); p.accept("break") {
			p.expect("if")
			s.BreakIf = p.expression()
			p.expect(";")
		}
		p.expect("}")
	}
	p.expect("}")
	return s
}

func (p *parser) forLoop() *Stmt {
	s := &Stmt{Kind: Loop, Header: true, At: p.next().Span}
	if p.expect("("); p.text != ";" {
		s.Init = p.simple()
	}
	if p.expect(";"); p.text != ";" {
		s.Value = p.expression()
	}
	if p.expect(";"); p.text != ")" {
		update := p.simple()
		if update.Kind == Declare {
			Fail(update.At, "the last part of a for loop cannot declare anything")
		}
		s.Continuing = &Stmt{Kind: Block, At: update.At, Whole: Span{update.At.Start, p.lastEnd}, List: []*Stmt{update}}
	}
	p.expect(")")
	s.Body = p.block()
	return s
}
