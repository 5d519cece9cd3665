extends SceneTree
## Uses the nodes as a game does. It runs both in a project and from an exported pack, and prints each check that fails.

var _failures := 0


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	await _inputs_and_events()
	await _geometry_and_baking()
	await _collisions()
	await _one_shots()
	if not OS.get_cmdline_user_args().has("packed"):
		await _hot_reload()
		await _demo()
	print("playback ended with %d failures" % _failures)
	quit(mini(_failures, 1))


func _check(what: String, got: Variant, want: Variant) -> void:
	var near: bool = is_equal_approx(got, want) if want is float else got.is_equal_approx(want) if want is Vector3 or want is AABB or want is Color else got == want
	if not near:
		_failures += 1
		print("FAILED: %s is %s, want %s" % [what, got, want])


func _add(node: ProcGenNode, graph: ProcGenGraph) -> ProcGenNode:
	node.graph = graph
	root.add_child(node)
	return node


func _frames(count: int) -> void:
	for i in count:
		await process_frame


func _shown(node: Node, type: String) -> Array[Node]:
	return node.get_children(true).filter(func(child: Node) -> bool: return child.is_class(type) and child.visible)


func _inputs_and_events() -> void:
	var card: ProcGenGenerator = _add(ProcGenGenerator.new(), load("res://fx/card.procGraph"))
	var events := []
	card.event.connect(func(output: String, point: Dictionary) -> void: events.append([output, point.position]))
	card.position = Vector3(5, 0, 0)
	_check("the default of an input", card.get("inputs/width"), 1.0)
	card.set("inputs/width", 3.0)
	_check("a value output", card.get_value("twice"), 6.0)
	await _frames(45)
	_check("the events of one and a half loops", events, [["ding", Vector3(5, 2, 0)], ["ding", Vector3(5, 2, 0)]])
	var lamp: OmniLight3D = _shown(card, "OmniLight3D")[0]
	_check("the light's position", lamp.global_position, Vector3(5, 2, 0))
	_check("the light's colour", Color(lamp.light_color.srgb_to_linear() * lamp.light_energy, 1.0), Color(3, 1.5, 0))
	_check("the number of draws", _shown(card, "MultiMeshInstance3D").size(), 1)

	card.pause()
	var time := card.get_time()
	var state := card.save_state()
	await _frames(3)
	_check("the time while paused", card.get_time(), time)
	card.restart()
	_check("restoring", card.restore_state(state), true)
	_check("the restored time", card.get_time(), time)

	var scene := PackedScene.new()
	scene.pack(card)
	var copy := scene.instantiate()
	_check("an input of a saved scene", copy.get_value("twice"), 6.0)
	_check("whether a default was saved", copy._values.has("color"), false)
	copy.free()

	Engine.print_error_messages = false
	_check("setting an input out of its range", card.set_input("width", 50.0), false)
	_check("setting an unknown input", card.set_input("height", 1.0), false)
	Engine.print_error_messages = true
	_check("the input after those", card.get_input("width"), 3.0)
	card.free()


func _geometry_and_baking() -> void:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	root.add_child(box)
	var card: ProcGenGenerator = _add(ProcGenGenerator.new(), load("res://fx/card.procGraph"))
	card.position = Vector3(1, 0, 0)
	card.set("inputs/shape", card.get_path_to(box))
	await _frames(2)
	box.position = Vector3(4, 0, 0)
	var baked := card.bake()
	root.add_child(baked)
	_check("the bounds of a moved geometry input", baked.get_node("shape").get_aabb(), AABB(Vector3(2.5, -0.5, -0.5), Vector3.ONE))
	await physics_frame
	await physics_frame
	var hit := root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(Vector3(4.1, 5, 0.2), Vector3(4.1, -5, 0.2)))
	_check("where a ray hits the baked mesh", hit.get("position", Vector3.INF), Vector3(4.1, 0.5, 0.2))
	for node: Node in [box, card, baked]:
		node.free()


func _collisions() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	for unused: String in ["Rift", "Player"]:
		demo.get_node(unused).free()
	root.add_child(demo)
	await _frames(2)
	var sparks: ProcGenPool = demo.get_node("Sparks")
	var wall: Node3D = demo.get_node("Level/SideWall")
	var hits := {"wall": 0, "ground": 0, "elsewhere": 0}
	sparks.event.connect(func(_output: String, point: Dictionary) -> void:
		var on_wall := absf(wall.to_local(point.position).z - 0.258) < 0.01
		hits["wall" if on_wall else "ground" if absf(point.position.y - 0.008) < 0.002 else "elsewhere"] += 1)
	sparks.spawn_on_surface(wall.to_global(Vector3(0, -1, 0.5)), -wall.global_basis.z)
	await _frames(30)
	_check("whether sparks hit the wall and the ground: %s" % hits, hits.wall > 50 and hits.ground > 20 and hits.elsewhere == 0, true)
	demo.free()


func _one_shots() -> void:
	var graph := ProcGenGraph.new("impact")
	var single: ProcGenGenerator = _add(ProcGenGenerator.new(), graph)
	var pool: ProcGenPool = _add(ProcGenPool.new(), graph)
	var endings := []
	single.finished.connect(endings.append.bind(true))
	for i in 20:
		pool.spawn_on_surface(Vector3(i, 0, 0), Vector3.DOWN if i % 2 else Vector3.BACK, {"light": i < 5})
	await _frames(3)
	_check("the pool's count", pool.get_count(), 20)
	_check("the pool's lights", _shown(pool, "OmniLight3D").size(), 5)
	_check("whether the pool draws", _shown(pool, "MultiMeshInstance3D").is_empty(), false)
	single.speed_scale = 10.0
	pool.speed_scale = 10.0
	await _frames(12)
	_check("the times that finished was emitted", endings.size(), 1)
	_check("the pool's count at the end", pool.get_count(), 0)
	_check("the pool's draws at the end", _shown(pool, "MultiMeshInstance3D").size(), 0)
	single.play()
	_check("the time after playing again", single.get_time(), 0.0)
	single.free()
	pool.free()


func _hot_reload() -> void:
	var path := "user://edited/value.procGraph"
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var write := func(value: String) -> void:
		FileAccess.open(path, FileAccess.WRITE).store_string('{"procGraph": 1, "nodes": {}, "outputs": {"x": {"value": "%s"}}}' % value)
		OS.delay_msec(600)
	write.call("1 + 1")
	var node: ProcGenGenerator = _add(ProcGenGenerator.new(), load(path))
	_check("the value at first", node.get_value("x"), 2.0)
	Engine.print_error_messages = false
	write.call("1 +")
	await _frames(2)
	Engine.print_error_messages = true
	_check("whether a mistake is located", node.graph.get_error().contains("value.procGraph:1:"), true)
	_check("the value while the file has a mistake", node.get_value("x"), 2.0)
	write.call("1 + 2")
	await _frames(2)
	_check("the value after an edit", node.get_value("x"), 3.0)
	node.free()


func _demo() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await _frames(3)
	demo.get_node("Player").shoot(demo.get_node("Level/SideWall").position * 1.1)
	await _frames(2)
	_check("the demo's impacts after a shot", demo.get_node("Impacts").get_count(), 1)
	_check("whether the demo's rift draws", _shown(demo.get_node("Rift"), "MultiMeshInstance3D").is_empty(), false)
	demo.free()
