package sprites

import (
	"image"
	"image/color"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const (
	shapeSide  = 128 // the pixels across a procedural shape
	variations = 4   // smoke and flames get this many seeds, at each of this many ages
	largest    = 4096
)

// A sheet is the texture of a material's sprites, with a cell for each frame of a flipbook or each variation of a shape.
type sheet struct {
	*material.Texture
	m             *material.Material
	columns, rows int
	varied        bool // its columns are seeds, and its rows are ages
}

// newSheet multiplies a material's texture by its shape. hue is the sprites' usual colour, which the edges of a hot shape deepen.
func newSheet(m *material.Material, hue vec.Vec3) sheet {
	shape, grid, given := property(m, "shape").Int, property(m, "grid").Floats, property(m, "texture").Texture
	s := sheet{Texture: given, m: m, columns: int(grid[0]), rows: int(grid[1])}
	sixWay := property(m, "six_way").Int == 1
	premultiplied := m.Blend == material.Premultiplied && property(m, "straight_alpha").Int == 0
	if shape == square && given != nil && !premultiplied && !sixWay {
		return s
	}
	size := image.Pt(1, 1)
	if given != nil {
		size = given.Image.Rect.Size()
	}
	if size == image.Pt(1, 1) {
		if s.columns, s.rows, s.varied = 1, 1, shape == smoke || shape == flame; s.varied {
			s.columns, s.rows = variations, variations
		}
	}
	size = image.Pt(max(size.X, min(s.columns*shapeSide, largest)), max(size.Y, min(s.rows*shapeSide, largest)))
	baked := image.NewNRGBA(image.Rectangle{Max: size})
	for i := range size.X * size.Y {
		u, v := (float64(i%size.X)+0.5)/float64(size.X), (float64(i/size.X)+0.5)/float64(size.Y)
		column, x := math.Modf(u * float64(s.columns))
		row, y := math.Modf(v * float64(s.rows))
		life, seed := 0.5, 0.5
		if s.varied {
			life, seed = (row+0.5)/variations, (column+0.5)/variations
		}
		at, c := shapeAt(shape, 2*x-1, 1-2*y, 2*float64(s.columns)/float64(size.X), life, seed), nearest(given, u, v)
		if sixWay {
			c[3] = nearest(property(m, "six_way_positive").Texture, u, v)[3]
		}
		divisor := float32(1)
		if premultiplied { // Light that covers nothing has to cover something in a file.
			c[3] = max(c[0], c[1], c[2], c[3])
			divisor = max(c[3], 1e-6)
		}
		channel := func(k int) uint8 {
			deepened := number.Pow(float64(max(hue[k]/max(hue[0], hue[1], hue[2], 1e-9), 1e-9)), at.cool)
			return toByte(number.SRGB(number.Saturate(c[k] / divisor * float32(deepened*at.shade))))
		}
		baked.SetNRGBA(i%size.X, i/size.X, color.NRGBA{channel(0), channel(1), channel(2), toByte(c[3] * float32(at.cover))})
	}
	s.Texture = &material.Texture{Name: m.Name, Version: digest.Of(baked.Pix).Uint64(), Image: baked}
	return s
}

func toByte(x float32) uint8 { return uint8(255*x + 0.5) }

// nearest returns the linear colour of a texture, which may be nil for white.
func nearest(t *material.Texture, u, v float64) vec.Vec4 {
	if t == nil {
		return vec.Vec4{1, 1, 1, 1}
	}
	size := t.Image.Rect.Size()
	c := t.Image.NRGBAAt(t.Image.Rect.Min.X+int(u*float64(size.X)), t.Image.Rect.Min.Y+int(v*float64(size.Y)))
	return vec.Vec4{number.Linear(float32(c.R) / 255), number.Linear(float32(c.G) / 255), number.Linear(float32(c.B) / 255), float32(c.A) / 255}
}

// cellOf returns the cell that a sprite shows, given its data1.
func (s sheet) cellOf(data vec.Vec4) int {
	if s.varied {
		nth := func(x float32) int { return min(int(number.Saturate(x)*variations), variations-1) }
		return nth(data[1])*variations + nth(data[2])
	}
	frames := property(s.m, "frames").Floats
	first, last, position := float64(frames[0]), float64(frames[1]), math.Floor(float64(data[0]))
	span, bounces := math.Abs(last-first), property(s.m, "frame_bounce").Int == 1
	at := min(max(position, 0), choose(bounces, 2*span, span))
	if period := choose(bounces, max(2*span, 1), span+1); property(s.m, "frame_loop").Int == 1 {
		at = position - period*math.Floor((position+0.5)/period)
	}
	return min(max(int(first+math.Copysign(span-math.Abs(span-at), last-first)), 0), s.columns*s.rows-1)
}

// showing returns a quad whose uv covers one cell. A square leaves out the half texel in which its neighbours would show.
func (s sheet) showing(quad geometry.Geometry, cell int) geometry.Geometry {
	whole, _ := quad.Stored("uv")
	size := s.Image.Rect.Size()
	within := func(x float32, cell, cells, pixels int) float32 {
		var margin float32
		if property(s.m, "shape").Int == square {
			margin = min(0.5*float32(cells)/float32(pixels), 0.5)
		}
		return (float32(cell) + min(max(x, margin), 1-margin)) / float32(cells)
	}
	var uv []vec.Vec2
	for _, corner := range whole.Vec2s() {
		uv = append(uv, vec.Vec2{within(corner[0], cell%s.columns, s.columns, size.X), within(corner[1], cell/s.columns, s.rows, size.Y)})
	}
	return quad.With("uv", geometry.ColumnOf(uv))
}
