package looks

import (
	"context"
	"errors"
	"math"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Surface holds the ports of particles.surface.
type Surface struct {
	Geometry  geometry.Geometry  `port:"geometry,required,live" doc:"Takes the points, such as those of sim.liquid."`
	Spacing   float32            `port:"spacing" default:"0.05" range:"0.0001.." slider:"0.01..0.2" doc:"Gives the distance between the points, in metres, as on sim.liquid. It is also the size of the surface's polygons."`
	Center    vec.Vec3           `port:"center" default:"[0, 2, 0]" doc:"Sets the centre of the box to mesh, as on sim.liquid."`
	Size      vec.Vec3           `port:"size" default:"[4, 4, 4]" range:"0.0001.." slider:"0..10" doc:"Sets the size of that box. The surface is clipped and capped at its sides."`
	Smoothing int                `port:"smoothing" default:"1" range:"1..8" doc:"Sets how many times the points' density is blurred. More gives a calmer surface, and loses thin sheets."`
	Threshold float32            `port:"threshold" default:"0.3" range:"0.01..0.9" doc:"Sets the density at the surface, where 1 is solid liquid. 0.5 keeps the volume, and less keeps thin sheets and drops."`
	Foam      field.Float        `port:"foam,stepped" doc:"Gives each point's foam, from 0 to 1. The default is @foam, if the points have it. The mesh gets it as @data0.x."`
	Color     vec.Color          `port:"color" default:"[0.3, 0.72, 0.75, 1]" doc:"Sets the colour that white light has after one metre of the liquid."`
	Murk      vec.Color          `port:"murk" default:"[0.01, 0.06, 0.08, 1]" doc:"Sets the colour that deep liquid scatters back. Milk is white."`
	Roughness float32            `port:"roughness" default:"0.1" range:"0..1" doc:"Blurs the reflections."`
	Material  *material.Material `port:"material" doc:"Takes a material in place of the built-in one. Its shader must include @builtin::shaderModules.surface and call surface_vertex."`
}

// A lattice is the cells of a surface's box, each of one spacing. It is Job in surface.wgsl.
type lattice struct {
	Low       vec.Vec3
	Cell      float32
	Size      vec.Vec3
	Threshold float32
	Cells     [3]int32
	Axis      uint32 // of the blur
	// The rest is for the GPU.
	First, CountAt, Read, Write, Limit uint32
	_                                  [3]uint32
}

func (l *lattice) count() int { return int(l.Cells[0]) * int(l.Cells[1]) * int(l.Cells[2]) }

// A surfacer is the state of particles.surface. Points on the GPU become one instanced quad for each polygon, there.
// Its snapshot, and the surface of points on the CPU, is a mesh.
type surfacer struct {
	ticker
	budget    table.Limit
	lattice   lattice
	smoothing int
	points    *stream.Stream
	quads     *surfaceQuads // nil on the CPU
	stamp     uint64        // changes with the points
}

// NewSurface returns the state of one particles.surface.
func NewSurface() operator.State[Surface, Drawable] { return &surfacer{} }

func (s *surfacer) Update(r *operator.Run, in Surface) (_ Drawable, err error) {
	foam := field.Field(in.Foam)
	if !field.Given(foam) {
		if foam = field.Const(0.0); stream.TypesOf(in.Geometry)["foam"] == expr.Float {
			foam = field.Attr("foam")
		}
	}
	l, cells := lattice{Low: in.Center.Sub(in.Size.Scale(0.5)), Cell: in.Spacing, Size: in.Size, Threshold: in.Threshold}, 1.0
	for axis, size := range in.Size {
		n := max(math.Ceil(float64(size/in.Spacing)-0.01), 1)
		l.Cells[axis], cells = int32(min(n, 1<<30)), cells*(n+1)
	}
	if bytes := cells * surfaceCellBytes; bytes > float64(r.Env.Memory) || cells > 1<<26 {
		return Drawable{}, r.Locate("size").Errorf("a box of %v m has %.3g cells at a spacing of %v m, which are too many", in.Size, cells, in.Spacing).
			Hintf("make the box smaller, or the spacing larger")
	}
	if s.points, err = s.follow(r, &in.Geometry, Attributes{{"data0", field.Call("vec4", foam)}}); err != nil {
		return Drawable{}, err
	}
	s.budget, s.lattice, s.smoothing, s.stamp = table.Limit(r.Env.Memory), l, in.Smoothing, nextVersion()
	if device := s.points.Schema().Device; s.quads == nil || s.quads.owner.Device != device || s.quads.cells != l.Cells {
		if s.Close(); device != nil {
			s.quads = newSurfaceQuads(device, l.Cells)
		}
	}
	if s.quads != nil {
		if err := s.quads.follow(s.points); err != nil {
			return Drawable{}, err
		}
	}
	if in.Material == nil {
		var p properties
		p.floats("color", in.Color[:]...)
		p.floats("murk", in.Murk[:]...)
		p.floats("roughness", in.Roughness)
		in.Material, err = shading.Build(r, shading.Spec{Shader: operator.File{Name: "@builtin::liquid"}, Properties: p,
			Blend: material.Alpha, DepthWrite: new(true), DepthSort: new(false), Default: true}) // Unlike an opaque surface, it casts no shadow.
	}
	out := &surface{sealed: sealed{r.Locate(""), "a liquid's polygons are made as they are drawn", "put geometry.realize after this node, to get a mesh"}, state: s, quad: strip(1)}
	return Drawable{geometry.Geometry{Live: out, Materials: []*material.Material{in.Material}}}, err
}

func (s *surfacer) Step(context.Context, *operator.Moment) error { return s.Restore(nil) }
func (s *surfacer) Save(context.Context) (any, error)            { return nil, nil }

func (s *surfacer) Restore(any) error {
	s.stamp = nextVersion()
	return nil
}

func (s *surfacer) Close() {
	if s.quads != nil {
		s.quads.release()
		s.quads = nil
	}
}

// surface is the output of particles.surface. It does no work until it is drawn or read.
type surface struct {
	sealed
	state *surfacer
	quad  geometry.Geometry
	list  frame.Instances
	lists [1]*frame.Instances
}

func (f *surface) Instances(ctx context.Context, _ int) ([]*frame.Instances, error) {
	s := f.state
	if s.quads == nil {
		return nil, errors.New("a surface on the CPU is drawn as a mesh")
	}
	if f.list.Version != s.stamp {
		if err := s.quads.build(ctx, s.lattice, s.smoothing); err != nil {
			return nil, err
		}
		const none = frame.Absent
		f.list = frame.Instances{Version: s.stamp, Count: s.quads.list.most, Device: s.quads,
			Layout: frame.Layout{Stride: quadWords, Orient: none, Scale: none, Color: none, Data: [4]int{0, 4, 8, 12}}}
	}
	f.lists[0] = &f.list
	return f.lists[:], nil
}

func (f *surface) Snapshot(ctx context.Context) (geometry.Geometry, error) {
	points, err := f.state.points.Snapshot(ctx)
	if err != nil {
		return geometry.Geometry{}, err
	}
	return meshSurface(f.state.budget, f.state.lattice, f.state.smoothing, points)
}

func (f *surface) Info() operator.StreamInfo {
	if f.state.quads == nil {
		return operator.StreamInfo{Topology: true, Normals: true}
	}
	return operator.StreamInfo{OnGPU: true, Mesh: &f.quad}
}

func (f *surface) Types() map[string]expr.Type {
	return map[string]expr.Type{"P": expr.Vec3, "N": expr.Vec3, "data0": expr.Vec4}
}
