package editor

import (
	"context"
	"reflect"
	"time"
)

// seekShowing is player.seek for a seek that may take long, as one of cloth, liquid or gas does. Meanwhile it tells the page how far it
// has come, and sends images if the camera moves or if visible is set.
func (v *preview) seekShowing(ctx context.Context, p *player, t float64, w previewRequest, visible bool) error {
	last, reported := time.Now(), false
	p.between = func() (err error) {
		if time.Since(last) < reportPeriod {
			return nil
		}
		v.page.send("progress", progress{p.Time(), t})
		if latest, room := v.page.peek(); room && latest.source == w.source && (visible || !reflect.DeepEqual(latest.viewport, w.viewport)) {
			w.viewport = latest.viewport
			err = v.sendImage(ctx, p, w, false)
		}
		last, reported = time.Now(), true
		return err
	}
	err := p.seek(ctx, t)
	if p.between = nil; reported {
		v.page.send("progress", progress{t, t})
	}
	return err
}
