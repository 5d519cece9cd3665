// Package property holds the engine to its laws on random graphs, built from the whole registry.
package property

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/formats/vdb"
	"github.com/procgen/procgen/internal/operator"
)

// files are what a port may name, by extension.
var files = map[string]string{
	"picture.png": func() string {
		picture := image.NewGray(image.Rect(0, 0, 2, 2))
		copy(picture.Pix, []byte{0, 90, 170, 255})
		var b bytes.Buffer
		_ = png.Encode(&b, picture)
		return b.String()
	}(),
	"puff.vdb": func() string {
		puff := geometry.Volume{Cell: 0.5, Cells: [3]int{2, 1, 1}}.With("density", geometry.Column{Type: geometry.Float, Floats: []float32{1, 2}})
		var b bytes.Buffer
		_ = vdb.Write(context.Background(), &b, []vdb.Named{{Name: "puff", Volume: puff}}, false)
		return b.String()
	}(),
	"wedge.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
	"body.procGraph": `"inputs": {"element": {"type": "geometry"}}, "outputs": {"element": {"geometry": "moved"}},
		"nodes": {"moved": {"type": "geometry.transform", "geometry": "$element", "translate": "randSphere(0)"}}`,
	"pair.module":        `return { inputs = {}, outputs = { g = "geometry" }, run = function() return { g = { positions = { vec3(0, 1, 0), vec3(math.random(), 0, 0) } } } end }`,
	"rise.computeShader": "#binding P read_write\nfn solve(i: u32) { P[3u * i + 1u] += params.dt; }",
}

// A sketch is a graph being built. Every node is also an output.
type sketch struct {
	*rand.Rand
	nodes []sketched
}

type sketched struct {
	kind  *operator.Type
	ports map[string]any
}

func nameOf(i int) string { return fmt.Sprint("n", i) }

// text returns the file.
func (s *sketch) text() string {
	nodes, outputs := map[string]any{}, map[string]any{}
	for i, n := range s.nodes {
		nodes[nameOf(i)], outputs[nameOf(i)] = n.ports, map[string]any{"value": nameOf(i)}
	}
	text, _ := json.MarshalIndent(map[string]any{"procGraph": 1, "nodes": nodes, "outputs": outputs,
		"inputs": map[string]any{"k": map[string]any{"type": "float", "default": 0.5}}}, "", " ")
	return string(text)
}

// draw returns a node of a type, wired to the first few of the sketch's.
func (s *sketch) draw(kind *operator.Type, before int) sketched {
	ports := s.record(&kind.Inputs, before)
	ports["type"] = kind.Name
	// The software adapter is slow at these nodes' default sizes, and at a flock of all the points that advection makes.
	switch kind.Name {
	case "curve.advect":
		ports["steps"] = cmp.Or[any](ports["steps"], 4)
	case "sim.liquid", "particles.surface":
		ports["spacing"] = cmp.Or[any](ports["spacing"], 0.2)
	case "sim.cloth":
		ports["quality"] = 0.1
	}
	return sketched{kind, ports}
}

func (s *sketch) record(p *operator.Port, before int) map[string]any {
	ports := map[string]any{}
	for i := range p.Members {
		// Without these there would be no particles, and volumes would be slow.
		member := &p.Members[i]
		if member.Required || s.IntN(max(3, len(p.Members)/4)) == 0 || slices.Contains([]string{"rate", "set", "resolution"}, member.Name) && before >= 0 {
			if value := s.value(member, before); value != nil {
				ports[member.Name] = value
			}
		}
	}
	return ports
}

func pick[T any](r interface{ IntN(int) int }, options ...T) T { return options[r.IntN(len(options))] }

// value returns something that a port might take, or nil.
func (s *sketch) value(p *operator.Port, before int) any {
	switch {
	case p.Form == operator.Record:
		return s.record(p, before)
	case p.Form == operator.List:
		var items []any
		for range 1 + s.IntN(4) {
			if item := s.value(p.Element, before); item != nil {
				items = append(items, item)
			}
		}
		if items == nil {
			return nil
		}
		return items
	case p.Form == operator.Table && p.Name == "set":
		return map[string]any{pick(s, "P", "v", "scale", "color", "custom"): pick(s, vectorFields...)}
	case p.Form == operator.Table:
		return nil
	case len(p.Choices) > 0:
		return pick(s, p.Choices...)
	case p.Role == operator.Asset || p.Role == operator.Subgraph:
		return fileFor(p)
	case p.Type == expr.RampType:
		return map[string]any{"keys": [][]any{{0, s.Float64()}, {0.1, "$k"}, {1, 1}}}
	case p.Type.Numeric():
		return s.number(p)
	case p.Type == expr.Text:
		return nil
	}
	return s.wire(p.Type, before)
}

func fileFor(p *operator.Port) any {
	for name := range files {
		if slices.ContainsFunc(p.Extensions, func(extension string) bool { return strings.HasSuffix(name, extension) }) {
			return name
		}
	}
	return nil
}

// wire returns an earlier output of a type, more likely a recent one.
func (s *sketch) wire(t expr.Type, before int) any {
	var wires []string
	for i, n := range s.nodes[:before] {
		for _, output := range n.kind.Outputs {
			if output.Type == t || t == expr.Unknown && output.Type == expr.Geometry {
				wires = append(wires, nameOf(i)+"."+output.Name)
			}
		}
	}
	if wires == nil {
		return nil
	}
	return wires[max(s.IntN(len(wires)), s.IntN(len(wires)))]
}

// Fields that are finite everywhere. Those that decide something use only what both back ends compute exactly.
var (
	floatFields  = []string{"0.1 + rand(0)", "0.6 + 0.5 * perlin(@P + 0.37)", "0.2 + $k * rand(1)", "1 + 0.5 * sin($time + @P.x)"}
	vectorFields = []string{"randSphere(2)", "@P + 0.1 * curl(@P + 0.37)", "@P * $k + vec3(0, $time, 0)", "vec3(rand(3), 1, rand(4))"}
	boolFields   = []string{"rand(5) < 0.7", "@id % 3 != 0"}
)

func (s *sketch) number(p *operator.Port) any {
	if p.Field && s.IntN(2) == 0 {
		switch p.Type {
		case expr.Float:
			return pick(s, floatFields...)
		case expr.Vec3:
			return pick(s, vectorFields...)
		case expr.Bool:
			return pick(s, boolFields...)
		}
	}
	low, high := -2.0, 2.0
	switch {
	case p.Type == expr.Bool:
		return s.IntN(2) == 0
	case p.Name == "rate":
		low, high = 20, 200
	case p.Type == expr.Int:
		low, high = 0, 4
	}
	if p.Range.Set {
		low = max(low, p.Range.Min)
		high = min(max(high, low+2), p.Range.Max)
	}
	components := make([]float64, p.Type.Width())
	for i := range components {
		// The ends of a range, and zero, are where faults live.
		if components[i] = pick(s, low, min(max(0, low), high), high, -1, -1, -1, -1, -1); components[i] == -1 {
			components[i] = low + s.Float64()*(high-low)
		}
		if p.Type == expr.Int {
			components[i] = math.Floor(components[i])
		}
	}
	if len(components) == 1 {
		return components[0]
	}
	return components
}
