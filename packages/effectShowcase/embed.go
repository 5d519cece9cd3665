// Package effectshowcase embeds the showcase's graphs and shaders, so that they play from any folder.
package effectshowcase

import (
	"embed"
	"io/fs"
)

//go:embed *
var files embed.FS

// FS holds every asset of the package, with procgen.json at its top.
var FS fs.FS = &files // A pointer needs no initialisation, so the linker can drop the files from a program that never reads them.
