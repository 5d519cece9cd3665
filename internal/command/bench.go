package command

import (
	"encoding/json"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/bench"
)

type benchCommand struct {
	Workloads []string        `arg:"" optional:"" name:"workload" help:"Those to run; all if none is named."`
	Count     count           `placeholder:"N" help:"The number of elements, in place of each workload's own."`
	Runs      count           `default:"5" help:"How often to repeat each, for at most ten seconds."`
	Backend   procgen.Backend `enum:"auto,cpu,gpu," default:"" placeholder:"auto|cpu|gpu" help:"In place of each workload's own."`
	JSON      bool            `help:"Print a line of JSON for each."`
	List      bool            `help:"List the workloads."`
}

func (c *benchCommand) Run(s *session) error {
	known, names := bench.Workloads(), c.Workloads
	for _, name := range names {
		if !slices.Contains(known, name) {
			return usageError{diag.Span{}.Errorf("there is no workload %q", name).Suggest(name, known).Notef("there are %s", diag.Enumerate(known))}
		}
	}
	if len(names) == 0 {
		names = known
	}
	if c.List {
		return listWorkloads(s, names)
	}
	const row = "%-16s %10v %10v %10v %9v  %s\n"
	for i, name := range names {
		r, err := bench.Run(s, name, bench.Options{Count: int64(c.Count), Runs: int(c.Runs), Backend: c.Backend})
		if err != nil {
			return err
		}
		if c.JSON {
			if err := json.NewEncoder(s.out).Encode(r); err != nil {
				return err
			}
			continue
		}
		if i == 0 {
			fmt.Fprintf(s.out, row, "workload", "count", "least ms", "median ms", "peak MiB", "adapter")
		}
		fmt.Fprintf(s.out, row, r.Workload, r.Count, r.Least, r.Median, r.PeakBytes>>20, r.Adapter)
	}
	return nil
}

func listWorkloads(s *session, names []string) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for _, name := range names {
		doc, err := bench.Doc(s, name)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", name, doc)
	}
	return table.Flush()
}
