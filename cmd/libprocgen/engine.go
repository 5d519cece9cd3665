package main

// #include "bridge.h"
import "C"

import (
	"context"
	"fmt"
	"sync"
	"unsafe"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
)

type engineObject struct {
	*procgen.Engine
	loan loan // of the latest check

	preparing sync.WaitGroup

	drawing  sync.Mutex
	renderer *procgen.Renderer
}

func (*engineObject) kind() string { return "an engine" }

func (e *engineObject) close() {
	handles.Range(func(handle, found any) bool {
		if s := found.(*slot); s.owner == e {
			s.Lock()
			defer s.Unlock()
			retire(C.uint64_t(handle.(uint64)))
		}
		return true
	})
	e.loan.end()
	e.Close()
	e.preparing.Wait()
	e.Close() // A cancelled procgen_program_prepare may have only just opened the GPU.
}

//export procgen_engine_new
func procgen_engine_new(given *C.const_options, out *C.procgen_engine) C.procgen_status {
	return procgen_engine_new_limited(given, nil, out)
}

//export procgen_engine_new_limited
func procgen_engine_new_limited(given *C.const_options, ceilings *C.const_ceilings, out *C.procgen_engine) C.procgen_status {
	return call(func() error {
		if out == nil {
			return errNull
		}
		*out = 0
		options, err := optionsOf(given)
		if err != nil {
			return err
		}
		if ceilings != nil {
			options.MaxParticles, options.MaxGenerators = int64(ceilings.max_particles), int64(ceilings.max_generators)
		}
		created, err := procgen.New(options)
		if err == nil {
			*out = register(&engineObject{Engine: created}, nil)
		}
		return err
	})
}

func optionsOf(given *C.const_options) (options procgen.Options, _ error) {
	if given == nil {
		return options, nil
	}
	backends := []procgen.Backend{procgen.Auto, procgen.CPU, procgen.GPU}
	if given.backend < 0 || int(given.backend) >= len(backends) || given.path_count < 0 || given.path_count > 0 && given.paths == nil {
		return options, fmt.Errorf("%w: the options' backend or paths", errArgument)
	}
	options = procgen.Options{Backend: backends[given.backend], Memory: int64(given.memory), MaxSteps: int64(given.max_steps)}
	for _, path := range unsafe.Slice(given.paths, given.path_count) {
		if path == nil {
			return options, errNull
		}
		options.Paths = append(options.Paths, C.GoString(path))
	}
	return options, nil
}

//export procgen_engine_stats
func procgen_engine_stats(handle C.procgen_engine, out *C.procgen_stats) C.procgen_status {
	return with(handle, func(e *engineObject) error {
		if out == nil {
			return errNull
		}
		s := e.Stats()
		*out = C.procgen_stats{
			submissions: C.int64_t(s.Submissions), read_backs: C.int64_t(s.ReadBacks), dispatches: C.int64_t(s.Dispatches), draws: C.int64_t(s.Draws),
			shader_compiles: C.int64_t(s.ShaderCompiles), objects_created: C.int64_t(s.ObjectsCreated), objects_now: C.int64_t(s.ObjectsNow),
			bytes: C.int64_t(s.Bytes), peak_bytes: C.int64_t(s.PeakBytes),
			refused_particles: C.int64_t(s.RefusedParticles), refused_generators: C.int64_t(s.RefusedGenerators),
		}
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&out.adapter)), len(out.adapter)-1), s.Adapter)
		return nil
	})
}

//export procgen_engine_free
func procgen_engine_free(handle C.procgen_engine) C.procgen_status {
	return call(func() error { return free[*engineObject](handle) })
}

type program struct {
	*procgen.Program
	engine  *engineObject
	loan    loan
	info    *C.procgen_program_info
	shaders map[frame.Language][]C.procgen_shader

	prepares []context.CancelFunc // of the calls of procgen_program_prepare
}

func (*program) kind() string { return "a program" }

func (p *program) close() {
	for _, cancel := range p.prepares {
		cancel()
	}
	p.loan.end()
}

// loaded gives C the result of loading a program.
func (e *engineObject) loaded(out *C.procgen_program, load func() (*procgen.Program, error)) error {
	if out == nil {
		return errNull
	}
	*out = 0
	p, err := load()
	if err == nil {
		*out = register(&program{Program: p, engine: e, shaders: map[frame.Language][]C.procgen_shader{}}, e)
	}
	return err
}

//export procgen_program_load
func procgen_program_load(handle C.procgen_engine, path *C.const_char, out *C.procgen_program) C.procgen_status {
	return with(handle, func(e *engineObject) error {
		return e.loaded(out, func() (*procgen.Program, error) {
			if path == nil {
				return nil, errNull
			}
			return e.Load(context.Background(), C.GoString(path))
		})
	})
}

//export procgen_program_reload
func procgen_program_reload(handle C.procgen_program, out *C.procgen_program) C.procgen_status {
	return with(handle, func(p *program) error {
		return p.engine.loaded(out, func() (*procgen.Program, error) { return p.Reload(context.Background()) })
	})
}

//export procgen_program_changed
func procgen_program_changed(handle C.procgen_program, out *C.int32_t) C.procgen_status {
	return with(handle, func(p *program) error {
		if out == nil {
			return errNull
		}
		*out = flag(p.Changed())
		return nil
	})
}

//export procgen_program_describe
func procgen_program_describe(handle C.procgen_program, out **C.const_program_info) C.procgen_status {
	return with(handle, func(p *program) error {
		if out == nil {
			return errNull
		}
		if l := &p.loan; p.info == nil {
			info := C.procgen_program_info{name: l.text(p.Name()), doc: l.text(p.Doc()), loop: C.double(p.Loop()), step_rate: C.double(p.StepRate())}
			info.inputs, info.input_count = lendEach(l, p.Inputs(), func(in procgen.Input) C.procgen_input {
				text, _ := in.Default.(string)
				input := C.procgen_input{name: l.text(in.Name), doc: l.text(in.Doc), _type: l.text(in.Type), text: l.text(text), min: C.double(in.Min), max: C.double(in.Max)}
				input.numbers, input.width = numbers(in.Default)
				return input
			})
			p.info = lendOne(l, info)
		}
		give(out, p.info)
		return nil
	})
}

//export procgen_program_free
func procgen_program_free(handle C.procgen_program) C.procgen_status {
	return call(func() error { return free[*program](handle) })
}
