package rules

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/weakmap"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// A Pose is the triangles of a mesh collider, or an emitter's shape, at one moment. All the generators that are given one geometry share its Pose, and so
// its search tree. It is safe for concurrent use.
type Pose struct {
	source    geometry.Geometry // keeps the addresses in its identity from being reused
	positions []vec.Vec3
	triangles []uint32
	number    uint64
	points    *expr.Expr // of a shape, with their attributes

	mu            sync.Mutex
	still, moving *expr.Expr // its trees, which are made on first need
	movedFrom     uint64     // the number of the pose at which moving starts
}

// An identity is the addresses and lengths of a geometry's slices, which are never written.
type identity [6]uintptr

var (
	poses     weakmap.Map[identity, Pose]
	posesMu   sync.Mutex
	poseCount atomic.Uint64
)

// PoseOf returns the pose of a geometry, with its instances realised. ctx is that of the collider's node.
func PoseOf(ctx context.Context, g geometry.Geometry) (*Pose, error) {
	run, key := operator.From(ctx), identity{
		uintptr(unsafe.Pointer(unsafe.SliceData(g.Attributes))), uintptr(len(g.Attributes)),
		uintptr(unsafe.Pointer(unsafe.SliceData(g.Triangles))), uintptr(len(g.Triangles)),
		uintptr(unsafe.Pointer(unsafe.SliceData(g.Prototypes))), uintptr(len(g.Prototypes))}
	posesMu.Lock()
	defer posesMu.Unlock()
	pose := poses.Get(key)
	if pose == nil {
		mesh, err := g, error(nil)
		if len(g.Prototypes) > 0 {
			if mesh, err = instances.Realize(run, g); err != nil {
				return nil, err
			}
		}
		if len(mesh.Triangles)/3 > spatial.MaxColliderTriangles {
			return nil, fmt.Errorf("the collider is over the limit of %d triangles", spatial.MaxColliderTriangles)
		}
		pose = &Pose{source: g, positions: mesh.Positions(), triangles: mesh.Triangles, number: poseCount.Add(1)}
		poses.Put(key, pose)
	}
	return pose, run.Reserve(spatial.ColliderBytes * float64(len(pose.triangles)/3))
}

// Empty reports that the pose has no triangles.
func (p *Pose) Empty() bool { return len(p.triangles) == 0 }

// MovesFrom reports whether p is an earlier pose with its points elsewhere. It accepts nil.
func (p *Pose) MovesFrom(before *Pose) bool {
	return before != nil && before != p && len(p.positions) == len(before.positions) &&
		!slices.Equal(p.positions, before.positions) && slices.Equal(p.triangles, before.triangles)
}

// tree returns the leaf of the triangles' move from an earlier pose, or of p alone if that is nil.
func (p *Pose) tree(before *Pose) *expr.Expr {
	var like *spatial.Collider
	if before != nil {
		like = before.anyTree()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	key := digest.Builder{}.Text("pose").Uint(p.number)
	if before == nil {
		if p.still == nil {
			p.still = expr.ColliderOf(spatial.NewCollider(nil, p.positions, p.triangles, nil), key.Sum())
		}
		return p.still
	}
	if p.movedFrom != before.number {
		p.moving = expr.ColliderOf(spatial.NewCollider(before.positions, p.positions, p.triangles, like), key.Uint(before.number).Sum())
		p.movedFrom = before.number
	}
	return p.moving
}

func (p *Pose) anyTree() *spatial.Collider {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, tree := range []*expr.Expr{p.moving, p.still} {
		if tree != nil {
			return tree.Object.(*spatial.Collider)
		}
	}
	return nil
}

// Poses returns those of the program's mesh colliders, in order, and then that of its emitter's shape.
func (p *Program) Poses() (all []*Pose) {
	for _, stage := range p.Stages {
		if c, ok := stage.(Collider); ok && c.Pose != nil {
			all = append(all, c.Pose)
		}
	}
	if region := p.Emitter.Launch.Region; region != nil && region.Pose != nil {
		all = append(all, region.Pose)
	}
	return all
}

// A mesh is triangles with no inside, which stop particles from both sides.
type mesh struct {
	*scope
	tree, center, radius *expr.Expr
}

// meet sweeps a particle of velocity v for the seconds that are left of the step.
func (s mesh) meet(p, v, left *expr.Expr) (fraction, normal *expr.Expr, at touch) {
	p, d := s.Sub(p, s.center), s.Mul(v, left)
	part := s.If(row("#meshesMove"), s.Div(left, clock("dt")), s.Float(0))
	hit := s.Collide(expr.Sweep, s.tree, p, d, s.radius, part, s.Vec(0, 0))
	contact := s.Collide(expr.Contact, s.tree, p, d, s.radius, part, hit)
	motion := s.Div(s.Collide(expr.Motion, s.tree, p, d, s.radius, part, hit), s.Call("max", left, s.Float(tiny)))
	return s.Call(".x", hit), s.Call(".xyz", contact), touch{s.Call(".xyz", motion), s.Call(".w", motion), s.Call(".w", contact)}
}

// eject moves a particle out of the nearest face. It crosses no other, and stops halfway between two that leave too little room.
func (s mesh) eject(p *expr.Expr) *expr.Expr {
	zero, none, noHit := s.Float(0), s.Vec(0, 0, 0), s.Vec(0, 0)
	from, radius := s.Sub(p, s.center), s.Call("max", s.radius, zero)
	overlap := s.Collide(expr.Overlap, s.tree, from, none, radius, zero, noHit)
	normal, depth := s.Call(".xyz", overlap), s.Call(".w", overlap)
	free := s.Call(".x", s.Collide(expr.Sweep, s.tree, from, s.Mul(normal, depth), zero, zero, noHit))
	push := s.Mul(depth, s.Call("min", free, s.Float(1)))
	after := s.Collide(expr.Overlap, s.tree, s.Add(from, s.Mul(normal, push)), none, s.If(s.less(zero, push), radius, s.Float(-1)), zero, noHit)
	gain := s.Call("min", s.Sub(depth, s.Call(".w", after)), push)
	return s.Add(p, s.Mul(normal, s.Mul(s.Call("max", s.Add(push, gain), zero), s.Float(0.5))))
}
