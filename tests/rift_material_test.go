package tests

import "testing"

func TestRiftMaterialsNeedNoGPU(t *testing.T) {
	withoutGPU(t)
	run(t, "eval", "arcane_rift", "--node", "crackMat").succeeds("material")
	run(t, "eval", "arcane_rift", "--node", "sparks").succeeds("instances")
	run(t, "eval", "arcane_rift").fails(3, "procgen setup")
}
