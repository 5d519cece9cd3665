package looks

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Sprites holds the ports of particles.sprites.
type Sprites struct {
	Geometry     geometry.Geometry `port:"geometry,required,live" doc:"Takes particles or any other points."`
	Shape        string            `port:"shape" choices:"soft glow spark smoke flame ring star disc square" doc:"Chooses the procedural shape. Without it, the shape is soft, or square if there is a texture."`
	Size         field.Float       `port:"size" default:"1" slider:"0..2" doc:"Sets the full height, in metres. It is multiplied by @scale, unless the field reads @scale itself. A negative size rotates the image by half a turn."`
	Color        field.Color       `port:"color" default:"\"@color\"" doc:"Sets the linear colour and alpha. It is multiplied by @color, unless the field reads @color itself. Values above 1 glow."`
	Aspect       field.Float       `port:"aspect" default:"1" slider:"0..4" doc:"Multiplies the width. A negative aspect mirrors the image."`
	Squash       field.Float       `port:"squash" default:"1" slider:"0.2..4" doc:"Multiplies the width and divides the height."`
	Roll         field.Float       `port:"roll" slider:"-3.1416..3.1416" doc:"Rotates the billboard counter-clockwise about its pivot, in radians. Without it, a camera-facing or horizontal billboard uses the rotation of @orient about Z."`
	RollFirst    bool              `port:"rollFirst" default:"false" doc:"Applies the roll before the width and height, so that the image rotates inside a fixed outline."`
	Pivot        vec.Vec2          `port:"pivot" default:"[0.5, 0.5]" slider:"0..1" doc:"Sets the point of the billboard that lies on the particle, as fractions of its size from the top left."`
	Facing       string            `port:"facing" default:"camera" choices:"camera velocity axial vertical horizontal fixed" doc:"Chooses how the billboard is oriented. Both velocity and axial align it with the velocity. They differ when the particle is at rest or is seen end-on."`
	Velocity     field.Vec3        `port:"velocity" default:"\"@v\"" doc:"Gives the vector that a velocity or axial billboard aligns with."`
	Stretch      field.Float       `port:"stretch" default:"1" slider:"0..10" doc:"Multiplies the height of a velocity or axial billboard."`
	SpeedStretch field.Float       `port:"speedStretch" default:"0" slider:"0..5" doc:"Adds this much to stretch for each metre per second of speed."`
	Up           vec.Vec3          `port:"up" default:"[0, 1, 0]" doc:"Sets the axis of a vertical billboard, or the normal of a horizontal one."`
	Orient       field.Vec4        `port:"orient" default:"\"@orient\"" doc:"Rotates a fixed billboard from the XY plane. A velocity billboard at rest aligns with this rotation's Y axis."`
	Flipbook     *Flipbook         `port:"flipbook" doc:"Plays the texture as a flipbook, which is a sprite sheet of frames."`
	FlipbookMaps
	Variation    field.Float `port:"variation" default:"\"rand(0)\"" doc:"Chooses a variation of the smoke or flame shape, from 0 to 1."`
	Lit          bool        `port:"lit" default:"false" doc:"Lights the billboard as if it were a sphere, by the sun, the sky and point lights."`
	Translucency float32     `port:"translucency" default:"0" range:"0.." slider:"0..2" doc:"Sets how much light from behind shines through a lit billboard."`
	CastShadows  bool        `port:"castShadows" default:"false" doc:"Makes an alpha or premultiplied billboard cast a shadow. An opaque one always does, unless its output turns shadows off."`
	Style
}

// A Flipbook says how a texture's frames are played. They are numbered from 0, row by row from the top left.
type Flipbook struct {
	Columns  int                        `port:"columns" default:"1" range:"1..4096" slider:"1..16" doc:"Sets the number of frames across the texture."`
	Rows     int                        `port:"rows" default:"1" range:"1..4096" slider:"1..16" doc:"Sets the number of frames down the texture."`
	Rate     field.Float                `port:"rate" slider:"0..60" doc:"Sets the frames per second, and loops the frames. Without it, they play once over the particle's life."`
	Frame    field.Float                `port:"frame" doc:"Gives the position in the looping sequence, for your own timing. With a rate, it gives the starting frame."`
	Blend    bool                       `port:"blend" default:"false" doc:"Cross-fades each frame into the next."`
	PingPong bool                       `port:"pingPong" default:"false" doc:"Plays the frames backward after the last one."`
	Ranges   []operator.Entry[vec.Vec2] `port:"ranges" doc:"Names ranges of frames, each as [first, last]. A range whose first frame is after its last plays backward."`
	Play     string                     `port:"play" doc:"Chooses which of the ranges to play. Without it, all the frames play."`
}

var facings = []string{"camera", "velocity", "axial", "vertical", "horizontal", "fixed"}

// Look returns the attributes that the sprite shaders read, and the material.
func (s *Sprites) Look(ctx context.Context) (Attributes, []*material.Material, error) {
	r := operator.From(ctx)
	if s.Up == (vec.Vec3{}) {
		return nil, nil, r.Locate("up").Errorf("up cannot be zero")
	}
	var p properties
	shape := s.Shape
	if s.given() {
		shape = cmp.Or(shape, "square")
	}
	p.whole("shape", s.shape(shape, spriteShapes))
	p.whole("facing", slices.Index(facings, s.Facing))
	p.floats("up", s.Up[:]...)
	p.floats("pivot", s.Pivot[:]...)
	p.flag("roll_first", s.RollFirst)
	p.flag("lit", s.Lit || s.SixWayPositive.Name != "")
	p.floats("translucency", s.Translucency)
	frame, err := s.Flipbook.position(r, &p)
	if err != nil {
		return nil, nil, err
	}

	zero, one := field.Const(float32(0)), field.Const(float32(1))
	velocity, stretch := field.Field(field.Const(vec.Vec3{})), one
	if s.Facing == "velocity" || s.Facing == "axial" {
		velocity, stretch = s.Velocity, field.Add(s.Stretch, field.Mul(field.Call("length", s.Velocity), s.SpeedStretch))
	}
	roll := field.Field(s.Roll)
	if !field.Given(s.Roll) {
		if roll = zero; s.Facing == "camera" || s.Facing == "horizontal" {
			part := func(i int) field.Field { return field.Call("[]", s.Orient, field.Const(i)) }
			roll = field.Mul(field.Const(float32(2)), field.Call("atan2", part(2), part(3)))
		}
	}
	proportions := field.Call("vec3", field.Mul(s.Aspect, s.Squash), Unsquash(s.Squash), zero)
	attributes := Attributes{
		{"scale", field.Mul(Times("scale", s.Size), proportions)},
		{"color", Times("color", s.Color)},
		{"data0", field.Call("vec4", velocity, roll)},
		{"data1", field.Call("vec4", frame, field.Attr("life"), s.Variation, field.Sub(stretch, one))},
	}
	if s.Facing == "velocity" || s.Facing == "fixed" {
		attributes = append(attributes, Attribute{"orient", s.Orient})
	}
	style, shader := s.Style, "@builtin::sprite"
	if s.given() {
		shader = "@builtin::flipbook"
		if err := s.apply(r, &style, &p); err != nil {
			return nil, nil, err
		}
	}
	m, err := style.materials(r, shader, p, s.CastShadows)
	return attributes, m, err
}

// position adds the flipbook's properties, and returns each particle's position in the sequence. f may be nil.
func (f *Flipbook) position(r *operator.Run, p *properties) (field.Field, error) {
	place := field.Field(field.Const(float32(0)))
	if f == nil {
		return place, nil
	}
	frames, err := f.frames(r)
	if err != nil {
		return nil, err
	}
	loops := field.Given(f.Rate) || field.Given(f.Frame)
	p.floats("grid", float32(f.Columns), float32(f.Rows))
	p.floats("frames", frames[:]...)
	p.flag("frame_loop", loops)
	p.flag("frame_bounce", f.PingPong)
	p.flag("frame_blend", f.Blend)
	if !loops {
		span := max(frames[1]-frames[0], frames[0]-frames[1])
		if f.PingPong {
			span *= 2
		}
		return field.Mul(field.Attr("life"), field.Const(span+1)), nil
	}
	if field.Given(f.Frame) {
		place = f.Frame
	}
	if field.Given(f.Rate) {
		place = field.Add(place, field.Mul(field.Attr("age"), f.Rate))
	}
	return place, nil
}

// frames returns the first and last frame to play.
func (f *Flipbook) frames(r *operator.Run) (vec.Vec2, error) {
	last := float32(f.Columns*f.Rows - 1)
	played := vec.Vec2{0, last}
	var names []string
	for _, named := range f.Ranges {
		for _, frame := range named.Value {
			if !(frame >= 0 && frame <= last) || float64(frame) != math.Floor(float64(frame)) {
				return played, named.At.Errorf("range %q names frame %v, and the flipbook's frames are the whole numbers from 0 to %v", named.Name, frame, last)
			}
		}
		if names = append(names, named.Name); named.Name == f.Play {
			played = named.Value
		}
	}
	if f.Play != "" && !slices.Contains(names, f.Play) {
		return played, r.Locate("flipbook").Errorf("the flipbook has no range %q", f.Play).Suggest(f.Play, names).Notef("it has %s", diag.Enumerate(names))
	}
	return played, nil
}

// Unsquash returns what a squash multiplies the height by. A squash of 0 leaves no width, and so gets no height either.
func Unsquash(squash field.Field) field.Any {
	zero := field.Const(0.0)
	return field.Call("?:", field.Call("==", squash, zero), zero, field.Div(field.Const(1), squash))
}
