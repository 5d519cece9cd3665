package rules

import (
	"context"
	"errors"
	"fmt"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// ProgramOf returns the program on a port, or nil if the port was left out.
func ProgramOf(p operator.Particles) *Program {
	program, _ := operator.ProgramOf(p).(*Program)
	return program
}

// Begin returns the program of an emitter with no stages, or what is wrong with the emitter.
func Begin(e *Emitter) (_ operator.Particles, err error) {
	if e.Rate, err = expr.WithoutElement(e.Rate); err == nil {
		err = e.Check()
	}
	return operator.ParticlesOf(&Program{Emitter: e}), err
}

// Extend returns the program on a port with one more stage.
func Extend(p operator.Particles, s Stage) (operator.Particles, error) {
	program := ProgramOf(p)
	if program == nil {
		return p, errors.New("there is no particle program to add to")
	}
	return operator.ParticlesOf(program.Then(s)), nil
}

// Field returns the expression on a port, which the evaluator has already checked, or nil if the port was left out.
func Field(f expr.Field) *expr.Expr { return expr.Of(f) }

// LaneOf returns ramps as a lane. Only a tint may hold colours.
func LaneOf(name string, ramps []field.Ramp) (lane Lane, _ error) {
	for _, ramp := range ramps {
		e := expr.Of(ramp)
		if t := e.Object.(*expr.Ramp).Type; t != expr.Float && (name != "tint" || t == expr.Vec2) {
			return nil, fmt.Errorf("the lane %q cannot be a ramp of %s", name, t)
		}
		lane = append(lane, e)
	}
	return lane, nil
}

// Cover gives a region of kind mesh or curve its geometry. ctx is that of the emitter's node.
func (r *Region) Cover(ctx context.Context, g geometry.Geometry) error {
	run := operator.From(ctx)
	if err := run.Reserve(PieceBytes * float64(max(len(g.Triangles)/3, g.Count))); err != nil {
		return err
	}
	pieces := PiecesOf(g, r.Kind == "curve")
	if pieces.Count == 0 {
		return run.Locate("shape").Errorf("the shape's geometry has no %s to spawn particles on", r.Kind)
	}
	r.Pieces = expr.Object(expr.Geometry, pieces, run.Key)
	if r.InheritVelocity != nil {
		r.Pose = shapePose(g, run.Key)
	}
	return nil
}
