//go:build js

package main

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"syscall/js"
	"testing/fstest"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/promise"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/tool/publish/archive"
)

// A program is a graph, with the settings that it was published with.
type program struct {
	*procgen.Program
	published archive.Manifest
	clocked   bool            // the graph reads the clock
	timed     map[uint64]bool // whether a shader does, by its version
}

func (p *program) readsTime(d frame.Draw) bool {
	if d.Material == nil {
		return false
	}
	shader := d.Material.Shader
	if _, known := p.timed[shader.Version]; !known {
		p.timed[shader.Version] = render.ReadsTime(shader)
	}
	return p.timed[shader.Version]
}

// load reads an archive, or else a graph file whose package is its folder on a web server.
func (s *session) load(ctx context.Context, r *request) (_ answer, err error) {
	var p program
	var file *assets.File
	if r.data.Truthy() {
		p.published, file, err = archive.Open(bytesOf(r.data))
	} else {
		file, err = assets.New(assets.Root{FS: &webFolder{r.URL, fstest.MapFS{}}, Dir: "/"}).Open(r.Name)
	}
	if err != nil {
		return nil, err
	}
	loaded, graph, problems := (*engine.Engine)(s.engine).Compile(ctx, file)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	p.Program, p.clocked, p.timed = (*procgen.Program)(loaded), graph.Clocked, map[uint64]bool{}
	s.last++
	s.programs[s.last] = &p

	inputs := []map[string]any{}
	for i, input := range p.Inputs() {
		about := map[string]any{"name": input.Name, "doc": input.Doc, "type": input.Type, "choices": input.Choices}
		if input.Default != nil {
			about["value"] = input.Default
		}
		if text, set := p.published.Inputs[input.Name]; set {
			if about["value"], err = loaded.ParseInput(input.Name, text); err != nil {
				return nil, err
			}
		}
		for key, limit := range map[string]float64{"min": input.Min, "max": input.Max} {
			if !math.IsInf(limit, 0) {
				about[key] = limit
			}
		}
		if slider := graph.Inputs[i].Port.Slider; slider.Set {
			about["slider"] = [2]float64{slider.Min, slider.Max}
		}
		inputs = append(inputs, about)
	}
	return map[string]any{"program": s.last, "doc": p.Doc(), "loop": p.Loop(), "length": loaded.Length(),
		"seed": p.published.Seed, "inputs": inputs}, nil
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// A webFolder fetches each file when it is first asked for. It cannot be listed, so a graph must give its files' paths.
type webFolder struct {
	url     string
	fetched fstest.MapFS
}

func (w *webFolder) Open(name string) (fs.File, error) {
	if name == "." {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.ErrUnsupported}
	}
	if w.fetched[name] == nil {
		data, err := promise.Await(host.Call("fetch", w.url, name))
		if err == nil && !data.Truthy() {
			err = fs.ErrNotExist
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		w.fetched[name] = &fstest.MapFile{Data: bytesOf(data)}
	}
	return w.fetched.Open(name)
}
