extends SceneTree
## Plays the exported scene, and saves what a camera that follows it from above sees at some times.


func _initialize() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(120, 120)
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var banner: Node3D = load("res://a banner.vat.tscn").instantiate()
	banner.playing = false
	var camera := Camera3D.new()
	camera.set_orthogonal(3, 1, 100)
	var sun := DirectionalLight3D.new()
	sun.light_specular = 0
	for node: Node3D in [camera, sun]:
		node.rotation.x = -PI / 2
	for node: Node3D in [banner, camera, sun]:
		view.add_child(node)
	root.add_child(view)
	for time: float in [0.0, 0.3, 0.9, 1.0]:
		banner.time = time
		camera.position = Vector3(10 * time, 50, 0)
		for frame in 3:
			await process_frame
		view.get_texture().get_image().save_png("res://shot_%.1f.png" % time)
	quit()
