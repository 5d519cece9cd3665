package vfx

import (
	"encoding/binary"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/procgen/procgen/internal/assets"
)

// WithCompanions returns a file and those that it names: a glTF's buffers and pictures, an OBJ's materials and theirs.
// One that cannot be found is left for the mesh's reader to report.
func WithCompanions(file *assets.File) []*assets.File {
	all := []*assets.File{file}
	for i := 0; i < len(all); i++ {
		for _, name := range namedBy(all[i]) {
			if found, err := all[i].Find(name); err == nil && !slices.Contains(all, found) {
				all = append(all, found)
			}
		}
	}
	return all
}

var wavefrontLink = regexp.MustCompile(`(?mi)^[ \t]*(?:mtllib|map_\w+|bump|norm)[ \t]+(.+)`)

func namedBy(file *assets.File) (names []string) {
	const glbHeader = 20 // bytes before the JSON chunk, of which the fourth word is its length
	switch strings.ToLower(path.Ext(file.Path())) {
	case ".gltf":
		return gltfLinks(file.Source().Text)
	case ".glb":
		if len(file.Data) > glbHeader {
			chunk := file.Data[glbHeader:]
			return gltfLinks(string(chunk[:min(uint64(binary.LittleEndian.Uint32(file.Data[12:])), uint64(len(chunk)))]))
		}
	case ".obj", ".mtl":
		// A line may hold options, several names, or one name with spaces in it.
		for _, link := range wavefrontLink.FindAllStringSubmatch(file.Source().Text, -1) {
			names = append(append(names, strings.TrimSpace(link[1])), strings.Fields(link[1])...)
		}
	}
	return names
}

func gltfLinks(document string) (names []string) {
	for _, uri := range slices.Concat(gjson.Get(document, "buffers.#.uri").Array(), gjson.Get(document, "images.#.uri").Array()) {
		if name, err := url.PathUnescape(uri.Str); err == nil && !strings.HasPrefix(name, "data:") {
			names = append(names, name)
		}
	}
	return names
}
