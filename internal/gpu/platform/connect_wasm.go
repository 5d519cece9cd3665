package platform

import (
	"fmt"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/gpu"
)

// The browser's back end needs the npm package's JavaScript. Any other WebAssembly program runs as on a machine with no GPU.
func connect() (gpu.Backend, error) {
	return nil, fmt.Errorf("a GPU back end for WebAssembly is %w", diag.ErrMissing)
}
