// Package bake makes flipbooks, and sweeps of many assets from one graph in runs that can be interrupted, resumed and sharded.
package bake

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// MaxAssets is the most that one sweep may make.
const MaxAssets = 1_000_000

var errTooMany = errors.New("that is over the limit of 1,000,000 assets in one bake")

// A Variant is what sets one asset apart from the others.
type Variant struct {
	Name   string            `json:"name"`
	Seed   int32             `json:"seed"`
	Inputs map[string]string `json:"inputs"`
}

// An Axis is an input with the values that it is to take, as they would be typed.
type Axis struct {
	Input  string
	Values []string
}

// Sweep returns every combination of the axes' values and the seeds, numbered after stem. The seeds change fastest.
func Sweep(stem string, seeds []int32, axes []Axis) ([]Variant, error) {
	total := len(seeds)
	for _, axis := range axes {
		if total *= len(axis.Values); total > MaxAssets {
			return nil, errTooMany
		}
	}
	variants := make([]Variant, total)
	digits := max(len(strconv.Itoa(total-1)), 4)
	for n := range variants {
		v := Variant{fmt.Sprintf("%s_%0*d", stem, digits, n), seeds[n%len(seeds)], map[string]string{}}
		rest := n / len(seeds)
		for k := len(axes) - 1; k >= 0; k-- {
			values := axes[k].Values
			v.Inputs[axes[k].Input], rest = values[rest%len(values)], rest/len(values)
		}
		variants[n] = v
	}
	return variants, nil
}

// Seeds are whole numbers and ranges of them, such as 1,2,10..19.
type Seeds []int32

// UnmarshalText reads a list.
func (s *Seeds) UnmarshalText(text []byte) error {
	for item := range strings.SplitSeq(string(text), ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "..")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 32)
		last, lastErr := strconv.ParseInt(to, 10, 32)
		if firstErr != nil || lastErr != nil || first > last {
			return fmt.Errorf("%q is not a whole number or a rising range such as 0..9", item)
		}
		if int64(len(*s))+last-first >= MaxAssets {
			return errTooMany
		}
		for seed := first; seed <= last; seed++ {
			*s = append(*s, int32(seed))
		}
	}
	return nil
}

var evenSteps = regexp.MustCompile(`^(.+?)\.\.(.+?)(?::(\d+))?$`)

// Values parses the values for an input of a type. They are separated by semicolons, or by commas if the type's values contain
// none. A number may also be LOW..HIGH:N, which is N even steps, or LOW..HIGH, which is every whole number.
func Values(text, inputType string) ([]string, error) {
	number := inputType == "float" || inputType == "int"
	if m := evenSteps.FindStringSubmatch(text); m != nil && number && !strings.ContainsAny(text, ",;") {
		return steps(m[1], m[2], m[3], inputType == "int")
	}
	if strings.Contains(text, ";") || !number && inputType != "bool" && inputType != "text" {
		return strings.Split(text, ";"), nil
	}
	return strings.Split(text, ","), nil
}

func steps(from, to, count string, whole bool) ([]string, error) {
	low, lowErr := strconv.ParseFloat(from, 64)
	high, highErr := strconv.ParseFloat(to, 64)
	n, countErr := strconv.ParseFloat(count, 64)
	if count == "" && low == math.Floor(low) && high == math.Floor(high) {
		n, countErr = math.Abs(high-low)+1, nil
	}
	if lowErr != nil || highErr != nil || countErr != nil || !(n >= 1) {
		return nil, errors.New("a range is LOW..HIGH:N for N even steps, or LOW..HIGH for every whole number")
	}
	if n > MaxAssets {
		return nil, errTooMany
	}
	values := make([]string, int(n))
	for i := range values {
		x := low + (high-low)*float64(i)/max(n-1, 1)
		if values[i] = strconv.FormatFloat(x, 'g', -1, 32); whole {
			values[i] = strconv.FormatFloat(math.Round(x), 'f', 0, 64)
		}
	}
	return values, nil
}

// A Shard is one of N parts of a sweep. The zero Shard is the whole sweep.
type Shard struct{ k, n int }

// UnmarshalText reads K/N. K may count from 0 or from 1, because shard N is the same as shard 0.
func (s *Shard) UnmarshalText(text []byte) error {
	k, n, _ := strings.Cut(string(text), "/")
	var kErr, nErr error
	s.k, kErr = strconv.Atoi(k)
	s.n, nErr = strconv.Atoi(n)
	if kErr != nil || nErr != nil || s.n < 1 || s.k < 0 || s.k > s.n {
		return fmt.Errorf("%q is not K/N with K from 1 to N, such as 2/8", text)
	}
	s.k %= s.n
	return nil
}

// Of returns the shard's variants. They are assigned round-robin, so that each shard gets some of the costly ones.
func (s Shard) Of(variants []Variant) []Variant {
	var share []Variant
	for i, v := range variants {
		if s.n == 0 || (i+1)%s.n == s.k {
			share = append(share, v)
		}
	}
	return share
}
