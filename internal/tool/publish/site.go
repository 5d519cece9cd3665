// Package publish makes a static web site that plays one graph.
package publish

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"path/filepath"
	"slices"

	"github.com/procgen/procgen/internal/tool/output"
)

// The site's files.
const (
	PageName    = "index.html"
	archiveName = "graph.zip"
	posterName  = "poster.jpg"
	scriptName  = "procgen.js"
	stampName   = "checksums.txt"
)

//go:embed page.html
var pageSource string

// A Site is a page, and what it loads.
type Site struct {
	Title, Doc      string
	Eye, Target     string // "X,Y,Z", or empty for the graph's own
	Archive, Poster []byte // Poster is a JPEG, or nil

	Runtime map[string][]byte // from Runtime, or nil if there is a Script
	Script  string            // the address of a procgen.js that is served elsewhere
}

// Write drafts the site's files in a folder. It replaces only those that it wrote before, and that nobody has edited since.
func (s Site) Write(set *output.Set, dir string) error {
	files := map[string][]byte{archiveName: s.Archive}
	if maps.Copy(files, s.Runtime); s.Poster != nil {
		files[posterName] = s.Poster
	}
	// A file's address changes with its content, so that a browser's cache never mixes two versions of the site.
	address := func(name string) string {
		if files[name] == nil {
			return ""
		}
		return fmt.Sprintf("%s?v=%.4x", name, sha256.Sum256(files[name]))
	}
	var page bytes.Buffer
	err := template.Must(template.New(PageName).Parse(pageSource)).Execute(&page, map[string]string{
		"Title": s.Title, "Doc": s.Doc, "Eye": s.Eye, "Target": s.Target,
		"Script": cmp.Or(s.Script, address(scriptName)), "Archive": address(archiveName), "Poster": address(posterName),
	})
	if err != nil {
		return err
	}
	files[PageName] = page.Bytes()

	stamp := filepath.Join(dir, stampName)
	set.OwnStamped(stamp)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := set.WriteCompanion(output.Beside(stamp, name), files[name]); err != nil {
			return err
		}
	}
	return set.WriteCompanion(stamp, output.Stamp([]byte("# procgen publish replaces these files only if they are unchanged. The page does not need this list."), "#", files))
}
