package compose

import (
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/expr"
	records "github.com/procgen/procgen/internal/instances"
	"github.com/procgen/procgen/internal/resident"
	"github.com/procgen/procgen/vec"
)

// A Film holds the frames of an instance whose seat is being recorded, one for each step. With a batch.Copy of the records,
// that gives the frames of any other generator of the same plan, which then needs no instance of its own.
type Film struct {
	composer *Composer
	still    frame.Frame // what all the frames have in common
	draws    []filmedDraw
	shots    []shot
	lit      expr.ClockSet // what the lights read
}

type filmedDraw struct {
	frame.Draw
	list *resident.Pooled // nil if the draw never changes
}

// A shot is what is particular to one step.
type shot struct {
	time, loopTime float64
	counts         []int // of each draw's instances
	clock          expr.Clock
	lights         []frame.Light
}

// NewFilm returns an empty film of the composer's frames.
func (c *Composer) NewFilm() *Film { return &Film{composer: c} }

// Shoot adds the present frame. It reports false if there is none, or if a film cannot hold it.
func (f *Film) Shoot(ctx context.Context) bool {
	c := f.composer
	taken, err := c.Frame(ctx, vec.Identity())
	if err != nil || c.replay.edition != c.in.Edition() {
		return false
	}
	s := shot{time: taken.Time, loopTime: taken.LoopTime, clock: c.in.Moment.Clock(), counts: make([]int, len(c.replay.draws))}
	s.lights, f.still, f.draws = append(s.lights, taken.Lights...), *taken, f.draws[:0]
	for i, d := range c.replay.draws {
		filmed := filmedDraw{Draw: d.Draw}
		if s.counts[i] = 1; d.Instances != nil {
			s.counts[i] = d.Instances.Count
			filmed.list, _ = d.Instances.Device.(*resident.Pooled)
		}
		if d.stream != nil && filmed.list == nil && !d.stream.Info().Static {
			return false
		}
		f.draws = append(f.draws, filmed)
	}
	for _, l := range c.replay.lamps {
		f.lit |= l.reads
	}
	f.shots = append(f.shots, s)
	return true
}

// Pose has each stream queue its packing, as a frame would.
func (f *Film) Pose(ctx context.Context) error {
	for _, d := range f.composer.replay.draws {
		if d.stream != nil && d.first {
			if _, err := d.stream.Instances(ctx, d.lists); err != nil {
				return err
			}
		}
	}
	return nil
}

// Placed reports whether the frames depend on where the generator is.
func (f *Film) Placed() bool { return f.lit&expr.Origin != 0 }

// A Print is one generator's frame of a Film. The zero Print is ready for Begin.
type Print struct {
	version uint64
	seed    int32
	lists   []printedList // by draw
	frame   frame.Frame
}

type printedList struct {
	pooled resident.Pooled
	frame.Instances
}

// Begin readies a print for a generator whose records lie shift words after those that were filmed.
func (f *Film) Begin(p *Print, seed int32, shift uint32) {
	if p.lists == nil {
		p.lists, p.frame.Draws = make([]printedList, len(f.draws)), make([]frame.Draw, 0, len(f.draws))
	}
	p.version, p.seed = records.NewVersions(len(f.shots)*len(f.draws)), seed
	p.frame.Values, p.frame.View, p.frame.Stage = append(p.frame.Values[:0], f.still.Values...), f.still.View, f.still.Stage
	for i, d := range f.draws {
		if l := &p.lists[i]; d.list != nil {
			l.Instances, l.pooled = frame.Instances{Layout: d.Instances.Layout, Device: &l.pooled}, *d.list
			l.pooled.First, l.pooled.CountAt, l.pooled.Number, l.pooled.Original = d.list.First+shift, d.list.CountAt+shift, int32(i), d.list
		}
	}
}

// Show returns the print's frame for one of the shots, counted from 0.
func (f *Film) Show(p *Print, number int, place *vec.Mat4) *frame.Frame {
	s, out := &f.shots[number], &p.frame
	out.Time, out.LoopTime, out.Transform, out.Draws = s.time, s.loopTime, *place, out.Draws[:0]
	for i, count := range s.counts {
		if count == 0 {
			continue
		}
		if out.Draws = append(out.Draws, f.draws[i].Draw); f.draws[i].list != nil {
			list := &p.lists[i].Instances
			list.Version, list.Count = p.version+uint64(number*len(f.draws)+i), count
			out.Draws[len(out.Draws)-1].Instances = list
		}
	}
	if f.lit&(expr.Origin|expr.Seed) == 0 {
		out.Lights = append(out.Lights[:0], s.lights...)
		return out
	}
	clock := s.clock
	clock.Origin, clock.Seed, out.Lights = place.Axis(3), p.seed, out.Lights[:0]
	for _, l := range f.composer.replay.lamps {
		out.Lights = append(out.Lights, l.at(clock)...)
	}
	return out
}
