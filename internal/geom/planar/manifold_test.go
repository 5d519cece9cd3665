package planar

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"testing"
)

// Mitres are compared on right angles only. Elsewhere a straight skeleton lets an edge that has collapsed end its mitres, and
// Manifold keeps them.
func TestOffsetsHaveManifoldsAreas(t *testing.T) {
	type job struct {
		Loops    [][][2]float64 `json:"loops"`
		Distance float64        `json:"distance"`
		Corners  string         `json:"corners"`
		seed     int
		got      Region
	}
	var jobs []job
	for seed := range *cases / 2 {
		r, square := footprint(t, seed), true
		loops := make([][][2]float64, len(r.Loops))
		for i, l := range r.Loops {
			for k, v := range l {
				turn := l.after(k).Sub(v.Point).turn(l.after(k + 1).Sub(l.after(k).Point))
				loops[i], square = append(loops[i], [2]float64{v.X, v.Y}), square && math.Abs(math.Sin(2*turn)) < 1e-5
			}
		}
		for _, distance := range []float64{-0.7, -0.3, 0.3, 1.2} {
			for corners, sharpest := range map[string]float64{"Round": Round, "Miter": Mitre} {
				if len(loops) == 0 || corners == "Miter" && !square {
					continue
				}
				got, err := r.Offset(budget, distance, sharpest)
				if err != nil {
					t.Fatal(seed, err)
				}
				jobs = append(jobs, job{loops, distance, corners, seed, got})
			}
		}
	}
	input, err := json.Marshal(jobs)
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	var messages bytes.Buffer
	judge := exec.CommandContext(t.Context(), "node", "../../../tests/judges/offsets.mjs")
	judge.Stdin, judge.Stderr = bytes.NewReader(input), &messages
	output, err := judge.Output()
	if err != nil || json.Unmarshal(output, &want) != nil || len(want) != len(jobs) {
		t.Fatalf("Manifold did not run (make need-validator installs it): %v\n%s", err, &messages)
	}
	for i, j := range jobs {
		if math.Abs(j.got.Area()-want[i]) > 1e-4+1e-3*math.Abs(j.Distance)*j.got.perimeter() {
			t.Errorf("seed %d, %s by %v: the area is %v, and Manifold's %v", j.seed, j.Corners, j.Distance, j.got.Area(), want[i])
		}
	}
}
