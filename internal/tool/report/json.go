package report

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// WriteJSON writes the outputs' counts and bounds, and with dump every element's data. A number that is not finite is null.
func WriteJSON(ctx context.Context, out io.Writer, time float64, outputs []procgen.Output, dump bool) error {
	w := &encoder{Writer: bufio.NewWriterSize(out, 1<<16), ctx: ctx}
	w.WriteString(`{"time":` + strconv.FormatFloat(time, 'f', -1, 64) + `,"outputs":{`)
	for i, o := range outputs {
		w.key(i, "\n ", o.Name)
		if o.Kind == procgen.ValueOutput {
			w.Write(append(appendValue([]byte(`{"value":`), o.Value), '}'))
			continue
		}
		if o.Kind == procgen.ImageOutput {
			w.image(o.Image, dump)
			continue
		}
		if o.Kind == procgen.VolumeOutput {
			w.volume(o.Volume, dump)
			continue
		}
		s := Summarize(o.Geometry)
		w.WriteString(`{"points":` + strconv.Itoa(s.Points) + `,"curves":` + strconv.Itoa(s.Curves) +
			`,"triangles":` + strconv.Itoa(s.Triangles) + `,"instances":` + strconv.Itoa(s.Instances))
		if s.Triangles > 0 {
			w.WriteString(`,"faces":` + strconv.Itoa(o.Geometry.FaceCount()))
		}
		if o.Particles {
			w.WriteString(`,"born":` + strconv.FormatInt(o.Born, 10) + `,"dropped":` + strconv.FormatInt(o.Dropped, 10))
		}
		w.Write(appendBox([]byte(`,"bounds":`), o.Geometry.Bounds()))
		if dump {
			w.elements(o.Geometry)
		}
		w.WriteByte('}')
	}
	w.WriteString("\n}}\n")
	if w.err != nil {
		return w.err
	}
	return w.Flush()
}

type encoder struct {
	*bufio.Writer
	ctx    context.Context
	err    error
	chunks [32][]byte
}

func (w *encoder) key(position int, indent, name string) {
	if position > 0 {
		w.WriteByte(',')
	}
	w.Write(append(appendValue([]byte(indent), name), ':'))
}

func (w *encoder) image(m *material.Image, dump bool) {
	fmt.Fprintf(w, `{"size":[%d,%d],"channels":%d`, m.Width, m.Height, m.Channels)
	if dump {
		w.WriteString(`,"texels":`)
		w.array(m.Width*m.Height, func(b []byte, i int) []byte { return appendElement(b, texelsOf(m), i) })
	}
	w.WriteByte('}')
}

func (w *encoder) elements(g geometry.Geometry) {
	w.WriteString(`,"attributes":{`)
	all := attributes(g)
	for _, name := range []string{"u", "curve", "width", "generation"} {
		if _, stored := g.Stored(name); !stored && len(g.Curves) > 0 {
			column, _ := g.Lookup(name)
			all = append(all, geometry.Attribute{Name: name, Column: column})
		}
	}
	for i, a := range all {
		w.key(i, "\n  ", a.Name)
		w.array(g.Count, func(b []byte, i int) []byte { return appendElement(b, a.Column, i) })
	}
	w.WriteString("},\n  \"indices\":")
	w.array(len(g.Triangles)/3, func(b []byte, i int) []byte {
		for k, index := range g.Triangles[3*i : 3*i+3] {
			b = strconv.AppendUint(append(b, "[,,"[k]), uint64(index), 10)
		}
		return append(b, ']')
	})
	if faces := table.FaceTable(g); len(faces.Attributes) > 0 {
		w.WriteString(",\n  \"faceAttributes\":{")
		for i, a := range faces.Attributes {
			w.key(i, "\n  ", a.Name)
			w.array(faces.Count, func(b []byte, i int) []byte { return appendElement(b, a.Column, i) })
		}
		w.WriteByte('}')
	}
	numbers := func(name string, list []uint32) {
		if len(list) > 0 {
			w.WriteString(",\n  \"" + name + "\":")
			w.array(len(list), func(b []byte, i int) []byte { return strconv.AppendUint(b, uint64(list[i]), 10) })
		}
	}
	numbers("triangleFaces", g.Fitted().Faces)
	numbers("pointVertices", table.VerticesOf(table.Vertices(g)))
	if len(g.Curves) > 0 {
		w.WriteString(",\n  \"polylines\":")
		w.array(len(g.Curves), func(b []byte, i int) []byte {
			b = strconv.AppendInt(append(b, `{"start":`...), int64(g.Curves[i].Start), 10)
			b = strconv.AppendInt(append(b, `,"count":`...), int64(g.Curves[i].Count), 10)
			return append(strconv.AppendBool(append(b, `,"closed":`...), g.Curves[i].Closed), '}')
		})
	}
}

// array formats n items on all cores, holding only a batch of them as text at a time.
func (w *encoder) array(n int, item func(b []byte, i int) []byte) {
	const grain = 4096
	w.WriteByte('[')
	for base := 0; base < n && w.err == nil; base += grain * len(w.chunks) {
		batch := min(n-base, grain*len(w.chunks))
		parallel.For(batch, grain, func(start, end int) {
			b := w.chunks[start/grain][:0]
			for i := base + start; i < base+end; i++ {
				if i > 0 {
					b = append(b, ',')
				}
				b = item(b, i)
			}
			w.chunks[start/grain] = b
		})
		for _, chunk := range w.chunks[:(batch+grain-1)/grain] {
			_, w.err = w.Write(chunk)
		}
		if w.err == nil {
			w.err = w.ctx.Err()
		}
	}
	w.WriteByte(']')
}

func appendElement(b []byte, c geometry.Column, i int) []byte {
	switch c.Type {
	case geometry.Int:
		return strconv.AppendInt(b, int64(c.Ints[i]), 10)
	case geometry.Bool:
		return strconv.AppendBool(b, c.Ints[i] != 0)
	case geometry.Float:
		return appendFloat(b, c.Floats[i])
	}
	width := c.Type.Width()
	return appendVector(b, c.Floats[i*width:(i+1)*width])
}

// appendFloat writes the fewest digits that read back as x.
func appendFloat(b []byte, x float32) []byte {
	size := math.Abs(float64(x))
	switch {
	case !(size <= math.MaxFloat32):
		return append(b, "null"...)
	case size != 0 && size < 1e-6 || size >= 1e15:
		return strconv.AppendFloat(b, float64(x), 'e', -1, 32)
	}
	return strconv.AppendFloat(b, float64(x), 'f', -1, 32)
}

func appendVector(b []byte, components []float32) []byte {
	for k, x := range components {
		b = appendFloat(append(b, "[,,,"[k]), x)
	}
	return append(b, ']')
}

func appendBox(b []byte, box vec.Box) []byte {
	if box.Empty() {
		return append(b, "null"...)
	}
	b = appendVector(append(b, '['), box.Min[:])
	return append(appendVector(append(b, ','), box.Max[:]), ']')
}

func appendValue(b []byte, value any) []byte {
	switch v := value.(type) {
	case float32:
		return appendFloat(b, v)
	case vec.Vec2:
		return appendVector(b, v[:])
	case vec.Vec3:
		return appendVector(b, v[:])
	case vec.Color:
		return appendVector(b, v[:])
	case vec.Vec4:
		return appendVector(b, v[:])
	}
	text, _ := json.Marshal(value) // an integer, a bool or a string
	return append(b, text...)
}
