package ron

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/diag"
)

func parse(text string) (File, error) { return Parse(&diag.Source{Name: "a.ron", Text: text}) }

// show writes a value in one plain spelling.
func show(v Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, show(item))
	}
	for _, f := range v.Fields {
		parts = append(parts, f.Name+":"+show(f.Value))
	}
	inside := strings.Join(parts, " ")
	return map[Kind]string{
		Bool: fmt.Sprint(v.Number == 1), Number: fmt.Sprint(v.Number), String: fmt.Sprintf("%q", v.Text), Char: "'" + v.Text + "'",
		List: "[" + inside + "]", Map: "{" + inside + "}", Unit: v.Name, Tuple: v.Name + "(" + inside + ")", Struct: v.Name + "(" + inside + ")",
	}[v.Kind]
}

var good = map[string]string{
	`[1, -2, +3, 010, 1_000, 0xFf, -0o17, 0b1_01, 7u32, 0x1e]`:    "[1 -2 3 10 1000 255 -15 5 7 30]",
	`[1., .5, -.5, 1e3, 1.5E-2, 2e+1, 1_0.2_5, 1f32, 2.5f64]`:     "[1 0.5 -0.5 1000 0.015 20 10.25 1 2.5]",
	`[inf, -inf, NaN, 1e999, true, false]`:                        "[+Inf -Inf NaN +Inf true false]",
	`["é\n\t\"\\\0", "\x41\u{1F525}\u00e9", r"a\b", r##"a"#b"##]`: `["é\n\t\"\\\x00" "A🔥é" "a\\b" "a\"#b"]`,
	`['a', '\'', 'é', b'a', b"ab", br#"\"#]`:                      `['a' ''' 'é' 97 "ab" "\\"]`,
	"\"one \\\n   two\"": `"one two"`,
	`(a: Some((1, 2,)), r#type: None, b: Beam(), r: (), br: Ring)`: "(a:Some((1 2)) type:None b:Beam() r:() br:Ring)",
	`Effect (größe : Range(F32(1), b), m: {"k": [], 2: x,},)`:      `Effect(größe:Range(F32(1) b) m:{"k" [] 2 x})`,
	"// é\r( /* a /* nested */ b */ x /**/ : // c\r\n 1 ) // end":  "(x:1)",
	`("// no comment", "/* nor this")`:                             `("// no comment" "/* nor this")`,
	strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth):  strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
}

func TestGrammar(t *testing.T) {
	for text, want := range good {
		if file, err := parse(text); err != nil || show(file.Root) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, show(file.Root), err, want)
		}
	}
}

func TestExtensionsAndPlaces(t *testing.T) {
	text := "#![enable(implicit_some, a,)]\n# ! [ type = \"x\" ] #![enable(b)]\n(shape: Cone(angle: 9) , end: Persist )"
	file, err := parse(text)
	if err != nil || !slices.Equal(file.Extensions, []string{"implicit_some", "a", "b"}) {
		t.Fatal(file.Extensions, err)
	}
	shape, end := file.Root.Fields[0], file.Root.Fields[1]
	for want, at := range map[string]diag.Span{"shape": shape.At, "Cone(angle: 9)": shape.Value.At, "Cone": shape.Value.Head(), "Persist": end.Value.At} {
		if got := text[at.Start:at.End]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var bad = map[string]string{
	" // nothing":              "1:1: error: the file is empty",
	"(a: 1\n b: 2)":            "2:2: error: this is not valid RON: expected ',' or ')'",
	"(a: [1,\n2":               "1:5: error: the file ends too soon",
	"(a:":                      "1:4: error: the file ends too soon",
	"(a: 1, 2)":                "1:8: error: this is not valid RON: expected the name of a field",
	"(a: 1, b = 2)":            "1:10: error: this is not valid RON: expected ':'",
	"(1, a: 2)":                "1:6: error",
	"[1,,]":                    "1:4: error: this is not valid RON: expected a value",
	"(a: 1]":                   "1:6: error",
	"() ()":                    "1:4: error: this is not valid RON: expected the end",
	"(é: 1.2.3)":               "1:5: error: this is not a number",
	"[-]":                      "1:2: error: this is not a number",
	`("C:\Users")`:             "1:5: error: this is not an escape",
	`"\u{d800}"`:               "1:2: error: this is not an escape",
	`("open)`:                  "1:2: error: this string is never closed",
	`r#"open"`:                 "1:1: error: this string is never closed",
	`(a /* /* */ )`:            "1:4: error: this comment is never closed",
	`('word')`:                 "strings take double quotes",
	`(a: “b”)`:                 "straight double quotes",
	"(\x00a\x00":               "UTF-16",
	"#![enable(1)] ()":         "1:11: error",
	strings.Repeat("A(", 5000): "1:402: error: this is over the nesting limit of 200",
}

func TestErrors(t *testing.T) {
	for text, want := range bad {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, cases := range []map[string]string{good, bad} {
		for text := range cases {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse(text)
		if err != nil {
			if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Line == 0 {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if again, err := parse(text[file.Root.At.Start:file.Root.At.End]); err != nil || show(again.Root) != show(file.Root) {
			t.Fatalf("the root's own text reads differently: %v", err)
		}
	})
}
