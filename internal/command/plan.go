package command

import (
	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/report"
)

type planCommand struct {
	graphArgs
	Timings bool `help:"Add each node's runs and time on the host, up to --time."`
	Dot     bool `help:"Print the plan for Graphviz."`
}

func (c *planCommand) Run(s *session) error {
	return c.play(s, c.Timings, func(engine *procgen.Engine, g *procgen.Generator) error {
		if err := c.reach(s, g); err != nil {
			return err
		}
		if _, err := g.Frame(s); err != nil {
			return err
		}
		if err := engine.Wait(); err != nil {
			return err
		}
		if c.Dot {
			return report.WriteDot(s.out, g.Explain(), c.Timings)
		}
		return report.WritePlan(s.out, g.Explain(), c.Timings)
	})
}
