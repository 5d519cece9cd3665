// Package obj reads and writes Wavefront OBJ and MTL files. As in Blender, vertex colours are sRGB and material colours
// are linear. OBJ's v coordinate runs from the bottom of a texture, and procgen's from the top.
package obj

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A corner is what a statement gives to one of its vertices. Its indices count from 1, with 0 for none.
type corner struct {
	uv, material, part int32
	// normal is positive for a vn. Otherwise it is 0 if the file has not said how to smooth, or else the negated
	// number of a smoothing group. Each flat face is a group of its own.
	normal int32
}

type reader struct {
	formats.Source
	*formats.Lines
	formats.Triangulator
	omitted formats.Omissions

	positions, normals []vec.Vec3
	uvs                []vec.Vec2
	colors             []vec.Vec4 // one for each vertex, or nil if none has a colour
	rounder            formats.Rounder

	points   *formats.Splitter[corner]
	loose    []bool // for each vertex so far, whether it is kept if nothing uses it
	passed   [3]int // how many v, vt and vn come before the current line
	segments []uint32
	paths    [][]uint32

	library       library
	material      int32
	object, group string
	wanted        bool  // whether Only keeps the current object and group
	part          int32 // their number, or −1 until they have an element
	parts         map[[2]string]int32
	names         map[string]bool

	smoothing      int32            // the current value for corner.normal
	flat           bool             // whether smoothing is off
	groups         map[string]int32 // the smoothing groups
	groupCount     int32
	missingNormals bool // whether a face has a corner without a vn
}

// Read returns the faces, lines and loose vertices of an OBJ file.
func Read(source formats.Source) (geometry.Geometry, error) {
	r := &reader{Source: source, wanted: source.Only == "", part: -1, parts: map[[2]string]int32{}, names: map[string]bool{}, groups: map[string]int32{}}
	r.library = newLibrary(source, &r.omitted)
	// Vertices are read in a pass of their own, since a face may name one that comes later.
	for _, pass := range []func() error{r.allocate, r.readVertices, r.readElements} {
		r.Lines = formats.NewStatements(source.File.Source())
		if err := pass(); err != nil {
			return geometry.Geometry{}, err
		}
	}
	if r.Only != "" && !r.names[r.Only] {
		return geometry.Geometry{}, r.Missing(slices.Sorted(maps.Keys(r.names)))
	}
	if strings.Contains(source.File.Source().Text, "\n#MRGB") {
		r.omitted.Add(statementsLeftOut, "#MRGB")
	}
	g, err := r.geometry()
	if err == nil {
		r.Report(&r.omitted)
		r.CheckRounding(g, r.rounder.Worst())
	}
	return g, err
}

const statementsLeftOut = "these statements are left out"

// checkEvery is how many lines are read between two checks of the memory limit and of cancellation.
const checkEvery = 1 << 14

// The statements of the specification that are not read.
var (
	freeForm = []string{"vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end", "con", "mg",
		"ctech", "stech", "bsp", "bzp", "cdc", "cdp", "res"}
	unread = []string{"call", "csh", "bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj"}
)

// allocate counts the statements, so that the large lists are made once and a file that cannot fit is refused early.
func (r *reader) allocate() error {
	var positions, uvs, normals, faces int
	var notOBJ error
	for n := 0; r.Next(); n++ {
		switch keyword := r.Word(); keyword {
		case "v":
			positions++
		case "vt":
			uvs++
		case "vn":
			normals++
		case "f":
			faces++
		case "fo", "l", "p", "o", "g", "s", "usemtl", "mtllib":
		default:
			if n == 0 && !slices.Contains(freeForm, keyword) && !slices.Contains(unread, keyword) {
				notOBJ = r.Span().Errorf("this is not an OBJ file: %.20q is no statement", keyword)
			}
		}
		if n%checkEvery == 0 && r.Err() != nil {
			return r.Err()
		}
	}
	if notOBJ != nil && positions == 0 {
		return notOBJ
	}
	if r.Only != "" {
		faces = 0
	}
	size := table.Size{Points: float64(positions), PointBytes: 13 + r.points.PointBytes(), Triangles: float64(faces)}
	if err := cmp.Or(size.Reserve(r), r.Reserve(float64(8*uvs+12*normals))); err != nil {
		return err
	}
	r.positions, r.uvs, r.normals = make([]vec.Vec3, 0, positions), make([]vec.Vec2, 0, uvs), make([]vec.Vec3, 0, normals)
	r.points, r.loose, r.Triangles = formats.NewSplitter[corner](positions), make([]bool, 0, positions), make([]uint32, 0, 3*faces)
	return nil
}

func (r *reader) readVertices() error {
	for n := 0; r.Next(); n++ {
		var x [3]float32
		var err error
		switch r.Word() {
		case "v":
			err = r.vertex()
		case "vt":
			if _, err = r.Numbers(x[:], 1); x[2] != 0 {
				r.omitted.Add("the third coordinate of these statements is left out", "vt")
			}
			r.uvs = append(r.uvs, vec.Vec2{x[0], 1 - x[1]})
		case "vn":
			_, err = r.Numbers(x[:], 3)
			r.normals = append(r.normals, x)
		}
		if n%checkEvery == 0 {
			err = cmp.Or(err, r.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// vertex reads a position. A weight may follow, which only free-form curves use, or else an RGB or RGBA colour.
func (r *reader) vertex() error {
	var position vec.Vec3
	for k := range position {
		x, err := r.Number()
		if err != nil {
			return err
		}
		position[k] = r.rounder.Round(x - float64(r.Origin[k]))
	}
	r.positions = append(r.positions, position)
	color := vec.Vec4{3: 1}
	n, err := r.Numbers(color[:], 0)
	if err != nil || n < 3 {
		return err
	}
	if r.colors == nil {
		if err := r.Reserve(16 * float64(cap(r.positions))); err != nil {
			return err
		}
		r.colors = slices.Repeat([]vec.Vec4{{1, 1, 1, 1}}, cap(r.positions))
	}
	r.colors[len(r.positions)-1] = color
	return nil
}

func (r *reader) readElements() error {
	var points []uint32
	expected := cap(r.Triangles)
	for n := 0; r.Next(); n++ {
		var err error
		switch keyword := r.Word(); keyword {
		case "v":
			r.passed[0]++
			r.loose = append(r.loose, r.wanted)
		case "vt":
			r.passed[1]++
		case "vn":
			r.passed[2]++
		case "f", "fo", "l", "p": // fo is an older name for f
			points, err = r.element(keyword[0], points[:0])
		case "o":
			r.enter(r.Rest(), "")
		case "g":
			r.enter(r.object, r.Rest())
		case "s":
			r.setSmoothing(r.Word())
		case "usemtl":
			r.material = r.library.use(r.Rest())
		case "mtllib":
			err = r.library.load(r.Rest())
		default:
			if slices.Contains(freeForm, keyword) {
				r.omitted.Add("free-form curves and surfaces are left out, with these statements", keyword)
			} else {
				r.omitted.Add(statementsLeftOut, keyword)
			}
		}
		if n%checkEvery == 0 {
			err = cmp.Or(err, r.checkMemory(expected))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkMemory refuses to go on if the lists have outgrown the memory limit. Room for some triangle indices is already reserved.
func (r *reader) checkMemory(reserved int) error {
	const copies = 2 // a list that grows is copied
	bytes := copies * float64(r.points.PointBytes()*(len(r.points.Vertices)-len(r.positions))+4*(max(len(r.Triangles)-reserved, 0)+len(r.Faces)+len(r.segments))+
		40*len(r.paths)+48*(len(r.names)+len(r.parts)+len(r.groups)))
	if err := r.Reserve(bytes); err != nil {
		return err
	}
	return r.Reserve(-bytes)
}

// enter starts an object or group. A g statement may list several groups, though tools also write one name with spaces.
func (r *reader) enter(object, group string) {
	r.object, r.group, r.part, r.wanted = object, group, -1, r.Only == ""
	if r.wanted {
		return
	}
	for _, name := range append(strings.Fields(group), object, group) {
		r.names[name], r.wanted = true, r.wanted || name == r.Only
	}
}

func (r *reader) setSmoothing(group string) {
	if r.flat = group == "0" || strings.EqualFold(group, "off"); r.flat {
		return
	}
	if r.groups[group] == 0 {
		r.groups[group] = r.newSmoothingGroup()
	}
	r.smoothing = r.groups[group]
}

func (r *reader) newSmoothingGroup() int32 {
	r.groupCount++
	return -r.groupCount
}

// maxCorners is the most vertices in one statement.
const maxCorners = 1 << 20

// element reads a face, line or list of points. It appends to points, and returns that buffer for reuse.
func (r *reader) element(kind byte, points []uint32) ([]uint32, error) {
	if !r.wanted {
		return points, nil
	}
	if name := [2]string{r.object, r.group}; r.part < 0 {
		if _, known := r.parts[name]; !known {
			r.parts[name] = int32(len(r.parts))
		}
		r.part = r.parts[name]
	}
	at, smoothing := r.Span(), r.smoothing
	if kind != 'f' {
		smoothing = 0
	} else if r.flat {
		smoothing = r.newSmoothingGroup()
	}
	for r.More() {
		if len(points) == maxCorners {
			return nil, at.Errorf("this is over the limit of %d vertices in one statement", maxCorners)
		}
		indices, err := r.indices(r.Word())
		if err != nil {
			return nil, err
		}
		vertex, c := uint32(indices[0]-1), corner{uv: indices[1], material: r.material, part: r.part, normal: cmp.Or(indices[2], smoothing)}
		r.missingNormals = r.missingNormals || kind == 'f' && c.normal <= 0
		if r.flat && c.normal < 0 {
			points = append(points, r.points.Unshared(vertex, c))
		} else {
			points = append(points, r.points.Point(vertex, c))
		}
	}
	switch n := len(points); {
	case kind == 'f' && n < 3, kind == 'l' && n < 2:
		return nil, at.Errorf("this has too few vertices: a face needs 3, and a line 2")
	case kind == 'f':
		r.Add(points, func(i uint32) vec.Vec3 { return r.positions[r.points.Vertices[i]] })
	case kind == 'l' && n == 2:
		r.segments = append(r.segments, points...)
	case kind == 'l':
		r.paths = append(r.paths, slices.Clone(points))
	}
	return points, nil
}

// indices reads V, V/VT, V//VN or V/VT/VN.
func (r *reader) indices(word string) (indices [3]int32, err error) {
	for k, count := range [...]int{len(r.positions), len(r.uvs), len(r.normals)} {
		var text string
		if text, word, _ = strings.Cut(word, "/"); k > 0 && (text == "" || text == "0") { // some tools write 0 for none
			continue
		}
		i, err := strconv.Atoi(text)
		if err != nil {
			return indices, r.Span().Errorf("%.20q is not an index", text)
		}
		if k > 0 && i > 0 && count == 0 {
			r.omitted.Add("its faces refer to statements that it does not have, so those indices are ignored", [...]string{1: "vt", "vn"}[k])
			continue
		}
		if i < 0 {
			i += r.passed[k] + 1
		}
		if i < 1 || i > count {
			return indices, r.Span().Errorf("there is no %s %s: they count from 1, and the file has %d, of which %d come before this line",
				[...]string{"vertex", "texture coordinate", "normal"}[k], text, count, r.passed[k])
		}
		indices[k] = int32(i)
	}
	return indices, nil
}
