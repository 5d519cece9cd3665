package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"sync"
	"testing/fstest"
	"unsafe"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
)

// A memoryPackage is a file system that the host fills. A file with nil Data is read through the host's function.
type memoryPackage struct {
	engine *engineObject

	mu    sync.RWMutex // Generators read files at any time, without holding the package's handle.
	files fstest.MapFS
	read  C.procgen_read_file
	user  C.uintptr_t
}

func (*memoryPackage) kind() string { return "a package" }

func (p *memoryPackage) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.read = nil
}

func (p *memoryPackage) Open(name string) (fs.File, error) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if file := p.files[name]; file == nil || file.Data != nil {
		return p.files.Open(name)
	}
	path := C.CString(name)
	defer C.free(unsafe.Pointer(path))
	var data []byte
	for p.read != nil { // The first call asks for the size, which may have grown by the second.
		size := int64(C.call_read_file(p.read, p.user, path, unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data))))
		if size < 0 {
			break
		}
		if size <= int64(len(data)) {
			return fstest.MapFS{name: {Data: data[:size]}}.Open(name)
		}
		data = make([]byte, size)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

//export procgen_package_new
func procgen_package_new(handle C.procgen_engine, read C.procgen_read_file, user C.uintptr_t, out *C.procgen_package) C.procgen_status {
	return with(handle, func(e *engineObject) error {
		if out == nil {
			return errNull
		}
		*out = register(&memoryPackage{engine: e, files: fstest.MapFS{}, read: read, user: user}, e)
		return nil
	})
}

// change calls body with a file's checked name, while no generator reads the package.
func (p *memoryPackage) change(name *C.const_char, body func(name string) error) error {
	if name == nil {
		return errNull
	}
	path := C.GoString(name)
	if !fs.ValidPath(path) || path == "." {
		return fmt.Errorf("%w: %q is not a path within a package, such as \"fx/spark.png\"", errArgument, path)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return body(path)
}

//export procgen_package_put
func procgen_package_put(handle C.procgen_package, name *C.const_char, data *C.const_void, size C.size_t) C.procgen_status {
	return with(handle, func(p *memoryPackage) error {
		return p.change(name, func(name string) error {
			if data == nil && p.read == nil {
				return fmt.Errorf("%w: the data is null, and the package has no read function", errArgument)
			}
			file := &fstest.MapFile{}
			if data != nil {
				file.Data = bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(data)), size))
			}
			p.files[name] = file
			return nil
		})
	})
}

//export procgen_package_remove
func procgen_package_remove(handle C.procgen_package, name *C.const_char) C.procgen_status {
	return with(handle, func(p *memoryPackage) error {
		return p.change(name, func(name string) error {
			delete(p.files, name)
			return nil
		})
	})
}

//export procgen_package_free
func procgen_package_free(handle C.procgen_package) C.procgen_status {
	return call(func() error { return free[*memoryPackage](handle) })
}

//export procgen_package_load
func procgen_package_load(handle C.procgen_package, name *C.const_char, out *C.procgen_program) C.procgen_status {
	return with(handle, func(p *memoryPackage) error {
		return p.engine.loaded(out, func() (*procgen.Program, error) {
			if name == nil {
				return nil, errNull
			}
			return p.engine.LoadFS(context.Background(), p, C.GoString(name))
		})
	})
}

//export procgen_check
func procgen_check(handle C.procgen_engine, from C.procgen_package, path *C.const_char, out **C.const_diagnostic, count *C.size_t) C.procgen_status {
	return call(func() error {
		if path == nil || out == nil || count == nil {
			return errNull
		}
		giveList(out, count, nil, 0)
		var files *memoryPackage
		if from != 0 {
			var err error
			if files, err = peek[*memoryPackage](from); err != nil {
				return err
			}
		}
		return use(handle, func(e *engineObject) error {
			var problems diag.List
			if files != nil {
				problems = e.CheckFS(context.Background(), files, C.GoString(path))
			} else {
				problems = e.Check(context.Background(), C.GoString(path))
			}
			l := &e.loan
			l.end()
			first, length := lendEach(l, problems, func(d *diag.Diagnostic) C.procgen_diagnostic {
				return C.procgen_diagnostic{is_error: flag(d.Severity == diag.Error), file: l.text(d.File), line: C.int32_t(d.Line), column: C.int32_t(d.Column),
					message: l.text(d.Message), text: l.text(d.Error())}
			})
			giveList(out, count, first, length)
			return nil
		})
	})
}
