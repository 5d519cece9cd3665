package gas

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/dynamics/collider"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// Emit holds the ports of sim.gas's emit.
type Emit struct {
	Density     field.Float `port:"density" default:"10" doc:"Gives the density that is added each second."`
	Temperature field.Float `port:"temperature" default:"5" doc:"Gives the temperature that is added each second."`
	Fuel        field.Float `port:"fuel" default:"0" doc:"Gives the fuel that is added each second."`
	Velocity    field.Vec3  `port:"velocity" default:"\"@v\"" doc:"Gives the velocity that the gas is pushed up to. A mesh's own motion is added to it."`
	Radius      field.Float `port:"radius" default:"0.1" doc:"Gives the radius of the ball that each point fills, in metres. It may be up to 32 cells."`
}

const (
	emitterName = "emitter"
	mostVolumes = 16
	batchPoints = 4096 // in one pass
	pointWords  = 3
	splatLayers = 8 // GAS_LAYERS in react.wgsl
)

type supplyUniforms struct {
	MeshRates, MeshVelocity vec.Vec3
	Covered, Splatted       bool // there are source meshes, and source points
}

// A supply is the sources of a gas.
type supply struct {
	uniforms *supplyUniforms
	emit     Emit
	cells    int
	mesh     collider.Mesh
	points   []geometry.Geometry // live, or with no triangles
	words    []vec.Vec4          // of all the points at this step
	batch    []vec.Vec4
	emitting sim.Buffer[vec.Vec4]

	cover, splat *sim.Kernel
}

// update sorts the sources by kind, and returns the WGSL that samples those that are volumes.
func (s *supply) update(c *sim.Context, spec Spec, u *supplyUniforms) (string, error) {
	s.uniforms, s.emit, s.cells, s.points = u, spec.Emit, spec.Volume.Count(), s.points[:0]
	var volumes []geometry.Volume
	var meshes []geometry.Geometry
	for n, value := range spec.Sources {
		switch source := value.Get().(type) {
		case geometry.Volume:
			if err := checkGrids(c, "sources", source); err != nil {
				return "", err
			}
			volumes = append(volumes, source)
		case geometry.Geometry:
			g, err := c.Download(source)
			if err == nil && g.Live == nil {
				g, err = instances.Realize(c, g)
			}
			if err != nil {
				return "", err
			}
			if len(g.Triangles) > 0 {
				meshes = append(meshes, g)
			} else {
				s.points = append(s.points, g)
			}
		default:
			return "", c.Errorf("sources", "source %d must be a volume, a mesh or points; to emit from a field, put it in a volume.create", n+1)
		}
	}
	if len(volumes) > mostVolumes {
		return "", c.Errorf("sources", "there are %d source volumes, over the limit of %d; add some together with volume.set", len(volumes), mostVolumes)
	}
	u.Covered, u.Splatted = len(meshes) > 0, len(s.points) > 0
	sim.ScratchBuffer[vec.Vec4](c, "covers", onlyIf(u.Covered, s.cells))
	sim.ScratchBuffer[sim.AtomicInt](c, "splats", onlyIf(u.Splatted, 7*s.cells)) // zero between substeps
	s.emitting = sim.ScratchBuffer[vec.Vec4](c, "emitting", onlyIf(u.Splatted, pointWords*batchPoints))
	return declareVolumes(c, volumes), s.updateMeshes(c, meshes)
}

func (s *supply) updateMeshes(c *sim.Context, meshes []geometry.Geometry) error {
	mesh, err := c.Merge(meshes...)
	if err != nil {
		return err
	}
	words, err := s.appendPoints(c, nil, mesh)
	if err != nil {
		return err
	}
	var sums [2][3]float64
	for point := range slices.Chunk(words, pointWords) {
		for k := range 6 {
			sums[k/3][k%3] += float64(point[1+k/3][k%3]) * pointWords / float64(len(words))
		}
	}
	for k := range 3 {
		s.uniforms.MeshRates[k], s.uniforms.MeshVelocity[k] = float32(sums[0][k]), float32(sums[1][k])
	}
	return s.mesh.Update(c, "sources", mesh)
}

// declareVolumes returns gas_volume_supply. The volumes' boxes are in a buffer, so that a source can move without a new kernel.
func declareVolumes(c *sim.Context, volumes []geometry.Volume) string {
	var boxes []vec.Vec4
	var code strings.Builder
	code.WriteString("fn gas_volume_supply(position: vec3f) -> GasSupply {\n    var supply = GasSupply();\n")
	for n, v := range volumes {
		name := fmt.Sprint("source", n)
		c.GPUVolume(name, v)
		boxes = append(boxes, vec.Vec4{v.Origin[0], v.Origin[1], v.Origin[2], v.Cell}, vec.Vec4{float32(v.Cells[0]), float32(v.Cells[1]), float32(v.Cells[2])})
		read := func(grid, absent string) string {
			if _, ok := v.Grid(grid); ok {
				return name + "_" + grid + "(tap.index)"
			}
			return absent
		}
		fmt.Fprintf(&code, `    for (var k = 0u; k < gas_source_taps(%du, position); k++) {
        let tap = gas_source_tap(%[1]du, position, k);
        supply.rates += tap.weight * vec3f(%s, %s, %s);
        supply.velocity += tap.weight * %s;
    }
`, n, read("density", "0.0"), read("temperature", "0.0"), read("fuel", "0.0"), read("v", "vec3f()"))
	}
	sim.ScratchBuffer[vec.Vec4](c, "source_boxes", len(boxes)).Write(boxes)
	return code.String() + "    return supply;\n}\n"
}

func (s *supply) link(kernel func(name string) *sim.Kernel) {
	if s.uniforms.Covered {
		s.cover = kernel("cover")
	}
	if s.uniforms.Splatted {
		s.splat = kernel("splat")
	}
}

// appendPoints evaluates emit at each point, in the form that gas_splat reads. It leaves out points with a value that is not finite.
func (s *supply) appendPoints(c *sim.Context, words []vec.Vec4, g geometry.Geometry) (_ []vec.Vec4, err error) {
	if g.Count == 0 {
		return words, nil
	}
	var columns [5]geometry.Column
	for k, f := range []field.Field{s.emit.Radius, s.emit.Density, s.emit.Temperature, s.emit.Fuel, s.emit.Velocity} {
		if columns[k], err = c.Eval(g, f); err != nil {
			return nil, err
		}
	}
	for i, p := range g.Positions() {
		v := columns[4].Vec3s()[i]
		point := [pointWords]vec.Vec4{{p[0], p[1], p[2], max(columns[0].Floats[i], 0)}, {columns[1].Floats[i], columns[2].Floats[i], columns[3].Floats[i]}, {v[0], v[1], v[2]}}
		if number.Finite(point[0][:]...) && number.Finite(point[1][:]...) && number.Finite(point[2][:]...) {
			words = append(words, point[:]...)
		}
	}
	return words, nil
}

// step brings the meshes and the points up to date. reshaped reports that the gas's box has changed.
func (s *supply) step(c *sim.Context, reshaped bool) (err error) {
	if moved := s.mesh.Step(); s.uniforms.Covered && (moved || reshaped) {
		s.cover.Run(s.cells)
	}
	s.words = s.words[:0]
	for _, g := range s.points {
		if g.Live != nil {
			if g, err = g.Live.Snapshot(c); err != nil {
				return err
			}
		}
		if s.words, err = s.appendPoints(c, s.words, g); err != nil {
			return err
		}
	}
	return nil
}

func (s *supply) splatPoints() {
	for words := range slices.Chunk(s.words, pointWords*batchPoints) {
		s.batch = append(slices.Grow(s.batch[:0], s.emitting.Len()), words...)[:s.emitting.Len()]
		s.emitting.Write(s.batch)
		s.splat.Run(splatLayers * len(words) / pointWords)
	}
}
