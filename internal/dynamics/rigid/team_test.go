package rigid

import (
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestATeamVisitsEachIndexOnceInEachLoop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	random := rand.New(rand.NewPCG(1, 2))
	var workers team
	visits := make([]int, 400)
	for loop := range 3000 {
		n := random.IntN(len(visits))
		workers.run(n, 1+random.IntN(40), func(start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
			}
		})
		for i, count := range visits {
			if count > 1 || (count == 1) != (i < n) {
				t.Fatalf("loop %d, of %d indices, visited index %d %d times", loop, n, i, count)
			}
		}
		clear(visits)
	}
	for k := range workers.shares {
		for workers.shares[k].running.Load() { // The test times out if a worker never ends.
			runtime.Gosched()
		}
	}
}

func TestATeamRaisesAPanicInItsCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	defer func() {
		if cause := recover(); cause != "the last block" {
			t.Errorf("the caller recovered %v", cause)
		}
	}()
	new(team).run(100, 1, func(_, end int) {
		if end == 100 {
			panic("the last block")
		}
	})
}
