package nodes

import (
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
)

type forEachIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the geometry to split into elements."`
	Graph    graph.Subgraph    `port:"graph,required" extensions:".procGraph" doc:"Names the graph to run. Its geometry input named element gets one element. Its int inputs named index and count get that element's number and the number of elements."`
	Over     string            `port:"over" default:"points" choices:"points curves pieces" doc:"Chooses what an element is. A piece is a connected part, or else all the points that have the same value of the piece port."`
	Piece    field.Int         `port:"piece" doc:"Groups the points into pieces by value. It is used only when over is pieces."`
	Inputs   values            `port:"inputs,field" doc:"Gives values to the graph's other inputs. A field is evaluated at each element's first point."`
	Seed     graph.Seed        `port:"seed" doc:"Varies the graph's random values, which also depend on the id of each element's first point."`
}

var _ = add(graph.WithPorts(graph.Define("flow.forEach",
	"Runs another graph on each point, curve or piece, in parallel. The results of each geometry output are merged in order.",
	forEach), bodyPorts(graph.Is[geometry.Geometry], "element", "index", "count")), "for each", "for each element zone", "loop", "per piece", "copy stamp")

func forEach(c *graph.Context, in forEachIn) (values, error) {
	g := table.Store(in.Geometry, "id")
	if in.Over == "points" {
		if err := c.ReserveRuns(in.Graph, g.Count); err != nil {
			return nil, diag.From(err, c.Locate("geometry"))
		}
	}
	pieces, err := elements(c, in, g)
	if err != nil {
		return nil, err
	}
	if err := c.ReserveRuns(in.Graph, len(pieces)); err != nil {
		return nil, diag.From(err, c.Locate("geometry"))
	}
	columns := make([]geometry.Column, len(in.Inputs))
	for k, input := range in.Inputs {
		if input.Value.Get() == nil {
			if columns[k], err = c.Eval(g, input.Value); err != nil {
				return nil, err
			}
		}
	}
	ids, _ := g.Stored("id")
	ports, outputs := graph.SubgraphPorts(in.Graph)
	results, faults := make([]values, len(pieces)), make([]error, len(pieces))
	// The elements after a failed one are skipped, and all those before it run. So the error always comes from the first that fails.
	var firstFault atomic.Int64
	firstFault.Store(int64(len(pieces)))
	parallel.For(len(pieces), 1, func(i, _ int) {
		if int64(i) > firstFault.Load() {
			return
		}
		first := pieces[i].Rows[0]
		inputs := slices.Clone(in.Inputs)
		for k, column := range columns {
			if column.Type != 0 {
				inputs[k].Value = graph.ValueOf(valueAt(column, int(first)))
				inputs[k].Value.At = in.Inputs[k].Value.At
			}
		}
		inputs = give(ports, inputs, "element", graph.ValueOf(pieces[i].Of(g)))
		inputs = give(ports, inputs, "index", graph.ValueOf(i))
		inputs = give(ports, inputs, "count", graph.ValueOf(len(pieces)))
		results[i], faults[i] = c.Run(in.Graph, inputs, int32(noise.Hash2(uint32(in.Seed), uint32(ids.Ints[first]))))
		if faults[i] == nil {
			faults[i] = c.Reserve(bytesIn(results[i]))
		}
		if faults[i] != nil {
			firstFault.Store(int64(i))
		}
	})
	for i, err := range faults {
		if err != nil {
			return nil, within(err, "for element %d of node %q", i, c.Name())
		}
	}
	return mergeResults(c, outputs, results)
}

func elements(c *graph.Context, in forEachIn, g geometry.Geometry) ([]table.Piece, error) {
	labels, _ := g.Lookup("index")
	switch {
	case field.Given(in.Piece) && in.Over != "pieces":
		return nil, c.Locate("piece").Errorf(`"piece" is used only with "over": "pieces"`)
	case field.Given(in.Piece):
		var err error
		if labels, err = c.Eval(g, in.Piece); err != nil {
			return nil, err
		}
	case in.Over == "pieces":
		labels.Ints = table.Connected(g)
	case in.Over == "curves":
		labels.Ints = slices.Repeat([]int32{-1}, g.Count)
		for k, curve := range g.Curves {
			for i := range curve.Count {
				labels.Ints[curve.Start+i] = int32(k)
			}
		}
		return slices.DeleteFunc(table.Pieces(g, labels.Ints), func(p table.Piece) bool { return labels.Ints[p.Rows[0]] < 0 }), nil
	default:
		g.Triangles, g.Curves = nil, nil
	}
	return table.Pieces(g, labels.Ints), nil
}

func valueAt(c geometry.Column, row int) any {
	switch c.Type {
	case geometry.Bool:
		return c.Ints[row] != 0
	case geometry.Int:
		return c.Ints[row]
	case geometry.Vec2:
		return c.Vec2s()[row]
	case geometry.Vec3:
		return c.Vec3s()[row]
	case geometry.Vec4:
		return c.Vec4s()[row]
	}
	return c.Floats[row]
}

func bytesIn(outputs values) (bytes float64) {
	for _, output := range outputs {
		if g, ok := output.Value.Get().(geometry.Geometry); ok {
			bytes += float64(table.Bytes(g))
		}
	}
	return bytes
}

func mergeResults(c *graph.Context, ports []graph.Port, results []values) (merged values, _ error) {
	for k, port := range ports {
		if !graph.Is[geometry.Geometry](port) {
			continue
		}
		parts := make([]geometry.Geometry, len(results))
		for i, outputs := range results {
			parts[i] = outputs[k].Value.Get().(geometry.Geometry)
		}
		whole, err := table.Merge(c, parts)
		if err != nil {
			return nil, err
		}
		merged = append(merged, graph.Entry[graph.Value]{Name: port.Name, Value: graph.ValueOf(whole)})
	}
	return merged, nil
}
