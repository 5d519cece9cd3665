package render

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// A cascade is one square of the shadow map, as procgen_Cascade in lighting.wgsl.
type cascade struct {
	Center vec.Vec3 // along the sun's right, up and backward axes
	Radius float32
}

// shadowFit says which parts of the world the shadow map covers.
type shadowFit struct {
	right, up, back vec.Vec3 // back points at the sun
	cascades        [2]cascade
	count           int
	depthRange      float32
}

// fitShadows covers what lies around the camera's target finely, and four times as far coarsely. Where the casters'
// bounds are all known and small, one square around them is enough. Sizes move in steps and centres in whole
// texels, so that edges hold still under a moving camera.
func fitShadows(c *camera, sun vec.Vec3, casters vec.Box, complete bool, texels int) shadowFit {
	s := shadowFit{back: sun}
	s.right, s.up = across(sun.Scale(-1))
	toSun := func(p vec.Vec3) vec.Vec3 { return vec.Vec3{p.Dot(s.right), p.Dot(s.up), p.Dot(sun)} }

	radius := c.breadth()
	if !c.orthographic {
		radius = max(radius, c.focus/4)
	}
	target := c.eye.Add(c.forward.Scale(c.focus))
	beyond := target.Add(c.forward.Scale(2 * radius))
	s.cascades, s.count = [2]cascade{{toSun(target), radius}, {toSun(beyond), 4 * radius}}, 2
	level, reach := target.Dot(sun), 16*radius
	if !casters.Empty() {
		extent := extentOf(casters)
		around := cascade{toSun(centerOf(casters)), 1.15 * max(reachAlong(extent, s.right), reachAlong(extent, s.up), radius/4)}
		reach = max(reach, abs(around.Center[2]-level)+reachAlong(extent, sun))
		if complete && around.Radius < 1.2*radius {
			s.cascades[0], s.count = around, 1
		} else if complete && around.Radius < 8*radius {
			s.cascades[1] = around
		}
	}
	s.depthRange = 2 * stepUp(1.01*reach)
	for i := range s.cascades {
		k := &s.cascades[i]
		k.Radius = stepUp(k.Radius)
		texel := float64(2*k.Radius) / float64(texels)
		snap := func(x float32) float32 { return float32(math.Round(float64(x)/texel) * texel) }
		k.Center = vec.Vec3{snap(k.Center[0]), snap(k.Center[1]), level}
	}
	return s
}

// stepUp rounds up to a power of the square root of two.
func stepUp(x float32) float32 { return float32(math.Exp2(math.Ceil(2*math.Log2(float64(x))) / 2)) }

// camera returns the sun's view of one cascade.
func (s *shadowFit) camera(i int) camera {
	k := s.cascades[i]
	eye := s.right.Scale(k.Center[0]).Add(s.up.Scale(k.Center[1])).Add(s.back.Scale(k.Center[2] + s.depthRange/2))
	return camera{
		eye: eye, right: s.right, up: s.up, forward: s.back.Scale(-1),
		half: vec.Vec2{k.Radius, k.Radius}, orthographic: true, far: s.depthRange,
	}
}
