package expr

// A Holder carries an expression through the public field types without showing it.
// It also carries the first error met while building it, so that combinators need not return one.
type Holder struct {
	e   *Expr
	err error
}

// A Field is any type that embeds a Holder.
type Field interface{ held() Holder }

func (h Holder) held() Holder { return h }

// Hold wraps the result of building an expression.
func Hold(e *Expr, err error) Holder { return Holder{e, err} }

// Held returns the expression in f. It is nil for an optional port that was left out.
func Held(f Field) (*Expr, error) { return f.held().e, f.held().err }
