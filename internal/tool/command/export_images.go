package command

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/tool/output"
)

// writeImages drafts a file for each image output of a generator that is at time 0.
func (c *exportCommand) writeImages(s *session, files *output.Set, g *procgen.Generator, extension string) error {
	format := picture.Format(extension)
	if err := c.reach(s, g); err != nil {
		return err
	}
	outputs, err := g.OutputsOfKind(s, procgen.ImageOutput)
	if err != nil {
		return err
	}
	images := slices.DeleteFunc(outputs, func(o procgen.Output) bool { return o.Kind != procgen.ImageOutput })
	if len(images) == 0 {
		return diag.Span{}.Errorf("the graph has no image output to write to %s", c.Output).
			Hintf(`add an output such as { "image": MESH, "value": "@P.y" }, or draw the graph with procgen render`)
	}
	written := map[string][]byte{}
	for _, o := range images {
		if format == picture.R16 && o.Image.Channels > 1 {
			s.warn(diag.List{diag.Span{}.Warnf("output %q is left out, because an .r16 holds only one channel", o.Name)})
			continue
		}
		if format != picture.EXR && slices.ContainsFunc(o.Image.Pixels, clipped) {
			s.warn(diag.List{diag.Span{}.Warnf("output %q has values outside 0 to 1, which a %s clamps", o.Name, format).Hintf("remap them, or write an .exr")})
		}
		var data bytes.Buffer
		if err := picture.WriteImage(&data, format, o.Image); err != nil {
			return err
		}
		if len(images) == 1 {
			return files.Write(c.Output, data.Bytes())
		}
		name := imageName(filepath.Base(c.Output), o.Name)
		for other := range written {
			if strings.EqualFold(name, other) {
				return fmt.Errorf("output %q and another would both be written to %s; rename one of them", o.Name, name)
			}
		}
		written[name] = data.Bytes()
	}
	if len(written) == 0 {
		return fmt.Errorf("no image output has one channel, so %s cannot be written; write a .png or an .exr", c.Output)
	}
	return c.writeCompanions(files, written)
}

// writeCompanions drafts files beside the output. Their formats have no common place for a stamp, so a hidden file holds
// the checksums that let a later export replace them.
func (c *exportCommand) writeCompanions(files *output.Set, written map[string][]byte) error {
	list := output.Beside(c.Output, "."+filepath.Base(c.Output)+".checksums")
	files.OwnStamped(list)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if err := files.WriteCompanion(output.Beside(c.Output, name), written[name]); err != nil {
			return err
		}
	}
	return files.WriteCompanion(list, output.Stamp([]byte("# Files that procgen export wrote, and may replace."), "#", written))
}

// clipped reports a value that is outside the range 0 to 1 by more than rounding, or is not a number.
func clipped(x float32) bool { return !(x > -1e-4 && x < 1+1e-4) }

var unsafeInName = regexp.MustCompile(`[\x00-\x1f<>:"/\\|?*]`)

// imageName returns NAME.OUTPUT.EXTENSION, with the characters that some systems forbid in a file's name replaced.
func imageName(file, output string) string {
	extension := filepath.Ext(file)
	return strings.TrimSuffix(file, extension) + "." + unsafeInName.ReplaceAllString(output, "_") + extension
}
