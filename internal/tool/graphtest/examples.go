package graphtest

import "path/filepath"

// LightInputs returns input values that make a heavy example quick to evaluate. It returns nil for any other graph.
func LightInputs(path string) map[string]any {
	return map[string]map[string]any{
		"landscape.procGraph": {"resolution": 65, "triangles": 3000, "trees": 600},
		"boulder.procGraph":   {"detail": 40, "triangles": 300, "texels": 128},
	}[filepath.Base(path)]
}
