//go:build !amd64 || purego

package table

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

func blendVectors(_, _ []float32, _ []Mix, _ int) int { return 0 }

func normalizeVectors([]vec.Vec3) int { return 0 }

type bundle struct{ columns []int }

func interleave(geometry.Geometry) []*bundle { return nil }

func (*bundle) blend([]geometry.Attribute, int, int, []Mix) int { return 0 }
