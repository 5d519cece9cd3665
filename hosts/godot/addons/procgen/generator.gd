@tool
@icon("icon.svg")
class_name ProcGenGenerator
extends ProcGenNode
## Plays a procgen graph: an effect or a model. It plays in the editor too.

## Emitted when a one-shot has played out, or when the last particle has died after [method stop].
signal finished

const Bake := preload("internal/bake.gd")

## Seeds all the graph's random numbers.
@export var random_seed := 0:
	set(value):
		random_seed = value
		if _handle:
			Library.check(ProcGenLibrary.generator_set_seed(_handle, random_seed))

## Whether it starts to play by itself. Otherwise it shows nothing until [method play] is called. In the editor it always plays.
@export var autoplay := true

@warning_ignore_start("unused_private_class_variable")
@export_tool_button("Restart", "Reload") var _restart_button := restart
@export_tool_button("Bake to Mesh", "MeshInstance3D") var _bake_button := _bake_in_editor
@warning_ignore_restore("unused_private_class_variable")

@export_group("Controls")
## Multiplies the effect's intensity, which graphs read as they choose.
@export_range(0.0, 4.0, 0.01, "or_greater") var intensity := 1.0
## Multiplies the rate of emission.
@export_range(0.0, 4.0, 0.01, "or_greater") var rate := 1.0
## Multiplies the size of particles.
@export_range(0.0, 4.0, 0.01, "or_greater") var particle_size := 1.0
## Multiplies the colour of all that it draws.
@export var tint := Color.WHITE
## The wind, in metres a second.
@export var wind := Vector3.ZERO
## The node at which the graph's beams end.
@export var beam_end: Node3D

var _controls := PackedFloat32Array()
var _placed := Transform3D.IDENTITY
var _unheard := false
var _paused := false
var _finished := false


## Starts to play, or goes on after [method pause] or [method stop]. A one-shot that has finished starts again.
func play() -> void:
	_command(Library.Command.RESTART if _finished else Library.Command.PLAY)


## Holds the time still.
func pause() -> void:
	_command(Library.Command.PAUSE)


## Stops emitting. Live particles finish their lifetimes.
func stop() -> void:
	_command(Library.Command.STOP)


## Removes all live particles.
func clear() -> void:
	_command(Library.Command.CLEAR)


## Plays from time 0.
func restart() -> void:
	_command(Library.Command.RESTART)


## Emits extra particles at once.
func burst(count: int) -> void:
	if _sync():
		Library.check(ProcGenLibrary.generator_burst(_handle, count))


## Goes to a time in seconds. The result is what playing to that time would give.
func seek(time: float) -> void:
	if _sync():
		Library.check(ProcGenLibrary.generator_seek(_handle, time))


## Moves the node without the particles seeing it travel.
func teleport(to: Transform3D) -> void:
	global_transform = to
	reset_physics_interpolation()
	if _handle:
		_place(to, true)


## Returns the time in seconds.
func get_time() -> float:
	return ProcGenLibrary.generator_time(_handle) if _handle else 0.0


## Returns whether its time is running and it has not finished.
func is_playing() -> bool:
	return _handle != 0 and not (_paused or _finished or _failure)


## Returns one of the graph's value outputs, or null if there is no such output.
func get_value(output: String) -> Variant:
	return _frame(false).get("values", {}).get(output)


## Returns its state as JSON, for a saved game.
func save_state() -> String:
	var json: Variant = ProcGenLibrary.generator_save(_handle) if _sync() else ""
	return json if Library.check(json) else ""


## Returns to a state from [method save_state], and returns whether it could.
func restore_state(json: String) -> bool:
	return _sync() and Library.check(ProcGenLibrary.generator_restore(_handle, json))


## Returns a new node that holds the graph's present surfaces as ordinary meshes and multimeshes, which need no add-on.
## Each has the nearest [StandardMaterial3D], and with [param collision] a [StaticBody3D].
func bake(collision := true) -> Node3D:
	var baked := Node3D.new()
	baked.name = name + "Baked"
	baked.transform = transform
	for draw: Dictionary in _frame(true).get("draws", []):
		if draw.triangles and draw.output not in hidden_outputs:
			baked.add_child(Bake.instance_of(draw, collision), true)
	return baked


func _release() -> void:
	ProcGenLibrary.generator_free(_handle)
	_handle = 0


func _reload() -> void:
	if _program == 0:
		_release()
	elif _handle and Library.check(ProcGenLibrary.generator_reload(_handle, _program)):
		_send_inputs(_handle, _known_values(), _placed)


func _input_changed(input: String, value: Variant) -> bool:
	return _handle == 0 or _send_input(_handle, input, value, _placed)


func _center() -> Vector3:
	return _placed.origin


func _step(seconds: float) -> void:
	if _handle == 0 and not (autoplay or Engine.is_editor_hint()):
		return
	if _unheard and event.has_connections() and _handle:
		ProcGenLibrary.generator_frame(_handle, 0) # This drops the events from before the signal was connected.
	_unheard = not event.has_connections()
	if not _sync() or not _survives(ProcGenLibrary.generator_advance(_handle, seconds)):
		return
	if event.has_connections():
		_frame(false)
	var was_finished := _finished
	_finished = _handle != 0 and ProcGenLibrary.generator_finished(_handle)
	if _finished and not was_finished:
		finished.emit()
		if Engine.is_editor_hint() and get_time() > 0.25:
			restart()


## Makes the generator if there is none, and gives it all that has changed in the node. It returns false if there is no graph to play.
func _sync() -> bool:
	var placed := get_global_transform_interpolated() if is_inside_tree() else transform
	if _handle == 0:
		var made: Variant = ProcGenLibrary.generator_new(_program, random_seed) if _program else 0
		if not _survives(made) or not made:
			return false
		_handle = made
		_controls.clear()
		_paused = false
		_finished = false
		_place(placed, true)
		_send_inputs(_handle, _known_values(), placed)
	elif placed != _placed:
		_place(placed, false)
	_sync_controls()
	_sync_meshes()
	return true


func _place(placed: Transform3D, teleporting: bool) -> void:
	_placed = placed
	Library.check(ProcGenLibrary.generator_set_transform(_handle, Projection(placed), int(teleporting)))


func _sync_controls() -> void:
	var color := tint.srgb_to_linear()
	var controls := PackedFloat32Array([intensity, rate, particle_size, 1.0, color.r, color.g, color.b, color.a, wind.x, wind.y, wind.z])
	if is_instance_valid(beam_end) and beam_end.is_inside_tree():
		controls.append_array([beam_end.global_position.x, beam_end.global_position.y, beam_end.global_position.z])
	if controls != _controls:
		_controls = controls
		Library.check(ProcGenLibrary.generator_set_controls(_handle, controls.to_byte_array()))


## Sends the meshes of a geometry input again when one of them has moved or been replaced.
func _sync_meshes() -> void:
	for input in _values:
		var node: Variant = _resolve(_values[input])
		if node is Node3D and node.is_inside_tree() and graph._inputs().has(input):
			var geometry: Geometry = _geometries.get_or_add(input, Geometry.new())
			if geometry.update(node, _space_of(input, _placed)):
				geometry.send(_handle, input)


func _command(command: Library.Command) -> void:
	if _sync() and Library.check(ProcGenLibrary.generator_command(_handle, command)):
		if command in [Library.Command.PLAY, Library.Command.PAUSE, Library.Command.RESTART]:
			_paused = command == Library.Command.PAUSE
		_finished = ProcGenLibrary.generator_finished(_handle) and _finished
		_set_failure("")


## Asking for a frame takes its events, so they are emitted here.
func _frame(with_draws: bool) -> Dictionary:
	var frame: Variant = ProcGenLibrary.generator_frame(_handle, int(with_draws)) if _sync() else {}
	if not _survives(frame):
		return {}
	_emit_events(frame.get("events", []))
	return frame


func _bake_in_editor() -> void:
	var editor := Engine.get_singleton(&"EditorInterface")
	var root: Node = editor.get_edited_scene_root()
	var baked := bake()
	var parent := self if self == root else get_parent()
	if self == root:
		baked.transform = Transform3D.IDENTITY
	var history: Object = editor.get_editor_undo_redo()
	history.create_action("Bake to Mesh")
	history.add_do_method(parent, &"add_child", baked, true)
	for node: Node in [baked] + Array(baked.find_children("*", "", true, false)):
		history.add_do_property(node, &"owner", root)
	history.add_do_reference(baked)
	history.add_undo_method(parent, &"remove_child", baked)
	history.commit_action()
