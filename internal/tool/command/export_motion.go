package command

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/numbered"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/vat"
	"github.com/procgen/procgen/internal/tool/output"
)

// isSequence reports whether each frame gets a file of its own.
func (c *exportCommand) isSequence(format string) bool {
	return c.Duration > 0 && (format != ".glb" || numbered.Is(c.Output))
}

func (c *exportCommand) rate() float64 { return float64(cmp.Or(c.FPS, defaultFPS)) }

// sample seeks a generator to each frame from --time to the end of --duration, including both. visit gets the seconds since the first.
func (c *exportCommand) sample(s *session, g *procgen.Generator, visit func(n int, time float64) error) error {
	frames, err := c.frames(float64(c.Duration), c.rate())
	if err != nil {
		return err
	}
	return s.repeat(frames+1, "baking", func(n int) error {
		time := min(float64(n)/c.rate(), float64(c.Duration))
		if err := g.Seek(s, float64(c.Time)+time); err != nil {
			return err
		}
		return visit(n, time)
	})
}

// writeSequence drafts a numbered model for each frame of a generator that is at time 0.
func (c *exportCommand) writeSequence(s *session, files *output.Set, g *procgen.Generator, format string) error {
	if err := c.reach(s, g); err != nil {
		return err
	}
	var warnings diag.List
	defer func() { s.warn(warnings) }()
	empty := true
	err := c.sample(s, g, func(n int, _ float64) error {
		scene := &formats.Scene{Budget: c.budget(), Warnings: warnings}
		defer func() { warnings = scene.Warnings }()
		path := numbered.Name(c.Output, n)
		out, err := files.Create(path)
		if err == nil {
			err = addOutputs(s, g, scene)
		}
		if err == nil {
			err = c.finish(scene, format)
		}
		if err != nil {
			return err
		}
		empty = empty && isEmpty(scene)
		return c.fill(s, files, out, path, scene)
	})
	if err == nil && empty {
		warnings = append(warnings, diag.Span{}.Warnf("the outputs hold no geometry in that time, so every file is empty"))
	}
	return err
}

// writeVAT moves a finished scene's deformations into textures, and drafts them with the files that play them in Godot.
func (c *exportCommand) writeVAT(files *output.Set, scene *formats.Scene) error {
	name := filepath.Base(c.Output)
	baked, err := vat.Bake(scene, c.rate(), name, strings.TrimSuffix(name, filepath.Ext(name)))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(baked.Starters)) {
		path := output.Beside(c.Output, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			if err := files.WriteCompanion(path, baked.Starters[name]); err != nil {
				return err
			}
		}
	}
	return c.writeCompanions(files, baked.Generated)
}
