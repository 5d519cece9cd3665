package table

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
)

// Merge is Concat, with ids that are distinct and depend only on a point's own id and on which input it came from.
func Merge(b Budget, inputs []geometry.Geometry) (geometry.Geometry, error) {
	if len(inputs) == 1 {
		return inputs[0], nil
	}
	out, err := Concat(b, inputs)
	if err == nil {
		err = b.Reserve(4 * float64(out.Count))
	}
	if err != nil || out.Count == 0 {
		return out, err
	}
	return out.With("id", geometry.Column{Type: geometry.Int, Ints: mergedIDs(inputs, out.Count)}), nil
}

// Concat returns the inputs one after another, with all of their attributes. Ids start afresh.
func Concat(b Budget, inputs []geometry.Geometry) (geometry.Geometry, error) {
	var size Size
	var prototypes float64
	columns, starts := make([]geometry.Geometry, len(inputs)), make([]int, len(inputs)+1)
	for k, g := range inputs {
		columns[k], starts[k+1] = Only(g, "id", geometry.PrototypeIndex, geometry.MaterialIndex), starts[k]+g.Count
		size.Points += float64(g.Count)
		size.Triangles += float64(len(g.Triangles) / 3)
		size.Curves += float64(len(g.Curves))
		prototypes += float64(len(g.Prototypes))
	}
	schema, err := Schema(columns...)
	if err == nil {
		size.PointBytes = PointBytes(schema)
		err = size.Reserve(b)
	}
	if err == nil {
		err = b.Reserve(prototypes * float64(unsafe.Sizeof(geometry.Geometry{})))
	}
	if err != nil {
		return geometry.Geometry{}, err
	}
	out := geometry.Geometry{Count: int(size.Points), Attributes: schema}
	parallel.For(1+len(schema), GrainFor(1, out.Count), func(start, end int) {
		for k := start; k < end; k++ {
			if k == 0 {
				out.Triangles, out.Curves = concatTopology(inputs, starts, size)
			} else {
				schema[k-1].Column = concatColumn(inputs, starts, schema[k-1])
			}
		}
	})
	if out, err = concatFaces(b, out, inputs); err != nil {
		return geometry.Geometry{}, err
	}
	return concatMaterials(concatPrototypes(out, inputs), inputs), nil
}

func concatTopology(inputs []geometry.Geometry, starts []int, size Size) ([]uint32, []geometry.Curve) {
	triangles, curves := make([]uint32, 0, 3*int(size.Triangles)), make([]geometry.Curve, 0, int(size.Curves))
	for k, g := range inputs {
		for _, point := range g.Triangles {
			triangles = append(triangles, point+uint32(starts[k]))
		}
		for _, c := range g.Curves {
			c.Start += int32(starts[k])
			curves = append(curves, c)
		}
	}
	return triangles, curves
}

func concatColumn(inputs []geometry.Geometry, starts []int, a geometry.Attribute) geometry.Column {
	out, curves := geometry.NewColumn(a.Type, starts[len(inputs)]), 0
	for k, g := range inputs {
		if _, stored := g.Stored(a.Name); stored || a.Name != "curve" {
			Copy(out, starts[k], As(g, a))
		} else {
			for i, c := range g.Curves {
				fill(out.Ints[starts[k]+int(c.Start):][:c.Count], int32(curves+i))
			}
		}
		curves += len(g.Curves)
	}
	return out
}

func concatPrototypes(out geometry.Geometry, inputs []geometry.Geometry) geometry.Geometry {
	if !slices.ContainsFunc(inputs, func(g geometry.Geometry) bool { return len(g.Prototypes) > 0 }) {
		return out
	}
	indices := make([]int32, 0, out.Count)
	for _, g := range inputs {
		own, _ := g.Stored(geometry.PrototypeIndex)
		for i := range g.Count {
			k := Index(own.Ints, i, len(g.Prototypes))
			if k >= 0 {
				k += int32(len(out.Prototypes))
			}
			indices = append(indices, k)
		}
		out.Prototypes = append(out.Prototypes, g.Prototypes...)
	}
	return WithIndices(out, geometry.PrototypeIndex, indices)
}

func concatMaterials(out geometry.Geometry, inputs []geometry.Geometry) geometry.Geometry {
	if !slices.ContainsFunc(inputs, func(g geometry.Geometry) bool { return len(g.Materials) > 0 }) {
		return out
	}
	var palette Palette
	indices := make([]int32, 0, out.Count)
	for _, g := range inputs {
		indices = append(indices, palette.Add(g)...)
	}
	out.Materials = palette.Materials
	// An output's material belongs to the inputs that have none. It must not pass to a look while those are empty.
	if slices.ContainsFunc(inputs, func(g geometry.Geometry) bool { return g.Count == 0 && len(g.Materials) == 0 }) {
		for i, m := range out.Materials {
			if m.Default {
				out.Materials[i] = new(*m)
				out.Materials[i].Default = false
			}
		}
	}
	return WithIndices(out, geometry.MaterialIndex, indices)
}

// hashedIDs is the least id that comes from a hash. There are as many hashed ids as plain ones.
const hashedIDs = 1 << 30

// mergedIDs deals the ids out: id·len(inputs) + input. No rule of that kind can last through a long chain of merges in
// 32 bits, so a result of hashedIDs or more is hashed into the upper range instead. Only when two hashes meet, one time
// in 2³⁰ for a pair, does a point's id depend on another point: the later one hashes again.
func mergedIDs(inputs []geometry.Geometry, count int) []int32 {
	ids, hashed := make([]int32, 0, count), 0
	for k, g := range inputs {
		own, _ := g.Lookup("id")
		for _, id := range own.Ints {
			if dealt := int64(id)*int64(len(inputs)) + int64(k); dealt >= 0 && dealt < hashedIDs {
				ids = append(ids, int32(dealt))
				continue
			}
			ids, hashed = append(ids, shuffled(id, uint32(k))), hashed+1
		}
	}
	if hashed == 0 {
		return ids
	}
	taken := make([]int32, 2<<bits.Len(uint(hashed))) // open addressing; 0 is free
	claim := func(id int32) bool {
		for slot := int(noise.Hash(uint32(id))); ; slot++ {
			if at := &taken[slot&(len(taken)-1)]; *at == 0 {
				*at = id
				return true
			} else if *at == id {
				return false
			}
		}
	}
	for i := range ids {
		for try := uint32(0); ids[i] >= hashedIDs && !claim(ids[i]); try++ {
			// The index enters only after a few tries, which an input that repeats its ids uses up.
			ids[i] = shuffled(ids[i], noise.Hash2(^try, uint32(i)*min(try/4, 1)))
		}
	}
	return ids
}

// shuffled returns a hashed id. Under one key it permutes the low 30 bits, so ids that are already hashed never meet.
func shuffled(id int32, key uint32) int32 {
	const mask = hashedIDs - 1
	x := uint32(id) ^ noise.Hash2(key, 1+uint32(id)>>30)
	for _, odd := range [...]uint32{0x9e3779b1, 0x85ebca6b} {
		x = x * odd & mask
		x ^= x >> 15
	}
	return int32(x) | hashedIDs
}
