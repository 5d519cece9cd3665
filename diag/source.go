package diag

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Source is the decoded text of one file, under the name that users know it by.
type Source struct {
	Name string
	Text string

	index      sync.Once
	lineStarts []int
	origin     func(offset int) Span
}

// Generated returns text that a program has made from a user's file. A problem at an offset in it is reported at origin(offset).
func Generated(name, text string, origin func(offset int) Span) *Source {
	return &Source{Name: name, Text: text, origin: origin}
}

// A Span is a half-open range of bytes in a Source. The zero Span is nowhere.
type Span struct {
	Source     *Source
	Start, End int
}

// Span returns the bytes from start up to end.
func (s *Source) Span(start, end int) Span { return Span{s, start, end} }

// Line returns the span of a line, counted from 1, without its line ending.
func (s *Source) Line(number int) Span {
	starts := s.starts()
	start := starts[min(max(number, 1), len(starts))-1]
	text, _, _ := strings.Cut(s.Text[start:], "\n")
	return Span{s, start, start + len(strings.TrimSuffix(text, "\r"))}
}

func (s *Source) starts() []int {
	s.index.Do(func() {
		s.lineStarts = []int{0}
		for i := range len(s.Text) {
			if s.Text[i] == '\n' {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

// excerptReach is how many bytes of a long line are shown on each side of a span's start.
const excerptReach = 100

// locate fills in where d points.
func (s Span) locate(d *Diagnostic) {
	if s.Source == nil {
		return
	}
	if s.Source.origin != nil {
		s.Source.origin(max(s.Start, 0)).locate(d)
		return
	}
	text := s.Source.Text
	start := min(max(s.Start, 0), len(text))
	number, exact := slices.BinarySearch(s.Source.starts(), start)
	if exact {
		number++
	}
	line := s.Source.Line(number)
	start = min(start, line.End)
	from, to := max(line.Start, start-excerptReach), min(line.End, start+excerptReach)
	end := min(max(s.End, start), to)

	d.File, d.Line = s.Source.Name, number
	d.Column = utf8.RuneCountInString(text[line.Start:start]) + 1
	d.Length = utf8.RuneCountInString(text[start:end])
	d.before = strings.ToValidUTF8(text[from:start], "")
	d.Excerpt = d.before + strings.ToValidUTF8(text[start:to], "")
}
