package meshopt

import "slices"

const (
	maxStride = 256
	groupSize = 16 // elements whose deltas have one width
)

func blockElements(stride int) int { return min(8192/stride&^(groupSize-1), 256) }

// modeBytes is the size of the two bits that give the width of each group, for some elements.
func modeBytes(elements int) int { return (elements + 4*groupSize - 1) / (4 * groupSize) }

// tailBytes is the size of the padding and the baseline element that end a stream.
func tailBytes(stride int) int { return max(stride, 32) }

// decodeAttributes reads blocks of elements. A block holds the deltas of its elements' first bytes, then of their second, and so on.
func decodeAttributes(out []byte, stride int, data []byte) error {
	last := slices.Clone(data[len(data)-stride:])
	s := stream{data: data[:len(data)-tailBytes(stride)]}
	var deltas [256]byte
	for block := range slices.Chunk(out, stride*blockElements(stride)) {
		elements := len(block) / stride
		for k, value := range last {
			modes := s.at
			if s.at += modeBytes(elements); s.at > len(s.data) {
				return errShort
			}
			for group := 0; group*groupSize < elements; group++ {
				s.group((*[groupSize]byte)(deltas[group*groupSize:]), s.data[modes+group/4]>>(group%4*2)&3)
			}
			for i, delta := range deltas[:elements] {
				value += unzigzag(delta)
				block[i*stride+k] = value
			}
			last[k] = value
		}
	}
	return s.end()
}

// group reads deltas of 0, 2, 4 or 8 bits. A short delta with all its bits set stands for a whole byte that follows the group.
func (s *stream) group(deltas *[groupSize]byte, mode byte) {
	if mode == 0 {
		clear(deltas[:])
		return
	}
	bits := 1 << mode
	mask := byte(1<<bits - 1)
	for i := 0; i < groupSize; {
		packed := s.next()
		for shift := 8 - bits; shift >= 0; shift, i = shift-bits, i+1 {
			deltas[i] = packed >> shift & mask
		}
	}
	for i, delta := range deltas {
		if delta == mask && bits < 8 {
			deltas[i] = s.next()
		}
	}
}
