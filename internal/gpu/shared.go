package gpu

import (
	"slices"
	"sync"
	"sync/atomic"
)

// mostIdle is how many kernels that nobody holds stay compiled.
const mostIdle = 256

type releaser interface{ Release() }

// compiledCache has the kernels and pipelines that a device's users share. Its lock is never held during a compile.
type compiledCache struct {
	mu        sync.Mutex // taken before the device's
	all       map[any]*compiled
	idle      []*compiled // oldest first
	retainers []*Retainer // those that are collecting

	collecting atomic.Int32 // the length of retainers, for those who hold the device's lock
}

// A compiled is one entry of a compiledCache.
type compiled struct {
	cache   *compiledCache
	key     any
	once    sync.Once // The first caller compiles, and the others wait for it.
	value   releaser
	err     error
	lingers bool // it stays for a while after its last holder
	holders int
}

// hold returns what is cached under a key, and compiles it if nobody has.
func (c *compiledCache) hold(key any, lingers bool, compile func(*compiled) (releaser, error)) (*compiled, releaser, error) {
	c.mu.Lock()
	e := c.all[key]
	if e == nil {
		if c.all == nil {
			c.all = map[any]*compiled{}
		}
		e = &compiled{cache: c, key: key, lingers: lingers}
		c.all[key] = e
	} else if e.holders == 0 {
		c.idle = slices.DeleteFunc(c.idle, func(other *compiled) bool { return other == e })
	}
	e.holders++
	c.mu.Unlock()

	e.once.Do(func() { e.value, e.err = compile(e) }) // The entry does not keep compile, which every frame would then allocate.
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.err != nil {
		if c.all[key] == e {
			delete(c.all, key)
		}
		return nil, nil, e.err
	}
	for _, r := range c.retainers {
		if !r.held[e] {
			r.held[e] = true
			e.holders++
		}
	}
	return e, e.value, nil
}

func (e *compiled) release() {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.holders == 0 {
		return
	}
	if e.holders--; e.holders > 0 {
		return
	}
	unused := e
	if e.lingers {
		if c.idle = append(c.idle, e); len(c.idle) <= mostIdle {
			return
		}
		unused = c.idle[0]
		c.idle = slices.Delete(c.idle, 0, 1)
	}
	delete(c.all, unused.key)
	unused.value.Release()
}

// Shared is one hold on something compiled, such as a pipeline. It is freed with its last hold.
type Shared[T releaser] struct {
	Value T
	entry *compiled
}

// Share returns what the device has under a key, and calls compile only if it has nothing. The key must be comparable, and
// of a type of the caller's own. A pipeline works with the bind groups of any layouts that have the same entries as its own.
func Share[T releaser](d *Device, key any, compile func() (T, error)) (Shared[T], error) {
	entry, value, err := d.compiled.hold(key, false, func(*compiled) (releaser, error) { return compile() })
	if err != nil {
		return Shared[T]{}, err
	}
	return Shared[T]{value.(T), entry}, nil
}

// Release gives up the hold.
func (s Shared[T]) Release() { s.entry.release() }

// A Retainer keeps kernels and shared pipelines compiled.
type Retainer struct {
	cache *compiledCache
	held  map[*compiled]bool
}

// Retain returns a retainer that holds all that any goroutine asks of Kernel or Share from now until its Stop.
func (d *Device) Retain() *Retainer {
	c := &d.compiled
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &Retainer{cache: c, held: map[*compiled]bool{}}
	c.retainers = append(c.retainers, r)
	c.collecting.Store(int32(len(c.retainers)))
	return r
}

// Stop makes the retainer take nothing more.
func (r *Retainer) Stop() {
	c := r.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retainers = slices.DeleteFunc(c.retainers, func(other *Retainer) bool { return other == r })
	c.collecting.Store(int32(len(c.retainers)))
}

// Release stops the retainer, and gives up all that it holds.
func (r *Retainer) Release() {
	r.Stop()
	for e := range r.held {
		e.release()
	}
	r.held = nil
}
