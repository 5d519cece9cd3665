extends SceneTree
## Prints the meshes and colliders that the importer made of rock.glb, and where a ray from above hits.


func _initialize() -> void:
	var model: Node3D = load("res://rock.glb").instantiate()
	root.add_child(model)
	await physics_frame
	await physics_frame
	for node: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		var lightmap: bool = node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 != 0
		print("mesh %s visible=%s lightmap=%s" % [node.name, node.is_visible_in_tree(), lightmap])
	for node: CollisionShape3D in model.find_children("*", "CollisionShape3D"):
		print("shape %s in %s" % [node.shape.get_class(), node.get_parent().get_class()])
	var ray := PhysicsRayQueryParameters3D.create(Vector3(0.1, 9, 0.2), Vector3(0.1, 0, 0.2))
	print("the ray hits at %.1f" % model.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.INF).y)
	quit()
