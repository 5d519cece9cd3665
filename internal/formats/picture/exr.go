package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/material"
)

// The numbers of "OpenEXR File Layout".
const (
	exrMagic      = 20000630
	exrVersion    = 2 // with no flags: one part, in scan lines
	exrFloat      = 2 // a pixel type
	exrZIP        = 3 // a compression, in blocks of exrBlockLines
	exrBlockLines = 16
)

// WriteEXR writes an image's values exactly, as 32-bit floats with ZIP compression. One channel is named Y. More are named
// R, G, B and A, and a missing B is zero. Readers take an EXR's colours as premultiplied by alpha, which is left to the caller.
func WriteEXR(w io.Writer, m *material.Image) error {
	names := [...]string{1: "Y", 2: "RGB", 3: "RGB", 4: "RGBA"}[m.Channels]
	blocks := make([][]byte, (m.Height+exrBlockLines-1)/exrBlockLines)
	parallel.For(len(blocks), 1, func(k, _ int) { blocks[k] = exrBlock(m, len(names), k*exrBlockLines) })
	header := exrHeader(m, names)
	offset := len(header) + 8*len(blocks)
	for _, block := range blocks {
		header, offset = binary.LittleEndian.AppendUint64(header, uint64(offset)), offset+len(block)
	}
	for _, part := range slices.Insert(blocks, 0, header) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func words(values ...int) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, uint32(v))
	}
	return b
}

func exrHeader(m *material.Image, names string) []byte {
	var channels []byte
	for _, name := range slices.Backward([]byte(names)) { // The format wants alphabetical order.
		channels = append(append(channels, name, 0), words(exrFloat, 0, 1, 1)...)
	}
	window, one := words(0, 0, m.Width-1, m.Height-1), words(int(math.Float32bits(1)))
	header := words(exrMagic, exrVersion)
	for _, a := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)}, {"compression", "compression", []byte{exrZIP}},
		{"dataWindow", "box2i", window}, {"displayWindow", "box2i", window}, {"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", one}, {"screenWindowCenter", "v2f", words(0, 0)}, {"screenWindowWidth", "float", one},
	} {
		header = slices.Concat(header, []byte(a.name+"\x00"+a.kind+"\x00"), words(len(a.value)), a.value)
	}
	return append(header, 0)
}

// exrBlock returns the chunk that starts at a row. Each of its rows holds one channel after another, in the header's order.
func exrBlock(m *material.Image, channels, top int) []byte {
	raw := make([]byte, 0, 4*exrBlockLines*channels*m.Width)
	for y := top; y < min(top+exrBlockLines, m.Height); y++ {
		row := m.Pixels[y*m.Width*m.Channels:]
		for c := channels - 1; c >= 0; c-- {
			for x := range m.Width {
				var bits uint32
				if c < m.Channels {
					bits = math.Float32bits(row[x*m.Channels+c])
				}
				raw = binary.LittleEndian.AppendUint32(raw, bits)
			}
		}
	}
	// The even bytes go before the odd ones, and then each is stored as its difference from the one before.
	filtered := make([]byte, len(raw))
	for i, b := range raw {
		filtered[i/2+i%2*len(raw)/2] = b
	}
	for i := len(filtered) - 1; i > 0; i-- {
		filtered[i] += 128 - filtered[i-1]
	}
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(filtered) // A Buffer takes everything.
	_ = z.Close()
	if packed.Len() < len(raw) { // A reader takes a chunk of the full size as uncompressed.
		raw = packed.Bytes()
	}
	return append(words(top, len(raw)), raw...)
}
