package command

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// Each graph is evaluated once, and written in all three instance modes.
func TestValidatorAcceptsTheExportsOfEveryShippedGraph(t *testing.T) {
	dir, engine := t.TempDir(), graphtest.Engine(t, procgen.Auto)
	args := []string{"../../../tests/judges/validate.js"}
	for i, path := range graphtest.Graphs(t, "../../../examples", "../../../packages") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := &session{Context: t.Context(), out: io.Discard, log: io.Discard}
			program, err := s.program(engine, path)
			graphtest.Must(t, err)
			g, err := program.NewGenerator(procgen.GeneratorOptions{Inputs: graphtest.LightInputs(path)})
			graphtest.Must(t, err)
			defer g.Close()
			graphtest.Must(t, g.Seek(s, 0.5))
			files := s.newFiles()
			defer files.Discard()
			for _, mode := range []string{"nodes", "gpu", "realize"} {
				c := exportCommand{Output: filepath.Join(dir, fmt.Sprintf("%d-%s-%s.glb", i, filepath.Base(path), mode)), Instances: mode}
				c.Time, c.Memory, c.MaxSteps = 0.5, 4<<30, 1
				graphtest.Must(t, c.write(s, files, g, ".glb"))
				args = append(args, c.Output)
			}
			graphtest.Must(t, files.Commit())
		})
	}
	if out, err := exec.CommandContext(t.Context(), "node", args...).CombinedOutput(); err != nil {
		t.Errorf("the validator (which scripts/setup.sh validator installs): %v\n%s", err, out)
	}
}
