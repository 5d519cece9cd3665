package diag_test

import (
	"testing"

	"github.com/procgen/procgen/diag"
)

func TestAFilesControlCharactersNeverReachTheTerminal(t *testing.T) {
	source := &diag.Source{Name: "a", Text: "x\n\té\x1b y"}
	got := source.Span(7, 8).Errorf("no %s", "\x1b[2J").Hintf("%s", "\a").Notef("%s", "\r").Error()
	if want := "a:2:5: error: no \uFFFD[2J\n  2 | \té\uFFFD y\n    | \t   ^ \uFFFD\n  \uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
