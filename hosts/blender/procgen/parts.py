"""The child objects that show a generator's frame: a mesh for each draw, and a lamp for each light."""
import functools
import math
from collections.abc import Callable
from ctypes import c_uint64
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import instancing, library, materials, meshes, ribbons, sprites, surfaces

# A part keeps procgen's coordinates, and is rotated as a whole.
Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")

_PART = "procgen_part"
_VERSION = "procgen_version"
_LAYOUT = 3  # Raise it when meshes are written differently, so that those in saved files are written again.


def update(obj: bpy.types.Object, generator: c_uint64, frame: library.Frame, camera: Matrix) -> bool:
    """Rewrites the parts that have changed, and empties those that the frame lacks. Tells whether any of them faces the camera."""
    unused = {child[_PART]: child for child in obj.children if _PART in child}
    seen: dict[str, int] = {}

    def part(output: bytes, data: Any, *arguments: str) -> bpy.types.Object:
        name = output.decode()
        number = seen[name] = seen.get(name, -1) + 1
        key = f"{name}.{number}" if number else name
        child = unused.pop(key, None)
        if child is None or isinstance(child.data, bpy.types.Mesh) == bool(arguments):
            child = _new_part(obj, key, data.new(key, *arguments))
        return child

    transform, faces_camera = Matrix(np.reshape(frame.transform, (4, 4)).T), False
    for index, draw in enumerate(frame.draws[:frame.draw_count]):
        child = part(draw.output, bpy.data.meshes)
        ribbon, surface = ribbons.is_ribbon(draw), surfaces.is_surface(draw)
        instanced = draw.instances and draw.mesh.point_count and not (ribbon or surface)
        prototype = part(draw.output + b" prototype", bpy.data.meshes) if instanced else None
        material = draw.material.contents if draw.material else None
        if ribbon:
            child.data[_VERSION] = "ribbons"
            ribbons.write(child.data, draw, transform, camera)
        elif surface:
            child.data[_VERSION] = "surface"
            surfaces.write(child.data, draw)
        else:
            _write_draw(child, prototype, draw, camera, functools.partial(library.polygons, generator, index))
        instancing.instance(child, prototype)
        materials.paint((prototype or child).data, material, prototype is not None)
        child.visible_shadow = bool(draw.cast_shadows)
        faces_camera |= ribbon or sprites.is_sprite(material)
    for light in frame.lights[:frame.light_count]:
        _show_light(part(light.output, bpy.data.lights, "POINT"), light)
    for child in unused.values():
        if child.type == "LIGHT":
            child.data.energy = 0
        elif child.data.pop(_VERSION, None):
            child.data.clear_geometry()
    return faces_camera


def _new_part(obj: bpy.types.Object, key: str, data: Any) -> bpy.types.Object:
    child = bpy.data.objects.new(f"{obj.name} {key}", data)
    child[_PART], child.parent, child.matrix_local, child.hide_select = key, obj, Z_UP, True
    for collection in obj.users_collection:
        collection.objects.link(child)
    return child


def _write_draw(child: bpy.types.Object, prototype: bpy.types.Object | None, draw: library.Draw, camera: Matrix,
                polygons: Callable[[], library.Polygons]) -> None:
    shape = prototype or child
    material = draw.material.contents if draw.material else None
    version = f"{_LAYOUT} {draw.mesh.version}"  # as text, since Blender's integers have 32 bits
    if (prototype or not draw.instances) and shape.data.get(_VERSION) != version:
        meshes.write_mesh(shape.data, draw.mesh, polygons())
        shape.data[_VERSION] = version
    if draw.instances:
        # Instance versions are serial numbers within one process, so none is trusted from a saved file.
        child.data[_VERSION] = "instances"
        columns = meshes.read_instances(draw.instances.contents)
        if material and sprites.is_sprite(material):
            sprites.arrange(columns, material, camera)
        meshes.write_instances(child.data, columns)


def _show_light(child: bpy.types.Object, light: library.Light) -> None:
    color = np.array(light.color)
    peak = max(color.max(), 1e-9)
    child.location = Z_UP @ Matrix.Translation(light.position[:]).translation
    # A lamp of 4π² watts shows as 1 on a white surface a metre away.
    child.data.color, child.data.energy = color / peak, 4 * math.pi**2 * peak
