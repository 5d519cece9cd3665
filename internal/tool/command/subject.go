package command

import (
	"errors"
	"fmt"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/tool/scene"
)

// show loads a graph or a scene, calls use with it, and then prints its warnings. It will be played for length seconds after --time.
// reach advances the subject from time 0 to --time, and shows progress. The GPU opens while the graph loads and builds its geometry.
func (a *graphArgs) show(s *session, length float64, use func(_ *procgen.Engine, _ scene.Subject, reach func() error) error) error {
	host, err := a.engine(s)
	if err != nil {
		return err
	}
	defer host.Close()
	opening := (*engine.Engine)(host).StartOpening(s)
	if !scene.Named(a.File) {
		g, err := a.generator(s, host, a.File, false)
		if err != nil {
			return err
		}
		defer g.Close()
		defer func() { s.warn(g.Warnings()) }()
		(*engine.Generator)(g).BuildAhead(opening)
		return use(host, scene.Alone(g), func() error { return a.reach(s, g) })
	}
	played, err := a.scene(s, host, a.File)
	if err != nil {
		return err
	}
	defer func() { s.warn(played.Warnings()) }()
	defer played.Close()
	end := float64(a.Time)
	if _, err := played.Steps(end + length); err != nil {
		return err
	}
	slices := int(min(end*scene.Rate/10+1, 100))
	reach := func() error {
		return s.repeat(slices, "simulating", func(n int) error { return played.Seek(s, end*(float64(n+1)/float64(slices))) })
	}
	return use(host, played, reach)
}

// scene opens a scene as the flags ask.
func (f *sharedFlags) scene(s *session, host *procgen.Engine, file string) (*scene.Scene, error) {
	if f.Node != "" {
		return nil, usageError{errors.New("--node names a node of a graph, and a scene has none")}
	}
	options := scene.Options{Seed: int32(f.Seed), Inputs: map[string]string{}, Paths: f.Path, MaxSteps: int64(f.MaxSteps),
		Log: func(text string) { fmt.Fprintln(s.log, text) }}
	for _, set := range f.Set {
		options.Inputs[set.name] = set.value
	}
	opened, err := scene.Open(host, file, options)
	s.inputs.scene = opened
	return opened, err
}
