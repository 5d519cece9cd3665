package promises

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/graphtest"
)

const module = "github.com/procgen/procgen"

func TestGoAPI(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", module+"/...").Output()
	graphtest.Must(t, err)
	compiled, public := map[string]string{}, []string(nil)
	for line := range strings.Lines(string(listing)) {
		parts := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if compiled[parts[0]] = parts[2]; strings.HasPrefix(parts[0], module) && parts[1] != "main" && parts[2] != "" && !strings.Contains(parts[0], "/internal/") {
			public = append(public, parts[0])
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var offered []string
	for _, path := range public {
		p, err := packages.Import(path)
		graphtest.Must(t, err)
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				offered = append(offered, describe(p.Name()+"."+name, object)...)
			}
		}
	}
	record(t, "go.txt", offered)
}

// parameterName matches what may change freely in a signature.
var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

func spell(t types.Type) string {
	return parameterName.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1")
}

// describe returns a line for a name, and one for each of its fields and methods. An interface is one line, since
// adding to it would break those who implement it.
func describe(name string, object types.Object) []string {
	switch o := object.(type) {
	case *types.Const:
		return []string{fmt.Sprint(name, " ", spell(o.Type()), " = ", o.Val())}
	case *types.TypeName:
		if o.IsAlias() {
			return []string{name + " type"}
		}
	default:
		return []string{name + " " + spell(o.Type())}
	}
	lines := []string{name + " type " + spell(object.Type().Underlying())}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		lines[0] = name + " type struct"
		for f := range fields.Fields() {
			if f.Exported() && !strings.Contains(types.TypeString(f.Type(), nil), "/internal/") {
				lines = append(lines, name+"."+f.Name()+" "+spell(f.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+spell(method.Type()))
		}
	}
	return lines
}
