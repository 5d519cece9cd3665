extends CharacterBody3D
## Walks with W, A, S and D, looks with the mouse, and shoots with its left button.

const SPEED := 5.0
const TURN_PER_PIXEL := 0.003
const SHOT_INTERVAL := 0.1
const SHOT_RANGE := 60.0
const TRACER_SPEED := 90.0

@export var impacts: ProcGenPool
@export var sparks: ProcGenPool
@export var tracers: ProcGenPool

var _until_shot := 0.0

@onready var _camera: Camera3D = $Camera
@onready var _flash: ProcGenGenerator = $Camera/Gun/Flash


func _unhandled_input(input: InputEvent) -> void:
	if input is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif input.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif input is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-input.relative.x * TURN_PER_PIXEL)
		_camera.rotation.x = clampf(_camera.rotation.x - input.relative.y * TURN_PER_PIXEL, -1.4, 1.4)


func _physics_process(delta: float) -> void:
	var walk := basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).limit_length() * SPEED
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	move_and_slide()
	_until_shot -= delta
	if _until_shot <= 0.0 and Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_until_shot = SHOT_INTERVAL
		shoot(_camera.global_position - _camera.global_basis.z * SHOT_RANGE)


func shoot(toward: Vector3) -> void:
	var hit := get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(_camera.global_position, toward, 0xffffffff, [get_rid()]))
	var end: Vector3 = hit.get("position", toward)
	var distance := clampf(_flash.global_position.distance_to(end), 1.0, SHOT_RANGE)
	_flash.random_seed += 1
	_flash.restart()
	tracers.spawn(Transform3D(Basis(), _flash.global_position).looking_at(end, Vector3.UP, true), {"distance": distance, "flight": maxf(distance / TRACER_SPEED, 0.05)})
	if hit:
		impacts.spawn_on_surface(hit.position, hit.normal)
		sparks.spawn_on_surface(hit.position, hit.normal)


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
