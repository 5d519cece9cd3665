// Package texels maps an image's texels to the triangles of a UV layout, and pads the charts.
package texels

import (
	"errors"
	"math"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Coverage tells which triangle each texel shows. Where triangles overlap, it is the first of them.
type Coverage struct {
	Width, Height int
	Covered       int // texels whose centre is in a triangle
	Overlaps      int // times that a triangle came to a texel which was taken

	// owners holds 0 for no triangle, k+1 if the centre is in triangle k, and −(k+1) if the centre is only near it.
	owners    []int32
	uv        []vec.Vec2
	triangles []uint32
}

// mostLayers is how many times over the charts may cover the image. It bounds the time that Rasterize takes.
const mostLayers = 256

var errStacked = errors.New("the UV charts lie on top of each other hundreds of times; lay them out with mesh.unwrap")

// Rasterize finds the texels whose centres are in a triangle or on its edge. It clips the layout to the unit square.
func Rasterize(b table.Budget, uv []vec.Vec2, triangles []uint32, width, height int) (*Coverage, error) {
	if err := b.Reserve(4 * float64(width) * float64(height)); err != nil {
		return nil, err
	}
	c := &Coverage{Width: width, Height: height, owners: make([]int32, width*height), uv: uv, triangles: triangles}
	err := c.eachTriangle(b, func(k int32, t *triangle) {
		for y, last := within(t[0].y, t[2].y, height); y <= last; y++ {
			left, right := t.span(float64(y))
			inner := float64(y) > t[0].y && float64(y) < t[2].y
			for x, last := within(left, right, width); x <= last; x++ {
				if owner := &c.owners[y*width+x]; *owner == 0 {
					*owner = k + 1
					c.Covered++
				} else if inner && float64(x) > left && float64(x) < right {
					c.Overlaps++
				}
			}
		}
	})
	return c, err
}

// AddFringe gives the nearest triangle to each free texel that bilinear filtering reads within a triangle.
// So a chart that is thinner than a texel gets its own values.
func (c *Coverage) AddFringe(b table.Budget) error {
	return c.eachTriangle(b, func(k int32, t *triangle) {
		for y, last := within(t[0].y-1, t[2].y+1, c.Height); y <= last; y++ {
			left, right := math.Inf(1), math.Inf(-1)
			low, high := max(float64(y-1), t[0].y), min(float64(y+1), t[2].y)
			for _, row := range [...]float64{low, high, min(max(t[1].y, low), high)} {
				l, r := t.span(row)
				left, right = min(left, l), max(right, r)
			}
			for x, last := within(left-1, right+1, c.Width); x <= last; x++ {
				owner, p := &c.owners[y*c.Width+x], point{float64(x), float64(y)}
				if *owner == 0 || *owner < 0 && c.distance(k, p) < c.distance(-*owner-1, p) {
					*owner = -k - 1
				}
			}
		}
	})
}

// eachTriangle visits the triangles that have an area, with their corners sorted from the top, until no texel is free.
func (c *Coverage) eachTriangle(b table.Budget, visit func(k int32, t *triangle)) error {
	var t triangle
	for k := int32(0); int(k) < len(c.triangles)/3; k++ {
		if c.Overlaps > mostLayers*len(c.owners) {
			return errStacked
		}
		if c.Covered == len(c.owners) && c.Overlaps >= c.Covered {
			break
		}
		if k%256 == 0 {
			if err := b.Reserve(0); err != nil {
				return err
			}
		}
		if t = c.triangle(k); !number.Finite(float32(t.area())) || t.area() == 0 {
			continue
		}
		for _, i := range [...]int{0, 1, 0} {
			if t[i+1].y < t[i].y {
				t[i], t[i+1] = t[i+1], t[i]
			}
		}
		visit(k, &t)
	}
	return nil
}

// Has reports whether a texel, counted row by row, shows a triangle.
func (c *Coverage) Has(texel int) bool { return c.owners[texel] != 0 }

// Triangle returns the triangle that a texel shows.
func (c *Coverage) Triangle(texel int) int32 { return max(c.owners[texel], -c.owners[texel]) - 1 }

// Locate returns the location on the mesh that a texel shows.
func (c *Coverage) Locate(texel int) table.Mix {
	k := c.Triangle(texel)
	t := c.triangle(k)
	u, v, _ := t.nearest(point{float64(texel % c.Width), float64(texel / c.Width)})
	corners := c.triangles[3*int(k):]
	return table.Mix{A: int32(corners[0]), B: int32(corners[1]), C: int32(corners[2]), U: float32(u), V: float32(v)}
}

func (c *Coverage) distance(k int32, p point) float64 {
	t := c.triangle(k)
	_, _, squared := t.nearest(p)
	return squared
}

// A point is in texels, with the texels' centres at whole numbers.
type point struct{ x, y float64 }

func (a point) sub(b point) point     { return point{a.x - b.x, a.y - b.y} }
func (a point) dot(b point) float64   { return a.x*b.x + a.y*b.y }
func (a point) cross(b point) float64 { return a.x*b.y - a.y*b.x }

type triangle [3]point

func (c *Coverage) triangle(k int32) (t triangle) {
	for i := range t {
		uv := c.uv[c.triangles[3*int(k)+i]]
		t[i] = point{float64(uv[0])*float64(c.Width) - 0.5, float64(uv[1])*float64(c.Height) - 0.5}
	}
	return t
}

// area returns twice the signed area.
func (t *triangle) area() float64 { return t[1].sub(t[0]).cross(t[2].sub(t[0])) }

// span returns where a row crosses a sorted triangle. Two triangles get the same number from an edge that they share,
// so no texel falls between them.
func (t *triangle) span(y float64) (left, right float64) {
	crossing := func(top, bottom point) float64 {
		if y >= bottom.y {
			return bottom.x
		}
		return top.x + (bottom.x-top.x)*(y-top.y)/(bottom.y-top.y)
	}
	long, short := crossing(t[0], t[2]), t[1].x
	if y < t[1].y {
		short = crossing(t[0], t[1])
	} else if y > t[1].y {
		short = crossing(t[1], t[2])
	}
	if long < short {
		return long, short
	}
	return short, long
}

// nearest returns the weights of the second and third corners at the triangle's nearest point to p, and the squared distance.
func (t *triangle) nearest(p point) (u, v, squared float64) {
	ap, area := p.sub(t[0]), t.area()
	if u, v = ap.cross(t[2].sub(t[0]))/area, t[1].sub(t[0]).cross(ap)/area; u >= 0 && v >= 0 && u+v <= 1 {
		return u, v, 0
	}
	squared = math.Inf(1)
	for i := range t {
		edge, from := t[(i+1)%3].sub(t[i]), p.sub(t[i])
		along := min(max(from.dot(edge)/edge.dot(edge), 0), 1)
		if gap := from.sub(point{edge.x * along, edge.y * along}); gap.dot(gap) < squared {
			var weights [3]float64
			weights[i], weights[(i+1)%3] = 1-along, along
			u, v, squared = weights[1], weights[2], gap.dot(gap)
		}
	}
	return u, v, squared
}

// within returns the first and last whole numbers from low to high that are also from 0 to n − 1.
func within(low, high float64, n int) (first, last int) {
	if !(low <= float64(n-1) && high >= 0) {
		return 0, -1
	}
	return int(math.Ceil(max(low, 0))), int(min(high, float64(n-1)))
}
