package meshopt

import (
	"encoding/binary"
	"math"
	"slices"
)

// filters rewrite decoded elements in place. Each product is converted, so that no platform fuses it with a sum.
var filters = map[string]func(data []byte, stride int){"OCTAHEDRAL": octahedral, "QUATERNION": quaternion, "EXPONENTIAL": exponential}

// component returns one of an element's four signed integers, which have 8 or 16 bits.
func component(element []byte, k int) int {
	if len(element) == 4 {
		return int(int8(element[k]))
	}
	return int(int16(binary.LittleEndian.Uint16(element[2*k:])))
}

// setNormalized stores a number from −1 to 1 as a component. Invalid input gives others, which are stored as 0.
func setNormalized(element []byte, k int, x float64) {
	if !(math.Abs(x) <= 1) {
		x = 0
	}
	if len(element) == 4 {
		element[k] = byte(int8(math.Round(x * math.MaxInt8)))
	} else {
		binary.LittleEndian.PutUint16(element[2*k:], uint16(int16(math.Round(x*math.MaxInt16))))
	}
}

func squares(v [3]float64) float64 {
	return float64(v[0]*v[0]) + float64(v[1]*v[1]) + float64(v[2]*v[2])
}

// octahedral unfolds unit vectors. The third component holds the integer that stands for 1.
func octahedral(data []byte, stride int) {
	for e := range slices.Chunk(data, stride) {
		one := float64(component(e, 2))
		x, y := float64(component(e, 0))/one, float64(component(e, 1))/one
		z := 1 - math.Abs(x) - math.Abs(y)
		v := [3]float64{x - math.Copysign(min(z, 0), x), y - math.Copysign(min(z, 0), y), z}
		length := math.Sqrt(squares(v))
		for k, part := range v {
			setNormalized(e, k, part/length)
		}
	}
}

// quaternion restores the largest component of unit quaternions. The last component holds its place, and the integer that stands for 1.
func quaternion(data []byte, stride int) {
	for e := range slices.Chunk(data, stride) {
		one, largest := float64(component(e, 3)|3), component(e, 3)&3
		var v [3]float64
		for k := range v {
			v[k] = float64(component(e, k)) / one / math.Sqrt2
		}
		for k, part := range v {
			setNormalized(e, (largest+1+k)%4, part)
		}
		setNormalized(e, largest, math.Sqrt(max(1-squares(v), 0)))
	}
}

// exponential makes a float of each 8-bit exponent and 24-bit mantissa.
func exponential(data []byte, _ int) {
	for word := range slices.Chunk(data, 4) {
		n := int32(binary.LittleEndian.Uint32(word))
		binary.LittleEndian.PutUint32(word, math.Float32bits(float32(math.Ldexp(float64(n<<8>>8), int(n>>24)))))
	}
}
