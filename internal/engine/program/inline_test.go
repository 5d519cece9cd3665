package program_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
)

const addOne = `{"inputs": {"x": {"type": "int"}}, "outputs": {"x": {"value": "$x + 1"}}}`

func TestAGraphPortLooksInTheFileFirst(t *testing.T) {
	files := map[string]string{
		"add.procGraph":   `"inputs": {"x": {"type": "int"}}, "outputs": {"x": {"value": "$x + 100"}}`,
		"other.procGraph": `"nodes": {"n": {"type": "graph.use", "graph": "add"}}, "outputs": {"x": {"value": "n"}}`,
	}
	for node, want := range map[string]int32{
		`"type": "graph.use", "graph": "add"`:               1,
		`"type": "graph.use", "graph": "add.procGraph"`:     100,
		`"type": "graph.use", "graph": "other"`:             100,
		`"type": "graph.use", "graph": "thrice"`:            3,
		`"type": "flow.repeat", "graph": "add", "count": 7`: 7,
	} {
		graph := `"graphs": {"thrice": {"doc": "It uses a later entry.", "nodes": {"r": {"type": "flow.repeat", "graph": "add", "count": 3}},
			"outputs": {"x": {"value": "r"}}, "layout": {"r": [0, 0]}}, "add": ` + addOne + `}, ` + graphtest.Nodes(`"out": {`+node+`}`)
		if got := (graphtest.Case{Graph: graph, Files: files}).Outputs(t)["out"].Value; got != want {
			t.Errorf("%s gives %v, want %v", node, got, want)
		}
	}
}

func TestMistakesInInlineGraphsAreLocated(t *testing.T) {
	uses := func(name string) string { return `{"nodes": {"n": {"type": "graph.use", "graph": "` + name + `"}}}` }
	for graphs, want := range map[string][]string{
		`{"a": ` + uses("a") + `}`:                         {`the graph "a" uses itself`},
		`{"a": ` + uses("b") + `, "b": ` + uses("a") + `}`: {`"a" uses "b"`, `"b" uses "a"`},
		`{"a": ` + uses("main") + `}`:                      {`main.procGraph uses itself`},
		`{"a": ` + uses("grwo") + `, "grow": {}}`:          {`did you mean "grow"`},
		`{"a": {"outputs": {"x": {"value": "out"}}}}`:      {`there is no node "out"`},
		`{"a": {"node": {}}}`:                              {`graph "a" has no key "node"`, `"nodes"`},
		`{"a": {"loop": 2}}`:                               {"belongs at the top of the file"},
		`{"a": 3}`:                                         {`graph "a" must be an object`},
		`[]`:                                               {`"graphs" must be an object`},
		`{"a": {}, "a": {}}`:                               {"repeated"},
		`{"a": {"nodes": {"n": {"type": "mesh.box", "sise": 1}}}}`: {`"sise"`},
	} {
		graph := graphtest.Nodes(`"out": {"type": "value", "value": 1}`) + ",\n\"graphs\": " + graphs
		graphtest.Case{Graph: graph}.Fails(t, append(want, "main.procGraph:2:")...)
	}
}

func TestGroupedNodesKeepTheirRandomValues(t *testing.T) {
	const nodes = `"grid": {"type": "mesh.grid"}, "dots": {"type": "points.scatter", "geometry": "grid", "count": 20},
		"emit": {"type": "particles.emit", "from": "dots", "speed": {"min": 1, "max": 2}, "spread": 2, "lifetime": 9, "set": {"k": "rand(3)"}},
		"out": {"type": "particles.simulate", "particles": "emit"}`
	play := func(graph string) any {
		g := graphtest.Case{Graph: graph, Time: 0.1, GeneratorOptions: procgen.GeneratorOptions{Seed: 7}}.Outputs(t)["out"].Geometry
		if g.Count != 20 {
			t.Fatalf("there are %d particles", g.Count)
		}
		return g.Attributes
	}
	group := func(nodes string) string {
		return `"graphs": {"group": {` + graphtest.Nodes(nodes) + `}}, ` + graphtest.Nodes(`"out": {"type": "graph.use", "graph": "group"}`)
	}
	renamed := strings.ReplaceAll(nodes, `"dots"`, `"seeds"`)
	want := play(graphtest.Nodes(nodes))
	if !reflect.DeepEqual(play(group(nodes)), want) || !reflect.DeepEqual(play(group(strings.Replace(renamed, `"count"`, `"seedName": "dots", "count"`, 1))), want) {
		t.Error("grouping has changed the random values")
	}
	if reflect.DeepEqual(play(group(renamed)), want) {
		t.Error("a node's name does not seed it")
	}
}

func TestANodeWithinASubgraphIsShownWithItsCallersInputs(t *testing.T) {
	graph := `"graphs": {
		"inner": {"inputs": {"x": {"type": "any"}}, "nodes": {"unused": {"type": "value", "value": "$x.y * 2"}}},
		"outer": {"inputs": {"x": {"type": "float"}}, "nodes": {"b": {"type": "graph.use", "graph": "inner", "inputs": {"x": [0, "$x + 1"]}}},
			"outputs": {"x": {"value": "$x"}}, "annotations": {"why": {"type": "note", "text": "$x", "position": [0, -9], "size": [9, 9]}}}}, `
	for _, user := range []string{"graph.use", "flow.repeat", "flow.simulate"} {
		nodes := graphtest.Nodes(`"out": {"type": "` + user + `", "graph": "outer", "inputs": {"x": 4}}`)
		shown := graphtest.Case{Graph: graph + nodes, GeneratorOptions: procgen.GeneratorOptions{Node: "out/b/unused"}}
		if got := shown.Outputs(t)["out/b/unused"].Value; got != float32(10) {
			t.Errorf("within %s it is %v, want 10", user, got)
		}
	}
}

func TestMistakesInAnnotationsAreLocated(t *testing.T) {
	graph := graphtest.Nodes(`"out": {"type": "value"}`) + ",\n" + `"annotations": {"a": {"type": "frame", "position": [0, 0]}}`
	graphtest.Case{Graph: graph}.Fails(t, "main.procGraph:2:", `annotation "a" needs "size"`)
}
