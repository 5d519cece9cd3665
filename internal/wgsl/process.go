package wgsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/source/assets"
)

// mostProblems ends the work on a file that is plainly not a shader.
const mostProblems = 100

// mostCode is the bytes of a shader with its includes, less comments. A driver takes minutes over far less.
const mostCode = 2 << 20

// A processor builds one Unit.
type processor struct {
	role     Role
	unit     Unit
	text     strings.Builder
	open     []*assets.File // the chain of includes that is being read
	declared map[string]int // index in the unit's list, by directive and name
	problems diag.List
	code     int // bytes so far
}

func process(file *assets.File, role Role) (*Unit, error) {
	p := &processor{role: role, declared: map[string]int{}}
	p.paste(file)
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	u := p.unit
	u.Text = p.text.String()
	key := digest.Builder{}.Text(u.Text)
	for _, b := range u.Bindings {
		key = key.Text(fmt.Sprint(b.Name, b.Writable))
	}
	for _, d := range slices.Concat(u.Params, u.Properties) {
		key = key.Text(signature(d)).Text(d.Doc)
	}
	for _, d := range u.Sums {
		key = key.Text("sum").Text(signature(d))
	}
	for _, pass := range u.Passes {
		key = key.Uint(uint64(pass.Repeat)).Text(pass.Param.Text).Uint(uint64(len(pass.Functions)))
		for _, function := range pass.Functions {
			key = key.Text(function.Text)
		}
	}
	u.Key = key.Sum()
	return &u, nil
}

func (p *processor) report(d *diag.Diagnostic) { p.problems = append(p.problems, d) }

// paste adds a file's lines to the unit, and obeys its directives.
func (p *processor) paste(file *assets.File) {
	p.unit.Files = append(p.unit.Files, file)
	p.open = append(p.open, file)
	source := file.Source()
	var scan comments
	start := 0
	for raw := range strings.Lines(source.Text) {
		if len(p.problems) >= mostProblems || p.code > mostCode {
			break
		}
		line := strings.TrimRight(raw, "\r\n")
		at := source.Span(start, start+len(line))
		start += len(raw)
		code := strings.TrimRight(scan.blank(line, at), " \t")
		switch p.code += len(code); {
		case p.code > mostCode:
			p.report(at.Errorf("with its includes, the shader is over the limit of %d MiB of code", mostCode>>20))
		case strings.HasPrefix(strings.TrimLeft(code, " \t"), "#"):
			p.obey(split(code, at))
		case code != "":
			p.text.WriteString(code + "\n")
			p.unit.Lines = append(p.unit.Lines, at)
		}
	}
	if scan.depth > 0 {
		p.report(scan.opened.Errorf("this comment is never closed").Hintf("end it with */"))
	}
	p.open = p.open[:len(p.open)-1]
}

func (p *processor) include(d *directive) *diag.Diagnostic {
	name := d.next()
	if name.kind != quoted {
		return name.at.Errorf("#include needs a name in double quotes").Hintf(`write #include "name"`)
	}
	if err := d.end(); err != nil {
		return err
	}
	file, err := find(p.open[len(p.open)-1], name.text, Module)
	if err != nil {
		return diag.From(err, name.at)[0]
	}
	if first := slices.Index(p.open, file); first >= 0 {
		var names []string
		for _, f := range p.open[first:] {
			names = append(names, f.Name)
		}
		return name.at.Errorf("the includes form a cycle: %s -> %s", strings.Join(names, " -> "), file.Name)
	}
	if slices.Contains(p.unit.Files, file) {
		return nil
	}
	if len(p.open) > MaxDepth {
		return name.at.Errorf("includes are nested deeper than the limit of %d levels", MaxDepth)
	}
	p.paste(file)
	return nil
}

// comments follows WGSL's comments from line to line. Block comments nest.
type comments struct {
	depth  int
	opened diag.Span // where the outermost one began
}

// blank returns a line with spaces in place of its comments. Only a directive has quoted text, in which nothing
// starts a comment.
func (c *comments) blank(line string, at diag.Span) string {
	out := []byte(line)
	begun, directive := false, false
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case strings.HasPrefix(rest, "/*"):
			if c.depth++; c.depth == 1 {
				c.opened = at.Source.Span(at.Start+i, at.Start+i+2)
			}
			out[i], out[i+1] = ' ', ' '
			i++
		case c.depth > 0 && strings.HasPrefix(rest, "*/"):
			c.depth--
			out[i], out[i+1] = ' ', ' '
			i++
		case c.depth > 0:
			out[i] = ' '
		case strings.HasPrefix(rest, "//"):
			return string(out[:i])
		case directive && line[i] == '"':
			length, _ := quotedLength(rest)
			i += length - 1
		case !begun && line[i] != ' ' && line[i] != '\t':
			begun, directive = true, line[i] == '#'
		}
	}
	return string(out)
}
