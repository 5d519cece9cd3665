package command

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/tool/scene"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

const (
	largestSide = 16384
	defaultFPS  = 30
)

type cameraFlags struct {
	Eye    *point `placeholder:"X,Y,Z" help:"The camera's position."`
	Target *point `placeholder:"X,Y,Z" help:"The point that the camera looks at."`
}

func (f *cameraFlags) usage() error {
	if f.Eye != nil && f.Target != nil && *f.Eye == *f.Target {
		return errors.New("--eye and --target are the same point")
	}
	return nil
}

type renderCommand struct {
	graphArgs
	Output string `short:"o" required:"" placeholder:"OUT" help:"A .png, or with --duration also a .gif or .mp4. The frame number of a sequence replaces %04d or #### in the name."`
	Size   pixels `default:"1280x720" help:"Width and height, in pixels."`
	cameraFlags
	Raw         bool     `help:"Render on black, with no bloom or tone mapping."`
	Transparent bool     `help:"Leave out the sky and ground, and write alpha to the PNG."`
	Duration    positive `placeholder:"S" help:"Render a clip of this many seconds, starting at --time. The frame rate is --fps, or else 30."`
}

// usage reports flags that do not go together.
func (c *renderCommand) usage() error {
	format, err := picture.FormatOf(c.Output)
	switch {
	case err != nil:
		return err
	case format != picture.PNG && c.Duration == 0:
		return fmt.Errorf("a %s needs --duration, in seconds", format)
	case format != picture.PNG && c.Transparent:
		return errors.New("only a .png can be --transparent")
	}
	return c.cameraFlags.usage()
}

func (c *renderCommand) Run(s *session) error {
	if err := c.usage(); err != nil {
		return usageError{err}
	}
	if max(c.Size.X, c.Size.Y) > largestSide {
		return fmt.Errorf("an image of %dx%d is over the limit of 16,384 pixels a side", c.Size.X, c.Size.Y)
	}
	clip := picture.Clip{Size: image.Point(c.Size), FPS: float64(cmp.Or(c.FPS, defaultFPS)), Still: c.Duration == 0}
	frames, err := c.frames(float64(c.Duration), clip.FPS)
	if err != nil {
		return err
	}
	if format, _ := picture.FormatOf(c.Output); format == picture.GIF {
		if err := c.budget().Reserve(float64(frames) * float64(c.Size.X*c.Size.Y)); err != nil {
			return fmt.Errorf("the GIF is too large, though an MP4 would not be: %w", err)
		}
		if clip.FPS > picture.MaxGIFRate {
			s.warn(diag.List{diag.Span{}.Warnf("browsers slow down a GIF of more than %d frames a second", picture.MaxGIFRate)})
		}
	}
	return c.show(s, float64(frames-1)/clip.FPS, func(engine *procgen.Engine, what scene.Subject, reach func() error) error {
		files := s.newFiles()
		defer files.Discard()
		for n := range frames { // before any work is spent on them
			if err := files.Check(clip.FileOf(c.Output, n)); err != nil {
				return err
			}
		}
		renderer, err := engine.NewRenderer()
		if err != nil {
			return err
		}
		defer renderer.Close()
		out, err := picture.Create(s, c.Output, clip, files.Create)
		if err != nil {
			return err
		}
		defer out.Close()
		shot := shot{renderCommand: c, s: s, subject: what, renderer: renderer, out: out, fps: clip.FPS, length: frames}
		if err := reach(); err != nil {
			return err
		}
		err = s.repeat(frames, "rendering", func(n int) error {
			if err := shot.draw(n); err != nil {
				return err
			}
			return files.CommitNew()
		})
		if err == nil {
			err = out.Finish()
		}
		if err != nil {
			return err
		}
		return files.Commit()
	})
}

// A shot draws the frames of one image or clip.
type shot struct {
	*renderCommand
	s        *session
	subject  scene.Subject
	renderer *procgen.Renderer
	out      picture.Writer
	fps      float64
	length   int
	fitted   *frame.View // for a graph with no view
}

func (t *shot) seek(n int) error { return t.subject.Seek(t.s, float64(t.Time)+float64(n)/t.fps) }

// framesAt returns what there is to draw in frame n, and the view of it.
func (t *shot) framesAt(n int) (frames []*frame.Frame, view frame.View, err error) {
	if err := t.seek(n); err != nil {
		return nil, view, err
	}
	if frames, err = t.subject.Frames(t.s); err != nil {
		return nil, view, err
	}
	if frames[0].View == nil && t.fitted == nil {
		if err := t.fit(); err != nil {
			return nil, view, err
		}
		return t.framesAt(n)
	}
	view = *cmp.Or(t.s.view, frames[0].View, t.fitted)
	if t.Eye != nil {
		view.Eye = vec.Vec3(*t.Eye)
	}
	if t.Target != nil {
		view.Target = vec.Vec3(*t.Target)
	}
	if view.Eye == view.Target {
		return nil, view, errors.New("the camera's eye and target are the same point; give both --eye and --target")
	}
	if t.Transparent {
		t.warnOfDistortion(frames)
	}
	return frames, view, nil
}

func (t *shot) draw(n int) error {
	frames, view, err := t.framesAt(n)
	if err != nil {
		return err
	}
	options := procgen.RenderOptions{Width: t.Size.X, Height: t.Size.Y, View: &view, Raw: t.Raw, Transparent: t.Transparent}
	if err := t.renderer.Draw(options, frames...); err != nil {
		return err
	}
	drawn, err := t.renderer.Image()
	if err != nil {
		return err
	}
	return t.out.Add(drawn)
}

// warnOfDistortion reports outputs that a transparent image cannot hold.
func (t *shot) warnOfDistortion(frames []*frame.Frame) {
	for _, f := range frames {
		for _, draw := range f.Draws {
			if draw.Material != nil && draw.Material.Blend == material.Distortion {
				t.s.warn(diag.List{diag.Span{}.Warnf("output %q distorts what is behind it, and a transparent image has no background to distort", draw.Output)})
			}
		}
	}
}

// fit chooses one view for the whole clip, from the bounds at evenly spaced times.
func (t *shot) fit() error {
	if t.fitted = new(frame.View); t.Eye != nil && t.Target != nil {
		return nil
	}
	box, moments := vec.EmptyBox(), min(t.length, 24)
	err := t.s.repeat(moments, "framing", func(n int) error {
		if err := t.seek(n * (t.length - 1) / max(moments-1, 1)); err != nil {
			return err
		}
		bounds, err := t.subject.Bounds(t.s)
		box = box.Union(bounds)
		return err
	})
	*t.fitted = procgen.FitView(box, float32(t.Size.X)/float32(t.Size.Y))
	return err
}
