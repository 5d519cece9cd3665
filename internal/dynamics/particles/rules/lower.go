package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// A lowering is the work of turning one Program into a Plan.
type lowering struct {
	Options
	program *Program
	builder *expr.Builder
	plan    *Plan
	lead    *expr.Expr // the part of the step that a new particle has lived

	userDraws map[string][]*expr.Expr // see randomCalls

	widened map[string]expr.Type // attributes that an update gives a wider type than their birth did
	stale   bool                 // widened has grown since the births were lowered
}

// Lower compiles a program. The plan's kernels carry the program's uniforms, and their code does not depend on them.
func Lower(p *Program, options Options) (*Plan, error) {
	l := &lowering{Options: options, userDraws: randomCalls(p), widened: map[string]expr.Type{}}
	for l.stale = true; l.stale; {
		l.stale, l.plan, l.builder = false, &Plan{HitColumn: -1, ImplicitID: options.ImplicitID}, &expr.Builder{At: p.Emitter.Locate("")}
		l.lower(p)
	}
	return l.plan, l.builder.Err
}

func (l *lowering) lower(whole *Program) {
	l.program = whole
	born, lead := l.birth()
	born.values["P"] = born.get("P")

	// A trial step, with every attribute stored, checks the stages and shows which attributes they write.
	trial := l.stored(born.values, nil)
	before := maps.Clone(trial.values)
	l.move(trial, false)
	if l.stale || l.builder.Err != nil {
		return
	}
	var shown []Assignment
	l.program, shown = splitShown(whole)

	recomputed := map[string]*expr.Expr{}
	for name, value := range trial.values {
		switch unchanged := value == before[name]; {
		case computed[name] && name != "contact":
		case slices.ContainsFunc(shown, func(a Assignment) bool { return a.Name == name }):
			delete(born.values, name)
		case unchanged && name != "P" && cheapAndSteady(born.values[name], l.Recompute):
			recomputed[name] = born.values[name]
			delete(born.values, name)
		case born.values[name] == nil:
			born.values[name] = absent(name, value.Type)
		}
	}
	if trial.values["lifetime"] == before["lifetime"] {
		if l.plan.Lifetime = born.values["lifetime"]; l.plan.Lifetime == nil {
			l.plan.Lifetime = recomputed["lifetime"]
		}
	}
	if born.values[hitStep] != nil {
		born.values[hitStep] = born.Sub(row(StepName), born.Int(1))
	}

	state := l.stored(born.values, recomputed)
	born.values[Born] = row(StepName)
	if !l.ImplicitID {
		born.values[ID] = input(ID, expr.Int)
	}
	l.plan.Columns = []Column{LeadColumn: {Name: Lead, Type: expr.Float}}
	for _, name := range slices.Sorted(maps.Keys(born.values)) {
		if name == hitStep {
			l.plan.HitColumn = len(l.plan.Columns)
		}
		l.plan.Columns = append(l.plan.Columns, Column{name, born.values[name].Type, strings.HasPrefix(name, "#hit")})
	}
	born.values[Lead] = lead

	l.compile(Birth, born.values)
	l.compile(Age, map[string]*expr.Expr{Lead: l.age(state)})
	l.compile(Move, l.changes(state, false))
	l.compile(MoveNew, l.changes(state, true))
	l.selections(state, shown, trial)
}

// stored returns the scope of a living particle whose columns have the names and types in columns.
func (l *lowering) stored(columns, recomputed map[string]*expr.Expr) *scope {
	s := newScope(l.builder)
	for name, value := range columns {
		s.values[name] = input(name, value.Type)
	}
	maps.Copy(s.values, recomputed)
	s.values["id"], s.values["index"] = input(ID, expr.Int), input(ID, expr.Int)
	l.setAge(s, input(Lead, expr.Float))
	return s
}

func (s *scope) steps(lead *expr.Expr) *expr.Expr {
	return s.Add(s.Sub(row(StepName), input(Born, expr.Int)), lead)
}

func (l *lowering) setAge(s *scope, lead *expr.Expr) {
	s.values["age"] = s.Div(s.steps(lead), uniform(l.Rate))
	s.values["life"] = s.life(s.get("age"), s.get("lifetime"))
}

// dueSteps returns the age, in steps, at which a particle dies. It allows two roundings of the lifetime, and the slack.
func (l *lowering) dueSteps(s *scope) *expr.Expr {
	return s.Sub(s.Mul(s.get("lifetime"), uniform(l.Rate*(1-2e-7))), s.Float(operator.Slack))
}

// age returns the Lead after ageing. A lifetime that is not a number has run out.
func (l *lowering) age(s *scope) *expr.Expr {
	lead := input(Lead, expr.Float)
	lives := s.less(s.steps(lead), l.dueSteps(s))
	return s.If(s.less(lead, s.Float(0)), s.Float(Gone), s.If(lives, lead, s.Sub(s.Float(-1), lead)))
}

// changes returns the columns that moving writes.
func (l *lowering) changes(state *scope, newborn bool) map[string]*expr.Expr {
	s := state.clone()
	killed := l.move(s, newborn)
	maps.DeleteFunc(s.values, func(name string, value *expr.Expr) bool { return value == state.values[name] })
	if killed != nil {
		lead := input(Lead, expr.Float)
		s.values[Lead] = s.If(s.and(killed, s.atLeast(lead, s.Float(0))), s.Sub(s.Float(-1), lead), lead)
		l.plan.Kills = true
	}
	return s.values
}

func (l *lowering) compile(which int, values map[string]*expr.Expr) {
	var (
		k       Kernel
		outputs []*expr.Expr
		err     error
	)
	types := map[string]expr.Type{ID: expr.Int, birthName: expr.Int}
	for i, column := range l.plan.Columns {
		types[column.Name] = column.Type
		if value := values[column.Name]; value != nil {
			k.Writes, outputs = append(k.Writes, i), append(outputs, value)
		}
	}
	for name, field := range rowFields {
		types[name] = field.Type
	}
	for name, t := range l.Parent {
		types[parentPrefix+name] = t
	}
	if l.builder.Err != nil {
		return
	}
	if k.Kernel, err = expr.Compile(types, outputs...); err != nil {
		l.builder.Err = err
		return
	}
	for _, in := range k.Inputs {
		read := Input{Type: in.Type}
		if field, ok := rowFields[in.Name]; ok {
			read.Origin, read.Index = FromRow, field.word
		} else if name, ok := ParentName(in.Name); ok {
			read.Origin, read.Index = FromParent, len(l.plan.Inherited)
			l.plan.Inherited = append(l.plan.Inherited, name)
		} else if in.Name == birthName {
			read.Origin = FromBirth
		} else if in.Name == ID && (which == Birth || l.ImplicitID) {
			read.Origin = FromID
		} else {
			read.Index = slices.IndexFunc(l.plan.Columns, func(c Column) bool { return c.Name == in.Name })
		}
		k.Reads = append(k.Reads, read)
	}
	l.plan.Kernels[which] = k
}
