package fracture

import (
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/boolean"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

func broken(t testing.TB, g geometry.Geometry, sites []vec.Vec3, count int) []geometry.Geometry {
	t.Helper()
	body, err := NewBody(measure.Budget, g)
	if err == nil && sites == nil {
		sites, err = body.Sites(measure.Budget, count, 7)
	}
	if err != nil {
		t.Fatal(err)
	}
	pieces, _, err := body.Break(table.Limit(1<<40), sites, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pieces
}

func TestConcaveAndHollowBodiesBreakIntoConnectedPieces(t *testing.T) {
	must := measure.Must(t)
	outer, _ := boolean.New(measure.Budget, meshes.Box(vec.Vec3{2, 2, 2}))
	inner, _ := boolean.New(measure.Budget, must(meshes.Icosphere(measure.Budget, 0.9, 2)))
	for _, g := range []geometry.Geometry{must(meshes.Torus(measure.Budget, 1, 0.2, 24, 12)), must(boolean.Combine(measure.Budget, boolean.Difference, outer, inner))} {
		for _, count := range []int{2, 9, 60} {
			pieces, volume, outside := broken(t, g, nil, count), 0.0, 0.0
			for _, piece := range pieces {
				volume += measure.Volume(t, measure.Sound(t, piece))
				inner := measure.Column(piece, "inner").Ints
				for k, c := range measure.Corners(piece) {
					outside += float64(measure.AreaVector(c).Length()) * float64(1-inner[piece.Triangles[3*k]])
				}
				if parts := table.Pieces(piece, table.Connected(piece)); len(parts) != 1 {
					t.Fatalf("a piece has %d parts", len(parts))
				}
			}
			if len(pieces) < count {
				t.Fatalf("%d sites gave %d pieces, so some were outside", count, len(pieces))
			}
			measure.Near(t, "volume", volume, measure.Volume(t, g), 1e-4)
			measure.Near(t, "outer area", outside, measure.Area(g), 1e-3)
		}
	}
}

func inPlane(count int) []vec.Vec3 {
	r, sites := rand.New(rand.NewPCG(1, 2)), make([]vec.Vec3, count)
	for i := range sites {
		sites[i] = vec.Vec3{r.Float32() - 0.5, 0, r.Float32() - 0.5}
	}
	return sites
}

func TestSitesInAPlaneFillTheBody(t *testing.T) {
	pieces, volume := broken(t, meshes.Box(vec.Vec3{1, 1, 1}), inPlane(300), 0), 0.0
	for _, piece := range pieces {
		volume += measure.Volume(t, piece)
	}
	measure.Near(t, "pieces", float64(len(pieces)), 300, 0)
	measure.Near(t, "volume", volume, 1, 1e-5)
}

func BenchmarkBreak(b *testing.B) {
	for name, sites := range map[string][]vec.Vec3{"2000 in a box": nil, "2000 in a plane": inPlane(2000), "20000 in a plane": inPlane(20000)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				broken(b, meshes.Box(vec.Vec3{1, 1, 1}), sites, 2000)
			}
		})
	}
}
