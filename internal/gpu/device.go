// Package gpu is the only binding to WebGPU.
package gpu

import (
	"fmt"

	"github.com/procgen/procgen/diag"
)

// A Device is one adapter, opened.
type Device struct{}

// A Buffer is memory on the device.
type Buffer struct{}

// Open loads the native library and opens the best adapter.
func Open() (*Device, error) { return nil, fmt.Errorf("the GPU runtime is %w", diag.ErrMissing) }

// Software reports whether the adapter runs on the processor.
func (d *Device) Software() bool { return true }

// Flush submits all that has been recorded.
func (d *Device) Flush() error { return nil }

// Close releases the device.
func (d *Device) Close() {}
