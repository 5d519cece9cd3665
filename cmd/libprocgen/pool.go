package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/vec"
)

type pool struct {
	*procgen.Pool
	engine  *engineObject
	loan    loan                              // of the latest frames
	spawned map[*procgen.Generator]C.uint64_t // the handles that the host asked for
}

func (*pool) kind() string { return "a pool" }

func (p *pool) close() {
	for _, handle := range p.spawned {
		retire(handle)
	}
	p.loan.end()
	p.Close()
}

// retireFinished frees the handles of generators that have left the pool, before it can use them again.
func (p *pool) retireFinished() {
	if len(p.spawned) == 0 {
		return
	}
	playing := make(map[*procgen.Generator]C.uint64_t, len(p.spawned))
	for _, g := range p.Playing() {
		if handle, held := p.spawned[g]; held {
			playing[g] = handle
			delete(p.spawned, g)
		}
	}
	for _, handle := range p.spawned {
		retire(handle)
	}
	p.spawned = playing
}

//export procgen_pool_new
func procgen_pool_new(handle C.procgen_program, out *C.procgen_pool) C.procgen_status {
	return with(handle, func(p *program) error {
		if out == nil {
			return errNull
		}
		*out = register(&pool{Pool: p.NewPool(), engine: p.engine, spawned: map[*procgen.Generator]C.uint64_t{}}, p.engine)
		return nil
	})
}

//export procgen_pool_free
func procgen_pool_free(handle C.procgen_pool) C.procgen_status {
	return call(func() error { return free[*pool](handle) })
}

//export procgen_pool_spawn
func procgen_pool_spawn(handle C.procgen_pool, matrix *C.const_float, seed C.int32_t, out *C.procgen_generator) C.procgen_status {
	return with(handle, func(p *pool) error {
		if out != nil {
			*out = 0
		}
		if matrix == nil {
			return errNull
		}
		g, err := p.Spawn(*(*vec.Mat4)(unsafe.Pointer(matrix)), int32(seed))
		if err == nil && out != nil {
			*out = registerWithin(handle, &generator{Generator: g, engine: p.engine, pooled: true})
			p.spawned[g] = *out
		}
		return err
	})
}

//export procgen_pool_advance
func procgen_pool_advance(handle C.procgen_pool, seconds C.double) C.procgen_status {
	return with(handle, func(p *pool) error {
		defer p.retireFinished()
		return p.Advance(context.Background(), float64(seconds))
	})
}

//export procgen_pool_count
func procgen_pool_count(handle C.procgen_pool, out *C.size_t) C.procgen_status {
	return with(handle, func(p *pool) error {
		if out == nil {
			return errNull
		}
		*out = C.size_t(len(p.Playing()))
		return nil
	})
}

//export procgen_pool_frames
func procgen_pool_frames(handle C.procgen_pool, out **C.const_frame, count *C.size_t) C.procgen_status {
	return with(handle, func(p *pool) error { return p.lendFrames(out, count, p.Frames) })
}

//export procgen_pool_events
func procgen_pool_events(handle C.procgen_pool, out **C.const_frame, count *C.size_t) C.procgen_status {
	return with(handle, func(p *pool) error {
		return p.lendFrames(out, count, func(ctx context.Context) (eventful []*frame.Frame, err error) {
			frames, err := p.MergedFrames(ctx)
			for _, f := range frames {
				if len(f.Events) > 0 {
					eventful = append(eventful, &frame.Frame{Time: f.Time, LoopTime: f.LoopTime, Transform: f.Transform, Events: f.Events})
				}
			}
			return eventful, err
		})
	})
}

// lendFrames gives C the frames of the generators that did not fail, even if others did.
func (p *pool) lendFrames(out **C.const_frame, count *C.size_t, get func(context.Context) ([]*frame.Frame, error)) error {
	if out == nil || count == nil {
		return errNull
	}
	p.loan.end()
	frames, err := get(context.Background())
	l := &lender{loan: &p.loan}
	first, length := lendEach(l.loan, frames, func(f *frame.Frame) C.procgen_frame {
		lent := l.frame(f)
		lent.warnings = l.text("")
		return lent
	})
	giveList(out, count, first, length)
	return cmp.Or(err, l.err)
}
