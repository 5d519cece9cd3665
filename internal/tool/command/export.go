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
	"sync"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/atomicfile"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/tool/output"
	"github.com/procgen/procgen/vec"
)

type exportCommand struct {
	graphArgs
	Output    string   `short:"o" required:"" placeholder:"OUT" help:"A .glb, .obj or .ply for the geometry, a .png, .exr or .r16 for the images, or a .vdb for the volumes."`
	Instances string   `enum:"nodes,gpu,realize" default:"nodes" help:"How a GLB stores instances: as nodes that share a mesh, as EXT_mesh_gpu_instancing, or as one mesh: ${enum}."`
	Duration  positive `placeholder:"S" help:"Bake this many seconds of motion, starting at --time. The frame rate is --fps, or else 30. An .obj, a .ply, a .vdb or a name with #### or %04d gives a numbered file for each frame."`
	Deform    string   `enum:"morph,vat" default:"morph" help:"How a GLB stores a mesh that deforms: as morph targets, or as vertex-animation textures with a Godot scene that plays them: ${enum}."`
	Up        string   `enum:"y,z" default:"y" help:"The axis that is up in a .vdb. Blender expects z: ${enum}."`
}

func (c *exportCommand) Run(s *session) error {
	format := strings.ToLower(filepath.Ext(c.Output))
	images := slices.Contains([]picture.Format{picture.PNG, picture.EXR, picture.R16}, picture.Format(format))
	if !images && !slices.Contains([]string{".glb", ".obj", ".ply", ".vdb"}, format) {
		return usageError{fmt.Errorf("cannot export to %s: the name must end in .glb, .obj, .ply, .png, .exr, .r16 or .vdb", c.Output)}
	}
	if c.Duration > 0 && images {
		return usageError{errors.New("only a .glb, .obj, .ply or .vdb can hold the motion that --duration bakes")}
	}
	if c.Up == "z" && format != ".vdb" {
		return usageError{errors.New("--up applies only to a .vdb")}
	}
	if c.Deform == "vat" && (c.Duration == 0 || c.isSequence(format)) {
		return usageError{errors.New("--deform vat needs --duration, and one .glb to write")}
	}
	return c.play(s, false, func(_ *procgen.Engine, g *procgen.Generator) error {
		files := s.newFiles()
		defer files.Discard()
		write := c.write
		if images {
			write = c.writeImages
		} else if format == ".vdb" {
			write = c.writeVolumes
		} else if c.isSequence(format) {
			write = c.writeSequence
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
	if err := c.finish(scene, format); err != nil {
		return err
	}
	if isEmpty(scene) {
		scene.Warnings = append(scene.Warnings, diag.Span{}.Warnf("the outputs hold no geometry at %g s, so the file is empty", c.Time))
	}
	if c.Deform == "vat" {
		if err := c.writeVAT(files, scene); err != nil {
			return err
		}
	}
	return c.fill(s, files, out, c.Output, scene)
}

// finish prepares a scene for the writer of a format.
func (c *exportCommand) finish(scene *formats.Scene, format string) error {
	for _, o := range scene.Outputs {
		if format != ".glb" && o.Extras != nil {
			scene.Warnf(o, "only a GLB holds LODs and collision meshes, so they are left out")
		}
	}
	scene.ShadesSprites = format == ".glb"
	return scene.Finish(format != ".glb" || c.Instances == "realize")
}

func isEmpty(scene *formats.Scene) bool {
	return !slices.ContainsFunc(scene.Outputs, func(o *formats.Output) bool { return len(o.Groups)+len(o.Lights) > 0 })
}

// fill writes a finished scene to the draft of the file at path.
func (c *exportCommand) fill(s *session, files *output.Set, out *atomicfile.File, path string, scene *formats.Scene) error {
	return out.Fill(func(w io.Writer) (err error) {
		switch strings.ToLower(filepath.Ext(path)) {
		case ".glb":
			err = gltf.Write(w, scene, c.Instances == "gpu")
		case ".ply":
			err = ply.Write(w, scene)
		default:
			err = writeOBJ(w, files, path, scene)
		}
		return cmp.Or(err, s.Err())
	})
}

// gather adds the visible outputs at --time to a scene, and records their motion.
func (c *exportCommand) gather(s *session, g *procgen.Generator, scene *formats.Scene) error {
	if _, err := c.frames(float64(c.Duration), c.rate()); err != nil {
		return err
	}
	if err := c.reach(s, g); err != nil {
		return err
	}
	if err := addOutputs(s, g, scene); err != nil || c.Duration == 0 {
		return err
	}
	return c.sample(s, g, func(_ int, time float64) error {
		outputs, err := g.OutputsOfKind(s, procgen.GeometryOutput)
		if err != nil {
			return err
		}
		_, shapes := seen(outputs)
		return scene.Record(float32(time), shapes)
	})
}

// addOutputs adds a generator's visible outputs, as they are now, to a scene.
func addOutputs(s *session, g *procgen.Generator, scene *formats.Scene) error {
	scene.View = sync.OnceValues(func() (frame.View, error) { return spriteView(s, g) })
	outputs, err := g.OutputsOfKind(s, procgen.GeometryOutput)
	if err != nil {
		return err
	}
	var omitted formats.Omissions
	for _, o := range outputs {
		if o.Kind == procgen.ImageOutput {
			omitted.Add("these image outputs are left out; export them to a .png, .exr or .r16", o.Name)
		} else if o.Kind == procgen.VolumeOutput {
			omitted.Add("these volume outputs are left out; export them to a .vdb", o.Name)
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
	return nil
}

// spriteView returns the camera that exported sprites face: the editor's, or the graph's, or else one that looks as render's would.
func spriteView(s *session, g *procgen.Generator) (frame.View, error) {
	f, err := g.Frame(s)
	if err != nil {
		return frame.View{}, err
	}
	distant := procgen.FitView(vec.EmptyBox(), 1)
	distant.OrthoHeight = 1
	return *cmp.Or(s.view, f.View, &distant), nil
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
func writeOBJ(w io.Writer, files *output.Set, path string, scene *formats.Scene) error {
	name := filepath.Base(path)
	companions, err := obj.Write(w, scene, strings.TrimSuffix(name, filepath.Ext(name)))
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(companions))
	if i := slices.IndexFunc(names, func(name string) bool { return filepath.Ext(name) == ".mtl" }); i >= 0 {
		textures := maps.Clone(companions)
		delete(textures, names[i])
		companions[names[i]] = output.Stamp(companions[names[i]], "#", textures)
		files.OwnStamped(output.Beside(path, names[i]))
	}
	for _, name := range names {
		if err := files.WriteCompanion(output.Beside(path, name), companions[name]); err != nil {
			return err
		}
	}
	return nil
}
