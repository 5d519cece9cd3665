package picture

import (
	"image"
	"image/png"
	"io"

	"github.com/procgen/procgen/internal/render/texturing"
	"github.com/procgen/procgen/material"
)

// The formats that only WriteImage writes.
const (
	EXR Format = ".exr"
	R16 Format = ".r16"
)

// WriteImage writes a baked image as a PNG, an EXR or an R16. An R16 is a raw grid of little-endian 16-bit numbers, so its image
// must have one channel.
func WriteImage(w io.Writer, format Format, m *material.Image) error {
	switch format {
	case EXR:
		return WriteEXR(w, m)
	case R16:
		data := texturing.Quantize(m, 16, false).(*image.Gray16).Pix
		for i := 0; i < len(data); i += 2 {
			data[i], data[i+1] = data[i+1], data[i]
		}
		_, err := w.Write(data)
		return err
	}
	return png.Encode(w, texturing.Quantize(m, m.Bits, m.SRGB))
}
