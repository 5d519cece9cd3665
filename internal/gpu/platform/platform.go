// Package platform opens the GPU through the back end that the target has.
package platform

import "github.com/procgen/procgen/internal/gpu"

// Connect returns a new back end. The command for browsers replaces it, and so do tests that watch what the engine asks of one.
var Connect = connect

// Open returns a new device. If the runtime or an adapter is missing, the error wraps diag.ErrMissing.
func Open() (*gpu.Device, error) {
	backend, err := Connect()
	if err != nil {
		return nil, err
	}
	return gpu.NewDevice(backend)
}
