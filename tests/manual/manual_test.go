// Package manual checks the links in the README and the docs, and each piece of code with what its page takes for granted around it.
package manual

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/formats/vdb"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/internal/tool/scene"
	"github.com/tailscale/hujson"
)

const root = "../../"

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	graphtest.Must(t, err)
	return string(text)
}

// block returns the first piece of code on a page that holds a text.
func block(t *testing.T, page, holding string) string {
	for _, match := range fence.FindAllStringSubmatch(read(t, root+page), -1) {
		if strings.Contains(match[2], holding) {
			return match[2]
		}
	}
	t.Fatalf("no code in %s holds %q", page, holding)
	return ""
}

func pages() []string {
	docs, _ := filepath.Glob(root + "docs/*.md")
	return append(docs, root+"README.md", root+"examples/README.md", root+"packages/effectShowcase/README.md")
}

func TestEveryPieceOfCode(t *testing.T) {
	for _, page := range pages() {
		text := read(t, page)
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			language, code := text[at[2]:at[3]], text[at[4]:at[5]]
			t.Run(fmt.Sprint(strings.TrimPrefix(page, root), ":", 1+strings.Count(text[:at[0]], "\n")), func(t *testing.T) {
				switch {
				case language == "sh", language == "text":
				case strings.HasSuffix(page, "tutorial.md"): // its steps add up, and have a test with the examples
				case strings.HasSuffix(page, "web.md") && (language == "ts" || language == "html"): // the tests of hosts/web run these
				case language == "jsonc":
					checkJSON(t, code)
				case language == "wgsl":
					checkWGSL(t, code)
				case language == "lua" && strings.HasPrefix(code, "return"):
					checkGraph(t, `"nodes": {"m": {"type": "script.module", "module": "m"}}`, map[string]string{"m.module": code})
				case language == "lua":
					checkScene(t, code)
				case language == "go":
					checkGo(t, code)
				case language == "c":
					checkC(t, code)
				case language == "gdscript":
					checkGDScript(t, code)
				default:
					t.Errorf("nothing checks %q", language)
				}
			})
		}
	}
}

func checkGraph(t *testing.T, graph string, files map[string]string) {
	if problems := graphtest.Engine(t, procgen.CPU).CheckFS(t.Context(), graphtest.Case{Graph: graph, Files: files}.FS(), graphtest.Main); len(problems) > 0 {
		t.Error(problems)
	}
}

// dancer is a triangle with an animation of one key.
const dancer = `{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, {"componentType": 5126, "count": 1, "type": "SCALAR"},
		{"componentType": 5126, "count": 1, "type": "VEC3"}],
	"animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}`

func checkJSON(t *testing.T, code string) {
	files := map[string]string{
		"ring.procGraph":       read(t, root+"examples/extending/ring.procGraph"),
		"tree.procGraph":       read(t, root+"examples/tree.procGraph"),
		"wave.module":          block(t, "docs/extending.md", "run = function"),
		"spread.computeShader": block(t, "docs/solvers.md", "// spread.computeShader"),
		"rope.computeShader":   block(t, "docs/solvers.md", "// rope.computeShader"),
		"glow.shader":          "#property gain float 1.0\n#property mask texture\nfn fragment(f: Fragment) -> vec4f { return f.color; }",
		"spark.png":            read(t, root+"examples/effects/textures/spark.png"),
		"models/dancer.gltf":   dancer,
		"models/statue.obj":    "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
	}
	var volume strings.Builder
	graphtest.Must(t, vdb.Write(t.Context(), &volume, nil, false))
	files["clouds/cumulus.vdb"], files["cache/data/fluid_data_0001.vdb"] = volume.String(), volume.String()
	const around = `"inputs": {"height": {"type": "float", "default": 1}}, "nodes": {
		"grid": {"type": "mesh.grid"}, "walls": {"type": "mesh.box", "size": 3}, "block": {"type": "mesh.box"}, "pillar": {"type": "mesh.box"}, `
	switch {
	case strings.Contains(code, `"procGraph"`):
		checkGraph(t, code, files)
	case strings.Contains(code, `"type"`):
		checkGraph(t, around+strings.ReplaceAll(code, ".glb", ".obj")+"}", files)
	case strings.HasPrefix(code, `"flipbook"`):
		checkGraph(t, around+`"cards": {"type": "particles.sprites", "geometry": "grid", "texture": "spark.png", `+code+"}}", files)
	case strings.HasPrefix(code, `{ "shader"`):
		files["m.material"] = code
		checkGraph(t, around+`"m": {"type": "material", "file": "m"}}`, files)
	default: // what a command prints
		_, err := hujson.Parse([]byte(code))
		graphtest.Must(t, err)
	}
}

func checkWGSL(t *testing.T, code string) {
	if strings.Contains(code, "fn fragment") {
		checkGraph(t, `"nodes": {"m": {"type": "material", "shader": "m"}}`, map[string]string{"m.shader": code})
		return
	}
	if strings.Contains(code, "// rope.computeShader") {
		checkJSON(t, block(t, "docs/solvers.md", "// rope.procGraph"))
		return
	}
	if !strings.Contains(code, "#binding") { // it takes the place of the first solver's solve
		head, _, _ := strings.Cut(block(t, "docs/solvers.md", "// spread.computeShader"), "fn solve")
		code = head + code
	}
	checkGraph(t, block(t, "docs/solvers.md", `"procGraph"`), map[string]string{"spread.computeShader": code})
}

func checkScene(t *testing.T, code string) {
	name := filepath.Join(t.TempDir(), "scene.lua")
	graphtest.Must(t, os.WriteFile(name, []byte(code), 0o666))
	s, err := scene.Open(graphtest.Engine(t, procgen.CPU), name, scene.Options{MaxSteps: 60})
	graphtest.Must(t, err)
	defer s.Close()
	graphtest.Must(t, s.Seek(t.Context(), 0.05))
}

const goPrelude = `package main
import (
	"context"; "io/fs"; "testing"
	"MODULE"; "MODULE/frame"; "MODULE/graph"; "MODULE/graph/nodetest"; "MODULE/vec"
)
var (
	ctx context.Context; assets fs.FS; t *testing.T; err error; show func(error); playing bool; dt, seconds float64; seed int32; place, transform vec.Mat4
	program *procgen.Program; g *procgen.Generator; renderer *procgen.Renderer; options procgen.RenderOptions; twist graph.Type; _ frame.Camera
)
func main() {
`

// checkGo checks the types of statements. Declarations must be cut from the example plug-in, which has a test.
func checkGo(t *testing.T, code string) {
	if strings.HasPrefix(code, "type ") {
		names, err := filepath.Glob(root + "examples/plugin/*.go")
		graphtest.Must(t, err)
		if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(read(t, name), code) }) {
			t.Error("this is in no file of examples/plugin")
		}
		return
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", strings.ReplaceAll(goPrelude, "MODULE", "github.com/procgen/procgen")+"//line code:1\n"+code+"}", 0)
	graphtest.Must(t, err)
	config := types.Config{
		Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
			compiled, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
			if err != nil {
				return nil, err
			}
			return os.Open(strings.TrimSpace(string(compiled)))
		}),
		Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Error(err)
			}
		},
	}
	_, _ = config.Check("main", files, []*ast.File{file}, nil) // Error has had each
}

func checkC(t *testing.T, code string) {
	cc := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", "-Wall", "-Werror", "-I"+root+"cmd/libprocgen", "-xc", "-")
	cc.Stdin = strings.NewReader("#include <stdio.h>\n#include \"procgen.h\"\nint main(void) {\n" + code + "}")
	if out, err := cc.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

var nodeMember = regexp.MustCompile(`(?m)^\$?\w+\.(\w+)`)

// checkGDScript checks that the add-on declares the member with which each statement begins. Godot itself runs in make test-hosts.
func checkGDScript(t *testing.T, code string) {
	scripts, _ := filepath.Glob(root + "hosts/godot/addons/procgen/*.gd")
	var addOn strings.Builder
	for _, script := range scripts {
		addOn.WriteString(read(t, script))
	}
	members := nodeMember.FindAllStringSubmatch(code, -1)
	if len(members) == 0 {
		t.Error("the code uses nothing of the add-on")
	}
	for _, member := range members {
		if !regexp.MustCompile(`\b(func|var|signal) ` + member[1] + `\b`).MatchString(addOn.String()) {
			t.Errorf("the add-on has no member %s", member[1])
		}
	}
}
