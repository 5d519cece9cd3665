package render

import (
	"unsafe"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/vec"
)

func sizeOf[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

// sceneBlock is procgen_Scene in prelude.wgsl. A Vec4 represents a padded vec3f.
type sceneBlock struct {
	View, Projection, ViewProjection vec.Mat4
	Transform, InverseTransform      vec.Mat4

	CameraPosition vec.Vec3
	Time           float32
	CameraRight    vec.Vec3
	Orthographic   float32
	CameraUp       vec.Vec3
	Fog            float32
	CameraForward  vec.Vec3
	ShadowPass     float32

	Origin, SunDirection                                   vec.Vec4
	SunColor, Ambient, SkyColor, HorizonColor, GroundColor vec.Color
	Resolution                                             vec.Vec2
	Tile                                                   vec.Vec2
	Tint                                                   vec.Color
}

// lightingBlock is procgen_Lighting in lighting.wgsl.
type lightingBlock struct {
	SunRight     vec.Vec3
	LightCount   uint32
	SunUp        vec.Vec3
	CascadeCount uint32
	Cascades     [2]cascade
	DepthRange   float32
	_            vec.Vec3
}

// light is procgen_Light in lighting.wgsl.
type light struct {
	Position            vec.Vec3
	InverseRangeSquared float32
	Color               vec.Vec3
	Spread              float32
}

// sceneUniforms are the two blocks of @group(0).
type sceneUniforms struct {
	sceneBlock
	lightingBlock
}

func padded(v vec.Vec3) vec.Vec4 { return vec.Vec4{v[0], v[1], v[2]} }

func (s *sceneBlock) setStage(stage *frame.Stage) {
	s.Fog, s.SunDirection, s.SunColor, s.Ambient = stage.Fog, padded(sunDirection(stage)), stage.SunColor, stage.Ambient
	s.SkyColor, s.HorizonColor, s.GroundColor = stage.SkyColor, stage.HorizonColor, stage.GroundColor
}

func sunDirection(stage *frame.Stage) vec.Vec3 { return stage.SunDirection.Unit() }

func (s *sceneBlock) setCamera(c *camera, width, height int) {
	s.View, s.Projection = c.view(), c.projection()
	s.ViewProjection = s.Projection.Mul(s.View)
	s.CameraPosition, s.CameraRight, s.CameraUp, s.CameraForward = c.eye, c.right, c.up, c.forward
	s.Orthographic, s.Resolution = indicator(c.orthographic), vec.Vec2{float32(width), float32(height)}
}

func (s *sceneBlock) setFrame(f *frame.Frame) {
	s.Transform, s.Time, s.Tint = placement(f), float32(f.LoopTime), tintOf(f)
	s.InverseTransform, s.Origin = s.Transform.Inverse(), padded(s.Transform.Axis(3))
}

func tintOf(f *frame.Frame) vec.Color {
	if f.Tint == nil {
		return vec.Color{1, 1, 1, 1}
	}
	return *f.Tint
}

// appendLights adds the host's lights and the frames' that can reach something in view, in the world.
func (p *drawing) appendLights(lights []light) []light {
	add := func(source frame.Light, position vec.Vec3) {
		l := light{Position: position, Color: source.Color}
		if source.Range > 0 {
			if !p.camera.sees(grow(vec.Box{Min: position, Max: position}, source.Range)) && !p.everywhere {
				return
			}
			l.InverseRangeSquared = 1 / (source.Range * source.Range)
		}
		// A light that is not finite would blacken all that it lights.
		if l.Color != (vec.Vec3{}) && number.Finite(l.Position.Length()+l.Color.Length()) {
			lights = append(lights, l)
		}
	}
	for _, source := range p.Lights {
		add(source, source.Position)
	}
	for _, f := range p.frames {
		for _, source := range f.Lights {
			add(source, placement(f).Point(source.Position))
		}
	}
	return lights
}
