//go:build js

// Command procgen-wasm is the engine for a browser. The npm package in hosts/web runs it, and is its only caller:
// src/runtime/protocol.ts there lists the requests and their answers.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/promise"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/browser"
	"github.com/procgen/procgen/internal/gpu/platform"
	"github.com/procgen/procgen/vec"
)

// host is the Host of src/runtime/module.ts.
var host = js.Global().Get("procgen")

// A request holds the arguments of every method. Each method reads a few of them.
type request struct {
	Program, Player int // numbers that earlier answers gave

	Backend      procgen.Backend
	MaxParticles int64
	URL, Name    string
	Inputs       map[string]any
	Controls     json.RawMessage
	Seed         *int32
	Count        int
	Seconds      float64
	Waits        bool // an earlier step of this player did not end at once
	Transform    *vec.Mat4

	Width, Height int
	Refit, Packed bool
	View          *frame.View
	Camera        *frame.Camera
	Lights        []frame.Light
	Stage         json.RawMessage // the members that replace those of the graph's stage

	data js.Value // the bytes of an archive
}

// An answer is sent as JSON, unless it is a js.Value.
type answer = any

// A session is the module's one engine, and all that has been made from it.
type session struct {
	engine   *procgen.Engine
	programs map[int]*program
	players  map[int]*player
	last     int // the latest number given to one of those
}

func main() {
	// The default would collect many times while the heap is small, and a page has one thread to do that on.
	debug.SetGCPercent(200)
	platform.Connect = browser.Connect
	s := &session{programs: map[int]*program{}, players: map[int]*player{}}
	host.Call("serve", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// The goroutine runs before this call returns to JavaScript. So a method that waits for nothing answers at once.
		go s.serve(args[0].String(), args[1].String(), args[2], args[3])
		return nil
	}))
	select {}
}

func (s *session) serve(method, arguments string, data, reply js.Value) {
	result, err := s.call(method, arguments, data)
	if _, direct := result.(js.Value); err == nil && !direct {
		var text []byte
		text, err = json.Marshal(result)
		result = string(text)
	}
	switch {
	case err == nil:
		reply.Invoke(result)
	case errors.Is(err, gpu.ErrLost):
		reply.Invoke(err.Error(), "lost")
	case errors.Is(err, diag.ErrMissing):
		reply.Invoke(err.Error(), "no-webgpu")
	default:
		reply.Invoke(err.Error(), "invalid")
	}
}

func (s *session) call(method, arguments string, data js.Value) (_ answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("procgen has a bug: %v\n%s", cause, debug.Stack())
		}
	}()
	r := &request{data: data}
	if err := json.Unmarshal([]byte(arguments), r); err != nil {
		return nil, err
	}
	switch method {
	case "start":
		// WebAssembly has 4 GiB of addresses in all, and the garbage collector needs room.
		s.engine, err = procgen.New(procgen.Options{Backend: r.Backend, MaxParticles: r.MaxParticles, Memory: 768 << 20, CacheSize: 128 << 20})
		debug.SetMemoryLimit(2 << 30)
		return nil, err
	case "load":
		return s.load(patient(), r)
	case "unload":
		delete(s.programs, r.Program)
		return nil, nil
	case "generator", "pool":
		return s.newPlayer(r, method == "pool")
	}
	p := s.players[r.Player]
	if p == nil {
		return nil, errors.New("this effect has been disposed")
	}
	if method == "close" {
		delete(s.players, r.Player)
	}
	return p.call(method, r)
}

// A yielding context lets the browser's event loop run now and then. The engine asks a context for its error all through any long
// piece of work, so a page stays responsive even if the module runs on its main thread.
type yielding struct {
	context.Context
	next time.Time
}

const timeSlice = 12 * time.Millisecond

func patient() context.Context { return &yielding{context.Background(), time.Now().Add(timeSlice)} }

func (y *yielding) Err() error {
	if time.Now().After(y.next) {
		_, _ = promise.Await(host.Call("pause")) // It never rejects.
		y.next = time.Now().Add(timeSlice)
	}
	return nil
}
