package vdb

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/vec"
)

// Options say what to read from a file.
type Options struct {
	Grids      []string // the names to read; none means all
	ZUp        bool     // the file has Z up, and is rotated to have Y up
	Downsample int      // if above 1, a cell is this many voxels wide
	Resolution int      // if above 0, the most cells along a side
}

// Read returns the grids of a source's file as one dense volume. It reserves the volume's memory before it decompresses anything.
func Read(s formats.Source, o Options) (geometry.Volume, error) {
	grids, err := choose(s, o)
	if err != nil {
		return geometry.Volume{}, err
	}
	l, err := fitLattice(grids, o)
	if err != nil {
		return geometry.Volume{}, err
	}
	width := 0
	for _, g := range grids {
		width += g.tree.width
	}
	if l.cells.product() > geometry.MaxCells {
		return geometry.Volume{}, l.tooLarge(s, fmt.Errorf("the limit is %d cells", geometry.MaxCells))
	} else if err := s.Reserve(4 * float64(width) * l.cells.product()); err != nil {
		return geometry.Volume{}, l.tooLarge(s, err)
	}
	v := geometry.Volume{Origin: vec.Vec3{float32(l.corner[0]), float32(l.corner[1]), float32(l.corner[2])}, Cell: float32(l.cell), Cells: l.cells}
	if err := v.Validate(); err != nil {
		return geometry.Volume{}, err
	}
	for _, g := range grids {
		column := geometry.Column{Type: geometry.Float, Floats: make([]float32, v.Count()*g.tree.width)}
		if v.Count() > 0 {
			if err := l.read(s, g, column.Floats); err != nil {
				return geometry.Volume{}, err
			}
		}
		if g.tree.width == 3 {
			column.Type = geometry.Vec3
			g.orientVectors(column.Floats, o.ZUp)
		}
		if clearNotFinite(column.Floats) {
			s.Warnf("grid %.80q has values that are not finite, which are read as 0", g.name)
		}
		v = v.With(g.name, column)
	}
	for _, name := range velocityNames { // Solvers look for v.
		if column, ok := v.Grid(name); ok && (name == "v" || column.Type == geometry.Vec3) {
			return v.With("v", column), nil
		}
	}
	return v, nil
}

// choose loads the grids that the options ask for.
func choose(s formats.Source, o Options) ([]*grid, error) {
	grids, err := readGrids(s.File.Data)
	if err != nil {
		return nil, err
	}
	nameGrids(grids)
	var names []string
	for _, g := range grids {
		names = append(names, g.name)
	}
	wanted := slices.Clone(o.Grids)
	for i, name := range wanted {
		if k := slices.IndexFunc(velocityNames, func(other string) bool { return slices.Contains(names, other) }); name == "v" && k >= 0 {
			wanted[i] = velocityNames[k]
		} else if !slices.Contains(names, name) {
			d := s.Locate("grids").Errorf("%s has no grid %q", s.File.Name, name).Suggest(name, names)
			if names != nil {
				d.Notef("it has %s", diag.Enumerate(names))
			}
			return nil, d
		}
	}
	grids = slices.DeleteFunc(grids, func(g *grid) bool { return len(wanted) > 0 && !slices.Contains(wanted, g.name) })
	for _, g := range grids {
		if err := g.load(); err != nil {
			return nil, err
		}
		if o.ZUp {
			g.toWorld = fromZUp.after(g.toWorld)
		}
	}
	return grids, s.Err()
}

func (l lattice) tooLarge(s formats.Source, cause error) error {
	if s.Err() != nil {
		return s.Err()
	}
	return s.Locate("file").Errorf("%s needs a volume of %d × %d × %d cells: %w", s.File.Name, l.cells[0], l.cells[1], l.cells[2], cause).
		Hintf(`read it at a lower resolution, as with "resolution": %d, or read fewer "grids"`, min(256, max(slices.Max(l.cells[:])/2, 2)))
}

// read sets a value for each cell. Where the cells are not boxes of whole voxels, it interpolates.
func (l lattice) read(s formats.Source, g *grid, values []float32) error {
	width := g.tree.width
	onFaces := g.class == staggered && width == 3
	if b, ok := l.aligned(g); ok && !onFaces {
		b.values = values
		return g.blame(b.fill(s, g.tree))
	}
	b := l.scratch(g)
	bytes := 4 * float64(width) * b.cells.product()
	if err := s.Reserve(bytes); err != nil {
		return l.tooLarge(s, err)
	}
	b.values = make([]float32, int(bytes)/4)
	if err := b.fill(s, g.tree); err != nil {
		return g.blame(err)
	}
	resample(s, values, l.cells, &b, l.toIndex(g), onFaces)
	return s.Reserve(-bytes)
}

// resample interpolates a block at each cell. With onFaces, a voxel holds each component for its lower face on that axis.
func resample(ctx context.Context, values []float32, cells coord, b *block, toIndex affine, onFaces bool) {
	parallel.For(len(values)/b.width, 1<<14, func(start, end int) {
		if ctx.Err() != nil {
			return
		}
		for i := start; i < end; i++ {
			row := i / cells[0]
			centre := toIndex.point(vector{float64(i % cells[0]), float64(row % cells[1]), float64(row / cells[1])})
			for c := range b.width {
				p := centre
				if onFaces {
					p[c] += 0.5
				}
				values[i*b.width+c] = b.sample(p, c)
			}
		}
	})
}

// isDirection reports whether a vec3 grid of a name holds directions, even if its metadata does not say so.
func isDirection(name string) bool { return name == "N" || slices.Contains(velocityNames, name) }

// orientVectors brings a vec3 grid's values into the volume's space. Colours and other plain triples stay as they are.
func (g *grid) orientVectors(values []float32, zUp bool) {
	covariant := strings.HasPrefix(g.vectorType, "covariant")
	transforms := covariant || strings.HasPrefix(g.vectorType, "contravariant")
	var m affine
	switch {
	case g.localVectors && covariant:
		m = g.toWorld.dual()
	case g.localVectors && g.vectorType == "contravariant absolute":
		m = g.toWorld
	case g.localVectors && transforms:
		m.axes = g.toWorld.axes
	case zUp && (transforms || g.class == staggered || isDirection(g.name)):
		m = fromZUp
	default:
		return
	}
	for v := range slices.Chunk(values, 3) {
		p := m.point(vector{float64(v[0]), float64(v[1]), float64(v[2])})
		scale := 1.0
		if g.localVectors && g.vectorType == "covariant normalize" && p != (vector{}) {
			scale /= p.length()
		}
		v[0], v[1], v[2] = float32(p[0]*scale), float32(p[1]*scale), float32(p[2]*scale)
	}
}

// clearNotFinite sets NaNs and infinities to 0, and reports whether there were any.
func clearNotFinite(values []float32) (found bool) {
	for i, x := range values {
		if !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) {
			values[i], found = 0, true
		}
	}
	return found
}
