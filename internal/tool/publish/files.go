package publish

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/formats/models"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/tool/publish/archive"
	"github.com/procgen/procgen/internal/wgsl"
)

// ReadAll has a program's package read every file that the graph can read with any inputs, and those in extra.
// It warns of each port for which it cannot tell.
func ReadAll(ctx context.Context, p *engine.Program, inputs map[string]string, extra []string) (warnings diag.List, _ error) {
	named := p.NamedFiles(func(input string) []string {
		if text, set := inputs[input]; set {
			return []string{text}
		}
		return nil
	}, false)
	for _, name := range extra {
		file, err := p.File().FindLarge(headroom.Reading(), name)
		if err != nil {
			return nil, err
		}
		named.Files = append(named.Files, file)
	}
	done := map[*assets.File]bool{}
	for _, found := range named.Files {
		file, err := p.Package().Read(headroom.Reading(), found)
		if err != nil {
			return nil, err
		}
		if !done[file] {
			done[file] = true
			readCompanions(ctx, file)
		}
	}
	if len(extra) == 0 {
		for _, at := range named.Computed {
			warnings = append(warnings, at.Warnf("a node computes this file's name, so the page may lack files that other inputs or times need").
				Hintf("name each of them with --include"))
		}
	}
	return warnings, ctx.Err()
}

// readCompanions reads the files that another names. A mistake in one is reported when the graph uses it, as it is outside a browser.
func readCompanions(ctx context.Context, file *assets.File) {
	run := &operator.Run{Context: ctx, Env: &operator.Env{Memory: headroom.Reading()}, Held: new(atomic.Int64), Locate: func(string) diag.Span { return diag.Span{} }}
	switch extension := strings.ToLower(path.Ext(file.Path())); extension {
	case ".material":
		_, _ = shading.Build(run, shading.Spec{File: operator.FileAt(path.Base(file.Path()), diag.Span{}, file)})
	case ".shader":
		_, _ = wgsl.Process(file, wgsl.Material)
	case ".computeshader":
		_, _ = wgsl.Process(file, wgsl.Solver)
	default:
		models.Companions(ctx, file)
	}
}

// Archive returns the archive of the files that a program's package has read. It fills in the manifest's Graph and Folders.
func Archive(p *engine.Program, m archive.Manifest) ([]byte, error) {
	read, dirs := p.Package().Files(), p.Package().Folders()
	used := []int{0}
	for _, file := range read {
		used = append(used, file.Folder())
	}
	slices.Sort(used)
	used = slices.Compact(used)
	files, usedDirs := map[string][]byte{}, make([]string, len(used))
	for _, file := range read {
		file, err := p.Package().Read(headroom.Reading(), file) // A file that was streamed has no data yet.
		if err != nil {
			return nil, err
		}
		files[archive.Path(slices.Index(used, file.Folder()), file.Path())] = file.Data
	}
	for i, folder := range used {
		usedDirs[i] = dirs[folder]
	}
	m.Graph, m.Folders = p.File().Path(), standIns(usedDirs)
	return archive.Write(m, files)
}

// standIns returns absolute paths that lie as the folders do relative to the first, but do not tell where that is.
// The first keeps its own name, which a .vfx.ron may begin its paths with.
func standIns(dirs []string) []string {
	top, _ := filepath.Abs(dirs[0]) // It has been read.
	relative, depth := make([]string, len(dirs)), 0
	for i, dir := range dirs {
		dir, _ = filepath.Abs(dir)
		from, err := filepath.Rel(top, dir)
		if err != nil { // It is on another drive.
			from = filepath.Join("..", filepath.Base(dir))
		}
		relative[i] = filepath.ToSlash(from)
		depth = max(depth, strings.Count("/"+relative[i], "/.."))
	}
	top = path.Join("/", strings.Repeat("_/", max(depth-1, 0)), filepath.Base(top))
	for i := range relative {
		relative[i] = path.Join(top, relative[i])
	}
	return relative
}
