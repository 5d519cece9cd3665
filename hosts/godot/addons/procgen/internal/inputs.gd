@tool
extends RefCounted
## Converts between a graph's inputs and Godot's values. Godot's colours are sRGB-encoded, and procgen's are linear.

const Library := preload("library.gd")

const TYPES: Dictionary[String, int] = {
	"float": TYPE_FLOAT, "int": TYPE_INT, "bool": TYPE_BOOL, "vec2": TYPE_VECTOR2, "vec3": TYPE_VECTOR3, "vec4": TYPE_VECTOR4,
	"color": TYPE_COLOR, "text": TYPE_STRING, "geometry": TYPE_NODE_PATH,
}


## Describes an input to the inspector.
static func property(name: String, input: Dictionary) -> Dictionary:
	var out := {"name": name, "type": TYPES[input.type], "usage": PROPERTY_USAGE_DEFAULT}
	if input.type == "geometry":
		out.merge({"hint": PROPERTY_HINT_NODE_PATH_VALID_TYPES, "hint_string": "Node3D"})
	elif input.type in ["float", "int"] and (is_finite(input.min) or is_finite(input.max)):
		var low: float = input.min if is_finite(input.min) else input.max - 100.0
		var high: float = input.max if is_finite(input.max) else low + 100.0
		var hint := "%s,%s,%s" % [low, high, 1.0 if input.type == "int" else 0.001]
		hint += ("" if is_finite(input.min) else ",or_less") + ("" if is_finite(input.max) else ",or_greater")
		out.merge({"hint": PROPERTY_HINT_RANGE, "hint_string": hint})
	return out


static func default(input: Dictionary) -> Variant:
	var x: PackedFloat64Array = input.numbers.to_float64_array()
	match input.type:
		"float", "int", "bool":
			return type_convert(x[0], TYPES[input.type])
		"vec2", "vec3", "vec4":
			return type_convert(Vector4(x[0], x[1], x[2], x[3]), TYPES[input.type])
		"color":
			return Color(x[0], x[1], x[2], x[3]).linear_to_srgb()
		"geometry":
			return NodePath()
	return input.text


## Sets a generator's input that is not geometry, and returns whether the library took the value. Null restores the default.
static func send(generator: int, name: String, value: Variant) -> bool:
	var numbers := PackedFloat64Array()
	if value == null:
		return Library.check(ProcGenLibrary.generator_unset(generator, name))
	if value is String or value is StringName:
		return Library.check(ProcGenLibrary.generator_set_text(generator, name, String(value)))
	match typeof(value):
		TYPE_BOOL, TYPE_INT, TYPE_FLOAT:
			numbers = [float(value)]
		TYPE_VECTOR2, TYPE_VECTOR2I:
			numbers = [value.x, value.y]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			numbers = [value.x, value.y, value.z]
		TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION:
			numbers = [value.x, value.y, value.z, value.w]
		TYPE_COLOR:
			var color: Color = value.srgb_to_linear()
			numbers = [color.r, color.g, color.b, color.a]
		_:
			push_error("procgen: the input \"%s\" cannot take a value of the type %s" % [name, type_string(typeof(value))])
			return false
	return Library.check(ProcGenLibrary.generator_set(generator, name, numbers.to_byte_array()))


## Godot's front faces are clockwise, and procgen's are counter-clockwise.
static func reverse_winding(triangles: PackedInt32Array) -> void:
	for i in range(0, triangles.size() - 2, 3):
		var corner := triangles[i]
		triangles[i] = triangles[i + 2]
		triangles[i + 2] = corner


## Returns one Dictionary for each occurrence of an event, with its attributes. "position" is P in the world.
static func occurrences(event: Dictionary) -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	for i: int in event.count:
		all.append({})
	for name: String in event.attributes:
		var attribute: Dictionary = event.attributes[name]
		var x: Variant = attribute.data.to_int32_array() if attribute.ints else attribute.data.to_float32_array()
		for i in all.size():
			var at: int = i * attribute.width
			match attribute.width:
				1:
					all[i][name] = x[at]
				2:
					all[i][name] = Vector2(x[at], x[at + 1])
				3:
					all[i][name] = Vector3(x[at], x[at + 1], x[at + 2])
				4:
					all[i][name] = Vector4(x[at], x[at + 1], x[at + 2], x[at + 3])
	for point in all:
		point["position"] = Transform3D(event.transform) * point.get("P", Vector3.ZERO)
	return all
