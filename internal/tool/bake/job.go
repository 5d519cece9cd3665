package bake

import (
	"path/filepath"
	"strings"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/render"
	"github.com/procgen/procgen/internal/tool/output"
)

// A Job is one flipbook to make.
type Job struct {
	// Book gives the layout and the timing, and Make fills in the rest. Its Crossfade is the most that is used.
	Book        Flipbook
	Format      picture.Format
	Passes      Passes
	Framing     Framing
	Raw, Opaque bool
	InSweep     bool

	Renderer *render.Renderer
	// Frames returns what there is to draw in frame n, which may be past the end, and the view of it.
	Frames func(n int) ([]*frame.Frame, frame.View, error)
	// Repeat calls work with each number below total, and shows its progress.
	Repeat func(total int, doing string, work func(n int) error) error

	window      *render.Window // nil if the view is used as it is
	cells       []cell
	anchorDepth float32 // of the billboard, in metres behind the origin
}

// TexelBytes returns the memory that a flipbook takes for each texel of its sheet while it is made.
func TexelBytes(format picture.Format, passes Passes) float64 {
	const layer, colorAndSheet = 16, 8
	if format == picture.PNG && passes == (Passes{}) {
		return colorAndSheet
	}
	// Each sheet has at most one layer behind it, and so has an EXR's colour. One sheet at a time is laid out and encoded.
	return colorAndSheet + layer*float64(len(passes.sheets())+3)
}

// Make drafts the flipbook's files. path is that of the colour sheet, which the others are named after.
func (j *Job) Make(files *output.Set, path string) error {
	for _, name := range j.nameFiles(filepath.Base(path)) {
		// A sweep that was killed may have left passes with no description. They are recognised later, by their content.
		if err := files.CheckCompanion(output.Beside(path, name), nil); err != nil && !j.InSweep {
			return err
		}
	}
	if err := j.chooseWindow(); err != nil {
		return err
	}
	if err := j.capture(); err != nil {
		return err
	}
	if err := j.writeSheets(files, path); err != nil || j.Book.Player == "" {
		return err
	}
	return files.WriteCompanion(output.Beside(path, j.Book.Player), j.Book.player())
}

// nameFiles lists the companions of a colour sheet in the description, and returns their names.
func (j *Job) nameFiles(color string) (names []string) {
	book, extension := &j.Book, filepath.Ext(color)
	book.Image, book.Sheets = color, map[string]string{}
	stem := strings.TrimSuffix(color, extension)
	for _, name := range j.Passes.sheets() {
		book.Sheets[name] = stem + "." + name + extension
		names = append(names, book.Sheets[name])
	}
	if len(names) > 0 && j.Format == picture.PNG {
		book.Player = stem + playerSuffix
		names = append(names, book.Player)
	}
	return names
}
