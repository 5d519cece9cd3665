package bake

import (
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/vec"
)

// Framing says how the camera is fitted. It never moves or turns: its image is only cropped or extended.
type Framing string

// The framings.
const (
	FrameView Framing = "view" // the view as it is
	FrameFit  Framing = "fit"  // all that is visible in any frame
	FrameAuto Framing = "auto" // FrameFit if the view would cut the effect off, and otherwise FrameView
)

const (
	surveySide = 160       // pixels
	faintest   = 2.0 / 255 // the least opacity, or encoded brightness, that counts as visible
	// The survey sees this many times as far as the view in each direction. It doubles that until it sees all, or reaches widestSurvey.
	firstSurvey, widestSurvey = 3, 24
	// margin is the fraction of a fitted frame that stays clear on each side, so that filtering never reaches a neighbour.
	margin = 0.03
)

var noWindow = render.Window{Min: vec.Vec2{1e30, 1e30}, Max: vec.Vec2{-1e30, -1e30}}

func centered(halfWidth, halfHeight float32) render.Window {
	return render.Window{Min: vec.Vec2{-halfWidth, -halfHeight}, Max: vec.Vec2{halfWidth, halfHeight}}
}

func extent(w render.Window) vec.Vec2 { return vec.Vec2{w.Max[0] - w.Min[0], w.Max[1] - w.Min[1]} }

func union(a, b render.Window) render.Window {
	return render.Window{
		Min: vec.Vec2{min(a.Min[0], b.Min[0]), min(a.Min[1], b.Min[1])}, Max: vec.Vec2{max(a.Max[0], b.Max[0]), max(a.Max[1], b.Max[1])},
	}
}

// grown moves each side of a window outward, by a distance for each axis.
func grown(w render.Window, x, y float32) render.Window {
	return render.Window{Min: vec.Vec2{w.Min[0] - x, w.Min[1] - y}, Max: vec.Vec2{w.Max[0] + x, w.Max[1] + y}}
}

// holds reports whether one window lies within another.
func holds(outer, inner render.Window) bool { return union(outer, inner) == outer }

// viewWindow is what the view itself shows.
func (j *Job) viewWindow() render.Window {
	return centered(float32(j.Book.FrameWidth)/float32(j.Book.FrameHeight), 1)
}

// chooseWindow carries out the framing. An effect with no visible bounds, such as rain around the camera, keeps the view.
func (j *Job) chooseWindow() error {
	if j.Framing == FrameView {
		return nil
	}
	view := j.viewWindow()
	s := survey{renderer: j.Renderer, view: view, reach: firstSurvey, seen: noWindow}
	err := j.Repeat(j.Book.Frames+j.Book.Crossfade, "framing", func(n int) error {
		if s.reach > widestSurvey {
			return nil
		}
		frames, pose, err := j.Frames(n)
		if err != nil {
			return err
		}
		return s.add(frames, pose)
	})
	if err != nil || s.seen == noWindow || s.reach > widestSurvey {
		return err
	}
	// The survey's bounds are up to a pixel of its own too wide. What overflows all four sides is a backdrop or a texture.
	size := extent(s.seen)
	seen := grown(s.seen, -2*size[0]/surveySide, -2*size[1]/surveySide)
	if j.Framing == FrameAuto && (holds(view, seen) || holds(seen, view)) {
		return nil
	}
	width, height := float32(j.Book.FrameWidth), float32(j.Book.FrameHeight)
	inside := func(side float32) float32 { return max(side-2*max(margin*side, 1.5), side/2) }
	pixel := max(size[0]/inside(width), size[1]/inside(height))
	j.window = new(grown(s.seen, (pixel*width-size[0])/2, (pixel*height-size[1])/2))
	return nil
}

// A survey finds what is visible by drawing it, so it needs no knowledge of what shaders and volumes do within their bounds.
type survey struct {
	renderer *render.Renderer
	view     render.Window
	reach    float32
	seen     render.Window
}

func (s *survey) add(frames []*frame.Frame, pose frame.View) error {
	lens, err := render.NewLens(pose)
	if err != nil {
		return err
	}
	for ; s.reach <= widestSurvey; s.reach *= 2 {
		wide := centered(s.view.Max[0]*s.reach, s.view.Max[1]*s.reach)
		rough, cut, err := s.look(frames, lens, wide)
		if err != nil {
			return err
		}
		if cut {
			continue
		}
		// A closer look gives exact edges, and shows sparks that were too small to see. So it takes in all that was seen before.
		near := union(rough, s.seen)
		if near == noWindow {
			near = s.view
		}
		size, pixel := extent(near), extent(wide)
		exact, cut, err := s.look(frames, lens, grown(near, size[0]/8+pixel[0]/surveySide, size[1]/8+pixel[1]/surveySide))
		if s.seen = union(s.seen, exact); cut {
			s.seen = union(s.seen, rough)
		}
		return err
	}
	return nil
}

// look returns the part of a window in which anything is visible, and whether that reaches the window's edge.
func (s *survey) look(frames []*frame.Frame, lens render.Lens, w render.Window) (seen render.Window, cut bool, err error) {
	options := render.Options{Width: surveySide, Height: surveySide, Camera: lens.Crop(w), Raw: true, Transparent: true}
	if err := s.renderer.Draw(options, frames...); err != nil {
		return seen, false, err
	}
	drawn, err := s.renderer.Image()
	if err != nil {
		return seen, false, err
	}
	seen = noWindow
	size := extent(w)
	corner := func(x, y int) vec.Vec2 {
		return vec.Vec2{w.Min[0] + size[0]*float32(x)/surveySide, w.Max[1] - size[1]*float32(y)/surveySide}
	}
	for i := range surveySide * surveySide {
		if x, y := i%surveySide, i/surveySide; drawn.Pix[4*i+3] >= faintest*255 {
			seen = union(seen, render.Window{Min: corner(x, y+1), Max: corner(x+1, y)})
			cut = cut || min(x, y) == 0 || max(x, y) == surveySide-1
		}
	}
	return seen, cut, nil
}

// billboard returns the quad that shows a window. It passes through the effect's origin if that is in or near the frame,
// and otherwise through the view's target.
func billboard(lens render.Lens, w render.Window, target vec.Vec3) *Billboard {
	size := extent(w)
	b := &Billboard{}
	at, metres := lens.Project(b.Anchor)
	_, atTarget := lens.Project(target)
	if !holds(grown(w, size[0]/2, size[1]/2), render.Window{Min: at, Max: at}) || !(metres > atTarget/2 && metres < atTarget*2) {
		b.Anchor, at, metres = target, vec.Vec2{}, atTarget
	}
	b.Size, b.Pivot = vec.Vec2{size[0] * metres, size[1] * metres}, vec.Vec2{(at[0] - w.Min[0]) / size[0], (w.Max[1] - at[1]) / size[1]}
	return b
}
