package editor

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// form returns the body and the headers of an import of some files, given as a path and then its contents.
func (s *site) form(files ...string) (string, map[string]string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(form.CreateFormFile(files[i], "blob")), files[i+1]))
	}
	must(0, form.Close())
	return body.String(), map[string]string{"Authorization": "Bearer " + s.token, "Content-Type": form.FormDataContentType()}
}

// upload returns the path of the copy, which is empty if the import is refused.
func (s *site) upload(graph string, files ...string) string {
	body, header := s.form(files...)
	var answer imported
	if response := s.request("POST", "/api/import?graph="+url.QueryEscape(graph), body, header); response.StatusCode == http.StatusOK {
		must(0, json.NewDecoder(response.Body).Decode(&answer))
	}
	return answer.Path
}

// contents returns every regular file in and beside the package.
func (s *site) contents() map[string]string {
	all := map[string]string{}
	must(0, filepath.WalkDir(filepath.Dir(s.folder), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[filepath.ToSlash(must(filepath.Rel(s.folder, name)))] = string(must(os.ReadFile(name)))
		}
		return err
	}))
	return all
}

func TestAnImportTakesAFreeNameOrAnEarlierCopy(t *testing.T) {
	s := serve(t, Options{File: "a.procGraph"}, map[string]string{"Smoke.jpg": "mine"})
	for _, c := range []struct {
		graph, want string
		files       []string
	}{
		{"a.procGraph", "textures/spark é.png", []string{"spark é.png", "one"}},
		{"a.procGraph", "textures/spark é-2.png", []string{"spark é.png", "two"}},
		{"a.procGraph", "textures/spark é-2.png", []string{"spark é.png", "two"}},
		{"a.procGraph", "textures/smoke-2.png", []string{"smoke.png", "three"}},
		{"fx/b.procGraph", "volumes/cloud.VDB", []string{"cloud.VDB", "four"}},
		{"a.procGraph", "models/hut/hut.obj", []string{"hut.obj", "five", "hut.mtl", "six", "maps/wall.png", "seven"}},
		{"a.procGraph", "models/hut-2/hut-2.obj", []string{"hut.obj", "five", "hut.mtl", "eight"}},
	} {
		if got := s.upload(c.graph, c.files...); got != c.want {
			t.Errorf("%v went to %q, want %q", c.files, got, c.want)
		}
	}
	want := map[string]string{
		"Smoke.jpg": "mine", "textures/spark é.png": "one", "textures/spark é-2.png": "two", "textures/smoke-2.png": "three", "fx/volumes/cloud.VDB": "four",
		"models/hut/hut.obj": "five", "models/hut/hut.mtl": "six", "models/hut/maps/wall.png": "seven",
		"models/hut-2/hut-2.obj": "five", "models/hut-2/hut.mtl": "eight",
	}
	if got := s.contents(); !maps.Equal(got, want) {
		t.Errorf("the package holds %v", got)
	}
}

func TestARefusedImportWritesNothing(t *testing.T) {
	s := serve(t, Options{File: "a.procGraph"}, nil)
	must(0, os.Mkdir(filepath.Join(s.folder, ".git"), 0o755))
	must(0, os.Symlink("..", filepath.Join(s.folder, "up")))
	must(0, os.Symlink(".git", filepath.Join(s.folder, "volumes")))
	for _, files := range [][]string{
		{}, {"../a.png", ""}, {"/a.png", ""}, {`..\a.png`, ""}, {".a.png", ""}, {"a.lua", ""}, {"a.vdb", ""},
		{"a.obj", "", "../a.mtl", ""}, {"a.obj", "", "a.procGraph", ""}, {"a.obj", "", "a.mtl", "", "a.mtl", ""},
	} {
		if got := s.upload("a.procGraph", files...); got != "" {
			t.Errorf("%q went to %q", files, got)
		}
	}
	for _, graph := range []string{"", "../a.procGraph", "up/a.procGraph", ".git/a.procGraph", "volumes/a.procGraph"} {
		if got := s.upload(graph, "a.png", ""); got != "" {
			t.Errorf("beside %q, it went to %q", graph, got)
		}
	}
	for want, change := range map[int]map[string]string{
		http.StatusUnauthorized: {"Authorization": ""}, http.StatusForbidden: {"Origin": "http://site.example"}, http.StatusRequestEntityTooLarge: nil,
	} {
		data := "small"
		if change == nil {
			data = strings.Repeat("a", maxRequest)
		}
		body, header := s.form("a.png", data)
		maps.Copy(header, change)
		if got := s.request("POST", "/api/import?graph=a.procGraph", body, header).StatusCode; got != want {
			t.Errorf("got status %d, want %d", got, want)
		}
	}
	if got := s.contents(); len(got) > 0 {
		t.Errorf("there is now %v", got)
	}
	if showcase := serve(t, Options{}, nil); showcase.upload("a.procGraph", "a.png", "") != "" {
		t.Error("the showcase took a file")
	}
}

func TestAFolderOpensAsAPackage(t *testing.T) {
	top := t.TempDir()
	for _, file := range []string{"fire/a.procGraph", "fire/fire.procGraph", "loose/a/deep.procGraph", "loose/z.procGraph", "empty/notes.txt",
		"pack/procgen.json", "pack/a.procGraph", "pack/fx/b.procGraph"} {
		must(0, os.MkdirAll(filepath.Join(top, filepath.Dir(file)), 0o755))
		must(0, os.WriteFile(filepath.Join(top, file), []byte("{}"), 0o644))
	}
	for folder, want := range map[string][2]string{
		"fire": {"fire", "fire.procGraph"}, "loose": {"loose", "z.procGraph"}, "empty": {"empty", "untitled.procGraph"}, "pack/fx": {"pack", "fx/b.procGraph"},
	} {
		if w := must(openWorkspace(filepath.Join(top, folder), nil)); w.folder != filepath.Join(top, want[0]) || w.open != want[1] {
			t.Errorf("%s opens %s in %s", folder, w.open, w.folder)
		}
	}
}
