package render

import (
	"image"
	"math"
	"testing"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// lit returns the box around the pixels that are more than half lit.
func lit(picture *image.NRGBA) (box image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if c := linearAt(picture, x, y); max(c[0], c[1], c[2]) > 0.45 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestPlacementAndTime(t *testing.T) {
	clock := materialOf(shaderOf(t, "fn fragment(f: Fragment) -> vec4f { return vec4f(scene.time, f.origin.x, zero_local(f.world).z, 1.0); }", nil), material.Opaque)
	bothPlaces(t, func(t *testing.T, place func(...record) *frame.Instances) {
		bar := record{P: vec.Vec3{0, 1, 0.6}, Orient: vec.AxisAngle(vec.Vec3{0, 0, 1}, math.Pi/2), Scale: vec.Vec3{1, 0.5, 1}}
		f := frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 1, white), Instances: place(bar), Material: clock})
		f.Transform, f.LoopTime = vec.Compose(vec.Vec3{0.25, 0, 0}, vec.Quat{0, 0, 0, 1}, vec.Vec3{0.5, 0.5, 0.5}), 0.9
		if got, want := lit(shoot(t, raw(front), f)), image.Rect(36, 8, 44, 24); got != want {
			t.Errorf("the bar covers %v, want %v", got, want)
		}
		other := frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 0.5, white), Material: clock})
		other.LoopTime = 0.1
		picture := shoot(t, raw(front), f, other)
		expect(t, picture, 40, 16, vec.Vec3{0.9, 0.25, 0.6})
		expect(t, picture, 30, 30, vec.Vec3{0.1, 0, 0})
	})
}

func TestOnlyLiveRecordsAreDrawn(t *testing.T) {
	in := instancesOf(at(vec.Vec3{-0.5, 0, 0}, 0.25, white), at(vec.Vec3{0.5, 0, 0}, 0.25, white))
	for _, mesh := range []*frame.Mesh{card(vec.Vec3{}, 1, white), ball(6)} {
		for live, want := range []vec.Vec2{{0, 0}, {1, 0}, {1, 1}} {
			placed := onDevice(t, in, live)
			placed.Layout.Scale = absent
			picture := shoot(t, raw(frame.View{Eye: front.Eye, OrthoHeight: 3}), frameOf(frame.Draw{Mesh: mesh, Instances: placed, Material: unlit(t, material.Opaque)}))
			expect(t, picture, 14, 32, vec.Vec3{1, 1, 1}.Scale(want[0]))
			expect(t, picture, 50, 32, vec.Vec3{1, 1, 1}.Scale(want[1]))
		}
	}
}

func TestLanes(t *testing.T) {
	m := materialOf(shaderOf(t, "fn fragment(f: Fragment) -> vec4f { return vec4f(f.data0.x, f.data2.y + f.data3.w, f.color.b, 1.0); }", nil), material.Opaque)
	four := func(v vec.Vec4) geometry.Column { return geometry.ColumnOf([]vec.Vec4{v, v, v, v}) }
	mesh := meshOf(card(vec.Vec3{}, 1, vec.Vec4{1, 1, 0.5, 1}).Geometry.With("data0", four(vec.Vec4{0.2})).With("data2", four(vec.Vec4{0, 0.7})))
	expect(t, shoot(t, raw(front), frameOf(frame.Draw{Mesh: mesh, Material: m})), 30, 30, vec.Vec3{0.2, 0.7, 0.5})
	one := at(vec.Vec3{}, 1, vec.Vec4{1, 1, 0.5, 1})
	one.Data0[0] = 0.9
	expect(t, shoot(t, raw(front), frameOf(frame.Draw{Mesh: mesh, Instances: instancesOf(one), Material: m})), 30, 30, vec.Vec3{0.9, 0.7, 0.25})
}

func TestMirroredInstancesFaceOutward(t *testing.T) {
	m := materialOf(shaderOf(t, "fn fragment(f: Fragment) -> vec4f { return vec4f(f.world.z, f.normal.z, f32(f.front_facing), 1.0); }", nil), material.Opaque)
	bothPlaces(t, func(t *testing.T, place func(...record) *frame.Instances) {
		mirrored := at(vec.Vec3{0.5, 0, 0}, 0.4, white)
		mirrored.Scale[2] *= -1
		f := frameOf(frame.Draw{Mesh: ball(24), Instances: place(at(vec.Vec3{-0.5, 0, 0}, 0.4, white), mirrored), Material: m})
		for _, f.Transform[0] = range []float32{1, -1} {
			picture := shoot(t, raw(front), f)
			expect(t, picture, 16, 32, vec.Vec3{0.4, 1, 1})
			expect(t, picture, 48, 32, vec.Vec3{0.4, 1, 1})
		}
	})
}

func TestFaceCulling(t *testing.T) {
	for cull, want := range map[material.Cull][2]bool{material.CullBack: {true, false}, material.CullFront: {false, true}, material.CullNone: {true, true}} {
		m := unlit(t, material.Opaque)
		m.Cull = cull
		for side, z := range []float32{5, -5} {
			picture := shoot(t, raw(frame.View{Eye: vec.Vec3{0, 0, z}}), frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 1, white), Material: m}))
			if seen := !lit(picture).Empty(); seen != want[side] {
				t.Errorf("with cull %s, from z = %g: seen is %t", cull, z, seen)
			}
		}
	}
}

func TestCullingByBounds(t *testing.T) {
	draws := func(d frame.Draw) (count int, seen bool) {
		before := counters(t).Draws
		options := raw(front)
		options.RasterOnly = true
		seen = !lit(shoot(t, options, frameOf(d))).Empty()
		return counters(t).Draws - before, seen
	}
	const text = `fn vertex_clip(v: Vertex) -> Varyings { return zero_vertex_at(v, v.position - vec3f(5.0, 0.0, 0.0), v.normal); }
fn fragment(f: Fragment) -> vec4f { return f.color; }`
	away := card(vec.Vec3{5, 0, 0}, 1, white)
	declared := shaderOf(t, text+"\n", []material.Property{{Name: "vertexBoundsDilation", Type: material.TypeFloat}})
	for name, c := range map[string]struct {
		draw frame.Draw
		seen bool
	}{
		"out of view":     {frame.Draw{Mesh: away}, false},
		"short dilation":  {frame.Draw{Mesh: away, Material: materialOf(declared, material.Opaque, material.Value{Floats: vec.Vec4{1}})}, false},
		"enough dilation": {frame.Draw{Mesh: away, Material: materialOf(declared, material.Opaque, material.Value{Floats: vec.Vec4{5}})}, true},
		"no dilation":     {frame.Draw{Mesh: away, Material: materialOf(shaderOf(t, text, nil), material.Opaque)}, true},
		"large instance":  {frame.Draw{Mesh: card(vec.Vec3{}, 1, white), Instances: instancesOf(at(vec.Vec3{5, 0, 0}, 10, white)), Material: unlit(t, material.Opaque)}, true},
	} {
		if count, seen := draws(c.draw); seen != c.seen || count != int(indicator(c.seen)) {
			t.Errorf("%s: %d draws, and seen is %t", name, count, seen)
		}
	}
	t.Run("the emitter is out of view", func(t *testing.T) {
		bothPlaces(t, func(t *testing.T, place func(...record) *frame.Instances) {
			f := frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 1, white), Instances: place(at(vec.Vec3{-100, 0, 0}, 1, white)), Material: unlit(t, material.Alpha)})
			f.Transform[12] = 100
			expect(t, shoot(t, raw(front), f), 30, 30, vec.Vec3{1, 1, 1})
		})
	})
}

func TestBillboards(t *testing.T) {
	cards := shaderOf(t, `fn vertex_clip(v: Vertex) -> Varyings {
    if props.kind == 0 { return zero_billboard(v); }
    if props.kind == 1 { return zero_billboard_axis(v, vec3f(0.0, 1.0, 0.0)); }
    return zero_billboard_streak(v);
}
fn fragment(f: Fragment) -> vec4f { return f.color; }`, []material.Property{{Name: "kind", Type: material.TypeInt}}, "billboard")
	side, top := frame.View{Eye: vec.Vec3{10, 0, 0}, OrthoHeight: 2}, frame.View{Eye: vec.Vec3{0, 10, 0}, OrthoHeight: 2}
	tall, wide, spot := image.Rect(28, 16, 36, 48), image.Rect(16, 28, 48, 36), image.Rect(28, 28, 36, 36)
	for name, c := range map[string]struct {
		kind   int32
		view   frame.View
		orient vec.Quat
		want   image.Rectangle
	}{
		"facing, from the side": {0, side, vec.Quat{0, 0, 0, 1}, tall},
		"facing, from above":    {0, top, vec.Quat{0, 0, 0, 1}, tall},
		"upright":               {1, side, vec.AxisAngle(vec.Vec3{1, 0, 0}, 1), tall},
		"streak":                {2, front, vec.AxisAngle(vec.Vec3{0, 0, 1}, math.Pi/2), wide},
		"streak at rest":        {2, side, vec.Quat{}, tall},
		"streak at the camera":  {2, front, vec.AxisAngle(vec.Vec3{1, 0, 0}, math.Pi/2), spot},
		"streak from above":     {2, top, vec.Quat{0, 0, 0, 1}, spot},
	} {
		in := instancesOf(record{Orient: c.orient, Scale: vec.Vec3{0.25, 1, 1}, Color: white})
		f := frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 1, white), Instances: in, Material: materialOf(cards, material.Opaque, material.Value{Int: c.kind})})
		if got := lit(shoot(t, raw(c.view), f)); got != c.want {
			t.Errorf("%s covers %v, want %v", name, got, c.want)
		}
	}
}

func TestLinesAndDots(t *testing.T) {
	pixel := func(x, y float32) vec.Vec3 { return vec.Vec3{(x+0.5)/32 - 1, 1 - (y+0.5)/32, 0} }
	grey, points := vec.Vec3{0.8, 0.8, 0.8}, geometry.Points([]vec.Vec3{pixel(10, 10), pixel(50, 10), pixel(10, 50)})
	isDots := func(picture *image.NRGBA) {
		expect(t, picture, 10, 10, grey)
		expect(t, picture, 50, 10, grey)
		expect(t, picture, 30, 10, vec.Vec3{})
	}
	isDots(shoot(t, raw(front), frameOf(frame.Draw{Mesh: meshOf(points)})))
	bothPlaces(t, func(t *testing.T, place func(...record) *frame.Instances) {
		isDots(shoot(t, raw(front), frameOf(frame.Draw{Mesh: &frame.Mesh{}, Instances: place(at(pixel(10, 10), 1, white), at(pixel(50, 10), 1, white))})))
	})
	for _, closed := range []bool{false, true} {
		points.Curves = []geometry.Curve{{Count: 3, Closed: closed}}
		picture := shoot(t, raw(front), frameOf(frame.Draw{Mesh: meshOf(points)}))
		expect(t, picture, 30, 10, grey)
		expect(t, picture, 10, 30, grey.Scale(indicator(closed)))
	}
}

func TestFitHoldsTheBox(t *testing.T) {
	for _, box := range []vec.Box{{Max: vec.Vec3{1, 1, 1}}, {Min: vec.Vec3{-300, 0, 5}, Max: vec.Vec3{200, 0, 6}}, {Max: vec.Vec3{0, 0.01, 0}}} {
		for _, aspect := range []float32{0.5, 2} {
			c, err := newCamera(Fit(box, aspect), aspect)
			if err != nil {
				t.Fatal(err)
			}
			ends, widest := [2]vec.Vec3{box.Min, box.Max}, float32(0)
			for corner := range 8 {
				p := c.view().Point(vec.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]})
				widest = max(widest, abs(p[0]/p[2]/c.half[0]), abs(p[1]/p[2]/c.half[1]))
			}
			if widest < 0.8 || widest > 0.9 {
				t.Errorf("%v at aspect %g reaches %g of the way to the edge", box, aspect, widest)
			}
		}
	}
}
