package graphtest

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// Graphs returns the absolute path of each graph and effect under the folders, except those that need a plug-in.
func Graphs(t testing.TB, folders ...string) (paths []string) {
	t.Helper()
	for _, folder := range folders {
		folder, err := filepath.Abs(folder)
		Must(t, err)
		before := len(paths)
		Must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(path) == "plugin" {
				return fs.SkipDir
			}
			if strings.HasSuffix(path, ".procGraph") || strings.HasSuffix(path, ".vfx.ron") {
				paths = append(paths, path)
			}
			return err
		}))
		if len(paths) == before {
			t.Fatalf("%s has no graphs", folder)
		}
	}
	return paths
}

// LightInputs returns input values that make a heavy example, effect or workload quick to evaluate. It returns nil for any other graph.
func LightInputs(path string) map[string]any {
	return map[string]map[string]any{
		"landscape":   {"resolution": 65, "triangles": 3000, "trees": 600},
		"boulder":     {"detail": 40, "triangles": 300, "texels": 128},
		"building":    {"floors": 2, "bay": 6, "budget": 1000},
		"sponge":      {"count": 9},
		"banner":      {"detail": 8},
		"water_steps": {"spacing": 0.05},
		"explosion":   {"resolution": 16},
		"campfire":    {"resolution": 16},
		"smoke_wake":  {"resolution": 16},
	}[strings.TrimSuffix(filepath.Base(path), ".procGraph")]
}
