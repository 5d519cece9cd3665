//go:build js

// Package promise lets a goroutine wait for a JavaScript promise.
package promise

import (
	"errors"
	"syscall/js"
)

// Await blocks until the promise settles, and lets the browser's event loop run meanwhile. A js.Func must not call it directly.
func Await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(args[0].Get("message").String())
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}
