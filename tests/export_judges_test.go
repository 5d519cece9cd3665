package tests

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

// judge runs an outside program, which make installs.
func judge(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s (which scripts/setup.sh validator blender installs): %v\n%s", program, err, out)
	}
}

func TestValidatorAcceptsEveryExport(t *testing.T) {
	root, err := filepath.Abs("..")
	must(t, err)
	graphs := []string{"yard.procGraph", "awkward.procGraph", "sparks.procGraph", "empty.procGraph"}
	folders, err := filepath.Glob(filepath.Join(root, "*"))
	must(t, err)
	for _, folder := range folders {
		if name := filepath.Base(folder); name != "examples" && name != "packages" {
			continue
		}
		must(t, filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
			if filepath.Base(name) == "plugin" {
				return fs.SkipDir // its graph needs its own build
			}
			if strings.HasSuffix(name, ".procGraph") || strings.HasSuffix(name, ".vfx.ron") {
				graphs = append(graphs, name)
			}
			return err
		}))
	}
	inYard(t)
	args := []string{filepath.Join(root, "tests", "judges", "validate.js")}
	var exports errgroup.Group
	exports.SetLimit(runtime.GOMAXPROCS(0))
	export := func(graph, variant string, flags ...string) {
		name := fmt.Sprintf("%d-%s-%s.glb", len(args), filepath.Base(graph), variant)
		c := command(t, slices.Concat([]string{"export", graph, "-o", name, "--time", "0.5"}, flags, lightFlags(graph))...)
		args = append(args, name)
		exports.Go(func() error {
			out, err := c.CombinedOutput()
			if err != nil {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
			return err
		})
	}
	for _, graph := range graphs {
		for _, mode := range instanceModes {
			export(graph, mode, "--instances", mode)
		}
	}
	for _, graph := range append(graphs[:4:4], "arcane_rift") {
		export(graph, "baked", "--duration", "0.2")
	}
	must(t, exports.Wait())
	judge(t, "node", args...)
	if r := run(t, "export", "awkward.procGraph", "-o", "a.ply").succeeds(); !strings.Contains(r.log, `output "broken": some numbers are not finite`) {
		t.Errorf("no warning of NaN in %q", r.log)
	}
}
