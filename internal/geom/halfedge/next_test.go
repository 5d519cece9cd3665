package halfedge

import (
	"math"
	"testing"
)

func TestNextAndPreviousGoRoundATriangle(t *testing.T) {
	for first := int64(0); first < math.MaxInt32-2; first += 3 * (1 + first/1000) {
		for k := range int32(3) {
			h, next := int32(first)+k, int32(first)+(k+1)%3
			if Next(h) != next || Previous(next) != h {
				t.Fatalf("%d is followed by %d, and %d follows %d", h, Next(h), next, Previous(next))
			}
		}
	}
}
