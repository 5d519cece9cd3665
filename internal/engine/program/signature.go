package program

import (
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
)

// Signatures returns a key for each task, which covers all that the graph's files say about it and about the tasks
// upstream. Tasks of two plans that have one key compute the same, given the same inputs and assets.
// A node's name counts only where it seeds random numbers.
func (p *Plan) Signatures() []digest.Key {
	keys, bodies := make([]digest.Key, len(p.Tasks)), map[*Graph]digest.Key{}
	for _, t := range p.Tasks {
		n := t.Node
		key := digest.Builder{}.Uint(uint64(t.Role))
		if t.Role == RoleRun {
			key = key.Text(n.Type.Name)
		}
		if t.Role == RoleInput {
			key = key.Text(n.Name)
		}
		if port := n.Port; port != nil { // It converts or refuses the values that it is given.
			key = key.Uint(uint64(port.Type)).Uint(uint64(port.Role)).Uint(math.Float64bits(port.Range.Min)).Uint(math.Float64bits(port.Range.Max))
			for _, choice := range port.Choices {
				key = key.Text(choice)
			}
		}
		if t.Args != nil {
			key = key.Key(t.Args.Key)
			for _, part := range t.Args.Parts {
				if body := n.Bodies[part.Port.Name]; body != nil {
					key = key.Key(body.content(bodies))
				}
			}
		}
		if n.ReadsFiles {
			key = key.Text(n.File().Path()) // File names are relative to it.
		}
		for _, s := range append([]Source{t.Outer}, t.Sources...) {
			if s.Task != nil {
				key = key.Key(keys[s.Task.Index]).Uint(uint64(s.Output)).Uint(uint64(s.Salt))
			}
		}
		keys[t.Index] = key.Sum()
	}
	return keys
}

// content returns a key of the graph's text and of that of all the graphs that it uses. known holds earlier answers.
func (g *Graph) content(known map[*Graph]digest.Key) digest.Key {
	if key, done := known[g]; done {
		return key
	}
	key := digest.Builder{}.Text(g.File.Path()).Key(g.written)
	for _, n := range g.Nodes {
		if n.Subgraph != nil {
			key = key.Key(n.Subgraph.content(known))
		}
		for _, port := range slices.Sorted(maps.Keys(n.Bodies)) {
			key = key.Key(n.Bodies[port].content(known))
		}
	}
	known[g] = key.Sum()
	return known[g]
}
