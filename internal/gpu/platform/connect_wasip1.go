package platform

import (
	"fmt"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/gpu"
)

// Outside a browser, WebAssembly has no GPU.
func connect() (gpu.Backend, error) {
	return nil, fmt.Errorf("a GPU back end for WASI is %w", diag.ErrMissing)
}
