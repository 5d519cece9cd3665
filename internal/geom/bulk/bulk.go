// Package bulk allocates large arrays of numbers. Clearing such an array, or faulting its pages in, takes about as long as
// computing it, so this package avoids both. The memory is garbage-collected like any other, and is never reused while something
// refers to it.
package bulk

import (
	"runtime/metrics"
	"sync/atomic"
	"unsafe"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// Element is a type that holds no pointer, and for which any bits are a value.
type Element interface {
	float32 | int32 | uint32 | vec.Vec2 | vec.Vec3 | vec.Vec4
}

// The runtime promises to keep this signature: see go.dev/issue/67401.
//
//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, typ unsafe.Pointer, needzero bool) unsafe.Pointer

// large is the size in bytes from which an array is allocated without clearing.
const large = 256 << 10

// Poison is for tests. It fills new arrays so that an element left unwritten shows, as a NaN or an index out of range.
var Poison bool

// Make returns n uninitialised elements. The caller must write every one.
func Make[T Element](n int) []T {
	var one T
	size := uintptr(n) * unsafe.Sizeof(one)
	var s []T
	if n < 0 || size < large {
		s = make([]T, n)
	} else {
		memory := mallocgc(size, nil, false)
		preferHugePages(unsafe.Slice((*byte)(memory), size))
		s = unsafe.Slice((*T)(memory), n)
	}
	if Poison {
		words := unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(s))), size/4)
		for i := range words {
			words[i] = 0x7fc0dead
		}
	}
	return s
}

// Column is Make for an attribute.
func Column(t geometry.Type, n int) geometry.Column {
	if t >= geometry.Int {
		return geometry.Column{Type: t, Ints: Make[int32](n)}
	}
	return geometry.Column{Type: t, Floats: Make[float32](n * t.Width())}
}

// Collect, if set, runs the garbage collector. Only the command line sets it, because it owns its process.
// In a host's process, the host decides when to collect.
var Collect func()

var dropped atomic.Int64

// Dropped notes that arrays of some size have been let go, and that others like them are about to be made.
// The collector would first let the heap double, so Dropped calls Collect if that costs less than faulting in new pages.
func Dropped(bytes int64) {
	const (
		least      = 32 << 20
		markedCost = 16 // marking a byte takes about as long as faulting in this many
	)
	if Collect == nil {
		return
	}
	total := dropped.Add(bytes)
	if bytes < large || total < least {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/scan/total:bytes"}}
	metrics.Read(scanned)
	if uint64(total) > markedCost*scanned[0].Value.Uint64() {
		dropped.Store(0)
		Collect()
	}
}
