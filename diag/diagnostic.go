// Package diag describes problems in users' files: where they are, and what might mend them.
package diag

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Severity tells whether a Diagnostic stops the work.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// ErrMissing is wrapped by every error whose cause is something that the machine lacks,
// such as the GPU runtime, rather than bad input.
var ErrMissing = errors.New("missing from this machine")

// A Diagnostic is one problem. Lines and columns count from 1, in characters, and are 0 when unknown.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Length   int      `json:"length,omitempty"`
	Excerpt  string   `json:"excerpt,omitempty"` // the source line, or the nearby part of a long one
	Node     string   `json:"node,omitempty"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	before string // the part of Excerpt that precedes the span
	cause  error
}

const longestMessage = 4000 // bytes

// Errorf returns an error at the span. It wraps an operand of %w.
func (s Span) Errorf(format string, args ...any) *Diagnostic {
	err := fmt.Errorf(format, args...)
	d := &Diagnostic{Severity: Error, Message: err.Error(), cause: err}
	// A message may quote a name as long as its file.
	if n := len(d.Message); n > longestMessage {
		d.Message = strings.ToValidUTF8(d.Message[:longestMessage/2]+"…"+d.Message[n-longestMessage/2:], "")
	}
	s.locate(d)
	return d
}

// Warnf returns a warning at the span.
func (s Span) Warnf(format string, args ...any) *Diagnostic {
	d := s.Errorf(format, args...)
	d.Severity = Warning
	return d
}

// Hintf sets the advice shown under the source line, and returns d.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Notef adds a closing line, and returns d.
func (d *Diagnostic) Notef(format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
	return d
}

// Unwrap returns the error that d was made from.
func (d *Diagnostic) Unwrap() error { return d.cause }

// Error formats d as a compiler would, over several lines.
func (d *Diagnostic) Error() string {
	var b strings.Builder
	if d.Line > 0 {
		fmt.Fprintf(&b, "%s:%d:%d: ", d.File, d.Line, d.Column)
	} else if d.File != "" {
		fmt.Fprintf(&b, "%s: ", d.File)
	}
	fmt.Fprintf(&b, "%s: %s", d.Severity, d.Message)
	if d.Line > 0 {
		number := strconv.Itoa(d.Line)
		fmt.Fprintf(&b, "\n  %s | %s", number, d.Excerpt)
		fmt.Fprintf(&b, "\n  %*s | %s%s", len(number), "", strings.Map(blank, d.before), strings.Repeat("^", max(d.Length, 1)))
		if d.Hint != "" {
			b.WriteString(" " + d.Hint)
		}
	} else if d.Hint != "" {
		b.WriteString("\n  " + d.Hint)
	}
	for _, note := range d.Notes {
		b.WriteString("\n  " + note)
	}
	return strings.Map(printable, b.String())
}

// printable keeps a file's control characters from reaching the terminal.
func printable(r rune) rune {
	if r != '\t' && r != '\n' && unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}

func blank(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}
