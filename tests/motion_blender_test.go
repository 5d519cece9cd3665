//go:build hosts

package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/vec"
)

var animatedModels = flag.String("animated", "", "a pattern for more animated GLB files to compare with Blender")

func TestBlenderAgreesOnPoses(t *testing.T) {
	script, err := filepath.Abs("judges/poses.py")
	must(t, err)
	others, err := filepath.Glob(*animatedModels)
	must(t, err)
	files := exportMoving(t)
	for _, path := range others {
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(filepath.Base(path), data, 0o666))
		files = append(files, filepath.Base(path))
	}
	judge(t, "blender", append([]string{"--background", "--factory-startup", "--python-exit-code", "1", "--python", script, "--"}, files...)...)
	var poses map[string][]struct {
		Time   float64
		Points []vec.Vec3
	}
	data, err := os.ReadFile("poses.json")
	must(t, err)
	must(t, json.Unmarshal(data, &poses))
	for _, file := range append(files, "acted.glb") {
		name := strings.TrimSuffix(file, ".glb")
		if len(poses[file]) == 0 {
			t.Errorf("Blender did not play %s", file)
		}
		if moving[name] != "" { // Blender must show what the graph made.
			at := playMoving(t, name)
			for _, pose := range poses[file] {
				if d := gap(at(pose.Time).Positions(), pose.Points); d > 1e-3 {
					t.Errorf("Blender shows %s %v m off at %v s", file, d, pose.Time)
				}
			}
			continue
		}
		ports := map[bool]string{true: `"animation": "*", `}[name == "acted"] // Blender writes an animation for each object.
		first := imported(t, file, ports+`"time": 0`)
		for _, pose := range poses[file] {
			g := imported(t, file, fmt.Sprintf(`%s"time": %v`, ports, pose.Time))
			d := gap(g.Positions(), pose.Points)
			t.Logf("%s at %v s: %v m", file, pose.Time, d)
			if d > 2e-3 || !slices.Equal(g.Triangles, first.Triangles) || !slices.Equal(g.Vertices, first.Vertices) {
				t.Errorf("%s is %v m from Blender's pose at %v s, or its topology has changed", file, d, pose.Time)
			}
		}
	}
}
