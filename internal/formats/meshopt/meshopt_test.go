package meshopt_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/internal/formats/meshopt"
)

// A sample is a stream that meshoptimizer encoded, and what meshoptimizer decodes it to.
type sample struct {
	meshopt.Layout
	Data, Decoded []byte
}

func samples(t testing.TB) (all []sample) {
	t.Helper()
	out, err := exec.Command("node", "../../../tests/judges/meshopt.mjs", "streams").Output()
	if err == nil {
		err = json.Unmarshal(out, &all)
	}
	if err != nil || len(all) == 0 {
		t.Fatalf("meshoptimizer (which scripts/setup.sh validator installs) gave no streams: %v", err)
	}
	return all
}

// components returns the signed integers of elements that have four each.
func components(data []byte, stride int64) (all []int) {
	for c := range slices.Chunk(data, int(stride/4)) {
		if len(c) == 1 {
			all = append(all, int(int8(c[0])))
		} else {
			all = append(all, int(int16(binary.LittleEndian.Uint16(c))))
		}
	}
	return all
}

func TestStreamsDecodeAsInMeshoptimizer(t *testing.T) {
	for _, s := range samples(t) {
		got, err := s.Decode(s.Data)
		same := bytes.Equal(got, s.Decoded)
		if s.Filter == "OCTAHEDRAL" || s.Filter == "QUATERNION" { // The specification allows these to differ by one.
			same = slices.EqualFunc(components(got, s.Stride), components(s.Decoded, s.Stride), func(a, b int) bool { return max(a-b, b-a) <= 1 })
		}
		if err != nil || !same {
			t.Errorf("%+v decodes to other bytes: %v", s.Layout, err)
		}
		if _, err := s.Decode(s.Data[:len(s.Data)-1]); err == nil {
			t.Errorf("%+v decodes without its last byte", s.Layout)
		}
	}
}

func TestImpossibleLayoutsAreRefusedBeforeDecoding(t *testing.T) {
	data := append([]byte{0xa0}, make([]byte, 99)...)
	for layout, want := range map[meshopt.Layout]string{
		{Mode: "ATTRIBUTES", Count: 1 << 40, Stride: 256}:                "cannot hold",
		{Mode: "TRIANGLES", Count: 3 << 38, Stride: 4}:                   "cannot hold",
		{Mode: "INDICES", Count: 96, Stride: 2}:                          "cannot hold",
		{Mode: "ATTRIBUTES", Count: 1, Stride: 0}:                        "multiple of 4",
		{Mode: "ATTRIBUTES", Count: 1, Stride: 260}:                      "multiple of 4",
		{Mode: "TRIANGLES", Count: 4, Stride: 2}:                         "multiple of 3",
		{Mode: "INDICES", Count: 1, Stride: 8}:                           "2 or 4",
		{Mode: "INDICES", Filter: "EXPONENTIAL", Count: 1, Stride: 4}:    "no filter",
		{Mode: "ATTRIBUTES", Filter: "QUATERNION", Count: 1, Stride: 4}:  "byteStride of 4",
		{Mode: "ATTRIBUTES", Filter: "OCTAHEDRAL", Count: 1, Stride: 12}: "byteStride of 12",
		{Mode: "ATTRIBUTES", Filter: "COLOR", Count: 1, Stride: 4}:       `filter is "COLOR"`,
		{Mode: "STRIPS", Count: 1, Stride: 4}:                            `mode is "STRIPS"`,
		{Mode: "INDICES", Count: 1, Stride: 4}:                           "must begin with 0xd1",
	} {
		if _, err := layout.Size(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", layout, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		if len(s.Data) < 2000 {
			f.Add(s.Mode, s.Filter, uint32(s.Count), uint16(s.Stride), s.Data)
		}
	}
	f.Fuzz(func(t *testing.T, mode, filter string, count uint32, stride uint16, data []byte) {
		out, err := meshopt.Layout{Mode: mode, Filter: filter, Count: int64(count), Stride: int64(stride)}.Decode(data)
		if err == nil && (len(out) != int(count)*int(stride) || len(out) > 64*len(data)) {
			t.Errorf("%d bytes decode to %d", len(data), len(out))
		}
	})
}
