// Package headroom knows how much memory the system lets this process have. Go ends a process that asks for more,
// with no way to recover, so procgen's own limits are brought below it.
package headroom

import (
	"fmt"
	"math"
	"sync"
)

// Unlimited is the room of a process that has no cap.
const Unlimited = math.MaxInt64

// Bytes returns the memory that the process could still take when it first asked, or Unlimited.
var Bytes = sync.OnceValue(measure)

// Geometry returns the most that one generator may hold. The rest is for the results that a step has just replaced,
// which the heap cannot reuse for a larger one, and for the cache and nodes' scratch space.
func Geometry() int64 { return max(Bytes()/3, 1<<20) }

// Reading returns the most that the values written in a file may take once read.
func Reading() int64 { return min(Geometry(), 1<<30) }

// ErrReading returns the error for a file that holds more.
func ErrReading() error {
	return fmt.Errorf("the file holds too much: reading it would go over the memory limit of %s for a file's values", size(float64(Reading())))
}

// Refuse returns the error for geometry that is over a limit.
func Refuse(need float64, limit int64) error {
	if limit == Geometry() {
		return fmt.Errorf("this needs %s of geometry, over the memory limit of %s, which is a third of what the system lets this process have; --memory cannot go above that",
			size(need), size(float64(limit)))
	}
	return fmt.Errorf("this needs %s of geometry, over the memory limit of %s; raise it with --memory", size(need), size(float64(limit)))
}

func size(bytes float64) string {
	if !(bytes < 1e12*(1<<30)) {
		return "more than a trillion GiB"
	}
	if bytes >= 1<<30 {
		return fmt.Sprintf("%.4g GiB", bytes/(1<<30))
	}
	return fmt.Sprintf("%.4g MiB", bytes/(1<<20))
}
