package wgpu

import (
	"slices"
	"time"
)

const (
	maxInFlight = 3 // submissions that the device may be behind by

	// A wait takes longer to wake from than a brief submission takes to run. So the device may be further behind
	// with those, and each wait is for half of them.
	maxBriefInFlight = 16
	briefSubmission  = 250 * time.Microsecond
)

// A backlog is the submissions that the device may not have finished.
type backlog struct {
	indices []uint64 // oldest first

	waited time.Time // when the host last waited to make room
	since  int       // submissions since then
	brief  bool      // the device was finishing them at a high rate
}

// mustFinish returns the submission that the device must finish before it is given another, or 0.
func (l *backlog) mustFinish() uint64 {
	most, left := maxInFlight, maxInFlight-1
	if l.brief {
		most, left = maxBriefInFlight, maxBriefInFlight/2
	}
	if len(l.indices) < most {
		return 0
	}
	return l.indices[len(l.indices)-left-1]
}

// madeRoom notes the end of a wait for mustFinish.
func (l *backlog) madeRoom(now time.Time) {
	l.brief = now.Sub(l.waited) < time.Duration(l.since)*briefSubmission
	l.waited, l.since = now, 0
}

func (l *backlog) add(index uint64) {
	l.indices = append(l.indices, index)
	l.since++
}

// finished forgets a submission and those before it, or all of them if index is 0.
func (l *backlog) finished(index uint64) {
	l.indices = slices.DeleteFunc(l.indices, func(i uint64) bool { return index == 0 || i <= index })
}

// latest returns the newest submission, or 0 if all are finished.
func (l *backlog) latest() uint64 {
	if len(l.indices) == 0 {
		return 0
	}
	return l.indices[len(l.indices)-1]
}
