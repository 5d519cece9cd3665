package hosts

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

// shippedGraphs returns the paths of the showcase's graphs and the examples, which between them draw every shipped material.
func shippedGraphs(t *testing.T) (paths []string) {
	t.Helper()
	for _, folder := range []string{"../../packages/effectShowcase", "../../examples"} {
		graphtest.Must(t, filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			needsMore := entry != nil && (entry.Name() == "plugin" || entry.Name() == "extending")
			if needsMore {
				return fs.SkipDir
			}
			if path.Ext(name) == ".procGraph" && (folder != "../../examples" || graphtest.LightInputs(name) == nil) { // The heavy examples use only the default shader.
				absolute, err := filepath.Abs(name)
				paths = append(paths, absolute)
				return err
			}
			return err
		}))
	}
	if len(paths) < 15 {
		t.Fatalf("found only %v", paths)
	}
	return paths
}

// shippedShaders returns each different shader of the shipped graphs, and that of the language test.
func shippedShaders(t *testing.T, language frame.Language) (shaders []frame.Shader) {
	t.Helper()
	seen := map[string]bool{}
	for _, name := range append(shippedGraphs(t), writeFlipbookGraph(t, t.TempDir()), writeRowGraph(t, languageSource(t), languageRows()), writeRandomGraph(t, randomRows(1))) {
		program, err := graphtest.Engine(t, procgen.CPU).Load(t.Context(), name)
		graphtest.Must(t, err)
		all, err := program.Shaders(t.Context(), language)
		graphtest.Must(t, err)
		for _, s := range all {
			if !seen[s.Vertex+s.Fragment] {
				seen[s.Vertex+s.Fragment] = true
				s.Name = strings.TrimSuffix(filepath.Base(name), ".procGraph") + "-" + s.Name
				shaders = append(shaders, s)
			}
		}
	}
	return shaders
}

func TestTranslatedShadersPassTheReferenceCompiler(t *testing.T) {
	for _, language := range []frame.Language{frame.GLSL, frame.ESSL, frame.Vulkan} {
		t.Run(string(language), func(t *testing.T) {
			dir := t.TempDir()
			for _, s := range shippedShaders(t, language) {
				if !json.Valid([]byte(s.Description)) || strings.Contains(s.Vertex+s.Fragment, " buffer ") {
					t.Errorf("%s has a storage buffer, or a description that is not JSON", s.Name)
				}
				vertex, fragment := s.Name+".vert", s.Name+".frag"
				graphtest.Must(t, os.WriteFile(filepath.Join(dir, vertex), []byte(s.Vertex), 0o666))
				graphtest.Must(t, os.WriteFile(filepath.Join(dir, fragment), []byte(s.Fragment), 0o666))
				if language != frame.Vulkan {
					run(t, dir, "glslangValidator", "-l", vertex, fragment)
					continue
				}
				run(t, dir, "glslangValidator", "-V", "-l", vertex, fragment)
				for _, stage := range []string{"vert.spv", "frag.spv"} {
					run(t, dir, "spirv-cross", stage, "--hlsl", "--shader-model", "50")
					run(t, dir, "spirv-cross", stage, "--msl")
				}
			}
		})
	}
}
