package bake

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/procgen/procgen/internal/base/atomicfile"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/tool/output"
)

// formatVersion is the value of "procgenBake" in manifests and descriptions.
const formatVersion = 1

// A Batch is a group of assets in one folder. Nothing that it writes records when, where or in which shard it was made.
type Batch struct {
	Dir       string // empty, or ending in a separator
	Graph     string // the name of the graph's file
	Extension string // of each asset, with its dot
	Recipe    string // a hash of the flags, and of the files that the first variant reads

	Inputs func() []*assets.File    // see output.NewSet
	Source func(path string) string // returns the present hash of a file in a Description's Sources

	sweep     bool // the manifest lists every asset
	qualified bool // another sweep in the folder has the same asset names, so a description's name includes Extension
}

// A Description is saved beside each asset as NAME.json. It is written last, so it also marks the asset as done.
type Description struct {
	Format int    `json:"procgenBake"`
	Graph  string `json:"graph"`
	Variant
	*Flipbook
	Files   map[string]string `json:"files"`             // with their SHA-256
	Sources map[string]string `json:"sources,omitempty"` // the files that it was made from and Recipe leaves out, with their hashes
	Recipe  string            `json:"recipe"`
}

func (b *Batch) assetName(v Variant) string { return v.Name + b.Extension }

func (b *Batch) descriptionName(v Variant) string {
	if b.qualified || !b.sweep && strings.EqualFold(b.Extension, ".exr") { // The same flipbook is often baked as a PNG too.
		return b.assetName(v) + ".json"
	}
	return v.Name + ".json"
}

// RemoveAbandoned clears up the temporary files that killed runs left in the folder.
func (b *Batch) RemoveAbandoned() { atomicfile.RemoveAbandoned(filepath.Clean(b.Dir)) }

// Make makes an asset, unless it is up to date, and reports whether it did. write drafts the asset at path and its companions,
// and fills in the description's Flipbook and Sources.
func (b *Batch) Make(v Variant, write func(files *output.Set, path string, d *Description) error) (bool, error) {
	d := Description{Format: formatVersion, Graph: b.Graph, Variant: v, Files: map[string]string{}}
	variant, _ := json.Marshal(v) // Strings and a number cannot fail to encode.
	sum := sha256.Sum256(append(variant, b.Recipe...))
	d.Recipe = hex.EncodeToString(sum[:16])

	files := output.NewSet(b.Inputs)
	defer files.Discard()
	asset, description := b.Dir+b.assetName(v), b.Dir+b.descriptionName(v)
	earlier, damaged := b.ownEarlier(files, v)
	if earlier.Recipe == d.Recipe && b.upToDate(earlier) {
		return false, nil
	}
	if damaged && b.sweep {
		files.Own(description)
	}
	if err := b.checkDescription(files, v); err != nil {
		return false, err
	}
	if err := files.Check(asset); err != nil {
		return false, err
	}
	if err := write(files, asset, &d); err != nil {
		return false, err
	}
	for path, draft := range files.Drafts {
		var err error
		if d.Files[filepath.Base(path)], err = hashFile(draft); err != nil {
			return false, err
		}
	}
	if err := b.checkDescription(files, v); err != nil {
		return false, err
	}
	if err := files.Write(description, encode(d)); err != nil {
		return false, err
	}
	if err := files.Commit(); err != nil {
		return false, err
	}
	return true, b.removeStale(files, earlier, d)
}

// checkDescription refuses to replace a file that is not this asset's description.
func (b *Batch) checkDescription(files *output.Set, v Variant) error {
	path := b.Dir + b.descriptionName(v)
	if files.CheckCompanion(path, nil) == nil {
		return nil
	}
	b.ownEarlier(files, v) // Another run may have just finished the same asset.
	return files.CheckCompanion(path, nil)
}

// ownEarlier reads the description that an earlier run wrote for the same asset, and has files own it and what it lists.
// If there is none, it returns the zero Description. damaged reports a file in its place that is not JSON at all.
func (b *Batch) ownEarlier(files *output.Set, v Variant) (earlier Description, damaged bool) {
	path := b.Dir + b.descriptionName(v)
	data, err := readRegular(path)
	if err != nil {
		return Description{}, false
	}
	// A single flipbook's name was chosen by the user, so it may replace the flipbook of another graph.
	if json.Unmarshal(data, &earlier) != nil || earlier.Format == 0 || earlier.Files[b.assetName(v)] == "" || b.sweep && earlier.Graph != b.Graph {
		return Description{}, !json.Valid(data)
	}
	files.Own(path)
	for name := range earlier.Files {
		// An image that has changed counts as damaged, but a graph that has changed is someone's work.
		if !strings.HasSuffix(name, playerSuffix) || b.unchanged(earlier, name) {
			files.Own(b.Dir + filepath.Base(name))
		}
	}
	return earlier, false
}

// unchanged reports whether one of an asset's files is as it was made.
func (b *Batch) unchanged(d Description, name string) bool {
	now, err := hashFile(b.Dir + filepath.Base(name))
	return err == nil && now == d.Files[name]
}

// removeStale removes the passes of an earlier flipbook that its replacement lacks, since they no longer match its frames.
// A file that has been edited, or that the graph reads, stays.
func (b *Batch) removeStale(files *output.Set, earlier, now Description) error {
	for name := range earlier.Files {
		path := b.Dir + filepath.Base(name)
		if earlier.Flipbook != nil && now.Files[filepath.Base(name)] == "" && b.unchanged(earlier, name) && files.Check(path) == nil {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// upToDate reports whether an asset's files, and the files that it was made from, are as they were when it was made.
func (b *Batch) upToDate(d Description) bool {
	for path, sum := range d.Sources {
		if b.Source(path) != sum {
			return false
		}
	}
	for name := range d.Files {
		if !b.unchanged(d, name) {
			return false
		}
	}
	return true
}

func encode(value any) []byte {
	data, _ := json.MarshalIndent(value, "", "  ") // Strings and finite numbers cannot fail to encode.
	return append(data, '\n')
}

// openRegular refuses a pipe or a device, since reading one may never end.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.Open(path)
}

func readRegular(path string) ([]byte, error) {
	f, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(f)
}

func hashFile(path string) (string, error) {
	f, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}
