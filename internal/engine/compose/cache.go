package compose

import (
	"context"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/operator"
)

// A frameCache records how the last frame was made. While no node needs checking, the next frame is made from it alone, without
// a walk through the graph.
type frameCache struct {
	edition    uint64 // the instance's Edition for which it is valid, or 0
	incomplete bool   // the frame has a part that the cache cannot describe
	draws      []cachedDraw
	volumes    []frame.Volume
	lightSets  []*lightSet
}

type cachedDraw struct {
	frame.Draw
	stream      operator.Stream // of its instances, or nil
	lists, list int
	first       bool // of that stream's draws
}

func (r *frameCache) reset() {
	clear(r.draws)
	clear(r.lightSets)
	clear(r.volumes)
	*r = frameCache{draws: r.draws[:0], volumes: r.volumes[:0], lightSets: r.lightSets[:0]}
}

// cachedFrame returns false after an error. The caller then evaluates the graph, which finds the error again and locates it.
func (c *Composer) cachedFrame(ctx context.Context) bool {
	c.frame.Draws, c.frame.Lights = c.frame.Draws[:0], c.frame.Lights[:0]
	c.frame.Volumes = append(c.frame.Volumes[:0], c.cache.volumes...)
	var lists []*frame.Instances
	for i := range c.cache.draws {
		d := &c.cache.draws[i]
		if d.stream != nil {
			if d.first {
				var err error
				if lists, err = d.stream.Instances(ctx, d.lists); err != nil {
					return false
				}
			}
			d.Instances = lists[d.list]
		}
		c.show(d.Draw)
	}
	for _, l := range c.cache.lightSets {
		c.frame.Lights = append(c.frame.Lights, l.at(c.in.Moment.Clock())...)
	}
	return true
}
