package shading

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/texturing"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/material"
)

// MaxTextureSide is the greatest width or height of a texture, in pixels.
const MaxTextureSide = 16384

var pictureExtensions = []string{".png", ".jpg", ".jpeg"}

// textureKey is what a texture is kept under in its file.
type textureKey struct{ linear bool }

func loadTexture(r *operator.Run, named operator.File, linear bool) (*material.Texture, error) {
	file, err := r.Open(named, pictureExtensions...)
	// The checker has no engine, and so no memory limit to decode under: it only looks for the file.
	if err != nil || r.Env == nil {
		return nil, err
	}
	return assets.Derive(file, textureKey{linear}, func() (*material.Texture, error) {
		picture, err := decode(file.Data, table.Limit(r.Env.Memory))
		if err != nil {
			return nil, fmt.Errorf("cannot read %s as a PNG or JPEG image: %w", file.Name, err)
		}
		key := digest.Builder{}.Key(file.Key).Text(fmt.Sprint(linear)).Sum()
		return &material.Texture{Name: file.Path(), Version: key.Uint64(), Image: picture, Linear: linear}, nil
	})
}

// bakedTexture converts an image for a property. The property decides whether it holds colours or data.
func bakedTexture(r *operator.Run, property string, e *expr.Expr, linear bool) (*material.Texture, error) {
	baked := e.Object.(*material.Image)
	if err := r.Reserve(4 * float64(baked.Width*baked.Height)); err != nil {
		return nil, err
	}
	key := digest.Builder{}.Key(e.Key).Text(fmt.Sprint(linear)).Sum()
	return &material.Texture{Name: r.Name + "_" + property, Version: key.Uint64(), Image: texturing.Texture(baked, !linear), Linear: linear}, nil
}

// DecodePicture reads a PNG or JPEG with all of its bits, once its header has passed the limit and reserve has allowed the memory.
func DecodePicture(data []byte, reserve func(bytes float64) error) (image.Image, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if max(header.Width, header.Height) > MaxTextureSide || min(header.Width, header.Height) < 1 {
		return nil, fmt.Errorf("it is %d by %d pixels, and the limit is 1 to %d a side", header.Width, header.Height, MaxTextureSide)
	}
	if err := reserve(8 * float64(header.Width) * float64(header.Height)); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	return decoded, err
}

func decode(data []byte, budget table.Budget) (*image.NRGBA, error) {
	decoded, err := DecodePicture(data, budget.Reserve)
	if err != nil {
		return nil, err
	}
	if straight, ok := decoded.(*image.NRGBA); ok {
		return straight, nil
	}
	straight := image.NewNRGBA(decoded.Bounds())
	// Package draw premultiplies, which would erase the colour of a transparent texel.
	switch source := decoded.(type) {
	case *image.Paletted:
		for i, index := range source.Pix {
			straight.Set(i%source.Stride, i/source.Stride, source.Palette[index])
		}
	case *image.NRGBA64:
		for i := range straight.Pix {
			straight.Pix[i] = source.Pix[2*i]
		}
	default:
		draw.Draw(straight, straight.Rect, decoded, straight.Rect.Min, draw.Src)
	}
	return straight, nil
}
