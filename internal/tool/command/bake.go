package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/tool/bake"
)

type bakeCommand struct {
	graphArgs
	Output string     `short:"o" required:"" placeholder:"OUT" help:"A .png or .exr for one flipbook, or a folder for a sweep."`
	Seeds  bake.Seeds `placeholder:"LIST" help:"Make an asset for each of these seeds, such as 0..99 or 1,5,7."`
	Vary   []setting  `sep:"none" placeholder:"NAME=VALUES" help:"Make an asset for each value of an input: 1,2,5 or 0..1:5 or '1,0,0;0,1,0'. May be repeated."`
	Shard  bake.Shard `placeholder:"K/N" help:"Make only the K-th of N parts of the sweep."`
	bakedLook

	timeGiven bool // even as 0
}

// bakedLook holds the flags that affect the content of every asset.
type bakedLook struct {
	Format    string       `enum:"png,exr,glb,obj,ply" default:"png" help:"What a sweep makes: ${enum}."`
	Duration  positive     `placeholder:"S" help:"Seconds to bake, starting at --time. A flipbook defaults to one loop, a whole one-shot effect, or else 2. A GLB gets this much of its motion."`
	Frames    count        `placeholder:"N" help:"Frames in a flipbook. The default is the number that --fps gives, or else 64."`
	Columns   count        `placeholder:"N" help:"Frames in a row. By default the flipbook is nearly square."`
	Size      pixels       `default:"256x256" help:"Width and height of one frame."`
	Passes    bake.Passes  `placeholder:"LIST" help:"What to write beside colour: any of emission, motion, normal, depth and sixway, or all."`
	Hide      []string     `placeholder:"OUTPUTS" help:"Outputs to leave out of a flipbook, such as the ground that comes with an effect."`
	Framing   bake.Framing `enum:"auto,fit,view" default:"auto" help:"fit frames all that is visible in any frame, view keeps the graph's view, and auto fits unless that view already shows it all."`
	Loop      bool         `help:"Make the flipbook loop, even if the graph does not."`
	Crossfade *seconds     `placeholder:"S" help:"Seconds over which a loop's end fades into its start, if they differ. The default is a quarter of the loop."`
	cameraFlags
	Raw       bool   `help:"Turn off bloom and tone mapping."`
	Opaque    bool   `help:"Draw the sky and ground too."`
	Instances string `enum:"nodes,gpu,realize" default:"nodes" help:"How a GLB stores instances, as for export: ${enum}."`
}

// AfterApply is called by the parser.
func (c *bakeCommand) AfterApply(parsed *kong.Context) error {
	c.timeGiven = slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "time" })
	return nil
}

func (c *bakeCommand) single() bool {
	extension := strings.ToLower(filepath.Ext(c.Output))
	return extension == ".png" || extension == ".exr"
}

// imageFormat returns the format of the flipbooks, or "" for a sweep of models.
func (c *bakeCommand) imageFormat() picture.Format {
	if c.single() {
		return picture.Format(strings.ToLower(filepath.Ext(c.Output)))
	}
	if c.Format == "png" || c.Format == "exr" {
		return picture.Format("." + c.Format)
	}
	return ""
}

func (c *bakeCommand) usage() error {
	switch extension := strings.ToLower(filepath.Ext(c.Output)); {
	case c.Output == "":
		return errors.New("-o must name an .exr, a .png or a folder")
	case c.single() && (len(c.Seeds)+len(c.Vary) > 0 || c.Format != "png" && "."+c.Format != extension || c.Shard != bake.Shard{}):
		return errors.New("a sweep makes many files, so -o must name a folder")
	case slices.Contains([]string{".glb", ".gltf", ".obj", ".ply", ".gif", ".mp4", ".jpg", ".jpeg", ".json"}, extension):
		return fmt.Errorf("-o must be an .exr, a .png or a folder, not a %s; --format chooses what a sweep makes", extension)
	case c.Duration > 0 && (c.Format == "obj" || c.Format == "ply"):
		return errors.New("only a flipbook or a GLB has a --duration")
	case c.imageFormat() == "" && (c.Passes != bake.Passes{} || len(c.Hide) > 0 || c.Loop || c.Crossfade != nil || c.Framing != bake.FrameAuto):
		return errors.New("only a flipbook has --passes, --hide, --framing, --loop or --crossfade")
	case c.Opaque && (c.Passes.Emission || c.Passes.Normal || c.Passes.Depth):
		return errors.New("with --opaque the only pass is motion, because the others have no sky or ground")
	case len(c.Seeds) > 0 && c.Seed != 0:
		return errors.New("give --seed or --seeds, not both")
	}
	return c.cameraFlags.usage()
}

func (c *bakeCommand) Run(s *session) error {
	if err := c.usage(); err != nil {
		return usageError{err}
	}
	engine, err := c.engine(s)
	if err != nil {
		return err
	}
	defer engine.Close()
	program, err := s.program(engine, c.File)
	if err != nil {
		return err
	}
	for _, name := range c.Hide {
		if outputs := internals(program).OutputNames(); !slices.Contains(outputs, name) {
			return diag.Span{}.Errorf("--hide: the graph has no output %q", name).Suggest(name, outputs).Notef("it has %s", diag.Enumerate(outputs))
		}
	}
	variants, err := c.variants(s, program)
	if err != nil {
		return err
	}
	b := baker{bakeCommand: c, s: s, engine: engine, program: program, hashes: map[string]string{}}
	batch := bake.Batch{Dir: strings.TrimSuffix(c.Output, string(filepath.Separator)) + string(filepath.Separator), Extension: "." + c.Format,
		Graph: filepath.Base(program.Name()), Inputs: s.inputs.list, Source: b.sourceHash}
	if batch.Recipe, err = b.recipe(variants[0]); err != nil {
		return err
	}
	if c.imageFormat() != "" { // A mistake in the flags should show before anything is written.
		if _, err := b.layout(variants[0]); err != nil {
			return err
		}
	}
	if c.single() {
		var name string
		batch.Dir, name = filepath.Split(c.Output)
		batch.Extension = filepath.Ext(name)
		variants[0].Name = strings.TrimSuffix(name, batch.Extension)
	} else if name, err := batch.WriteManifest(variants); err != nil {
		return err
	} else if name != bake.ManifestName {
		fmt.Fprintf(s.log, "The folder holds another sweep, so this one is listed in %s\n", name)
	}
	batch.RemoveAbandoned()
	share, made := c.Shard.Of(variants), 0
	for n, v := range share {
		fresh, err := batch.Make(v, b.write)
		if err != nil {
			return err
		}
		if fresh {
			made++
			fmt.Fprintf(s.log, "[%d/%d] %s\n", n+1, len(share), v.Name+batch.Extension)
		}
	}
	_, err = fmt.Fprintf(s.out, "%d made and %d already done, in %s\n", made, len(share)-made, filepath.Clean(batch.Dir))
	return err
}

// variants returns the sweep. It checks every value first, so that a mistake shows before hours of work.
func (c *bakeCommand) variants(s *session, program *procgen.Program) ([]bake.Variant, error) {
	var axes []bake.Axis
	for _, vary := range c.Vary {
		if slices.ContainsFunc(axes, func(a bake.Axis) bool { return a.Input == vary.name }) {
			return nil, usageError{fmt.Errorf("--vary names %q twice", vary.name)}
		}
		inputType := ""
		if i := slices.IndexFunc(program.Inputs(), func(in procgen.Input) bool { return in.Name == vary.name }); i >= 0 {
			inputType = program.Inputs()[i].Type
		}
		values, err := bake.Values(vary.value, inputType)
		if err != nil {
			return nil, usageError{fmt.Errorf("--vary %s=%s: %w", vary.name, vary.value, err)}
		}
		for _, value := range values {
			g, err := program.NewGenerator(procgen.GeneratorOptions{Inputs: map[string]any{vary.name: value}})
			if err != nil {
				return nil, setting{vary.name, value}.explain("--vary", diag.From(err, diag.Span{})[0], program.Inputs())
			}
			g.Close()
		}
		s.inputs.values = append(s.inputs.values, values...)
		axes = append(axes, bake.Axis{Input: vary.name, Values: values})
	}
	seeds := c.Seeds
	if len(seeds) == 0 {
		seeds = bake.Seeds{int32(c.Seed)}
	}
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(program.Name()), "."), ".")
	return bake.Sweep(stem, seeds, axes)
}
