package looks

import (
	"context"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// sealed is the part of an operator.Stream whose instance records only its own material can read, so that no node can change them.
type sealed struct {
	at           diag.Span
	reason, hint string
}

func (s sealed) refuse() (operator.Stream, error) {
	return nil, s.at.Errorf("%s, so no later node can set, move, filter or instance them", s.reason).Hintf("%s", s.hint)
}

func (s sealed) Set(string, *expr.Expr) (operator.Stream, error) { return s.refuse() }
func (s sealed) Move(*expr.Expr) (operator.Stream, error)        { return s.refuse() }
func (s sealed) Filter(*expr.Expr) (operator.Stream, error)      { return s.refuse() }
func (s sealed) Loose() (operator.Stream, error)                 { return s.refuse() }
func (sealed) Counts(context.Context) (operator.Counts, error)   { return operator.Counts{}, nil }
func (sealed) Release()                                          {}
