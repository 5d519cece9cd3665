package program

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/formats/vfx"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/source/document"
)

// Extension ends the name of a graph file.
const Extension = ".procGraph"

// mostProblems is how many problems are reported before checking stops, so that a very broken file is refused quickly.
const mostProblems = 200

var loads atomic.Uint64

// A loader checks one graph and those that it uses, each once.
type loader struct {
	ctx      context.Context
	registry *Registry
	load     uint64
	graphs   map[*assets.File]*Graph
	open     []*Graph // the graphs being checked, outermost first
	problems diag.List
	spent    int64 // about the bytes that long lists and expressions take

	unchecked int  // bytes counted since the last check of the system's free memory
	exhausted bool // that check found too little
}

// Compile checks a graph file and the graphs that it uses, and returns every problem found.
// Nodes with an error have RoleBroken, so that the others can still be tried.
func Compile(ctx context.Context, registry *Registry, file *assets.File) (*Graph, diag.List) {
	l := &loader{ctx: ctx, registry: registry, load: loads.Add(1), graphs: map[*assets.File]*Graph{}}
	g := l.compile(file)
	if c := (&compiler{loader: l, graph: g}); g.Stage != nil && !c.report(nil, c.afford(taskBytes*g.parts, file.Source().Span(0, 0))) {
		g.Stage = nil // It is too large to plan.
	}
	return g, l.problems.Sorted()
}

// begin returns the compiler of a new graph, which is the innermost open one until end.
func (l *loader) begin(file *assets.File) *compiler {
	g := &Graph{File: file, Load: l.load, Settings: Settings{StepRate: 60}, byName: map[string]*Node{}, inputByName: map[string]*Node{},
		outputNumbers: map[string]int{}}
	g.seed = &Node{Name: "$seed", Role: RoleSeed, graph: g}
	g.whole = sync.OnceValue(func() *Plan { return g.Plan(g.Outputs) })
	l.open = append(l.open, g)
	return &compiler{loader: l, graph: g}
}

func (c *compiler) end() *Graph {
	g := c.graph
	g.parts += len(g.Inputs) + len(g.Nodes) + len(g.Outputs)
	c.open = c.open[:len(c.open)-1]
	return g
}

func (l *loader) compile(file *assets.File) *Graph {
	c := l.begin(file)
	l.graphs[file] = c.graph
	if source := c.source(file); source != nil {
		if at := strings.Index(source.Text, string(utf8.RuneError)); at >= 0 {
			c.problems = append(c.problems, source.Span(at, at+utf8.RuneLen(utf8.RuneError)).Warnf("this character could not be read"))
		}
		root, err := document.Parse(source)
		if c.report(nil, err) {
			c.file(root)
		}
	}
	return c.end()
}

// source returns a file's graph, which for a Floptle effect is its conversion, or nil if that fails.
func (c *compiler) source(file *assets.File) *diag.Source {
	if !vfx.Is(file.Name) {
		return file.Source()
	}
	source, problems := vfx.Convert(file)
	c.problems, c.graph.broken = append(c.problems, problems...), source == nil
	return source
}

// subgraph checks the graph that a port names.
func (c *compiler) subgraph(f operator.File) (*Graph, error) {
	g, compile, err := c.find(f)
	if err != nil {
		return nil, err
	}
	if start := slices.Index(c.open, g); start >= 0 {
		d := f.At.Errorf("the graph %s uses itself", g.title())
		for i, user := range c.open[start:] {
			d.Notef("%s uses %s", user.title(), append(slices.Clone(c.open), g)[start+i+1].title())
		}
		return nil, d
	}
	tooDeep := f.At.Errorf("this is over the limit of %d levels of subgraphs", MaxDepth)
	if len(c.open) > MaxDepth {
		return nil, tooDeep
	}
	if g == nil {
		g = compile()
	}
	if g.broken {
		return nil, errReported
	}
	if len(c.open)+g.height > MaxDepth {
		return nil, tooDeep
	}
	c.graph.height = max(c.graph.height, g.height+1)
	c.graph.Clocked = c.graph.Clocked || g.Clocked
	if err := c.grow(g.size, f.At); err != nil {
		return nil, err
	}
	c.graph.parts += g.parts
	return g, nil
}

// These are the approximate bytes that a list item, a byte of an expression, and a planned node take.
const (
	itemBytes = 600
	textBytes = 100
	taskBytes = 500
)

// afford counts memory that checking is about to take, and refuses too much.
func (c *compiler) afford(bytes int, at diag.Span) error {
	// The limits on values and nodes already bound small allocations, but a system's memory cap may be lower than those.
	if bytes >= 1<<14 {
		if c.spent += int64(bytes); c.spent > headroom.Reading() {
			return at.Errorf("%w", headroom.ErrReading())
		}
	}
	if c.unchecked += bytes; c.unchecked > 2<<20 && !c.exhausted {
		c.unchecked = 0
		if err := headroom.ForHeap(int64(bytes)); err != nil {
			c.problems, c.exhausted = append(c.problems, at.Errorf("%w", err)), true
		}
	}
	if c.exhausted {
		return errReported
	}
	return nil
}

// grow counts nodes toward the limit.
func (c *compiler) grow(nodes int, at diag.Span) error {
	before := c.graph.size
	if c.graph.size += nodes; c.graph.size <= MaxNodes {
		return nil
	}
	if before > MaxNodes {
		return errReported
	}
	return at.Errorf("with its subgraphs expanded, the graph is over the limit of 100,000 nodes (it has at least %d)", c.graph.size)
}
