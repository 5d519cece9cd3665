package rules

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/expr"
)

const (
	parentPrefix = "#parent."
	birthName    = "#birth"
)

// ParentName returns the attribute of the parent that a leaf of Plan.Lifetime reads, if it reads one.
func ParentName(leaf string) (string, bool) { return strings.CutPrefix(leaf, parentPrefix) }

// birth returns the attributes of a new particle, at the moment of its birth, and its Lead.
func (l *lowering) birth() (s *scope, lead *expr.Expr) {
	e := l.program.Emitter
	s = newScope(l.builder)
	for name, t := range l.Parent {
		if !computed[name] && name != "lifetime" && !strings.HasPrefix(name, "#") {
			s.values[name] = input(parentPrefix+name, t)
		}
	}

	// @parent is the parent's id, unless it has an attribute of that name. It is kept only if it is set.
	offersParent := e.From != nil && s.values["parent"] == nil
	if offersParent {
		s.values["parent"] = input(parentPrefix+"id", expr.Int)
	}

	nth := input(birthName, expr.Int)
	index := s.Add(row("#first"), nth)
	if e.From != nil {
		index = s.Call("%", nth, row("#total"))
	}
	switch {
	case e.From != nil && e.Scheduled():
		round := s.Call("floor", s.Div(index, uniform(float64(max(e.PerEvent, 1)))))
		lead = s.Sub(row("#runLead"), s.Mul(round, row("#spacing")))
	case l.Parent[Since] != expr.Unknown:
		lead = input(parentPrefix+Since, expr.Float)
	case l.Parent[Cue] != expr.Unknown:
		lead = s.Sub(row("#runLead"), s.Mul(s.Sub(input(parentPrefix+Cue, expr.Float), row("#runCue")), uniform(l.Rate)))
	default:
		lead = s.Sub(row("#runLead"), s.Mul(nth, row("#spacing")))
	}
	lead = s.saturate(lead)
	l.lead = lead

	ago := s.Div(lead, uniform(l.Rate))
	s.clock["time"] = s.Sub(clock("time"), ago)
	s.clock["loopTime"] = s.Sub(row(LoopTimeName), ago)
	s.clock["loopIndex"] = row("#loopIndex")
	s.clock["origin"] = s.Add(clock("origin"), s.Mul(s.Sub(row("#wasAt"), clock("origin")), lead))
	s.values["id"], s.values["index"], s.values["count"] = input(ID, expr.Int), index, row("#total")

	// The lifetime is worked out as late as it can be, so that it may read the attributes that do not read it.
	s.needLifetime = func() {
		if s.values["lifetime"] == nil {
			s.assign(Assignment{Name: "lifetime", At: e.Locate("lifetime")}, l.lifetime(s), expr.Float)
		}
	}

	// Like @parent, @launch is kept only if it is set.
	frame, offersLaunch := l.launch(s), s.values["launch"] == nil
	if offersLaunch {
		s.values["launch"] = frame
	}

	for _, a := range e.Set {
		s.assign(a, s.resolve(a.Value), l.widened[a.Name])
	}
	s.needLifetime()
	for name, t := range l.widened {
		if value := s.values[name]; value != nil {
			s.values[name] = s.Convert(value, t)
		}
	}
	if v := s.values["v"]; v != nil {
		s.values["v"] = l.scaled(s, v, e.Lanes.Speed)
	}
	if e.World {
		l.enterWorld(s, lead)
	}
	for name, offered := range map[string]bool{"parent": offersParent, "launch": offersLaunch} {
		if offered && !slices.ContainsFunc(e.Set, func(a Assignment) bool { return a.Name == name }) {
			delete(s.values, name)
		}
	}
	for name := range computed {
		delete(s.values, name)
	}
	return s, lead
}

// cheapAndSteady reports whether e is a function of the id alone, of at most so many operations. Such an attribute is
// computed again whenever it is read. A uniform rules that out, as changing it must not change live particles,
// except for a random function's seed.
func cheapAndSteady(e *expr.Expr, operations int) bool {
	steady := true
	var visit func(part *expr.Expr) bool
	visit = func(part *expr.Expr) bool {
		switch part.Kind {
		case expr.KindLiteral:
		case expr.KindAttribute:
			steady = steady && part.Name == ID
		case expr.KindOperation:
			if operations--; part.Name == "rand" {
				for _, arg := range part.Args[:len(part.Args)-1] {
					walk(arg, visit)
				}
				return false
			}
		default:
			steady = false
		}
		return steady && operations >= 0
	}
	walk(e, visit)
	return steady && operations >= 0
}
