package editor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// importFolders gives the folder beside the graph that each kind of file is copied into.
var importFolders = map[string]string{
	".glb": "models", ".gltf": "models", ".obj": "models", ".ply": "models",
	".png": "textures", ".jpg": "textures", ".jpeg": "textures",
	".vdb": "volumes",
}

// companionExtensions are those of the files that a model may bring with it.
var companionExtensions = []string{".bin", ".mtl", ".png", ".jpg", ".jpeg"}

// An upload is one file of an import.
type upload struct {
	path string
	data []byte
}

// importFiles copies a model, a texture or a volume into the package, beside the graph that the query names.
// The body is a multipart form whose field names are paths. The first field is the file, and the others are the files that it names.
func (s *Server) importFiles(w http.ResponseWriter, r *http.Request) {
	uploads, err := readUploads(r)
	var copied imported
	if err == nil {
		copied.Path, err = s.workspace().add(r.URL.Query().Get("graph"), uploads)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(copied) // it fails only if the page has left
}

func readUploads(r *http.Request) (uploads []upload, _ error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A truncated form wraps it.
			return uploads, nil
		} else if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		uploads = append(uploads, upload{part.FormName(), data})
	}
}

func checkUploads(uploads []upload) error {
	if len(uploads) == 0 || len(uploads) > maxUploads {
		return fmt.Errorf("an import takes from 1 to %d files", maxUploads)
	}
	for i, u := range uploads {
		switch err := checkLocal(u.path); {
		case err != nil:
			return err
		case i == 0 && importFolders[strings.ToLower(path.Ext(u.path))] == "":
			return fmt.Errorf("%q is not a model, a texture or a volume", u.path)
		case i > 0 && !hasExtension(u.path, companionExtensions):
			return fmt.Errorf("%q is not a file that a model can name", u.path)
		}
	}
	return nil
}

// add writes the uploads under a free name, and returns the path of the first from the graph's folder. Several files get a folder
// of their own, so that they keep the names by which they find each other. An earlier copy of the same bytes is used again.
func (w *workspace) add(graph string, uploads []upload) (string, error) {
	if w.folder == "" {
		return "", errShowcase
	}
	if err := errors.Join(editable(graph), checkUploads(uploads)); err != nil {
		return "", err
	}
	w.saving.Lock()
	defer w.saving.Unlock()
	root, err := os.OpenRoot(w.folder)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	extension := path.Ext(uploads[0].path)
	kind := importFolders[strings.ToLower(extension)]
	folder := path.Join(path.Dir(graph), kind)
	if err := w.makeVisibleFolder(root, folder); err != nil {
		return "", err
	}

	// A graph may name a file by its stem alone, so a second file with that stem would hide the first, or make the name ambiguous.
	taken := map[string]bool{}
	for _, file := range w.list() {
		if importFolders[strings.ToLower(path.Ext(file))] == kind {
			taken[strings.ToLower(stemOf(file))] = true
		}
	}
	for n := 1; ; n++ {
		stem := stemOf(uploads[0].path)
		if n > 1 {
			stem = fmt.Sprintf("%s-%d", stem, n)
		}
		// top is the one entry of folder that the import creates.
		top, placed := stem+extension, []upload{{stem + extension, uploads[0].data}}
		if len(uploads) > 1 {
			top, placed = stem, []upload{{path.Join(stem, path.Dir(uploads[0].path), stem+extension), uploads[0].data}}
			for _, u := range uploads[1:] {
				placed = append(placed, upload{path.Join(stem, u.path), u.data})
			}
		}
		switch _, err := root.Lstat(path.Join(folder, top)); {
		case err == nil && holds(root, folder, placed):
			return path.Join(kind, placed[0].path), nil
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return "", err
		case err != nil && !taken[strings.ToLower(stem)]:
			return path.Join(kind, placed[0].path), create(root, folder, placed)
		}
	}
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// makeVisibleFolder creates a folder, unless a symbolic link would lead it into a hidden one. root refuses links that lead outside.
func (w *workspace) makeVisibleFolder(root *os.Root, folder string) error {
	top, err := filepath.EvalSymlinks(w.folder)
	if err != nil {
		return err
	}
	for existing := folder; existing != "."; existing = path.Dir(existing) {
		if resolved, err := filepath.EvalSymlinks(filepath.Join(top, existing)); err == nil {
			if inside, err := filepath.Rel(top, resolved); err != nil || checkLocal(filepath.ToSlash(inside)) != nil {
				return fmt.Errorf("%q leads to a folder that is hidden or outside the package", existing)
			}
		}
	}
	return root.MkdirAll(folder, 0o777)
}

// holds reports whether a folder has all of some files already.
func holds(root *os.Root, folder string, files []upload) bool {
	return !slices.ContainsFunc(files, func(u upload) bool {
		name := path.Join(folder, u.path)
		if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(u.data)) {
			return true
		}
		data, err := root.ReadFile(name)
		return err != nil || !bytes.Equal(data, u.data)
	})
}

// create writes new files in a folder. If one fails, it removes those that it has written.
func create(root *os.Root, folder string, files []upload) error {
	if len(files) == 0 {
		return nil
	}
	name := path.Join(folder, files[0].path)
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(files[0].data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = create(root, folder, files[1:])
	}
	if err != nil {
		_ = root.Remove(name)
	}
	return err
}
