// Package tests runs procgen as its users do.
package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/procgen/procgen/cli"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/vec"
)

const beCommand = "PROCGEN_TEST_COMMAND"

type rowIn struct {
	Count int `port:"count" default:"3" range:"0.." doc:"How many."`
}

type rowOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"The points."`
}

var row = graph.Define("custom.row", "Points along X.", func(_ *graph.Context, in rowIn) (rowOut, error) {
	positions := make([]vec.Vec3, in.Count)
	for i := range positions {
		positions[i][0] = float32(i)
	}
	return rowOut{geometry.Points(positions)}, nil
})

// TestMain makes the test binary double as a build of procgen with one custom node, so the tests need no compiler.
func TestMain(m *testing.M) {
	if os.Getenv(beCommand) != "" {
		cli.Main(row)
	}
	m.Run()
}

type result struct {
	t        *testing.T
	args     []string
	status   int
	out, log string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	c := exec.CommandContext(t.Context(), self, args...)
	c.Env = append(os.Environ(), beCommand+"=1")
	return c
}

// run runs procgen in the current folder.
func run(t *testing.T, args ...string) result {
	t.Helper()
	var out, log bytes.Buffer
	c := command(t, args...)
	c.Stdout, c.Stderr = &out, &log
	if err := c.Run(); c.ProcessState == nil {
		t.Fatal(err)
	}
	return result{t, args, c.ProcessState.ExitCode(), out.String(), log.String()}
}

// succeeds expects status 0, and the texts on standard output.
func (r result) succeeds(texts ...string) result {
	r.t.Helper()
	return r.expect(0, r.out, texts)
}

// fails expects the status, the texts on standard error, and nothing on standard output.
func (r result) fails(status int, texts ...string) {
	r.t.Helper()
	if r.expect(status, r.log, texts); r.out != "" {
		r.t.Errorf("procgen %q failed, yet printed %s", r.args, r.out)
	}
}

func (r result) expect(status int, stream string, texts []string) result {
	r.t.Helper()
	if r.status != status || strings.Contains(r.log, "goroutine ") {
		r.t.Fatalf("procgen %q: status %d, want %d\n%s%s", r.args, r.status, status, r.out, r.log)
	}
	for _, text := range texts {
		if !strings.Contains(stream, text) {
			r.t.Errorf("procgen %q: no %q in\n%s", r.args, text, stream)
		}
	}
	return r
}

func (r result) decode(into any) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.succeeds().out), into))
}

// inFolder moves the test into a new folder that holds the files, given as name, text, name, text.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		must(t, os.MkdirAll(filepath.Dir(files[i]), 0o777))
		must(t, os.WriteFile(files[i], []byte(files[i+1]), 0o666))
	}
}

// withoutGPU hides the GPU runtime from the commands that the test runs.
func withoutGPU(t *testing.T) {
	t.Setenv("PROCGEN_WGPU", "")
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}
