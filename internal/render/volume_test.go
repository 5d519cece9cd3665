package render

import (
	"math"
	"strings"
	"testing"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

func passing(depth float32) float32 { return float32(math.Exp(-float64(depth))) }

// fog is a cube of black smoke of 16³ cells, with a density and a temperature of 1. Its fire is off.
func fog(center vec.Vec3, side, extinction float32) frame.Volume {
	v := geometry.Volume{Origin: center.Sub(vec.Vec3{side, side, side}.Scale(0.5)), Cell: side / 16, Cells: [3]int{16, 16, 16}}
	ones := geometry.NewColumn(geometry.Float, v.Count())
	for i := range ones.Floats {
		ones.Floats[i] = 1
	}
	look := frame.VolumeLook{Density: extinction, Kelvin: 2856, FireColor: vec.Color{1, 1, 1, 1}, FireLight: 1}
	return frame.Volume{Output: "fog", Volume: v.With("density", ones).With("temperature", ones), VolumeLook: look}
}

// illuminantA is the linear sRGB of CIE's black body of 2,856 K.
var illuminantA = vec.Vec3{1, 0.448, 0.126}

func foggy(f *frame.Frame, volumes ...frame.Volume) *frame.Frame {
	f.Volumes = volumes
	return f
}

func TestSmokeDimsWhatIsBehindItByItsOpticalDepth(t *testing.T) {
	inside, stretched := front, vec.Identity()
	inside.Eye, inside.Target, stretched[10] = vec.Vec3{0, 0, 0.25}, vec.Vec3{0, 0, -1}, 3
	for name, c := range map[string]struct {
		view      frame.View
		wall      float32
		volumes   []frame.Volume
		transform vec.Mat4
		depth     float32
	}{
		"whole":         {view: front, wall: -3, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 1.5)}, depth: 1.5},
		"wall inside":   {view: front, wall: 0.1, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 2)}, depth: 0.8},
		"wall in front": {view: front, wall: 1, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 2)}},
		"camera inside": {view: inside, wall: -3, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 2)}, depth: 1.5},
		"overlapping":   {view: front, wall: -3, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 1), fog(vec.Vec3{0, 0, 0.5}, 1.5, 0.4)}, depth: 1.6},
		"scaled":        {view: front, wall: -3, volumes: []frame.Volume{fog(vec.Vec3{}, 1, 1)}, transform: stretched, depth: 1},
	} {
		t.Run(name, func(t *testing.T) {
			wall := frameOf(frame.Draw{Mesh: card(vec.Vec3{0, 0, c.wall}, 4, white), Material: unlit(t, material.Opaque)})
			picture := shoot(t, raw(c.view), wall, &frame.Frame{Transform: c.transform, Volumes: c.volumes})
			expect(t, picture, 32, 32, grey(passing(c.depth)))
			expect(t, picture, 2, 2, grey(1))
		})
	}
}

func TestSkippingEmptySpaceLosesNoSmoke(t *testing.T) {
	v := geometry.Volume{Origin: vec.Vec3{-1, -1, -6}, Cell: 0.125, Cells: [3]int{16, 16, 97}}
	sheets := geometry.NewColumn(geometry.Float, v.Count())
	for _, z := range []int{3, 40, 71, 92} {
		for i := range 256 {
			sheets.Floats[256*z+i] = 1
		}
	}
	options := raw(front)
	options.Transparent = true
	picture := shoot(t, options, foggy(frameOf(), frame.Volume{Volume: v.With("density", sheets), VolumeLook: frame.VolumeLook{Density: 2}}))
	for x := range 64 {
		if got, want := float32(picture.NRGBAAt(x, 20).A)/255, 1-passing(1); abs(got-want) > 0.015 {
			t.Fatalf("column %d has an alpha of %v, not %v", x, got, want)
		}
	}
}

func TestTransparentDrawsAreVeiledOnlyByTheSmokeInFrontOfThem(t *testing.T) {
	near, far := fog(vec.Vec3{0, 0, 3}, 1, 1), fog(vec.Vec3{0, 0, -3}, 1, 1)
	near.Fire, far.Fire, near.FireLight, far.FireLight = 0.5, 0.5, 0, 0
	glow := func(depth float32) vec.Vec3 { return illuminantA.Scale(0.5 * (1 - passing(depth))) }
	for z, depth := range map[float32]float32{4: 0, 3.2: 0.3, 0: 1, -3: 1.5, -5: 2} {
		blue := frame.Draw{Mesh: card(vec.Vec3{0, 0, z}, 2, vec.Vec4{0, 0, 1, 0.5}), Material: unlit(t, material.Alpha)}
		own := vec.Vec3{0, 0, 0.5 * passing(depth)}
		expect(t, shoot(t, raw(front), foggy(frameOf(blue), near, far)), 32, 32, own.Add(glow(depth).Lerp(glow(2), 0.5)))
		blue.Material = unlit(t, material.Additive)
		expect(t, shoot(t, raw(front), foggy(frameOf(blue), near, far)), 32, 32, own.Add(glow(2)))
	}
}

func TestASolidsOutlineStaysSmoothInFrontOfSmoke(t *testing.T) {
	fire := fog(vec.Vec3{}, 2, 10)
	fire.Fire, fire.FireLight = 1, 0
	black := frame.Draw{Mesh: card(vec.Vec3{-1 + 1.0/64, 0, 3}, 2, vec.Vec4{0, 0, 0, 1}), Material: unlit(t, material.Opaque)}
	picture := shoot(t, raw(front), foggy(frameOf(black), fire))
	for x, share := range map[int]float32{31: 0, 32: 0.5, 33: 1} {
		expect(t, picture, x, 32, illuminantA.Scale(share))
	}
}

// A sunlit slab of isotropic smoke, seen from the sun's side, sends back albedo · sun / 4 · (1 − exp(−2τ)) / 2 after one bounce.
func TestSmokeShadowsItself(t *testing.T) {
	smoke := fog(vec.Vec3{}, 1, 1)
	smoke.SmokeColor = vec.Color{0.8, 0.8, 0.8}
	f := foggy(frameOf(), smoke)
	f.Stage = frame.Stage{SunDirection: vec.Vec3{0, 0, 1}, SunColor: vec.Color{4, 4, 4}}
	expect(t, shoot(t, raw(front), f), 32, 32, grey(0.8*(1-passing(2))/2))
	f.Stage.SunDirection[2] = -1 // From behind, all of the light has come through all of the smoke.
	expect(t, shoot(t, raw(front), f), 32, 32, grey(0.8*passing(1)))
}

// sunlitWall returns the light at the middle of a wall that faces the camera.
func sunlitWall(t *testing.T, stage frame.Stage, volumes ...frame.Volume) vec.Vec3 {
	f := foggy(frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 4, white)}), volumes...)
	f.Stage = stage
	return linearAt(shoot(t, raw(front), f), 32, 32)
}

func TestSmokeCastsAShadow(t *testing.T) {
	stage := frame.Stage{SunDirection: vec.Vec3{1, 0, 1}, SunColor: vec.Color{3, 3, 3}}
	smoke := fog(vec.Vec3{3, 0, 3}, 1, 0.7)
	smoke.Volume.Cells, smoke.Volume.Origin[0] = [3]int{32, 16, 8}, 2 // The sun's ray crosses its thin side.
	smoke.Volume.Origin[2] = 2.75
	if got, want := sunlitWall(t, stage, smoke)[0]/sunlitWall(t, stage)[0], passing(0.7*0.5*math.Sqrt2); abs(got-want) > 0.02 {
		t.Errorf("%v of the sunlight reaches the wall, not %v", got, want)
	}
}

func TestAThinFlameLightsAWallAsAPointLightOfItsPowerWould(t *testing.T) {
	flame := fog(vec.Vec3{3, 0, 3}, 0.5, 0)
	flame.Fire, flame.Flame = 100, 8
	got := sunlitWall(t, frame.Stage{}, flame)
	f := frameOf(frame.Draw{Mesh: card(vec.Vec3{}, 4, white)})
	f.Stage, f.Lights = frame.Stage{}, []frame.Light{{Position: vec.Vec3{3, 0, 3}, Color: illuminantA.Scale(100 * 8 * 0.125 / math.Pi)}}
	expect(t, shoot(t, raw(front), f), 32, 32, got)
	if got[0] < 0.1 {
		t.Errorf("the wall shows only %v", got)
	}
}

func TestALayerHoldsTheSmokeInFrontOfTheHostsDepth(t *testing.T) {
	for name, camera := range hostProjections() {
		t.Run(name, func(t *testing.T) {
			v, rgba := hostView{Camera: camera}, make([]float32, 4*layerWidth*layerHeight)
			host, f := v.image(func(int) float32 { return 5 }), foggy(frameOf(), fog(vec.Vec3{0, 0, -13}, 20, 0.5))
			if err := renderer(t).DrawLayer(rgba, Options{Width: layerWidth, Height: layerHeight, Camera: &v.Camera}, host, f); err != nil {
				t.Fatal(err)
			}
			expectPixels(t, rgba, 0.005, func(n int) vec.Vec4 { return vec.Vec4{3: 1 - passing(0.5*v.point(n, 5).Sub(v.point(n, 3)).Length())} })
		})
	}
}

func TestThePackerSaysThatItCannotDrawAVolume(t *testing.T) {
	_, err := new(Packer).Pack(t.Context(), frame.GLSL, raw(front), foggy(frameOf(), fog(vec.Vec3{}, 1, 1)))
	if err == nil || !strings.Contains(err.Error(), `"fog" is a volume`) {
		t.Errorf("the error is %v", err)
	}
}

func TestRegionsOfTheVolumeTexturesDoNotOverlap(t *testing.T) {
	var s shelf
	var placed []vec.Box
	for i := range 300 {
		cells := [3]int{1 + i*37%300, 1 + i*53%90, 1 + i*91%700}
		corner, err := s.place(cells)
		if err != nil {
			t.Fatal(err)
		}
		box := vec.Box{Min: corner, Max: corner.Add(vec.Vec3{float32(cells[0]), float32(cells[1]), float32(cells[2])})}
		for _, other := range placed {
			apart := false
			for k := range 3 {
				apart = apart || box.Min[k] >= other.Max[k] || other.Min[k] >= box.Max[k]
			}
			if !apart {
				t.Fatalf("%v overlaps %v", box, other)
			}
		}
		placed = append(placed, box)
	}
}
