//go:build !amd64 || purego

package points

import "github.com/procgen/procgen/internal/geom/table"

func locateVectors([]table.Mix, int, uint32, []slot, []uint32) int { return 0 }
