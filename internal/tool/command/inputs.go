package command

import (
	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/tool/output"
	"github.com/procgen/procgen/internal/tool/scene"
)

// inputs tracks what a command has loaded, so that it overwrites none of those files.
type inputs struct {
	program *procgen.Program
	scene   *scene.Scene
	values  []string // from --set and --vary, which may name files

	named map[string][]*assets.File // by the name of the graph that names them
}

// list returns the files that have been read, and those that the graphs name but have not needed yet.
func (in *inputs) list() (files []*assets.File) {
	var programs []*procgen.Program
	if in.scene != nil {
		files, programs = in.scene.Sources()
	}
	if in.program != nil {
		programs = append(programs, in.program)
	}
	if in.named == nil {
		in.named = map[string][]*assets.File{}
	}
	for _, p := range programs {
		named, known := in.named[p.Name()]
		if !known {
			named = internals(p).NamedFiles(func(string) []string { return in.values }, true).Files
			in.named[p.Name()] = named
		}
		files = append(append(files, internals(p).Package().Files()...), named...)
	}
	return files
}

// newFiles returns the set through which a command writes its files.
func (s *session) newFiles() *output.Set { return output.NewSet(s.inputs.list) }

// internals returns the implementation behind a public Program.
func internals(p *procgen.Program) *engine.Program { return (*engine.Program)(p) }
