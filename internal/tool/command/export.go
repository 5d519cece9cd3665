package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/tool/output"
)

type exportCommand struct {
	graphArgs
	Output    string   `short:"o" required:"" placeholder:"OUT" help:"A .glb, .obj or .ply for the geometry, or a .png, .exr or .r16 for the images."`
	Instances string   `enum:"nodes,gpu,realize" default:"nodes" help:"How a GLB stores instances: as nodes that share a mesh, as EXT_mesh_gpu_instancing, or as one mesh: ${enum}."`
	Duration  positive `placeholder:"S" help:"Bake this many seconds of the instances' motion into a GLB, starting at --time. The frame rate is --fps, or else 30."`
}

func (c *exportCommand) Run(s *session) error {
	format := strings.ToLower(filepath.Ext(c.Output))
	images := slices.Contains([]picture.Format{picture.PNG, picture.EXR, picture.R16}, picture.Format(format))
	if !images && !slices.Contains([]string{".glb", ".obj", ".ply"}, format) {
		return usageError{fmt.Errorf("cannot export to %s: the name must end in .glb, .obj, .ply, .png, .exr or .r16", c.Output)}
	}
	if c.Duration > 0 && format != ".glb" {
		return usageError{errors.New("only a .glb can hold the motion that --duration bakes")}
	}
	return c.play(s, false, func(_ *procgen.Engine, g *procgen.Generator) error {
		files := s.newFiles()
		defer files.Discard()
		write := c.write
		if images {
			write = c.writeImages
		}
		if err := write(s, files, g, format); err != nil {
			return err
		}
		return files.Commit()
	})
}

// write drafts the export of a generator that is at time 0. format is a file extension.
func (c *exportCommand) write(s *session, files *output.Set, g *procgen.Generator, format string) error {
	out, err := files.Create(c.Output)
	if err != nil {
		return err
	}
	scene := &formats.Scene{Budget: c.budget()}
	defer func() { s.warn(scene.Warnings) }()
	if err := c.gather(s, g, scene); err != nil {
		return err
	}
	for _, o := range scene.Outputs {
		if format != ".glb" && o.Extras != nil {
			scene.Warnf(o, "only a GLB holds LODs and collision meshes, so they are left out")
		}
	}
	if err := scene.Finish(format != ".glb" || c.Instances == "realize"); err != nil {
		return err
	}
	if !slices.ContainsFunc(scene.Outputs, func(o *formats.Output) bool { return len(o.Groups)+len(o.Lights) > 0 }) {
		scene.Warnings = append(scene.Warnings, diag.Span{}.Warnf("the outputs hold no geometry at %g s, so the file is empty", c.Time))
	}
	return out.Fill(func(w io.Writer) (err error) {
		switch format {
		case ".glb":
			err = gltf.Write(w, scene, c.Instances == "gpu")
		case ".ply":
			err = ply.Write(w, scene)
		default:
			err = c.writeOBJ(w, files, scene)
		}
		return cmp.Or(err, s.Err())
	})
}

// gather adds the visible outputs to a scene, and records their motion.
func (c *exportCommand) gather(s *session, g *procgen.Generator, scene *formats.Scene) error {
	start, fps := float64(c.Time), float64(cmp.Or(c.FPS, defaultFPS))
	frames, err := c.frames(float64(c.Duration), fps)
	if err != nil {
		return err
	}
	if err := c.reach(s, g); err != nil {
		return err
	}
	outputs, err := g.OutputsOfKind(s, procgen.GeometryOutput)
	if err != nil {
		return err
	}
	var omitted formats.Omissions
	for _, o := range outputs {
		if o.Kind == procgen.ImageOutput {
			omitted.Add("these image outputs are left out; export them to a .png, .exr or .r16", o.Name)
		} else if o.Kind != procgen.GeometryOutput && o.Kind != procgen.LightOutput {
			omitted.Add("a model cannot hold values or events, so these outputs are left out", o.Name)
		}
	}
	scene.Report(&omitted)
	names, shapes := seen(outputs)
	visible := slices.DeleteFunc(slices.Clone(outputs), func(o procgen.Output) bool { return o.Kind != procgen.GeometryOutput && o.Kind != procgen.LightOutput })
	for i, o := range visible {
		err := scene.Add(o.Name, shapes[i])
		if err == nil {
			err = scene.Deliver(formats.Delivery{LODs: o.LODs, Collision: o.Collision, ConvexCollision: o.ConvexCollision, Attributes: o.Attributes})
		}
		if err != nil {
			return fmt.Errorf("output %q: %w", o.Name, err)
		}
	}
	if slices.ContainsFunc(outputs, func(o procgen.Output) bool { return o.Kind == procgen.LightOutput }) {
		f, err := g.Frame(s)
		if err != nil {
			return err
		}
		for _, light := range f.Lights {
			o := scene.Outputs[slices.Index(names, light.Output)]
			o.Lights = append(o.Lights, light)
		}
	}
	if c.Duration == 0 {
		return nil
	}
	return s.repeat(frames+1, "baking", func(n int) error {
		time := min(float64(n)/fps, float64(c.Duration))
		if err := g.Seek(s, start+time); err != nil {
			return err
		}
		outputs, err := g.OutputsOfKind(s, procgen.GeometryOutput)
		if err != nil {
			return err
		}
		_, shapes := seen(outputs)
		return scene.Record(float32(time), shapes)
	})
}

// seen returns the geometry and light outputs. A light has no shape.
func seen(outputs []procgen.Output) (names []string, shapes []geometry.Geometry) {
	for _, o := range outputs {
		if o.Kind == procgen.LightOutput {
			o.Geometry = geometry.Geometry{}
		} else if o.Kind != procgen.GeometryOutput {
			continue
		}
		names, shapes = append(names, o.Name), append(shapes, o.Geometry)
	}
	return names, shapes
}

// writeOBJ also drafts the OBJ's material library and textures. The library's stamp lets a later export replace them.
func (c *exportCommand) writeOBJ(w io.Writer, files *output.Set, scene *formats.Scene) error {
	name := filepath.Base(c.Output)
	companions, err := obj.Write(w, scene, strings.TrimSuffix(name, filepath.Ext(name)))
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(companions))
	if i := slices.IndexFunc(names, func(name string) bool { return filepath.Ext(name) == ".mtl" }); i >= 0 {
		textures := maps.Clone(companions)
		delete(textures, names[i])
		companions[names[i]] = output.Stamp(companions[names[i]], "#", textures)
		files.OwnStamped(output.Beside(c.Output, names[i]))
	}
	for _, name := range names {
		if err := files.WriteCompanion(output.Beside(c.Output, name), companions[name]); err != nil {
			return err
		}
	}
	return nil
}
