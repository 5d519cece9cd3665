package arrays

import (
	"fmt"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// A member is where an array lies in a struct.
type member struct {
	path   string
	length string // as in Array
	spare  int    // the element that an index out of range reaches
}

const withinWGSL = `fn zero_within(index: u32, count: u32, spare: u32) -> u32 {
    if index < count { return index; }
    return spare;
}`

// rename returns the first bytes of a checked module, with each use of an array replaced by its member. Every line keeps its number.
func rename(m *ast.Module, bytes int, members map[string]member) string {
	edits := []ast.Edit{{Span: ast.Span{Start: bytes, End: len(m.Source)}}}
	var replaced ast.Span // the latest call of arrayLength
	for e := range m.Expressions() {
		if e.At.Start >= bytes || e.At.Start >= replaced.Start && e.At.Start < replaced.End {
			continue
		}
		switch {
		case e.Kind == ast.Name && e.Decl != nil && e.Decl.Global && members[e.Text].path != "":
			edits = append(edits, ast.Edit{Span: e.At, Text: members[e.Text].path})
		case e.Kind == ast.Index:
			if of := members[wholeArray(e.Args[0])]; of.length != "" {
				edits = append(edits, ast.Insert(e.Args[1].Whole.Start, "zero_within(u32("),
					ast.Insert(e.Args[1].Whole.End, fmt.Sprintf("), %s, %du)", of.length, of.spare)))
			}
		case e.Kind == ast.Call && e.Decl == nil && e.Text == "arrayLength":
			if of := members[wholeArray(e.Args[0])]; of.length != "" {
				replaced = e.Whole
				lines := strings.Repeat("\n", strings.Count(m.Text(replaced), "\n"))
				edits = append(edits, ast.Edit{Span: replaced, Text: "(" + of.length + lines + ")"})
			}
		}
	}
	return m.Apply(edits)
}

// wholeArray returns the name of the module's variable that an expression is, or points to. For anything else it returns "".
func wholeArray(e *ast.Expr) string {
	switch {
	case e.Kind == ast.Unary && (e.Text == "&" || e.Text == "*"):
		return wholeArray(e.Args[0])
	case e.Kind != ast.Name || e.Decl == nil:
		return ""
	case e.Decl.Kind == ast.Let:
		return wholeArray(e.Decl.Init)
	case e.Decl.Global:
		return e.Text
	}
	return ""
}
