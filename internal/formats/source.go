// Package formats holds what the readers and writers of model files share. Each format is a package below it.
package formats

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/vec"
)

// A Source is a model file being read by a node.
type Source struct {
	*operator.Run
	File *assets.File

	Only      string   // if set, the name of the objects to keep
	Materials bool     // whether to read materials
	Instances bool     // whether placed meshes stay instances
	Origin    vec.Vec3 // subtracted from positions before they are rounded to 32 bits

	Time      *float64 // if set, the time of the pose, in seconds
	Animation string   // the name or number of the animation that plays; "" is the first, and "*" is all
	Loop      bool     // whether Time wraps round at the animation's end

	AllFiles bool // whether to open the files that only other options need
}

// Part is the Int attribute that numbers the objects of a file that has several.
const Part = "part"

// MaxAttributes is how many different attributes a file may have.
const MaxAttributes = 256

// maxWarnings bounds a file's warnings, and with them the searches of the package for missing files.
const maxWarnings = 100

// OpenRelative reads a file that another names. Unlike other assets, it may be as large as the memory limit.
func (s Source) OpenRelative(from *assets.File, name string, extensions ...string) (*assets.File, error) {
	if len(s.Warnings) >= maxWarnings {
		return nil, fmt.Errorf("the file has reached the limit of %d warnings", maxWarnings)
	}
	file, err := from.FindLarge(s.Env.Memory, name, extensions...)
	if _, tooLarge := errors.AsType[assets.SizeError](err); tooLarge {
		return nil, fmt.Errorf("%w; a model's files may be as large as the memory limit, which --memory sets", err)
	} else if err == nil {
		s.DependOn(file)
	}
	return file, err
}

// Warnf reports a problem with the file, once, at the port that names it.
func (s Source) Warnf(format string, args ...any) {
	message := s.File.Name + ": " + fmt.Sprintf(format, args...)
	if len(s.Warnings) < maxWarnings && !slices.ContainsFunc(s.Warnings, func(d *diag.Diagnostic) bool { return d.Message == message }) {
		s.Warn(s.Locate("file").Warnf("%s", message))
	}
}

// Report gives one warning for each kind of omission.
func (s Source) Report(omitted *Omissions) {
	for _, message := range omitted.messages() {
		s.Warn(s.Locate("file").Warnf("%s: %s", s.File.Name, message))
	}
}

// Missing returns the error for an Only that is none of the file's names.
func (s Source) Missing(names []string) error {
	return s.Locate("only").Errorf("%s has no object named %q", s.File.Name, s.Only).Suggest(s.Only, names)
}

// Finish returns a plain geometry as nodes expect it: finite, and with unit normals if it has triangles.
func (s Source) Finish(g geometry.Geometry) (geometry.Geometry, error) {
	g, changed, err := Sanitize(s, g)
	if changed {
		s.Warnf("%s", notFinite)
	}
	return g, err
}

// ReleaseScratch gives back what was reserved for reading, so that only the result g counts against the memory limit.
func (s Source) ReleaseScratch(g geometry.Geometry) error {
	return s.Reserve(float64(min(bytesOf(g, map[*image.NRGBA]bool{})-s.Reserved.Load(), 0)))
}

func bytesOf(g geometry.Geometry, counted map[*image.NRGBA]bool) int64 {
	bytes := table.Bytes(g)
	for _, prototype := range g.Prototypes {
		bytes += bytesOf(prototype, counted)
	}
	for _, m := range g.Materials {
		for _, v := range m.Values {
			if v.Texture != nil && !counted[v.Texture.Image] {
				counted[v.Texture.Image] = true
				bytes += int64(len(v.Texture.Image.Pix))
			}
		}
	}
	return bytes
}

// Reason returns an error's message, without the location and source line of a diagnostic.
func Reason(err error) string {
	d := diag.From(err, diag.Span{})[0]
	return strings.TrimSuffix(d.Message+"; "+d.Hint, "; ")
}

// AttributeName returns what a file's own attribute is called in a graph. The name gains a leading underscore
// if procgen derives that attribute or gives it another type.
func AttributeName(name string, t geometry.Type) string {
	standard, _, ok := geometry.Standard(name)
	if ok && standard != t || name == "" || name[0] == '#' || name == "index" || name == "count" {
		return "_" + name
	}
	return name
}
