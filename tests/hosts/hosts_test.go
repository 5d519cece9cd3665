// Package hosts plays generators from C, OpenGL and other programs, through the C library.
package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

// root is the checkout, and libraryFolder is where the tests build the C library.
var root, libraryFolder string

func TestMain(m *testing.M) {
	var err error
	if root, err = filepath.Abs("../.."); err == nil {
		libraryFolder, err = os.MkdirTemp("", "libprocgen")
	}
	if err != nil {
		panic(err)
	}
	m.Run()
	if err := os.RemoveAll(libraryFolder); err != nil {
		panic(err)
	}
}

// run runs a program in a folder, and returns what it printed.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), program, args...)
	c.Dir = dir
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, out)
	}
	return string(out)
}

var buildLibrary = sync.OnceValue(func() error {
	if out, err := exec.Command("make", "-C", root, "lib", "BIN="+libraryFolder).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

// library returns the folder that holds the C library and its header, which it builds once.
func library(t *testing.T) string {
	t.Helper()
	graphtest.Must(t, buildLibrary())
	return libraryFolder
}

// compile builds C files of the checkout into a program, and returns its path.
func compile(t *testing.T, sources ...string) string {
	t.Helper()
	lib, program := library(t), filepath.Join(t.TempDir(), "program")
	run(t, root, "cc", slices.Concat([]string{"-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o", program, "-I" + lib, "-Iexamples/c/game"},
		sources, []string{"-L" + lib, "-Wl,-rpath," + lib, "-lprocgen", "-lEGL", "-lGLESv2", "-lm", "-pthread"})...)
	return program
}

func TestTheCExamplePlaysAGraph(t *testing.T) {
	dir := t.TempDir()
	out := run(t, dir, compile(t, "examples/c/play.c"), "arcane_rift", "rift.pam")
	picture, err := os.ReadFile(filepath.Join(dir, "rift.pam"))
	graphtest.Must(t, err)
	if !strings.Contains(out, "input intensity: float") || !strings.Contains(out, "motes: 900 x 16 triangles, additive") || len(picture) < 4*320*180 {
		t.Errorf("it wrote %d bytes, and printed\n%s", len(picture), out)
	}
}

func TestTheLibraryKeepsItsHeadersPromises(t *testing.T) {
	run(t, t.TempDir(), compile(t, "tests/hosts/testdata/conduct.c"))
	run(t, t.TempDir(), compile(t, "tests/hosts/testdata/level2.c"))
}

func TestTheCollectorNeverSeesWhatAHostsVariableHeld(t *testing.T) {
	program := compile(t, "tests/hosts/testdata/stale.c")
	t.Setenv("GOGC", "1")
	run(t, t.TempDir(), program)
}

func TestAReadFunctionsUserValueNeedNotBeAnAddress(t *testing.T) {
	program := compile(t, "tests/hosts/testdata/user.c")
	t.Setenv("GOGC", "1")
	for range 20 { // Go inspects the value only if a stack moves while the value is on it, which happens in some runs.
		run(t, t.TempDir(), program)
	}
}

func TestTheLibraryPreparesAndDrawsALayer(t *testing.T) {
	run(t, t.TempDir(), compile(t, "tests/hosts/testdata/layer.c"))
}
