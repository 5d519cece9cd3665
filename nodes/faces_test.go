package nodes_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

const faceInputs = `"plain": {"type": "mesh.box"}, "box": {"type": "attribute.setFaces", "geometry": "plain", "set": {"side": "@index > 1", "mark": "@index + 1"}},
	"sheet": {"type": "mesh.grid", "size": [3, 3], "points": [4, 4]}, "ball": {"type": "mesh.sphere", "sides": 40, "rings": 6},
	"two": {"type": "points.list", "positions": [[0, 0, 0], [1, 0, 0]]}, "boxes": {"type": "geometry.instance", "geometry": "two", "mesh": "box"},
	"line": {"type": "curve.line", "end": [0, 0, 1]}, "can": {"type": "mesh.cylinder", "sides": 16},`

// surfaceOf counts g's faces, its edges that have one face, and its islands. It checks that each face is in one piece.
func surfaceOf(t *testing.T, g geometry.Geometry) (counts [3]int) {
	t.Helper()
	m, err := topology.Of(measure.Budget, g)
	graphtest.Must(t, err)
	if parts := table.SplitFaces(g).FaceCount(); parts != m.Len() {
		t.Errorf("%d faces are in %d parts", m.Len(), parts)
	}
	for _, e := range m.Edges {
		if e.Faces == 1 {
			counts[1]++
		}
	}
	counts[0], counts[2] = m.Len(), int(slices.Max(append(m.Islands(), -1)))+1
	return counts
}

func TestPolygonsSeamsAndFaceAttributesSurviveNodes(t *testing.T) {
	for _, c := range []struct {
		node   string
		counts [3]int
		marks  int32 // the sum of the face attribute
	}{
		{`"geometry.merge", "geometry": ["box", "sheet", "line", "box"]`, [3]int{21, 12, 3}, 42},
		{`"geometry.realize", "geometry": "boxes"`, [3]int{12, 0, 2}, 42},
		{`"geometry.transform", "geometry": "box", "scale": [-1, 2, 1]`, [3]int{6, 0, 1}, 21},
		{`"geometry.filter", "geometry": "box", "keep": "@N.x < 0.5"`, [3]int{5, 4, 1}, 20},
		{`"points.sort", "geometry": "box", "key": "rand(0)"`, [3]int{6, 0, 1}, 21},
		{`"attribute.set", "geometry": "box", "set": {"P": "@P * (2 + @P.y)"}`, [3]int{6, 0, 1}, 21},
		{`"mesh.displace", "geometry": "box"`, [3]int{6, 24, 6}, 21},
		{`"mesh.displace", "geometry": "box", "keepJoined": true`, [3]int{6, 0, 1}, 21},
		{`"mesh.weld", "geometry": "boxes"`, [3]int{12, 0, 1}, 42},
		{`"mesh.weld", "geometry": "ball"`, [3]int{240, 0, 1}, 0},
		{`"mesh.normals", "geometry": "ball", "cuspAngle": 0.1`, [3]int{240, 0, 1}, 0},
		{`"mesh.uv", "geometry": "ball"`, [3]int{240, 0, 1}, 0},
		{`"mesh.smooth", "geometry": "box"`, [3]int{6, 0, 1}, 21},
		{`"mesh.mirror", "geometry": "sheet", "offset": 1.5`, [3]int{18, 18, 1}, 0},
		{`"mesh.extrude", "geometry": "box", "select": "@mark == 3"`, [3]int{10, 0, 1}, 33},
		{`"mesh.extrude", "geometry": "sheet", "back": true`, [3]int{30, 0, 1}, 0},
		{`"mesh.extrude", "geometry": "sheet", "back": true, "individual": true`, [3]int{54, 0, 9}, 0},
		{`"mesh.inset", "geometry": "box"`, [3]int{30, 0, 1}, 105},
		{`"mesh.subdivide", "geometry": "box", "segments": 3`, [3]int{54, 0, 1}, 189},
		{`"mesh.subdivide", "geometry": "can"`, [3]int{192, 0, 1}, 0},
		{`"mesh.subdivide", "geometry": "box", "mode": "smooth", "levels": 2`, [3]int{96, 0, 1}, 336},
		{`"mesh.subdivide", "geometry": "can", "mode": "smooth"`, [3]int{160, 0, 1}, 0},
		{`"mesh.dissolve", "geometry": "sheet"`, [3]int{1, 12, 1}, 0},
		{`"mesh.dissolve", "geometry": "can", "select": "@angle < 0.01"`, [3]int{18, 0, 1}, 0},
		{`"mesh.delete", "geometry": "sheet", "select": "!@boundary"`, [3]int{8, 16, 1}, 0},
		{`"mesh.delete", "geometry": "sheet", "select": "@boundary", "over": "edges"`, [3]int{1, 4, 1}, 0},
		{`"mesh.separate", "geometry": "boxes", "select": "@island == 1 && @side"`, [3]int{4, 8, 1}, 18},
		{`"attribute.setFaces", "geometry": "sheet", "set": {"color": "rand(0)"}`, [3]int{9, 12, 1}, 0},
		{`"geometry.sweep", "geometry": "line", "caps": true, "seam": true`, [3]int{10, 0, 1}, 0},
		{`"geometry.ribbon", "geometry": "line"`, [3]int{1, 4, 1}, 0},
		{`"flow.forEach", "geometry": "apart", "over": "pieces", "graph": "same"`, [3]int{12, 0, 2}, 42},
	} {
		g := graphtest.Case{Graph: graphtest.Nodes(faceInputs + `"apart": {"type": "geometry.realize", "geometry": "boxes"}, "out": {"type": ` + c.node + `}`),
			Files: map[string]string{"same.procGraph": graphtest.File(`"inputs": {"element": {"type": "geometry"}}, "outputs": {"o": {"geometry": "$element"}}`)},
		}.Outputs(t)["out"].Geometry
		marks, _ := table.FaceTable(measure.Sound(t, g)).Stored("mark")
		var total int32
		for _, mark := range marks.Ints {
			total += mark
		}
		if counts := surfaceOf(t, g); counts != c.counts || total != c.marks {
			t.Errorf("%s: faces, open edges and islands are %v with marks of %d, want %v and %d", c.node, counts, total, c.counts, c.marks)
		}
	}
}

func TestLinearSubdivisionMakesSquaresWhicheverWayQuadsAreCut(t *testing.T) {
	for _, triangles := range []string{"[0, 1, 2], [0, 2, 3]", "[1, 2, 0], [3, 0, 2]", "[2, 0, 1], [2, 3, 0]"} {
		g := modelled(t, `"pair": {"type": "mesh.list", "positions": [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]], "triangles": [`+triangles+`]},
			"quad": {"type": "mesh.dissolve", "geometry": "pair", "quads": true}, "fine": {"type": "mesh.subdivide", "geometry": "quad", "levels": 2},
			"out": {"type": "mesh.separate", "geometry": "fine", "select": "@sides == 4 && abs(@area - 1) + abs(@length - 4) < 0.001"}`)
		if g.FaceCount() != 16 {
			t.Errorf("%s gives %d unit squares", triangles, g.FaceCount())
		}
	}
}

func TestFieldsMoveBetweenFacesEdgesAndPoints(t *testing.T) {
	g := modelled(t, faceInputs+`"a": {"type": "attribute.promote", "geometry": "sheet", "name": "share", "value": "@area / @sides", "method": "sum"},
		"b": {"type": "attribute.promote", "geometry": "a", "name": "rim", "value": "@boundary", "from": "edges", "method": "max"},
		"c": {"type": "attribute.promote", "geometry": "b", "name": "corners", "value": "@rim", "from": "points", "method": "sum"},
		"edges": {"type": "attribute.statistics", "geometry": "c", "over": "edges", "value": "@length"},
		"out": {"type": "attribute.setFaces", "geometry": "c", "set": {"total": "edges.sum", "next": "@neighbors"}}`)
	faces := table.FaceTable(g)
	if shares := measure.Column(g, "share").Floats; math.Abs(float64(shares[0]+10*shares[1]+100*shares[5])-105.25) > 1e-3 ||
		!slices.Equal(measure.Column(faces, "corners").Ints, []int32{3, 2, 3, 2, 0, 2, 3, 2, 3}) ||
		!slices.Equal(measure.Column(faces, "next").Ints, []int32{2, 3, 2, 3, 4, 3, 2, 3, 2}) || measure.Column(faces, "total").Floats[0] != 24 {
		t.Errorf("got shares %v and %v", shares, faces.Attributes)
	}
}

func TestASmoothedCubeIsSymmetric(t *testing.T) {
	for _, node := range []string{`"mesh.subdivide", "geometry": "box", "mode": "smooth", "levels": 3`, `"mesh.smooth", "geometry": "fine"`} {
		g := modelled(t, faceInputs+`"fine": {"type": "mesh.subdivide", "geometry": "box", "levels": 2}, "out": {"type": `+node+`}`)
		tree := spatial.NewTree(g.Positions())
		for _, p := range g.Positions() {
			for _, image := range []vec.Vec3{{-p[0], p[1], p[2]}, {p[1], p[2], p[0]}} {
				if _, squared := tree.Nearest(image); squared > 1e-10 {
					t.Fatalf("%s: there is a point at %v but none at %v", node, p, image)
				}
			}
		}
	}
}

func TestCreasesStaySharp(t *testing.T) {
	smoothed := func(shape, crease string) geometry.Geometry {
		return modelled(t, faceInputs+`"gem": {"type": "mesh.octahedron"},
			"out": {"type": "mesh.subdivide", "geometry": "`+shape+`", "mode": "smooth", "levels": 3, "crease": `+crease+`}`)
	}
	cube := smoothed("box", "1")
	measure.Near(t, "volume of a creased cube", measure.Volume(t, cube), 1, 1e-5)
	for _, n := range measure.Column(cube, "N").Vec3s() {
		measure.Near(t, "largest part of N", max(n[0], -n[0], n[1], -n[1], n[2], -n[2]), 1, 1e-5)
	}
	measure.Near(t, "volume of a creased octahedron", measure.Volume(t, smoothed("gem", "1")), 4.0/3, 1e-5)
	measure.Near(t, "height of a creased can", smoothed("can", `"@angle > 1"`).Bounds().Max[1], 0.5, 1e-6)
	// After one level a corner is at 5/18 if it is smooth, and at 1/2 if it is sharp. A weight of 0.2 is a sharpness of 0.4.
	corner := modelled(t, faceInputs+`"out": {"type": "mesh.subdivide", "geometry": "box", "mode": "smooth", "crease": 0.2}`).Positions()[0]
	measure.Near(t, "a corner", corner[0], 0.6*5/18+0.4/2, 1e-6)
}

func TestNormalsStaySmoothAcrossSeamsAndHardAcrossEdges(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		// The second node reads N, so the device must recompute it.
		moved := func(shape string) geometry.Geometry {
			return graphtest.Case{Backend: backend, Graph: graphtest.Nodes(faceInputs + fmt.Sprintf(`"moved": {"type": "attribute.set", "geometry": %q, "set": {"P": "1.1 * @P"}},
				"out": {"type": "attribute.set", "geometry": "moved", "set": {"read": "@N"}}`, shape))}.Outputs(t)["out"].Geometry
		}
		ball := moved("ball")
		normals := measure.Column(ball, "read").Vec3s()
		for i, first := range table.Coincident(ball.Positions()) {
			measure.Close(t, "N on a seam", normals[i], normals[first])
		}
		measure.Close(t, "N at a pole", normals[0], vec.Vec3{0, -1, 0})
		before := measure.Column(modelled(t, `"out": {"type": "mesh.cylinder", "sides": 16}`), "N").Vec3s()
		for i, n := range measure.Column(moved("can"), "read").Vec3s() {
			if want := before[i]; n.Dot(want) < 0.995 {
				t.Fatalf("N of point %d is %v, want %v", i, n, want)
			}
		}
		if box := moved("box"); surfaceOf(t, box) != [3]int{6, 0, 1} || len(box.FaceAttributes) != 2 {
			t.Errorf("the box has lost its faces or seams")
		}
	})
}

func TestNormalsDoNotDependOnHowFacesAreCut(t *testing.T) {
	const corners = `[[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [1, 1, -1], [-1, -1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, 1]]`
	for _, node := range []string{`"mesh.weld", "geometry": "box"`, `"geometry.import", "file": "cube.obj"`,
		`"mesh.list", "positions": ` + corners + `, "faces": [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]`} {
		g := graphtest.Case{Graph: graphtest.Nodes(faceInputs + `"out": {"type": ` + node + `}`), Files: map[string]string{"cube.obj": "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\n" +
			"v 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\nf 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"}}.Outputs(t)["out"].Geometry
		measure.Counts(t, g, 8, 12, 0)
		for i, p := range g.Positions() {
			measure.Close(t, node, measure.Column(g, "N").Vec3s()[i], p.Unit())
		}
	}
}

func TestWeldKeepsUVSeams(t *testing.T) {
	for node, most := range map[string]float32{`"tube"`: 1.0 / 16, `"ball"`: 1.0 / 40, `"can"`: 0.5, `"fine", "keepSeams": true`: 0.25} {
		g := modelled(t, faceInputs+`"tube": {"type": "mesh.cylinder", "sides": 16, "caps": false}, "fine": {"type": "mesh.subdivide", "geometry": "box", "levels": 2},
			"out": {"type": "mesh.weld", "geometry": `+node+`}`)
		uv := measure.Column(g, "uv").Vec2s()
		for c := range slices.Chunk(g.Triangles, 3) {
			if span := max(uv[c[0]][0], uv[c[1]][0], uv[c[2]][0]) - min(uv[c[0]][0], uv[c[1]][0], uv[c[2]][0]); span > most+1e-6 {
				t.Fatalf("%s: a triangle spans %v in uv.x", node, span)
			}
		}
	}
	measure.Counts(t, modelled(t, faceInputs+`"out": {"type": "mesh.weld", "geometry": "can", "keepSeams": false}`), 34, 64, 0)
	measure.Counts(t, modelled(t, faceInputs+`"out": {"type": "mesh.weld", "geometry": "sheet", "distance": 1.5}`), 4, 2, 0)
}

func TestSweptProfilesHaveHoles(t *testing.T) {
	for profile, c := range map[string]struct {
		volume float64
		counts [3]int
	}{`["large", "small"]`: {6, [3]int{10, 0, 1}}, `["tiny", "small", "large"]`: {6.5, [3]int{16, 0, 2}}, `["large", "aside"]`: {10, [3]int{12, 0, 2}}} {
		g := modelled(t, faceInputs+`"large": {"type": "curve.circle", "radius": 2, "count": 4}, "small": {"type": "curve.circle", "radius": 1, "count": 4},
			"tiny": {"type": "curve.circle", "radius": 0.5, "count": 4}, "aside": {"type": "geometry.transform", "geometry": "small", "translate": [1.5, 0, 0]},
			"all": {"type": "geometry.merge", "geometry": `+profile+`}, "out": {"type": "geometry.sweep", "geometry": "line", "profile": "all", "caps": true}`)
		if measure.Near(t, profile, measure.Volume(t, g), c.volume, 1e-5); surfaceOf(t, g) != c.counts {
			t.Errorf("%s has %v faces, open edges and islands", profile, surfaceOf(t, g))
		}
	}
}

// The model's author subdivided the control mesh twice, with another program.
func TestCatmullClarkAgreesWithSpot(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"spot_control_mesh.obj", "spot_quadrangulated.obj"} {
		data, err := os.ReadFile("../../shared/models/" + name)
		if err != nil {
			t.Skip("the sample models are absent")
		}
		files[name] = string(data)
	}
	load := func(nodes string) geometry.Geometry {
		return graphtest.Case{Graph: graphtest.Nodes(nodes), Files: files}.Outputs(t)["out"].Geometry
	}
	want := load(`"out": {"type": "geometry.import", "file": "spot_quadrangulated.obj"}`)
	got := load(`"cage": {"type": "geometry.import", "file": "spot_control_mesh.obj"}, "out": {"type": "mesh.subdivide", "geometry": "cage", "mode": "smooth", "levels": 2}`)
	if got.Count != want.Count || surfaceOf(t, got) != [3]int{2928, 0, 1} {
		t.Errorf("got %d points and %v, want %d points", got.Count, surfaceOf(t, got), want.Count)
	}
	tree, worst := spatial.NewTree(got.Positions()), float32(0)
	for _, p := range want.Positions() {
		_, squared := tree.Nearest(p)
		worst = max(worst, squared)
	}
	measure.Near(t, "the largest distance", math.Sqrt(float64(worst)), 0, 2e-5)
}
