package diag

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// A List is several diagnostics reported together.
type List []*Diagnostic

// From returns the diagnostics in err. An error that has no location is placed at fallback.
func From(err error, fallback Span) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		if d.File == "" {
			placed := *d
			fallback.locate(&placed)
			d = &placed
		}
		return List{d}
	}
	return List{fallback.Errorf("%w", err)}
}

// Err returns l in file order, without repeats, if it holds an error; otherwise nil.
func (l List) Err() error {
	if !slices.ContainsFunc(l, func(d *Diagnostic) bool { return d.Severity == Error }) {
		return nil
	}
	return l.Sorted()
}

// Sorted returns a copy of l in file order, without repeats.
func (l List) Sorted() List {
	order := func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(l), order)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return order(a, b) == 0 })
}

// Error formats every diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the diagnostics as errors.
func (l List) Unwrap() []error {
	all := make([]error, len(l))
	for i, d := range l {
		all[i] = d
	}
	return all
}
