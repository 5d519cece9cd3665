package gpu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

const maxPushConstants = 256 // bytes

func pushedSize(block Entry) int { return alignUp(block.Size, 16) }

// PushConstants is for a Backend. It returns how many bytes of push constants a pipeline of this layout has.
func (l *Layout) PushConstants() (size int) {
	if l.pushed {
		for _, block := range l.blocks {
			size += pushedSize(block)
		}
	}
	return size
}

// push turns a kernel's uniforms into push constants, if they fit in limit bytes, and returns the edits that its code needs.
// They then travel in the command buffer. A submission that writes nothing to the arena saves a staging buffer, a copy and
// the barriers around it, which cost as much as a small dispatch.
//
// Each block becomes a member of one struct, under its own name. Every line keeps its number.
func (l *Layout) push(m *ast.Module, limit int) (edits []ast.Edit) {
	var members strings.Builder
	var moved []*ast.Decl
	size := 0
	for _, block := range l.blocks {
		d := uniformAt(m, block.Binding)
		if size += pushedSize(block); d == nil || d.Type.Size() > pushedSize(block) || size > limit {
			return nil
		}
		fmt.Fprintf(&members, "@size(%d) %s: %s, ", pushedSize(block), d.Name, m.Line(d.Written.Whole))
		edits, moved = append(edits, ast.Edit{Span: d.Whole, Text: strings.Repeat("\n", strings.Count(m.Text(d.Whole), "\n"))}), append(moved, d)
	}
	if size == 0 {
		return nil
	}
	for e := range m.Expressions() {
		if e.Kind == ast.Name && slices.Contains(moved, e.Decl) {
			edits = append(edits, ast.Insert(e.At.Start, "zero_pushed."))
		}
	}
	l.pushed, l.room = true, 0
	l.entries = slices.DeleteFunc(l.entries, func(e Entry) bool { return e.Kind == Uniforms })
	return append(edits, ast.Insert(len(m.Source), "\nstruct zero_Pushed { "+members.String()+"}\nvar<push_constant> zero_pushed: zero_Pushed;"))
}

// uniformAt returns the uniform variable of a binding, or nil unless there is exactly one.
func uniformAt(m *ast.Module, binding int) (found *ast.Decl) {
	for _, d := range m.Decls {
		if d.Kind != ast.Var || d.Space != "uniform" {
			continue
		}
		if at := ast.Attribute(d.Attributes, "binding"); at != nil && len(at.Args) == 1 && m.Text(at.Args[0].Whole) == fmt.Sprint(binding) {
			if found != nil {
				return nil
			}
			found = d
		}
	}
	return found
}
