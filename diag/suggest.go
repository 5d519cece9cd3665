package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord bounds the cost of a comparison; nobody mistypes a longer name.
const longestWord = 100

// Suggest hints at the name nearest to word, if one is near enough to be a slip, and returns d.
func (d *Diagnostic) Suggest(word string, names []string) *Diagnostic {
	if len(word) > longestWord {
		return d
	}
	word = strings.ToLower(word)
	best, least := "", max(2, len(word)/3)+1
	for _, name := range names {
		if len(name) > longestWord {
			continue
		}
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(word, lower)
		if len(word) >= 3 && (strings.HasPrefix(lower, word) || strings.HasSuffix(lower, "."+word)) {
			distance = min(distance, 2)
		}
		if distance >= max(len(word), len(name), 2) {
			continue
		}
		if distance < least || distance == least && name < best {
			best, least = name, distance
		}
	}
	if best == "" {
		return d
	}
	return d.Hintf("did you mean %q?", best)
}

// Enumerate writes names as prose: "a, b and c". Past a hundred it only counts them.
func Enumerate(names []string) string {
	const most = 100
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	switch len(names) {
	case 0:
		return "none"
	case 1:
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
