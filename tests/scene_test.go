package tests

import (
	"bytes"
	"os"
	"testing"
)

func sameFiles(t *testing.T, a, b string) bool {
	t.Helper()
	first, err := os.ReadFile(a)
	must(t, err)
	second, err := os.ReadFile(b)
	must(t, err)
	return bytes.Equal(first, second)
}

func TestASceneRendersAlikeAtAnyFrameRate(t *testing.T) {
	inFolder(t, "box.procGraph", `{"procGraph": 1, "inputs": {"size": {"type": "float", "default": 1}},
		"nodes": {"box": {"type": "mesh.box", "size": "$size"}}, "outputs": {"box": {"geometry": "box"}}}`,
		"spin.lua", `local e = entity.spawn("box")
		e.component.add("Generator", { graph = asset.resolve("box"), playOn = "load" })
		entity.spawn("eye", { position = { 0, 1, 4 } }).component.add("Camera", { target = e })
		function update(_, dt) e.rotation.y = e.rotation.y + dt * math.random() end`,
		"bare.lua", `entity.spawn("box", { position = { 50, 0, 0 } }).component.add("Generator")`)
	render := func(args ...string) {
		run(t, append([]string{"render", "--size", "48x32", "--raw"}, args...)...).succeeds()
	}
	render("spin.lua", "--time", "1", "-o", "still.png")
	render("spin.lua", "--time", "1", "--set", "size=2", "-o", "large.png")
	render("spin.lua", "--duration", "1.2", "--fps", "3", "-o", "clip#.png")
	if !sameFiles(t, "still.png", "clip3.png") || sameFiles(t, "still.png", "clip2.png") || sameFiles(t, "still.png", "large.png") {
		t.Error("only the clip's frame at 1 s should equal the still")
	}
	render("bare.lua", "--duration", "0.1", "-o", "framed.gif")
	run(t, "check", "spin.lua", "fx_rift").succeeds("spin.lua: ok", "fx_rift: ok")
	run(t, "eval", "spin.lua").fails(2, "is a scene")
	run(t, "render", "spin.lua", "--time", "1e9", "-o", "far.png").fails(1, "--max-steps")
}
