package command

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/tool/bake"
	"github.com/procgen/procgen/internal/tool/output"
	"github.com/procgen/procgen/internal/tool/release"
	"github.com/procgen/procgen/internal/tool/scene"
)

const (
	// defaultDuration is the seconds in the flipbook of a graph that has neither a loop nor a length.
	defaultDuration = 2
	// longestWait is how many seconds a flipbook waits for a loop to fill with particles, or for a one-shot's last particle to die.
	longestWait = 30
	// removalLag is the most steps by which a particle is removed after its lifetime ends.
	removalLag = 2
)

// A baker makes the assets of one run on one engine, so that they share cached results.
type baker struct {
	*bakeCommand
	s        *session
	engine   *procgen.Engine
	program  *procgen.Program
	renderer *render.Renderer

	common map[source]bool   // the files that the recipe covers
	hashes map[string]string // what sourceHash has returned
}

// A source is one version of a file in the graph's package.
type source struct {
	path string
	key  digest.Key
}

func (b *baker) generator(v bake.Variant) (*procgen.Generator, error) {
	flags := b.sharedFlags
	flags.Seed, flags.Set = seed(v.Seed), slices.Clone(b.Set)
	for _, name := range slices.Sorted(maps.Keys(v.Inputs)) {
		flags.Set = append(flags.Set, setting{name, v.Inputs[name]})
	}
	return flags.start(b.program, false)
}

// recipe returns a hash of what all the assets are made from: the build, the flags, and the files that the first variant reads.
// Every shard evaluates that variant, because a graph reads its textures and models only when it needs them.
func (b *baker) recipe(first bake.Variant) (string, error) {
	g, err := b.generator(first)
	if err != nil {
		return "", err
	}
	defer g.Close()
	if _, err := g.Outputs(b.s); err != nil {
		return "", err
	}
	b.s.warn(g.Warnings())
	b.common = map[source]bool{}
	for _, f := range internals(b.program).Package().Files() {
		b.common[source{f.Path(), f.Key}] = true
	}
	flags, err := json.Marshal([]any{release.Version(), b.program.Fingerprint(), b.bakedLook, b.Time, b.timeGiven, fmt.Sprintf("%q", b.Set), b.Node, b.FPS, b.Backend})
	sum := sha256.Sum256(flags)
	return hex.EncodeToString(sum[:16]), err
}

// sourceHash returns the present hash of a file in the graph's package, or "" if the file cannot be read.
func (b *baker) sourceHash(path string) string {
	if _, known := b.hashes[path]; !known {
		b.hashes[path] = ""
		if f, err := internals(b.program).Package().Fresh().OpenInAnyRoot(int64(b.Memory), path); err == nil {
			b.hashes[path] = hex.EncodeToString(f.Key[:])
		}
	}
	return b.hashes[path]
}

// extraSources returns the hashes of the files that the program has read and the recipe does not cover.
func (b *baker) extraSources() map[string]string {
	extra := map[string]string{}
	for _, f := range internals(b.program).Package().Files() {
		if !b.common[source{f.Path(), f.Key}] {
			extra[f.Path()] = hex.EncodeToString(f.Key[:])
		}
	}
	return extra
}

// write drafts one asset, for bake.Batch.Make.
func (b *baker) write(files *output.Set, path string, d *bake.Description) (err error) {
	// A program reads each file once. Loading it again shows which extra files this variant reads, whichever variants came before.
	if len(b.extraSources()) > 0 {
		if b.program, err = b.s.program(b.engine, b.File); err != nil {
			return err
		}
	}
	g, err := b.generator(d.Variant)
	if err != nil {
		return err
	}
	defer g.Close()
	if b.imageFormat() != "" {
		d.Flipbook, err = b.flipbook(files, g, d.Variant, path)
	} else {
		export := exportCommand{graphArgs: b.graphArgs, Output: path, Instances: b.Instances, Duration: b.Duration}
		err = export.write(b.s, files, g, "."+b.Format)
	}
	b.s.warn(g.Warnings())
	d.Sources = b.extraSources()
	return err
}

// start returns the time at which a variant's flipbook starts if the flags do not say. A loop whose particles carry over starts
// with too few of them, so its flipbook would jump at each repeat. It is therefore baked from the first period that is full.
func (b *baker) start(v bake.Variant) (float64, error) {
	if b.program.Loop() == 0 {
		return 0, nil
	}
	g, err := b.generator(v)
	if err != nil {
		return 0, err
	}
	defer g.Close()
	return firstFullPeriod(b.s, b.program, g)
}

// firstFullPeriod returns the start of the first period of a loop that begins with as many particles as the next.
func firstFullPeriod(s *session, program *procgen.Program, g *procgen.Generator) (float64, error) {
	period := program.Loop()
	for n, before := 0.0, 0; ; n++ {
		if err := g.Seek(s, n*period+removalLag/program.StepRate()); err != nil {
			return 0, err
		}
		const slack = 1.02 // A stream's count wavers by a particle or two.
		live := g.EstimatedCount()
		if n > 0 && float64(live) <= slack*float64(before) {
			return (n - 1) * period, nil
		}
		if before = live; n > 0 && (n+1)*period > longestWait {
			return n * period, nil
		}
	}
}

// duration returns the seconds that a variant's flipbook covers if the flags do not say.
func (b *baker) duration(v bake.Variant) (float64, error) {
	length := internals(b.program).Length()
	if length == 0 {
		return cmp.Or(b.program.Loop(), defaultDuration), nil
	}
	end, err := b.lastDeath(v, length)
	if start := float64(b.Time); start < end {
		return end - start, err
	}
	return defaultDuration, err
}

// lastDeath returns the time at which a one-shot effect is over. Its particles may outlive its length.
func (b *baker) lastDeath(v bake.Variant, length float64) (float64, error) {
	g, err := b.generator(v)
	if err != nil {
		return 0, err
	}
	defer g.Close()
	rate := b.program.StepRate()
	first := math.Ceil(length * rate)
	for step := first; step <= first+longestWait*rate; step++ {
		if err := g.Seek(b.s, (step+removalLag)/rate); err != nil {
			return 0, err
		}
		if g.Finished() && step == first {
			return length, nil
		} else if g.Finished() {
			return (step + 1) / rate, nil
		}
	}
	b.s.warn(diag.List{diag.Span{}.Warnf("particles outlive the effect's length by over %d s, so the flipbook ends at its length", longestWait).
		Hintf("give --duration to bake more")})
	return length, nil
}

// layout returns the flipbook that the flags ask for.
func (b *baker) layout(v bake.Variant) (book bake.Flipbook, err error) {
	book = bake.Flipbook{FrameWidth: b.Size.X, FrameHeight: b.Size.Y, Start: float64(b.Time), Duration: float64(b.Duration)}
	if !b.timeGiven {
		if book.Start, err = b.start(v); err != nil {
			return book, err
		}
	}
	frames, fps := float64(cmp.Or(b.Frames, 64)), float64(b.FPS)
	if book.Duration == 0 && fps > 0 && b.Frames > 0 {
		book.Duration = frames / fps
	} else if book.Duration == 0 {
		if book.Duration, err = b.duration(v); err != nil {
			return book, err
		}
	}
	if fps > 0 && b.Frames == 0 {
		frames = max(math.Round(book.Duration*fps), 1)
	} else if fps > 0 && math.Round(book.Duration*fps) != frames {
		return book, usageError{errors.New("--frames is not --duration times --fps; give only two of them")}
	}
	columns := cmp.Or(float64(b.Columns), math.Ceil(math.Sqrt(frames)))
	rows := math.Ceil(frames / columns)
	if width, height := columns*float64(b.Size.X), rows*float64(b.Size.Y); max(width, height) > largestSide {
		return book, fmt.Errorf("a flipbook of %.0fx%.0f is over the limit of 16,384 pixels a side", width, height)
	}
	if err := b.budget().Reserve(bake.TexelBytes(b.imageFormat(), b.Passes) * columns * rows * float64(b.Size.X*b.Size.Y)); err != nil {
		return book, fmt.Errorf("the flipbook is too large: %w", err)
	}
	book.Frames, book.Columns, book.Rows = int(frames), int(columns), int(rows)
	book.FPS, book.Loops = frames/book.Duration, b.Loop || book.Duration == b.program.Loop()
	book.Crossfade, err = b.crossfade(book)
	return book, err
}

// crossfade returns how many frames may be faded together to close a flipbook's loop.
func (b *baker) crossfade(book bake.Flipbook) (int, error) {
	switch {
	case b.Crossfade == nil && book.Loops:
		return book.Frames / 4, nil
	case b.Crossfade == nil || *b.Crossfade == 0:
		return 0, nil
	case !book.Loops:
		return 0, usageError{errors.New("only a loop has a --crossfade; add --loop")}
	case float64(*b.Crossfade) > book.Duration:
		return 0, usageError{fmt.Errorf("--crossfade is longer than the loop, which lasts %g s", book.Duration)}
	}
	return max(int(math.Round(float64(*b.Crossfade)*book.FPS)), 1), nil
}

// framing settles what --framing auto means for a graph.
func (b *baker) framing(hasView bool) bake.Framing {
	switch {
	case b.Framing != bake.FrameAuto:
		return b.Framing
	case b.Opaque || b.Eye != nil || b.Target != nil:
		return bake.FrameView
	case hasView:
		return bake.FrameAuto
	}
	return bake.FrameFit
}

// hiding is a subject without some of its outputs.
type hiding struct {
	scene.Subject
	outputs []string
}

func (h hiding) Frames(ctx context.Context) (shown []*frame.Frame, err error) {
	frames, err := h.Subject.Frames(ctx)
	if err != nil {
		return nil, err
	}
	for _, whole := range frames {
		f := *whole
		f.Draws = slices.DeleteFunc(slices.Clone(f.Draws), func(d frame.Draw) bool { return slices.Contains(h.outputs, d.Output) })
		f.Volumes = slices.DeleteFunc(slices.Clone(f.Volumes), func(v frame.Volume) bool { return slices.Contains(h.outputs, v.Output) })
		f.Lights = slices.DeleteFunc(slices.Clone(f.Lights), func(l frame.Light) bool { return slices.Contains(h.outputs, l.Output) })
		shown = append(shown, &f)
	}
	return shown, nil
}

func (b *baker) flipbook(files *output.Set, g *procgen.Generator, v bake.Variant, path string) (*bake.Flipbook, error) {
	book, err := b.layout(v)
	if err == nil && b.renderer == nil {
		b.renderer, err = (*engine.Engine)(b.engine).NewRenderer()
	}
	if err != nil {
		return nil, err
	}
	first, err := g.Frame(b.s)
	if err != nil {
		return nil, err
	}
	camera := &renderCommand{graphArgs: b.graphArgs, Size: b.Size, cameraFlags: b.cameraFlags, Transparent: !b.Opaque}
	camera.Time = seconds(book.Start)
	shot := shot{renderCommand: camera, s: b.s, subject: hiding{scene.Alone(g), b.Hide}, fps: book.FPS, length: book.Frames}
	job := bake.Job{
		Book: book, Format: b.imageFormat(), Passes: b.Passes, Framing: b.framing(first.View != nil), Raw: b.Raw, Opaque: b.Opaque,
		InSweep: !b.single(), Renderer: b.renderer, Frames: shot.framesAt, Repeat: b.s.repeat,
	}
	err = job.Make(files, path)
	return &job.Book, err
}
