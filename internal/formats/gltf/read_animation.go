package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/vec"
)

// A clip is the channels that play. Of two that animate the same thing, the later one counts.
type clip struct {
	tracks  []track
	end     float64          // the time of the last key
	morphed map[integer]bool // the nodes whose weights are animated
}

type track struct {
	node integer
	path string
	curve
}

// pathWidths gives how many numbers each property has. Weights have one for each morph target.
var pathWidths = map[string]int{"translation": 3, "rotation": 4, "scale": 3, "weights": 0}

// chosen returns the animations that the source asks for.
func (r *reader) chosen() ([]int, error) {
	var all, named []int
	var names []string
	for i, a := range r.Animations {
		if all, names = append(all, i), append(names, cmp.Or(a.Name, strconv.Itoa(i))); a.Name == r.Animation {
			named = append(named, i)
		}
	}
	switch i, err := strconv.Atoi(r.Animation); {
	case len(all) == 0 && (r.Animation == "" || r.Animation == "*"):
		r.Warnf("it has no animation, so time has no effect")
		return nil, nil
	case r.Animation == "":
		return all[:1], nil
	case named != nil:
		return named, nil
	case r.Animation == "*":
		return all, nil
	case err == nil && i >= 0 && i < len(all):
		return all[i : i+1], nil
	}
	return nil, r.Locate("animation").Errorf("%s has %d animations, and none is called %q", r.File.Name, len(all), r.Animation).Suggest(r.Animation, names)
}

func (r *reader) clip() (c clip, _ error) {
	chosen, err := r.chosen()
	if err != nil {
		return c, err
	}
	c.morphed = map[integer]bool{}
	curves := map[sampler]curve{} // Each is checked once, however many channels use it.
	for _, i := range chosen {
		var a animation
		path := fmt.Sprintf("animations[%d]", i)
		if err := cmp.Or(parseLater(path+".channels", r.Animations[i].Channels, &a.Channels), parseLater(path+".samplers", r.Animations[i].Samplers, &a.Samplers)); err != nil {
			return c, err
		}
		for k, ch := range a.Channels {
			if _, known := pathWidths[ch.Target.Path]; !known || ch.Target.Node == nil {
				r.omitted.Add("only transforms and morph weights are animated, so some channels of these animations are left out", label(r.Animations[i].Name, "animations", i))
				continue
			}
			s, err := a.Samplers.at("samplers", ch.Sampler)
			if err == nil && curves[*s].times == nil {
				if curves[*s], err = r.curve(*s); err != nil {
					return c, fmt.Errorf("%s.samplers[%d]: %w", path, ch.Sampler, err)
				}
			}
			if err == nil {
				err = r.addTrack(&c, track{*ch.Target.Node, ch.Target.Path, curves[*s]})
			}
			if err != nil {
				return c, fmt.Errorf("%s.channels[%d]: %w", path, k, err)
			}
		}
	}
	return c, nil
}

// parseLater parses a part of the file that was kept as text. It may be absent.
func parseLater[T any](path string, text json.RawMessage, into *T) error {
	if text == nil || json.Unmarshal(text, into) == nil {
		return nil
	}
	return locate(path, text, reflect.TypeFor[T]())
}

func (r *reader) curve(s sampler) (c curve, _ error) {
	input, err := r.column(s.Input)
	if err != nil {
		return c, fmt.Errorf("input: %w", err)
	}
	output, err := r.column(s.Output)
	if err != nil {
		return c, fmt.Errorf("output: %w", err)
	}
	c = curve{times: input.Floats, values: output.Floats, mode: cmp.Or(s.Interpolation, linear)}
	rows := len(c.times)
	if c.mode == cubic {
		rows *= 3
	}
	switch {
	case c.mode != step && c.mode != linear && c.mode != cubic:
		return c, fmt.Errorf("interpolation is %.40q, and must be STEP, LINEAR or CUBICSPLINE", c.mode)
	case input.Type.Width() != 1 || rows == 0 || !number.Finite(c.times...) || !slices.IsSorted(c.times):
		return c, errors.New("its input must be one or more times that rise")
	case len(c.values) == 0 || output.Len()%rows != 0:
		return c, fmt.Errorf("its output must be floats or normalised integers, in a multiple of %d elements for its %d keys", rows, len(c.times))
	case !number.Finite(c.values...):
		return c, errors.New("its output has numbers that are not finite")
	}
	c.width = len(c.values) / rows
	return c, nil
}

// addTrack adds a track to a clip, and prepares its node for it.
func (r *reader) addTrack(c *clip, t track) error {
	n, err := r.Nodes.at("nodes", t.node)
	if err != nil {
		return err
	}
	if want := pathWidths[t.path]; want != 0 && t.width != want {
		return fmt.Errorf("a %s has %d numbers, but its sampler has %d for each key", t.path, want, t.width)
	}
	if err := r.Reserve(32 * float64(t.width)); err != nil { // for sampling it
		return err
	}
	if t.path == "weights" {
		if c.morphed[t.node] = true; len(n.Weights) < t.width {
			n.Weights = make([]float32, t.width)
		}
	} else if n.Matrix != nil { // The specification forbids this, but viewers play it.
		m, translation := n.local()
		pose, ok := instances.Decompose(m)
		if !ok {
			return fmt.Errorf("nodes[%d] has a matrix with shear, and so cannot be animated", t.node)
		}
		n.Matrix, n.Translation, n.Rotation, n.Scale = nil, translation, quad(pose.Rotate), new(triple(pose.Scale))
	}
	t.rotation = t.path == "rotation"
	c.tracks, c.end = append(c.tracks, t), max(c.end, float64(t.times[len(t.times)-1]))
	return nil
}

// A nodeState is a node at one time, with the derivatives of its properties by time.
type nodeState struct {
	sceneNode
	velocity, spin, growth vec.Vec3 // in its parent's space; spin is the angular velocity
	weightRates            []float32
}

// play returns the nodes at a time.
func (c *clip) play(nodes []sceneNode, time float64, loop bool) []nodeState {
	if loop && c.end > 0 {
		if time = math.Mod(time, c.end); time < 0 {
			time += c.end
		}
	}
	states := make([]nodeState, len(nodes))
	for i, n := range nodes {
		states[i].sceneNode = n
	}
	for _, t := range c.tracks {
		s := &states[t.node]
		value, rate := t.sample(time)
		switch t.path {
		case "translation":
			s.Translation, s.velocity = offset(value), vec.Vec3(narrowed(rate))
		case "rotation":
			q := vec.Quat(narrowed(value))
			half := vec.Quat(narrowed(rate)).Mul(vec.Quat{-q[0], -q[1], -q[2], q[3]})
			s.Rotation, s.spin = quad(q), vec.Vec3(half[:]).Scale(2)
		case "scale":
			s.Scale, s.growth = new(triple(narrowed(value))), vec.Vec3(narrowed(rate))
		default:
			s.Weights, s.weightRates = narrowed(value), narrowed(rate)
		}
	}
	return states
}

func narrowed(numbers []float64) []float32 {
	out := make([]float32, len(numbers))
	for i, x := range numbers {
		out[i] = float32(x)
	}
	return out
}

// rate returns the derivative of the node's local matrix.
func (s *nodeState) rate() vec.Mat4 {
	m, _ := s.local()
	rate := vec.Compose(s.velocity, formats.UnitQuat(vec.Vec4(s.Rotation)), s.growth)
	for k := range 3 {
		axis := rate.Axis(k).Add(s.spin.Cross(m.Axis(k)))
		copy(rate[4*k:], axis[:])
	}
	rate[15] = 0
	return rate
}
