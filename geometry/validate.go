package geometry

import (
	"errors"
	"fmt"
	"math"
)

// Validate reports the first way in which g breaks the rules in Geometry's comments.
// It reads every index, but no float.
func (g Geometry) Validate() error { return g.validate(map[*Geometry]bool{}) }

// validate checks a shared prototype once. done is false for a prototype that is still being checked.
func (g *Geometry) validate(done map[*Geometry]bool) error {
	if g.Live == nil {
		if err := g.validateColumns(); err != nil {
			return err
		}
		if err := g.validateTopology(); err != nil {
			return err
		}
		if err := g.Fitted().validateFaces(); err != nil {
			return err
		}
	}
	for k := range g.Prototypes {
		p := &g.Prototypes[k]
		finished, seen := done[p]
		switch {
		case finished:
			continue
		case seen:
			return errors.New("it is an instance of itself")
		case p.Live != nil:
			return fmt.Errorf("prototype %d is live", k)
		}
		done[p] = false
		if err := p.validate(done); err != nil {
			return fmt.Errorf("prototype %d: %w", k, err)
		}
		done[p] = true
	}
	return nil
}

func (g *Geometry) validateColumns() error {
	if g.Count < 0 || g.Count > math.MaxInt32 {
		return fmt.Errorf("it has %d points", g.Count)
	}
	choices := map[string]int{PrototypeIndex: len(g.Prototypes), MaterialIndex: len(g.Materials)}
	for i, a := range g.Attributes {
		if i > 0 && g.Attributes[i-1].Name >= a.Name {
			return fmt.Errorf("attribute %q is repeated or out of order", a.Name)
		}
		if a.Type < Float || a.Type > Bool {
			return fmt.Errorf("attribute %q has no type", a.Name)
		}
		if a.Name == "index" || a.Name == "count" {
			return fmt.Errorf("attribute %q cannot be stored", a.Name)
		}
		if s, ok := standards[a.Name]; ok && s.Type != a.Type {
			return fmt.Errorf("attribute %q is a %s, and must be a %s", a.Name, a.Type, s.Type)
		}
		if numbers := len(a.Floats) + len(a.Ints); a.Len() != g.Count || numbers != g.Count*a.Type.Width() {
			return fmt.Errorf("attribute %q, a %s, holds %d numbers for %d points", a.Name, a.Type, numbers, g.Count)
		}
		if n, ok := choices[a.Name]; ok {
			for point, k := range a.Ints {
				if k < -1 || int(k) >= n {
					return fmt.Errorf("point %d has %s %d of %d", point, a.Name[1:], k, n)
				}
			}
		}
	}
	return nil
}

func (g *Geometry) validateTopology() error {
	if len(g.Triangles)%3 != 0 {
		return fmt.Errorf("its %d indices are not whole triangles", len(g.Triangles))
	}
	for i, point := range g.Triangles {
		if int(point) >= g.Count {
			return fmt.Errorf("triangle %d uses point %d of %d", i/3, point, g.Count)
		}
	}
	end := 0
	for k, c := range g.Curves {
		if int(c.Start) < end || c.Count < 0 {
			return fmt.Errorf("curve %d is out of order or overlaps the one before", k)
		}
		if end = int(c.Start) + int(c.Count); end > g.Count {
			return fmt.Errorf("curve %d runs to point %d of %d", k, end, g.Count)
		}
	}
	return nil
}
