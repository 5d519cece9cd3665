package nodes_test

import (
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/tool/reference"
)

func TestEveryBuiltInTypeHasKeywords(t *testing.T) {
	for _, declared := range operator.Builtin() {
		if declared.Function == nil && len(declared.Keywords) == 0 {
			t.Errorf("%s has no keywords; give them to add", declared.Name)
		}
	}
}

func TestSearchPutsTheExpectedTypeFirst(t *testing.T) {
	all := reference.Describe(operator.Builtin())
	for query, want := range map[string][]string{
		"noise":                      {"mesh.displace", "particles.turbulence", "attribute.set"},
		"terrain":                    {"mesh.displace", "mesh.erode", "mesh.grid"},
		"plane":                      {"mesh.grid", "mesh.quad"},
		"random":                     {"points.scatter", "attribute.set", "points.inVolume"},
		"rotate":                     {"geometry.transform"},
		"texture":                    {"attribute.image", "material", "image.bake", "particles.sprites"},
		"copy to points":             {"geometry.instance"},
		"copytopoints":               {"geometry.instance"},
		"Distribute Points on Faces": {"points.scatter"},
		"PolyReduce":                 {"mesh.decimate"},
		"cubes":                      {"mesh.box"},
		"sphere":                     {"mesh.sphere", "mesh.icosphere"},
		"for each":                   {"flow.forEach"},
		"smooth curve":               {"curve.smooth"},
		"extru":                      {"mesh.extrude"},
	} {
		var got []string
		for _, n := range reference.Search(all, query) {
			got = append(got, n.Type)
		}
		if len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("%q finds %v, want %v first", query, got, want)
		}
	}
	for _, query := range []string{"xylophone", "box xylophone", "*"} {
		if found := reference.Search(all, query); len(found) > 0 {
			t.Errorf("%q finds %s", query, found[0].Type)
		}
	}
}
