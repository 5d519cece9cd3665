// Package table works on geometry as a table of points: it gathers, blends, filters and joins rows,
// whatever their columns mean.
package table

import (
	"fmt"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/headroom"
)

// Grain is how many points a core takes at a time in a light loop.
const Grain = 1 << 14

// A Budget is asked before each large allocation. A running node's context is one.
type Budget interface {
	// Reserve also fails once the work has been cancelled.
	Reserve(bytes float64) error
}

// Limit is a Budget that allows any single allocation up to a number of bytes.
type Limit int64

// Reserve refuses an allocation above the limit.
func (l Limit) Reserve(bytes float64) error {
	if !(bytes <= float64(l)) {
		return headroom.Refuse(bytes, int64(l))
	}
	return nil
}

// A Size describes geometry that has yet to be made. It uses floats so that products cannot overflow.
type Size struct {
	Points, Triangles, Curves float64
	PointBytes                int
}

func (s Size) bytes() float64 { return s.Points*float64(s.PointBytes) + 16*s.Triangles + 12*s.Curves }

// Reserve asks b for the memory, and refuses more elements than an index can count.
func (s Size) Reserve(b Budget) error {
	if err := b.Reserve(s.bytes()); err != nil {
		return err
	}
	if most := max(s.Points, 3*s.Triangles); most > math.MaxInt32 {
		return fmt.Errorf("this needs %.4g points or triangle corners, over the limit of %d in one geometry", most, math.MaxInt32)
	}
	return nil
}

// Check is like Reserve, but reserves nothing. It is for work that reserves as it goes, and should not start if it cannot
// finish.
func (s Size) Check(b Budget) error {
	if err := s.Reserve(b); err != nil {
		return err
	}
	return b.Reserve(-s.bytes())
}

// PointBytes returns the size of one row of the attributes.
func PointBytes(attributes []geometry.Attribute) int {
	bytes := 0
	for _, a := range attributes {
		bytes += 4 * a.Type.Width()
	}
	return bytes
}

// GrainFor returns how many of n items a core should take at a time, given their total number of points.
func GrainFor(n, points int) int { return max(1, int(int64(Grain)*int64(n)/int64(max(points, 1)))) }

// Bytes returns the memory that g holds, without its prototypes and materials.
func Bytes(g geometry.Geometry) int64 {
	words := len(g.Triangles) + len(g.Faces) + len(g.Vertices) + 3*len(g.Curves)
	for _, attributes := range [...][]geometry.Attribute{g.Attributes, g.FaceAttributes} {
		for _, a := range attributes {
			words += len(a.Floats) + len(a.Ints)
		}
	}
	return 4 * int64(words)
}
