package vdb

import (
	"bytes"
	"compress/zlib"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/vec"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustRead(t testing.TB, data []byte, o Options) geometry.Volume {
	t.Helper()
	v, err := Read(formatstest.Source(t, "a.vdb", string(data)), o)
	must(t, err)
	must(t, v.Validate())
	return v
}

func fails(t *testing.T, data []byte, o Options, texts ...string) {
	t.Helper()
	_, err := Read(formatstest.Source(t, "a.vdb", string(data)), o)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

func written(t testing.TB, v geometry.Volume, zUp bool) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, Write(t.Context(), &file, []Named{{"a", v}}, zUp))
	return file.Bytes()
}

func gridNames(v geometry.Volume) string {
	var names []string
	for _, g := range v.Grids {
		names = append(names, g.Name)
	}
	return strings.Join(names, " ")
}

func same(t *testing.T, got, want geometry.Volume) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v cells of %v from %v with %s, want %v of %v from %v with %s, and equal values",
			got.Cells, got.Cell, got.Origin, gridNames(got), want.Cells, want.Cell, want.Origin, gridNames(want))
	}
}

// sample returns a volume with noise, constant regions, empty regions and a narrow-band level set.
func sample(cells coord) geometry.Volume {
	v := geometry.Volume{Origin: vec.Vec3{-1.3, 0.7, 20.1}, Cell: 0.037, Cells: cells}
	random := rand.New(rand.NewPCG(3, 4))
	grids := map[string][]float32{"density": nil, "distance": nil, "nothing": nil, "ones": nil, "v": nil, "color": nil}
	for i := range v.Count() {
		p := vec.Vec3{float32(i % cells[0]), float32(i / cells[0] % cells[1]), float32(i / cells[0] / cells[1])}
		d := p.Sub(vec.Vec3{float32(cells[0]) - 20, 20, 20}).Length() - 18
		x := max(-d, 0) * random.Float32()
		for name, values := range map[string][]float32{"density": {x}, "distance": {min(max(d, -3), 3)}, "nothing": {0}, "ones": {1}, "v": {x, 2 * x, float32(i % cells[0] / 16)}, "color": {0, x, 0.5}} {
			grids[name] = append(grids[name], values...)
		}
	}
	for name, values := range grids {
		column := geometry.Column{Type: geometry.Float, Floats: values}
		if name == "v" || name == "color" {
			column.Type = geometry.Vec3
		}
		v = v.With(name, column)
	}
	return v
}

func only(v geometry.Volume, grids ...string) geometry.Volume {
	v.Grids = slices.DeleteFunc(slices.Clone(v.Grids), func(g geometry.Attribute) bool { return !slices.Contains(grids, g.Name) })
	return v
}

func TestAVolumeComesBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, cells := range []coord{{1, 1, 1}, {8, 8, 8}, {41, 39, 30}, {3, 4100, 2}, {130, 9, 17}, {5, 6, 7}} {
		for _, zUp := range []bool{false, true} {
			v := sample(cells)
			v.Origin, v.Cell = vec.Vec3{random.Float32(), -1000 * random.Float32(), 0}, random.Float32()
			same(t, mustRead(t, written(t, v, zUp), Options{ZUp: zUp}), v)
		}
	}
}

func TestGridsOfOneNameGainTheirVolumesNames(t *testing.T) {
	v := sample(coord{4, 4, 4})
	var file bytes.Buffer
	must(t, Write(t.Context(), &file, []Named{{"smoke", only(v, "density", "v")}, {"dust", only(v, "density", "ones")}}, false))
	if got := gridNames(mustRead(t, file.Bytes(), Options{})); got != "dust_density ones smoke_density v" {
		t.Errorf("the grids are %s", got)
	}
}

func TestSizesAreCheckedBeforeMemoryIsTaken(t *testing.T) {
	file := written(t, only(sample(coord{9, 9, 9}), "ones"), false)
	for side, text := range map[int]string{400: "memory limit", 1<<31 - 1: "the limit is"} {
		fails(t, bytes.Replace(file, appendInts(nil, 9, 9, 9), appendInts(nil, side, side, side), 1), Options{}, text, `"resolution"`)
	}
	for end := 0; end < len(file); end += 1 + end/8 {
		if _, err := Read(formatstest.Source(t, "a.vdb", string(file[:end])), Options{}); err == nil {
			t.Errorf("the first %d bytes gave no error", end)
		}
	}
}

func TestOtherCompressionsAndVersionsAreNamed(t *testing.T) {
	file := written(t, only(sample(coord{8, 12, 8}), "ones"), false)
	header := []byte{bloscVersion, 1, codecLZ4<<codecShift | byteShuffled, 4}
	for flags, text := range map[byte]string{0: "BloscLZ", 2 << codecShift: "Snappy", 4 << codecShift: "Zstandard", codecLZ4<<codecShift | bitShuffled: "bit shuffle"} {
		fails(t, bytes.ReplaceAll(file, header, []byte{bloscVersion, 1, flags, 4}), Options{}, text, `grid "ones"`)
	}
	file[8] = 219
	fails(t, file, Options{}, "version 219")
	fails(t, []byte("NanoVDB0 and more"), Options{}, "NanoVDB")
}

func TestValuesThatAreNotFiniteBecomeZero(t *testing.T) {
	v := geometry.Volume{Cell: 1, Cells: coord{3, 1, 1}}.With("density", geometry.Column{Type: geometry.Float, Floats: []float32{float32(math.NaN()), 2, float32(math.Inf(1))}})
	source := formatstest.Source(t, "a.vdb", string(written(t, v, false)))
	v, err := Read(source, Options{})
	must(t, err)
	if formatstest.Warns(t, source.Warnings, "not finite"); !slices.Equal(v.Grids[0].Floats, []float32{0, 2, 0}) {
		t.Errorf("got %v", v.Grids[0].Floats)
	}
}

func TestEachKindOfNumberIsDecoded(t *testing.T) {
	for name, data := range map[string][]byte{"half": {0, 0xc2}, "float": appendFloats(nil, []float32{-3}), "double": appendDoubles(nil, -3), "int32": appendInts(nil, -3), "int64": appendInt64(nil, -3)} {
		var got [1]float32
		if valueTypes[name].decode(got[:], data); got[0] != -3 {
			t.Errorf("%s: got %v", name, got)
		}
	}
	for bits, want := range map[uint16]float32{1: 0x1p-24, 0x3ff: 0x3ffp-24, 0x400: 0x1p-14, 0x7bff: 65504, 0xfc00: -65504} {
		if got := fromHalf(bits); got != want {
			t.Errorf("half %#x is %v, want %v", bits, got, want)
		}
	}
}

func TestBloscMayHoldSeveralBlocksOfZlib(t *testing.T) {
	want := []byte(strings.Repeat("abcdefg", 40))
	starts, blocks := []byte{}, []byte{}
	for part := range slices.Chunk(want, 200) {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, err := w.Write(part)
		must(t, err)
		must(t, w.Close())
		starts, blocks = appendInts(starts, bloscHeader+8+len(blocks)), appendText(blocks, packed.String())
	}
	got := make([]byte, len(want))
	must(t, new(codec).decodeBlosc(got, slices.Concat(appendInts([]byte{bloscVersion, 1, codecZlib << codecShift, 4}, len(want), 200, 0), starts, blocks)))
	if !bytes.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzRead checks that any content gives an error or a valid volume.
func FuzzRead(f *testing.F) {
	v := sample(coord{24, 9, 9})
	for _, grid := range []string{"distance", "v"} {
		for _, zUp := range []bool{false, true} {
			file := written(f, only(v, grid), zUp)
			f.Add(squeeze(file), uint8(0))
			f.Add(squeeze(bytes.Replace(file, textEntryBytes("class", "unknown"), textEntryBytes("class", staggered), 1)), uint8(9))
		}
	}
	f.Fuzz(func(t *testing.T, squeezed []byte, options uint8) {
		source := formatstest.Source(t, "a.vdb", string(unsqueeze(squeezed)))
		source.Env.Memory = 1 << 20
		if v, err := Read(source, Options{ZUp: options&1 != 0, Resolution: int(options >> 1)}); err == nil {
			must(t, v.Validate())
		}
	})
}

func textEntryBytes(key, text string) []byte { return appendMetadata(nil, textEntry(key, text))[4:] }

// A small file is mostly masks of zeros. The fuzzer gets them shortened, so that it spends its changes on the rest.
var zeros, zerosMark = make([]byte, 128), []byte{0xfe, 0xed}

func squeeze(file []byte) []byte   { return bytes.ReplaceAll(file, zeros, zerosMark) }
func unsqueeze(data []byte) []byte { return bytes.ReplaceAll(data, zerosMark, zeros) }

// FuzzBlosc checks that any chunk can be tried, and that any floats come back from compression.
func FuzzBlosc(f *testing.F) {
	for _, plain := range [][]byte{make([]byte, 2048), []byte(strings.Repeat("a few words, ", 20))} {
		f.Add(plain, uint16(0))
		f.Add(new(codec).appendBlosc(nil, plain), uint16(len(plain)))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint16) {
		var c codec
		_ = c.decodeBlosc(make([]byte, size), data)
		if data = data[:len(data)&^3]; len(data) > 0 {
			got := make([]byte, len(data))
			if must(t, c.decodeBlosc(got, c.appendBlosc(nil, data))); !bytes.Equal(got, data) {
				t.Fatalf("got %x", got)
			}
		}
	})
}

// BenchmarkSmoke reads and writes a ball of uneven density that fills half of 256³ cells.
func BenchmarkSmoke(b *testing.B) {
	const n = 256
	values := make([]float32, n*n*n)
	for i := range values {
		p := vec.Vec3{float32(i%n) - n/2, float32(i/n%n) - n/2, float32(i/n/n) - n/2}
		values[i] = max(1-p.Length()/(n/2), 0) * float32(1.5+math.Sin(float64(p[0]*p[1]+p[2]*p[0])/300))
	}
	v := geometry.Volume{Cell: 0.01, Cells: coord{n, n, n}}.With("density", geometry.Column{Type: geometry.Float, Floats: values})
	file := written(b, v, false)
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			written(b, v, false)
		}
		b.ReportMetric(float64(len(file))/1e6, "MB")
	})
	b.Run("read", func(b *testing.B) {
		source := formatstest.Source(b, "a.vdb", string(file))
		for b.Loop() {
			source.Held.Store(0)
			_, err := Read(source, Options{})
			must(b, err)
		}
	})
}
