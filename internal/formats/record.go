package formats

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Track is the motion of one instance. Between keys it is linear, and before the first and after the last it does not move.
type Track []Key

// A Key is a transform at one of a scene's Times. Where an instance does not exist its scale is zero.
type Key struct {
	Sample int32
	instances.Pose
}

// InstanceShading lists the attributes that reach an instance's material.
var InstanceShading = []string{"color", "data0", "data1", "data2", "data3"}

// keyBytes is about what a key costs, while recorded and while written.
const keyBytes = 128

type recording struct {
	sets  []*instanceSet
	byKey map[digest.Key]*instanceSet

	plain  []*Group  // the surfaces that are not instances, with a group for each topology in turn
	latest []Surface // those of the last sample, before they were finished
}

// An instanceSet holds every instance of one set of surfaces, over all samples.
type instanceSet struct {
	surfaces  []Surface
	firstSeen []geometry.Geometry // the instances, as each was first seen
	tracks    []Track
	shading   [][5]vec.Vec4    // each instance's first color and data lanes
	byID      map[[2]int32]int // an id, and how often it had occurred before in the same sample
	means     *spriteMeans     // nil unless they are sprites
}

// Record samples each output's points, and the transforms of its instances. The first sample is at the time when the outputs were added.
func (s *Scene) Record(time float32, outputs []geometry.Geometry) error {
	if n := len(s.Times); n > 0 && time <= s.Times[n-1] {
		return nil // the time equals the last one in 32 bits
	}
	s.Times = append(s.Times, time)
	for i, o := range s.Outputs {
		groups, err := s.split(o, outputs[i])
		if err != nil {
			return err
		}
		if o.recording == nil {
			o.recording = &recording{byKey: map[digest.Key]*instanceSet{}}
		}
		if err := s.recordPlain(o, plainSurfaces(groups)); err != nil {
			return err
		}
		for _, group := range groups {
			if group.Instances != nil {
				s.record(o, group)
			}
		}
		if len(s.Times) > 1 && len(o.Lights) > 0 {
			s.Warnf(o, "lights are not animated; they are written as they are at the start")
		}
	}
	return s.Budget.Reserve(s.recorded)
}

// Recorded returns about how many bytes the samples take.
func (s *Scene) Recorded() float64 { return s.recorded }

func plainSurfaces(groups []*Group) []Surface {
	if len(groups) == 0 || groups[0].Instances != nil {
		return nil
	}
	return groups[0].Surfaces
}

func sameMaterial(a, b Surface) bool {
	return a.Material == b.Material || a.Material != nil && b.Material != nil && a.Material.Version == b.Material.Version
}

func (s *Scene) record(o *Output, group *Group) {
	r, key, sample := o.recording, group.Key(), int32(len(s.Times)-1)
	c := r.byKey[key]
	if c == nil {
		c = &instanceSet{surfaces: group.Surfaces, byID: map[[2]int32]int{}}
		if areSprites(c.surfaces) {
			c.means = &spriteMeans{}
		}
		r.byKey[key], r.sets = c, append(r.sets, c)
		for _, surface := range c.surfaces {
			s.recorded += float64(table.Bytes(surface.Mesh))
		}
	}
	if !slices.EqualFunc(c.surfaces, group.Surfaces, sameMaterial) {
		s.Warnf(o, "materials are not animated; they are written as they are at the start")
	}
	var lanes [5][]vec.Vec4
	for k, name := range InstanceShading {
		column, _ := group.Instances.Stored(name)
		lanes[k] = column.Vec4s()
	}
	recoloured := false
	ids, _ := group.Instances.Lookup("id")
	repeats := map[int32]int32{}
	var added []int32
	for i, pose := range Poses(*group.Instances) {
		id := ids.Ints[i]
		at, known := c.byID[[2]int32{id, repeats[id]}]
		for known && c.tracks[at].last().Sample == sample {
			repeats[id]++
			at, known = c.byID[[2]int32{id, repeats[id]}]
		}
		var shading [5]vec.Vec4
		for k, lane := range lanes {
			if len(lane) > 0 {
				shading[k] = lane[i]
			}
		}
		if !known {
			c.shading = append(c.shading, shading)
			at, c.byID[[2]int32{id, repeats[id]}] = len(c.tracks), len(c.tracks)
			c.tracks, added = append(c.tracks, nil), append(added, int32(i))
		}
		if c.means != nil {
			c.means.add(at, shading[0], shading[2])
		}
		recoloured = recoloured || shading != c.shading[at]
		before := len(c.tracks[at])
		c.tracks[at] = c.tracks[at].with(Key{sample, pose})
		s.recorded += float64(keyBytes * (len(c.tracks[at]) - before))
	}
	if recoloured && c.means != nil {
		s.Warnf(o, "the colours and frames of sprites are not animated; each sprite has its mean colour and its middle frame")
	} else if recoloured {
		s.Warnf(o, "the color and data lanes of instances are not animated; each instance keeps its first values")
	}
	if added != nil {
		c.firstSeen = append(c.firstSeen, table.Gather(*group.Instances, added))
	}
}

func (t Track) last() Key { return t[len(t)-1] }

// hidden returns the key at another sample, with a scale of zero.
func (k Key) hidden(sample int32) Key {
	k.Sample, k.Scale = sample, vec.Vec3{}
	return k
}

// with appends a later key. If the instance was absent before that key, it also adds hidden keys at both ends of the gap.
func (t Track) with(k Key) Track {
	if len(t) == 0 {
		if k.Sample > 0 {
			t = append(t, k.hidden(k.Sample-1))
		}
		return append(t, k)
	}
	last := t.last()
	// q and −q are one rotation, but interpolating between them would take the long way round.
	if p, q := last.Rotate, k.Rotate; p[0]*q[0]+p[1]*q[1]+p[2]*q[2]+p[3]*q[3] < 0 {
		k.Rotate = vec.Quat{-q[0], -q[1], -q[2], -q[3]}
	}
	switch gap := k.Sample - last.Sample; {
	case gap > 2:
		t = append(t, last.hidden(last.Sample+1), k.hidden(k.Sample-1))
	case gap == 2:
		t = append(t, last.hidden(last.Sample+1))
	case len(t) > 1 && last.Pose == k.Pose && t[len(t)-2].Pose == k.Pose:
		t = t[:len(t)-1]
	}
	return append(t, k)
}

// endRecording replaces an output's instances by all that were recorded, each with its transform at the first sample.
func (s *Scene) endRecording(o *Output) error {
	if o.recording == nil {
		return nil
	}
	s.endPlain(o)
	o.Groups = slices.DeleteFunc(o.Groups, func(g *Group) bool { return g.Instances != nil })
	for _, c := range o.recording.sets {
		points, err := table.Concat(s.Budget, c.firstSeen)
		if err != nil {
			return err
		}
		group, scales := &Group{Surfaces: c.surfaces, Instances: &points}, make([]vec.Vec3, len(c.tracks))
		for i, t := range c.tracks {
			if last := t.last(); int(last.Sample) < len(s.Times)-1 {
				c.tracks[i] = append(t, last.hidden(last.Sample+1))
			}
			scales[i] = t[0].Scale
			if slices.ContainsFunc(c.tracks[i], func(k Key) bool { return k.Pose != t[0].Pose }) {
				group.Tracks = c.tracks
			}
		}
		if points = points.With("scale", geometry.ColumnOf(scales)); c.means != nil {
			points = c.means.applyTo(points)
		}
		o.Groups = append(o.Groups, group)
	}
	return nil
}
