package bake

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"math"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/geom/texels"
	"github.com/procgen/procgen/internal/tool/output"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// clearAlpha is the greatest alpha that eight bits round to zero.
const clearAlpha = 0.5 / 255

// A sheet says how a pass is stored.
type sheet struct {
	channels, bits int
	srgb           bool
	// texel returns what is stored for texel i of cell n, and false if nothing is there, so that it is to be padded.
	texel func(n, i int) (value [4]float32, filled bool)
	// opacity says that the fourth channel is the cell's own, which padding leaves alone.
	opacity bool
}

// writeSheets drafts the colour at path, and the passes beside it.
func (j *Job) writeSheets(files *output.Set, path string) error {
	sheets, err := j.passSheets()
	if err != nil {
		return err
	}
	file, err := files.Create(path)
	if err != nil {
		return err
	}
	if err := file.Fill(j.encodeColor); err != nil {
		return err
	}
	names := j.Passes.sheets()
	return j.Repeat(len(names), "passes", func(k int) error {
		var data bytes.Buffer
		if err := j.encode(&data, sheets[names[k]]); err != nil {
			return err
		}
		return files.WriteCompanion(output.Beside(path, j.Book.Sheets[names[k]]), data.Bytes())
	})
}

func (j *Job) encodeColor(w io.Writer) error {
	if j.Format == picture.EXR { // An EXR's colours are premultiplied, so its clear texels stay black.
		return j.encode(w, sheet{channels: 4, texel: func(n, i int) ([4]float32, bool) { return j.cells[n].linear[i], true }})
	}
	book := &j.Book
	width := book.Columns * book.FrameWidth
	m := &image.NRGBA{Stride: 4 * width, Rect: image.Rect(0, 0, width, book.Rows*book.FrameHeight)}
	m.Pix = layOut(book, 4, true, func(n, i int) ([4]uint8, bool) {
		texel := [4]uint8(j.cells[n].color.Pix[4*i:])
		return texel, texel[3] > 0
	})
	return png.Encode(w, m)
}

func (j *Job) encode(w io.Writer, s sheet) error {
	book := &j.Book
	return picture.WriteImage(w, j.Format, &material.Image{
		Width: book.Columns * book.FrameWidth, Height: book.Rows * book.FrameHeight, Channels: s.channels, Bits: s.bits, SRGB: s.srgb,
		Pixels: layOut(book, s.channels, s.opacity, s.texel),
	})
}

// layOut returns the pixels of a sheet. A texel that is not filled takes the value of the nearest in its cell that is, since an
// engine's filtering mixes them. For the same reason a cell with nothing in it takes the values of the nearest cell that has.
func layOut[T any](book *Flipbook, channels int, opacity bool, texel func(n, i int) ([4]T, bool)) []T {
	width, height := book.FrameWidth, book.FrameHeight
	pixels := make([]T, book.Columns*width*book.Rows*height*channels)
	values, filled := make([][4]T, width*height), make([]bool, width*height)
	place := func(n int) {
		corner := n/book.Columns*height*book.Columns*width + n%book.Columns*width
		for i, value := range values {
			if opacity {
				own, _ := texel(n, i)
				value[3] = own[3]
			}
			copy(pixels[(corner+i/width*book.Columns*width+i%width)*channels:][:channels], value[:])
		}
	}
	placed := 0
	for n := range book.Frames {
		count := 0
		for i := range filled {
			if _, filled[i] = texel(n, i); filled[i] {
				count++
			}
		}
		if count == 0 && placed == 0 && n < book.Frames-1 {
			continue
		}
		if count > 0 || placed == 0 {
			for i := range values {
				values[i], _ = texel(n, i)
			}
			texels.Pad(values, 1, width, math.Inf(1), func(i int) bool { return filled[i] })
		}
		for ; placed <= n; placed++ {
			place(placed)
		}
	}
	return pixels
}

// passSheets returns the sheet of each pass, and records their scales in the description.
func (j *Job) passSheets() (map[string]sheet, error) {
	sheets := map[string]sheet{}
	if j.Passes.Emission {
		sheets[emissionSheet] = j.emission()
	}
	if j.Passes.SixWay {
		sheets[positiveSheet], sheets[negativeSheet], sheets[tintSheet] = j.sixWay()
	}
	if j.Passes.Normal {
		sheets[normalSheet] = j.normals()
	}
	if j.Passes.Depth {
		sheets[depthSheet] = j.depth()
	}
	if !j.Passes.Motion {
		return sheets, nil
	}
	vectors, err := j.motion()
	// A vector that is too short only blends more softly, while coarse ones make slow smoke wobble.
	scale := j.ceiling(100, func(n, i int) (float32, bool) {
		v := vectors[n][i]
		return max(v[0], -v[0], v[1], -v[1]), v[3] >= faintest
	})
	j.Book.MotionScale = scale
	sheets[motionSheet] = sheet{channels: 3, bits: 8, texel: func(n, i int) ([4]float32, bool) {
		v := vectors[n][i]
		limit := 2 * max(scale, v[0], -v[0], v[1], -v[1], 1e-30)
		return [4]float32{0.5 + v[0]/limit, 0.5 + v[1]/limit}, true
	}}
	return sheets, err
}

// ceiling returns a scale for the values that count. Of those that are not zero, at most one in oneIn is above it, so that a
// few extreme texels do not cost all the others their precision. It is 0 if they all are.
func (j *Job) ceiling(oneIn int, value func(n, i int) (x float32, counts bool)) float32 {
	const dropped = 19 // bits of a float, which leaves steps of a sixteenth
	var bins [1 << (31 - dropped)]int
	total := 0
	for n := range j.cells {
		for i := range j.Book.FrameWidth * j.Book.FrameHeight {
			if x, counts := value(n, i); counts && x > 1e-6 {
				bins[(math.Float32bits(x)-1)>>dropped]++
				total++
			}
		}
	}
	for bin, above := len(bins)-1, 0; bin >= 0 && total > 0; bin-- {
		if above += bins[bin]; above > total/oneIn {
			return math.Float32frombits(uint32(bin+1) << dropped)
		}
	}
	return 0
}

// lightScale returns what light is divided by to be stored. An EXR holds any value.
func (j *Job) lightScale(value func(n, i int) (float32, bool)) float32 {
	if j.Format == picture.EXR {
		return 1
	}
	return j.ceiling(1000, value)
}

// emitted returns a texel's emission as it is stored. What is too bright for a PNG keeps its hue.
func (j *Job) emitted(n, i int) (stored [4]float32) {
	light, limit := j.cells[n].emission[i], max(j.Book.EmissionScale, 1e-6)
	if j.Format == picture.PNG {
		limit = max(limit, peak(light))
	}
	return [4]float32{light[0] / limit, light[1] / limit, light[2] / limit}
}

func (j *Job) emission() sheet {
	j.Book.EmissionScale = j.lightScale(func(n, i int) (float32, bool) { return peak(j.cells[n].emission[i]), true })
	return sheet{channels: 3, bits: 8, srgb: true, texel: func(n, i int) ([4]float32, bool) { return j.emitted(n, i), true }}
}

// sixWay returns the two lightmaps and the tint. A lightmap times the tint has the colour that was drawn under that light.
func (j *Job) sixWay() (positive, negative, tint sheet) {
	tintAt := func(n, i int) ([4]float32, bool) {
		sum := j.cells[n].scattered[i]
		if most := peak(sum); most > 0 {
			return [4]float32{sum[0] / most, sum[1] / most, sum[2] / most, min(sum[3], 1)}, sum[3] > clearAlpha
		}
		return [4]float32{1, 1, 1, min(sum[3], 1)}, false
	}
	response := func(l layer, n, i int) [4]float32 {
		hue, _ := tintAt(n, i)
		texel, share := straight(l[i]), luminance(hue)
		return [4]float32{texel[0] / share, texel[1] / share, texel[2] / share, texel[3]}
	}
	j.Book.SixWayScale = j.lightScale(func(n, i int) (float32, bool) {
		c := &j.cells[n]
		return max(peak(response(c.positive, n, i)), peak(response(c.negative, n, i))), c.positive[i][3] >= faintest
	})
	stored := func(l layer, n, i int) ([4]float32, bool) {
		texel, scale := response(l, n, i), max(j.Book.SixWayScale, 1e-6)
		return [4]float32{texel[0] / scale, texel[1] / scale, texel[2] / scale, texel[3]}, texel[3] > clearAlpha
	}
	tint = sheet{channels: 4, bits: 8, srgb: true, opacity: true, texel: tintAt}
	positive, negative = tint, tint
	positive.texel = func(n, i int) ([4]float32, bool) { return stored(j.cells[n].positive, n, i) }
	negative.texel = func(n, i int) ([4]float32, bool) {
		texel, filled := stored(j.cells[n].negative, n, i)
		texel[3] = peak(j.emitted(n, i))
		return texel, filled
	}
	return positive, negative, tint
}

func (j *Job) normals() sheet {
	return sheet{channels: 3, bits: 8, texel: func(n, i int) ([4]float32, bool) {
		s := straight(j.cells[n].surface[i])
		normal := vec.Vec3{s[0], s[1], float32(math.Sqrt(float64(max(1-s[0]*s[0]-s[1]*s[1], 0))))}.Unit()
		return [4]float32{0.5 + normal[0]/2, 0.5 + normal[1]/2, 0.5 + normal[2]/2}, s[3] > clearAlpha
	}}
}

func (j *Job) depth() sheet {
	near, far := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, c := range j.cells {
		for _, texel := range c.surface {
			if s := straight(texel); s[3] > clearAlpha {
				near, far = min(near, s[2]), max(far, s[2])
			}
		}
	}
	if near > far {
		near, far = 0, 0
	}
	j.Book.DepthRange = &vec.Vec2{near - j.anchorDepth, far - j.anchorDepth}
	return sheet{channels: 1, bits: 16, texel: func(n, i int) ([4]float32, bool) {
		s := straight(j.cells[n].surface[i])
		return [4]float32{number.Saturate((s[2] - near) / max(far-near, 1e-30))}, s[3] > clearAlpha
	}}
}
