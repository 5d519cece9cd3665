package solver

import (
	"cmp"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
)

// expectRewrites checks what becomes of each statement. An empty result means that it is left alone.
func expectRewrites(t *testing.T, edit func(*ast.Module) []ast.Edit, cases map[string]string) {
	t.Helper()
	for code, want := range cases {
		m := &module{parts: []wgsl.Code{{Text: "fn f() { " + code + "; }"}}}
		if changed := m.rewrite(edit); changed != (want != "") || m.parts[0].Text != "fn f() { "+cmp.Or(want, code)+"; }" {
			t.Errorf("%q becomes %q", code, m.parts[0].Text)
		}
	}
}

func TestOnlyPlainReadsOfGorderAreDropped(t *testing.T) {
	expectRewrites(t, withoutOrder, map[string]string{
		"x = a[gorder[b[k] + 1u]]":         "x = a[(u32(b[k] + 1u))]",
		"return gorder[ // ]\n(k) ]":       "return (u32(\n(k)))",
		"x = m & gorder[gorder[k]]":        "x = m & (u32((u32(k))))",
		"g(&gorder[k], s.gorder[k])":       "",
		"x = my_gorder[k] + égorder[k]":    "",
		"let gorder = list; x = gorder[0]": "",
	})
}

func TestOnlyComponentsOfAPositionAreAligned(t *testing.T) {
	expectRewrites(t, alignPositions, map[string]string{
		"x = prev_P[3u * i]":                       "x = (zero_position(u32(i))[0])",
		"x = prev_P[(i + 1) * 3 + 2]":              "x = (zero_position(u32((i + 1)))[2])",
		"x = prev_P[(3u * g(k)) + 1u]":             "x = (zero_position(u32(g(k)))[1])",
		"x = prev_P[3u * i + 3u] + prev_P[2u * i]": "",
		"x = prev_P[3u * i + k] + prev_P[k + 1u]":  "",
		"x = prev_P[3u * i - 1u] + P[3u * i]":      "",
		"g(&prev_P[3u * i])":                       "",
	})
}

func TestOnlyInnermostLoopsOverGorderAreUnrolled(t *testing.T) {
	expectRewrites(t, unroll, map[string]string{
		"for (; k < n; k++) { // each\n g(gorder[k]); }": "for (; k < n; k++) {{ // each\n g(gorder[k]); }" +
			strings.Repeat(" k ++; if !(k < n) { break; } { g ( gorder [ k ] ) ; }", unrollFactor-1) + "}",
		"for (; k < n; k++) { g(k); }":                              "",
		"for (; k < n; k++) { if gorder[k] == i { continue; } }":    "",
		"for (; k < n; k++) { while g(gorder[k]) {} }":              "",
		"for (; ; k++) { g(gorder[k]); } while a { g(gorder[k]); }": "",
	})
}
