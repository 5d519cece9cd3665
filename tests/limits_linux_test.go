//go:build !race

package tests

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/procgen/procgen/internal/graphtest"
)

// capped runs procgen with 2 GB of address space (-v) or of data (-d).
func capped(t *testing.T, kind string, args ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	own := command(t, args...)
	c := exec.CommandContext(ctx, "sh", append([]string{"-c", "ulimit " + kind + ` 2000000 && exec "$@"`, "sh"}, own.Args...)...)
	var out, log bytes.Buffer
	c.Env, c.Stdout, c.Stderr = own.Env, &out, &log
	if err := c.Run(); c.ProcessState == nil {
		t.Fatal(err)
	}
	return result{t, args, c.ProcessState.ExitCode(), out.String(), log.String()}
}

func graphOf(nodes string) string { return graphtest.File(graphtest.Nodes(nodes)) }

// numbered repeats a text n times, with the count from 1 for each #, and the one before for each ^.
func numbered(n int, format string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "^", fmt.Sprint(i-1)).Replace(format))
	}
	return all.String()
}

// lyingPNG is a few bytes that claim to be a square picture.
func lyingPNG(side uint32) string {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side)
	header = append(header, 16, 6, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header))) + "\x00\x00\x00\x02IDAT\x78\x9c"
}

func TestLimitsAreRefusedByNameUnderAMemoryCap(t *testing.T) {
	const box, memory, steps = `"n0": {"type": "mesh.box"}, `, "--memory", "--max-steps"
	particles := func(ports string) string {
		return `"e": {"type": "particles.emit", ` + ports + `}, "n0": {"type": "particles.simulate", "particles": "e"}, `
	}
	plain := `"out": {"type": "value", "value": "n0"}`
	doubling := numbered(40, `"n#": {"type": "geometry.merge", "geometry": ["n^", "n^"]}, `) + `"out": {"type": "value", "value": "n40"}`
	shaded := func(ports string) string { return `"out": {"type": "material", ` + ports + `}` }
	files := []string{
		"twice.procGraph", graphtest.File(`"inputs": {"out": {"type": "geometry"}},` + graphtest.Nodes(`"out": {"type": "geometry.merge", "geometry": ["$out", "$out"]}`)),
		"large.png", lyingPNG(16384), "huge.png", lyingPNG(60000),
		"textured.shader", "#property picture texture\n" + paintShader,
		"loops.shader", `#include "loop"` + "\n" + paintShader, "loop.shaderModule", `#include "loop"`,
		"deep.shader", `#include "deep0"` + "\n" + paintShader,
		"greedy.module", `return { inputs = {}, outputs = { n = "float" }, run = function() local s = "x" while true do s = s .. s end end }`,
	}
	for i := range 70 {
		use := fmt.Sprintf(`{"type": "graph.use", "graph": "%%s%d"}`, i+1)
		files = append(files, fmt.Sprint("deep", i, ".shaderModule"), fmt.Sprintf(`#include "deep%d"`, i+1),
			fmt.Sprint("deep", i, ".procGraph"), graphOf(`"out": `+fmt.Sprintf(use, "deep")))
		if i < 20 {
			files = append(files, fmt.Sprint("wide", i, ".procGraph"), graphOf(`"n0": `+fmt.Sprintf(use, "wide")+`, "out": `+fmt.Sprintf(use, "wide")))
		}
	}
	inFolder(t, append(files, "wide20.procGraph", graphOf(box+plain))...)
	for name, c := range map[string]struct{ nodes, flags, want string }{
		"a count":           {`"out": {"type": "points.create", "count": 2e8}`, "", memory},
		"generations":       {`"l": {"type": "curve.line"}, "out": {"type": "curve.branch", "geometry": "l", "generations": 40}`, "", memory},
		"merges":            {box + doubling, "", memory},
		"live merges":       {particles(`"rate": 9`) + doubling, "--time 1", memory},
		"a repeat":          {box + `"out": {"type": "flow.repeat", "graph": "twice", "count": 60, "inputs": {"out": "n0"}}`, "", memory},
		"a long repeat":     {`"out": {"type": "flow.repeat", "graph": "twice", "count": 2e9}`, "", steps},
		"attributes":        {box + numbered(9000, `"n#": {"type": "attribute.set", "geometry": "n^", "set": {"a#": 1}}, `) + `"out": {"type": "value", "value": "n9000"}`, "", memory},
		"a rate":            {particles(`"rate": 1e30`) + plain, "--time 1", memory},
		"a burst":           {particles(`"bursts": [{"time": 0, "count": 2e9}]`) + plain, "", memory},
		"a seek":            {particles(`"rate": 1`) + plain, "--time 1e9", steps},
		"itself":            {`"out": {"type": "graph.use", "graph": "g"}`, "", "uses itself"},
		"deep subgraphs":    {`"out": {"type": "graph.use", "graph": "deep0"}`, "", "limit of 64 levels"},
		"wide subgraphs":    {`"out": {"type": "graph.use", "graph": "wide0"}`, "", "limit of 100,000 nodes"},
		"an include cycle":  {shaded(`"shader": "loops"`), "", "cycle"},
		"deep includes":     {shaded(`"shader": "deep"`), "", "limit of 64 levels"},
		"a large picture":   {shaded(`"shader": "textured", "properties": {"picture": "large"}`), "", memory},
		"a huge picture":    {shaded(`"shader": "textured", "properties": {"picture": "huge"}`), "", "16384 a side"},
		"Lua":               {`"out": {"type": "script.module", "module": "greedy"}`, "", "memory limit"},
		"deep JSON":         {`"out": ` + strings.Repeat("[", 1e6), "", "nesting limit of 200"},
		"a deep expression": {`"out": {"type": "value", "value": "` + strings.Repeat("(", 1e5) + `"}`, "", "200"},
		"a long expression": {`"out": {"type": "value", "value": "` + strings.Repeat("1+", 4e6) + `1"}`, "", "memory limit"},
		"a long array":      {`"out": {"type": "points.list", "positions": [` + strings.Repeat("[0,0,0],", 4e6) + `]}`, "", "memory limit"},
		"many keys":         {`"out": {"type": "value", ` + numbered(1e5, `"k#": 0,`) + `}`, "", "too many errors"},
		"a large file":      {strings.Repeat(" ", 64<<20), "", "limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			must(t, os.WriteFile("g.procGraph", []byte(graphOf(c.nodes)), 0o666))
			capped(t, "-v", append([]string{"eval", "g.procGraph", "--backend", "cpu"}, strings.Fields(c.flags)...)...).fails(1, c.want)
		})
	}
}

func TestOrdinaryWorkFitsUnderAMemoryCap(t *testing.T) {
	inFolder(t, "card.procGraph", cardGraph, "paint.shader", paintShader)
	for _, kind := range []string{"-v", "-d"} {
		capped(t, kind, "render", "card.procGraph", "--raw", "--size", "32x32", "-o", "card.png").succeeds()
		expectPixel(t, readPNG(t, "card.png"), 16, 16, paint)
		capped(t, kind, "render", "card.procGraph", "--size", "20000x20", "-o", "card.png").fails(1, "limit of 16,384")
	}
}

func TestCheckRefusesAPrewarmThatCouldNotBePlayed(t *testing.T) {
	inFolder(t, "g.procGraph", graphtest.File(`"prewarm": 1e9, `+graphtest.Nodes(`"e": {"type": "particles.emit"}, "out": {"type": "particles.simulate", "particles": "e"}`)))
	run(t, "check", "g.procGraph").fails(1, "prewarm", "--max-steps")
}

// Quadratic work on these would outlast the time or the memory that they are given.
func TestLongGraphsFitUnderAMemoryCap(t *testing.T) {
	const n = 50_000
	inFolder(t)
	for name, c := range map[string]struct{ graph, want string }{
		"values": {graphOf(`"n0": {"type": "value", "value": 1}, ` + numbered(99_998, `"n#": {"type": "value", "value": "n^ + 1"}, `) +
			`"out": {"type": "value", "value": "n99998"}`), "out = 99999"},
		"forces": {graphOf(`"n0": {"type": "particles.emit", "rate": 10}, ` + numbered(n, `"n#": {"type": "particles.force", "particles": "n^"}, `) +
			`"out": {"type": "particles.simulate", "particles": "n50000"}`), "2 born"},
		"inputs": {graphtest.File(`"inputs": {` + numbered(n, `"i#": {"type": "int", "default": #}, `) + `}, "outputs": {` + numbered(n, `"o#": {"value": "$i#"}, `) + `}`), "o50000 = 50000"},
	} {
		t.Run(name, func(t *testing.T) {
			must(t, os.WriteFile("g.procGraph", []byte(c.graph), 0o666))
			capped(t, "-v", "eval", "g.procGraph", "--time", "0.2", "--backend", "cpu").succeeds(c.want)
		})
	}
}
