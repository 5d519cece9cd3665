package rules

import (
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
)

// The streams of an emitter's own random numbers. A stream is the k of rand(k).
const (
	drawLifetime = iota
	drawShapeX
	drawShapeY
	drawShapeZ
	drawPiece
	drawAlias
	drawSpread
	drawTumble
)

// spareSeed converts the emitter's seed into the one that it uses for a stream which the graph also reads.
const spareSeed = 0x5bd1e995

// draw returns one of the emitter's own random values. It is unrelated to every random value that the program's
// expressions read: if one of them may have the same function, stream and seed, the emitter draws with another seed.
func (l *lowering) draw(s *scope, function string, stream int32, args ...*expr.Expr) *expr.Expr {
	own := l.program.Emitter.Seed
	seed, compared := own, map[digest.Key]bool{}
	for _, call := range l.userDraws[function] {
		k, theirs := call.Args[0], call.Args[len(call.Args)-1]
		if k.Kind == expr.KindLiteral && k.Value.I != stream || compared[theirs.Key] {
			continue
		}
		// In a pool the seeds are not known yet, so the comparison is part of the expression.
		seed, compared[theirs.Key] = s.If(s.Call("==", theirs, own), s.Call("^", own, s.Int(spareSeed)), seed), true
	}
	return s.Call(function, slices.Concat([]*expr.Expr{s.Int(stream)}, args, []*expr.Expr{input(ID, expr.Int), seed})...)
}

func (l *lowering) rand(s *scope, stream int32) *expr.Expr { return l.draw(s, "rand", stream) }

// randomCalls returns the calls of random functions in a program's expressions, by the function's name.
func randomCalls(p *Program) map[string][]*expr.Expr {
	e, n := p.Emitter, &p.Emitter.Launch
	fields := append(Update{Set: e.Set}.fields(), e.Lifetime, e.InheritVelocity,
		n.Direction, n.Spread, n.Speed, n.Velocity, n.Size, n.Color, n.Rotation, n.Spin, n.SpinAxis)
	if r := n.Region; r != nil {
		fields = append(fields, r.Center, r.Rotate, r.Size, r.Radius, r.Angle, r.Arc, r.InheritVelocity)
	}
	for _, stage := range p.Stages {
		fields = append(fields, stage.fields()...)
	}
	calls, seen := map[string][]*expr.Expr{}, map[*expr.Expr]bool{nil: true}
	for len(fields) > 0 {
		part := fields[len(fields)-1]
		if fields = fields[:len(fields)-1]; seen[part] || part.Kind != expr.KindOperation {
			continue
		}
		seen[part], fields = true, append(fields, part.Args...)
		if expr.IsRandom(part) {
			calls[part.Name] = append(calls[part.Name], part)
		}
	}
	return calls
}
