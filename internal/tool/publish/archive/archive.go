// Package archive is the file that holds a published graph: a zip of the files that the graph can read, and how to play it.
package archive

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/vec"
)

const (
	manifestName = "published.json"
	version      = 1
)

// A Manifest says how to play an archive.
type Manifest struct {
	Version int    `json:"version"`
	Graph   string `json:"graph"` // its path in the first folder

	// Folders has a made-up absolute path for the package, and one for each folder of --path. They lie as the real ones do
	// relative to each other. The files of folder N are stored under "N/".
	Folders []string `json:"folders"`

	Seed   int32             `json:"seed,omitempty"`
	Inputs map[string]string `json:"inputs,omitempty"` // as --set gives them
	Bounds *vec.Box          `json:"bounds,omitempty"` // what the camera frames, if the graph has no view
}

// Path returns where a file of one of the folders is stored.
func Path(folder int, name string) string { return strconv.Itoa(folder) + "/" + name }

// Write returns an archive of the files, which are keyed by Path. Equal content gives equal bytes.
func Write(m Manifest, files map[string][]byte) (_ []byte, err error) {
	m.Version, files = version, maps.Clone(files)
	if files[manifestName], err = json.Marshal(m); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return data.Bytes(), err
}

// Open returns an archive's manifest and its graph.
func Open(data []byte) (m Manifest, graph *assets.File, _ error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	var text []byte
	if err == nil {
		text, err = fs.ReadFile(archive, manifestName)
	}
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	switch {
	case err != nil:
		return m, nil, fmt.Errorf("this is not an archive that procgen publish wrote: %w", err)
	case m.Version != version || len(m.Folders) == 0:
		return m, nil, fmt.Errorf("the archive has version %d, but this procgen reads version %d", m.Version, version)
	}
	roots := make([]assets.Root, len(m.Folders))
	for i, dir := range m.Folders {
		files, _ := fs.Sub(archive, strconv.Itoa(i)) // fails only for an invalid path
		roots[i] = assets.Root{FS: files, Dir: dir}
	}
	graph, err = assets.New(roots...).Open(m.Graph)
	return m, graph, err
}
