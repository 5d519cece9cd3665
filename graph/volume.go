package graph

import (
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// SetGrids returns v, which may be live, with grids assigned from fields in order. In a field, @P is a cell's centre,
// and the other attributes are the grids so far. The result is live, because a field is computed only where its values are needed.
func (c *Context) SetGrids(v geometry.Volume, entries ...Entry[field.Any]) (geometry.Volume, error) {
	if err := v.Validate(); err != nil {
		return geometry.Volume{}, err
	}
	for _, entry := range entries {
		var err error
		if v, err = c.setGrid(v, entry); err != nil {
			if entry.At.Source != nil && c.Err() == nil {
				err = diag.From(err, entry.At)
			}
			return geometry.Volume{}, err
		}
	}
	return v, nil
}

func (c *Context) setGrid(v geometry.Volume, entry Entry[field.Any]) (geometry.Volume, error) {
	e, err := expr.Needed(entry.Value)
	if err != nil {
		return v, err
	}
	switch name := entry.Name; {
	case name == "" || name[0] == '@' || name[0] == '#':
		return v, entry.At.Errorf("a grid's name cannot be empty, or start with @ or #")
	case name == "P" || name == "index" || name == "id" || name == "count":
		return v, entry.At.Errorf("@%s follows from the volume's box, and cannot be written", name)
	}
	if live := operator.StreamInVolume(v); live != nil && live.Info().Static && live.Info().Fused >= mostFused {
		if v, err = v.Read(c); err != nil {
			return v, err
		}
	}
	if v, err = stream.SetGrid(c.run().Env, v, entry.Name, e, entry.At); err != nil {
		return v, err
	}
	grid, _ := v.Grid(entry.Name)
	return v, c.Reserve(4 * float64(grid.Type.Width()) * float64(v.Count()))
}
