@tool
extends RefCounted
## The library's copy of the meshes of a geometry input. It is made again only when one of them has moved or been replaced.

const Inputs := preload("inputs.gd")
const Library := preload("library.gd")

var _handle := 0
var _meshes: Array[Mesh] = []
var _transforms: Array[Transform3D] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _handle:
		ProcGenLibrary.geometry_free(_handle)


## Takes a [Mesh] as it is, or a node's meshes in the space that to_local leads to from the world. Returns whether they have changed.
func update(value: Object, to_local: Transform3D) -> bool:
	var meshes: Array[Mesh] = []
	var transforms: Array[Transform3D] = []
	if value is Mesh:
		meshes.append(value)
		transforms.append(Transform3D.IDENTITY)
	else:
		var node: Node3D = value
		_collect(node, to_local * node.global_transform if node.is_inside_tree() else node.transform, meshes, transforms)
	if _handle and meshes == _meshes and range(meshes.size()).all(func(i: int) -> bool: return transforms[i].is_equal_approx(_transforms[i])):
		return false
	_meshes = meshes
	_transforms = transforms
	if _handle:
		ProcGenLibrary.geometry_free(_handle)
	_handle = _copy()
	return true


## Sets a generator's input, and returns whether the library took the value.
func send(generator: int, input: String) -> bool:
	return _handle != 0 and Library.check(ProcGenLibrary.generator_use_geometry(generator, input, _handle))


## Adds a node's own mesh, or if it is not a mesh, those of the visible nodes beneath it.
static func _collect(node: Node3D, transform: Transform3D, meshes: Array[Mesh], transforms: Array[Transform3D]) -> void:
	if node is MeshInstance3D and node.mesh:
		meshes.append(node.mesh)
		transforms.append(transform)
	elif node.is_class("CSGShape3D") and node.get_meshes():
		meshes.append(node.get_meshes()[1])
		transforms.append(transform)
	else:
		_collect_children(node, transform, meshes, transforms)


static func _collect_children(node: Node3D, transform: Transform3D, meshes: Array[Mesh], transforms: Array[Transform3D]) -> void:
	for child in node.get_children():
		if child is Node3D and child.visible:
			_collect(child, transform * child.transform, meshes, transforms)
			if child is MeshInstance3D and child.mesh:
				_collect_children(child, transform * child.transform, meshes, transforms)


func _copy() -> int:
	var points := PackedVector3Array()
	var normals := PackedVector3Array()
	var uvs := PackedVector2Array()
	var triangles := PackedInt32Array()
	for i in _meshes.size():
		var mesh := _meshes[i]
		var transform := _transforms[i]
		var normal_basis := transform.basis.inverse().transposed() if transform.basis.determinant() != 0.0 else Basis.IDENTITY
		var own := PackedInt32Array()
		for surface in mesh.get_surface_count():
			var arrays := mesh.surface_get_arrays(surface)
			var first := points.size()
			points.append_array(transform * PackedVector3Array(arrays[Mesh.ARRAY_VERTEX]))
			if arrays[Mesh.ARRAY_NORMAL]:
				for normal: Vector3 in arrays[Mesh.ARRAY_NORMAL]:
					normals.append((normal_basis * normal).normalized())
			if arrays[Mesh.ARRAY_TEX_UV]:
				uvs.append_array(arrays[Mesh.ARRAY_TEX_UV])
			if mesh is ArrayMesh and mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES:
				continue
			for index: int in arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(points.size() - first):
				own.append(first + index)
		if transform.basis.determinant() >= 0.0:
			Inputs.reverse_winding(own)
		triangles.append_array(own)
	return Library.handle(ProcGenLibrary.geometry_new(
			Library.engine(), points.to_byte_array(), normals.to_byte_array(), uvs.to_byte_array(), triangles.to_byte_array()))
