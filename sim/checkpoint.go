package sim

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"

	"github.com/procgen/procgen/geometry"
)

// A checkpoint is a node's state at one step. It is on the CPU, so that nobody has to release it.
type checkpoint struct {
	stored
	copied any // what a Saver returned, unless the checkpoint was decoded
}

// stored is the part of a checkpoint that gob can encode. Saved snapshots hold it, so its fields must keep their names and meanings.
type stored struct {
	Stepped bool
	Points  map[string][]geometry.Attribute // the simulated ones
	Shown   map[string]span                 // for the points that have called Show
	Buffers map[string][]byte
	Own     []byte // the state's exported fields, or else the encoding of copied
}

func (c *checkpoint) GobEncode() (_ []byte, err error) {
	s := c.stored
	if c.copied != nil {
		if s.Own, err = encode(c.copied); err != nil {
			return nil, err
		}
	}
	return encode(s)
}

func (c *checkpoint) GobDecode(data []byte) error { return decode(data, &c.stored) }

func encode(value any) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}

func decode(data []byte, into any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(into) }

// exportedFields returns those that gob encodes of the struct that a state points to.
func exportedFields(state any) (fields []reflect.Value) {
	if v := reflect.Indirect(reflect.ValueOf(state)); v.Kind() == reflect.Struct {
		for f, value := range v.Fields() {
			if kind := f.Type.Kind(); f.IsExported() && kind != reflect.Func && kind != reflect.Chan {
				fields = append(fields, value)
			}
		}
	}
	return fields
}

func (n *node[In, Out]) Save(ctx context.Context) (_ any, err error) {
	saved := &checkpoint{}
	if saver, ok := n.state.(Saver); ok {
		saved.copied, err = saver.Save(ctx)
	} else if len(exportedFields(n.state)) > 0 {
		if saved.Own, err = encode(n.state); err != nil {
			err = fmt.Errorf("the exported fields of its state cannot be saved: %w", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return saved, n.store.save(&saved.stored)
}

func (n *node[In, Out]) Restore(from any) error {
	saved, ok := from.(*checkpoint)
	if !ok {
		return errors.New("the saved state is that of another kind of node")
	}
	if err := n.store.restore(&saved.stored); err != nil {
		return err
	}
	saver, ok := n.state.(Saver)
	switch {
	case ok && saved.Own == nil:
		return saver.Restore(saved.copied)
	case ok:
		return restoreEncoded(saver, saved.Own)
	case saved.Own == nil:
		return nil
	}
	// gob leaves out zero values and reuses slices, which an earlier output may share. So the fields are cleared first.
	for _, f := range exportedFields(n.state) {
		f.SetZero()
	}
	return decode(saved.Own, n.state)
}

func restoreEncoded(saver Saver, data []byte) error {
	like, err := saver.Save(context.Background()) // It tells which type to decode.
	if err != nil {
		return err
	}
	if like == nil {
		return errors.New("the saved state is of another form, perhaps from the other back end")
	}
	decoded := reflect.New(reflect.TypeOf(like))
	if err := decode(data, decoded.Interface()); err != nil {
		return err
	}
	return saver.Restore(decoded.Elem().Interface())
}

func (s *store) save(into *stored) error {
	s.err = nil
	into.Stepped, into.Points, into.Buffers = s.stepped, map[string][]geometry.Attribute{}, map[string][]byte{}
	into.Shown = map[string]span{}
	for name, p := range s.points.all {
		into.Points[name] = p.copySimulated()
		if p.view.Capacity > 0 {
			into.Shown[name] = span{p.view.Head, p.view.Count}
		}
	}
	for name, a := range s.arrays.all {
		if a.saved {
			into.Buffers[name] = make([]byte, a.size)
			a.read(into.Buffers[name])
		}
	}
	return s.err
}

// restore changes nothing unless all of the saved data fits.
func (s *store) restore(from *stored) error {
	for name, p := range s.points.all {
		if !p.fits(from.Points[name]) || !from.Shown[name].within(p.Count()) {
			return fmt.Errorf("the saved state has other points than %q", name)
		}
	}
	for name, a := range s.arrays.all {
		if a.saved && len(from.Buffers[name]) != a.size {
			return fmt.Errorf("the saved state has another size for buffer %q", name)
		}
	}
	for name, p := range s.points.all {
		for _, a := range from.Points[name] {
			p.write(p.find(a.Name), a.Column)
		}
		if shown, ok := from.Shown[name]; ok {
			p.Show(shown.First, shown.Count)
		}
	}
	for name, a := range s.arrays.all {
		if a.saved {
			a.write(from.Buffers[name])
		}
	}
	for _, k := range s.kernels.all {
		k.loops.Reset()
	}
	s.stepped = from.Stepped
	s.touch()
	return nil
}
