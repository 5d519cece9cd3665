// Package assets finds and reads the files that a graph names, and keeps it inside its package.
package assets

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/procgen/procgen/diag"
)

// Manifest is the file that marks the top folder of a package.
const Manifest = "procgen.json"

// A Root is a folder that files may be read from.
type Root struct {
	FS  fs.FS
	Dir string // how the folder is written in messages
}

// A Package is a graph's own folder tree and the extra ones that the user allowed. It reads each file once,
// so all who share it see one state of the disk. It is safe for concurrent use.
type Package struct {
	roots []*root

	mu    sync.Mutex
	files map[location]*File

	// For Changed: the files that could not be read, and whether a search has found none or several.
	missed         map[location]int64 // with the greatest size that was allowed
	searchedInVain bool

	// Also for Changed: the numbered sequences that were listed, and the files whose data was not kept.
	sequences map[location][]Frame
	streamed  map[location]streamedFile

	locateOnly bool // files are found but not read; see File.Resolve
}

type root struct {
	Root
	listing func() []string // every file, for bare names
}

type location struct {
	root *root
	path string
}

// New returns a package over its own folder, followed by any extra ones.
func New(roots ...Root) *Package {
	p := &Package{files: map[location]*File{}, missed: map[location]int64{}, sequences: map[location][]Frame{}, streamed: map[location]streamedFile{}}
	for _, r := range roots {
		p.roots = append(p.roots, &root{r, sync.OnceValue(func() []string { return list(r.FS) })})
	}
	return p
}

// Open reads a file by its path from the top of the package.
func (p *Package) Open(name string) (*File, error) {
	return p.read(location{p.roots[0], name}, MaxFileSize)
}

// Names returns what the top folders are called, without their paths.
func (p *Package) Names() (names []string) {
	for _, r := range p.roots {
		if dir, err := filepath.Abs(r.Dir); err == nil && r.Dir != "" {
			names = append(names, filepath.Base(dir))
		}
	}
	return names
}

// Files returns every file that has been read, in no order. One that was only streamed has no data.
func (p *Package) Files() []*File {
	p.mu.Lock()
	defer p.mu.Unlock()
	files := make([]*File, 0, len(p.files))
	for _, f := range p.files {
		files = append(files, f)
	}
	for at, f := range p.streamed {
		if p.files[at] == nil {
			files = append(files, f.File)
		}
	}
	return files
}

// Find reads the file that f calls name, which may leave out one of the extensions (given with their dots).
// It looks beside f, then from the top of each folder, and then, for a bare name, through the whole package,
// where two matches are an error. An error for a file that is not there wraps fs.ErrNotExist.
func (f *File) Find(name string, extensions ...string) (*File, error) {
	return f.FindLarge(MaxFileSize, name, extensions...)
}

// FindLarge is Find for a model and the files that it names. They may exceed MaxFileSize, up to the memory limit.
func (f *File) FindLarge(memory int64, name string, extensions ...string) (*File, error) {
	type search struct {
		name, extensions string
		limit            int64
	}
	limit := max(memory, MaxFileSize)
	return Derive(f, search{name, strings.Join(extensions, " "), limit}, func() (*File, error) { return f.find(name, extensions, limit) })
}

func (f *File) find(name string, extensions []string, limit int64) (*File, error) {
	p := f.pkg
	slashed := strings.ReplaceAll(name, `\`, "/")
	if slashed == "" {
		return nil, errors.New("the file name is empty")
	}
	spellings := spell(slashed, extensions)
	candidates := p.candidates(f.at, spellings)
	if len(candidates) == 0 {
		return nil, errOutside(name)
	}
	for _, at := range candidates {
		if found, err := p.read(at, limit); !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	return p.search(f.at, slashed, spellings, extensions, limit)
}

func errOutside(name string) error {
	return diag.Span{}.Errorf("%q is outside the package", name).
		Hintf("move it inside, put a %s in a folder above both, or allow its folder with --path", Manifest)
}

// spell returns the file names that name may mean.
func spell(name string, extensions []string) []string {
	if len(extensions) == 0 || hasExtension(name, extensions) {
		return []string{name}
	}
	var spellings []string
	for _, extension := range extensions {
		spellings = append(spellings, name+extension)
	}
	if path.Ext(name) != "" {
		spellings = append(spellings, name)
	}
	return spellings
}

func hasExtension(name string, extensions []string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.HasSuffix(strings.ToLower(name), strings.ToLower(e)) })
}

// candidates returns the places inside the allowed folders that the spellings may mean, nearest first.
func (p *Package) candidates(from location, spellings []string) []location {
	var beside, elsewhere []location
	for _, s := range spellings {
		if joined := path.Join(path.Dir(from.path), s); !path.IsAbs(s) && fs.ValidPath(joined) {
			beside = append(beside, location{from.root, joined})
			for _, r := range p.roots {
				if clean := path.Clean(s); fs.ValidPath(clean) {
					elsewhere = append(elsewhere, location{r, clean})
				}
			}
			continue
		}
		target := filepath.FromSlash(s)
		if !filepath.IsAbs(target) {
			target = filepath.Join(from.root.Dir, path.Dir(from.path), target)
		}
		for _, r := range p.roots {
			if inside, ok := within(r.Dir, target); ok {
				beside = append(beside, location{r, inside})
			}
		}
	}
	return append(beside, elsewhere...)
}

// within returns the slash-separated path of target from dir, if it lies inside.
func within(dir, target string) (string, bool) {
	dir, dirErr := filepath.Abs(dir)
	target, targetErr := filepath.Abs(target)
	relative, err := filepath.Rel(dir, target)
	return filepath.ToSlash(relative), errors.Join(dirErr, targetErr, err) == nil && filepath.IsLocal(relative)
}

// search looks through the package for a bare name, or beside from for one whose extension is in another case.
func (p *Package) search(from location, name string, spellings, extensions []string, limit int64) (*File, error) {
	var matches []location
	var known []string
	for _, r := range p.roots {
		for _, file := range r.listing() {
			for _, s := range spellings {
				if r == from.root && sameName(file, path.Join(path.Dir(from.path), s)) {
					return p.read(location{r, file}, limit)
				}
				if sameName(path.Base(file), s) || sameName(file, s) {
					matches = append(matches, location{r, file})
				}
			}
			if len(extensions) == 0 || hasExtension(file, extensions) {
				base := path.Base(file)
				known = append(known, base, strings.TrimSuffix(base, path.Ext(base)))
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	p.mu.Lock()
	p.searchedInVain = p.searchedInVain || len(matches) != 1
	p.mu.Unlock()
	switch len(matches) {
	case 0:
		return nil, diag.Span{}.Errorf("cannot find %q: %w in the package", spellings[0], fs.ErrNotExist).Suggest(path.Base(name), known)
	case 1:
		return p.read(matches[0], limit)
	}
	paths := make([]string, len(matches))
	for i, m := range matches {
		paths[i] = m.path
	}
	return nil, diag.Span{}.Errorf("%q is ambiguous: it matches %s", name, diag.Enumerate(paths)).Hintf("give its path")
}

// sameName compares file names, ignoring only the case of the extension and how accents are composed, which macOS changes.
func sameName(a, b string) bool {
	extA, extB := path.Ext(a), path.Ext(b)
	return strings.EqualFold(extA, extB) && norm.NFC.String(strings.TrimSuffix(a, extA)) == norm.NFC.String(strings.TrimSuffix(b, extB))
}

// mostListed bounds the search for a bare name, since a graph saved in a home folder has all of it as its package.
const mostListed = 200_000

func list(fsys fs.FS) []string {
	var files []string
	// A folder that cannot be read holds nothing that could be loaded, so errors only prune the walk.
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil
		case len(files) >= mostListed:
			return fs.SkipAll
		case !entry.IsDir():
			files = append(files, name)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func (p *Package) read(at location, limit int64) (*File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if f := p.files[at]; f != nil && int64(len(f.Data)) <= limit {
		return f, nil
	}
	name := filepath.Join(at.root.Dir, filepath.FromSlash(at.path))
	if p.locateOnly {
		_, err := fs.Stat(at.root.FS, at.path)
		return &File{Name: name, pkg: p, at: at}, err
	}
	data, modified, err := readLimited(at.root.FS, at.path, limit)
	if err != nil {
		p.missed[at] = max(p.missed[at], limit)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if strings.Contains(err.Error(), "escapes") { // os.Root does not export this error
			return nil, diag.Span{}.Errorf("cannot read %s: a symbolic link escapes from its folder, or is absolute, so it counts as outside the package", name).
				Hintf("copy the file in, or name it directly and allow its folder with --path")
		}
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if p.files[at] == nil {
		p.files[at] = newFile(p, at, name, data)
		p.files[at].modified = modified
	}
	return p.files[at], nil
}
