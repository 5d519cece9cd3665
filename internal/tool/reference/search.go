package reference

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Search returns the nodes that match every word of a query, with the best match first.
// The editor's palette ranks them by the same rules, in editor/src/model/search.ts.
func Search(nodes []Node, query string) []Node {
	asked, ranks := words(query), map[string]float64{}
	var found []Node
	for _, n := range nodes {
		if ranks[n.Type] = rank(n, asked); len(asked) > 0 && !math.IsInf(ranks[n.Type], 1) {
			found = append(found, n)
		}
	}
	slices.SortStableFunc(found, func(a, b Node) int { return cmp.Compare(ranks[a.Type], ranks[b.Type]) })
	return found
}

var (
	wordPattern = regexp.MustCompile(`[\p{L}\p{N}]+`)
	camelHump   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// words splits a text into lower-case words, without the s of a plural.
func words(text string) []string {
	all := wordPattern.FindAllString(strings.ToLower(text), -1)
	for i, word := range all {
		if len(word) > 3 {
			all[i] = strings.TrimSuffix(word, "s")
		}
	}
	return all
}

// rank is lower for a better match, and infinite for none. A whole name comes first, then a whole keyword, and then single words.
func rank(n Node, asked []string) float64 {
	isAsked := func(text string) bool { return strings.Join(words(text), "") == strings.Join(asked, "") }
	if isAsked(n.Type) || isAsked(n.Type[strings.LastIndex(n.Type, ".")+1:]) {
		return 0
	}
	if i := slices.IndexFunc(n.Keywords, isAsked); i >= 0 {
		return 1 + float64(i)/float64(i+1)
	}
	name := words(n.Type + " " + camelHump.ReplaceAllString(n.Type, "$1 $2"))
	sources := [][]string{name, words(strings.Join(n.Keywords, " ")), words(n.Doc)}
	sum := 0.0
	for _, word := range asked {
		sum += rankWord(sources, word)
	}
	return sum
}

// rankWord prefers an earlier source, and within one a whole word to the start of a word.
func rankWord(sources [][]string, word string) float64 {
	for i, source := range sources {
		if slices.Contains(source, word) {
			return float64(2 + 2*i)
		}
		if slices.ContainsFunc(source, func(other string) bool { return strings.HasPrefix(other, word) }) {
			return float64(3 + 2*i)
		}
	}
	return math.Inf(1)
}
