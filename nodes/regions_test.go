package nodes_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/vec"
)

const outlines = `"ell": {"type": "curve.polyline", "closed": true, "positions": [[0,0,0], [2,0,0], [2,0,-1], [1,0,-1], [1,0,-2], [0,0,-2]]},
	"outer": {"type": "curve.polyline", "closed": true, "positions": [[0,0,0], [6,0,0], [6,0,6], [0,0,6]]},
	"inner": {"type": "curve.polyline", "positions": [[2,0,2], [4,0,2], [4,0,4], [2,0,4], [2,0,2]]},
	"court": {"type": "geometry.merge", "geometry": ["inner", "outer"]},
	"above": {"type": "geometry.transform", "geometry": "inner", "translate": [0, 3, 0]}, "floors": {"type": "geometry.merge", "geometry": ["outer", "above"]},
	"tilted": {"type": "geometry.transform", "geometry": "court", "rotate": [0.4, 0.5, 0.6], "translate": 3},
	"dumbbell": {"type": "curve.polyline", "closed": true, "positions": [[0,0,0], [3,0,0], [3,0,1], [5,0,1], [5,0,0], [8,0,0], [8,0,3], [5,0,3], [5,0,2], [3,0,2], [3,0,3], [0,0,3]]},`

func TestFillMakesFacesWithHolesInEachPlane(t *testing.T) {
	for name, want := range map[string]struct {
		area  float64
		faces int
	}{"ell": {3, 1}, "court": {32, 1}, "tilted": {32, 1}, "floors": {40, 2}} {
		g := modelled(t, outlines+fmt.Sprintf(`"out": {"type": "curve.fill", "geometry": %q}`, name))
		measure.Facing(t, g)
		measure.Near(t, name, measure.Area(g), want.area, 1e-4)
		if n := measure.Column(g, "N").Vec3s()[0]; g.FaceCount() != want.faces || name != "tilted" && n != (vec.Vec3{0, 1, 0}) {
			t.Errorf("%s has %d faces with the normal %v", name, g.FaceCount(), n)
		}
	}
}

func TestOffsetCurvesSplitAndVanish(t *testing.T) {
	for _, c := range []struct {
		curve, corners string
		distance, area float64
		curves         int
	}{
		{"ell", "mitre", 0.5, 8, 1}, {"ell", "mitre", -0.1, 2.24, 1}, {"ell", "mitre", -0.5, 0, 0}, {"ell", "round", 0.5, 6.75 + 1.25*math.Pi/4, 1},
		{"court", "mitre", 0.5, 48, 2}, {"court", "mitre", 1, 64, 1}, {"tilted", "mitre", -0.5, 16, 2}, {"court", "mitre", -1, 0, 0},
		{"dumbbell", "mitre", -0.5, 8, 2}, {"dumbbell", "mitre", 1, 50, 1},
	} {
		nodes := outlines + fmt.Sprintf(`"offset": {"type": "curve.offset", "geometry": %q, "distance": %v, "corners": %q},`, c.curve, c.distance, c.corners)
		if g := modelled(t, nodes+`"out": {"type": "geometry.realize", "geometry": "offset"}`); len(g.Curves) != c.curves {
			t.Errorf("%v gives %d curves", c, len(g.Curves))
		}
		measure.Near(t, fmt.Sprint(c), measure.Area(modelled(t, nodes+`"out": {"type": "curve.fill", "geometry": "offset"}`)), c.area, 1e-3)
	}
}

func capArea(g geometry.Geometry) (area float64) {
	for k, c := range measure.Corners(g) {
		area += float64(measure.Column(g, "cap").Ints[g.Triangles[3*k]]) * float64(measure.AreaVector(c).Length())
	}
	return area
}

func TestAnInsetNeverFoldsOver(t *testing.T) {
	for _, c := range []struct {
		curve               string
		distance, cap, area float64
	}{{"ell", 0.1, 2.24, 3}, {"ell", 0.5, 0, 3}, {"ell", 7, 0, 3}, {"dumbbell", 0.75, 4.5, 20}, {"court", 0.5, 16, 32}, {"tilted", 1, 0, 32}} {
		g := modelled(t, outlines+fmt.Sprintf(`"face": {"type": "curve.fill", "geometry": %q}, "out": {"type": "mesh.inset", "geometry": "face", "distance": %v}`, c.curve, c.distance))
		measure.Facing(t, g)
		measure.Near(t, fmt.Sprint("inner area of ", c), capArea(g), c.cap, 1e-4)
		measure.Near(t, fmt.Sprint("area of ", c), measure.Area(g), c.area, 1e-4)
	}
	g := modelled(t, `"grid": {"type": "mesh.grid", "size": 2}, "out": {"type": "mesh.inset", "geometry": "grid", "individual": false, "distance": 0.5}`)
	measure.Near(t, "inner area of a grid", capArea(g), 1, 1e-5)
	g = modelled(t, `"ball": {"type": "mesh.icosphere"}, "out": {"type": "mesh.inset", "geometry": "ball", "select": "@P.y > 0.3", "individual": false, "distance": 0.6}`)
	measure.Facing(t, g)
	watertight(t, g)
}

// The volume under a roof is the integral of the inset's area over its height.
func TestALargeInsetWithDepthIsAHipRoof(t *testing.T) {
	for curve, volume := range map[string]float64{"outer": 36 + 36, "court": 32 + 16, "ell": 3 + 2./3} {
		g := modelled(t, outlines+fmt.Sprintf(`"face": {"type": "curve.fill", "geometry": %q}, "block": {"type": "mesh.solidify", "geometry": "face", "thickness": 1},
			"out": {"type": "mesh.inset", "geometry": "block", "select": "@N.y > 0.5", "distance": 100, "depth": 100}`, curve))
		measure.Facing(t, g)
		measure.Near(t, curve, watertight(t, g), volume, 1e-4)
	}
}

func TestSolidifyKeepsItsThicknessAtCorners(t *testing.T) {
	for offset, volume := range map[int]float64{-1: 8 - 1, 0: 2.5*2.5*2.5 - 1.5*1.5*1.5, 1: 27 - 8} {
		g := modelled(t, fmt.Sprintf(`"box": {"type": "mesh.box", "size": 2}, "out": {"type": "mesh.solidify", "geometry": "box", "thickness": 0.5, "offset": %d}`, offset))
		measure.Facing(t, g)
		measure.Near(t, "volume", watertight(t, g), volume, 1e-4)
	}
}

func TestMinDistanceVariesFromPointToPoint(t *testing.T) {
	p := modelled(t, `"grid": {"type": "mesh.grid", "size": 2}, "out": {"type": "points.scatter", "geometry": "grid", "count": 4000, "minDistance": "@P.x < 0 ? 0.3 : 0.1"}`).Positions()
	left := 0
	for i, a := range p {
		least := float32(0.1)
		if a[0] < 0 {
			least, left = 0.3, left+1
		}
		for k, b := range p {
			if k != i && a.Sub(b).Length() < least {
				t.Fatalf("%v is too near to %v", b, a)
			}
		}
	}
	if left < 5 || len(p) < 6*left {
		t.Errorf("%d of %d points are on the sparse side", left, len(p))
	}
}

func TestSplitCutsCurvesAtTheirCorners(t *testing.T) {
	measure.Counts(t, modelled(t, outlines+`"out": {"type": "curve.split", "geometry": "court"}`), 16, 0, 8)
	measure.Counts(t, modelled(t, outlines+`"out": {"type": "curve.split", "geometry": "ell", "select": "@index == 2"}`), 7, 0, 1)
	if g := modelled(t, `"circle": {"type": "curve.circle"}, "out": {"type": "curve.split", "geometry": "circle"}`); !g.Curves[0].Closed {
		t.Error("a smooth curve was cut")
	}
}
