package table

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/gpu"
)

// Fingerprint hashes a mesh's points and topology. A prototype's hash therefore stays the same while its instances move, and is
// the same in every generator.
func Fingerprint(g geometry.Geometry) uint64 {
	hash := sha256.New()
	hash.Write(digest.Builder{}.Uint(uint64(g.Count)).Uint(uint64(len(g.Triangles))).Uint(uint64(len(g.Curves))))
	hash.Write(gpu.Bytes(g.Triangles))
	for _, curve := range g.Curves {
		hash.Write(digest.Builder{}.Uint(uint64(curve.Start)).Uint(uint64(curve.Count)).Text(strconv.FormatBool(curve.Closed)))
	}
	hash.Write(digest.Builder{}.Uint(uint64(len(g.Faces))).Uint(uint64(len(g.Vertices))).Uint(uint64(len(g.Attributes))))
	hash.Write(gpu.Bytes(g.Faces))
	hash.Write(gpu.Bytes(g.Vertices))
	for _, a := range slices.Concat(g.Attributes, g.FaceAttributes) {
		hash.Write(digest.Builder{byte(a.Type)}.Text(a.Name))
		hash.Write(gpu.Bytes(a.Floats))
		hash.Write(gpu.Bytes(a.Ints))
	}
	return binary.LittleEndian.Uint64(hash.Sum(nil))
}
