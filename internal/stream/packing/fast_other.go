//go:build (!amd64 || purego) && !(wasm && procgen_simd)

package packing

import "github.com/procgen/procgen/vec"

func weaveVectors([]float32, []int32, [][]float32) int { return 0 }

func growVectors(_ *vec.Box, words []float32, _ int) []float32 { return words }
