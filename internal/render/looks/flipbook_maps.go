package looks

import (
	"cmp"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// FlipbookMaps holds the ports of particles.sprites that take the other passes of a flipbook, in Unity's packing.
type FlipbookMaps struct {
	MotionTexture   graph.File `port:"motionTexture" extensions:".png .jpg .jpeg" doc:"Names a flipbook of motion vectors, along which each frame moves as it blends into the next. Red is rightward and green is upward."`
	MotionScale     float32    `port:"motionScale" default:"0.05" slider:"0..0.2" doc:"Sets how far a full motion vector moves in one frame, as a fraction of the frame's size."`
	SixWayPositive  graph.File `port:"sixWayPositive" extensions:".png .jpg .jpeg" doc:"Names the six-way lightmap whose channels are light from the right, the top and the back, and then opacity."`
	SixWayNegative  graph.File `port:"sixWayNegative" extensions:".png .jpg .jpeg" doc:"Names the six-way lightmap whose channels are light from the left, the bottom and the front, and then emission."`
	SixWayScale     float32    `port:"sixWayScale" default:"1" range:"0.." slider:"0..4" doc:"Multiplies the light that the six-way lightmaps give."`
	SixWayLinear    bool       `port:"sixWayLinear" default:"false" doc:"Reads the six-way lightmaps as linear data. Otherwise they are sRGB-encoded, as procgen bake writes them."`
	EmissionTexture graph.File `port:"emissionTexture" extensions:".png .jpg .jpeg" doc:"Names a flipbook of light that is added whatever the opacity and the lighting."`
	Emission        *vec.Vec3  `port:"emission" doc:"Multiplies emissionTexture. Without that texture, it gives the colour for the emission channel of sixWayNegative."`
}

func (m *FlipbookMaps) given() bool {
	return cmp.Or(m.MotionTexture.Name, m.SixWayPositive.Name, m.SixWayNegative.Name, m.EmissionTexture.Name) != "" || m.Emission != nil
}

// apply adds the properties of flipbook.shader, and changes the style's blend if emission needs that.
func (m *FlipbookMaps) apply(r *operator.Run, style *Style, p *properties) error {
	sixWay, emits := m.SixWayPositive.Name != "", m.EmissionTexture.Name != ""
	switch {
	case sixWay && m.SixWayNegative.Name == "":
		return r.Locate("sixWayPositive").Errorf("six-way lighting needs sixWayNegative too")
	case !sixWay && m.SixWayNegative.Name != "":
		return r.Locate("sixWayNegative").Errorf("six-way lighting needs sixWayPositive too")
	case m.Emission != nil && !emits && !sixWay:
		return r.Locate("emission").Errorf("emission needs an emissionTexture, or six-way lightmaps").Hintf("a color above 1 makes a plain sprite glow")
	}
	p.file("motion_texture", m.MotionTexture)
	p.file("six_way_positive", m.SixWayPositive)
	p.file("six_way_negative", m.SixWayNegative)
	p.file("emission_texture", m.EmissionTexture)
	if m.MotionTexture.Name != "" {
		p.floats("motion_scale", m.MotionScale)
		p.flag("frame_blend", true)
	}
	p.flag("six_way", sixWay)
	p.floats("six_way_scale", m.SixWayScale)
	p.flag("six_way_linear", m.SixWayLinear)
	p.flag("emission_from_six_way", !emits)
	if emits || m.Emission != nil {
		p.floats("emission", cmp.Or(m.Emission, &vec.Vec3{1, 1, 1})[:]...)
		if style.Blend == material.Alpha { // Only a premultiplied blend can add light where nothing is covered.
			style.Blend = material.Premultiplied
			p.flag("straight_alpha", true)
		}
	}
	return nil
}
