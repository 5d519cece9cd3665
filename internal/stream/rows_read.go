package stream

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/operator"
)

//go:embed wgsl/collect.wgsl
var collectWGSL string

// A RowReader takes snapshots of a stream for many of a pool's rows. On the GPU they share one read-back.
type RowReader struct {
	packer *RowPacker
	names  []string
	id     int // the offset of @id in a record
	pass   *batch.Pass
	result batch.Block // as collect.wgsl lays it out

	pending *gpu.Readback // of the start of the result
	words   []float32     // the host's copy of the result
	count   int           // of the lists in it
}

// RowReader returns a reader of the attributes that a Snapshot has.
func (s *Stream) RowReader() (*RowReader, error) {
	snapshot, err := s.newSnapshotter()
	if err != nil {
		return nil, err
	}
	r := &RowReader{packer: &RowPacker{}, names: snapshot.names}
	if err := r.packer.add(s, snapshot.packer.plan); err != nil {
		return r, err
	}
	b := r.packer.batch
	r.id = r.packer.Offsets[slices.Index(r.names, "id")]
	if r.pass = b.NewPass(collectWords, r.collect); b.Device() == nil {
		return r, nil
	}
	r.pass.Done, r.pass.Received = r.startRead, r.finishRead
	return r, r.pass.Compile("collect pooled points", fmt.Sprintf("const STRIDE = %du;\n%s", r.packer.Stride, collectWGSL), nil, nil)
}

// Queue asks for a row's points, which list holds on their way. It reports false if the row has none.
// Otherwise the row has one of the Counts that the batch's next Flush and Receive give.
func (r *RowReader) Queue(row operator.Row, lane int, list *RowList) (bool, error) {
	if err := r.packer.Queue(row, lane, list); err != nil || list.Bound == 0 {
		return false, err
	}
	copy(numbers(r.pass.Add(lane)), []uint32{list.CountAt, list.First, uint32(list.Room)})
	return true, nil
}

// collectWords is the length of a job of collect.wgsl.
const collectWords = 3

func (r *RowReader) collect() error {
	b, jobs, room := r.packer.batch, numbers(r.pass.Jobs), 0
	r.count = r.pass.Count()
	for i := range r.count {
		room += int(jobs[collectWords*i+2])
	}
	if b.Device() != nil {
		err := b.Fit(&r.result, r.count+room*r.packer.Stride)
		if err == nil {
			r.pass.Dispatch(nil, r.result.At)
		}
		return err
	}
	memory := b.Host()
	r.words = sized(r.words, r.count)
	for i := range r.count {
		r.words[i] = memory[jobs[collectWords*i]]
		r.words = append(r.words, memory[jobs[collectWords*i+1]:][:int(r.Counts()[i])*r.packer.Stride]...)
	}
	return nil
}

// startRead guesses the result's size from the last one's, so that one read usually fetches it all.
// It submits the work, which the GPU then does while the host goes on.
func (r *RowReader) startRead() error {
	const spare = 1 << 12
	b, guess := r.packer.batch, min(r.count+2*len(r.words)+spare, int(r.result.Size))
	if guess < r.count {
		return errNoRows
	}
	r.words, r.pending = sized(r.words, guess), b.Buffer().StartRead(4*int(r.result.At), 4*guess)
	return b.Device().Flush()
}

func (r *RowReader) finishRead() (err error) {
	if r.pending != nil {
		err = r.readRest()
	}
	if r.pending == nil || err != nil {
		r.count = 0
	}
	r.pending = nil
	return err
}

func (r *RowReader) readRest() error {
	b, guess := r.packer.batch, len(r.words)
	if err := r.pending.Take(gpu.Bytes(r.words)); err != nil {
		return err
	}
	size := r.count
	for _, count := range r.Counts() {
		size += int(count) * r.packer.Stride
	}
	if r.words = slices.Grow(r.words, max(size-guess, 0))[:size]; size > guess {
		return b.Read(r.result.At+uint32(guess), r.words[guess:])
	}
	return nil
}

// Counts returns the number of points in each row that was asked for. The points are numbered through all the rows.
func (r *RowReader) Counts() []uint32 { return numbers(r.words[:r.count]) }

// AppendIDs adds the @id of count points.
func (r *RowReader) AppendIDs(ids []int32, first, count int) []int32 {
	for point := first; point < first+count; point++ {
		ids = append(ids, int32(batch.Number(r.words[r.count+point*r.packer.Stride+r.id])))
	}
	return ids
}

// Gather returns some of the points as geometry, which stays valid for good.
func (r *RowReader) Gather(points []int32) geometry.Geometry {
	g, records := geometry.Geometry{Count: len(points)}, numbers(r.words[r.count:])
	for i, t := range r.packer.parts[0].plan.fused.kernel.Outputs {
		column := geometry.NewColumn(geometry.Type(t), len(points))
		to, width := words(column), t.Width()
		for n, point := range points {
			from := records[int(point)*r.packer.Stride+r.packer.Offsets[i]:]
			for c := range width {
				to[n*width+c] = from[c]
			}
		}
		g = g.With(r.names[i], column)
	}
	return g
}

// Release frees the kernels and the memory. It accepts nil.
func (r *RowReader) Release() {
	if r == nil {
		return
	}
	r.packer.Release()
	if r.pass.Release(); r.packer.batch != nil {
		r.packer.batch.Free(&r.result)
	}
}
