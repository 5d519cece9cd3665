//go:build (!amd64 || purego) && !(wasm && procgen_simd)

package expr

import "github.com/procgen/procgen/internal/expr/scalar"

type shortRamp struct{}

func shorten(*Ramp) *shortRamp { return nil }

func (rampTable) sampleMany(*scalar.Frame) int { return 0 }
