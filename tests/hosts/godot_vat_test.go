//go:build hosts

package hosts

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

// The banner starts flat, which the importer's LODs would keep, and leaves the bounds of its first frame. Its points need two rows of
// texels, and two of the shots fall between frames.
func TestGodotPlaysVertexAnimationTextures(t *testing.T) {
	project := t.TempDir()
	graphtest.Must(t, os.CopyFS(project, os.DirFS(filepath.Join(root, "tests/hosts/testdata/godot_vat"))))
	run(t, root, "go", "run", "./cmd/procgen", "export", filepath.Join(project, "banner.procGraph"), "-o", filepath.Join(project, "a banner.glb"),
		"--duration", "1", "--fps", "4", "--deform", "vat")
	godot(t, project, "--headless", "--import")
	for _, renderer := range [][]string{{"opengl3", "gl_compatibility"}, {"vulkan", "forward_plus"}} {
		godot(t, project, "--rendering-driver", renderer[0], "--rendering-method", renderer[1], "--script", "shots.gd")
		for _, time := range []float64{0, 0.3, 0.9, 1} {
			if wrong := wrongBannerPixels(t, filepath.Join(project, fmt.Sprintf("shot_%.1f.png", time)), time); wrong > 0 {
				t.Errorf("%s: %d pixels are wrong at %v s", renderer[0], wrong, time)
			}
		}
	}
}

// wrongBannerPixels compares a shot, three metres wide, with the outline and the colour that the graph's fields give.
func wrongBannerPixels(t *testing.T, path string, time float64) (wrong int) {
	file, err := os.Open(path)
	graphtest.Must(t, err)
	shot, err := png.Decode(file)
	graphtest.Must(t, err)
	graphtest.Must(t, file.Close())
	side := shot.Bounds().Dx()
	metres := func(pixel int) float64 { return 3 * ((float64(pixel)+0.5)/float64(side) - 0.5) }
	for i := range side * side {
		x, z := metres(i%side), metres(i/side)
		outside := max(math.Abs(x), math.Abs(z-0.6*time*math.Cos(math.Pi*x))) - 0.5
		r, g, _, a := shot.At(i%side, i/side).RGBA()
		if outside > 0.01 && a > 0 || outside < -0.01 && (a == 0 || max(r, g) < 0xa000 || (g > r) != (time > 0.5)) {
			wrong++
		}
	}
	return wrong
}
