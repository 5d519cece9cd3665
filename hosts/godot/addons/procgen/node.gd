@tool
@abstract
@icon("icon.svg")
class_name ProcGenNode
extends Node3D
## What [ProcGenGenerator] and [ProcGenPool] share: a graph, its inputs, and drawing.

## Emitted for each occurrence of one of the graph's event outputs. [param point] holds its attributes by name,
## and its [code]position[/code] in the world.
signal event(output: String, point: Dictionary)

const Draw := preload("internal/draw.gd")
const Geometry := preload("internal/geometry.gd")
const Inputs := preload("internal/inputs.gd")
const Library := preload("internal/library.gd")
const Lighting := preload("internal/lighting.gd")

const _INPUT_PREFIX := "inputs/"
const _UNBOUNDED := 2000.0 # metres
const _UNLIMITED_RANGE := 40.0 # metres, for a light of energy 1 whose range the graph leaves open
# Transparent draws sort against the scene by the node's position, and among themselves by these nudges, in metres.
const _LAYER_STEP := 0.02
const _CALL_STEP := 0.0002

## The graph to play.
@export var graph: ProcGenGraph:
	set(value):
		if graph:
			graph.changed.disconnect(_on_graph_changed)
		_release()
		graph = value
		if graph:
			graph.changed.connect(_on_graph_changed)
		_on_graph_changed()

## Multiplies the speed of time.
@export_range(0.0, 4.0, 0.01, "or_greater") var speed_scale := 1.0

## The names of geometry inputs that take a node's meshes in the world's coordinates, and not in the generator's.
## A mesh collider of world-space particles needs that. All the generators then share one copy of the meshes.
@export var world_inputs := PackedStringArray()

@export_group("Drawing")
## The names of outputs that are not drawn, such as an effect's own scenery.
@export var hidden_outputs := PackedStringArray()
## Whether the outputs that the graph marks as shadow casters cast shadows.
@export var cast_shadows := true
## The most lights of the graph's that are shown at once. The brightest are kept.
@export_range(0, 64, 1, "or_greater") var max_lights := 16
## The render layers that it is drawn in.
@export_flags_3d_render var layers := 1
## Godot draws the node only while this box, in the node's space, is in view. An empty box means that it is always drawn.
@export var visibility_aabb := AABB()

var _handle := 0 # of the generator or the pool
var _program := 0 # that the handle plays
var _values: Dictionary[String, Variant] = {}
var _geometries: Dictionary[String, Geometry] = {} # by input
var _failure := ""
var _draws: Dictionary[int, Draw] = {}
var _sent := {}
var _lights: Array[OmniLight3D] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_release()
	elif what == NOTIFICATION_READY:
		set_process_internal(true) # A script that extends the node keeps _process for itself.
	elif what == NOTIFICATION_INTERNAL_PROCESS and graph:
		graph._poll()
		if not _failure:
			_step(get_process_delta_time() * speed_scale)
		if is_inside_tree() and is_visible_in_tree():
			_draw()


func _get_property_list() -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	var inputs := graph._inputs() if graph else {}
	for input: String in inputs:
		if Inputs.TYPES.has(inputs[input].type):
			list.append(Inputs.property(_INPUT_PREFIX + input, inputs[input]))
			if not _values.has(input) or _values[input] is Node: # A scene keeps only the inputs that were set.
				list[-1].usage = PROPERTY_USAGE_EDITOR
	for input in _values: # It also keeps those that the graph lacks for now, such as while its file has a mistake.
		if not inputs.has(input):
			list.append({"name": _INPUT_PREFIX + input, "type": typeof(_values[input]), "usage": PROPERTY_USAGE_STORAGE})
	return list


func _get(property: StringName) -> Variant:
	return get_input(property.trim_prefix(_INPUT_PREFIX)) if property.begins_with(_INPUT_PREFIX) else null


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(_INPUT_PREFIX):
		return false
	var input := property.trim_prefix(_INPUT_PREFIX)
	if graph and graph._inputs().has(input):
		set_input(input, null if is_same(value, _property_get_revert(property)) else value)
	else:
		_values[input] = value
	return true


func _property_can_revert(property: StringName) -> bool:
	return property.begins_with(_INPUT_PREFIX)


func _property_get_revert(property: StringName) -> Variant:
	return _default(property.trim_prefix(_INPUT_PREFIX))


func _get_configuration_warnings() -> PackedStringArray:
	if graph == null or not graph.source:
		return ["Set Graph to a .procGraph file, or to a new ProcGenGraph with a built-in effect as its Source."]
	var problem := graph.get_error() if graph.get_error() else _failure
	return [problem] if problem else []


## Sets one of the graph's inputs. Null restores its default. A geometry input takes a [Mesh], a [Node3D] or the path of one.
## If the value is refused, this reports why and returns false.
func set_input(input: String, value: Variant) -> bool:
	if graph == null or not graph._inputs().has(input):
		push_error("procgen: the graph of %s has no input \"%s\"" % [name, input])
		return false
	_geometries.erase(input)
	if not _input_changed(input, value):
		return false
	if value == null:
		_values.erase(input)
	else:
		_values[input] = value
	_set_failure("")
	return true


## Returns the value of an input, or null if there is no such input.
func get_input(input: String) -> Variant:
	return _values[input] if _values.has(input) else _default(input)


## Frees the handle.
@abstract func _release() -> void


## Changes the handle over to the graph's new program.
@abstract func _reload() -> void


@abstract func _step(seconds: float) -> void


## Returns whether the value is accepted.
@abstract func _input_changed(input: String, value: Variant) -> bool


## Returns the position in the world by which its transparent draws are sorted.
@abstract func _center() -> Vector3


func _default(input: String) -> Variant:
	return Inputs.default(graph._inputs()[input]) if graph and graph._inputs().has(input) else null


func _on_graph_changed() -> void:
	var program := graph._program if graph else 0
	if program != _program or _handle == 0:
		_program = program
		_failure = ""
		for draw: Draw in _draws.values():
			draw.queue_free()
		_draws.clear()
		_sent.clear()
		_show_lights(PackedFloat32Array())
		_reload()
		notify_property_list_changed()
	update_configuration_warnings()


## Returns whether a call of the library succeeded. A failure stops the node until its graph or an input changes, so it is reported once.
func _survives(result: Variant) -> bool:
	if result == null:
		_set_failure(ProcGenLibrary.error())
		push_error("procgen: %s has stopped:\n%s" % [name, _failure])
	return result != null


func _set_failure(failure: String) -> void:
	if failure != _failure:
		_failure = failure
		update_configuration_warnings()


## Returns what an input's value stands for, which for a path is its node.
func _resolve(value: Variant) -> Variant:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value):
		return null
	return get_node_or_null(value) if value is NodePath else value


func _send_inputs(generator: int, values: Dictionary, placed: Transform3D) -> void:
	for input: String in values:
		_send_input(generator, input, values[input], placed)


## Returns whether the library took the value.
func _send_input(generator: int, input: String, value: Variant, placed: Transform3D) -> bool:
	var resolved: Variant = _resolve(value)
	if not (resolved is Mesh or resolved is Node3D):
		return Inputs.send(generator, input, resolved)
	# Only the node's own value is kept. A mesh that is given to one call may have been edited since the last.
	var geometry: Geometry = _geometries.get_or_add(input, Geometry.new()) if is_same(value, _values.get(input)) else Geometry.new()
	geometry.update(resolved, _space_of(input, placed))
	return geometry.send(generator, input)


## Returns the transform from the world to the space of a geometry input.
func _space_of(input: String, placed: Transform3D) -> Transform3D:
	return Transform3D.IDENTITY if input in world_inputs else _inverse(placed)


func _known_values() -> Dictionary:
	var known := {}
	for input in _values:
		if graph._inputs().has(input):
			known[input] = _values[input]
	return known


func _emit_events(events: Array) -> void:
	for happened: Dictionary in events:
		for point in Inputs.occurrences(happened):
			event.emit(happened.output, point)


func _draw() -> void:
	var packed: Variant = null
	if _handle != 0 and not _failure:
		var camera := _camera()
		var view := camera.get_camera_transform().orthonormalized().inverse() if camera else Transform3D.IDENTITY
		packed = ProcGenLibrary.packer_pack(graph._shared_packer(), _handle, Projection(view), Lighting.of(self, camera), _sent)
		_survives(packed)
	var shown: Dictionary[int, bool] = {}
	var lent := {}
	var bounds := AABB(_center(), Vector3.ZERO).grow(_UNBOUNDED) if not visibility_aabb.has_volume() else global_transform * visibility_aabb
	for changes: Dictionary in packed.calls if packed else []:
		var draw: Draw = _draws.get(changes.key)
		if draw == null:
			draw = Draw.new()
			draw.set_meta(&"output", changes.output)
			_draws[changes.key] = draw
			add_child(draw, false, Node.INTERNAL_MODE_BACK)
		draw.apply(changes, lent)
		draw.custom_aabb = _inverse(draw.transform) * bounds
		draw.sorting_offset = changes.layer * _LAYER_STEP + shown.size() * _CALL_STEP
		draw.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON if cast_shadows and changes.cast_shadows else GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		draw.layers = layers
		shown[changes.key] = draw.get_meta(&"output") not in hidden_outputs
	for key in _draws:
		_draws[key].visible = shown.get(key, false)
	_show_lights(packed.lights.to_float32_array() if packed else PackedFloat32Array())


func _camera() -> Camera3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()


## Each light is seven floats: its position, its colour and its range.
func _show_lights(x: PackedFloat32Array) -> void:
	var ranked: Array[Vector2] = [] # each light's energy, negated, and its first float
	for at in range(0, x.size(), 7):
		var energy := maxf(x[at + 3], maxf(x[at + 4], x[at + 5]))
		if energy > 0.0:
			ranked.append(Vector2(-energy, at))
	ranked.sort()
	var count := mini(ranked.size(), max_lights)
	while _lights.size() < count:
		var light := OmniLight3D.new()
		light.top_level = true
		light.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		light.light_bake_mode = Light3D.BAKE_DISABLED
		light.omni_attenuation = 2.0 # This is the inverse square law.
		_lights.append(light)
		add_child(light, false, Node.INTERNAL_MODE_BACK)
	for i in _lights.size():
		var light := _lights[i]
		light.visible = i < count
		if i < count:
			var at := int(ranked[i].y)
			light.position = Vector3(x[at], x[at + 1], x[at + 2])
			light.light_energy = -ranked[i].x
			light.light_color = Color(Color(x[at + 3], x[at + 4], x[at + 5]) / light.light_energy, 1.0).linear_to_srgb()
			light.omni_range = x[at + 6] if x[at + 6] > 0.0 else _UNLIMITED_RANGE * sqrt(light.light_energy)
			light.layers = layers


## A transform that is scaled to nothing has no inverse, and draws nothing.
static func _inverse(placed: Transform3D) -> Transform3D:
	return placed.affine_inverse() if placed.basis.determinant() != 0.0 else Transform3D.IDENTITY
