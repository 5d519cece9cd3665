package command

import (
	"archive/zip"
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/tool/graphtest"
)

// inPublishedPackage writes files into a new folder, and makes that the current one. A file named *.png is a small image.
// Nothing there can open a GPU, so no time goes into posters.
func inPublishedPackage(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	t.Setenv("PROCGEN_ADAPTER", "no such adapter")
	var pixel bytes.Buffer
	graphtest.Must(t, png.Encode(&pixel, image.NewGray(image.Rect(0, 0, 1, 1))))
	for name, text := range files {
		if strings.HasSuffix(name, ".png") {
			text = pixel.String()
		}
		graphtest.Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		graphtest.Must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func publishSite(t *testing.T, args ...string) (status int, log string) {
	var out, errors strings.Builder
	return Run(t.Context(), append([]string{"publish", "--script=/procgen.js", "-o", "site"}, args...), &out, &errors, nil), errors.String()
}

// publishedFiles publishes a graph, and returns the names in its archive and what the command has warned of.
func publishedFiles(t *testing.T, args ...string) (names []string, log string) {
	t.Helper()
	status, log := publishSite(t, args...)
	if status != 0 {
		t.Fatal(log)
	}
	archive, err := zip.OpenReader("site/graph.zip")
	graphtest.Must(t, err)
	for _, f := range archive.File {
		if f.Name != "published.json" {
			names = append(names, f.Name)
		}
	}
	graphtest.Must(t, archive.Close())
	return names, log
}

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func TestPublishTakesEveryFileThatCanBeReadAndNoOther(t *testing.T) {
	const fragment = "\nfn fragment(f: Fragment) -> vec4f { return vec4f(1.0); }"
	needed := map[string]string{
		"fx/main.procGraph": `{"procGraph": 1,
			"inputs": {
				"kind": {"type": "text", "default": "oak", "choices": ["oak", "birch"]}, "which": {"type": "int", "default": 0},
				"free": {"type": "text", "default": "default.png"}, "label": {"type": "text", "default": "label.png"}},
			"nodes": {
				"box": {"type": "mesh.box", "size": "$label == 'compared.png' ? 1 : 2"},
				"bare": {"type": "attribute.remove", "geometry": "box", "attributes": ["uv"]},
				"tree": {"type": "graph.use", "graph": "part", "inputs": {"model": {"expr": "$kind"}}},
				"other": {"type": "geometry.import", "file": "branch"},
				"chosen": {"type": "flow.switch", "index": "$which", "options": ["tree.shape", "other"]},
				"unused": {"type": "geometry.import", "file": "unused.obj"},
				"late": {"type": "material", "file": {"expr": "$time > 100 ? 'late' : 'early'"}},
				"painted": {"type": "material", "properties": {"base_color_texture": {"expr": "$which > 5 ? 'high.png' : $free"}}}},
			"outputs": {"a": {"geometry": "chosen", "material": "late"}, "b": {"geometry": "bare", "material": "painted"}}}`,
		"fx/part.procGraph": `{"procGraph": 1, "inputs": {"model": {"type": "text", "default": "overridden"}},
			"nodes": {"read": {"type": "geometry.import", "file": {"expr": "$model"}}}, "outputs": {"shape": {"geometry": "read"}}}`,
		"models/oak.obj": triangleOBJ, "models/birch.obj": "mtllib birch.mtl\nusemtl bark\n" + triangleOBJ, "fx/branch.obj": triangleOBJ,
		"models/birch.mtl": "newmtl bark\nmap_Kd bark.png\n", "models/bark.png": "",
		"fx/early.material": `{}`, "fx/late.material": `{"shader": "late", "properties": {"mask": "mask.png"}}`,
		"fx/late.shader": "#include \"shared\"\n#property mask texture white" + fragment, "shared.shaderModule": "const A = 1;", "fx/mask.png": "",
		"fx/default.png": "", "fx/high.png": "", "fx/given.png": "",
	}
	files := map[string]string{"procgen.json": "{}", "notes.txt": "secret", "fx/uv": "secret", "fx/unused.obj": triangleOBJ, "fx/overridden.obj": triangleOBJ,
		"fx/label.png": "", "fx/compared.png": "", "fx/other.procGraph": "{}", "models/ash.obj": triangleOBJ}
	var want []string
	for name, text := range needed {
		files[name], want = text, append(want, "0/"+name)
	}
	inPublishedPackage(t, files)
	slices.Sort(want)
	if got, _ := publishedFiles(t, "fx/main.procGraph", "--set=free=given.png"); !slices.Equal(got, want) {
		t.Errorf("got %q,\nwant %q", got, want)
	}
}

func importing(file string) string {
	return `{"procGraph": 1, "nodes": {"m": {"type": "geometry.import", "file": ` + file + `}}, "outputs": {"m": {"geometry": "m"}}}`
}

func TestPublishTakesFilesFromExtraFoldersWithoutTellingWhereTheyAre(t *testing.T) {
	inPublishedPackage(t, map[string]string{"game/fx/a.procGraph": importing(`"../../art/m.obj"`), "art/m.obj": triangleOBJ, "art/n.obj": "", "private/p.obj": ""})
	here, err := os.Getwd()
	graphtest.Must(t, err)
	got, _ := publishedFiles(t, filepath.Join(here, "game/fx/a.procGraph"), "--path=private", "--path="+filepath.Join(here, "art"))
	if want := []string{"0/a.procGraph", "1/m.obj"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	archive, err := zip.OpenReader("site/graph.zip")
	graphtest.Must(t, err)
	manifest, err := fs.ReadFile(archive, "published.json")
	if graphtest.Must(t, err); !strings.Contains(string(manifest), `"folders":["/_/fx","/art"]`) {
		t.Errorf("the manifest is %s", manifest)
	}
	graphtest.Must(t, archive.Close())

	graphtest.Must(t, os.WriteFile("art/b.procGraph", []byte(importing(`"`+filepath.ToSlash(here)+`/art/m.obj"`)), 0o666))
	if status, log := publishSite(t, "art/b.procGraph"); status != exitBadInput || !strings.Contains(log, "absolute path") {
		t.Errorf("an absolute path gave %d:\n%s", status, log)
	}
}

func TestPublishWarnsOfANameThatLuaComputes(t *testing.T) {
	inPublishedPackage(t, map[string]string{"m1.obj": triangleOBJ, "m2.obj": triangleOBJ,
		"pick.module": `return {outputs = {name = "text"}, run = function() return {name = "m" .. 1} end}`,
		"a.procGraph": strings.Replace(importing(`{"expr": "pick.name"}`), `"nodes": {`, `"nodes": {"pick": {"type": "script.module", "module": "pick"}, `, 1)})
	if got, log := publishedFiles(t, "a.procGraph"); !slices.Contains(got, "0/m1.obj") || slices.Contains(got, "0/m2.obj") || !strings.Contains(log, "--include") {
		t.Errorf("it published %q, and said\n%s", got, log)
	}
	if got, _ := publishedFiles(t, "a.procGraph", "--include=m2.obj"); !slices.Contains(got, "0/m2.obj") {
		t.Errorf("it published %q", got)
	}
}

func TestPublishWritesTextAsTextAndKeepsTheUsersPage(t *testing.T) {
	inPublishedPackage(t, map[string]string{"<b>.procGraph": `{"procGraph": 1, "doc": "\"><script>", "nodes": {"b": {"type": "mesh.box"}}, "outputs": {"b": {"geometry": "b"}}}`})
	publishedFiles(t, "<b>.procGraph")
	_, log := publishedFiles(t, "<b>.procGraph", "--seed=2")
	page, err := os.ReadFile("site/index.html")
	if graphtest.Must(t, err); bytes.Contains(page, []byte("<b>")) || bytes.Contains(page, []byte("<script>")) || !strings.Contains(log, "no still image") {
		t.Errorf("it said %q, and the page is\n%s", log, page)
	}
	graphtest.Must(t, os.WriteFile("site/index.html", []byte("mine"), 0o666))
	status, log := publishSite(t, "<b>.procGraph")
	if page, _ = os.ReadFile("site/index.html"); status != exitBadInput || string(page) != "mine" {
		t.Errorf("it ended with %d, and left %q:\n%s", status, page, log)
	}
}
