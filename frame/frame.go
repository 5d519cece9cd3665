// Package frame describes one moment of a generator, with everything that a renderer needs to draw it.
package frame

import (
	"context"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Frame belongs to its generator, which reuses its memory: it is valid until the generator next changes.
type Frame struct {
	Time      float64  // seconds
	LoopTime  float64  // Time within the loop, which is the time that shaders see
	Transform vec.Mat4 // from the generator's space, which everything here is in, to the world
	Draws     []Draw
	Volumes   []Volume
	Lights    []Light
	Events    []Event
	Values    []Value
	View      *View // nil if the graph has none
	Stage     Stage

	// Tint is the host's tint, which multiplies the colour of every draw, or nil for white. The Lights include it already,
	// and so do the colours of instances whose Layout is Tinted.
	Tint *vec.Color
}

// A Draw is one mesh with one material, drawn once or instanced.
type Draw struct {
	Output      string
	Mesh        *Mesh
	Instances   *Instances         // nil draws the mesh once, with its own data0 to data3
	Material    *material.Material // nil is plain grey PBR
	CastShadows bool
	Layer       int // lower layers are drawn first
}

// A Mesh is geometry with no instances or materials of its own. Without triangles it is shown as its curves,
// and without those as points.
//
// While its vertices are on the GPU, where procgen's renderer draws them in place, Geometry has only Count, Triangles
// and Live, and Bounds is empty. A host that draws meshes itself calls Read.
type Mesh struct {
	Version  uint64 // equal for meshes with equal content
	Geometry geometry.Geometry
	Bounds   vec.Box
	Device   ResidentMesh // nil unless the vertices are on the GPU
}

// ResidentMesh stands for vertices that stay on the GPU.
type ResidentMesh interface {
	// Read waits for the GPU and returns the mesh with its attributes and normals.
	Read(ctx context.Context) (geometry.Geometry, error)
}

// Read returns the mesh with its attributes. If they are on the GPU, it waits for them.
func (m *Mesh) Read(ctx context.Context) (geometry.Geometry, error) {
	if m.Device == nil {
		return m.Geometry, nil
	}
	return m.Device.Read(ctx)
}

// Instances are the transforms and attributes of a mesh's copies, as records of Layout.Stride numbers in id order.
type Instances struct {
	Version uint64    // changes with the content
	Count   int       // exact for Data; an upper bound for Device
	Device  Resident  // nil unless the records are on the GPU
	Data    []float32 // nil while they are
	Layout  Layout
	// Pooled marks the lists of a Pool's generators, which procgen's renderer draws together where they share a mesh and a material.
	Pooled bool

	// Bounds holds every record's position, and MaxScale is the largest magnitude in any record's scale.
	// Neither is known for records on the GPU.
	Bounds   vec.Box
	MaxScale float32
}

// Layout gives the offset of each attribute in an instance's record, in numbers, or Absent.
// An absent Orient is the identity, Scale and Color are ones, and Data is zero.
type Layout struct {
	Stride int
	P      int    // 3 numbers
	Orient int    // 4
	Scale  int    // 3
	Color  int    // 4
	Data   [4]int // 4 each
	Tinted bool   // Color has been multiplied by the frame's Tint
}

// Absent marks an attribute that a Layout leaves out.
const Absent = -1

// Resident refers to instance records that stay on the GPU, where procgen's renderer draws them without a copy.
type Resident interface {
	// Read waits for the GPU and returns the records, for a host that draws them itself.
	Read(ctx context.Context) ([]float32, error)
}

// A Light shines from a point in all directions, fading with the square of the distance.
type Light struct {
	Output   string
	Position vec.Vec3
	Color    vec.Vec3 // linear, times the intensity: a white surface facing it at 1 m shows this colour
	Range    float32  // metres at which it has faded to nothing; 0 is endless
}

// An Event is something that happened since the last frame, for the host to act on.
type Event struct {
	Output string
	Time   float64
	Points geometry.Geometry // one point for each occurrence, with its attributes
}

// A Value is a value output. Value holds a float32, int32, bool, string or one of vec's vectors.
type Value struct {
	Output string
	Value  any
}

// A View is a camera.
type View struct {
	Eye, Target vec.Vec3
	FieldOfView float32 // radians from the bottom of the image to the top; 0 is the renderer's default
	OrthoHeight float32 // if above 0 the camera is orthographic, and sees this many metres from bottom to top
}
