// Package vat turns the deforming meshes of a scene into vertex-animation textures, and writes a Godot scene that plays them.
package vat

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"text/template"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const (
	// maxSide is the largest texture that Godot and desktop GPUs take.
	maxSide = 16384
	// usualWidth is exceeded only if the frames need it, since smaller GPUs take less.
	usualWidth = 4096
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(templateFiles, "*.tmpl"))

// Files are what is written beside the model, by name.
type Files struct {
	Generated map[string][]byte
	// Starters are for Godot and its user to change, so they are written only where there is no such file.
	Starters map[string][]byte
}

// A layout places the points in the textures. Each frame takes Rows rows, and a point has the same place in each frame.
type layout struct {
	Model, Stem         string
	Width, Rows, Frames int
	Rate, Duration      float64
	Box                 vec.Box
	Textures            []texture

	points int
	groups []*formats.Group
}

// A texture holds one attribute.
type texture struct {
	Name, attribute string
	channels        int
}

// Bake takes the deformations out of a finished scene, whose samples were taken at a rate. Each point that deforms gets the
// centre of its texel in the first frame as its uv1. The scene is then to be written as the file model, and stem begins the
// names of the other files.
func Bake(s *formats.Scene, rate float64, model, stem string) (Files, error) {
	l := &layout{Model: model, Stem: stem, Frames: len(s.Times), Rate: rate, Duration: float64(s.Times[len(s.Times)-1]), Box: vec.EmptyBox(),
		Textures: []texture{{"positions", "P", 3}, {"normals", "N", 3}}}
	if err := l.collect(s); err != nil {
		return Files{}, err
	}
	most := maxSide / l.Frames // rows for a frame
	if most == 0 || l.points > most*maxSide {
		return Files{}, diag.Span{}.Errorf("%d frames of %d points do not fit a texture of %d × %[3]d", l.Frames, l.points, maxSide).Hintf("lower --fps or --duration")
	}
	l.Rows = min((l.points+usualWidth-1)/usualWidth, most)
	l.Width = (l.points + l.Rows - 1) / l.Rows
	files := Files{map[string][]byte{}, map[string][]byte{}}
	held := s.Recorded()
	for _, t := range l.Textures {
		size := 4 * float64(t.channels*l.Width*l.Rows*l.Frames)
		held += size // for the file, which may not compress
		if err := s.Budget.Reserve(held + size); err != nil {
			return Files{}, fmt.Errorf("with textures of %d × %d, %w", l.Width, l.Rows*l.Frames, err)
		}
		var data bytes.Buffer
		if err := picture.WriteEXR(&data, l.image(t)); err != nil {
			return Files{}, err
		}
		name := stem + "." + t.Name + ".exr"
		files.Generated[name], files.Starters[name+".import"] = data.Bytes(), []byte(importSettings)
	}
	l.address()
	for extension, into := range map[string]map[string][]byte{"gdshader": files.Generated, "gd": files.Generated, "tscn": files.Starters} {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, extension+".tmpl", l); err != nil {
			return Files{}, err
		}
		into[stem+".vat."+extension] = text.Bytes()
	}
	return files, nil
}

// importSettings keep a texture's numbers exact. By default Godot compresses a texture once it sees it used in 3D.
const importSettings = `[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
`

func (l *layout) collect(s *formats.Scene) error {
	coloured := false
	for _, o := range s.Outputs {
		for _, group := range o.Groups {
			d := group.Deformation
			if d == nil {
				continue
			}
			if !s.Lasts(d) {
				sample := cmp.Or(d.First, len(d.Keys))
				return diag.Span{}.Errorf("output %q changes its topology at %g s, which vertex-animation textures cannot hold", o.Name, s.Times[sample]).
					Hintf("leave out --deform, or write a numbered sequence by putting #### in the file's name")
			}
			for k, surface := range group.Surfaces {
				if d.Changes(k, "uv") {
					s.Warnf(o, "vertex-animation textures do not animate uv; each point keeps its first value")
				}
				if _, ok := surface.Mesh.Stored("uv1"); ok {
					s.Warnf(o, "uv1 is replaced by the points' places in the vertex-animation textures")
				}
				l.points, coloured = l.points+surface.Mesh.Count, coloured || d.Changes(k, "color")
				for _, shape := range d.Shapes {
					l.Box = l.Box.Union(shape[k].Bounds())
				}
			}
			l.groups = append(l.groups, group)
		}
	}
	if l.points == 0 {
		return diag.Span{}.Errorf("no mesh deforms in that time, so there are no vertex-animation textures to write").
			Hintf("leave out --deform; to put instances in the textures, pass them through geometry.realize")
	}
	if coloured {
		l.Textures = append(l.Textures, texture{"colors", "color", 4})
	}
	return nil
}

func (l *layout) image(t texture) *material.Image {
	perFrame := t.channels * l.Width * l.Rows
	m := &material.Image{Width: l.Width, Height: l.Rows * l.Frames, Channels: t.channels, Pixels: make([]float32, perFrame*l.Frames)}
	for frame := range l.Frames {
		out := m.Pixels[frame*perFrame:]
		for _, group := range l.groups {
			for _, points := range group.Deformation.Shapes[group.Deformation.Keys[frame]] {
				c, _ := points.Lookup(t.attribute)
				out = out[copy(out, c.Floats):]
			}
		}
	}
	return m
}

// address gives the points their uv1, and marks their groups.
func (l *layout) address() {
	at := 0
	for _, group := range l.groups {
		group.Deformation, group.VertexAnimation, group.Surfaces = nil, true, slices.Clone(group.Surfaces)
		for k, surface := range group.Surfaces {
			uv := make([]vec.Vec2, surface.Mesh.Count)
			for i := range uv {
				uv[i] = vec.Vec2{(float32(at%l.Width) + 0.5) / float32(l.Width), (float32(at/l.Width) + 0.5) / float32(l.Rows*l.Frames)}
				at++
			}
			group.Surfaces[k].Mesh = surface.Mesh.With("uv1", geometry.ColumnOf(uv))
		}
	}
}
