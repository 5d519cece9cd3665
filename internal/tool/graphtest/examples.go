package graphtest

import (
	"path/filepath"
	"strings"
)

// LightInputs returns input values that make a heavy example or effect quick to evaluate. It returns nil for any other graph.
func LightInputs(path string) map[string]any {
	return map[string]map[string]any{
		"landscape":   {"resolution": 65, "triangles": 3000, "trees": 600},
		"boulder":     {"detail": 40, "triangles": 300, "texels": 128},
		"building":    {"floors": 2, "bay": 6},
		"banner":      {"detail": 8},
		"water_steps": {"spacing": 0.05},
		"explosion":   {"resolution": 20},
		"campfire":    {"resolution": 20},
		"smoke_wake":  {"resolution": 20},
	}[strings.TrimSuffix(filepath.Base(path), ".procGraph")]
}
