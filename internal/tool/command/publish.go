package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"path"
	"path/filepath"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/tool/publish"
	"github.com/procgen/procgen/internal/tool/publish/archive"
	"github.com/procgen/procgen/vec"
)

type publishCommand struct {
	File   string    `arg:"" help:"A .procGraph, a .vfx.ron, or the name of a showcase graph."`
	Output string    `short:"o" required:"" placeholder:"DIR" help:"The folder to write the site to."`
	Set    []setting `sep:"none" placeholder:"NAME=VALUE" help:"Set the value that an input starts with. May be repeated."`
	Seed   seed      `placeholder:"N" help:"The seed that the graph starts with."`
	cameraFlags
	Time    *seconds `placeholder:"T" help:"The time of the still image that shows while the page loads. The default is 2, or 0.1 for a graph with a length."`
	Size    pixels   `default:"1280x720" help:"The width and height of that image, in pixels."`
	Path    []string `sep:"none" placeholder:"DIR" help:"Another folder that the graph may read. May be repeated."`
	Include []string `sep:"none" placeholder:"NAME" help:"Also publish this file, named as the graph would name it. May be repeated."`
	Script  string   `placeholder:"URL" help:"Load the runtime from this address of a procgen.js, instead of copying it into the site."`
}

func (c *publishCommand) Run(s *session) (err error) {
	if err := c.usage(); err != nil {
		return usageError{err}
	}
	site := publish.Site{Script: c.Script, Eye: coordinates(c.Eye), Target: coordinates(c.Target)}
	if c.Script == "" {
		if site.Runtime, err = publish.Runtime(); err != nil {
			return err
		}
	}
	if err := c.fill(s, &site); err != nil {
		return err
	}
	files := s.newFiles()
	defer files.Discard()
	if err := site.Write(files, c.Output); err != nil {
		return err
	}
	if err := files.Commit(); err != nil {
		return err
	}
	fmt.Fprintln(s.out, filepath.Join(c.Output, publish.PageName))
	return nil
}

func coordinates(p *point) string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf("%v,%v,%v", p[0], p[1], p[2])
}

// fill gives a site its graph and its poster.
func (c *publishCommand) fill(s *session, site *publish.Site) error {
	custom := len(s.nodes) > 0
	s.nodes = nil // The runtime has only the built-in types.
	flags := &sharedFlags{Backend: procgen.CPU, Set: c.Set, Seed: c.Seed, Path: c.Path, Time: 2}
	e, err := flags.engine(s)
	if err != nil {
		return err
	}
	defer e.Close()
	g, err := flags.generator(s, e, c.File, false)
	if err != nil {
		if custom {
			s.warn(diag.List{diag.Span{}.Warnf("node types that are written in Go cannot play in a browser")})
		}
		return err
	}
	defer g.Close()
	program, manifest := internals(s.inputs.program), archive.Manifest{Seed: int32(c.Seed), Inputs: map[string]string{}}
	for _, set := range c.Set {
		manifest.Inputs[set.name] = set.value
	}
	warnings, err := publish.ReadAll(s, program, manifest.Inputs, c.Include)
	if s.warn(warnings); err != nil {
		return err
	}
	if c.Time != nil {
		flags.Time = *c.Time
	} else if program.Length() > 0 && program.Loop() == 0 {
		flags.Time = seconds(min(0.1, program.Length()/2))
	}
	if err = flags.reach(s, g); err == nil {
		site.Poster, manifest.Bounds, err = c.poster(s, e, g)
	}
	if s.warn(g.Warnings()); errors.Is(err, diag.ErrMissing) {
		s.warn(diag.List{diag.Span{}.Warnf("the page has no still image").Notef("%s", diag.From(err, diag.Span{})[0].Message)})
	} else if err != nil {
		return err
	}
	name := path.Base(program.File().Path())
	site.Title, site.Doc = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".vfx"), program.Doc()
	if site.Archive, err = publish.Archive(program, manifest); err != nil {
		return err
	}
	return playArchive(s, e, flags, site.Archive)
}

// poster draws a generator as a JPEG. If the graph has no view, it also returns the bounds that it has framed.
func (c *publishCommand) poster(s *session, e *procgen.Engine, g *procgen.Generator) (_ []byte, framed *vec.Box, _ error) {
	box, err := g.Bounds(s)
	if err != nil {
		return nil, nil, err
	}
	f, err := g.Frame(s)
	if err != nil {
		return nil, nil, err
	}
	view := *cmp.Or(f.View, new(procgen.FitView(box, float32(c.Size.X)/float32(c.Size.Y))))
	if f.View == nil && number.Finite(box.Max.Sub(box.Min).Length()) {
		framed = &box
	}
	view.Eye, view.Target = vec.Vec3(*cmp.Or(c.Eye, (*point)(&view.Eye))), vec.Vec3(*cmp.Or(c.Target, (*point)(&view.Target)))
	renderer, err := e.NewRenderer()
	if err != nil {
		return nil, framed, err
	}
	defer renderer.Close()
	if err := renderer.Draw(procgen.RenderOptions{Width: c.Size.X, Height: c.Size.Y, View: &view}, f); err != nil {
		return nil, nil, err
	}
	drawn, err := renderer.Image()
	if err != nil {
		return nil, nil, err
	}
	var data bytes.Buffer
	err = jpeg.Encode(&data, (*image.RGBA)(drawn), &jpeg.Options{Quality: 88}) // It is opaque.
	return data.Bytes(), framed, err
}

// playArchive evaluates the start of a published graph, as a browser will. It fails if the graph names a file by its absolute path.
func playArchive(s *session, e *procgen.Engine, flags *sharedFlags, data []byte) error {
	_, file, err := archive.Open(data)
	if err != nil {
		return err
	}
	program, _, problems := (*engine.Engine)(e).Compile(s, file)
	var g *procgen.Generator
	if err = problems.Err(); err == nil {
		g, err = flags.start((*procgen.Program)(program), false)
	}
	if err == nil {
		defer g.Close()
		_, err = g.Frame(s)
	}
	if err == nil || errors.Is(err, diag.ErrMissing) {
		return nil
	}
	return append(diag.From(err, diag.Span{}), diag.Span{}.Errorf("the graph does not play from its published files").
		Hintf("name each file by a path from the graph or from the top of its package, and not by an absolute path"))
}
