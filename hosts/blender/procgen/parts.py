"""The child objects that show a generator's frame: a mesh for each draw, and a lamp for each light."""
import math
from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Matrix

from . import library, looks, meshes

# A part keeps procgen's coordinates, and is turned as a whole.
Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")

_PART = "procgen_part"
_VERSION = "procgen_version"


def update(obj: bpy.types.Object, frame: library.Frame) -> None:
    """Rewrites the parts whose versions have changed, and empties those that the frame lacks."""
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

    for draw in frame.draws[:frame.draw_count]:
        child = part(draw.output, bpy.data.meshes)
        prototype = part(draw.output + b" prototype", bpy.data.meshes) if draw.instances and draw.mesh.point_count else None
        _show_draw(child, prototype, draw)
    for light in frame.lights[:frame.light_count]:
        _show_light(part(light.output, bpy.data.lights, "POINT"), light)
    for child in unused.values():
        if child.type == "LIGHT":
            child.data.energy = 0
        elif _changed(child.data, 0):
            child.data.clear_geometry()


def _new_part(obj: bpy.types.Object, key: str, data: Any) -> bpy.types.Object:
    child = bpy.data.objects.new(f"{obj.name} {key}", data)
    child[_PART], child.parent, child.matrix_local, child.hide_select = key, obj, Z_UP, True
    for collection in obj.users_collection:
        collection.objects.link(child)
    return child


def _changed(data: bpy.types.Mesh, version: int) -> bool:
    """Records a version, and tells whether it is new. It is text, since Blender's integers have 32 bits."""
    changed = data.get(_VERSION) != str(version)
    data[_VERSION] = str(version)
    return changed


def _show_draw(child: bpy.types.Object, prototype: Optional[bpy.types.Object], draw: library.Draw) -> None:
    shape = prototype or child
    if (prototype or not draw.instances) and _changed(shape.data, draw.mesh.version):
        meshes.write_mesh(shape.data, draw.mesh)
    if draw.instances:
        # Instance versions are serial numbers within one process, so none is trusted from a saved file.
        child.data[_VERSION] = "instances"
        meshes.write_places(child.data, draw.instances.contents)
    looks.instance(child, prototype)
    looks.paint(shape.data, draw.material.contents if draw.material else None, prototype is not None)
    child.visible_shadow = bool(draw.cast_shadows)


def _show_light(child: bpy.types.Object, light: library.Light) -> None:
    color = np.array(light.color)
    peak = max(color.max(), 1e-9)
    child.location = Z_UP @ Matrix.Translation(light.position[:]).translation
    # A lamp of 4π² watts shows as 1 on a white surface a metre away.
    child.data.color, child.data.energy = color / peak, 4 * math.pi**2 * peak
