package publish

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/procgen/procgen/diag"
)

// bundle holds runtime/, which make builds from hosts/web and which is not committed, and the advice for when it is absent.
//
//go:embed bundle
var bundle embed.FS

// Runtime returns the files that play a graph in a browser, by name. If the binary lacks them, the error says how to get them.
func Runtime() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range []string{scriptName, "procgen.wasm.bin"} {
		data, err := fs.ReadFile(bundle, "bundle/runtime/"+name)
		if err != nil {
			advice, _ := fs.ReadFile(bundle, "bundle/missing.txt") // it is committed
			return nil, fmt.Errorf("the web runtime is %w: %s", diag.ErrMissing, strings.TrimSpace(string(advice)))
		}
		files[name] = data
	}
	return files, nil
}
