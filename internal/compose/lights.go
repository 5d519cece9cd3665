package compose

import (
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/program"
	"github.com/procgen/procgen/vec"
)

// lamps are an output's lights. Their fields keep the clock, so that a flicker runs no node and allocates nothing.
type lamps struct {
	from      *node.Arg
	positions []vec.Vec3
	machine   *expr.Machine
	in, out   []expr.View
	columns   [3]geometry.Column // colour, intensity and range

	reads  expr.ClockSet
	clock  expr.Clock // of lights
	lights []frame.Light
}

func (c *Composer) addLights(o *output, spec *program.Output, args *node.Arg) (err error) {
	clock := c.in.Moment.Clock()
	if o.lamps == nil || o.lamps.from != args {
		if o.lamps, err = newLamps(spec, args); err != nil {
			return err
		}
		o.lamps.shine(o.task.Node.Name, clock)
	} else if clock.Differences(o.lamps.clock)&o.lamps.reads != 0 {
		o.lamps.shine(o.task.Node.Name, clock)
	}
	c.frame.Lights = append(c.frame.Lights, o.lamps.lights...)
	return nil
}

func newLamps(spec *program.Output, args *node.Arg) (*lamps, error) {
	var fields []*expr.Expr
	for _, f := range []expr.Field{spec.Color, spec.Intensity, spec.Range} {
		e, _ := expr.Held(f) // a port's field holds no error
		fields = append(fields, e)
	}
	points := *spec.Light
	kernel, inputs, err := expr.CompileFor(points, fields...)
	if err != nil {
		return nil, err
	}
	l := &lamps{from: args, positions: points.Positions(), machine: expr.NewMachine(kernel), in: inputs, reads: kernel.ClockReads()}
	for i, t := range kernel.Outputs {
		l.columns[i] = geometry.Column{Type: geometry.Type(t), Floats: make([]float32, t.Width()*points.Count)}
		l.out = append(l.out, expr.Interleaved(l.columns[i]))
	}
	return l, nil
}

func (l *lamps) shine(name string, clock expr.Clock) {
	l.clock, l.lights = clock, l.lights[:0]
	l.machine.Set(clock, len(l.positions))
	l.machine.Run(0, len(l.positions), l.in, l.out)
	for i, p := range l.positions {
		if color := vec.Vec3(l.columns[0].Floats[4*i:]).Scale(l.columns[1].Floats[i]); color != (vec.Vec3{}) {
			l.lights = append(l.lights, frame.Light{Output: name, Position: p, Color: color, Range: max(l.columns[2].Floats[i], 0)})
		}
	}
}
