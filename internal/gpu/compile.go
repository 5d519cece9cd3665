package gpu

import (
	"cmp"
	"slices"
)

// A compile is the driver's work on one pipeline. It runs on a goroutine of its own.
type compile struct {
	number int // Counters.Pipelines before it
	done   chan struct{}
	err    error // valid once done is closed
}

// A pin keeps a shader or a pipeline from being freed while compiles use it.
type pin struct {
	compiles int
	released bool
}

// createPipeline checks what a pipeline is made from, and starts to compile it.
func (d *Device) createPipeline(r *resource, label string, s *Shader, entryPoints []string, layouts []*Layout, create func() (Handle, Compile, error)) error {
	d.compiling.RLock()
	defer d.compiling.RUnlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	if s == nil || slices.Contains(layouts, nil) {
		return errNil
	}
	err := d.usable(&s.resource)
	for _, l := range layouts {
		err = cmp.Or(err, d.usable(&l.resource))
	}
	if err = cmp.Or(err, s.checkEntryPoints(entryPoints, layouts)); err != nil {
		return err
	}
	d.counters.Pipelines++
	var work Compile
	err = d.create(r, label, func() (pipeline Handle, err error) {
		pipeline, work, err = create()
		return pipeline, err
	})
	if err == nil && work != nil {
		d.startCompile(r, s.handle, work)
	}
	return err
}

func (d *Device) startCompile(r *resource, shader Handle, work Compile) {
	c, objects := &compile{number: d.counters.Pipelines - 1, done: make(chan struct{})}, [...]Handle{r.handle, shader}
	r.compile = c
	for _, object := range objects {
		d.pins[object] = pin{compiles: d.pins[object].compiles + 1}
	}
	d.compiles.Go(func() {
		d.cores <- struct{}{}
		if c.err = errClosed; !d.closing.Load() {
			c.err = work()
		}
		<-d.cores
		close(c.done) // A submission may be waiting for this with the lock held.

		d.mu.Lock()
		defer d.mu.Unlock()
		if c.err == nil {
			r.compile = nil
		}
		for _, object := range objects {
			d.unpin(object)
		}
	})
}

func (d *Device) unpin(object Handle) {
	p := d.pins[object]
	if p.compiles--; p.compiles > 0 {
		d.pins[object] = p
		return
	}
	if delete(d.pins, object); p.released {
		d.backend.Release(object)
	}
}

// free has the back end release an object, as soon as no compile uses it.
func (d *Device) free(object Handle) {
	if p, pinned := d.pins[object]; pinned {
		d.pins[object] = pin{p.compiles, true}
	} else {
		d.backend.Release(object)
	}
}

// await returns when a pipeline is compiled. It releases the lock meanwhile.
func (d *Device) await(pipeline *resource) error {
	c := pipeline.compile
	if c == nil {
		return nil
	}
	d.mu.Unlock()
	defer d.mu.Lock()
	<-c.done
	return c.err
}

// awaitIfPreparing comes first in a call that records the use of a pipeline. While a Retainer collects, somebody is compiling ahead
// of need. The caller then waits here, so that the next submission, which may be another goroutine's frame, does not have to.
func (d *Device) awaitIfPreparing(pipeline *resource) {
	if pipeline.compile != nil && d.compiled.collecting.Load() > 0 {
		_ = d.await(pipeline) // The pipeline's use reports the error.
	}
}

// AwaitPipelines returns when all the pipelines made so far are compiled, and holds up no other goroutine.
// It reports a failure among those made since Counters.Pipelines had the given value.
func (d *Device) AwaitPipelines(since int) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var pending []*resource
	for r := range d.alive {
		if r.compile != nil {
			pending = append(pending, r)
		}
	}
	for _, r := range pending {
		c := r.compile
		if failure := d.await(r); failure != nil && c.number >= since {
			err = cmp.Or(err, failure)
		}
	}
	return err
}
