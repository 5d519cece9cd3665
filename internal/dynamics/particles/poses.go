package particles

import (
	"errors"
	"slices"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/operator"
)

// A mesh collider, or an emitter's shape, moves during a step from the pose that the step before had to the one that the latest Update gave.

// errMeshMoves keeps a generator out of a group, whose rows share one pose.
var errMeshMoves = errors.New("a mesh collider or a shape has moved")

// movesTo returns, for each of some poses, the one that it would move from in the next step, or nil.
func (s *System) movesTo(poses []*rules.Pose) (before []*rules.Pose, moves bool) {
	before = make([]*rules.Pose, len(poses))
	for i, pose := range poses {
		if len(s.stepped) == len(poses) && pose.MovesFrom(s.stepped[i]) {
			before[i], moves = s.stepped[i], true
		}
	}
	return before, moves
}

// stepMeshes returns rules.Row's MeshesMove for a step.
func (s *System) stepMeshes(m *operator.Moment) (move int32) {
	if m.Step != m.First && !slices.Equal(s.stepped, s.poses) {
		move = 1
	}
	s.stepped = s.poses
	return move
}
