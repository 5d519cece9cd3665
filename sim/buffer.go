package sim

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/vec"
)

// AtomicInt is an element that kernels see as an atomic<i32>. Integer sums do not depend on the order of the threads,
// so they repeat exactly, where sums of floats would not.
type AtomicInt int32

// An Element is what a Buffer can hold. In WGSL these are f32, i32, u32, atomic<i32>, vec2f and vec4f.
type Element interface {
	float32 | int32 | uint32 | AtomicInt | vec.Vec2 | vec.Vec4
}

// A Buffer is an array on the GPU that all the kernels of a state share.
type Buffer[T Element] struct{ array *array }

// GPUBuffer returns the state's buffer of that name. Call it in every Update. The buffer starts as zeros,
// and keeps its content while its length and type stay the same. For a buffer named links, every kernel has:
//
//	var<storage, read_write> links: array<T>
//	fn links_count() -> u32
func GPUBuffer[T Element](c *Context, name string, length int) Buffer[T] {
	return declareBuffer[T](c.store, name, length, true)
}

// ScratchBuffer is GPUBuffer for content that snapshots leave out. Use it for what each step writes before it reads,
// and for what Update derives from the inputs.
func ScratchBuffer[T Element](c *Context, name string, length int) Buffer[T] {
	return declareBuffer[T](c.store, name, length, false)
}

func declareBuffer[T Element](s *store, name string, length int, saved bool) Buffer[T] {
	var one T
	size := int(unsafe.Sizeof(one))
	if length < 0 {
		s.fail(fmt.Errorf("buffer %q cannot have a length of %d", name, length))
	}
	if !s.declare("a buffer", name, float64(size)*float64(length)) {
		return Buffer[T]{&array{store: s, name: name}}
	}
	s.open()
	a := s.arrays.ask(name, func() *array { return &array{} })
	if element := elementNames[reflect.TypeFor[T]()]; a.length != length || a.element != element {
		*a = array{store: s, name: name, element: element, length: length, size: size * length}
		s.placed = false
	}
	a.saved = saved
	return Buffer[T]{a}
}

var elementNames = map[reflect.Type]string{
	reflect.TypeFor[float32](): "f32", reflect.TypeFor[int32](): "i32", reflect.TypeFor[uint32](): "u32",
	reflect.TypeFor[AtomicInt](): "atomic<i32>", reflect.TypeFor[vec.Vec2](): "vec2f", reflect.TypeFor[vec.Vec4](): "vec4f",
}

// Len returns the number of elements.
func (b Buffer[T]) Len() int { return b.array.length }

// Write replaces all of the content. Kernels that have already been run see the old content.
func (b Buffer[T]) Write(values []T) {
	if a := b.array; len(values) != a.length {
		a.store.fail(fmt.Errorf("buffer %q holds %d elements, not %d", a.name, a.length, len(values)))
	} else {
		a.write(gpu.Bytes(values))
	}
}

// Clear sets every element to zero.
func (b Buffer[T]) Clear() {
	if a := b.array; a.at.Buffer != nil {
		a.at.Buffer.Clear(a.at.Offset, a.size)
	}
	b.array.pending = nil
}

// Read waits for the kernels and returns a copy of the content. Doing so in every step stalls the GPU.
func (b Buffer[T]) Read() []T {
	values := make([]T, b.array.length)
	b.array.read(gpu.Bytes(values))
	return values
}

// An array is a Buffer without its type.
type array struct {
	store         *store
	name, element string
	length, size  int
	saved         bool
	at            gpu.Range // zero until the array is placed
	pending       []byte    // what was written before that
}

func (a *array) write(data []byte) {
	if a.at.Buffer == nil {
		a.pending = slices.Clone(data)
	} else {
		a.at.Buffer.Write(a.at.Offset, data)
	}
}

func (a *array) read(into []byte) {
	if a.at.Buffer == nil {
		copy(into, a.pending)
	} else {
		a.store.fail(a.at.Buffer.Read(a.at.Offset, into))
	}
}

func (a *array) release() { a.at, a.pending = gpu.Range{}, nil }

// place lays all the arrays out together, so that they take as few of a kernel's bindings as they can.
// Those that were on the GPU already keep their content.
func (s *store) place() {
	if s.placed {
		return
	}
	all, owner := s.arrays.sorted(), gpu.Owner{Device: s.device}
	ranges := make([]gpu.Range, len(all)+1)
	requests := []arrays.Request{{Label: "a kernel", Size: arrays.LoopCheckSize, Into: &ranges[len(all)]}}
	for i, a := range all {
		requests = append(requests, arrays.Request{Label: fmt.Sprintf("buffer %q", a.name), Size: a.size, Into: &ranges[i]})
	}
	if arrays.Allocate(&owner, requests...); owner.Err != nil {
		s.fail(owner.Err)
		owner.Release()
		return
	}
	for i, a := range all {
		old := a.at
		if a.at = ranges[i]; old.Buffer != nil {
			a.at.Buffer.CopyFrom(a.at.Offset, old.Buffer, old.Offset, a.size)
		} else if a.pending != nil {
			a.write(a.pending)
		}
		a.pending = nil
	}
	for _, k := range s.kernels.all {
		k.release()
	}
	s.shared.Release()
	s.shared, s.loopWords, s.placed = owner, ranges[len(all)], true
	s.layout++
}
