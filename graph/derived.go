package graph

import (
	"reflect"

	"github.com/procgen/procgen/internal/expr"
)

// Derived returns what build makes of the geometry at a port, such as a search tree. The result is kept with that geometry, so
// later frames, passes of a loop and other nodes that ask for the same type T share it. It must therefore depend only on the
// geometry, and nobody may change it. Give each kind of result a type of its own. A failure is not kept.
// build must not call Derived.
func Derived[T any](c *Context, port string, build func() (T, error)) (T, error) {
	var leaf *expr.Expr
	if args := c.run().Args; args != nil && args.Part(port) != nil {
		leaf = args.Part(port).Expr
	}
	value, err := expr.Derived(leaf, reflect.TypeFor[T](), func() (any, error) { return build() })
	result, _ := value.(T)
	return result, err
}
