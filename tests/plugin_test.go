package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestANodeFromAnotherModuleJoinsTheCommandLine(t *testing.T) {
	inPlugin := func(want, name string, args ...string) {
		t.Helper()
		c := exec.CommandContext(t.Context(), name, args...)
		c.Dir = "../examples/plugin"
		if out, err := c.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%s %q: %v; want %q in\n%s", name, args, err, want, out)
		}
	}
	// The example's go.mod lists only procgen, so Go completes a copy from procgen's own.
	dir := t.TempDir()
	for _, pair := range [][2]string{{"../examples/plugin/go.mod", "go.mod"}, {"../go.sum", "go.sum"}} {
		text, err := os.ReadFile(pair[0])
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, pair[1]), text, 0o666))
	}
	inPlugin("procgen/cli", "go", "list", "-mod=mod", "-modfile="+filepath.Join(dir, "go.mod"), "-deps", "-test", ".")

	// In a workspace, Go reuses the packages of procgen that it has compiled for this test.
	t.Setenv("GOWORK", filepath.Join(dir, "go.work"))
	inPlugin("", "go", "work", "init", ".", "../..")
	built := filepath.Join(dir, "procgen")
	inPlugin("", "go", "build", "-buildvcs=false", "-o", built, ".")
	inPlugin("ok", "go", "test", ".")
	inPlugin(": ok", built, "check", "column.procGraph")
	inPlugin(`"triangles"`, built, "eval", "--json", "--time", "0.1", "jelly.procGraph")
	inPlugin("example.twist", built, "schema")
	inPlugin("Radians about Y", built, "nodes", "example.twist")
	inPlugin(`"triangles"`, built, "eval", "--json", "column.procGraph")
}

func TestTheExamplesOfExtendingCheck(t *testing.T) {
	run(t, "eval", "--json", "../examples/extending/sunflower.procGraph").succeeds(`"instances":600`)
	run(t, "eval", "--json", "../examples/extending/colonnade.procGraph").succeeds(`"instances":6`)
}
