package gltf

import (
	"math"
	"sort"
)

// The modes of interpolation.
const step, linear, cubic = "STEP", "LINEAR", "CUBICSPLINE"

// A curve is an animation sampler, which is evaluated as appendix C of the specification says.
type curve struct {
	times    []float32 // at least one, in rising order
	values   []float32 // width for each key, or for a cubic key its in-tangent, value and out-tangent
	width    int
	mode     string
	rotation bool
}

// rateSpan is half the time, in seconds, over which a rate is measured. At a key, the rate is thus the mean of those on either side.
const rateSpan = 1e-5

// sample returns the value at a time, and its derivative. A step has none, and nor has the time outside the keys.
func (c *curve) sample(time float64) (value, rate []float64) {
	value = c.at(time)
	from, to := max(time-rateSpan, float64(c.times[0])), min(time+rateSpan, float64(c.times[len(c.times)-1]))
	if c.mode == step || !(from < to) {
		return value, make([]float64, c.width)
	}
	// Two keys at one time are a jump, which has no rate either.
	if k := c.keyBefore(to); k > 0 && c.times[k] == c.times[k-1] && from < float64(c.times[k]) {
		if jump := float64(c.times[k]); time >= jump {
			from = jump
		} else {
			to = time
		}
		if from == to {
			return value, make([]float64, c.width)
		}
	}
	before, rate := c.at(from), c.at(to)
	if c.rotation {
		align(before, value)
		align(rate, value)
	}
	for i := range rate {
		rate[i] = (rate[i] - before[i]) / (to - from)
	}
	return value, rate
}

// keyBefore returns the last key at or before a time, or −1.
func (c *curve) keyBefore(time float64) int {
	return sort.Search(len(c.times), func(k int) bool { return float64(c.times[k]) > time }) - 1
}

func (c *curve) row(i int) []float64 {
	row := make([]float64, c.width)
	for k := range row {
		row[k] = float64(c.values[i*c.width+k])
	}
	return row
}

func (c *curve) key(k int) []float64 {
	if c.mode == cubic {
		return c.row(3*k + 1)
	}
	return c.normalized(c.row(k))
}

func (c *curve) at(time float64) []float64 {
	k := c.keyBefore(time)
	if c.mode == step { // A time that rounds to a key's is at that key.
		k = c.keyBefore(float64(float32(time)))
	}
	if k < 0 || k == len(c.times)-1 || c.mode == step {
		return c.normalized(c.key(max(k, 0)))
	}
	span := float64(c.times[k+1]) - float64(c.times[k])
	t := (time - float64(c.times[k])) / span
	value, next := c.key(k), c.key(k+1)
	a, b := 1-t, t
	if c.mode == cubic {
		b = t * t * (3 - 2*t)
		a = 1 - b
	} else if c.rotation {
		if angle := math.Acos(min(align(next, value), 1)); angle > 1e-6 {
			a, b = math.Sin(angle*a), math.Sin(angle*b) // The result is normalised, which divides by the angle's sine.
		}
	}
	for i := range value {
		value[i] = a*value[i] + b*next[i]
	}
	if c.mode == cubic {
		out, in := c.row(3*k+2), c.row(3*k+3)
		for i := range value {
			value[i] += span * t * (t - 1) * ((t-1)*out[i] + t*in[i])
		}
	}
	return c.normalized(value)
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// align negates a quaternion if that brings it nearer to another, and returns their dot product.
func align(q, with []float64) float64 {
	d := dot(q, with)
	if d < 0 {
		for i := range q {
			q[i] = -q[i]
		}
	}
	return math.Abs(d)
}

// normalized gives a rotation the length 1, in place.
func (c *curve) normalized(value []float64) []float64 {
	if length := math.Sqrt(dot(value, value)); c.rotation && length > 0 {
		for i := range value {
			value[i] /= length
		}
	}
	return value
}
