// Command plugin is procgen's whole command line, with one more node.
package main

import (
	"github.com/procgen/procgen/cli"
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/vec"
)

type twistIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"What to twist."`
	Rate     field.Float       `port:"rate" default:"1" slider:"-3..3" doc:"Radians about Y for each metre of height."`
}

type twistOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"The result."`
}

var twist = graph.Define("example.twist", "Turns points about Y, further the higher they are.",
	func(c *graph.Context, in twistIn) (twistOut, error) {
		up := field.Const(vec.Vec3{0, 1, 0})
		turn := field.Call("quatAxisAngle", up, field.Mul(in.Rate, field.Call("dot", field.P, up)))
		twisted, err := c.Set(in.Geometry, "P", field.Call("quatRotate", turn, field.P))
		return twistOut{twisted}, err
	})

func main() { cli.Main(twist) }
