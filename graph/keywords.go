package graph

import (
	"slices"

	"github.com/procgen/procgen/internal/operator"
)

// WithKeywords returns a type that the editor's palette and `procgen nodes` also find by these words or phrases, such as its names
// in other programs. When several types have a keyword, the one that lists it earliest comes first.
func WithKeywords(t Type, keywords ...string) Type {
	extended := *operator.TypeOf(t)
	extended.Keywords = slices.Concat(extended.Keywords, keywords)
	return &extended
}
