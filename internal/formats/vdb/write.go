package vdb

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
)

// A Named volume is one of those that a file holds. It is not live.
type Named struct {
	Name   string
	Volume geometry.Volume
}

// levelSetNames are the names of the float grids that are written as level sets.
var levelSetNames = []string{"distance", "sdf", "surface"}

// Write writes the volumes' grids, without loss. A grid whose name is in several volumes is called VOLUME_GRID.
// With zUp, the file has Z up.
func Write(ctx context.Context, w io.Writer, volumes []Named, zUp bool) error {
	uses := map[string]int{}
	for _, v := range volumes {
		if err := v.Volume.Validate(); err != nil {
			return err
		}
		for _, g := range ownGrids(v.Volume) {
			uses[g.Name]++
		}
	}
	var grids []encodedGrid
	content := sha256.New()
	for _, v := range volumes {
		for _, g := range ownGrids(v.Volume) {
			name := g.Name
			if uses[name] > 1 {
				for name = v.Name + "_" + name; uses[name] > 0; {
					name += "_"
				}
				uses[name] = 1
			}
			e := encodeGrid(ctx, name, v.Volume, g, zUp)
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, part := range e.parts {
				content.Write(part)
			}
			grids = append(grids, e)
		}
	}
	// The UUID is a hash, so that the same volumes give the same bytes.
	id := content.Sum(nil)
	header := appendInts(appendInt64(nil, magic), writtenVersion, 10, 0) // It is laid out as by OpenVDB 10.0.
	header = fmt.Appendf(append(header, 1), "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
	header = appendInts(appendMetadata(header, textEntry("creator", "procgen")), len(grids))
	parts, at := [][]byte{header}, len(header)
	for _, g := range grids {
		descriptor := appendText(appendText(appendText(nil, g.name), g.typeName), "")
		at += len(descriptor) + 3*8
		descriptor = appendInt64(appendInt64(descriptor, at), at+len(g.parts[0]))
		for _, part := range g.parts {
			at += len(part)
		}
		parts = append(append(parts, appendInt64(descriptor, at)), g.parts...)
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// ownGrids returns a volume's grids, without a v that Read added as a second name for the velocity.
func ownGrids(v geometry.Volume) []geometry.Attribute {
	return slices.DeleteFunc(slices.Clone(v.Grids), func(g geometry.Attribute) bool {
		return g.Name == "v" && slices.ContainsFunc(velocityNames[1:], func(name string) bool {
			other, ok := v.Grid(name)
			return ok && other.Type == geometry.Vec3 && g.Type == geometry.Vec3 && slices.Equal(other.Floats, g.Floats)
		})
	})
}

type encodedGrid struct {
	name, typeName string
	parts          [][]byte // The first ends with the topology, and the others hold the leaves' values.
}

func encodeGrid(ctx context.Context, name string, v geometry.Volume, g geometry.Attribute, zUp bool) encodedGrid {
	t := &treeWriter{cells: v.Cells, values: g.Floats, width: g.Type.Width()}
	typeName, class, vectorType := "Tree_float_5_4_3", "fog volume", "invariant"
	switch {
	case g.Type == geometry.Vec3:
		if typeName, class = "Tree_vec3s_5_4_3", "unknown"; isDirection(g.Name) {
			vectorType, t.zUp = "contravariant relative", zUp
		}
	case slices.Contains(levelSetNames, g.Name):
		class = levelSet
		for _, x := range g.Floats {
			if x = max(x, -x); x > t.background {
				t.background = x
			}
		}
	case slices.ContainsFunc(g.Floats, func(x float32) bool { return x < 0 }):
		class = "unknown"
	}
	topology, buffers := t.encode(ctx)
	lo, hi := t.active.lo, coord{t.active.hi[0] - 1, t.active.hi[1] - 1, t.active.hi[2] - 1}
	if t.active.empty() {
		lo, hi = coord{math.MaxInt32, math.MaxInt32, math.MaxInt32}, coord{math.MinInt32, math.MinInt32, math.MinInt32}
	}
	head := appendMetadata(appendInts(nil, blosc|activeOnly),
		textEntry("class", class),
		entry{domainKey, "vec3i", appendInts(nil, v.Cells[:]...)},
		entry{"file_bbox_max", "vec3i", appendInts(nil, hi[:]...)},
		entry{"file_bbox_min", "vec3i", appendInts(nil, lo[:]...)},
		textEntry("file_compression", "blosc + active values"),
		entry{"file_mem_bytes", "int64", appendInt64(nil, t.memory)},
		entry{"file_voxel_count", "int64", appendInt64(nil, t.voxels)},
		entry{"is_local_space", "bool", []byte{0}},
		entry{"is_saved_as_half_float", "bool", []byte{0}},
		textEntry("name", name),
		textEntry("vector_type", vectorType))
	return encodedGrid{name, typeName, append([][]byte{append(appendTransform(head, v, zUp), topology...)}, buffers...)}
}

// appendTransform appends the map that takes voxel (x, y, z) to the centre of that cell.
func appendTransform(out []byte, v geometry.Volume, zUp bool) []byte {
	cell := float64(v.Cell)
	if v.Count() == 0 {
		cell = 1
	}
	centre := vector{float64(v.Origin[0]) + cell/2, float64(v.Origin[1]) + cell/2, float64(v.Origin[2]) + cell/2}
	if zUp {
		m := toZUp.after(scaling(vector{cell, cell, cell}, centre))
		out = appendText(out, "AffineMap")
		for _, axis := range m.axes {
			out = appendDoubles(out, axis[0], axis[1], axis[2], 0)
		}
		return appendDoubles(out, m.origin[0], m.origin[1], m.origin[2], 1)
	}
	out = appendDoubles(appendText(out, "UniformScaleTranslateMap"), centre[:]...)
	for _, x := range []float64{cell, cell, 1 / cell, 1 / (cell * cell), 1 / (2 * cell)} {
		out = appendDoubles(out, x, x, x)
	}
	return out
}

// An entry is one item of metadata.
type entry struct {
	key, typeName string
	value         []byte
}

func textEntry(key, text string) entry { return entry{key, "string", []byte(text)} }

func appendMetadata(out []byte, entries ...entry) []byte {
	out = appendInts(out, len(entries))
	for _, e := range entries {
		out = appendText(appendText(appendText(out, e.key), e.typeName), string(e.value))
	}
	return out
}
