package nodes_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

const awkwardInputs = `"none": {"type": "points.list", "positions": []}, "one": {"type": "points.create"}, "bare": {"type": "attribute.remove", "geometry": "box", "attributes": ["P", "N", "uv"]},
	"heap": {"type": "points.create", "count": 50}, "dot": {"type": "curve.polyline", "positions": [[1, 1, 1]], "closed": true},
	"knot": {"type": "curve.line", "end": 0, "count": 5}, "hairpin": {"type": "curve.polyline", "positions": [[0, 0, 0], [0, 1, 0], [0, 0, 0]], "closed": true},
	"speck": {"type": "mesh.box", "size": 0}, "flat": {"type": "mesh.box", "size": [1, 0, 1]}, "box": {"type": "mesh.box"},
	"needle": {"type": "mesh.list", "positions": [[0, 0, 0], [1, 0, 0], [2, 0, 0]], "triangles": [[0, 1, 2], [0, 0, 0], [0, 1, 2], [2, 1, 1]]},
	"mixed": {"type": "geometry.merge", "geometry": ["box", "hairpin", "one"]}, "copies": {"type": "geometry.instance", "geometry": "hairpin", "mesh": "mixed"},
	"gone": {"type": "geometry.filter", "geometry": "copies", "keep": false},
	"nan": {"type": "attribute.set", "geometry": "mixed", "set": {"P": "@index % 3 == 0 ? sqrt(@P - 9) : @index % 7 == 1 ? @P / 0 : @P"}},`

// modellingTypes returns the types that give geometry and need no file or simulation.
func modellingTypes() []*operator.Type {
	return slices.DeleteFunc(operator.Builtin(), func(t *operator.Type) bool {
		return t.Run == nil || len(t.Outputs) == 0 || t.Outputs[0].Type != expr.Geometry && t.Name != "attribute.statistics" ||
			slices.ContainsFunc(t.Inputs.Members, func(p operator.Port) bool { return p.Required && !takesGeometry(p) })
	})
}

func takesGeometry(p operator.Port) bool {
	return p.Type == expr.Geometry || p.Element != nil && p.Element.Type == expr.Geometry
}

// calling returns a graph with an input at a type's geometry ports: all, or only the required ones.
func calling(t *operator.Type, input string, all bool, more string) graphtest.Case {
	for _, p := range t.Inputs.Members {
		if takesGeometry(p) && (all || p.Required) {
			more += fmt.Sprintf(`, %q: %q`, p.Name, input)
		}
	}
	return graphtest.Case{Graph: graphtest.Nodes(fmt.Sprintf(`%s "out": {"type": %q%s}`, awkwardInputs, t.Name, more))}
}

func TestEveryGeometryNodeTakesDegenerateInput(t *testing.T) {
	for _, kind := range modellingTypes() {
		for _, input := range strings.Fields("none one bare heap dot knot hairpin speck flat box needle mixed copies gone nan") {
			if kind.Name == "mesh.erode" && input != "none" {
				continue // It refuses all but a grid.
			}
			if kind.Name == "mesh.boolean" && input == "needle" || (kind.Name == "mesh.boolean" || kind.Name == "mesh.cut") && input == "nan" {
				continue // An open mesh and a NaN are errors there.
			}
			t.Run(kind.Name+"/"+input, func(t *testing.T) {
				for _, all := range []bool{false, true} {
					g := calling(kind, input, all, "").Outputs(t)["out"].Geometry
					if graphtest.Must(t, g.Validate()); input != "nan" && input != "bare" {
						measure.Sound(t, g)
					}
				}
			})
			if !slices.ContainsFunc(kind.Inputs.Members, takesGeometry) {
				break
			}
		}
	}
}

func TestEveryGeometryNodeRefusesHugeCounts(t *testing.T) {
	for _, kind := range modellingTypes() {
		for _, p := range kind.Inputs.Members {
			if p.Type == expr.Int && slices.Contains(strings.Fields("count sides rings segments steps iterations resolution levels subdivisions children"), p.Name) {
				t.Run(kind.Name+"/"+p.Name, func(t *testing.T) {
					input := "mixed"
					if kind.Name == "mesh.fracture" {
						input = "box"
					}
					says := "GiB of geometry, over the memory limit"
					if !p.Range.Holds(2e9) {
						says = "must be from"
					}
					calling(kind, input, false, fmt.Sprintf(`, %q: 2000000000`, p.Name)).Fails(t, says)
				})
			}
		}
	}
}

func TestTheWrongKindOfGeometryIsPointedOut(t *testing.T) {
	for _, kind := range modellingTypes() {
		if !slices.Contains(strings.Fields(`mesh.extrude mesh.inset mesh.smooth mesh.subdivide mesh.normals mesh.displace mesh.fracture
			points.project points.scatter points.onCurves curve.resample curve.branch geometry.sweep geometry.ribbon`), kind.Name) {
			continue
		}
		for input, want := range map[string]bool{"heap": true, "none": false} {
			g := calling(kind, input, false, "").Generator(t)
			if graphtest.Outputs(t, g); len(g.Warnings()) > 0 != want {
				t.Errorf("%s of %s warns of %v", kind.Name, input, g.Warnings())
			}
		}
	}
}

// A slider that takes a count to zero must not make a later node's attribute unknown.
func TestAttributesOutlastTheirPoints(t *testing.T) {
	const inputs = `"box": {"type": "mesh.box"}, "marked": {"type": "attribute.set", "geometry": "box", "set": {"mark": 1}},
		"gone": {"type": "geometry.filter", "geometry": "marked", "keep": false}, "none": {"type": "points.create", "count": 0},
		"copies": {"type": "geometry.instance", "geometry": "none", "mesh": "marked"}, "out": {"type": `
	for ports, names := range map[string]string{
		`"geometry.realize", "geometry": "copies"`:                                      "mark",
		`"mesh.fracture", "geometry": "gone"`:                                           "mark piece center inner",
		`"mesh.fracture", "geometry": "marked", "gap": 9`:                               "mark piece center inner",
		`"points.project", "geometry": "box", "target": "gone", "attributes": "mark"`:   "mark hit",
		`"attribute.transfer", "geometry": "box", "from": "gone", "attributes": "mark"`: "mark",
	} {
		g := measure.Sound(t, graphtest.Geometry(t, inputs+ports+"}"))
		for name := range strings.FieldsSeq(names) {
			if _, ok := g.Stored(name); !ok {
				t.Errorf("%s lacks %s", ports, name)
			}
		}
	}
}

func TestSmoothingIsAtMostFull(t *testing.T) {
	for _, kind := range []string{"mesh.smooth", "curve.smooth"} {
		with := func(strength string) geometry.Geometry {
			return graphtest.Geometry(t, awkwardInputs+`"out": {"type": "`+kind+`", "geometry": "mixed", "iterations": 100, "strength": `+strength+"}")
		}
		if !reflect.DeepEqual(measure.Sound(t, with("10")), with("1")) || !reflect.DeepEqual(with("-1"), with("0")) {
			t.Errorf("%s goes beyond a strength of 0 or 1", kind)
		}
	}
}

func TestCapsOfVeryManySides(t *testing.T) {
	g := graphtest.Geometry(t, `"line": {"type": "curve.line"}, "out": {"type": "geometry.sweep", "geometry": "line", "radius": 1, "sides": 100000, "caps": true}`)
	measure.Near(t, "area", measure.Area(g), 4*math.Pi, 1e-3)
}

func TestModellingIgnoresTheCoreCount(t *testing.T) {
	chain := graphtest.Nodes(`"ball": {"type": "mesh.sphere"}, "broken": {"type": "mesh.fracture", "geometry": "ball", "count": 30, "gap": 0.2},
		"melted": {"type": "sdf.mesh", "distance": "sdMesh(@P, broken) - 0.02", "resolution": 24}, "eased": {"type": "mesh.smooth", "geometry": "melted"},
		"cloud": {"type": "points.inVolume", "geometry": "eased", "count": 3000},
		"out": {"type": "points.project", "geometry": "cloud", "target": "eased", "attributes": "N"}`)
	on := func(cores int) geometry.Geometry {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		engine, err := procgen.New(procgen.Options{Backend: procgen.CPU})
		graphtest.Must(t, err)
		return graphtest.Case{Graph: chain, Engine: engine}.Outputs(t)["out"].Geometry
	}
	if one := on(1); one.Count != 3000 || !reflect.DeepEqual(one, on(5)) {
		t.Error("one core and five give different points")
	}
}
