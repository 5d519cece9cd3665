// Package command is the command line: a file for each command, which turns arguments into calls to the root package.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/tool/release"
)

// The exit statuses.
const (
	exitOK       = 0
	exitBadInput = 1
	exitBadUsage = 2
	exitMissing  = 3
)

// ExitInterrupted is the status after Ctrl-C, as shells report SIGINT.
const ExitInterrupted = 130

// commands is the grammar. Each command has a method Run(*session) error.
type commands struct {
	Edit    editCommand    `cmd:"" help:"Serve the editor for a graph and its package."`
	Check   checkCommand   `cmd:"" help:"Report every problem in graph files and Lua scenes."`
	Eval    evalCommand    `cmd:"" help:"Evaluate a graph and describe its outputs."`
	Render  renderCommand  `cmd:"" help:"Render a graph or a Lua scene as a PNG, a PNG sequence, a GIF or an MP4."`
	Export  exportCommand  `cmd:"" help:"Write a graph's outputs as a GLB, OBJ or PLY file, or its images as PNG, EXR or R16 files."`
	Bake    bakeCommand    `cmd:"" help:"Make a flipbook, or sweep seeds and inputs into many assets."`
	Shaders shadersCommand `cmd:"" help:"Write each material as complete shaders for OpenGL, Vulkan or Godot."`
	Publish publishCommand `cmd:"" help:"Write a static web site that plays a graph."`
	Plan    planCommand    `cmd:"" help:"Show which nodes run on the CPU or the GPU, what is cached and fused, and each read-back."`
	Convert convertCommand `cmd:"" help:"Convert a Floptle .vfx.ron to an ordinary graph."`
	New     newCommand     `cmd:"" help:"Write a starter graph."`
	Nodes   nodesCommand   `cmd:"" help:"List the node types, or describe some."`
	Schema  schemaCommand  `cmd:"" help:"Print the JSON Schema of a graph file."`
	Bench   benchCommand   `cmd:"" help:"Time the benchmark workloads."`
	Doctor  doctorCommand  `cmd:"" help:"Report the GPU runtime, adapter and ffmpeg found on this machine."`
	Setup   setupCommand   `cmd:"" help:"Install the GPU runtime in the user's cache folder."`

	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags in a shell."`
	Complete   completeCommand   `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

// A session is one run of one command. Results go to out; progress and diagnostics to log.
type session struct {
	context.Context
	out, log io.Writer
	nodes    []graph.Type // in addition to the built-in ones
	warned   map[string]bool
	inputs   inputs

	load func(*procgen.Engine) (*procgen.Program, error) // if set, loads the graph instead of the named file
	view *frame.View                                     // if set, replaces the graph's view
}

// A usageError is a mistake in the arguments that is found only after parsing.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Run runs the command in args, and returns the exit status. For --help and --version it exits by itself.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, nodes []graph.Type) int {
	parser := kong.Must(&commands{}, kong.Name("procgen"), kong.Writers(stdout, stderr),
		kong.Description("Procedural geometry and effects from node graphs. FILE is a .procGraph, a .vfx.ron, or the name of a showcase graph such as arcane_rift."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true), kong.Vars{"version": "procgen " + release.Version()})
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:len(args):len(args)], "--help")
	}
	parsed, err := parser.Parse(args)
	if fault, ok := errors.AsType[*kong.ParseError](err); ok {
		explainUsage(stderr, fault)
		return exitBadUsage
	}
	if err = parsed.Run(&session{Context: ctx, out: stdout, log: stderr, nodes: nodes}); err == nil {
		return exitOK
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "interrupted")
		return ExitInterrupted
	}
	fmt.Fprintln(stderr, diag.From(err, diag.Span{}))
	if _, ok := errors.AsType[usageError](err); ok {
		return exitBadUsage
	}
	if errors.Is(err, diag.ErrMissing) {
		return exitMissing
	}
	return exitBadInput
}

// explainUsage reports a mistake in the arguments, and says where to read more. With no arguments at all it lists the commands.
func explainUsage(stderr io.Writer, fault *kong.ParseError) {
	if len(fault.Context.Args) == 0 {
		fault.Context.Stdout = stderr
		_ = fault.Context.PrintUsage(false)
		fmt.Fprintln(stderr, "\nerror: name a command")
		return
	}
	help := "procgen"
	if selected := fault.Context.Selected(); selected != nil {
		help = selected.FullPath()
	}
	fmt.Fprintf(stderr, "error: %v\n  see %s --help\n", fault, help)
}

// warn prints the warnings that it has not printed before.
func (s *session) warn(warnings diag.List) {
	if s.warned == nil {
		s.warned = map[string]bool{}
	}
	for _, warning := range warnings.Sorted() {
		if text := warning.Error(); !s.warned[text] {
			s.warned[text] = true
			fmt.Fprintln(s.log, text)
		}
	}
}
