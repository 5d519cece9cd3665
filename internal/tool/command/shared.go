package command

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/formats/models"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/tool/scene"
)

// sharedFlags are the flags of every command that evaluates a graph.
type sharedFlags struct {
	Time     seconds         `placeholder:"T" help:"The time to evaluate, in seconds."`
	Set      []setting       `sep:"none" placeholder:"NAME=VALUE" help:"Set an input of the graph. May be repeated."`
	Seed     seed            `placeholder:"N" help:"The graph's seed."`
	Node     string          `placeholder:"NAME" help:"Show this node, or NODE.OUTPUT, instead of the outputs."`
	FPS      positive        `name:"fps" placeholder:"F" help:"Frames per second, both for a clip and for advancing to --time."`
	Backend  procgen.Backend `enum:"auto,cpu,gpu" default:"auto" help:"Where fields and particles run: ${enum}."`
	Memory   byteSize        `default:"4GiB" help:"The memory limit for the graph's geometry."`
	MaxSteps count           `default:"1000000" help:"The limit on the steps, or frames, taken to reach --time."`
	Path     []string        `sep:"none" placeholder:"DIR" help:"Another folder that the graph may read. May be repeated."`
}

// graphArgs name a graph and the time at which to evaluate it.
type graphArgs struct {
	File string `arg:"" help:"A .procGraph, a .vfx.ron, or the name of a showcase graph."`
	sharedFlags
}

func (f *sharedFlags) engine(s *session) (*procgen.Engine, error) {
	for _, set := range f.Set {
		s.inputs.values = append(s.inputs.values, set.value)
	}
	engine, err := procgen.New(procgen.Options{Backend: f.Backend, Memory: int64(f.Memory), MaxSteps: int64(f.MaxSteps), Paths: f.Path, Nodes: s.nodes})
	if err == nil {
		context.AfterFunc(s, engine.Close) // Nothing else can end a wait for the GPU.
	}
	return engine, err
}

// budget limits the memory that the command itself holds, apart from the graph's.
func (f *sharedFlags) budget() table.Budget {
	return table.Limit(min(int64(f.Memory), headroom.Geometry()))
}

// assetKinds are the extensions of the files that graphs name, other than models.
var assetKinds = []string{".shader", ".computeshader", ".shadermodule", ".material", ".module", ".png", ".jpg", ".jpeg", ".vdb"}

// notGraph refuses a file whose name says that it is something else.
func notGraph(file string) error {
	if scene.Named(file) {
		return usageError{fmt.Errorf("%s is a scene, which only render and check accept", file)}
	}
	if models.Is(file) || slices.Contains(assetKinds, strings.ToLower(filepath.Ext(file))) {
		return fmt.Errorf("%s is not a graph; name a .procGraph that uses it", file)
	}
	return nil
}

// program loads a graph, and records it as the command's input.
func (s *session) program(engine *procgen.Engine, file string) (_ *procgen.Program, err error) {
	if s.load != nil {
		s.inputs.program, err = s.load(engine)
	} else if err = notGraph(file); err == nil {
		s.inputs.program, err = engine.Load(s, file)
	}
	return s.inputs.program, err
}

// generator loads a file and returns a generator of it, at time 0, as the flags ask.
func (f *sharedFlags) generator(s *session, engine *procgen.Engine, file string, timed bool) (*procgen.Generator, error) {
	program, err := s.program(engine, file)
	if err != nil {
		return nil, err
	}
	return f.start(program, timed)
}

// start returns a generator of a program, at time 0, as the flags ask.
func (f *sharedFlags) start(program *procgen.Program, timed bool) (*procgen.Generator, error) {
	g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: int32(f.Seed), Node: f.Node, Timed: timed})
	if err != nil {
		return nil, err
	}
	var faults diag.List
	for _, set := range f.Set {
		for _, fault := range diag.From(g.Set(set.name, set.value), diag.Span{}) {
			faults = append(faults, set.explain("--set", fault, program.Inputs()))
		}
	}
	if faults != nil {
		g.Close()
		return nil, faults
	}
	return g, nil
}

// explain restates an error in terms of a flag, and says what the input takes.
func (set setting) explain(flag string, fault *diag.Diagnostic, inputs []procgen.Input) *diag.Diagnostic {
	d := diag.Span{}.Errorf("%s %s=%s: %s", flag, set.name, set.value, fault.Message)
	d.Hint, d.Notes = fault.Hint, fault.Notes
	for _, input := range inputs {
		if input.Name != set.name {
			continue
		}
		if input.Type == "bool" {
			d.Suggest(set.value, []string{"true", "false"})
		}
		about := input.Type
		if input.Default != nil && input.Type != "text" {
			about += ", default " + strings.ReplaceAll(fmt.Sprint(input.Default), " ", ",")
		}
		d.Notef("%s", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", input.Name, about, input.Doc), ": "))
	}
	return d
}

// play calls use with the graph's generator, and then prints its warnings.
func (a *graphArgs) play(s *session, timed bool, use func(*procgen.Engine, *procgen.Generator) error) error {
	engine, err := a.engine(s)
	if err != nil {
		return err
	}
	defer engine.Close()
	g, err := a.generator(s, engine, a.File, timed)
	if err != nil {
		return err
	}
	defer g.Close()
	defer func() { s.warn(g.Warnings()) }()
	return use(engine, g)
}

// reach advances a generator from time 0 to --time.
func (f *sharedFlags) reach(s *session, g *procgen.Generator) error {
	end := float64(f.Time)
	steps, err := g.Steps(end)
	if err != nil {
		return err
	}
	if steps == 0 || end == 0 {
		return g.Seek(s, end)
	}
	// Without --fps, the seek is split into pieces only to show progress.
	pieces := int(min(steps/10+1, 100))
	next := func(n int) error { return g.Seek(s, end*(float64(n+1)/float64(pieces))) }
	if fps := float64(f.FPS); fps > 0 {
		if pieces, err = f.frames(end, fps); err != nil {
			return err
		}
		next = func(n int) error {
			if n == pieces-1 {
				return g.Advance(s, end-float64(n)/fps)
			}
			return g.Advance(s, 1/fps)
		}
	}
	return s.repeat(pieces, "simulating", next)
}

// frames returns how many frames start within a length of time.
func (f *sharedFlags) frames(length, fps float64) (int, error) {
	const slack = 1e-6 // so that 0.1 s at 30 a second is three frames
	n := max(math.Ceil(length*fps-slack), 1)
	if n > float64(f.MaxSteps) {
		return 0, fmt.Errorf("that takes %.10g frames, over the limit of %d; raise it with --max-steps", n, f.MaxSteps)
	}
	return int(n), nil
}

// outputs advances a generator from time 0 to --time, and reads its outputs.
func (f *sharedFlags) outputs(s *session, g *procgen.Generator) ([]procgen.Output, error) {
	if err := f.reach(s, g); err != nil {
		return nil, err
	}
	return g.Outputs(s)
}
