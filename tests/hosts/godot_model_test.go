//go:build hosts

package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

func TestGodotShowsOneLODAndMakesTheColliders(t *testing.T) {
	project := t.TempDir()
	graphtest.Must(t, os.CopyFS(project, os.DirFS(filepath.Join(root, "tests/hosts/testdata/godot_model"))))
	run(t, root, "go", "run", "./cmd/procgen", "export", filepath.Join(project, "rock.procGraph"), "-o", filepath.Join(project, "rock.glb"))
	godot(t, project, "--headless", "--import")
	out := godot(t, project, "--headless", "--script", "outline.gd")
	const want = `mesh rock_LOD0 visible=true lightmap=true
mesh rock_LOD1 visible=false lightmap=true
shape ConcavePolygonShape3D in StaticBody3D
shape ConvexPolygonShape3D in StaticBody3D
the ray hits at 1.5
`
	if !strings.Contains(out, want) {
		t.Errorf("Godot printed:\n%s\nand should have printed:\n%s", out, want)
	}
}
