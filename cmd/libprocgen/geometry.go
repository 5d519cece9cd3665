package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/procgen/procgen/geometry"
)

// A sharedGeometry is a mesh that has been copied once for many generators.
type sharedGeometry struct{ geometry.Geometry }

func (*sharedGeometry) kind() string { return "a geometry" }
func (*sharedGeometry) close()       {}

//export procgen_geometry_new
func procgen_geometry_new(handle C.procgen_engine, mesh *C.const_mesh, out *C.procgen_geometry) C.procgen_status {
	return with(handle, func(e *engineObject) error {
		if out == nil {
			return errNull
		}
		if *out = 0; mesh == nil {
			return errNull
		}
		copied, err := geometryOf(mesh)
		if err == nil {
			err = copied.Validate()
		}
		if err == nil {
			*out = register(&sharedGeometry{copied}, e)
		}
		return err
	})
}

//export procgen_geometry_free
func procgen_geometry_free(handle C.procgen_geometry) C.procgen_status {
	return call(func() error { return free[*sharedGeometry](handle) })
}

//export procgen_generator_use_geometry
func procgen_generator_use_geometry(handle C.procgen_generator, input *C.const_char, shared C.procgen_geometry) C.procgen_status {
	return call(func() error {
		if input == nil {
			return errNull
		}
		mesh, err := peek[*sharedGeometry](shared)
		if err != nil {
			return err
		}
		return use(handle, func(g *generator) error { return g.Set(C.GoString(input), mesh.Geometry) })
	})
}

//export procgen_generator_set_geometry
func procgen_generator_set_geometry(handle C.procgen_generator, input *C.const_char, mesh *C.const_mesh) C.procgen_status {
	return with(handle, func(g *generator) error {
		if input == nil || mesh == nil {
			return errNull
		}
		copied, err := geometryOf(mesh)
		if err != nil {
			return err
		}
		return g.Set(C.GoString(input), copied)
	})
}

// copyOf copies a C array as Go values of the same layout. It returns false for a null array that should hold something.
func copyOf[Out, In any](first *In, count C.size_t) ([]Out, bool) {
	if first == nil || count == 0 {
		return nil, count == 0
	}
	return slices.Clone(unsafe.Slice((*Out)(unsafe.Pointer(first)), count)), true
}

func geometryOf(mesh *C.const_mesh) (geometry.Geometry, error) {
	g := geometry.Geometry{Count: int(mesh.point_count)}
	if max(mesh.point_count, mesh.triangle_count, mesh.attribute_count, mesh.curve_count) > math.MaxInt32 {
		return g, fmt.Errorf("%w: one of the mesh's counts is over %d", errArgument, math.MaxInt32)
	}
	attributes, haveAttributes := copyOf[C.procgen_attribute](mesh.attributes, mesh.attribute_count)
	curves, haveCurves := copyOf[C.procgen_curve](mesh.curves, mesh.curve_count)
	triangles, haveTriangles := copyOf[uint32](mesh.triangles, 3*mesh.triangle_count)
	if !haveAttributes || !haveCurves || !haveTriangles {
		return g, errNull
	}
	g.Triangles = triangles
	for _, c := range curves {
		g.Curves = append(g.Curves, geometry.Curve{Start: int32(c.start), Count: int32(c.count), Closed: c.closed != 0})
	}
	for _, a := range attributes {
		name := C.GoString(a.name)
		if a.width < 1 || a.width > 4 || a.ints != nil && a.width != 1 {
			return g, fmt.Errorf("%w: the attribute %q must have 1 to 4 floats a point, or 1 integer", errArgument, name)
		}
		column, ok := geometry.Column{Type: geometry.Int}, false
		if a.ints != nil {
			column.Ints, ok = copyOf[int32](a.ints, mesh.point_count)
		} else {
			column.Type = [...]geometry.Type{1: geometry.Float, geometry.Vec2, geometry.Vec3, geometry.Vec4}[a.width]
			column.Floats, ok = copyOf[float32](a.floats, mesh.point_count*C.size_t(a.width))
		}
		if !ok || a.name == nil {
			return g, errNull
		}
		g = g.With(name, column)
	}
	if _, placed := g.Stored("P"); !placed && g.Count > 0 {
		return g, fmt.Errorf("%w: the mesh has no attribute \"P\"", errArgument)
	}
	return g, nil
}
