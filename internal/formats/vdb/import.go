package vdb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sort"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/numbered"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

const extension = ".vdb"

// Playback chooses a file of a numbered sequence.
type Playback struct {
	Frame *int     // the number in the file's name
	Time  *float64 // seconds since the first file
	FPS   float64
	Loop  bool
}

// Import reads the file or the sequence that a node's port names. ctx must be that node's context.
func Import(ctx context.Context, named operator.File, p Playback, o Options) (v geometry.Volume, err error) {
	s := formats.Source{Run: operator.From(ctx)}
	from := operator.Origin(named)
	if isSequence(from, named.Name) {
		v, err = importFrame(s, from, named.Name, p, o)
	} else if s.File, err = s.OpenRelative(from, named.Name, extension); err == nil {
		if p.Frame != nil || p.Time != nil {
			s.Warnf("frame and time have no effect on one file; for a sequence, write #### in place of the number")
		}
		v, err = readNamingFile(s, o)
	}
	if err != nil {
		return v, diag.From(err, named.At)
	}
	return v, nil
}

// isSequence reports whether a name is a pattern, and not that of a file that happens to have ## in it.
func isSequence(from *assets.File, name string) bool {
	if !numbered.Is(name) {
		return false
	}
	_, err := from.Frames(name)
	return err == nil || from.Resolve(name, extension) == nil
}

func readNamingFile(s formats.Source, o Options) (geometry.Volume, error) {
	v, err := Read(s, o)
	if _, located := errors.AsType[*diag.Diagnostic](err); err != nil && !located {
		err = fmt.Errorf("cannot read %s: %w", s.File.Name, err)
	}
	return v, err
}

// A shownFrame is what a node last read from a sequence. The node runs on every step, and most steps show the same file again.
type shownFrame struct {
	file     *assets.File
	options  Options
	volume   geometry.Volume
	read     *assets.File
	reserved int64
	warnings diag.List
}

func importFrame(s formats.Source, from *assets.File, pattern string, p Playback, o Options) (geometry.Volume, error) {
	frames, err := from.Frames(pattern)
	if err != nil {
		return geometry.Volume{}, err
	}
	frame, err := p.choose(s, frames)
	if err != nil {
		return geometry.Volume{}, err
	}
	type slotKey struct{ node string }
	slot, _ := assets.Derive(from, slotKey{s.Name}, func() (*atomic.Pointer[shownFrame], error) { return new(atomic.Pointer[shownFrame]), nil })
	if last := slot.Load(); last != nil && last.file == frame.File && reflect.DeepEqual(last.options, o) {
		s.DependOn(last.read)
		s.Warnings = append(s.Warnings, last.warnings...)
		return last.volume, s.Reserve(float64(last.reserved))
	}
	slot.Store(nil)
	shown, warned := &shownFrame{file: frame.File, options: o}, len(s.Warnings)
	if s.File, shown.read, err = from.Package().Stream(s.Env.Memory, frame.File); err != nil {
		return geometry.Volume{}, err
	}
	s.DependOn(shown.read)
	if shown.volume, err = readNamingFile(s, o); err == nil {
		shown.reserved, shown.warnings = s.Reserved.Load(), s.Warnings[warned:]
		slot.Store(shown)
	}
	return shown.volume, err
}

// choose returns the frame to show. Outside the sequence that is the nearest end, and in a gap it is the frame before.
func (p Playback) choose(s formats.Source, frames []assets.Frame) (assets.Frame, error) {
	const rounding = 1e-3 // of a frame, since the clock is a 32-bit float
	first, last := frames[0].Number, frames[len(frames)-1].Number
	offset := 0.0
	switch {
	case p.Frame != nil && p.Time != nil:
		return assets.Frame{}, s.Locate("time").Errorf("give frame or time, but not both")
	case p.Frame != nil:
		offset = float64(*p.Frame - first)
	case p.Time != nil:
		frame := *p.Time * p.FPS
		if offset = math.Floor(frame + rounding + math.Abs(frame)*0x1p-23); !(math.Abs(offset) <= math.MaxFloat64) {
			return assets.Frame{}, s.Locate("time").Errorf("the time %v is not finite", *p.Time)
		}
	case len(frames) > 1:
		s.Warn(s.Locate("file").Warnf("only the first of this sequence's %d files is read", len(frames)).Hintf(`add "time": "$time" to play it, or choose a "frame"`))
	}
	length := float64(last - first + 1)
	if p.Loop {
		offset -= length * math.Floor(offset/length)
	}
	number := first + int(min(max(offset, 0), length-1))
	return frames[sort.Search(len(frames), func(i int) bool { return frames[i].Number > number })-1], nil
}
