//go:build hosts

package hosts

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

// unpack extracts a platform's archive from dist/, and returns its top folder.
func unpack(t *testing.T, platform string) string {
	t.Helper()
	archives, err := filepath.Glob(filepath.Join(root, "dist/procgen-*-"+platform+".*"))
	if err != nil || len(archives) != 1 {
		t.Fatalf("want one %s archive from make dist, found %v (%v)", platform, archives, err)
	}
	dir := t.TempDir()
	name, zipped := strings.CutSuffix(filepath.Base(archives[0]), ".zip")
	if zipped {
		run(t, dir, "unzip", "-q", archives[0])
	} else {
		run(t, dir, "tar", "-xzf", archives[0])
	}
	return filepath.Join(dir, strings.TrimSuffix(name, ".tar.gz"))
}

// A platform says how to build for an archive and run its programs.
type platform struct {
	name, compiler, suffix string
	emulator               []string
}

var native = platform{name: "linux-amd64", compiler: "x86_64-linux-gnu-gcc"}

func TestWineGivesTheSameBytes(t *testing.T) {
	prefix := t.TempDir()
	t.Setenv("WINEPREFIX", prefix)
	t.Setenv("WINEDEBUG", "-all")
	t.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=") // no .NET, browser or desktop entries
	t.Cleanup(func() { _ = exec.Command("wineserver", "--wait").Run() })
	run(t, prefix, "wine", "wineboot", "--init")

	// Go's runtime needs ProcessPrng, which Wine 8 has only under its older name.
	windows := platform{"windows-amd64", "x86_64-w64-mingw32-gcc", ".exe", []string{"wine"}}
	graphtest.Must(t, os.WriteFile(filepath.Join(prefix, "random.def"), []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o666))
	run(t, prefix, windows.compiler, "-shared", "random.def", "-o", "drive_c/windows/system32/bcryptprimitives.dll")
	compareWithNative(t, windows)
}

func TestQemuGivesTheSameBytes(t *testing.T) {
	compareWithNative(t, platform{"linux-arm64", "aarch64-linux-gnu-gcc", "", []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}})
}

func compareWithNative(t *testing.T, other platform) {
	want, got := results(t, native), results(t, other)
	for name, data := range want {
		if len(data) == 0 {
			t.Errorf("%s is empty", name)
		}
		if bytes.Equal(got[name], data) {
			continue
		}
		t.Errorf("%s differs on %s", name, other.name)
		if filepath.Ext(name) == ".txt" {
			theirs := strings.Split(string(got[name]), "\n")
			for i, line := range strings.Split(string(data), "\n") {
				if i < len(theirs) && theirs[i] != line {
					t.Logf("got %s, want %s", theirs[i], line)
				}
			}
		}
	}
}

// results runs an archive's command line and library on the CPU back end, and returns the files that they write.
func results(t *testing.T, p platform) map[string][]byte {
	top := unpack(t, p.name)
	graphtest.Must(t, os.CopyFS(filepath.Join(top, "numbers"), os.DirFS("testdata/numbers")))
	start := func(program string, args ...string) {
		line := slices.Concat(p.emulator, []string{filepath.Join(top, program+p.suffix)}, args)
		run(t, top, line[0], line[1:]...)
	}

	exports := map[string]string{"rock.glb": "examples/rock.procGraph", "road.obj": "examples/road.procGraph", "impact.ply": "impact",
		"numbers.ply": "numbers/numbers.procGraph"}
	for name, graph := range exports {
		start("bin/procgen", "export", graph, "--backend", "cpu", "--time", "0.2", "-o", name)
	}

	// Left out are the graphs with WGSL solvers, which need a GPU.
	graphs := []string{"numbers/numbers.procGraph", "impact", "muzzleFlash", "tracer", "dragon_breath", "launch", "storm", "tower",
		"wf_env", "wf_water", "wf_spray", "wf_foam", "wf_mist"}
	for _, pattern := range []string{"*.procGraph", "effects/*.procGraph", "effects/*.vfx.ron", "extending/*.procGraph"} {
		found, err := filepath.Glob(filepath.Join(top, "examples", pattern))
		graphtest.Must(t, err)
		for _, path := range found {
			if graphtest.LightInputs(path) == nil { // The heavy examples take minutes under emulation.
				graphs = append(graphs, strings.TrimPrefix(path, top+"/"))
			}
		}
	}
	run(t, top, p.compiler, "-std=c11", "-Wall", "-Wextra", "-Werror", filepath.Join(root, "tests/hosts/testdata/digest.c"),
		"-Iinclude", "-Llib", "-lprocgen", "-Wl,-rpath,$ORIGIN", "-o", "lib/digest"+p.suffix)
	start("lib/digest", append([]string{"frames.txt"}, graphs...)...)

	files := map[string][]byte{"frames.txt": nil}
	for name := range exports {
		files[name] = nil
	}
	for name := range files {
		data, err := os.ReadFile(filepath.Join(top, name))
		graphtest.Must(t, err)
		files[name] = data
	}
	return files
}
