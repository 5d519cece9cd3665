package eval

import (
	"context"
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
)

// A pair is one stateful node in two instances.
type pair struct{ from, to *program.Task }

// Reload makes a new instance the successor of old, whose graph has been edited. The states that the edit did not touch
// move here as they are. If there are others, replay must start the instance and step it to old's time; only those
// states, and the ones that they read, take the steps. finish then sets the present and checks the result.
//
// On success old is closed. After an error the caller closes the new instance, and old plays on as it was.
func (in *Instance) Reload(ctx context.Context, old *Instance, replay, finish func() error) error {
	// Only a graph of its own knows which files old has read.
	if old.row.group != nil && old.started {
		old.playAlone()
		_ = old.Evaluate(ctx, old.plan.States...) // A state that has failed is replayed.
	}
	// A state keeps the memory account that it began with. What old holds does not count against its successor.
	in.held = old.held
	leaving := old.held.Swap(0)
	defer old.held.Add(leaving)

	kept := in.untouched(old)
	if len(kept) < len(in.plan.States) {
		in.stepped = in.upstreamOfOthers(kept)
		err := replay()
		if in.stepped = in.plan.States; err != nil {
			return err
		}
	}
	for _, p := range kept {
		in.moveState(p.to, old, p.from)
		if p.to.Node.Bodies != nil { // Its subgraph read these in earlier steps, and an Update does not read them again.
			in.cells[p.to.Index].files = old.plan.Graph.File.Package().Twins(in.plan.Graph.File.Package(), old.cells[p.from.Index].files)
		}
	}
	if len(kept) > 0 {
		in.Moment.Step, in.started = old.Moment.Step, true
		in.reconnect()
	}
	if err := finish(); err != nil {
		for _, p := range kept {
			old.moveState(p.from, in, p.to)
		}
		if len(kept) > 0 {
			old.reconnect()
			_ = old.Evaluate(context.WithoutCancel(ctx), old.plan.States...) // Its next call reports an error of its own.
		}
		return err
	}
	old.Close()
	return nil
}

// untouched returns the states of old that would come out the same if this instance simulated them.
func (in *Instance) untouched(old *Instance) (kept []pair) {
	if !old.started || !in.sameTiming(old) || !in.Stateful() {
		return nil
	}
	was, now := old.plan.Graph.File.Package(), in.plan.Graph.File.Package()
	needed, shadowed := old.upstream(old.plan.States), was.Shadowed(now)
	stale := make([]bool, len(old.plan.Tasks)) // a file that the task or one upstream has read is different
	for _, t := range old.plan.Tasks {
		if needed[t.Index] {
			stale[t.Index] = slices.ContainsFunc(sourcesOf(t), func(s *program.Task) bool { return stale[s.Index] }) ||
				t.Node.ReadsFiles && (shadowed || !was.Unchanged(now, old.cells[t.Index].files))
		}
	}
	before, after := old.plan.Signatures(), in.plan.Signatures()
	free := map[digest.Key][]*program.Task{}
	for _, t := range old.plan.States {
		if !stale[t.Index] && old.cells[t.Index].state != nil {
			free[before[t.Index]] = append(free[before[t.Index]], t)
		}
	}
	for _, t := range in.plan.States {
		if twins := free[after[t.Index]]; len(twins) > 0 {
			kept, free[after[t.Index]] = append(kept, pair{twins[0], t}), twins[1:]
		}
	}
	return kept
}

func (in *Instance) sameTiming(other *Instance) bool {
	a, b := &in.Moment, &other.Moment
	return a.First == b.First && a.Rate == b.Rate && a.Loop == b.Loop && a.Length == b.Length
}

// upstreamOfOthers returns the states that are not kept, with every state that those read.
func (in *Instance) upstreamOfOthers(kept []pair) []*program.Task {
	isKept := make([]bool, len(in.plan.Tasks))
	for _, p := range kept {
		isKept[p.to.Index] = true
	}
	needed := in.upstream(slices.DeleteFunc(slices.Clone(in.plan.States), func(t *program.Task) bool { return isKept[t.Index] }))
	return slices.DeleteFunc(slices.Clone(in.plan.States), func(t *program.Task) bool { return !needed[t.Index] })
}

// upstream marks some tasks and all that they depend on, by index.
func (in *Instance) upstream(tasks []*program.Task) []bool {
	marked := make([]bool, len(in.plan.Tasks))
	for _, t := range tasks {
		marked[t.Index] = true
	}
	for _, t := range slices.Backward(in.plan.Tasks) {
		if marked[t.Index] {
			for _, source := range sourcesOf(t) {
				marked[source.Index] = true
			}
		}
	}
	return marked
}

func sourcesOf(t *program.Task) []*program.Task {
	return slices.Concat(t.Needs, slices.Concat(t.Options...))
}

// moveState replaces the state of a task with that of a task in another instance.
func (in *Instance) moveState(t *program.Task, other *Instance, from *program.Task) {
	c, source := &in.cells[t.Index], &other.cells[from.Index]
	in.forget(c)
	c.state, c.player, c.reserved = source.state, source.player, source.reserved
	source.state, source.player, source.reserved = nil, nil, 0
	other.forget(source)
}

// TakeOver moves another instance's clock and states here, if it has started and has the same timing and stateful nodes.
// Unlike Reload it moves edited states too, which go on under the new values. The other instance is left restarted.
func (in *Instance) TakeOver(other *Instance) bool {
	alike := func(t, u *program.Task) bool { return t.Path == u.Path && t.Node.Type == u.Node.Type }
	if in.started || !other.started || !in.sameTiming(other) || in.Moment.Keep != other.Moment.Keep ||
		!slices.EqualFunc(in.plan.States, other.plan.States, alike) {
		return false
	}
	in.Restart()
	for i, t := range in.plan.States {
		in.moveState(t, other, other.plan.States[i])
	}
	in.Moment, in.started, in.held = other.Moment, true, other.held // A state keeps the memory account that it began with.
	other.Restart()
	return true
}
