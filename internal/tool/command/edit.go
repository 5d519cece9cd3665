package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/tool/editor"
)

// usualPort is tried first, because a browser keeps the sizes of the editor's panels by address.
const usualPort = 7341

type editCommand struct {
	File    string          `arg:"" optional:"" help:"A .procGraph, which need not exist yet, a .vfx.ron, or a package's folder. Without it, the showcase."`
	Host    string          `default:"127.0.0.1" help:"The address to listen on. Any but loopback sends the token over the network unencrypted."`
	Port    *uint16         `placeholder:"N" help:"The port to listen on; 0 takes any. Without it, 7341 if that is free."`
	Backend procgen.Backend `enum:"auto,cpu,gpu" default:"auto" help:"Where fields and particles run: ${enum}."`
	Memory  byteSize        `default:"4GiB" help:"The most geometry that the graph may hold."`
	Path    []string        `sep:"none" placeholder:"DIR" help:"Another folder that the graph may read. May be repeated."`
}

func (c *editCommand) Run(s *session) error {
	pages, err := editor.Pages()
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	config, err := os.UserConfigDir() // not the cache folder, which may be emptied at any time
	if err != nil {
		return fmt.Errorf("the editor has nowhere to keep unsaved work: %w", err)
	}
	server, err := editor.New(editor.Options{
		File: c.File, Pages: pages, Host: c.Host, Folder: here, Log: s.log, Backups: filepath.Join(config, "procgen", "unsaved"),
		Engine:  procgen.Options{Backend: c.Backend, Memory: int64(c.Memory), Paths: c.Path, Nodes: s.nodes},
		Produce: func(ctx context.Context, job editor.Job) error { return c.produce(ctx, s, job) },
	})
	if err != nil {
		return err
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		fmt.Fprintln(s.log, "warning: anyone on the network who sees the address below can change this package's files")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintln(s.log, "Open this in a browser. Ctrl-C stops the editor.")
	fmt.Fprintln(s.out, server.URL(address.String()))
	return server.Serve(s, listener)
}

func (c *editCommand) listen() (net.Listener, error) {
	on := func(port uint16) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(c.Host, strconv.Itoa(int(port))))
	}
	if c.Port != nil {
		return on(*c.Port)
	}
	if listener, err := on(usualPort); err == nil {
		return listener, nil
	}
	return on(0)
}

// produce runs render, export, bake or publish for the editor's buttons, so that they do just what the command line does.
func (c *editCommand) produce(ctx context.Context, s *session, job editor.Job) error {
	run := &session{Context: ctx, out: io.Discard, log: cmp.Or(job.Warnings, io.Discard), nodes: s.nodes, load: job.Load}
	if view := job.Camera; view != nil && (view.FieldOfView != 0 || view.OrthoHeight != 0) { // no flag sets these
		run.view = (*frame.View)(view)
	}
	if job.AutoStart && job.Flipbook == nil {
		var err error
		if job.Time, err = c.autoStart(run, job); err != nil {
			return err
		}
	}
	args := []string{"export", "--instances=" + job.Instances}
	if job.IsRender() {
		args = []string{"render", fmt.Sprintf("--size=%dx%d", job.Width, job.Height), fmt.Sprint("--transparent=", job.Transparent)}
	} else if book := job.Flipbook; book != nil {
		args = []string{"bake", fmt.Sprintf("--size=%dx%d", job.Width, job.Height), fmt.Sprint("--frames=", book.Frames),
			"--framing=" + book.Framing, fmt.Sprint("--loop=", book.Loop)}
		if len(book.Passes) > 0 {
			args = append(args, "--passes="+strings.Join(book.Passes, ","))
		}
	}
	if view := job.Camera; view != nil && args[0] != "export" {
		args = append(args, fmt.Sprintf("--eye=%v,%v,%v", view.Eye[0], view.Eye[1], view.Eye[2]),
			fmt.Sprintf("--target=%v,%v,%v", view.Target[0], view.Target[1], view.Target[2]))
	}
	if job.Duration != 0 {
		args = append(args, fmt.Sprint("--duration=", job.Duration))
	}
	args = append(args, "--node="+job.Node, fmt.Sprint("--backend=", c.Backend), fmt.Sprintf("--memory=%d", int64(c.Memory)))
	if job.Format == editor.Site {
		args = []string{"publish"}
	}
	args = append(args, "unsaved", "--output="+job.Output, fmt.Sprint("--seed=", job.Seed))
	if !job.AutoStart || job.Flipbook == nil { // A bake chooses its own start.
		args = append(args, fmt.Sprint("--time=", job.Time))
	}
	parsed, err := kong.Must(&commands{}, kong.Vars{"version": ""}).Parse(args)
	if err != nil {
		return err
	}
	if err := parsed.Run(run); err != nil {
		return errors.New(withoutFlags.Replace(err.Error()))
	}
	return nil
}

// withoutFlags rewrites advice that names a flag, since the page's dialogs have none.
var withoutFlags = strings.NewReplacer("; raise it with --max-steps", "; choose fewer seconds or an earlier start",
	"raise it with --memory", "choose less, or start the editor with a higher memory limit")

// autoStart returns the time at which a job's clip starts if the page does not say.
func (c *editCommand) autoStart(s *session, job editor.Job) (float64, error) {
	engine, err := procgen.New(procgen.Options{Backend: c.Backend, Memory: int64(c.Memory), Nodes: s.nodes})
	if err != nil {
		return 0, err
	}
	defer engine.Close()
	program, err := job.Load(engine)
	if err != nil || program.Loop() == 0 {
		return 0, err
	}
	g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: job.Seed, Node: job.Node})
	if err != nil {
		return 0, err
	}
	defer g.Close()
	return firstFullPeriod(s, program, g)
}
