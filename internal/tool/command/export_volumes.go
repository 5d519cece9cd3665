package command

import (
	"io"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/numbered"
	"github.com/procgen/procgen/internal/formats/vdb"
	"github.com/procgen/procgen/internal/tool/output"
)

// writeVolumes drafts the volume outputs of a generator that is at time 0, in one file or in one for each frame.
func (c *exportCommand) writeVolumes(s *session, files *output.Set, g *procgen.Generator, format string) error {
	if err := c.reach(s, g); err != nil {
		return err
	}
	if !c.isSequence(format) {
		return c.writeVDB(s, files, g, c.Output)
	}
	return c.sample(s, g, func(n int, _ float64) error { return c.writeVDB(s, files, g, numbered.Name(c.Output, n)) })
}

func (c *exportCommand) writeVDB(s *session, files *output.Set, g *procgen.Generator, path string) error {
	outputs, err := g.OutputsOfKind(s, procgen.VolumeOutput)
	if err != nil {
		return err
	}
	var volumes []vdb.Named
	for _, o := range outputs {
		if o.Kind == procgen.VolumeOutput {
			volumes = append(volumes, vdb.Named{Name: o.Name, Volume: o.Volume})
		}
	}
	if volumes == nil {
		return diag.Span{}.Errorf("the graph has no volume output to write to %s", c.Output).Hintf(`add an output such as { "volume": NODE }`)
	}
	out, err := files.Create(path)
	if err != nil {
		return err
	}
	return out.Fill(func(w io.Writer) error { return vdb.Write(s, w, volumes, c.Up == "z") })
}
