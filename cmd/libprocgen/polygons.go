package main

// #include "bridge.h"
import "C"

import (
	"fmt"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

//export procgen_generator_polygons
func procgen_generator_polygons(handle C.procgen_generator, draw C.size_t, out **C.const_polygons) C.procgen_status {
	return with(handle, func(g *generator) error {
		if out == nil {
			return errNull
		}
		if give(out, nil); draw >= C.size_t(len(g.loan.meshes)) {
			return fmt.Errorf("%w: there is no draw %d, since the latest frame has %d", errArgument, draw, len(g.loan.meshes))
		}
		mesh := g.loan.meshes[draw]
		vertex := table.Vertices(mesh)
		mesh, faces, err := topology.Outlines(table.Limit(1<<62), mesh, vertex)
		if err != nil {
			return err
		}
		l := &lender{loan: &g.loan}
		polygons := C.procgen_polygons{face_count: C.size_t(faces.Len()), starts: lend[C.int32_t](l.loan, faces.Loops),
			corners: lend[C.uint32_t](l.loan, faces.Points), vertices: lend[C.int32_t](l.loan, vertex)}
		polygons.attributes, polygons.attribute_count = l.attributes(mesh.FaceAttributes)
		give(out, lendOne(l.loan, polygons))
		return nil
	})
}
