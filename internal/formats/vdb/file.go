// Package vdb reads and writes OpenVDB files.
//
// A file is a list of grids. Each has metadata, a transform and a sparse tree. The tree's root lists cubes of 4096³ voxels,
// which split into 32³ slots, and those into 16³ slots of 8³ voxels, the leaves. A slot that has no child is a tile of one value.
// The file holds the whole topology with the tiles first, and then the leaves' values.
package vdb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/formats"
)

const (
	magic = 0x56444220

	// Version 222 came with OpenVDB 1.0, and 225 only adds grids of half floats.
	oldestVersion, writtenVersion, newestVersion = 222, 224, 225

	uuidLength = 36

	// domainKey is the metadata with the size of the dense box that starts at voxel 0. Blender's fluid caches have it too.
	domainKey = "file_base_resolution"

	levelSet, staggered = "level set", "staggered"
)

// A grid's compression is a sum of these flags.
const (
	zipped     = 1
	activeOnly = 2
	blosc      = 4
)

// velocityNames are what procgen, Blender and Houdini call the velocity grid.
var velocityNames = []string{"v", "velocity", "vel"}

// A grid is one entry of a file. Its fields from class on are set by load.
type grid struct {
	name     string
	typeName string
	parent   *grid // the grid whose tree it shares, if it is an instance
	body     cursor

	class, vectorType string
	localVectors      bool
	domain            box
	toWorld           affine
	tree              *tree
}

// readGrids lists the grids of a file. It loads them only if the file has no offsets to skip them by.
func readGrids(data []byte) ([]*grid, error) {
	c := cursor{data: data}
	if c.int64() != magic {
		if strings.HasPrefix(string(data[:min(len(data), 8)]), "NanoVDB") {
			return nil, errors.New("it is a NanoVDB file, which procgen cannot read; convert it with nanovdb_convert")
		}
		return nil, errors.New("it is not an OpenVDB file")
	}
	if version := c.uint32(); c.err == nil && (version < oldestVersion || version > newestVersion) {
		return nil, fmt.Errorf("it has version %d of the OpenVDB format, and procgen reads %d to %d", version, oldestVersion, newestVersion)
	}
	c.take(8) // the library's version
	hasOffsets := c.uint8() != 0
	c.take(uuidLength)
	c.metadata(func(string, []byte) {})
	count := c.uint32()
	if count > formats.MaxAttributes {
		c.failf("it has %d grids, and the limit is %d", count, formats.MaxAttributes)
	}
	var grids []*grid
	byKey := map[string]*grid{}
	for len(grids) < count && c.err == nil {
		key, typeName, parent := c.text(), c.text(), c.text()
		c.take(16)
		end := c.int64()
		g := &grid{typeName: typeName, parent: byKey[parent], body: c}
		g.name, _, _ = strings.Cut(key, "\x1e") // A number after this separator makes the key unique.
		if parent == "" {
			g.parent = nil
		} else if g.parent == nil || g.parent.parent != nil {
			c.failf("grid %.80q is an instance of %.80q, which is missing", g.name, parent)
		}
		if !hasOffsets && c.err == nil {
			if err := g.load(); err != nil {
				return nil, err
			}
			end = g.body.at
		}
		c.take(end - c.at)
		g.body.data = data[:c.at]
		grids, byKey[key] = append(grids, g), g
	}
	return grids, c.err
}

func (c *cursor) metadata(visit func(key string, value []byte)) {
	for n := c.uint32(); n > 0 && c.err == nil; n-- {
		key := c.text()
		c.take(c.uint32()) // the type's name
		visit(key, c.take(c.uint32()))
	}
}

// load reads a grid's metadata, transform and topology, once. It decompresses nothing.
func (g *grid) load() error {
	if g.tree != nil {
		return nil
	}
	c := &g.body
	compression := c.uint32()
	c.metadata(func(key string, value []byte) {
		switch key {
		case "class":
			g.class = string(value)
		case "vector_type":
			g.vectorType = string(value)
		case "is_local_space":
			g.localVectors = slices.Equal(value, []byte{1})
		case domainKey:
			g.domain.hi = (&cursor{data: value}).coord()
		}
	})
	g.toWorld = c.transform()
	if g.parent == nil {
		g.tree = scanTree(c, g.typeName, compression)
	} else if err := g.parent.load(); err != nil {
		return err
	} else {
		g.tree = g.parent.tree
	}
	return g.blame(c.err)
}

// blame adds the grid's name to an error, which may be nil.
func (g *grid) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("grid %.80q: %w", g.name, err)
}

// nameGrids gives the grids names that are unique, and that a volume may use.
func nameGrids(grids []*grid) {
	taken := map[string]*grid{}
	for _, g := range slices.Backward(grids) {
		taken[g.name] = g
	}
	for _, g := range grids {
		base := g.name
		if base == "" && strings.Contains(g.typeName, "vec3") {
			base = "v"
		} else if base = cmp.Or(base, "density"); base[0] == '@' || base[0] == '#' || slices.Contains([]string{"P", "index", "id", "count"}, base) {
			base = "_" + base
		}
		g.name = base
		for n := 1; taken[g.name] != nil && taken[g.name] != g; n++ {
			g.name = fmt.Sprintf("%s_%d", base, n)
		}
		taken[g.name] = g
	}
}
