//go:build js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall/js"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/tool/report"
)

// A player is a generator or a pool, with what draws it.
type player struct {
	engine    *procgen.Engine
	program   *program
	generator *procgen.Generator // one of these two is set
	pool      *procgen.Pool

	// frames are those of the last step. While a call on the player is under way, they are either copies or nil.
	frames []*frame.Frame
	copied bool // a step has needed the GPU, so later ones may wait for it
	packs  bool // the host draws the frames, so what is on the GPU must be read back

	renderer *render.Renderer
	packer   procgen.Packer
	calls    []frame.Call // kept, because the host reads them in place
	words    []uint32
}

func (s *session) newPlayer(r *request, pooled bool) (_ answer, err error) {
	p := &player{engine: s.engine, program: s.programs[r.Program], packs: r.Packed, packer: procgen.Packer{Language: frame.ESSL}}
	if p.program == nil {
		return nil, errors.New("this graph has been disposed")
	}
	if pooled {
		p.pool = p.program.NewPool()
	} else if err = p.newGenerator(r); err != nil {
		return nil, err
	}
	s.last++
	s.players[s.last] = p
	return s.last, nil
}

// newGenerator replaces the player's generator with one that has no past.
func (p *player) newGenerator(r *request) error {
	g, err := p.program.NewGenerator(procgen.GeneratorOptions{Seed: p.seed(r), Inputs: p.inputs(r)})
	if err != nil {
		return err
	}
	if p.generator != nil {
		p.generator.Close()
	}
	p.generator = g
	return nil
}

func (p *player) seed(r *request) int32 {
	if r.Seed == nil {
		return p.program.published.Seed
	}
	return *r.Seed
}

// inputs returns those of a request, over those that the graph was published with.
func (p *player) inputs(r *request) map[string]any {
	inputs := map[string]any{}
	for name, text := range p.program.published.Inputs {
		inputs[name] = text
	}
	for name, value := range r.Inputs {
		inputs[name] = inputValue(value)
	}
	return inputs
}

// inputValue converts JSON to what Generator.Set takes. All but text goes as a person would type it, so it takes the input's type.
func inputValue(value any) any {
	switch value.(type) {
	case nil, string:
		return value
	}
	text, _ := json.Marshal(value) // It has just been read from JSON.
	return string(text)
}

func (p *player) call(method string, r *request) (answer, error) {
	if method == "pack" {
		return p.pack(r)
	}
	if !p.copied {
		p.frames = nil
	}
	switch method {
	case "advance":
		return p.step(context.Background(), r, false)
	case "seek":
		return p.step(patient(), r, true)
	case "spawn":
		return nil, p.spawn(r)
	case "command":
		return nil, p.each(func(g *procgen.Generator) error { return command(g, r) })
	case "close":
		p.close()
		return nil, nil
	}
	if p.generator == nil {
		return nil, fmt.Errorf("a pool has no %q", method)
	}
	switch method {
	case "reset":
		return nil, p.newGenerator(r)
	case "steps":
		return p.generator.Steps(r.Seconds)
	case "frame":
		return p.chooseView(patient(), r)
	case "render":
		return p.render(patient(), r)
	case "pixels":
		return p.pixels()
	case "dump":
		return p.dump(patient())
	}
	return nil, fmt.Errorf("there is no method %q", method)
}

// each calls use with the generator, or with each that the pool is playing.
func (p *player) each(use func(*procgen.Generator) error) (err error) {
	if p.pool == nil {
		return use(p.generator)
	}
	for _, g := range p.pool.Playing() {
		err = errors.Join(err, use(g))
	}
	return err
}

func command(g *procgen.Generator, r *request) error {
	switch r.Name {
	case "set":
		return set(g, r.Inputs)
	case "controls":
		return control(g, r.Controls)
	case "seed":
		g.SetSeed(*r.Seed)
	case "teleport":
		g.Teleport(*r.Transform)
	case "play":
		g.Play()
	case "pause":
		g.Pause()
	case "stop":
		g.Stop()
	case "clear":
		g.Clear()
	case "restart":
		g.Restart()
	case "burst":
		g.Burst(r.Count)
	default:
		return fmt.Errorf("there is no command %q", r.Name)
	}
	return nil
}

func set(g *procgen.Generator, inputs map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if err := g.Set(name, inputValue(inputs[name])); err != nil {
			return err
		}
	}
	return nil
}

// control changes the controls that a JSON object names.
func control(g *procgen.Generator, changes json.RawMessage) error {
	if changes == nil {
		return nil
	}
	controls := g.Controls()
	if end := controls.BeamEnd; end != nil {
		controls.BeamEnd = new(*end) // The decoder writes through the pointer.
	}
	decoder := json.NewDecoder(strings.NewReader(string(changes)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&controls); err != nil {
		return fmt.Errorf("the controls: %w", err)
	}
	return g.SetControls(controls)
}

func (p *player) spawn(r *request) error {
	g, err := p.pool.Spawn(*r.Transform, p.seed(r))
	if err != nil {
		return err
	}
	if err = errors.Join(set(g, p.inputs(r)), control(g, r.Controls)); err != nil {
		g.Stop() // The pool takes it back.
	}
	return err
}

func (p *player) close() {
	if p.pool != nil {
		p.pool.Close()
	} else {
		p.generator.Close()
	}
	if p.renderer != nil {
		p.renderer.Close()
	}
}

// A status describes a player after a step.
type status struct {
	Time     float64  `json:"time"`
	Finished bool     `json:"finished"`
	Stateful bool     `json:"stateful"`
	Count    int      `json:"count"` // of a generator's particles, or of a pool's generators
	Events   []event  `json:"events"`
	Lights   []light  `json:"lights"`
	Warnings []string `json:"warnings"`
}

// step advances or seeks.
func (p *player) step(ctx context.Context, r *request, seek bool) (_ answer, err error) {
	var s status
	var frames []*frame.Frame
	if p.pool != nil {
		frames, err = p.stepPool(ctx, r.Seconds)
		s.Count = len(p.pool.Playing())
	} else if frames, err = p.stepGenerator(ctx, r, seek); err == nil {
		g := p.generator
		s = status{Time: g.Time(), Finished: g.Finished(), Count: g.EstimatedCount(), Stateful: (*engine.Generator)(g).Instance().Stateful()}
		for _, warning := range g.Warnings() {
			s.Warnings = append(s.Warnings, warning.Error())
		}
	}
	if err != nil || !p.packs {
		return s, err
	}
	s.Events, s.Lights = eventsOf(frames), lightsOf(frames, r.Count)
	if !p.copied && (r.Waits || slices.ContainsFunc(frames, onGPU)) {
		if p.copied = true; p.pool != nil {
			frames, err = p.pool.Frames(ctx)
		}
	}
	if p.copied && err == nil {
		frames, err = copyFrames(ctx, frames)
	}
	if err == nil {
		p.frames = frames
	}
	return s, err
}

func (p *player) stepPool(ctx context.Context, seconds float64) ([]*frame.Frame, error) {
	if err := p.pool.Advance(ctx, seconds); err != nil {
		return nil, err
	}
	if p.copied { // Merged frames cannot be copied.
		return p.pool.Frames(ctx)
	}
	return p.pool.MergedFrames(ctx)
}

func (p *player) stepGenerator(ctx context.Context, r *request, seek bool) (_ []*frame.Frame, err error) {
	if r.Transform != nil {
		p.generator.SetTransform(*r.Transform)
	}
	if seek {
		err = p.generator.Seek(ctx, r.Seconds)
	} else {
		err = p.generator.Advance(ctx, r.Seconds)
	}
	if err != nil || !p.packs {
		return nil, err
	}
	f, err := p.generator.Frame(ctx)
	return []*frame.Frame{f}, err
}

// dump returns what procgen eval --dump prints.
func (p *player) dump(ctx context.Context) (answer, error) {
	outputs, err := p.generator.Outputs(ctx)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = report.WriteJSON(ctx, &text, p.generator.Time(), outputs, true)
	return js.ValueOf(text.String()), err
}
