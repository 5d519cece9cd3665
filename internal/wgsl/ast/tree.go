// Package ast is the WGSL front end. Parse builds a syntax tree, and Module.Check gives each expression its type and,
// if it is constant, its value. The shader limits, the splat pass and the translators all work on this one tree.
//
// It follows the WGSL specification, without f16 and without the uniformity analysis. Like the compiler in the WebGPU
// runtime, it lets operators mix without parentheses, by the precedence of C.
package ast

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Span is a range of bytes in the source.
type Span struct{ Start, End int }

// An Error is the first mistake in a shader.
type Error struct {
	Span
	Line, Column int // from 1; the column counts characters
	Message      string
	Limit        bool // the shader may be valid, but it is too large to give to a compiler
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Fail abandons the work that Module.Catch runs.
func Fail(at Span, format string, args ...any) {
	panic(&Error{Span: at, Message: fmt.Sprintf(format, args...)})
}

// Catch runs work, and returns the *Error with which it called Fail, if any.
func (m *Module) Catch(work func()) (err error) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case *Error:
			e.Line, e.Column = m.Position(e.Span)
			err = e
		default:
			panic(e)
		}
	}()
	work()
	return nil
}

// A Module is one WGSL text.
type Module struct {
	Source  string
	Decls   []*Decl // in the order of the text
	asserts []*Expr
	byName  map[string]*Decl
}

// Find returns the module's declaration of a name, or nil.
func (m *Module) Find(name string) *Decl { return m.byName[name] }

// Function returns the module's function of a name, or nil.
func (m *Module) Function(name string) *Decl {
	if d := m.byName[name]; d != nil && d.Kind == Function {
		return d
	}
	return nil
}

// Position returns the line and the column, in characters, at which a span starts. Both count from 1.
func (m *Module) Position(at Span) (line, column int) {
	before := m.Source[:at.Start]
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
}

// DeclKind is the keyword of a declaration. Parameters and struct members have none, and have kinds of their own.
type DeclKind string

// The kinds of declaration.
const (
	Var       DeclKind = "var"
	Let       DeclKind = "let"
	Const     DeclKind = "const"
	Override  DeclKind = "override"
	Alias     DeclKind = "alias"
	StructDef DeclKind = "struct"
	Function  DeclKind = "fn"
	Parameter DeclKind = "parameter"
	Field     DeclKind = "member"
)

// A Decl gives something a name.
type Decl struct {
	Kind       DeclKind
	Name       string
	At         Span // of the name
	Whole      Span // of a module's declaration, from its first attribute
	Global     bool
	Attributes []*Expr // each is a Name or a Call
	Written    *Expr   // the type as it is written, or nil; for a function, the type of its result
	Init       *Expr
	Space      string // a variable's address space: "handle" for a texture or a sampler
	Writable   bool
	Fields     []*Decl // a struct's members, or a function's parameters
	Body       *Stmt
	Result     []*Expr // the attributes of a function's result

	// Check fills in the rest.
	Type *Type // for a function, the type of its result, or nil
	Uses Uses  // what a function does, with all that it calls

	tokens int // in a function's own text
	state  checkState
}

// Attribute returns the attribute of a name from a list, or nil.
func Attribute(list []*Expr, name string) *Expr {
	for _, a := range list {
		if a.Text == name {
			return a
		}
	}
	return nil
}

// ExprKind says which fields of an Expr matter.
type ExprKind uint8

// The kinds of expression.
const (
	Literal ExprKind = iota // Text
	Name                    // Text<Template>
	Call                    // Text<Template>(Args): a function, a built-in function or a constructor
	Index                   // Args[0][Args[1]]
	Member                  // Args[0].Text: a struct's member or a swizzle
	Unary                   // Text Args[0]
	Binary                  // Args[0] Text Args[1]
)

// An Expr is an expression, or a type as it is written.
type Expr struct {
	Kind     ExprKind
	Text     string
	At       Span // of Text, or of an index's bracket
	Whole    Span
	Template []*Expr
	Args     []*Expr

	// Check fills in the rest. An abstract number has been converted to the type that its context needs.
	Type      *Type    // nil for a call with no result
	Value     []Number // the scalars of a constant in order, or nil
	Decl      *Decl    // what a Name or a Call refers to; nil for what is built in
	Construct bool     // the Call makes a value of Type from Args
	Lanes     []int    // a swizzle's components, or the one index of a struct's member
	Space     string   // if the expression refers to memory, the address space; else ""
	Writable  bool

	depth int
}

// StmtKind says which fields of a Stmt matter.
type StmtKind uint8

// The kinds of statement.
const (
	Block    StmtKind = iota // List
	Declare                  // Decl
	Assign                   // Target Op= Value. Target is nil for _ = Value, and for a call
	If                       // Value, Body, and Else or nil
	Switch                   // Value, and a Case for each of List
	Case                     // Selectors, Default, Body
	Loop                     // loop, for and while: Init, Value, Body, Continuing and BreakIf, each but Body optional
	Return                   // Value or nil
	Break                    //
	Continue                 //
	Discard                  //
	Assert                   // Value
)

// A Stmt is a statement.
type Stmt struct {
	Kind                         StmtKind
	At                           Span // of its first token
	Whole                        Span // of a block in braces, and of the Continuing of a for
	Op                           string
	Decl                         *Decl
	Target, Value, BreakIf       *Expr
	Init, Body, Else, Continuing *Stmt
	List                         []*Stmt
	Selectors                    []*Expr
	Default                      bool
	Header                       bool // a Loop is a for or a while, so its Continuing does not see the names in its Body
}
