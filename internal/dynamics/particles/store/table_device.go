package store

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/stream"
)

// compile fills rows.wgsl in. As in a lone generator's step, each column is a local variable, which the kernels read and assign.
func (t *Table) compile() error {
	var declare, load, store strings.Builder
	for i, column := range t.plan.Columns {
		word := func(c int) string { return fmt.Sprintf("memory[record + %du]", t.offsets[i]+c) }
		fmt.Fprintf(&declare, "var %s: %s;\n", local(i), column.Type.WGSL())
		fmt.Fprintf(&load, "%s = %s;\n", local(i), column.Type.FromWords(word))
		store.WriteString(column.Type.ToWords(local(i), word))
	}
	var (
		uniforms, tables []uint32
		used             []*expr.Kernel
		bases            = map[digest.Key]int{} // Old and new particles read the same collider.
	)
	body := func(ks *kernels, kind int) string {
		k, first := ks.byKind[kind], len(uniforms)/4
		base, placed := bases[k.TablesKey]
		if !placed {
			base, tables = len(tables), k.AppendTables(tables)
			bases[k.TablesKey] = base
		}
		uniforms, used = k.AppendUniforms(uniforms, base), append(used, k.Kernel)
		return k.WGSL(expr.Bindings{
			Load: func(input int) string { return t.load(k.Reads[input], k.Inputs[input].Type) },
			Store: func(output int, value string) string {
				return fmt.Sprintf("%s = %s;", local(t.plan.Kernels[kind].Writes[output]), value)
			},
			Uniform: func(word int) string { return fmt.Sprintf("this_pass.uniforms[%d]", first+word) },
			Index:   "0i",
			Count:   "0i",
		})
	}
	text := fill(rowsSource, map[string]any{
		"Header": stream.RowHeader, "Stride": t.stride, "BirthWords": t.young.stride, "ParentStride": t.parents.Stride,
		"Empty": flagEmpty, "Fresh": flagFresh, "Replaces": flagReplaces, "Gone": math.Float32bits(rules.Gone),
		"Declare": &declare, "Load": &load, "Store": &store, "Age": body(&t.old, rules.Age), "Move": body(&t.old, rules.Move),
		"Birth": body(&t.young, rules.Birth), "AgeNew": body(&t.young, rules.Age), "MoveNew": body(&t.young, rules.MoveNew),
	})
	return t.pass.Compile("pooled particles", text+wideSource+expr.Helpers("tables", used...), uniforms, tables)
}

func (t *Table) load(m expr.Member, of expr.Type) string {
	switch m.List {
	case particleList:
		return local(slices.Index(t.offsets, m.Word))
	case parentList:
		return of.FromWords(func(c int) string { return fmt.Sprintf("memory[parent + %du]", m.Word+c) })
	case idList:
		return "id"
	case nthList:
		return "i32(nth)"
	}
	return of.FromWords(func(c int) string { return fmt.Sprintf("jobs[job + %du]", m.Word+c) })
}

// A countReader brings the rows' counts back from the GPU. Without them, the host can bound the children of live parents only
// by assuming that every parent spawns in every step. The counts size memory, and never reach a result.
type countReader struct {
	block     batch.Block // where a step leaves the count of each job
	unchecked [batch.MaxLanes]struct {
		most int64 // among the queued rows
		_    [120]byte
	}

	due, urgent bool // the latest step's counts are to be read, and to be waited for
	rows        []countedRow
	pending     *gpu.Readback
	words       []uint32
}

type countedRow struct {
	*Row
	added int64 // Row.added when it was counted
}

// Above so many unchecked births in a row, the counts are fetched in the background. Only a host that takes very many steps
// without drawing reaches the second number, at which they are waited for.
const (
	fetchCountsAt = 256
	awaitCountsAt = MostInRow / 2
)

func (t *Table) dispatch() error {
	c := &t.counts
	if err := t.batch.Fit(&c.block, len(t.rows)); err != nil {
		return err
	}
	t.pass.Dispatch(t.births, c.block.At)
	var unchecked int64
	for i := range c.unchecked {
		unchecked, c.unchecked[i].most = max(unchecked, c.unchecked[i].most), 0
	}
	c.urgent = unchecked > awaitCountsAt
	if c.pending != nil && (c.urgent || c.pending.Ready()) {
		if err := c.take(); err != nil {
			return err
		}
	}
	if c.due = c.pending == nil && unchecked > fetchCountsAt; c.due {
		c.rows = c.rows[:0]
		for _, r := range t.rows {
			c.rows = append(c.rows, countedRow{r, r.added})
		}
	}
	return nil
}

// readCounts follows the dispatch.
func (t *Table) readCounts() error {
	c := &t.counts
	if !c.due {
		return nil
	}
	if c.pending, c.due = t.batch.Buffer().StartRead(4*int(c.block.At), 4*len(c.rows)), false; c.urgent {
		return c.take()
	}
	return nil
}

func (c *countReader) take() error {
	c.words = slices.Grow(c.words[:0], len(c.rows))[:len(c.rows)]
	err := c.pending.Take(gpu.Bytes(c.words))
	if c.pending = nil; err != nil {
		return err
	}
	for i, r := range c.rows {
		since := r.Row.added - r.added
		r.room, r.unchecked = min(r.room, int64(c.words[i])+since), min(r.unchecked, since)
	}
	return nil
}
