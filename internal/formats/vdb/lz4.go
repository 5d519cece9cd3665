package vdb

import "encoding/binary"

// These constants come from the LZ4 block format.
const (
	minMatch     = 4
	lastLiterals = 5  // a block ends with at least this many literals
	lastMatch    = 12 // no match starts nearer to a block's end
	maxOffset    = 1<<16 - 1
)

// decodeLZ4 expands an LZ4 block, and reports whether it is valid and fills out exactly.
func decodeLZ4(out, in []byte) bool {
	i, o := 0, 0
	length := func(n int) int {
		for more := n == 15; more && i < len(in); i++ {
			n, more = n+int(in[i]), in[i] == 255
		}
		return n
	}
	for i < len(in) {
		token := int(in[i])
		i++
		n := length(token >> 4)
		if n > len(in)-i || n > len(out)-o {
			return false
		}
		o, i = o+copy(out[o:], in[i:i+n]), i+n
		if len(in)-i < 2 {
			break
		}
		from := o - int(binary.LittleEndian.Uint16(in[i:]))
		i += 2
		end := o + minMatch + length(token&15)
		if from < 0 || from == o || end > len(out) {
			return false
		}
		for o < end { // A match may overlap its own output, and each pass then doubles it.
			o += copy(out[o:end], out[from:o])
		}
	}
	return i == len(in) && o == len(out)
}

// appendLZ4 appends an LZ4 block. It takes the first match that a small hash table finds.
func appendLZ4(out, in []byte) []byte {
	const tableBits = 10
	var seen [1 << tableBits]int32
	extend := func(n int) {
		for n -= 15; n >= 0; n -= 255 {
			out = append(out, byte(min(n, 255)))
		}
	}
	literals := func(text []byte, match int) {
		out = append(out, byte(min(len(text), 15)<<4|min(match, 15)))
		extend(len(text))
		out = append(out, text...)
	}
	done := 0
	for i := 1; i <= len(in)-lastMatch; {
		word := binary.LittleEndian.Uint32(in[i:])
		slot := &seen[word*2654435761>>(32-tableBits)]
		from := int(*slot)
		*slot = int32(i)
		if i-from > maxOffset || binary.LittleEndian.Uint32(in[from:]) != word {
			i += 1 + (i-done)>>5 // Noise is crossed in growing strides.
			continue
		}
		n := minMatch
		for i+n < len(in)-lastLiterals && in[from+n] == in[i+n] {
			n++
		}
		literals(in[done:i], n-minMatch)
		out = binary.LittleEndian.AppendUint16(out, uint16(i-from))
		extend(n - minMatch)
		i += n
		done = i
	}
	literals(in[done:], 0)
	return out
}
