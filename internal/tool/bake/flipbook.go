package bake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/vec"
)

// A Flipbook describes a sprite sheet and its passes, which docs/baking.md defines. Frames run row by row from the top left.
type Flipbook struct {
	Image       string  `json:"image"`
	Frames      int     `json:"frames"`
	Columns     int     `json:"columns"`
	Rows        int     `json:"rows"`
	FrameWidth  int     `json:"frameWidth"`
	FrameHeight int     `json:"frameHeight"`
	FPS         float64 `json:"fps"`
	Start       float64 `json:"start"`
	Duration    float64 `json:"duration"`
	Loops       bool    `json:"loops"`
	Crossfade   int     `json:"crossfadeFrames,omitempty"` // the first frames, into which those after the end are faded

	Billboard *Billboard `json:"billboard,omitempty"`

	Sheets        map[string]string `json:"passes,omitempty"` // the file of each sheet other than Image
	EmissionScale float32           `json:"emissionScale,omitempty"`
	MotionScale   float32           `json:"motionScale,omitempty"`
	SixWayScale   float32           `json:"sixWayScale,omitempty"`
	DepthRange    *vec.Vec2         `json:"depthRange,omitempty"`
	Player        string            `json:"player,omitempty"` // the graph that plays it
}

// A Billboard is the camera-facing quad on which a flipbook looks as the effect did.
type Billboard struct {
	Size   vec.Vec2 `json:"size"`   // metres
	Anchor vec.Vec3 `json:"anchor"` // a point of the effect that lies on the quad
	Pivot  vec.Vec2 `json:"pivot"`  // where that point is, in fractions of the size from the top left
}

// Passes are what is baked beside colour.
type Passes struct{ Emission, Motion, Normal, Depth, SixWay bool }

// UnmarshalText reads a list of names.
func (p *Passes) UnmarshalText(text []byte) error {
	for name := range strings.SplitSeq(string(text), ",") {
		switch strings.TrimSpace(name) {
		case "color":
		case "emission":
			p.Emission = true
		case "motion":
			p.Motion = true
		case "normal":
			p.Normal = true
		case "depth":
			p.Depth = true
		case "sixway": // Its lightmaps leave the emission out, so they need that pass beside them.
			p.SixWay, p.Emission = true, true
		case "all":
			*p = Passes{true, true, true, true, true}
		default:
			return fmt.Errorf("%q is not a pass; the passes are color, emission, motion, normal, depth, sixway and all", name)
		}
	}
	return nil
}

// The sheets beside the colour. Each name is a key in the description, and a part of the file's name.
const (
	emissionSheet = "emission"
	motionSheet   = "motion"
	normalSheet   = "normal"
	depthSheet    = "depth"
	positiveSheet = "sixway_positive"
	negativeSheet = "sixway_negative"
	tintSheet     = "sixway_tint"
)

// sheets returns the names of the passes' sheets.
func (p Passes) sheets() (names []string) {
	for name, wanted := range map[string]bool{
		emissionSheet: p.Emission, motionSheet: p.Motion, normalSheet: p.Normal, depthSheet: p.Depth,
		positiveSheet: p.SixWay, negativeSheet: p.SixWay, tintSheet: p.SixWay,
	} {
		if wanted {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
