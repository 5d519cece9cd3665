package gpu

import (
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// call runs a C function whose arguments are all integers or addresses. The caller holds d.mu.
// The arguments go through d.args because purego moves its argument list to the heap.
func (d *Device) call(proc uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(proc, d.args[:copy(d.args[:], args)]...)
	return result
}

// callWithStruct runs a C function whose last argument is a structure of more than 16 bytes, by value.
// System V on amd64 puts it on the stack, after the six registers; the other conventions pass its address.
func callWithStruct[T any](d *Device, proc uintptr, value *T, args ...uintptr) {
	var all [len(d.args)]uintptr
	n := copy(all[:], args)
	if runtime.GOARCH == "amd64" && runtime.GOOS != "windows" {
		words := unsafe.Slice((*uintptr)(unsafe.Pointer(value)), unsafe.Sizeof(*value)/8)
		n = 6 + copy(all[6:], words)
	} else {
		all[n] = address(d, value)
		n++
	}
	d.call(proc, all[:n]...)
}

// address returns p for use as an argument. It forces *p onto the heap, where it cannot move,
// and keeps it and all that it points to alive until d is unlocked.
func address[T any](d *Device, p *T) uintptr {
	d.kept = append(d.kept, unsafe.Pointer(p))
	return uintptr(unsafe.Pointer(p))
}

// foreign views memory that the library owns.
func foreign(address uintptr, size int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// Bytes views a slice of plain numbers, or structures of them, as bytes.
func Bytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// BytesOf views one value that holds only plain numbers as bytes.
func BytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

type stringView struct {
	data   *byte
	length uintptr
}

// view lends s to the library, which aborts on text that is not UTF-8.
func view(s string) stringView {
	if s == "" {
		return stringView{}
	}
	s = strings.ToValidUTF8(s, "?")
	return stringView{unsafe.StringData(s), uintptr(len(s))}
}

// received copies text of the library's. Empty text comes with the address 1, which must never be held
// as a pointer: the runtime aborts on finding it in a stack that it moves.
func received(data, length uintptr) string {
	if length == 0 {
		return ""
	}
	return string(foreign(data, int(length)))
}

func boolean(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func alignUp(n, to int) int { return (n + to - 1) / to * to }

// devices maps a callback's user data to its *Device.
var devices sync.Map

func deviceOf(user uintptr) *Device {
	if d, ok := devices.Load(user); ok {
		return d.(*Device)
	}
	return &Device{}
}

type callbackSet struct{ device, raised, lost, mapped uintptr }

// callbacks are made once, since purego never frees one. The library runs each of them
// inside the call that causes it, so the device's lock is already held.
var callbacks = sync.OnceValue(func() callbackSet {
	return callbackSet{
		device: messageCallback(func(status, device uintptr, message string, user uintptr) {
			if d := deviceOf(user); uint32(status) == statusSuccess {
				d.device = device
			} else {
				d.raise(message)
			}
		}),
		raised: messageCallback(func(_, _ uintptr, message string, user uintptr) {
			deviceOf(user).raise(message)
		}),
		lost: messageCallback(func(_, _ uintptr, message string, user uintptr) {
			deviceOf(user).lose(message)
		}),
		mapped: statusCallback(func(status uintptr, message string, user uintptr) {
			if d := deviceOf(user); uint32(status) == statusSuccess {
				d.mapped = true
			} else {
				d.raise(message)
			}
		}),
	}
})
