// Package picture writes rendered frames as a PNG, a PNG sequence, a GIF or an MP4, and baked images as a PNG, an EXR or an R16.
package picture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"github.com/procgen/procgen/internal/base/atomicfile"
	"github.com/procgen/procgen/internal/base/numbered"
)

// Format is a file's extension, in lower case.
type Format string

// The formats.
const (
	PNG Format = ".png"
	GIF Format = ".gif"
	MP4 Format = ".mp4"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(filepath.Ext(path))); f {
	case PNG, GIF, MP4:
		return f, nil
	}
	return "", fmt.Errorf("cannot tell the format of %q: its name must end in .png, .gif or .mp4", path)
}

// A Clip describes the frames that a Writer will be given.
type Clip struct {
	Size image.Point
	FPS  float64
	// Still marks a single image, whose PNG gets no frame number in its name.
	Still bool
}

// FileOf returns the file that holds frame n of the clip at path.
func (c Clip) FileOf(path string, n int) string {
	if format, _ := FormatOf(path); format != PNG || c.Still {
		return path
	}
	return numbered.Name(path, n)
}

// A Writer takes frames in order. It keeps no frame that it is given.
type Writer interface {
	Add(frame image.Image) error
	// Finish completes the drafts.
	Finish() error
	// Close releases what the Writer holds, whether or not it has finished.
	Close()
}

// Drafts starts the draft of a file. Whoever supplies it commits or discards the drafts.
type Drafts func(path string) (*atomicfile.File, error)

// Create starts the file or sequence at path, in the format of its extension.
func Create(ctx context.Context, path string, clip Clip, drafts Drafts) (Writer, error) {
	format, err := FormatOf(path)
	switch {
	case err != nil:
		return nil, err
	case format == GIF:
		return createGIF(ctx, path, clip, drafts)
	case format == MP4:
		return createMP4(ctx, path, clip, drafts)
	}
	return &sequence{drafts: drafts, name: func(n int) string { return clip.FileOf(path, n) }}, nil
}

func writePNG(drafts Drafts, path string, picture image.Image) error {
	file, err := drafts(path)
	if err != nil {
		return err
	}
	// A dithered image takes over five times as long at the default level, for a file that is a third smaller.
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return file.Fill(func(w io.Writer) error { return encoder.Encode(w, picture) })
}

// A sequence writes each frame as a whole file of its own.
type sequence struct {
	drafts Drafts
	name   func(n int) string
	frames int
}

func (s *sequence) Add(frame image.Image) error {
	s.frames++
	return writePNG(s.drafts, s.name(s.frames-1), frame)
}

func (s *sequence) Finish() error { return nil }
func (s *sequence) Close()        {}

var errSize = errors.New("a frame's size differs from the clip's")

// flatten copies frame over black into canvas.
func flatten(canvas *image.RGBA, frame image.Image) error {
	if frame.Bounds().Size() != canvas.Rect.Size() {
		return errSize
	}
	draw.Draw(canvas, canvas.Rect, frame, frame.Bounds().Min, draw.Src)
	return nil
}
