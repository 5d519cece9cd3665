package eval

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// run returns the outputs of a node for the values that reach it: its last ones, cached ones or new ones.
func (in *Instance) run(r *resolver, t *program.Task, c *cell) ([]*expr.Expr, error) {
	n := t.Node
	args, err := r.resolveNode(t.Args)
	if err != nil {
		return nil, err
	}
	content := digest.Builder{}.Text(n.Type.Name).Key(args.Key)
	if n.Type.Start != nil {
		content = content.Uint(in.id).Uint(uint64(t.Index)).Uint(in.restarts)
	}
	if n.ReadsFiles {
		content = content.Text(n.Name).Text(n.File().Name)
	}
	repeats := in.repeated(r, c)
	if repeats && in.runtime.Env.Backend == operator.Auto {
		content = content.Text("repeats") // It may run on the GPU, where its last bits differ.
	}
	if n.Bodies != nil {
		args, content = in.withBodies(r, t, c, args, content)
	}
	// A file name may mean another file after the next load, so a result from files is cached only for this load. Its outputs are
	// keyed by the files' content, so the results downstream stay cached after an unrelated edit.
	key, load := content.Sum(), uint64(0)
	if n.ReadsFiles {
		key, load = content.Uint(n.Load()).Sum(), n.Load()
	}
	if key == c.key && c.sampler != nil {
		return in.sample(r, t, c, c.outputs)
	}
	if key == c.key {
		return c.outputs, nil
	}
	in.runtime.Cache.supersede(c.key)
	c.key, c.cached, c.warnings = key, false, nil
	if n.Type.Start == nil {
		in.held.Add(-c.reserved)
		if movingStream(firstOf(c.outputs)) == nil {
			c.outputs = nil // so that the collector may take the old result while the new one is built
			bulk.Dropped(c.reserved)
		}
		c.reserved = 0
	}
	run := &operator.Run{Context: r.ctx, Env: in.runtime.Env, Name: t.Path, Key: key, Args: args, Held: in.held, Locate: func(port string) diag.Span {
		if part := args.Part(port); part != nil && part.At.Source != nil {
			return part.At
		}
		return n.At
	}}
	run.Repeats = repeats
	defer func() { c.reserved += run.Reserved.Load() }()

	shared := worthSharing(n, args)
	if hit := in.runtime.Cache.get(key); shared && hit != nil {
		c.cached = true
		in.report(t, c, hit.warnings)
		in.noteFiles(c, hit.files)
		return hit.outputs, run.Reserve(float64(hit.reserved))
	}
	if err := in.admit(r, t, c); err != nil {
		return nil, err
	}
	result, err := in.call(run, t, c, args)
	if err != nil {
		if _, runaway := errors.AsType[operator.Runaway](err); runaway {
			in.runaway.Store(n.Type)
		}
		return nil, err
	}
	in.noteFiles(c, run.Read)
	outputs, err := encode(n, result, withFiles(content, run.Read))
	keepVolumes(outputs, c.outputs)
	if c.sampler, c.sampled = samplerOf(c.state, outputs), 0; c.sampler != nil {
		outputs, err = in.sample(r, t, c, nil)
	} else if err == nil && n.Type.Start == nil {
		err = run.CheckAttributes(outputs)
	}
	if err != nil {
		return nil, err
	}
	in.report(t, c, run.Warnings)
	// A result that changes on every step is not cached, because it would evict results that can be reused.
	passing := c.varying || r.reads.varying() || in.stepping && c.runs > 1
	if shared && !passing && (len(c.warnings) == 0 || n.ReadsFiles) && !slices.ContainsFunc(outputs, func(e *expr.Expr) bool { return movingStream(e) != nil }) {
		in.runtime.Cache.put(&entry{key: key, outputs: outputs, files: c.files, warnings: run.Warnings, reserved: run.Reserved.Load(), load: load})
	}
	return outputs, nil
}

// report records the warnings of a node's result.
func (in *Instance) report(t *program.Task, c *cell, warnings diag.List) {
	if c.warnings = blame(t, warnings); in.nested != nil {
		for _, warning := range c.warnings {
			in.nested.Warn(warning)
		}
	}
}

// everyType in Instance.runaway stops nodes of every type.
var everyType operator.Type

// admit returns an error if a node may not run. A node that is skipped because another has failed is tried again in the next
// epoch.
func (in *Instance) admit(r *resolver, t *program.Task, c *cell) error {
	if failed := in.runaway.Load(); failed == t.Node.Type || failed == &everyType {
		r.reads.stream = true
		return ErrUpstream
	}
	// No other limit counts the memory of a long graph's expressions and states.
	if c.runs == 0 && t.Index%61 == 60 {
		if err := headroom.ForHeap(0); err != nil {
			in.runaway.Store(&everyType)
			return err
		}
	}
	return nil
}

// repeated gives operator.Run's Repeats. It depends only on the graph and its present inputs, and never on earlier
// edits or frames, because it chooses between the CPU and the GPU.
func (in *Instance) repeated(r *resolver, c *cell) bool {
	timed := slices.ContainsFunc(r.reads.clock, func(read reading) bool { return read.leaf.Open() == 0 })
	return timed && !c.varying && !r.reads.stream && in.nested == nil
}

// noteFiles adds to the files that a task has depended on.
func (in *Instance) noteFiles(c *cell, files []*assets.File) {
	if len(files) == 0 {
		return
	}
	c.files = slices.Concat(c.files, files) // It is a new list, because the cache shares the old one.
	slices.SortFunc(c.files, func(a, b *assets.File) int { return strings.Compare(a.Name, b.Name) })
	c.files = slices.Compact(c.files)
	if in.nested != nil {
		in.nested.DependOn(files...)
	}
}

func firstOf(outputs []*expr.Expr) *expr.Expr {
	if len(outputs) == 0 {
		return nil
	}
	return outputs[0]
}

func (in *Instance) call(run *operator.Run, t *program.Task, c *cell, args *operator.Arg) (any, error) {
	if err := run.Err(); err != nil {
		return nil, err
	}
	kind, inputs := t.Node.Type, args.Decode(t.Node.File())
	if isPart(kind) {
		c.in, c.args = inputs, args
	}
	began := time.Now()
	defer func() { c.runs, c.elapsed = c.runs+1, c.elapsed+time.Since(began) }()
	if kind.Start == nil {
		return kind.Run(run, inputs)
	}
	in.serial.Lock()
	defer in.serial.Unlock()
	if c.state == nil {
		c.start(t)
	}
	run.Moment = &in.Moment
	return c.state.Update(run, inputs)
}

// isPart reports whether t is an output, the view or the stage. The host reads their inputs.
func isPart(t *operator.Type) bool {
	return t == program.OutputType || t == program.ViewType || t == program.StageType
}

// worthSharing reports whether a node's result should be cached. It should if the node works on geometry or files, and the
// result is not tied to one graph.
func worthSharing(n *program.Node, args *operator.Arg) bool {
	has := func(t expr.Type) bool {
		return slices.ContainsFunc(n.Outputs, func(p operator.Port) bool { return p.Type == t })
	}
	if n.Type.Start != nil || isPart(n.Type) || has(expr.Particles) {
		return false
	}
	return n.ReadsFiles || has(expr.Geometry) || has(expr.Volume) || slices.ContainsFunc(args.Parts, func(a *operator.Arg) bool { return a.Port.Type == expr.Geometry })
}

// withFiles finishes the key of a result with the files that it was made from.
func withFiles(content digest.Builder, files []*assets.File) digest.Key {
	slices.SortFunc(files, func(a, b *assets.File) int { return strings.Compare(a.Name, b.Name) })
	for _, f := range slices.Compact(files) {
		content = content.Text(f.Name).Key(f.Key)
	}
	return content.Sum()
}
