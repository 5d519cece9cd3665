package program

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// A Plan is the nodes that some results need, with subgraphs expanded, each after those that it reads. It is immutable.
type Plan struct {
	Graph   *Graph
	Tasks   []*Task
	Outputs []*Task
	Inputs  map[*Node]*Task // those of the graph's that are needed
	Seed    *Task           // nil if nothing is random
	View    *Task
	Stage   *Task
	States  []*Task // the stateful tasks, in order

	repeatsChecked sync.Once
	repeatsErr     error
}

// A Task is one node at one place in the expanded graph.
type Task struct {
	Index int
	Node  *Node
	Path  string // the names of the graph.use nodes around it, and then its own
	Role  Role   // never RoleUse; RoleInput only for the outermost graph
	Args  *operator.Arg
	// Sources fill the slots of Args, and are zero for a slot that it does not use. A RoleSeed within a subgraph has
	// its own seed in Args and the outer graph's in Outer.
	Sources []Source
	Outer   Source
	Needs   []*Task   // what must be evaluated first; for a switch, only to choose
	Options [][]*Task // for a switch, what each option needs
	Heavy   bool      // it or a task upstream builds geometry, so it is worth a goroutine
	// Ahead is set on every 256th task of a long chain, and points to the previous such task. Evaluating that one first keeps the
	// recursion shallow.
	Ahead *Task

	depth     int   // of the longest chain of Needs behind it
	milestone *Task // the last on that chain whose depth is a multiple of milestoneEvery
}

const milestoneEvery = 256

// A Source is a Wire within a Plan.
type Source struct {
	Task   *Task
	Output int
	Read   bool
	Random bool
	Salt   uint32 // of the reading node's SeedName
}

// A scope is one use of a graph.
type scope struct {
	outer  *scope
	use    *Node
	prefix string
	tasks  map[*Node]*Task
	inner  map[*Node]*scope
	given  map[string]*operator.Arg // the values that use gives to the graph's inputs
}

func newScope(outer *scope, use *Node, prefix string) *scope {
	s := &scope{outer, use, prefix, map[*Node]*Task{}, map[*Node]*scope{}, map[string]*operator.Arg{}}
	if use != nil && use.Args.Part("inputs") != nil {
		for _, entry := range use.Args.Part("inputs").Parts {
			s.given[entry.Name] = entry
		}
	}
	return s
}

// Plan returns the plan for some outputs, of the graph's own or from Show, and for any other nodes of the graph.
func (g *Graph) Plan(outputs []*Node, others ...*Node) *Plan {
	p := &Plan{Graph: g, Inputs: map[*Node]*Task{}}
	top := newScope(nil, nil, "")
	for _, n := range outputs {
		p.Outputs = append(p.Outputs, p.source(top, Wire{From: n}).Task)
	}
	for _, n := range others {
		for output := range max(len(n.Outputs), 1) {
			if n.Role != RoleUse || len(n.Outputs) > 0 {
				p.source(top, Wire{From: n, Output: output})
			}
		}
	}
	p.View, p.Stage = top.tasks[g.View], top.tasks[g.Stage]
	return p
}

// OutputPlan returns the plan for all the graph's outputs, which is made only once.
func (g *Graph) OutputPlan() *Plan { return g.whole() }

// Idle returns a plan that runs no node: each output is the input of the same name, or else empty.
func (g *Graph) Idle() *Plan {
	outputs := make([]*Node, len(g.Outputs))
	for i, output := range g.Outputs {
		input, err := g.Input(output.Name, output.At)
		if outputs[i] = input; err != nil {
			outputs[i] = emptyOutput(output, 0)
		}
	}
	return g.Plan(outputs)
}

// emptyOutput returns a placeholder for an output of a node that does not run.
func emptyOutput(n *Node, output int) *Node {
	port := &operator.Port{Type: n.Outputs[output].Type}
	zero := zeroOf(port)
	if zero == nil {
		zero = expr.Uniform(expr.IntValue(0))
	}
	return &Node{Name: n.Name, At: n.At, Role: RoleAlias, Args: (&operator.Arg{Port: port, Expr: zero}).Seal(), graph: n.graph}
}

// Show returns an output that shows one node, written NAME or NAME.OUTPUT, and has that name. USER/NAME is a node of the subgraph
// that the node USER runs. A particle program is shown through a node of type player, whose only input takes such a program.
func (g *Graph) Show(name string, player *operator.Type) (*Node, error) {
	first, rest, nested := strings.Cut(name, "/")
	if user := g.byName[first]; nested && g.byName[name] == nil && user != nil && user.Bodies["graph"] != nil {
		return g.showWithin(user, rest, player)
	}
	n := &Node{Name: name, Type: OutputType, Outputs: OutputType.Outputs, graph: g}
	b := &binder{compiler: &compiler{graph: g}, node: n}
	from, member := name, ""
	if g.byName[name] == nil {
		from, member, _ = strings.Cut(name, ".")
	}
	e, named, err := b.Node(from, member, diag.Span{}, diag.Span{})
	if err != nil {
		return nil, err
	}
	if member != "" && !named {
		return nil, fmt.Errorf("node %q has no output %q", from, member)
	}
	n.At = g.byName[from].At
	if e.Type == expr.Particles {
		played := &Node{Name: name + " played", At: n.At, Type: player, Outputs: player.Outputs, Slots: n.Slots, graph: g}
		program := &operator.Arg{Port: player.Inputs.Member("particles"), At: n.At, Expr: e}
		played.Args = (&operator.Arg{Port: &player.Inputs, Parts: []*operator.Arg{program.Seal()}}).Seal()
		n.Slots = nil
		e = b.slot(Wire{From: played}, expr.Geometry, n.At)
	}
	n.Args = valueArgs(e)
	return n, nil
}

// valueArgs returns the arguments of an output that gives a value. If that is a volume, it is drawn with the default look.
func valueArgs(e *expr.Expr) *operator.Arg {
	value := &operator.Arg{Port: OutputType.Inputs.Member("value"), Expr: e}
	args := &operator.Arg{Port: &OutputType.Inputs, Parts: []*operator.Arg{value.Seal()}}
	b := &binder{compiler: &compiler{loader: &loader{registry: &Registry{}}, graph: &Graph{}}, node: &Node{}}
	for _, key := range OutputKinds()["volume"] {
		if port := OutputType.Inputs.Member(key); port.Default != "" {
			args.Parts = append(args.Parts, b.defaultOf(port))
		}
	}
	return args.Seal()
}

// A draft is a task whose sources are being planned.
type draft struct {
	*Task
	scope *scope  // in which its Args are written
	owner *Node   // and in which node
	slots [][]int // of owner's that make up its Needs, and then each of its Options
	links []link  // those left to plan
}

// A link is a wire that is yet to be planned.
type link struct {
	wire Wire
	into *Source
}

// source plans all that a wire needs. It keeps its own stack, since a chain may be as long as the graph.
func (p *Plan) source(s *scope, wire Wire) (found Source) {
	open := []draft{{scope: s, links: []link{{wire, &found}}}}
	for {
		top := &open[len(open)-1]
		if len(top.links) == 0 {
			if top.Task == nil {
				return found
			}
			p.finish(top)
			open = open[:len(open)-1]
			continue
		}
		next := top.links[0]
		top.links = top.links[1:]
		s, from, output := top.scope.follow(next.wire)
		*next.into = Source{Task: s.tasks[from], Output: output, Read: next.wire.Read, Random: next.wire.Random}
		if next.wire.Random {
			next.into.Salt = uint32(digest.Of([]byte(top.owner.SeedName)).Uint64())
		}
		if next.into.Task == nil {
			open = append(open, p.begin(s, from))
			next.into.Task = s.tasks[from]
		}
	}
}

// follow returns the node that computes what a wire carries.
func (s *scope) follow(wire Wire) (_ *scope, from *Node, output int) {
	switch from, output = wire.From, wire.Output; {
	case from.Role == RoleUse:
		if s.inner[from] == nil {
			s.inner[from] = newScope(s, from, s.prefix+from.Name+"/")
		}
		return s.inner[from], from.Subgraph.Outputs[output], 0
	case from.Role == RoleAlias && output > 0:
		return s, emptyOutput(from, output), 0
	}
	return s, from, output
}

func (p *Plan) begin(s *scope, n *Node) draft {
	t := &Task{Node: n, Path: s.prefix + n.Name, Role: n.Role, Args: n.Args}
	s.tasks[n] = t
	d := draft{Task: t, scope: s, owner: n}
	switch {
	case n.Role == RoleBroken:
	case n.Role == RoleInput && s.outer == nil:
		p.Inputs[n] = t
	case n.Role == RoleInput:
		t.Role = RoleAlias
		if given := s.given[n.Name]; given != nil {
			t.Args, d.scope, d.owner = given, s.outer, s.use
			d.wire(t.Args)
		}
	case n.Role == RoleSeed && s.outer == nil:
		p.Seed = t
	case n.Role == RoleSeed:
		t.Args, d.scope, d.owner = s.use.Args.Part("seed"), s.outer, s.use
		d.links = []link{{Wire{From: s.use.graph.seed}, &t.Outer}}
		d.wire(t.Args)
	case n.Role == RoleSwitch:
		d.wire(n.Args.Part("index"))
		for _, option := range n.Args.Part("options").Parts {
			d.wire(option)
		}
	default:
		d.wire(n.Args)
		t.Heavy = n.Role == RoleRun && slices.ContainsFunc(n.Outputs, func(p operator.Port) bool { return p.Type == expr.Geometry || p.Type == expr.Volume })
	}
	return d
}

// wire adds the slots in a.
func (d *draft) wire(a *operator.Arg) {
	slots := appendSlots(nil, a)
	d.slots = append(d.slots, slots)
	for _, slot := range slots {
		if d.Sources == nil {
			d.Sources = make([]Source, len(d.owner.Slots))
		}
		d.links = append(d.links, link{d.owner.Slots[slot], &d.Sources[slot]})
	}
}

// finish adds a task whose sources have all been added.
func (p *Plan) finish(d *draft) {
	t := d.Task
	for i, slots := range d.slots {
		needs := make([]*Task, len(slots))
		for k, slot := range slots {
			needs[k] = t.Sources[slot].Task
			t.Heavy = t.Heavy || needs[k].Heavy
		}
		slices.SortFunc(needs, func(a, b *Task) int { return a.Index - b.Index })
		if needs = slices.Compact(needs); i == 0 {
			t.Needs = needs
		} else {
			t.Options = append(t.Options, needs)
		}
	}
	if t.Outer.Task != nil {
		t.Needs = append(t.Needs, t.Outer.Task)
	}
	for _, need := range t.Needs {
		if need.depth >= t.depth {
			t.depth, t.milestone = need.depth+1, need.milestone
		}
	}
	if t.depth > 0 && t.depth%milestoneEvery == 0 {
		t.Ahead, t.milestone = t.milestone, t
	}
	t.Index = len(p.Tasks)
	p.Tasks = append(p.Tasks, t)
	if t.Role == RoleRun && t.Node.Type.Start != nil {
		p.States = append(p.States, t)
	}
}

func appendSlots(slots []int, a *operator.Arg) []int {
	if a.Uses&expr.UsesSlot == 0 {
		return slots
	}
	for _, part := range a.Parts {
		slots = appendSlots(slots, part)
	}
	if a.Expr != nil {
		// Keeping every leaf changes nothing, and so cannot fail.
		_, _ = expr.Substitute(a.Expr, expr.UsesSlot, func(leaf *expr.Expr) (*expr.Expr, error) {
			slots = append(slots, leaf.Index)
			return nil, nil
		})
	}
	return slots
}
