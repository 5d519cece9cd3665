"""Copies procgen's arrays into Blender meshes."""
from typing import Any

import bpy
import numpy as np

from . import library

# The type of a Blender attribute, and the name of its value, for each width.
_KINDS = {1: ("FLOAT", "value"), 2: ("FLOAT2", "vector"), 3: ("FLOAT_VECTOR", "vector"), 4: ("FLOAT_COLOR", "color")}


def _array(pointer: Any, rows: int, width: int) -> np.ndarray:
    return np.ctypeslib.as_array(pointer, (rows, width)) if rows else np.empty((0, width), np.float32)


def _start(mesh: bpy.types.Mesh, positions: np.ndarray) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(positions))
    mesh.vertices.foreach_set("co", positions.ravel())


def _store(mesh: bpy.types.Mesh, name: str, values: np.ndarray) -> None:
    kind, member = ("INT", "value") if values.dtype == np.int32 else _KINDS[values.shape[1]]
    # Blender refuses the names of its own attributes, such as position and normal.
    attribute = mesh.attributes.new(name, kind, "POINT") or mesh.attributes.new(name + "_", kind, "POINT")
    attribute.data.foreach_set(member, values.ravel())


def write_mesh(mesh: bpy.types.Mesh, source: library.Mesh) -> None:
    """Triangles become faces and curves edges. Attributes keep their names, but for the colour."""
    columns = {a.name.decode(): _array(a.floats or a.ints, source.point_count, a.width) for a in source.attributes[:source.attribute_count]}
    _start(mesh, columns.pop("P", np.zeros((source.point_count, 3), np.float32)))
    corners = _array(source.triangles, source.triangle_count, 3).astype(np.int32).ravel()
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.add(source.triangle_count)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    mesh.polygons.foreach_set("loop_total", np.full(source.triangle_count, 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(source.triangle_count, bool))
    if edges := [_edges(curve) for curve in source.curves[:source.curve_count]]:
        mesh.edges.add(sum(map(len, edges)))
        mesh.edges.foreach_set("vertices", np.concatenate(edges).ravel())
    normals, uv = columns.pop("N", None), columns.pop("uv", None)
    if uv is not None and len(corners):
        mesh.uv_layers.new().data.foreach_set("uv", uv[corners].ravel())
    for name, values in columns.items():
        _store(mesh, "Color" if name == "color" else name, values)  # Cycles keeps "color" for volumes
    mesh.update(calc_edges=len(corners) > 0)
    if normals is not None and len(corners):
        if hasattr(mesh, "use_auto_smooth"):  # which custom normals need before Blender 4.1
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set_from_vertices(normals)


def _edges(curve: library.Curve) -> np.ndarray:
    points = np.arange(curve.start, curve.start + curve.count, dtype=np.int32)
    return np.stack([points, np.roll(points, -1)], 1)[:curve.count if curve.closed and curve.count > 2 else -1]


def write_places(mesh: bpy.types.Mesh, source: library.Instances) -> None:
    """A loose vertex for each instance, with the attributes rotation, scale, tint and the lanes."""
    records = _array(source.records, source.count, source.stride)

    def column(offset: int, absent: tuple[float, ...]) -> np.ndarray:
        return records[:, offset:offset + len(absent)] if offset >= 0 else np.tile(np.float32(absent), (source.count, 1))

    _start(mesh, column(source.position, (0, 0, 0)))
    _store(mesh, "rotation", _euler(column(source.orient, (0, 0, 0, 1))))
    _store(mesh, "scale", column(source.scale, (1, 1, 1)))
    _store(mesh, "tint", column(source.color, (1, 1, 1, 1)))
    for lane, offset in enumerate(source.data):
        if offset >= 0:
            _store(mesh, f"data{lane}", column(offset, (0, 0, 0, 0)))
    mesh.update()


def _euler(quaternions: np.ndarray) -> np.ndarray:
    """Blender's XYZ angles, by Bernardes and Viollet's method (2022), which holds at the poles and at any length."""
    x, y, z, w = quaternions.astype(np.float64).T
    a, b, c, d = w - y, x + z, w + y, z - x
    half_sum, half_difference = np.arctan2(b, a), np.arctan2(d, c)
    pitch = 2 * np.arctan2(np.hypot(c, d), np.hypot(a, b)) - np.pi / 2
    pitch[~quaternions.any(axis=1)] = 0
    return np.stack([half_sum - half_difference, pitch, half_sum + half_difference], 1).astype(np.float32)
