package assets

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
)

// Files up to this size are compared by content, since two saves can fall within one tick of a file system's clock.
const alwaysCompared = 1 << 20

// Changed reports whether reading the package again could give anything else: a file that was read differs or is gone,
// or one that could not be read or found may now be there.
func (p *Package) Changed() bool {
	p.mu.Lock()
	files, missed, searched := maps.Clone(p.files), maps.Clone(p.missed), p.searchedInVain
	p.mu.Unlock()
	for at, f := range files {
		info, err := fs.Stat(at.root.FS, at.path)
		if err == nil && len(f.Data) > alwaysCompared && info.Size() == int64(len(f.Data)) && !f.modified.IsZero() && info.ModTime().Equal(f.modified) {
			continue
		}
		if data, _, err := readLimited(at.root.FS, at.path, int64(len(f.Data))); err != nil || !bytes.Equal(data, f.Data) {
			return true
		}
	}
	for at, limit := range missed {
		if files[at] != nil {
			continue
		}
		if _, _, err := readLimited(at.root.FS, at.path, limit); err == nil {
			return true
		}
	}
	return p.sequencesChanged() || searched && slices.ContainsFunc(p.roots, func(r *root) bool { return !slices.Equal(r.listing(), list(r.FS)) })
}

// Unchanged reports whether each of the files that was read through p has the same content at the same place in next.
func (p *Package) Unchanged(next *Package, files []*File) bool {
	return !slices.ContainsFunc(files, func(f *File) bool {
		if f.pkg != p {
			return false // It is built in.
		}
		twin := p.twin(next, f.at, max(int64(len(f.Data)), MaxFileSize))
		return twin == nil || twin.Key != f.Key
	})
}

// Twins returns next's versions of those of p's files that it still has.
func (p *Package) Twins(next *Package, files []*File) (twins []*File) {
	for _, f := range files {
		if f.pkg != p {
			continue
		}
		if twin := p.twin(next, f.at, max(int64(len(f.Data)), MaxFileSize)); twin != nil {
			twins = append(twins, twin)
		}
	}
	return twins
}

// Shadowed reports whether next has a file that p looked for and did not find, so that a name may now mean another file.
func (p *Package) Shadowed(next *Package) bool {
	p.mu.Lock()
	missed := maps.Clone(p.missed)
	maps.DeleteFunc(missed, func(at location, _ int64) bool { return p.files[at] != nil })
	p.mu.Unlock()
	for at, limit := range missed {
		if p.twin(next, at, limit) != nil {
			return true
		}
	}
	return p.sequencesChanged()
}

// twin returns the file of next that lies where a location of p does, or nil.
func (p *Package) twin(next *Package, at location, limit int64) *File {
	i := slices.Index(p.roots, at.root)
	if i >= len(next.roots) {
		return nil
	}
	f, _ := next.read(location{next.roots[i], at.path}, limit) // A file that cannot be read is no twin.
	return f
}

// Fresh returns a package over the same folders that has read nothing yet.
func (p *Package) Fresh() *Package {
	roots := make([]Root, len(p.roots))
	for i, r := range p.roots {
		roots[i] = r.Root
	}
	return New(roots...)
}
