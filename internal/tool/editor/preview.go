package editor

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/source/assets"
)

const (
	framePeriod  = time.Second / 60
	maxFrameStep = 0.2                    // seconds played between two images; a slower effect plays in slow motion
	idleDelay    = 300 * time.Millisecond // without a change, before the full-quality image is drawn
	reportPeriod = 250 * time.Millisecond
	quickReplay  = 50 * time.Millisecond // an edit restarts the simulation if replaying takes no longer than this
	forever      = time.Hour
)

// A preview renders its page's latest request, on one goroutine.
type preview struct {
	page    *page
	engine  *procgen.Engine
	imager  imager
	monitor monitor
	shaders shaderChecker

	applied     previewRequest   // the parts of the request that have been acted on
	player      *player          // plays the last text that could be drawn, or nil
	edited      *procgen.Program // the latest version of the graph on the canvas, or nil
	editedGraph *program.Graph   // and its nodes
	handles     []handle         // those that the page has
	clock       float64          // the time that is shown, which may lie between steps

	problems diag.List // from checking the latest text
	failure  diag.List // from evaluating or drawing it
	stale    bool      // player plays an earlier text
	halted   bool      // player cannot get past the current time

	changed time.Time // when the image last changed
	played  time.Time // when the clock last moved; zero while it is paused
	unsent  bool      // the page has no image of the current state
	refined bool
}

func newPreview(p *page) *preview {
	return &preview{page: p, engine: p.server.engine, imager: imager{engine: p.server.engine}}
}

func (v *preview) run() {
	defer v.close()
	for {
		ctx, w, room := v.page.begin()
		rest := forever
		if w.Graph != "" && w.Width > 0 && w.Height > 0 && room {
			rest = v.work(ctx, w)
			v.answerTools(ctx, w)
			if rest = min(rest, v.report(ctx, w)); rest == forever && ctx.Err() == nil {
				v.page.send("settled", w.Serial)
			}
		}
		select {
		case <-v.page.ctx.Done():
			return
		case <-v.page.wake:
		case <-time.After(rest):
		}
	}
}

func (v *preview) close() {
	if v.player != nil {
		v.player.Close()
	}
	v.monitor.close()
	v.imager.close()
}

// work does the next piece of work for a request, and returns the time until more is due.
func (v *preview) work(ctx context.Context, w previewRequest) time.Duration {
	if w.source != v.applied.source || w.revision != v.applied.revision {
		if v.load(ctx, w); ctx.Err() != nil {
			return 0
		}
		v.applied.source, v.applied.revision, v.monitor.urgent = w.source, w.revision, true
	}
	if v.player == nil {
		return forever
	}
	rest, err := v.show(ctx, w)
	switch {
	case ctx.Err() != nil:
		return 0
	case err != nil:
		v.halted, v.unsent, v.refined, v.monitor.urgent = true, false, true, true
		v.applied.Seek = w.Seek
		if !v.stale {
			v.failure = problemsOf(err)
		}
		return forever
	}
	return rest
}

func problemsOf(err error) diag.List {
	if errors.Is(err, eval.ErrUpstream) {
		return nil // the checker has said why
	}
	return diag.From(err, diag.Span{})
}

func (v *preview) touch() {
	v.changed, v.unsent, v.refined, v.monitor.due = time.Now(), true, false, true
}

// show moves the clock as the request asks, and sends an image if one is due.
func (v *preview) show(ctx context.Context, w previewRequest) (time.Duration, error) {
	p := v.player
	if !reflect.DeepEqual(w.viewport, v.applied.viewport) || w.Sweep != p.sweep {
		v.applied.viewport = w.viewport
		p.setSweep(w.Sweep)
		v.touch()
	}
	if w.Seek != v.applied.Seek {
		if v.clock, v.halted, v.played = p.nearestStep(w.Seek.Time), false, (time.Time{}); !v.stale {
			v.failure = nil
		}
		v.touch()
		if err := v.seekShowing(ctx, p, v.clock, w, true); err != nil {
			return forever, err
		}
		v.applied.Seek = w.Seek
	}
	playing := w.Playing && !v.halted && (p.sweep || v.imager.animated || p.in.Stateful() || p.in.Plan().Graph.Clocked)
	if !playing {
		v.played = time.Time{}
	} else if early := framePeriod - time.Since(v.played); early > 0 {
		return early, nil
	} else if err := v.advance(ctx, w); err != nil {
		return forever, err
	}
	if v.unsent {
		v.unsent = false
		return 0, v.sendImage(ctx, p, w, false)
	}
	if v.refined {
		return forever, nil
	}
	if early := idleDelay - time.Since(v.changed); early > 0 {
		return early, nil
	}
	if !p.exact {
		v.clock = earliestLike(v.clock, p.program.Loop())
	}
	if err := v.seekShowing(ctx, p, v.clock, w, false); err != nil {
		return forever, err
	}
	err := v.sendImage(ctx, p, w, true)
	v.refined, v.monitor.due = err == nil, true // a cancelled image is drawn again
	return forever, err
}

// earliestLike maps a time in a later pass of a loop to the second pass, which is the first to inherit particles from another.
func earliestLike(t, loop float64) float64 {
	if loop > 0 && t > 2*loop {
		return loop + math.Mod(t, loop)
	}
	return t
}

// advance plays the time that has passed since the last image.
func (v *preview) advance(ctx context.Context, w previewRequest) error {
	p, now := v.player, time.Now()
	next, loop := v.clock, p.program.Loop()
	if !v.played.IsZero() {
		next += min(now.Sub(v.played).Seconds(), maxFrameStep)
	}
	v.played = now
	end := w.End
	if loop > 0 {
		end = (math.Floor(v.clock/loop) + 1) * loop
	}
	switch {
	case next < end || w.Loop && loop > 0:
	case w.Loop:
		v.clock = 0
		v.touch()
		return p.seek(ctx, 0)
	default:
		next = max(end-min(loop, 0.5/p.program.StepRate()), v.clock) // a loop's end is its start
		v.page.update(func() { v.page.latest.Playing = false })
		v.page.send("ended", nil)
	}
	v.clock = next
	v.touch()
	return p.play(ctx, next)
}

func (v *preview) sendImage(ctx context.Context, p *player, w previewRequest, final bool) error {
	about, jpeg, err := v.imager.render(ctx, p, w, final)
	if err == nil {
		v.page.sendImage(about, jpeg)
	}
	return err
}

func (v *preview) compile(ctx context.Context, files *assets.Package, name string) (*procgen.Program, *program.Graph) {
	file, err := files.Open(name)
	if err != nil {
		v.problems = append(v.problems, problemsOf(err)...)
		return nil, nil
	}
	loaded, g, problems := internals(v.engine).Compile(ctx, file)
	v.problems = append(v.problems, problems...)
	return (*procgen.Program)(loaded), g
}

// load checks the latest texts, and plays them if they can be drawn. Otherwise the last good ones keep playing.
func (v *preview) load(ctx context.Context, w previewRequest) {
	v.problems, v.failure = nil, nil
	files := v.page.files.unsaved(w.Drafts)
	var g *program.Graph
	if v.edited, g = v.compile(ctx, files, w.Editing); v.edited != nil && ctx.Err() == nil {
		v.page.send("checked", checkedOf(w.Editing, g, v.page.files))
	}
	shown := v.edited
	v.editedGraph = g
	if w.Solo == "" && w.Graph != w.Editing {
		shown, _ = v.compile(ctx, files, w.Graph)
	}
	if w.Graph != v.applied.Graph && v.player != nil {
		v.player.Close()
		v.player, v.monitor.nodes = nil, nil
	}
	if v.stale = true; shown != nil {
		err := v.replacePlayer(ctx, shown, w)
		v.stale, v.failure = err != nil, problemsOf(err)
	}
	if v.edited != nil {
		v.problems = append(v.problems, v.shaders.check(ctx, v.engine, g)...)
	}
}

func (v *preview) replacePlayer(ctx context.Context, shown *procgen.Program, w previewRequest) error {
	next, err := newPlayer(v.engine, shown, w.Seed, w.Solo)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(next.in.Plan().Tasks, func(t *program.Task) bool { return t.Role == program.RoleBroken }) {
		next.Close()
		return eval.ErrUpstream
	}
	next.sweep = w.Sweep
	old, clock := v.player, v.clock
	if old == nil || w.Seek != v.applied.Seek {
		clock = next.nearestStep(w.Seek.Time)
	}
	// Live particles continue with the new values. When the preview is idle, they are simulated again from the start.
	carried := old != nil && clock == v.clock && old.replayCost() > quickReplay && next.takeOver(old)
	if carried {
		next.stepCost = old.stepCost
	} else {
		clock = earliestLike(clock, shown.Loop())
		err = v.seekShowing(ctx, next, clock, w, false)
	}
	if err == nil {
		err = v.sendImage(ctx, next, w, false)
	}
	if err != nil {
		if carried {
			old.takeOver(next)
		}
		next.Close()
		return err
	}
	if old != nil {
		old.Close()
	}
	v.touch()
	v.player, v.clock, v.halted, v.unsent, v.applied.Seek, v.applied.viewport = next, clock, false, false, w.Seek, w.viewport
	return nil
}

// report sends the status and the spreadsheet if they are due, and returns how long until they next are.
func (v *preview) report(ctx context.Context, w previewRequest) time.Duration {
	m := &v.monitor
	if w.Rows != v.applied.Rows || w.Within != v.applied.Within || w.Selected != v.applied.Selected {
		v.applied.Rows, v.applied.Within, v.applied.Selected, m.urgent = w.Rows, w.Within, w.Selected, true
	}
	if !m.urgent && !m.due || ctx.Err() != nil {
		return forever
	}
	if early := reportPeriod - time.Since(m.last); !m.urgent && early > 0 {
		return early
	}
	s := status{Stale: v.stale, Counts: []count{}, FullEmitters: []string{}}
	problems := slices.Concat(v.problems, v.failure)
	if v.player != nil && !v.halted {
		if m.measure(ctx, v.player, &s); !v.stale {
			problems = append(problems, v.player.in.Warnings()...)
		}
	}
	stats := v.engine.Stats()
	s.Problems, s.Nodes, s.Adapter, s.ShaderCompiles = v.page.files.located(problems), m.nodes, stats.Adapter, stats.ShaderCompiles
	v.page.send("status", s)
	if w.Rows.Node != "" {
		v.page.send("sheet", m.spreadsheet(ctx, v, w))
	}
	v.sendThumbnail(ctx, w)
	m.due, m.urgent, m.last = ctx.Err() != nil, false, time.Now()
	return forever
}
