package expr

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the function tables in the manual")

func TestManualIsCurrent(t *testing.T) {
	const (
		path   = "../../docs/expressions.md"
		marker = "<!-- The rest is generated: go test ./internal/expr -run TestManualIsCurrent -update -->\n"
	)
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, got, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), marker)
	if !found {
		t.Fatalf("%s lacks the line %s", path, marker)
	}
	var want strings.Builder
	title := ""
	for _, f := range Functions() {
		if f.Group != title {
			title = f.Group
			fmt.Fprintf(&want, "\n### %s\n\n| Form | Gives |\n|---|---|\n", title)
		}
		fmt.Fprintf(&want, "| `%s` | %s |\n", strings.ReplaceAll(f.Signature, "|", `\|`), f.Doc)
	}
	if *update {
		if err := os.WriteFile(path, []byte(prose+marker+want.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != want.String() {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
