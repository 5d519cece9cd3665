package editor

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/atomicfile"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/formats/vfx"
	"github.com/procgen/procgen/internal/source/assets"
	effectshowcase "github.com/procgen/procgen/packages/effectShowcase"
)

const (
	maxText    = 8 << 20 // bytes in one file that is edited
	maxVisited = 20_000  // entries of a package, which may be a whole home folder
	firstShown = "arcane_rift"
	untitled   = "untitled" + program.Extension
)

// textExtensions are those of the only files that a page may read or write, in lower case.
var textExtensions = []string{".procgraph", ".shader", ".computeshader", ".shadermodule", ".material", ".module", ".lua", ".wgsl"}

// assetExtensions are those of the other files that a graph may read.
var assetExtensions = []string{".ron", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".glb", ".gltf", ".bin", ".obj", ".mtl", ".ply", ".vdb"}

// A workspace is the package that is being edited.
type workspace struct {
	folder  string // absolute; empty for the showcase, which cannot be written
	fsys    fs.FS
	open    string        // the file that a new page shows
	extra   []assets.Root // other folders that graphs may read
	backups *backupStore

	saving sync.Mutex
}

// openWorkspace finds the package of a file or a folder. A graph need not exist yet. No name, or a showcase graph's, gives the showcase.
func openWorkspace(name string, paths []string) (*workspace, error) {
	w := &workspace{fsys: effectshowcase.FS}
	for _, dir := range paths {
		dir, err := filepath.Abs(dir)
		if err == nil {
			_, err = os.ReadDir(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use the asset folder: %w", err)
		}
		w.extra = append(w.extra, assets.Dir(dir))
	}
	info, err := os.Stat(name)
	if err != nil {
		for _, file := range w.list() {
			if base := path.Base(file); base == name+program.Extension || name == "" && base == firstShown+program.Extension {
				w.open = file
				return w, nil
			}
		}
	}
	if err == nil && info.IsDir() {
		return w, w.openFolder(name)
	}
	if filepath.Ext(name) == "" && err != nil {
		name += program.Extension
		info, err = os.Stat(name)
	}
	switch isGraph := strings.EqualFold(filepath.Ext(name), program.Extension); {
	case err != nil && (!isGraph || !errors.Is(err, fs.ErrNotExist)):
		return nil, err
	case !isGraph && !vfx.Is(name) || err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is not a %s or a %s file", name, program.Extension, vfx.Extension)
	}
	return w, w.locate(name)
}

// locate makes w the package of a file on disk.
func (w *workspace) locate(name string) error {
	top, inside, err := assets.Locate(name)
	if err == nil {
		w.folder, err = filepath.Abs(top)
	}
	if err == nil {
		_, err = os.Stat(w.folder)
	}
	w.fsys, w.open = assets.Dir(w.folder).FS, inside
	return err
}

// openFolder makes w the package that a folder belongs to, or else the folder itself. It opens the graph that has the folder's name,
// or else the first of those nearest to the top, or else a new one.
func (w *workspace) openFolder(folder string) error {
	if err := w.locate(filepath.Join(folder, untitled)); err != nil {
		return err
	}
	within := strings.TrimSuffix(w.open, untitled)
	graphs := slices.DeleteFunc(w.list(), func(file string) bool {
		return !strings.HasPrefix(file, within) || !strings.EqualFold(path.Ext(file), program.Extension)
	})
	if namesake := within + filepath.Base(filepath.Join(w.folder, within)) + program.Extension; slices.Contains(graphs, namesake) {
		w.open = namesake
	} else if len(graphs) > 0 {
		w.open = slices.MinFunc(graphs, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	}
	return nil
}

var errShowcase = errors.New("the showcase cannot be written; copy it to disk first")

func hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func relevant(name string) bool {
	return !hidden(path.Base(name)) && (hasExtension(name, textExtensions) || hasExtension(name, assetExtensions))
}

func checkLocal(name string) error {
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`) || slices.ContainsFunc(strings.Split(name, "/"), hidden) {
		return fmt.Errorf("%q is hidden or outside the package", name)
	}
	return nil
}

// editable returns why a page may not read or write a path, if it may not.
func editable(name string) error {
	if err := checkLocal(name); err != nil || hasExtension(name, textExtensions) {
		return err
	}
	return fmt.Errorf("%q is not a graph, shader, material or script", name)
}

// walk visits the package's folders and files, except the hidden ones.
func (w *workspace) walk(visit func(name string, isFolder bool)) {
	visited := 0
	// What cannot be read cannot be edited, so errors only prune the walk.
	_ = fs.WalkDir(w.fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch visited++; {
		case visited > maxVisited:
			return fs.SkipAll
		case err != nil:
		case name == "." || !hidden(entry.Name()):
			visit(name, entry.IsDir())
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

func (w *workspace) list() []string {
	files := []string{}
	w.walk(func(name string, isFolder bool) {
		if !isFolder && relevant(name) {
			files = append(files, name)
		}
	})
	return files
}

// unsaved returns the package as it would be with the drafts saved.
func (w *workspace) unsaved(drafts map[string]string) *assets.Package {
	return assets.New(append([]assets.Root{{FS: withDrafts(w.fsys, drafts), Dir: w.folder}}, w.extra...)...)
}

// pathOf turns a file's name in messages into its path in the package, if it lies there.
func (w *workspace) pathOf(name string) string {
	if inside, err := filepath.Rel(w.folder, name); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return name
}

// located returns problems with their files named by pathOf.
func (w *workspace) located(problems diag.List) diag.List {
	all := diag.List{}
	for _, problem := range problems.Sorted() {
		renamed := *problem
		if renamed.File != "" {
			renamed.File = w.pathOf(renamed.File)
		}
		all = append(all, &renamed)
	}
	return all
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is over the editor's limit of %d MiB", name, maxText>>20)
}

func contentOf(data []byte) fileContent {
	return fileContent{Text: decode(data), Version: fmt.Sprintf("%x", sha256.Sum256(data))}
}

// read returns a file's bytes and text, which are empty if it does not exist.
func (w *workspace) read(name string) ([]byte, fileContent, error) {
	if err := editable(name); err != nil {
		return nil, fileContent{}, err
	}
	file, err := w.unsaved(nil).Open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fileContent{}, nil
	case err != nil:
		return nil, fileContent{}, err
	case len(file.Data) > maxText:
		return nil, fileContent{}, tooLarge(name)
	}
	return file.Data, contentOf(file.Data), nil
}

// save replaces a file if it is still of the version that the text began from. Otherwise it returns what is there, as a conflict.
func (w *workspace) save(name string, next fileContent) (fileContent, error) {
	if w.folder == "" {
		return fileContent{}, errShowcase
	}
	if len(next.Text) > maxText {
		return fileContent{}, tooLarge(name)
	}
	w.saving.Lock()
	defer w.saving.Unlock()
	old, _, err := w.read(name) // which also refuses a symbolic link that leads out of the package
	if err != nil {
		return fileContent{}, err
	}
	data, err := encodeLike(old, next.Text)
	if err != nil {
		return fileContent{}, err
	}
	staged, err := atomicfile.Create(filepath.Join(w.folder, filepath.FromSlash(name)))
	if err != nil {
		return fileContent{}, err
	}
	defer staged.Discard()
	if _, err := staged.Write(data); err != nil {
		return fileContent{}, err
	}
	if _, now, err := w.read(name); err != nil || now.Version != next.Version {
		now.Conflict = true
		return now, err
	}
	return contentOf(data), staged.Commit()
}

// convert returns the graph for a Floptle effect, with a free name beside it.
func (w *workspace) convert(name string) (conversion, error) {
	if err := checkLocal(name); err != nil {
		return conversion{}, err
	}
	if !vfx.Is(name) {
		return conversion{}, fmt.Errorf("%q is not a %s file", name, vfx.Extension)
	}
	file, err := w.unsaved(nil).Open(name)
	if err != nil {
		return conversion{}, err
	}
	graph, problems := vfx.Convert(file)
	if graph == nil {
		return conversion{}, w.located(problems)
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".vfx")
	free := stem + program.Extension
	for n := 2; ; n++ {
		if _, err := fs.Stat(w.fsys, free); err != nil {
			return conversion{free, graph.Text, w.located(problems)}, nil
		}
		free = fmt.Sprintf("%s-%d%s", stem, n, program.Extension)
	}
}

// copyTo writes the package, with its drafts, as a new folder within a parent, whole or not at all.
func (w *workspace) copyTo(parent, name string, drafts map[string]string) (*workspace, error) {
	if checkLocal(name) != nil || strings.Contains(name, "/") {
		return nil, fmt.Errorf("%q is not a plain name for a folder", name)
	}
	folder := filepath.Join(parent, name)
	if _, err := os.Lstat(folder); err == nil {
		return nil, fmt.Errorf("%s exists already; choose another name", folder)
	}
	staging, err := os.MkdirTemp(parent, ".procgen-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	staged := filepath.Join(staging, name)
	if err := os.CopyFS(staged, withDrafts(w.fsys, drafts)); err != nil {
		return nil, err
	}
	code, _ := fs.Glob(w.fsys, "*.go") // fails only for a malformed pattern
	for _, file := range code {
		if err := os.Remove(filepath.Join(staged, file)); err != nil {
			return nil, err
		}
	}
	return &workspace{folder: folder, fsys: assets.Dir(folder).FS, open: w.open, extra: w.extra}, os.Rename(staged, folder)
}
