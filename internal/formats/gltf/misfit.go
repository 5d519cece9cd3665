package gltf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// deepestPath is more levels than the schema has.
const deepestPath = 12

// misfit returns the error for a document of valid JSON that has a value of the wrong kind, with the path to the first.
// Package json leaves the path out of an UnmarshalJSON method's error in some releases of Go. So each level is halved until
// one member is left, by reading parts of it within the members that lead there.
func misfit(text []byte) error {
	var path string
	var before, after []byte
	read := func(parts ...[]byte) *json.UnmarshalTypeError {
		err := json.Unmarshal(slices.Concat(before, slices.Concat(parts...), after), new(document))
		fault, _ := errors.AsType[*json.UnmarshalTypeError](err)
		return fault
	}
	for range deepestPath {
		text = bytes.TrimSpace(text)
		opening, closing := text[:1], text[len(text)-1:]
		if text[0] != '{' && text[0] != '[' || read(opening, closing) != nil {
			break
		}
		ends := memberEnds(text)
		members := func(from, to int) []byte { return bytes.TrimLeft(text[ends[from]:ends[to]], ", \t\r\n") }
		at := 0
		for end := len(ends) - 1; end-at > 1; {
			if middle := (at + end) / 2; read(opening, members(at, middle), closing) != nil {
				end = middle
			} else {
				at = middle
			}
		}
		member := members(at, at+1)
		if text = member; opening[0] == '{' {
			decoder := json.NewDecoder(bytes.NewReader(member))
			key, _ := decoder.Token()
			path, text = path+fmt.Sprintf(".%.40s", key), bytes.TrimLeft(member[decoder.InputOffset():], ": \t\r\n")
		} else {
			path += fmt.Sprintf("[%d]", at)
		}
		before, after = slices.Concat(before, opening, member[:len(member)-len(text)]), slices.Concat(closing, after)
	}
	kind := "as it is"
	if fault := read(text); fault != nil {
		kind = fault.Value
	}
	return fmt.Errorf("%s cannot be %s", cmp.Or(strings.TrimPrefix(path, "."), "a glTF file"), kind)
}

// memberEnds returns the offsets after the opening bracket of a valid object or array, and after each of its members.
func memberEnds(text []byte) []int64 {
	decoder, ends := json.NewDecoder(bytes.NewReader(text)), []int64{1}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		if text[0] == '{' {
			_, _ = decoder.Token() // the key
		}
		err = decoder.Decode(new(writeOnly))
		ends = append(ends, decoder.InputOffset())
	}
	return ends
}
