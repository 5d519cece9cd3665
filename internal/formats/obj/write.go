package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"io"
	"slices"
	"strconv"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

type writer struct {
	out      io.Writer
	stem     string
	library  []byte
	names    map[digest.Key]string
	taken    map[string]bool
	textures map[uint64]string
	beside   map[string][]byte
	omitted  formats.Omissions

	budget       table.Budget
	vertices     numbering
	uvs, normals int // written so far
}

// Write writes a finished scene that has no instances, with an object for each output. If the scene has materials, Write returns
// the files that belong in the same folder, by name: stem.mtl and the textures.
func Write(out io.Writer, s *formats.Scene, stem string) (map[string][]byte, error) {
	w := &writer{out: out, budget: s.Budget, stem: formats.OneWord(stem), names: map[digest.Key]string{}, taken: map[string]bool{},
		textures: map[uint64]string{}, beside: map[string][]byte{}}
	hasMaterials, head := false, "# procgen\n"
	defer s.Report(&w.omitted)
	for _, o := range s.Outputs {
		if len(o.Lights) > 0 {
			w.omitted.Add("OBJ cannot hold lights, so these outputs are left out", o.Name)
		}
		for _, group := range o.Groups {
			hasMaterials = hasMaterials || slices.ContainsFunc(group.Surfaces, func(s formats.Surface) bool { return s.Material != nil })
		}
	}
	if hasMaterials {
		head += "mtllib " + w.stem + ".mtl\n"
	}
	for _, o := range s.Outputs {
		for _, group := range o.Groups {
			head += "o " + formats.OneWord(o.Name) + "\n"
			if w.vertices.borders = nil; len(group.Surfaces) > 1 {
				w.vertices.borders = map[place]int64{}
			}
			for _, surface := range group.Surfaces {
				if hasMaterials {
					name, err := w.material(surface.Material)
					if err != nil {
						return nil, err
					}
					head += "usemtl " + name + "\n"
				}
				if _, err := io.WriteString(out, head); err != nil {
					return nil, err
				}
				if err := w.mesh(surface.Mesh); err != nil {
					return nil, err
				}
				head = ""
			}
		}
	}
	if hasMaterials {
		w.beside[w.stem+".mtl"] = w.library
	}
	_, err := io.WriteString(out, head)
	return w.beside, err
}

// lines writes n lines, formatting them on all cores.
func (w *writer) lines(n int, line func(text []byte, i int) []byte) error {
	const grain = 1 << 13
	var pages [16][]byte
	for first := 0; first < n; first += grain * len(pages) {
		parallel.For(len(pages), 1, func(start, end int) {
			for p := start; p < end; p++ {
				text := pages[p][:0]
				for i := first + p*grain; i < min(first+(p+1)*grain, n); i++ {
					text = append(line(text, i), '\n')
				}
				pages[p] = text
			}
		})
		for _, page := range pages {
			if _, err := w.out.Write(page); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) mesh(g geometry.Geometry) error {
	vertexOf := table.Vertices(g)
	numbers, fresh, err := w.vertices.number(w.budget, g, vertexOf)
	if err != nil {
		return err
	}
	_, faces, err := topology.Outlines(w.budget, g, vertexOf)
	if err != nil {
		return err
	}
	positions := g.Positions()
	colors, colored := g.Stored("color")
	uvs, _ := g.Stored("uv")
	normals, _ := g.Stored("N")
	uvCount, normalCount, segments := len(uvs.Floats)/2, len(normals.Floats)/3, formats.Segments(g)
	w.omitted.Attributes("OBJ cannot hold these attributes, so they are left out", g, "P", "N", "uv", "color")
	w.omitted.Attributes("OBJ cannot hold these face attributes, so they are left out", table.FaceTable(g))
	if formats.OutOfRange(colors.Floats) || slices.ContainsFunc(colors.Vec4s(), func(c vec.Vec4) bool { return c[3] != 1 }) {
		w.omitted.Add("OBJ's colours have no alpha and lie between 0 and 1, so this attribute loses values", "color")
	}
	vertex := func(text []byte, i int) []byte {
		return strconv.AppendInt(append(text, ' '), numbers[i], 10)
	}
	err = cmp.Or(
		w.lines(len(fresh), func(text []byte, k int) []byte {
			i := fresh[k]
			if text = formats.AppendFloats(append(text, 'v'), positions[i][:]...); colored {
				c := colors.Vec4s()[i]
				text = formats.AppendFloats(text, number.SRGB(c[0]), number.SRGB(c[1]), number.SRGB(c[2]))
			}
			return text
		}),
		w.lines(uvCount, func(text []byte, i int) []byte {
			return formats.AppendFloats(append(text, "vt"...), uvs.Floats[2*i], 1-uvs.Floats[2*i+1])
		}),
		w.lines(normalCount, func(text []byte, i int) []byte {
			return formats.AppendFloats(append(text, "vn"...), normals.Floats[3*i:][:3]...)
		}),
		w.lines(faces.Len(), func(text []byte, face int) []byte {
			text = append(text, 'f')
			start, end := faces.Corners(face)
			for _, i := range faces.Points[start:end] {
				if text = append(vertex(text, int(i)), '/'); uvCount > 0 {
					text = strconv.AppendInt(text, int64(w.uvs)+int64(i)+1, 10)
				}
				text = strconv.AppendInt(append(text, '/'), int64(w.normals)+int64(i)+1, 10)
			}
			return text
		}),
		w.lines(len(segments)/2, func(text []byte, i int) []byte { // not all tools read longer lines
			return vertex(vertex(append(text, 'l'), int(segments[2*i])), int(segments[2*i+1]))
		}))
	w.uvs, w.normals = w.uvs+uvCount, w.normals+normalCount
	return err
}

const notInMTL = "MTL cannot hold these material settings, so they are left out"

// material adds a material to the library, and returns its name there.
func (w *writer) material(m *material.Material) (string, error) {
	p := formats.Appearance(m)
	key := digest.Builder{}.Text(p.Name).Uint(cmp.Or(m, &material.Material{}).Version).Sum()
	if name, ok := w.names[key]; ok {
		return name, nil
	}
	w.omitted.Material(m)
	for _, feature := range []struct {
		name string
		used bool
	}{{"metallic_roughness_texture", p.MetalRoughTexture != nil}, {"normal_texture", p.Normal.Texture != nil}, {"occlusion_texture", p.Occlusion.Texture != nil},
		{"alpha_cutoff", p.Cutoff > 0}, {"cull: none", p.DoubleSided}} {
		if feature.used {
			w.omitted.Add(notInMTL, feature.name)
		}
	}
	name := formats.OneWord(p.Name)
	for w.taken[name] {
		name += "_" + strconv.Itoa(len(w.names))
	}
	w.names[key], w.taken[name] = name, true
	if !p.Blended {
		p.BaseColor[3] = 1
	}
	numbers := func(x ...float32) []byte { return formats.AppendFloats(nil, x...) }
	w.library = fmt.Appendf(w.library, "newmtl %s\nKd%s\nKe%s\nNs%s\nPr%s\nPm%s\nd%s\nillum 2\n", name, numbers(p.BaseColor[:3]...),
		numbers(p.Emissive[:]...), numbers(mirrorExponent*(1-p.Roughness)*(1-p.Roughness)), numbers(p.Roughness), numbers(p.Metallic), numbers(p.BaseColor[3]))
	err := errors.Join(w.texture("map_Kd", p.BaseTexture, p.BaseSampler), w.texture("map_Ke", p.EmissiveTexture, p.EmissiveSampler))
	if p.Blended && p.BaseTexture != nil && !p.BaseTexture.Image.Opaque() {
		err = errors.Join(err, w.texture("map_d", p.BaseTexture, p.BaseSampler))
	}
	w.library = append(w.library, '\n')
	return name, err
}

func (w *writer) texture(keyword string, t *material.Texture, sampler shading.Sampler) error {
	if t == nil {
		return nil
	}
	if w.textures[t.Version] == "" {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, t.Image); err != nil {
			return err
		}
		name := fmt.Sprintf("%s.texture%d.png", w.stem, len(w.textures))
		w.textures[t.Version], w.beside[name] = name, encoded.Bytes()
	}
	clamped := sampler.WrapU == shading.Clamp && sampler.WrapV == shading.Clamp
	if clamped {
		keyword += " -clamp on"
	}
	if !clamped && (sampler.WrapU != shading.Repeat || sampler.WrapV != shading.Repeat) {
		w.omitted.Add(notInMTL, "mirrored or mixed wrap modes")
	}
	if sampler.Mag != shading.Smooth || sampler.Min != shading.Smooth {
		w.omitted.Add(notInMTL, "texture filters")
	}
	w.library = fmt.Appendf(w.library, "%s %s\n", keyword, w.textures[t.Version])
	return nil
}
