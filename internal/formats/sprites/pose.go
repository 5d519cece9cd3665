// Package sprites does on the CPU what the sprite shaders do, so that a model file can hold sprites as plain quads.
// It follows shaderModules.sprite and shaderModules.sprite_shapes, and its tests compare it with the renderer.
package sprites

import (
	"cmp"
	"math"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// The values of the shader's property "facing", other than the camera's 0.
const (
	facingVelocity = iota + 1
	facingAxial
	facingVertical
	facingHorizontal
	facingFixed
)

var unitX, unitY = vec.Vec3{1, 0, 0}, vec.Vec3{0, 1, 0}

// Are reports whether a material, which may be nil, draws instances of a mesh as sprites.
func Are(mesh geometry.Geometry, m *material.Material) bool {
	if m == nil || mesh.Count != 4 {
		return false
	}
	_, ok := shading.LookValue(m, "roll_first")
	return ok
}

func property(m *material.Material, name string) material.Value {
	value, _ := shading.LookValue(m, name)
	return value
}

// Quad returns a sprite of size 1 about its pivot, with the whole of a texture upright on it.
func Quad(m *material.Material) geometry.Geometry {
	quad, pivot := meshes.Quad(vec.Vec2{1, 1}), property(m, "pivot").Floats
	var positions []vec.Vec3
	var uv []vec.Vec2
	for _, p := range quad.Positions() {
		positions, uv = append(positions, p.Sub(vec.Vec3{pivot[0] - 0.5, 0.5 - pivot[1]})), append(uv, vec.Vec2{0.5 + p[0], 0.5 - p[1]})
	}
	return quad.With("P", geometry.ColumnOf(positions)).With("uv", geometry.ColumnOf(uv))
}

// Pose returns the sprites' points with the orient and scale that put a Quad where a camera sees each sprite.
// A scale is zero either along every axis or along none, since renderers cannot invert a flat transform.
func Pose(points geometry.Geometry, m *material.Material, view frame.View) geometry.Geometry {
	axis := property(m, "up").Floats
	b := billboard{facing: property(m, "facing").Int, axis: unitOr(vec.Vec3(axis[:3]), unitY)}
	b.back = unitOr(view.Eye.Sub(view.Target), vec.Vec3{0, 0, 1})
	b.right = unitOr(unitY.Cross(b.back), unitX)
	b.up = b.back.Cross(b.right)
	rollFirst := property(m, "roll_first").Int == 1

	oldScale, _ := points.Lookup("scale")
	sizes, orients, motions, others := oldScale.Vec3s(), lane(points, "orient"), lane(points, "data0"), lane(points, "data1")
	rotations, scales := make([]vec.Vec4, points.Count), make([]vec.Vec3, points.Count)
	for i, p := range points.Positions() {
		toEye, size := b.back, sizes[i]
		if view.OrthoHeight == 0 {
			toEye = unitOr(view.Eye.Sub(p), b.back)
		}
		right, up := b.axes(toEye, vec.Quat(orients[i]), vec.Vec3(motions[i][:3]), 1+others[i][3], size)
		width, height, up := size[0], size[1]*up.Length(), unitOr(up, vec.Vec3{})
		sin, cos := math.Sincos(float64(motions[i][3]))
		s, c := float32(sin), float32(cos)
		x, y := right.Scale(c*width).Add(up.Scale(s*width)), up.Scale(c*height).Sub(right.Scale(s*height))
		if rollFirst { // This shears the quad, and a rectangle of the same area stands in for it.
			x, y = right.Scale(c*width).Add(up.Scale(s*height)), up.Scale(c*height).Sub(right.Scale(s*width))
		}
		rotations[i] = vec.Vec4{0, 0, 0, 1}
		if normal := x.Cross(y); normal.Length() > 0 {
			rotations[i] = vec.Vec4(table.Rotation(y.Unit().Cross(normal.Unit()), y.Unit(), normal.Unit()))
			scales[i] = vec.Vec3{normal.Length() / y.Length(), y.Length(), y.Length()}
		}
	}
	return points.With("orient", geometry.ColumnOf(rotations)).With("scale", geometry.ColumnOf(scales))
}

// A billboard holds what all the sprites of one material share.
type billboard struct {
	facing          int32
	axis            vec.Vec3 // of a vertical sprite, and the normal of a horizontal one
	right, up, back vec.Vec3 // of the camera
}

// axes returns the edges of a sprite of size 1. toEye is a unit vector.
func (b billboard) axes(toEye vec.Vec3, orient vec.Quat, velocity vec.Vec3, stretch float32, size vec.Vec3) (right, up vec.Vec3) {
	across := func(axis vec.Vec3) vec.Vec3 {
		return unitOr(axis.Cross(toEye), unitOr(b.right.Sub(axis.Scale(axis.Dot(b.right))), b.up))
	}
	switch b.facing {
	case facingVelocity: // A streak that flies toward the camera shortens to a round spot.
		axis := unitOr(velocity, unitOr(orient.Rotate(unitY), unitY))
		right = across(axis)
		up = toEye.Cross(right)
		lacking := max(min(abs(size[0])/max(abs(size[1]), 1e-9), abs(stretch))-abs(stretch)*axis.Dot(up), 0)
		return right, axis.Scale(stretch).Add(up.Scale(lacking * float32(cmp.Compare(stretch, 0))))
	case facingAxial:
		if axis := unitOr(velocity, vec.Vec3{}); axis.Cross(toEye).Length() > 1e-4 && velocity.Length() > 1e-5 {
			return across(axis), axis.Scale(stretch)
		}
	case facingVertical:
		return across(b.axis), b.axis
	case facingHorizontal:
		right = unitOr(unitX.Sub(b.axis.Scale(b.axis[0])), unitY.Scale(-1))
		return right, b.axis.Cross(right)
	case facingFixed:
		return unitOr(orient.Rotate(unitX), unitX), unitOr(orient.Rotate(unitY), unitY)
	}
	return b.right, b.up
}

func lane(points geometry.Geometry, name string) []vec.Vec4 {
	c, _ := points.Lookup(name)
	return c.Vec4s()
}

func unitOr(v, otherwise vec.Vec3) vec.Vec3 {
	if v.Length() > 1e-12 {
		return v.Unit()
	}
	return otherwise
}

func abs(x float32) float32 { return max(x, -x) }
