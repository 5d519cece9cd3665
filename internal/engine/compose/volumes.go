package compose

import (
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/program"
)

// addVolume adds a volume to the frame. A live one follows its simulation by itself, so the cache can keep it.
func (c *Composer) addVolume(o *output, spec *program.Output, v geometry.Volume) {
	if v.Count() > 0 {
		drawn := frame.Volume{Output: o.task.Node.Name, Volume: v, VolumeLook: spec.VolumeLook}
		c.frame.Volumes, c.cache.volumes = append(c.frame.Volumes, drawn), append(c.cache.volumes, drawn)
	}
}
