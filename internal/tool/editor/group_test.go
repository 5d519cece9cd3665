package editor

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

var (
	groupings = flag.Int("groupings", 1, "how many selections to group in each shipped graph")
	costly    = flag.Bool("costly", false, "also group the shipped graphs that take seconds to evaluate")
)

// A grouper runs the page's own code for grouping and ungrouping.
type grouper struct {
	tasks   *json.Encoder
	answers *json.Decoder
}

func startGrouper(t *testing.T, engine *procgen.Engine) grouper {
	script := exec.Command("node_modules/.bin/vite-node", "tests/grouping.ts")
	script.Dir, script.Stderr = "../../../editor", os.Stderr
	in, out := must(script.StdinPipe()), must(script.StdoutPipe())
	if err := script.Start(); err != nil {
		t.Fatalf("%v\nscripts/setup.sh web installs the editor's tools", err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		graphtest.Must(t, script.Wait())
	})
	g := grouper{json.NewEncoder(in), json.NewDecoder(out)}
	graphtest.Must(t, g.tasks.Encode(describeRegistry(internals(engine).Registry())))
	return g
}

func hashGeometry(h hash.Hash, g geometry.Geometry) {
	fmt.Fprintln(h, g.Count, g.Curves)
	for _, indices := range [][]uint32{g.Triangles, g.Faces, g.Vertices} {
		must(0, binary.Write(h, binary.LittleEndian, indices))
	}
	for _, attributes := range [][]geometry.Attribute{g.Attributes, g.FaceAttributes} {
		for _, a := range attributes {
			if a.Name == geometry.MaterialIndex {
				continue
			}
			fmt.Fprintln(h, a.Name, a.Type)
			must(0, binary.Write(h, binary.LittleEndian, a.Floats))
			must(0, binary.Write(h, binary.LittleEndian, a.Ints))
		}
	}
	// A cached result brings its own copy of a material, so the list of materials may differ where each point's does not.
	sums, chosen := make([]uint32, len(g.Materials)), make([]uint32, g.Count)
	for k, m := range g.Materials {
		sum := crc32.NewIEEE()
		fmt.Fprintln(sum, m.Shader.Version, m.Blend, m.Cull, m.Layer, m.Default)
		for _, v := range m.Values {
			if fmt.Fprintln(sum, v.Floats, v.Int); v.Texture != nil {
				must(sum.Write(v.Texture.Image.Pix))
			}
		}
		sums[k] = sum.Sum32()
	}
	indices, _ := g.Stored(geometry.MaterialIndex)
	for i := range chosen {
		if k := table.Index(indices.Ints, i, len(g.Materials)); k >= 0 {
			chosen[i] = sums[k]
		}
	}
	must(0, binary.Write(h, binary.LittleEndian, chosen))
	for _, prototype := range g.Prototypes {
		hashGeometry(h, prototype)
	}
}

// results returns a hash of each output of a text, and its ports as the server would send them.
func results(t *testing.T, engine *procgen.Engine, files *workspace, name, text string) (map[string]string, checked) {
	loaded, g, problems := internals(engine).Compile(t.Context(), must(files.unsaved(map[string]string{name: text}).Open(name)))
	if err := problems.Err(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	generator := must((*procgen.Program)(loaded).NewGenerator(procgen.GeneratorOptions{Seed: 5, Inputs: graphtest.LightInputs(name)}))
	defer generator.Close()
	graphtest.Must(t, generator.Seek(t.Context(), 0.05))
	hashes := map[string]string{}
	for name, o := range graphtest.Outputs(t, generator) {
		h := sha256.New()
		fmt.Fprintln(h, o.Kind, o.Value, o.Particles, o.Born)
		hashGeometry(h, o.Geometry)
		if o.Image != nil {
			must(0, binary.Write(h, binary.LittleEndian, o.Image.Pixels))
		}
		hashes[name] = fmt.Sprintf("%.4x", h.Sum(nil))
	}
	return hashes, checkedOf(name, g, files)
}

var (
	lineComment = regexp.MustCompile(`(?m)(^|\s)// .*$`)
	costlyGraph = regexp.MustCompile(`^(building|banner|pyro|steps)\b`)
	prewarm     = regexp.MustCompile(`"prewarm": [\d.]+`)
)

func TestGroupingAndUngroupingChangeNoResult(t *testing.T) {
	engine := graphtest.Engine(t, procgen.Auto)
	page := startGrouper(t, engine)
	for _, folder := range []string{"../../../examples", "../../../packages/effectShowcase"} {
		files := must(openWorkspace(folder, nil))
		for _, name := range files.list() {
			if path.Ext(name) != program.Extension || strings.HasPrefix(name, "plugin/") { // those need a custom build
				continue
			}
			if costlyGraph.MatchString(name) && !*costly {
				continue
			}
			t.Run(name, func(t *testing.T) {
				_, file, err := files.read(name)
				graphtest.Must(t, err)
				original := prewarm.ReplaceAllString(file.Text, `"prewarm": 0`)
				want, ports := results(t, engine, files, name, original)
				random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name))))
				for range *groupings {
					text, ports := original, ports
					edit := func(task object) (added string) {
						task["text"], task["checked"], task["seed"] = text, ports, 1+random.IntN(1<<30)
						var answer struct{ FileText, Name string }
						graphtest.Must(t, page.tasks.Encode(task))
						graphtest.Must(t, page.answers.Decode(&answer))
						text = answer.FileText
						var got map[string]string
						if got, ports = results(t, engine, files, name, text); !maps.Equal(got, want) {
							t.Fatalf("the outputs were %v, and are now %v, in\n%s", want, got, text)
						}
						return answer.Name
					}
					outer := edit(object{})
					inner := edit(object{"inline": outer})
					edit(object{"ungroup": outer})
					edit(object{"ungroup": inner})
					for _, comment := range lineComment.FindAllString(original, -1) {
						if !strings.Contains(text, strings.TrimSpace(comment)) {
							t.Fatalf("the comment %q is not in\n%s", comment, text)
						}
					}
				}
			})
		}
	}
}
