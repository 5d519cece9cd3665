package ast

import (
	"cmp"
	"slices"
	"strings"
)

// An Edit replaces a span of a module's source.
type Edit struct {
	Span
	Text string
}

// Insert returns the edit that adds text at an offset.
func Insert(at int, text string) Edit { return Edit{Span{at, at}, text} }

// Text returns a span of the source.
func (m *Module) Text(of Span) string { return m.Source[of.Start:of.End] }

// Line returns a span of the source on one line, without its comments.
func (m *Module) Line(of Span) string {
	var words []string
	for t := scan(m.Source[:of.End], of.Start); t.kind != end; t = scan(m.Source[:of.End], t.End) {
		words = append(words, t.text)
	}
	return strings.Join(words, " ")
}

// Apply returns the source with the edits made. They may come in any order, but must not overlap.
// Those at one offset keep their order.
func (m *Module) Apply(edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	end := 0
	for _, e := range edits {
		out.WriteString(m.Source[end:e.Start])
		out.WriteString(e.Text)
		end = e.End
	}
	return out.String() + m.Source[end:]
}

// Removals returns the edits that remove the declarations that drop chooses.
func (m *Module) Removals(drop func(*Decl) bool) (edits []Edit) {
	for _, d := range m.Decls {
		if drop(d) {
			edits = append(edits, Edit{Span: d.Whole})
		}
	}
	return edits
}

// Mentions reports whether any declaration names or calls one of the names.
func (m *Module) Mentions(names ...string) bool {
	for e := range m.Expressions() {
		if (e.Kind == Name || e.Kind == Call) && slices.Contains(names, e.Text) {
			return true
		}
	}
	return false
}
