package ast

import (
	"iter"
	"slices"
)

// A walker visits each node before those within it. Either function may be nil, and a false result ends the walk.
type walker struct {
	statement  func(*Stmt) bool
	expression func(*Expr) bool
}

func all[T any](visit func(T) bool, list ...T) bool {
	return !slices.ContainsFunc(list, func(node T) bool { return !visit(node) })
}

func (w walker) decl(d *Decl) bool {
	return d == nil || all(w.decl, d.Fields...) && w.expr(d.Written) && w.expr(d.Init) && w.stmt(d.Body)
}

func (w walker) stmt(s *Stmt) bool {
	return s == nil || (w.statement == nil || w.statement(s)) &&
		w.decl(s.Decl) && all(w.expr, s.Target, s.Value, s.BreakIf) && all(w.expr, s.Selectors...) &&
		all(w.stmt, s.Init, s.Body, s.Else, s.Continuing) && all(w.stmt, s.List...)
}

func (w walker) expr(e *Expr) bool {
	return e == nil || w.expression == nil || w.expression(e) && all(w.expr, e.Template...) && all(w.expr, e.Args...)
}

// Expressions yields e and every expression within it. e may be nil.
func (e *Expr) Expressions() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { walker{expression: yield}.expr(e) }
}

// Expressions yields every expression of a declaration, and every type that is written in it.
func (d *Decl) Expressions() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { walker{expression: yield}.decl(d) }
}

// Expressions yields those of every declaration.
func (m *Module) Expressions() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { all(walker{expression: yield}.decl, m.Decls...) }
}

// Statements yields every statement of every function.
func (m *Module) Statements() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { all(walker{statement: yield}.decl, m.Decls...) }
}

// Statements yields s and every statement within it.
func (s *Stmt) Statements() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { walker{statement: yield}.stmt(s) }
}

// Expressions yields every expression within s.
func (s *Stmt) Expressions() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { walker{expression: yield}.stmt(s) }
}

// HasLocal reports whether any function has a parameter, a variable or a constant of a name.
func (m *Module) HasLocal(name string) bool {
	for s := range m.Statements() {
		if s.Decl != nil && s.Decl.Name == name {
			return true
		}
	}
	return slices.ContainsFunc(m.Decls, func(d *Decl) bool {
		return d.Kind == Function && slices.ContainsFunc(d.Fields, func(p *Decl) bool { return p.Name == name })
	})
}
