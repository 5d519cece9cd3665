package texturing

import (
	"image"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/material"
)

// Quantize returns an image in 8 or 16 bits, clamped to the range 0 to 1. It is grey if it has one channel. Otherwise a missing
// blue is 0, and a missing alpha is 1. srgb encodes the channels other than alpha.
func Quantize(m *material.Image, bits int, srgb bool) image.Image {
	rect := image.Rect(0, 0, m.Width, m.Height)
	switch {
	case m.Channels == 1 && bits == 8:
		return &image.Gray{Pix: quantize(m, 1, 1, srgb), Stride: m.Width, Rect: rect}
	case m.Channels == 1:
		return &image.Gray16{Pix: quantize(m, 1, 2, srgb), Stride: 2 * m.Width, Rect: rect}
	case bits == 8:
		return Texture(m, srgb)
	}
	return &image.NRGBA64{Pix: quantize(m, 4, 2, srgb), Stride: 8 * m.Width, Rect: rect}
}

// Texture is Quantize to the four 8-bit channels that a material's texture has.
func Texture(m *material.Image, srgb bool) *image.NRGBA {
	return &image.NRGBA{Pix: quantize(m, 4, 1, srgb), Stride: 4 * m.Width, Rect: image.Rect(0, 0, m.Width, m.Height)}
}

// quantize returns some channels for each texel, each in one byte or in two big-endian bytes.
func quantize(m *material.Image, channels, size int, srgb bool) []byte {
	out := make([]byte, m.Width*m.Height*channels*size)
	parallel.For(m.Width*m.Height, 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			texel := [4]float32{3: 1}
			if copy(texel[:m.Channels], m.Pixels[i*m.Channels:]); m.Channels == 1 {
				texel[1], texel[2] = texel[0], texel[0]
			}
			for c, x := range texel[:channels] {
				if x = number.Saturate(x); srgb && c < 3 {
					x = number.SRGB(x)
				}
				if at := i*channels + c; size == 1 {
					out[at] = uint8(float64(x)*255 + 0.5)
				} else {
					level := uint16(float64(x)*65535 + 0.5)
					out[2*at], out[2*at+1] = uint8(level>>8), uint8(level)
				}
			}
		}
	})
	return out
}
