package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
)

// A store holds what one state has asked for by name.
type store struct {
	env    *operator.Env
	update *operator.Run // nil outside Update
	moment *operator.Moment
	err    error // the first of the present call

	points  named[*Points]
	volumes named[*Volume]
	arrays  named[*array]
	kernels named[*Kernel]
	grid    *Grid

	device    *gpu.Device // nil until something needs it, or if it is missing
	missing   error
	shared    gpu.Owner // of the buffers that the arrays lie in
	loopWords gpu.Range
	placed    bool   // the arrays have their ranges
	fed       bool   // the volumes have followed their inputs in the present call
	layout    uint64 // changes whenever the kernels must be bound again

	stepped bool // the simulated attributes no longer follow the input
	version uint64
	clock   expr.Clock
}

// named is a set of resources. Those that an Update does not ask for are released after it.
type named[T interface{ release() }] struct {
	all   map[string]T
	asked map[string]bool
}

// ask returns the resource of a name, and makes it if it is new.
func (n *named[T]) ask(name string, create func() T) T {
	if n.all == nil {
		n.all, n.asked = map[string]T{}, map[string]bool{}
	}
	if _, ok := n.all[name]; !ok {
		n.all[name] = create()
	}
	n.asked[name] = true
	return n.all[name]
}

// sweep releases what was not asked for, and reports whether there was any.
func (n *named[T]) sweep() (released bool) {
	for name, resource := range n.all {
		if !n.asked[name] {
			resource.release()
			delete(n.all, name)
			released = true
		}
	}
	return released
}

func (n *named[T]) sorted() []T {
	var list []T
	for _, name := range slices.Sorted(maps.Keys(n.all)) {
		list = append(list, n.all[name])
	}
	return list
}

func (s *store) fail(err error) { s.err = cmp.Or(s.err, err) }

var lastVersion atomic.Uint64

// touch notes that the content may have changed.
func (s *store) touch() {
	if s.version = lastVersion.Add(1); s.moment != nil {
		s.clock = s.moment.Clock()
	}
}

func (s *store) unask() {
	clear(s.points.asked)
	clear(s.volumes.asked)
	clear(s.arrays.asked)
	clear(s.kernels.asked)
	if s.grid != nil {
		s.grid.asked = false
	}
}

func (s *store) beginUpdate(r *operator.Run) {
	s.env, s.update = r.Env, r
	s.unask()
}

// endUpdate releases what the state no longer asks for, and compiles its kernels, so that their mistakes are found before any step.
func (s *store) endUpdate() {
	s.sweep()
	s.feed()
	s.link(s.kernels.sorted()...)
	s.touch()
}

func (s *store) sweep() {
	s.kernels.sweep()
	if s.grid != nil && !s.grid.asked {
		s.grid.release()
		s.grid = nil
		s.layout++
	}
	s.volumes.sweep()
	if s.points.sweep() {
		s.layout++
	}
	if s.arrays.sweep() {
		s.placed = false
	}
}

func (s *store) release() {
	s.unask()
	s.sweep()
	s.shared.Release()
}

var identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)

// declare checks a request for a resource, and accounts for its memory. It reports whether all is well so far.
func (s *store) declare(what, name string, bytes float64) bool {
	switch {
	case s.update == nil:
		s.fail(fmt.Errorf("it asked for %s %q outside Update", what, name))
	case !identifier.MatchString(name):
		s.fail(fmt.Errorf("%q cannot name %s: use letters, digits and underscores", name, what))
	default:
		s.fail(s.update.Reserve(bytes))
	}
	return s.err == nil
}

// open reports whether the GPU can be used. Without one a node can still be checked and show its starting points.
func (s *store) open() bool {
	if s.device == nil && s.missing == nil {
		device, err := s.env.Device()
		if errors.Is(err, diag.ErrMissing) {
			s.missing = fmt.Errorf("the node runs on the GPU, but %w", err)
		} else {
			s.device = device
			s.fail(err)
		}
	}
	return s.device != nil
}
