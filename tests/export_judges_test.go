package tests

import (
	"os/exec"
	"strings"
	"testing"
)

// judge runs an outside program, which make installs.
func judge(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s (which scripts/setup.sh validator blender installs): %v\n%s", program, err, out)
	}
}

// Package command has the same test for the shipped graphs.
func TestValidatorAcceptsEveryKindOfExport(t *testing.T) {
	args := []string{judgeScript(t, "validate.js")}
	inYard(t)
	export := func(graph, variant string, flags ...string) {
		name := graph + "-" + variant + ".glb"
		run(t, append([]string{"export", graph, "-o", name, "--time", "0.5"}, flags...)...).succeeds()
		args = append(args, name)
	}
	for _, graph := range []string{"yard.procGraph", "awkward.procGraph", "sparks.procGraph", "empty.procGraph"} {
		for _, mode := range instanceModes {
			export(graph, mode, "--instances", mode)
		}
		export(graph, "baked", "--duration", "0.2")
	}
	export("arcane_rift", "baked", "--duration", "0.2")
	judge(t, "node", args...)
	if r := run(t, "export", "awkward.procGraph", "-o", "a.ply").succeeds(); !strings.Contains(r.log, `output "broken": some numbers are not finite`) {
		t.Errorf("no warning of NaN in %q", r.log)
	}
}
