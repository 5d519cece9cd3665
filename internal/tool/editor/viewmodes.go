package editor

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

//go:embed viewmodes.wgsl
var viewModesWGSL string

var viewModes = []string{"", "wireframe", "normals", "uv", "attribute"}

// wireframeChunk is how many triangles go in one draw of a wireframe. It keeps their corners within WebGPU's limit on a buffer.
const wireframeChunk = 1 << 18

// A memo keeps what was made for one image until the next.
type memo[K comparable, V any] struct{ last, now map[K]V }

func (m *memo[K, V]) turn() { m.last, m.now = m.now, map[K]V{} }

func (m *memo[K, V]) get(key K, build func() (V, error)) (_ V, err error) {
	value, found := m.now[key]
	if !found {
		if value, found = m.last[key]; !found {
			value, err = build()
		}
	}
	if err == nil {
		m.now[key] = value
	}
	return value, err
}

// A restyler redraws frames in a view mode.
type restyler struct {
	budget     table.Budget
	shaders    memo[uint64, *material.Shader]
	wireframes memo[uint64, []*frame.Mesh]
	colored    memo[digest.Key, colored]
}

// restyle returns a copy of a player's frame whose materials show a view mode. They keep their vertex functions.
func (r *restyler) restyle(ctx context.Context, of *player, f *frame.Frame, w viewport) (_ *frame.Frame, l *legend, err error) {
	r.budget = table.Limit(of.in.Env().Memory)
	r.shaders.turn()
	r.wireframes.turn()
	r.colored.turn()
	if w.Mode == "" {
		return f, nil, nil
	}
	styled, draws := *f, f.Draws
	if w.Mode == "attribute" {
		c, err := r.colorOutputs(ctx, of.in, w.Attribute)
		if err != nil {
			return nil, nil, err
		}
		draws, l = c.draws, &c.legend
	}
	styled.Draws = nil
	for _, draw := range draws {
		if draw.Material != nil && draw.Material.Blend == material.Distortion {
			continue
		}
		mode, meshes := w.Mode, []*frame.Mesh{draw.Mesh}
		if mode == "wireframe" && len(draw.Mesh.Geometry.Triangles) > 0 {
			if meshes, err = r.wireframe(ctx, draw.Mesh); err != nil {
				return nil, nil, err
			}
			if draw.Instances != nil {
				draw.Instances = new(*draw.Instances)
				draw.Instances.Layout.Color = frame.Absent
			}
		} else if mode == "wireframe" {
			mode = "attribute" // Curves and points keep their own colour.
		}
		if draw.Material, err = r.material(draw.Material, mode); err != nil {
			return nil, nil, err
		}
		draw.CastShadows = false
		for _, draw.Mesh = range meshes {
			styled.Draws = append(styled.Draws, draw)
		}
	}
	return &styled, l, nil
}

func (r *restyler) material(own *material.Material, mode string) (*material.Material, error) {
	own = cmp.Or(own, &material.Material{Shader: &material.Shader{}})
	restyled := func(version uint64) uint64 { return digest.Builder{}.Uint(version).Text(mode).Sum().Uint64() }
	shader, err := r.shaders.get(restyled(own.Shader.Version), func() (*material.Shader, error) {
		module, err := ast.Parse(own.Shader.Code)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", own.Shader.Name, err)
		}
		s := *own.Shader
		s.Version, s.Code = restyled(s.Version), module.Apply(module.Removals(func(d *ast.Decl) bool { return d.Name == "fragment" }))
		s.Code += fmt.Sprintf("\n%sfn fragment(f: Fragment) -> vec4f { return procgen_view_%s(f); }\n", viewModesWGSL, mode)
		return &s, nil
	})
	return &material.Material{Name: own.Name, Version: restyled(own.Version), Shader: shader, Values: own.Values,
		Blend: material.Opaque, Cull: material.CullNone, DepthWrite: true}, err
}

// wireframe returns a mesh's triangles with no shared points, and with the colours that viewmodes.wgsl draws edges from.
func (r *restyler) wireframe(ctx context.Context, mesh *frame.Mesh) ([]*frame.Mesh, error) {
	if mesh.Device != nil { // Its points move on the GPU.
		g, err := mesh.Read(ctx)
		if err != nil {
			return nil, err
		}
		mesh = &frame.Mesh{Version: table.Fingerprint(g), Geometry: g, Bounds: g.Bounds()}
	}
	return r.wireframes.get(mesh.Version, func() (meshes []*frame.Mesh, _ error) {
		g := mesh.Geometry.Fitted()
		if err := r.budget.Reserve(float64(len(g.Triangles)) * float64(table.PointBytes(g.Attributes)+32)); err != nil {
			return nil, err
		}
		colors := edgeColors(g)
		for start := 0; start < len(g.Triangles); start += 3 * wireframeChunk {
			end := min(start+3*wireframeChunk, len(g.Triangles))
			corners := unshared(g, g.Triangles[start:end]).With("color", geometry.ColumnOf(colors[start:end]))
			version := digest.Builder{}.Uint(mesh.Version).Uint(uint64(start)).Sum().Uint64()
			meshes = append(meshes, &frame.Mesh{Version: version, Geometry: corners, Bounds: mesh.Bounds})
		}
		return meshes, nil
	})
}

// edgeColors returns the barycentric coordinates of each corner, except that a coordinate stays 1 if the side opposite its
// corner only cuts a polygon into triangles.
func edgeColors(g geometry.Geometry) []vec.Vec4 {
	colors, vertex := make([]vec.Vec4, len(g.Triangles)), table.Vertices(g)
	polygons := topology.PolygonsOf(g, vertex)
	edges, loops := map[[2]int32]bool{}, [][]uint32{}
	face := int32(-1)
	for first := 0; first < len(colors); first += 3 {
		if next := table.FaceOf(g.Faces, first/3); g.Faces != nil && next != face {
			clear(edges)
			face, loops = next, polygons.AppendLoops(loops[:0], int(next))
			for _, loop := range loops {
				for i, point := range loop {
					edges[[2]int32{vertex[point], vertex[loop[(i+1)%len(loop)]]}] = true
				}
			}
		}
		for k := range 3 {
			a, b := first+(k+1)%3, first+(k+2)%3
			if colors[first+k][k], colors[first+k][3] = 1, 1; g.Faces != nil && !edges[[2]int32{vertex[g.Triangles[a]], vertex[g.Triangles[b]]}] {
				colors[a][k], colors[b][k] = 1, 1
			}
		}
	}
	return colors
}

// unshared returns triangles with a point of their own at each corner.
func unshared(g geometry.Geometry, triangles []uint32) geometry.Geometry {
	rows, numbers := make([]int32, len(triangles)), slices.Clone(triangles)
	for i, point := range triangles {
		rows[i], numbers[i] = int32(point), uint32(i)
	}
	corners := table.Gather(geometry.Geometry{Count: g.Count, Attributes: g.Attributes}, rows)
	corners.Triangles = numbers
	return corners
}
