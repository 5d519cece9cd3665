package gpu

import (
	"fmt"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// Bounds on WGSL, past which the shader compiler or a driver ends the process.
const (
	// The compiler recurses once for each operator in a chain such as a + b + c, each else if, and each declaration
	// that names another. Tens of thousands overflow its stack.
	maxDepth = 2000
	// A driver pastes a function into each of its calls, so a few lines can ask for all the memory there is.
	maxInlined = 1_000_000 // tokens
	// A driver keeps a variable's array in registers, and may take hours or all memory over a long one.
	maxElements = 1 << 14
)

// A function is one that a shader declares.
type function struct {
	at      scanner.Position
	tokens  int
	calls   []string
	inlined bool // tokens includes those of its calls, or is being made to
}

// A survey measures WGSL from its tokens alone, and errs on the high side.
type survey struct {
	depth        int   // the open brackets, plus the operators so far within each
	opened       []int // the depth inside each open bracket
	closed       int   // the depth inside the last block to end
	branch       int   // the depth of the block that an else leads to
	declarations int
	functions    map[string]*function
	order        []*function
	current      *function

	recent    [2]string          // the two tokens before this one, the latest last
	naming    string             // the constant being declared
	constants map[string]float64 // those that are given as one number
	arrays    []float64          // for each open <, how many elements its argument has so far, or 0 if it is no array's
}

// checkComplexity refuses WGSL that is over a bound.
func checkComplexity(label, wgsl string) error {
	refuse := func(at scanner.Position, format string, limit int) error {
		return &ShaderError{Label: label, Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, limit)}
	}
	var text scanner.Scanner
	text.Init(strings.NewReader(wgsl))
	text.Mode, text.Error = scanner.ScanIdents|scanner.ScanComments|scanner.SkipComments, func(*scanner.Scanner, string) {}
	text.IsIdentRune = func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) } // so a number is one token
	s := survey{functions: map[string]*function{}, constants: map[string]float64{}}
	for text.Scan() != scanner.EOF {
		token := text.TokenText()
		s.nest(token)
		s.declare(s.recent[1], token, text.Position)
		elements := s.count(token)
		switch s.recent = [...]string{s.recent[1], token}; {
		case elements > maxElements:
			return refuse(text.Position, "this array is over the limit of %d elements", maxElements)
		case s.branch > maxDepth:
			return refuse(text.Position, "this is over the limit of %d branches in a row; use switch", maxDepth)
		case s.depth > maxDepth:
			return refuse(text.Position, "this expression is over the limit of %d operators; split it with let", maxDepth)
		case s.declarations > maxDepth:
			return refuse(text.Position, "the shader is over the limit of %d functions, constants and types", maxDepth)
		}
	}
	for _, f := range s.order {
		if s.inline(f) > maxInlined {
			return refuse(f.at, "with all that it calls written out, this function is over the limit of %d tokens", maxInlined)
		}
	}
	return nil
}

// nest follows the depth. A branch after else lies one deeper than the branch before.
func (s *survey) nest(token string) {
	switch token {
	case "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", ".", "!", "~":
		s.depth++
	case "(", "[":
		s.depth++
		s.opened = append(s.opened, s.depth)
	case ")", "]":
		s.depth = s.close()
	case "{":
		s.depth, s.branch = max(s.inside()+1, s.branch), 0
		s.opened = append(s.opened, s.depth)
	case "}":
		s.closed = s.close()
		s.depth = s.inside()
	case "else":
		s.branch = s.closed + 1
	case ",", ";":
		s.depth = s.inside()
	}
}

// inside returns the depth at the start of the innermost open bracket.
func (s *survey) inside() int {
	if len(s.opened) == 0 {
		return 0
	}
	return s.opened[len(s.opened)-1]
}

func (s *survey) close() int {
	depth := s.inside()
	s.opened = s.opened[:max(len(s.opened)-1, 0)]
	return depth
}

// declare follows the declarations, and the calls in each function.
func (s *survey) declare(before, token string, at scanner.Position) {
	switch outermost := len(s.opened) == 0; {
	case outermost && before == "fn":
		s.declarations++
		s.current = &function{at: at}
		s.functions[token], s.order = s.current, append(s.order, s.current)
	case outermost && (token == "const" || token == "override" || token == "struct" || token == "alias"):
		s.declarations++
		s.current = nil
	case s.current != nil:
		// The bracket after a function's own name is at the first level, and its calls are deeper.
		if s.current.tokens++; token == "(" && len(s.opened) > 1 {
			s.current.calls = append(s.current.calls, before)
		}
	}
}

// count returns the elements of the array type that a token ends, those of arrays in it included, or 0.
// It knows a length that is a number or names one, and takes any other for 1.
func (s *survey) count(token string) (elements float64) {
	last, before := len(s.arrays)-1, s.recent[1]
	switch {
	case before == "const":
		s.naming = token
	case token == ";":
		if s.recent[0] == "=" {
			s.constants[s.naming] = s.number(before)
		}
		s.naming, s.arrays = "", s.arrays[:0]
	case token == "<" && before == "array":
		s.arrays = append(s.arrays, 1)
	case token == "<" && last >= 0:
		s.arrays = append(s.arrays, 0)
	case token == ">" && last >= 0:
		if elements, s.arrays = s.arrays[last]*s.number(before), s.arrays[:last]; last > 0 && elements > 0 {
			s.arrays[last-1] *= elements
		}
	}
	return elements
}

func (s *survey) number(token string) float64 {
	n, _ := strconv.ParseUint(strings.TrimRight(token, "iu"), 0, 64) // 0 for a name
	return max(float64(n), s.constants[token], 1)
}

// inline returns f's tokens with those of its calls. It leaves recursion for the compiler to report.
func (s *survey) inline(f *function) int {
	if !f.inlined {
		f.inlined = true
		total := f.tokens
		for _, name := range f.calls {
			if called := s.functions[name]; called != nil {
				total = min(total+s.inline(called), maxInlined+1)
			}
		}
		f.tokens = total
	}
	return f.tokens
}
