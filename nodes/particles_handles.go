package nodes

import "github.com/procgen/procgen/graph"

// emitterHandles returns a handle for each kind of shape in each plane. A sub-emitter has none, since its shape is at each parent.
func emitterHandles() (all []graph.Handle) {
	for _, shape := range []struct{ kinds, outline, size, radius string }{
		{"point mesh curve", "", "", ""},
		{"line", "line", "shape.size", ""},
		{"rectangle rectangleEdge", "rectangle", "shape.size", ""},
		{"box", "box", "shape.size", ""},
		{"disc ring cone", "circle", "", "shape.radius"},
		{"sphere shell", "sphere", "", "shape.radius"},
	} {
		for _, plane := range []string{"xz", "xy"} {
			all = append(all, graph.Handle{Shape: shape.outline, XY: plane == "xy", Guide: true, When: when{"shape.kind": shape.kinds, "plane": plane, "from": ""},
				Position: "shape.center", Rotation: "shape.rotate", Direction: "direction", Size: shape.size, Radius: shape.radius})
		}
	}
	return all
}

var colliderHandles = []graph.Handle{
	{Shape: "plane", Guide: true, When: when{"shape": "plane"}, Position: "center", Direction: "normal"},
	{Shape: "box", Guide: true, When: when{"shape": "box"}, Position: "center", Size: "size"},
	{Shape: "sphere", Guide: true, When: when{"shape": "sphere"}, Position: "center", Size: "size"},
	{Shape: "plane", Guide: true, When: when{"shape": "heightField"}, Position: "center"},
	{Guide: true, When: when{"shape": "mesh"}, Position: "center", Geometry: "geometry"},
}
