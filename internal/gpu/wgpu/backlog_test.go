package wgpu

import (
	"testing"
	"time"
)

func TestOnlyBriefSubmissionsRunFarAhead(t *testing.T) {
	var l backlog
	now, index, done := time.Unix(0, 0), uint64(0), uint64(0)
	// submit plays a host that takes no time, and a device that takes so long over each submission.
	submit := func(count int, each time.Duration) (waits, deepest int) {
		for range count {
			if oldest := l.mustFinish(); oldest != 0 {
				now, done, waits = now.Add(time.Duration(oldest-done)*each), oldest, waits+1
				l.finished(oldest)
				l.madeRoom(now)
			}
			index++
			l.add(index)
			deepest = max(deepest, int(index-done))
		}
		return waits, deepest
	}
	if _, deepest := submit(100, 16*time.Millisecond); deepest != maxInFlight {
		t.Errorf("the device is %d frames behind", deepest)
	}
	if waits, deepest := submit(800, 20*time.Microsecond); waits > 105 || deepest != maxBriefInFlight {
		t.Errorf("800 brief submissions take %d waits, and are up to %d ahead", waits, deepest)
	}
	submit(maxBriefInFlight, 16*time.Millisecond)
	if _, deepest := submit(100, 16*time.Millisecond); deepest != maxInFlight {
		t.Errorf("after brief submissions, the device stays %d frames behind", deepest)
	}
}
