// Package numbered handles the names of files in a sequence, where #### or %04d stands for a frame's number.
package numbered

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var pattern = regexp.MustCompile(`^(.*)%(\d{0,2})d(.*)$|^(.*[^#]|)(#+)([^#]*)$`)

// Is reports whether a file's name has a place for a frame's number. A lone #, as in take#2, does not count.
func Is(path string) bool {
	m := pattern.FindStringSubmatch(filepath.Base(path))
	return m != nil && m[5] != "#"
}

func split(name string) (before string, width int, after string) {
	m := pattern.FindStringSubmatch(name)
	switch {
	case m == nil:
		extension := filepath.Ext(name)
		return strings.TrimSuffix(name, extension) + "_", 4, extension
	case m[5] != "":
		return m[4], len(m[5]), m[6]
	}
	width, _ = strconv.Atoi(m[2])
	return m[1], width, m[3]
}

// Name returns the file of frame n. The number replaces a %04d or #### in the file's name, or else goes before the extension.
func Name(path string, n int) string {
	dir, name := filepath.Split(path)
	before, width, after := split(name)
	return fmt.Sprintf("%s%s%0*d%s", dir, before, width, n, after)
}

// Number is the inverse of Name, for names without folders. It reports whether the file belongs to the sequence.
func Number(sequence, file string) (int, bool) {
	before, _, after := split(sequence)
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(file, before), after), 10, 32)
	return int(n), err == nil && Name(sequence, int(n)) == file
}
