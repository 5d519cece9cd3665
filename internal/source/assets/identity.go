package assets

import (
	"errors"
	"io/fs"
	"slices"
)

// Stat describes the file as it is now. If it is on disk, os.SameFile recognises it under any other name.
func (f *File) Stat() (fs.FileInfo, error) { return fs.Stat(f.at.root.FS, f.at.path) }

// Resolve returns the file that Find would read, but without its data. It returns nil if there is none.
func (f *File) Resolve(name string, extensions ...string) *File {
	from := File{pkg: &Package{roots: f.pkg.roots, locateOnly: true}, at: f.at}
	found, err := from.find(name, extensions, 0)
	if err != nil {
		return nil
	}
	return found
}

// OpenInAnyRoot reads the file whose Path is name, from the first of the package's folders that has it. The size limit is as for FindLarge.
func (p *Package) OpenInAnyRoot(memory int64, name string) (f *File, err error) {
	for _, r := range p.roots {
		if f, err = p.read(location{r, name}, max(memory, MaxFileSize)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return f, err
}

// Read reads a file that Resolve has found. The size limit is as for FindLarge.
func (p *Package) Read(memory int64, found *File) (*File, error) {
	return p.read(found.at, max(memory, MaxFileSize))
}

// Folders returns the paths of the package's own folder and of the extra ones, in order.
func (p *Package) Folders() (dirs []string) {
	for _, r := range p.roots {
		dirs = append(dirs, r.Dir)
	}
	return dirs
}

// Folder returns the index, among its package's Folders, of the one that holds the file.
func (f *File) Folder() int { return slices.Index(f.pkg.roots, f.at.root) }
