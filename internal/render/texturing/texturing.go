// Package texturing bakes fields into images, for the image.bake node and for image outputs. It needs no GPU.
package texturing

import (
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/texels"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Settings are the ports that image.bake and an image output share.
type Settings struct {
	Size    vec.Vec2   `port:"size" default:"[1024, 1024]" range:"1..16384" slider:"16..4096" doc:"Sets the image's width and height, in texels."`
	UV      field.Vec2 `port:"uv" default:"\"@uv\"" doc:"Gives each point's position in the image. [0, 0] is the top left and [1, 1] is the bottom right."`
	Padding *int       `port:"padding" range:"0.." slider:"0..64" doc:"Sets how many texels round each UV chart repeat its edge. Other texels are zero. By default, padding fills the whole image."`
	SRGB    *bool      `port:"srgb" doc:"Stores the values in a PNG as sRGB colours. By default that is done only for a vec4, such as @color."`
	Bits    *int       `port:"bits" range:"8..16" doc:"Sets a PNG's bits for each channel, 8 or 16. The default is 8 for sRGB, and otherwise 16."`
}

// batch is how many texels are evaluated at once, which bounds the memory of their attributes.
const batch = 1 << 17

// Bake evaluates a field at the centre of each texel of a mesh's UV layout. ctx is a running node's, and port names the mesh.
func Bake(ctx context.Context, port string, mesh geometry.Geometry, value field.Field, s Settings) (*material.Image, error) {
	r := operator.From(ctx)
	if s.Bits != nil && *s.Bits != 8 && *s.Bits != 16 {
		return nil, r.Locate("bits").Errorf("a PNG has 8 or 16 bits, not %d", *s.Bits)
	}
	mesh, err := instances.Realize(r, mesh)
	if err != nil {
		return nil, err
	}
	if len(mesh.Triangles) == 0 {
		return nil, r.Locate(port).Errorf("an image is baked from triangles, and this has none")
	}
	mesh = meshes.WithNormals(mesh).Fitted()
	e, err := expr.Bind(expr.Of(value), expr.SurfaceTypesOf(mesh))
	if err != nil {
		return nil, err
	}
	if !e.Type.Numeric() {
		return nil, r.Locate("value").Errorf("an image holds numbers or vectors, not %s", e.Type)
	}
	coverage, err := cover(r, port, mesh, s)
	if err != nil {
		return nil, err
	}
	image := s.blank(e.Type)
	if err := r.Reserve(float64(image.Width) * float64(image.Height) * float64(4*image.Channels+texels.PadBytes)); err != nil {
		return nil, err
	}
	if image.Pixels, err = evaluate(r, mesh, e, coverage); err != nil {
		return nil, err
	}
	reach := math.Inf(1)
	if s.Padding != nil {
		reach = float64(*s.Padding) - 0.5 // The fringe is the first texel, and the half takes in the corners.
	}
	if reach > 1 && coverage.Covered < image.Width*image.Height {
		texels.Pad(image.Pixels, image.Channels, image.Width, reach, coverage.Has)
	}
	return image, nil
}

// blank returns the image for a field of some type, without its pixels.
func (s Settings) blank(t expr.Type) *material.Image {
	image := &material.Image{Width: int(s.Size[0]), Height: int(s.Size[1]), Channels: t.Width(), SRGB: t == expr.Vec4, Bits: 16}
	if s.SRGB != nil {
		image.SRGB = *s.SRGB
	}
	if s.Bits != nil {
		image.Bits = *s.Bits
	} else if image.SRGB {
		image.Bits = 8
	}
	return image
}

// cover lays the mesh out on the image.
func cover(r *operator.Run, port string, mesh geometry.Geometry, s Settings) (*texels.Coverage, error) {
	if _, stored := mesh.Stored("uv"); !stored && slices.Contains(expr.Attributes(expr.Of(s.UV)), "uv") {
		return nil, r.Locate(port).Errorf("this mesh has no uv").Hintf("add mesh.unwrap before it")
	}
	uv, err := expr.Evaluate(r, mesh, expr.Of(s.UV))
	if err != nil {
		return nil, err
	}
	coverage, err := texels.Rasterize(r, uv[0].Vec2s(), mesh.Triangles, int(s.Size[0]), int(s.Size[1]))
	if err != nil {
		return nil, err
	}
	if coverage.Covered == 0 {
		r.Warn(r.Locate(port).Warnf("the mesh's UVs cover no texel's centre").Notef("the image spans 0 to 1 in u and v"))
	} else if coverage.Overlaps > coverage.Covered/100 {
		r.Warn(r.Locate(port).Warnf("the mesh's UV charts overlap, so some texels show only the first of their triangles").Hintf("add mesh.unwrap before it"))
	}
	if (s.Padding == nil || *s.Padding > 0) && coverage.Covered < coverage.Width*coverage.Height {
		err = coverage.AddFringe(r)
	}
	return coverage, err
}

// evaluate returns the pixels of a field, which are zero for a texel that shows no triangle.
func evaluate(ctx context.Context, mesh geometry.Geometry, e *expr.Expr, coverage *texels.Coverage) ([]float32, error) {
	read := expr.Attributes(e)
	source, faces := geometry.Geometry{Count: mesh.Count}, []geometry.Attribute(nil)
	for _, a := range mesh.FaceAttributes {
		if _, onPoints := mesh.Stored(a.Name); !onPoints && slices.Contains(read, a.Name) {
			faces = append(faces, a)
		}
	}
	for _, name := range read {
		if column, ok := mesh.Stored(name); ok {
			source = source.With(name, column)
		}
	}
	total, channels := coverage.Width*coverage.Height, e.Type.Width()
	pixels, numbers := make([]float32, total*channels), make([]int32, 0, min(batch, total))
	for next := 0; next < total; {
		for numbers = numbers[:0]; next < total && len(numbers) < batch; next++ {
			if coverage.Has(next) {
				numbers = append(numbers, int32(next))
			}
		}
		points := table.Blend(source, len(numbers), 1, func(start int, mixes []table.Mix) {
			for i := range mixes {
				mixes[i] = coverage.Locate(int(numbers[start+i]))
			}
		})
		if faces != nil {
			rows := make([]int32, len(numbers))
			for i, texel := range numbers {
				rows[i] = table.FaceOf(mesh.Faces, int(coverage.Triangle(int(texel))))
			}
			for _, a := range table.Gather(geometry.Geometry{Count: faces[0].Len(), Attributes: faces}, rows).Attributes {
				points = points.With(a.Name, a.Column)
			}
		}
		index := geometry.Column{Type: geometry.Int, Ints: numbers}
		if points = points.With("index", index).With("id", index); slices.Contains(read, "count") {
			points = points.With("count", geometry.Column{Type: geometry.Int, Ints: slices.Repeat([]int32{int32(total)}, len(numbers))})
		}
		values, err := expr.Evaluate(ctx, points, e)
		if err != nil {
			return nil, err
		}
		for i, texel := range numbers {
			if e.Type >= expr.Int {
				pixels[texel] = float32(values[0].Ints[i])
			} else {
				copy(pixels[int(texel)*channels:][:channels], values[0].Floats[i*channels:])
			}
		}
	}
	return pixels, nil
}
