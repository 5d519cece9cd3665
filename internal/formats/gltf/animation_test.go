package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A puppet builds a file whose accessors are floats.
type puppet struct {
	data      []byte
	accessors []string
}

// add returns the index of a new accessor.
func (p *puppet) add(kind string, numbers ...float32) int {
	width := map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4}[kind]
	p.accessors = append(p.accessors, fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": 5126, "count": %d, "type": %q}`, len(p.data), len(numbers)/width, kind))
	p.data, _ = binary.Append(p.data, binary.LittleEndian, numbers)
	return len(p.accessors) - 1
}

// sampler has keys at 1 s and 3 s.
func (p *puppet) sampler(mode, kind string, values ...float32) string {
	return fmt.Sprintf(`{"interpolation": %q, "input": %d, "output": %d}`, mode, p.add("SCALAR", 1, 3), p.add(kind, values...))
}

// file has a flat square without normals. Its morph target lifts the last corner, and its two joints share the corners.
func (p *puppet) file(keys string) string {
	mesh := fmt.Sprintf(`{"mode": 5, "attributes": {"POSITION": %d, "JOINTS_0": %d, "WEIGHTS_0": %d}, "targets": [{"POSITION": %d}]}`,
		p.add("VEC3", 1, 0, 0, 2, 0, 0, 1, 1, 0, 2, 1, 0), p.add("VEC4", slices.Repeat([]float32{0, 1, 0, 0}, 4)...),
		p.add("VEC4", 1, 0, 0, 0, 0.5, 0.5, 0, 0, 0.25, 0.75, 0, 0, 0, 1, 0, 0), p.add("VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1))
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "buffers": [{"byteLength": %d, "uri": "data:;base64,%s"}], "bufferViews": [{"buffer": 0, "byteLength": %[1]d}],
		"accessors": [%[3]s], "meshes": [{"primitives": [%s]}], %s}`, len(p.data), base64.StdEncoding.EncodeToString(p.data), strings.Join(p.accessors, ", "), mesh, keys)
}

// animation has a channel for each target, written as "NODE PATH", and the sampler after it.
func animation(name string, targetsAndSamplers ...string) string {
	var channels, samplers []string
	for pair := range slices.Chunk(targetsAndSamplers, 2) {
		node, path, _ := strings.Cut(pair[0], " ")
		channels = append(channels, fmt.Sprintf(`{"sampler": %d, "target": {"node": %s, "path": %q}}`, len(samplers), node, path))
		samplers = append(samplers, pair[1])
	}
	return fmt.Sprintf(`{"name": %q, "channels": [%s], "samplers": [%s]}`, name, strings.Join(channels, ", "), strings.Join(samplers, ", "))
}

func oneChannel(path, mode, kind string, values ...float32) string {
	p := &puppet{}
	return p.file(oneNode + `, "animations": [` + animation("a", "0 "+path, p.sampler(mode, kind, values...)) + `]`)
}

func at(t testing.TB, source formats.Source, time float64) geometry.Geometry {
	t.Helper()
	source.Time = &time
	return read.Must(t, source)
}

func TestSamplersFollowTheSpecification(t *testing.T) {
	const quarter = math.Pi / 4
	sin, cos := float32(math.Sin(quarter/2)), float32(math.Cos(quarter/2))
	slide, turn := []float32{0, 0, 0, 0, 4, 0}, []float32{0, 0, 0, 1, 0, 0, -math.Sqrt2 / 2, -math.Sqrt2 / 2}
	for name, c := range map[string]struct {
		file string
		time float64
		p, v vec.Vec3 // of the corner that starts at 1, 0, 0
	}{
		"linear":         {oneChannel("translation", "LINEAR", "VEC3", slide...), 1.5, vec.Vec3{1, 1, 0}, vec.Vec3{0, 2, 0}},
		"at the start":   {oneChannel("translation", "LINEAR", "VEC3", slide...), 1, vec.Vec3{1, 0, 0}, vec.Vec3{0, 2, 0}},
		"before it":      {oneChannel("translation", "LINEAR", "VEC3", slide...), -5, vec.Vec3{1, 0, 0}, vec.Vec3{}},
		"after the end":  {oneChannel("translation", "LINEAR", "VEC3", slide...), 9, vec.Vec3{1, 4, 0}, vec.Vec3{}},
		"before a step":  {oneChannel("translation", "STEP", "VEC3", slide...), 2.999, vec.Vec3{1, 0, 0}, vec.Vec3{}},
		"at a step":      {oneChannel("translation", "STEP", "VEC3", slide...), 3, vec.Vec3{1, 4, 0}, vec.Vec3{}},
		"scale":          {oneChannel("scale", "LINEAR", "VEC3", 1, 1, 1, 5, 1, 1), 2, vec.Vec3{3, 0, 0}, vec.Vec3{2, 0, 0}},
		"the short turn": {oneChannel("rotation", "LINEAR", "VEC4", turn...), 1.5, vec.Vec3{cos, sin, 0}, vec.Vec3{-sin, cos, 0}.Scale(quarter)},
		// The keys and tangents are those of y = t³.
		"cubic": {oneChannel("translation", "CUBICSPLINE", "VEC3", 9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9), 1.5, vec.Vec3{1, 3.375, 0}, vec.Vec3{0, 6.75, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			corner := table.Gather(at(t, formatstest.Source(t, "a.gltf", c.file), c.time), []int32{0})
			formatstest.Has(t, corner, "P", c.p[:]...)
			formatstest.Has(t, corner, "v", c.v[:]...)
		})
	}
}

// dancing has a skinned and morphed square, and one that an animated hierarchy shears.
func dancing() string {
	p := &puppet{}
	return p.file(`"skins": [{"joints": [0, 1]}], "nodes": [{"children": [1]}, {"children": [3], "translation": [0, 1, 0]}, {"mesh": 0, "skin": 0}, {"mesh": 0}],
		"animations": [` + animation("dance", "0 scale", p.sampler("LINEAR", "VEC3", 1, 1, 1, 2, 1, 0.5),
		"1 rotation", p.sampler("CUBICSPLINE", "VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 0.3, 0, 0, 0, 0, 0.2, 0, 0, 0, 0.6, 0, 0.8, 0, 0, 0, 0),
		"2 weights", p.sampler("LINEAR", "SCALAR", 0, 1), "3 weights", p.sampler("CUBICSPLINE", "SCALAR", 0, 0, 1, 0, 2, 0)) + `, ` +
		animation("", "0 translation", p.sampler("LINEAR", "VEC3", 0, 0, 0, 0, 0, 6)) + `]`)
}

func TestVelocityIsTheRateOfPositionAndTopologyStays(t *testing.T) {
	source := formatstest.Source(t, "a.gltf", dancing())
	source.Animation = "*"
	rest := at(t, source, 0)
	for _, time := range []float64{1.1, 2, 2.9} {
		const h = 0.01
		g, before, after := at(t, source, time), at(t, source, time-h).Positions(), at(t, source, time+h).Positions()
		if g.Count != rest.Count || !slices.Equal(g.Triangles, rest.Triangles) || !slices.Equal(g.Vertices, rest.Vertices) {
			t.Fatalf("the topology has changed at %v s", time)
		}
		velocities, _ := g.Stored("v")
		for i, v := range velocities.Vec3s() {
			if want := after[i].Sub(before[i]).Scale(0.5 / h); v.Sub(want).Length() > 2e-3 {
				t.Errorf("at %v s point %d has the velocity %v, but moves at %v", time, i, v, want)
			}
		}
		normals, _ := g.Stored("N")
		for corners := range slices.Chunk(g.Triangles, 3) {
			p := g.Positions()
			face := p[corners[1]].Sub(p[corners[0]]).Cross(p[corners[2]].Sub(p[corners[0]])).Unit()
			if slices.ContainsFunc(corners, func(i uint32) bool { return normals.Vec3s()[i].Dot(face) < 0.9999 }) {
				t.Errorf("at %v s the triangle %v is not flat", time, corners)
			}
		}
	}
}

func TestInstancesGetTheirNodesVelocities(t *testing.T) {
	source := formatstest.Source(t, "a.gltf", oneChannel("rotation", "LINEAR", "VEC4", 0, 0, 0, 1, 0, math.Sqrt2/2, 0, math.Sqrt2/2))
	source.Instances = true
	formatstest.Has(t, at(t, source, 2), "w", 0, math.Pi/4, 0)
}

func TestAnAnimationIsChosenByNameOrNumberAndMayLoop(t *testing.T) {
	depth := func(name string, loop bool, time float64) float32 {
		source := formatstest.Source(t, "a.gltf", dancing())
		source.Animation, source.Loop = name, loop
		return at(t, source, time).Positions()[6][2] // a skinned corner that follows only the root
	}
	if got := []float32{depth("", false, 2), depth("dance", false, 2), depth("1", false, 2), depth("1", false, 5), depth("1", true, 5), depth("1", true, -1)}; !slices.Equal(got, []float32{0, 0, 3, 6, 3, 3}) {
		t.Errorf("the depths are %v", got)
	}
	source := formatstest.Source(t, "a.gltf", dancing())
	source.Animation, source.Time = "dence", new(0.0)
	read.Fails(t, source, `none is called "dence"`)
}

func TestAFileIsReadOnceAndWarnsEachTime(t *testing.T) {
	first, second := formatstest.Source(t, "a.gltf", dancing()), formatstest.Source(t, "a.gltf", "")
	want := at(t, first, 2)
	second.File, first.File.Data = first.File, nil
	if got := at(t, second, 2); !slices.Equal(got.Positions(), want.Positions()) {
		t.Errorf("got %v, want %v", got.Positions(), want.Positions())
	}
	formatstest.Warns(t, second.Warnings, `"animations[1]"`, "JOINTS_0")
}

func TestBadAnimationsAreRefusedOnlyWhenPlayed(t *testing.T) {
	good := oneChannel("translation", "LINEAR", "VEC3", 0, 0, 0, 1, 1, 1)
	for want, file := range map[string]string{
		`samplers[0]: interpolation is "SMOOTH"`:      strings.Replace(good, "LINEAR", "SMOOTH", 1),
		"samplers[0]: its output must be":             strings.Replace(good, "LINEAR", "CUBICSPLINE", 1),
		"samplers[0]: its input must be":              strings.Replace(good, `"input": 0`, `"input": 1`, 1),
		"channels[0]: a rotation has 4 numbers":       strings.Replace(good, "translation", "rotation", 1),
		"channels[0]: there is no nodes[7]":           strings.Replace(good, `"node": 0`, `"node": 7`, 1),
		"animations[0].channels[0].sampler cannot be": strings.Replace(good, `"sampler": 0`, `"sampler": -1`, 1),
		"not finite": oneChannel("scale", "STEP", "VEC3", 0, 0, 0, 1, 1, float32(math.NaN())),
	} {
		source := formatstest.Source(t, "a.gltf", file)
		read.Must(t, source)
		source.Time = new(1.0)
		read.Fails(t, source, want)
	}
}

func FuzzPlay(f *testing.F) {
	formatstest.Reader(func(source formats.Source) (geometry.Geometry, error) {
		source.Time, source.Animation = new(1.5), "*"
		return gltf.Read(source)
	}).Fuzz(f, "a.gltf", dancing(), oneChannel("weights", "STEP", "SCALAR", 0, 1))
}

// BenchmarkPose poses a skinned mesh of 100,000 points with normals, each with four joints.
func BenchmarkPose(b *testing.B) {
	const points = 100_002
	p, positions := &puppet{}, make([]float32, 3*points)
	for i := range positions {
		positions[i] = float32(i % 1009)
	}
	turn := p.sampler("LINEAR", "VEC4", 0, 0, 0, 1, 0, 0.6, 0, 0.8)
	keys := fmt.Sprintf(`"meshes": [{"primitives": [{"attributes": {"POSITION": %d, "NORMAL": %d, "JOINTS_0": %d, "WEIGHTS_0": %d}}]}],
		"skins": [{"joints": [0, 1, 2, 3]}], "nodes": [{"children": [1]}, {"children": [2]}, {"children": [3]}, {}, {"mesh": 0, "skin": 0}], "animations": [%s]`,
		p.add("VEC3", positions...), p.add("VEC3", slices.Repeat([]float32{0, 1, 0}, points)...), p.add("VEC4", slices.Repeat([]float32{0, 1, 2, 3}, points)...),
		p.add("VEC4", slices.Repeat([]float32{0.25}, 4*points)...), animation("a", "1 rotation", turn, "2 rotation", turn))
	source := formatstest.Source(b, "a.gltf", p.file(keys)) // The later "meshes" counts.
	source.Env.Memory, source.Time = 1<<50, new(2.0)
	read.Must(b, source)
	for b.Loop() {
		if _, err := gltf.Read(source); err != nil {
			b.Fatal(err)
		}
	}
}
