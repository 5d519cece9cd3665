@tool
@icon("icon.svg")
class_name ProcGenGraph
extends Resource
## A procgen graph, for a [ProcGenGenerator] or a [ProcGenPool] to play.
##
## Load a [code].procGraph[/code] file as you would any resource, or make a new one and choose a built-in effect as its [member source].

const Library := preload("internal/library.gd")
const Package := preload("internal/package.gd")

const _POLL_MSEC := 500

## The path of a graph file, or the name of an effect in procgen's showcase.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "arcane_rift,arch,dragon_breath,impact,ivy,launch,muzzleFlash,storm,tower,tracer,wall_blast,wf_env,wf_foam,wf_mist,wf_spray,wf_water")
var source := "":
	set(value):
		source = value
		_package = Package.new(source) if source.contains("/") else null
		_replace_program(0, {})
		reload()

var _error := ""
var _info := {}
var _package: Package
var _program := 0
var _packer := 0
var _times := PackedInt64Array()
var _next_poll := 0


func _init(from := "") -> void:
	if from:
		source = from


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		ProcGenLibrary.program_free(_program)
		ProcGenLibrary.packer_free(_packer)


## Reads the graph's files again. If they have a mistake, this reports it and returns false, and the last good graph plays on.
func reload() -> bool:
	var loaded: Variant = 0
	if _package:
		_package.refresh()
		_times = _package.modified_times()
		loaded = _package.load_program(source)
	elif source:
		loaded = ProcGenLibrary.program_load(Library.engine(), source)
	var error: String = ProcGenLibrary.error() if loaded == null else ""
	if error and error != _error:
		push_error("procgen: cannot load %s:\n%s" % [source, error])
	_error = error
	if loaded:
		_replace_program(loaded, ProcGenLibrary.program_describe(loaded))
	emit_changed()
	return not _error


## Returns why the graph last failed to load, or an empty string.
func get_error() -> String:
	return _error


## Returns the names of the graph's inputs.
func get_input_names() -> PackedStringArray:
	return PackedStringArray(_inputs().keys())


## Returns the length of the graph's loop in seconds, or 0 if it does not loop.
func get_loop() -> float:
	return _info.get("loop", 0.0)


func _inputs() -> Dictionary:
	return _info.get("inputs", {})


func _replace_program(program: int, info: Dictionary) -> void:
	ProcGenLibrary.program_free(_program)
	_program = program
	_info = info


## All the nodes of one graph share a packer, so that its shaders are translated once.
func _shared_packer() -> int:
	if _packer == 0:
		_packer = Library.handle(ProcGenLibrary.packer_new(Library.engine()))
	return _packer


## Reloads the graph if one of its files has changed. It does nothing in an exported game.
func _poll() -> void:
	if _package == null or Time.get_ticks_msec() < _next_poll or not OS.has_feature("editor"):
		return
	_next_poll = Time.get_ticks_msec() + _POLL_MSEC
	var listed := _package.refresh()
	var times := _package.modified_times()
	var touched := listed or times != _times
	_times = times
	# File times count whole seconds, so a file that was written just now may have changed again.
	var now := int(Time.get_unix_time_from_system())
	if touched or times.has(now) or times.has(now - 1):
		if _error or ProcGenLibrary.program_changed(_program):
			reload()
