package assets

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/numbered"
)

// A Frame is one file of a numbered sequence. As from Resolve, the file has no data.
type Frame struct {
	Number int
	File   *File
}

// Frames returns the files that f means by a name with #### or %04d, in order. Without an error, there is at least one.
func (f *File) Frames(name string) ([]Frame, error) {
	type search struct{ name string }
	return Derive(f, search{name}, func() ([]Frame, error) {
		p := f.pkg
		candidates := p.candidates(f.at, []string{strings.ReplaceAll(name, `\`, "/")})
		if len(candidates) == 0 {
			return nil, errOutside(name)
		}
		for _, at := range candidates {
			frames := p.frames(at)
			p.mu.Lock()
			p.sequences[at] = frames
			p.mu.Unlock()
			if frames != nil {
				return frames, nil
			}
		}
		return nil, diag.Span{}.Errorf("cannot find any file of the sequence %q, such as %s", name, path.Base(numbered.Name(name, 1))).
			Hintf("give its folder, and one # for each digit of the number")
	})
}

func (p *Package) frames(sequence location) (frames []Frame) {
	dir, name := path.Split(sequence.path)
	entries, _ := fs.ReadDir(sequence.root.FS, path.Clean(dir)) // A folder that cannot be read has no frames.
	for _, entry := range entries {
		if n, ok := numbered.Number(name, entry.Name()); ok {
			at := location{sequence.root, dir + entry.Name()}
			frames = append(frames, Frame{n, &File{Name: filepath.Join(at.root.Dir, filepath.FromSlash(at.path)), pkg: p, at: at}})
		}
	}
	slices.SortFunc(frames, func(a, b Frame) int { return cmp.Compare(a.Number, b.Number) })
	return frames
}

// Stream is like Read, but the package does not keep the data, since a sequence may be larger than memory.
// It also returns a record of the file, which has its key and is what a result should depend on.
func (p *Package) Stream(memory int64, found *File) (whole, record *File, err error) {
	p.mu.Lock()
	kept := p.files[found.at]
	p.mu.Unlock()
	if kept != nil {
		return kept, kept, nil
	}
	once := &Package{roots: p.roots, files: map[location]*File{}, missed: map[location]int64{}}
	whole, err = once.Read(memory, found)
	p.mu.Lock()
	defer p.mu.Unlock()
	if maps.Copy(p.missed, once.missed); err != nil {
		return nil, nil, err
	}
	delete(p.missed, found.at)
	if record = p.streamed[found.at].File; record == nil || record.Key != whole.Key {
		record = newFile(p, found.at, whole.Name, nil)
		record.Key, record.modified = whole.Key, whole.modified
		p.streamed[found.at] = streamedFile{record, int64(len(whole.Data))}
	}
	return whole, record, nil
}

type streamedFile struct {
	*File
	size int64
}

// sequencesChanged reports whether a sequence has gained or lost a file, or a file that was streamed has been written since.
func (p *Package) sequencesChanged() bool {
	p.mu.Lock()
	sequences, streamed := maps.Clone(p.sequences), maps.Clone(p.streamed)
	p.mu.Unlock()
	for at, frames := range sequences {
		if !slices.EqualFunc(frames, p.frames(at), func(a, b Frame) bool { return a.Number == b.Number }) {
			return true
		}
	}
	for _, f := range streamed {
		if info, err := f.Stat(); err != nil || info.Size() != f.size || !info.ModTime().Equal(f.modified) {
			return true
		}
	}
	return false
}
