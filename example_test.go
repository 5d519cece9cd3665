package procgen_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/vec"
)

const fountain = `{ "procGraph": 1,
  "inputs": { "rate": { "type": "float", "default": 10 } },
  "nodes": {
    "jet":   { "type": "particles.emit", "rate": "$rate", "lifetime": 2, "set": { "v": [0, 1, 0] } },
    "drops": { "type": "particles.simulate", "particles": "jet" },
    "drop":  { "type": "mesh.box", "size": [0.1, 0.1, 0.1] },
    "water": { "type": "geometry.instance", "geometry": "drops", "mesh": "drop" }
  },
  "outputs": { "water": { "geometry": "water" } } }`

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A game's loop: move the generator, advance it, and take its frame.
func Example() {
	ctx := context.Background()
	engine, err := procgen.New(procgen.Options{Backend: procgen.CPU})
	check(err)
	defer engine.Close()
	program, err := engine.LoadFS(ctx, fstest.MapFS{"fountain.procGraph": {Data: []byte(fountain)}}, "fountain.procGraph")
	check(err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: 7, Inputs: map[string]any{"rate": 30}})
	check(err)
	defer g.Close()

	for i := range 3 {
		g.SetTransform(vec.Compose(vec.Vec3{float32(i), 0, 0}, vec.Euler(vec.Vec3{}), vec.Vec3{1, 1, 1}))
		check(g.Advance(ctx, 0.5))
		f, err := g.Frame(ctx)
		check(err)
		fmt.Printf("%.1f s: %d drops at %v\n", f.Time, f.Draws[0].Instances.Count, f.Transform.Axis(3))
	}
	// Output:
	// 0.5 s: 15 drops at [0 0 0]
	// 1.0 s: 30 drops at [1 0 0]
	// 1.5 s: 45 drops at [2 0 0]
}

// A host asks now and then whether files have changed. A broken edit leaves the generator playing.
func ExampleGenerator_Reload() {
	ctx := context.Background()
	engine, err := procgen.New(procgen.Options{Backend: procgen.CPU})
	check(err)
	defer engine.Close()
	file := &fstest.MapFile{Data: []byte(`{ "procGraph": 1, "outputs": { "x": { "value": "$time" } } }`)}
	program, err := engine.LoadFS(ctx, fstest.MapFS{"x.procGraph": file}, "x.procGraph")
	check(err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	check(err)
	defer g.Close()

	for _, edit := range []string{"$tiem", "10 * $time"} {
		file.Data = fmt.Appendf(nil, `{ "procGraph": 1, "outputs": { "x": { "value": %q } } }`, edit)
		if program.Changed() {
			next, err := program.Reload(ctx)
			if err == nil {
				program, err = next, g.Reload(ctx, next)
			}
			fmt.Println("reloaded:", err == nil)
		}
		check(g.Advance(ctx, 1))
		f, err := g.Frame(ctx)
		check(err)
		fmt.Println(f.Values[0].Value)
	}
	// Output:
	// reloaded: false
	// 1
	// reloaded: true
	// 20
}

// A host with its own WebGPU device uploads only the versions that it does not hold.
func ExamplePacker() {
	ctx := context.Background()
	engine, err := procgen.New(procgen.Options{Backend: procgen.CPU})
	check(err)
	defer engine.Close()
	program, err := engine.LoadFS(ctx, fstest.MapFS{"fountain.procGraph": {Data: []byte(fountain)}}, "fountain.procGraph")
	check(err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	check(err)
	defer g.Close()

	var packer procgen.Packer
	options := procgen.RenderOptions{Width: 1280, Height: 720, View: &frame.View{Eye: vec.Vec3{0, 1, 5}}}
	held := map[uint64]bool{}
	for range 2 {
		check(g.Advance(ctx, 1))
		f, err := g.Frame(ctx)
		check(err)
		calls, err := packer.Pack(ctx, options, f)
		check(err)
		for _, call := range calls {
			uploads := 0
			for _, b := range call.Bindings {
				if b.Data != nil && !held[b.Version] {
					held[b.Version] = true
					uploads++
				}
			}
			fmt.Printf("upload %d buffers, then draw(%d, %d)\n", uploads, call.Vertices, call.Instances)
		}
	}
	// Output:
	// upload 8 buffers, then draw(36, 10)
	// upload 2 buffers, then draw(36, 20)
}
