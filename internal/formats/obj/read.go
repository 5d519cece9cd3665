// Package obj reads and writes Wavefront OBJ and MTL files. As in Blender, vertex colours are sRGB and material colours
// linear. Their v runs from the bottom of a picture, and procgen's from the top.
package obj

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/vec"
)

// A corner is what makes a point: indices counted from 1, with 0 for none.
type corner struct{ position, uv, normal, material, part int32 }

type reader struct {
	formats.Source
	*formats.Lines
	formats.Triangulator

	positions, normals []vec.Vec3
	uvs                []vec.Vec2
	colors             []vec.Vec4 // of the vertices, up to the last that has one

	// Each vertex becomes a point when first used. Its uses with other attributes become further points.
	points []corner
	firsts []uint32 // for each vertex, 1 + its first point
	others map[corner]uint32
	loose  []bool // for each vertex, whether it is kept if nothing uses it

	segments []uint32
	paths    [][]uint32

	library       library
	material      int32
	object, group string
	parts         map[[2]string]int32
	names         []string
	skipped       map[string]bool
}

// Read returns the faces, lines and loose vertices of an OBJ file.
func Read(source formats.Source) (geometry.Geometry, error) {
	r := &reader{Source: source, Lines: formats.NewStatements(source.File.Source()), others: map[corner]uint32{},
		parts: map[[2]string]int32{}, skipped: map[string]bool{}, library: newLibrary(source)}
	var polygon []uint32
	for n := 0; r.Next(); n++ {
		var err error
		switch keyword := r.Word(); keyword {
		case "v", "vt", "vn":
			err = r.vertex(keyword)
		case "f", "l", "p":
			polygon, err = r.element(keyword, polygon[:0])
		case "o":
			r.object, r.group = r.Rest(), ""
			r.names = append(r.names, r.object)
		case "g":
			r.group = r.Rest()
			r.names = append(r.names, r.group)
		case "usemtl":
			r.material = r.library.use(r.Rest())
		case "mtllib":
			err = r.library.load(r.Rest())
		case "s", "vp", "mg", "bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech",
			"cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con":
		default:
			if n == 0 {
				err = r.Span().Errorf("this is not an OBJ file: %.20q is no statement", keyword)
			} else if !r.skipped[keyword] && len(r.skipped) < 5 {
				r.skipped[keyword] = true
				r.Warn(r.Span().Warnf("%.20q statements are left out", keyword))
			}
		}
		if n%4096 == 0 {
			err = cmp.Or(err, r.weigh())
		}
		if err != nil {
			return geometry.Geometry{}, err
		}
	}
	if r.Only != "" && !slices.Contains(r.names, r.Only) {
		return geometry.Geometry{}, r.Missing(r.names)
	}
	return r.geometry()
}

// weigh refuses to go on if the lists so far, with the copies that their growth leaves, do not fit in memory.
func (r *reader) weigh() error {
	const copies = 3
	bytes := copies * float64(17*len(r.positions)+12*len(r.normals)+8*len(r.uvs)+16*len(r.colors)+20*len(r.points)+32*len(r.others)+
		4*(len(r.Triangles)+len(r.segments))+40*len(r.paths)+16*len(r.names)+48*len(r.parts))
	if err := r.Reserve(bytes); err != nil {
		return err
	}
	return r.Reserve(-bytes)
}

// mostCorners is the most vertices in one statement.
const mostCorners = 1 << 20

func (r *reader) vertex(keyword string) error {
	var x [7]float32
	least := 3
	if keyword == "vt" {
		least = 1
	}
	n, err := r.Numbers(x[:], least)
	switch keyword {
	case "vt":
		r.uvs = append(r.uvs, vec.Vec2{x[0], 1 - x[1]})
	case "vn":
		r.normals = append(r.normals, vec.Vec3(x[:]))
	default:
		r.positions, r.firsts, r.loose = append(r.positions, vec.Vec3(x[:])), append(r.firsts, 0), append(r.loose, r.wanted())
		if n >= 6 {
			if n == 6 {
				x[6] = 1
			}
			for len(r.colors) < len(r.positions)-1 {
				r.colors = append(r.colors, vec.Vec4{1, 1, 1, 1})
			}
			r.colors = append(r.colors, vec.Vec4(x[3:]))
		}
	}
	return err
}

func (r *reader) wanted() bool { return r.Only == "" || r.Only == r.object || r.Only == r.group }

// element reads a face, line or list of points, using the room in points.
func (r *reader) element(keyword string, points []uint32) ([]uint32, error) {
	if !r.wanted() {
		return points, nil
	}
	at, name := r.Span(), [2]string{r.object, r.group}
	part, known := r.parts[name]
	if !known {
		part = int32(len(r.parts))
		r.parts[name] = part
	}
	for r.More() {
		if len(points) == mostCorners {
			return nil, at.Errorf("this is over the limit of %d vertices in one statement", mostCorners)
		}
		c, err := r.corner(r.Word())
		if err != nil {
			return nil, err
		}
		c.material, c.part = r.material, part
		points = append(points, r.point(c))
	}
	switch n := len(points); {
	case keyword == "f" && n < 3, keyword == "l" && n < 2:
		return nil, at.Errorf("this has too few vertices: a face needs 3, and a line 2")
	case keyword == "f":
		if err := r.Add(points, func(i uint32) vec.Vec3 { return r.positions[r.points[i].position-1] }); err != nil {
			return nil, at.Errorf("%w", err)
		}
	case keyword == "l" && n == 2:
		r.segments = append(r.segments, points...)
	case keyword == "l":
		r.paths = append(r.paths, slices.Clone(points))
	}
	return points, nil
}

// corner reads V, V/VT, V//VN or V/VT/VN.
func (r *reader) corner(word string) (corner, error) {
	var indices [3]int32
	for k, count := range [...]int{len(r.positions), len(r.uvs), len(r.normals)} {
		var text string
		if text, word, _ = strings.Cut(word, "/"); text == "" && k > 0 {
			continue
		}
		i, err := strconv.Atoi(text)
		if err != nil {
			return corner{}, r.Span().Errorf("%.20q is not an index", text)
		}
		if i < 0 {
			i += count + 1
		}
		if i < 1 || i > count {
			return corner{}, r.Span().Errorf("there is no %s %s: they count from 1, and %d stand before this line",
				[...]string{"vertex", "texture coordinate", "normal"}[k], text, count)
		}
		indices[k] = int32(i)
	}
	return corner{position: indices[0], uv: indices[1], normal: indices[2]}, nil
}

func (r *reader) point(c corner) uint32 {
	first, next := &r.firsts[c.position-1], uint32(len(r.points))
	if *first == 0 {
		*first = next + 1
	} else if r.points[*first-1] == c {
		return *first - 1
	} else if known, ok := r.others[c]; ok {
		return known
	} else {
		r.others[c] = next
	}
	r.points = append(r.points, c)
	return next
}
