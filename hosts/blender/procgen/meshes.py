"""Copies procgen's arrays into Blender meshes."""
import re
from typing import Any

import bpy
import numpy as np

from . import library
from .vectors import IDENTITY, euler

# The type of a Blender attribute, and the name of its value, for each width.
_KINDS = {1: ("FLOAT", "value"), 2: ("FLOAT2", "vector"), 3: ("FLOAT_VECTOR", "vector"), 4: ("FLOAT_COLOR", "color")}
# Blender gives a meaning of its own to attributes with these names.
_RESERVED = {"position", "normal", "custom_normal", "material_index", "sharp_face", "sharp_edge", "uv_seam", "UVMap"}


def _array(pointer: Any, rows: int, width: int) -> np.ndarray:
    return np.ctypeslib.as_array(pointer, (rows, width)) if rows else np.empty((0, width), np.float32)


def _start(mesh: bpy.types.Mesh, positions: np.ndarray) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(positions))
    mesh.vertices.foreach_set("co", positions.astype(np.float32).ravel())


def _store(mesh: bpy.types.Mesh, name: str, values: np.ndarray, domain: str = "POINT") -> None:
    whole = values.dtype == np.int32
    kind, member = ("INT", "value") if whole else _KINDS[values.shape[1]]
    attribute = mesh.attributes.new(name + "_" if name in _RESERVED or name in mesh.attributes else name, kind, domain)
    attribute.data.foreach_set(member, values.astype(np.int32 if whole else np.float32).ravel())


def _columns(source: library.Mesh | library.Polygons, rows: int) -> dict[str, np.ndarray]:
    return {a.name.decode(): _array(a.floats or a.ints, rows, a.width) for a in source.attributes[:source.attribute_count]}


def write_mesh(mesh: bpy.types.Mesh, source: library.Mesh, polygons: library.Polygons) -> None:
    """Polygons become faces, and curves become edges. Attributes keep their names, except for the colour and uv."""
    columns = _columns(source, source.point_count)
    columns.setdefault("P", np.zeros((source.point_count, 3), np.float32))
    edges = [_edges(curve) for curve in source.curves[:source.curve_count]]
    count = polygons.face_count
    corners = _array(polygons.corners, polygons.starts[count] if count else 0, 1).ravel()
    write_columns(mesh, columns, corners, edges, _array(polygons.starts, count, 1).ravel(), _array(polygons.vertices, source.point_count, 1).ravel())
    for name, values in _columns(polygons, count).items():
        _store(mesh, name, values, "FACE")


def write_columns(mesh: bpy.types.Mesh, columns: dict[str, np.ndarray], corners: np.ndarray, edges: list[np.ndarray],
                  starts: np.ndarray | None = None, firsts: np.ndarray | None = None) -> None:
    """Writes a mesh from its attributes, which it consumes, and the points at its faces' corners.

    starts gives each face's first corner; without it, the faces are triangles. firsts gives the first point of each point's
    vertex. An attribute that differs between the points of one vertex goes on the face corners.
    """
    corners, points = corners.astype(np.int32), np.arange(len(columns["P"]), dtype=np.int32)
    starts = np.arange(0, len(corners), 3, dtype=np.int32) if starts is None else starts.astype(np.int32)
    firsts = points if firsts is None else firsts.astype(np.int32)
    vertices, kept = _vertices(firsts, corners, starts, edges)
    _start(mesh, columns.pop("P")[kept])
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", vertices[corners])
    mesh.polygons.add(len(starts))
    mesh.polygons.foreach_set("loop_start", starts)
    mesh.shade_smooth()
    if edges:
        mesh.edges.add(sum(map(len, edges)))
        mesh.edges.foreach_set("vertices", vertices[np.concatenate(edges).ravel()])
    normals = columns.pop("N") if len(corners) and "N" in columns else None
    for name, values in sorted(columns.items()):
        shown = "Color" if name == "color" else name  # Cycles keeps "color" for volumes.
        if re.fullmatch("uv[0-7]?", name) and values.shape[1] == 2:
            _store_uv(mesh, name, values, corners)
        elif name == "id" or np.array_equal(values, values[kept][vertices], equal_nan=True):
            _store(mesh, shown, values[kept])
        else:
            _store(mesh, shown, values[corners], "CORNER")
    mesh.update(calc_edges=len(corners) > 0)
    if normals is not None:
        mesh.normals_split_custom_set(normals[corners])  # This also marks the edges that they differ across as sharp.


def _vertices(firsts: np.ndarray, corners: np.ndarray, starts: np.ndarray, edges: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each point's vertex in Blender, and each vertex's first point. Blender cannot have a face that repeats a vertex."""
    points = np.arange(len(firsts), dtype=np.int32)
    if len(corners):
        following = np.roll(corners, -1)
        following[np.append(starts[1:], len(corners)) - 1] = corners[starts]
        apart = np.concatenate([corners[firsts[corners] == firsts[following]], *(edge.ravel() for edge in edges)])
        firsts = np.where(np.isin(firsts, firsts[apart]), points, firsts)
    kept = firsts == points
    return (np.cumsum(kept, dtype=np.int32) - 1)[firsts], points[kept]


def _store_uv(mesh: bpy.types.Mesh, name: str, uv: np.ndarray, corners: np.ndarray) -> None:
    """The top of a texture is at v = 0 in procgen, and at v = 1 in Blender."""
    flipped = np.stack([uv[:, 0], 1 - uv[:, 1]], 1).astype(np.float32)
    if len(corners):
        mesh.uv_layers.new(name="UVMap" if name == "uv" else name, do_init=False).uv.foreach_set("vector", flipped[corners].ravel())
    else:
        _store(mesh, name, flipped)


def _edges(curve: library.Curve) -> np.ndarray:
    points = np.arange(curve.start, curve.start + curve.count, dtype=np.int32)
    return np.stack([points, np.roll(points, -1)], 1)[:curve.count if curve.closed and curve.count > 2 else -1]


def read_records(source: library.Instances) -> np.ndarray:
    return _array(source.records, source.count, source.stride)


def read_instances(source: library.Instances) -> dict[str, np.ndarray]:
    """The instances' P, orient, scale and tint, and those of data0 to data3 that they have."""
    records = read_records(source)

    def column(offset: int, absent: tuple[float, ...]) -> np.ndarray:
        return records[:, offset:offset + len(absent)] if offset >= 0 else np.tile(np.float32(absent), (source.count, 1))

    data = {f"data{lane}": column(offset, (0, 0, 0, 0)) for lane, offset in enumerate(source.data) if offset >= 0}
    return {"P": column(source.position, (0, 0, 0)), "orient": column(source.orient, IDENTITY),
            "scale": column(source.scale, (1, 1, 1)), "tint": column(source.color, (1, 1, 1, 1)), **data}


def write_instances(mesh: bpy.types.Mesh, columns: dict[str, np.ndarray]) -> None:
    """Writes a loose vertex for each instance. Its orient becomes the Euler angles of the attribute rotation."""
    _start(mesh, columns["P"])
    _store(mesh, "rotation", euler(columns["orient"]))
    for name in sorted(columns.keys() - {"P", "orient"}):
        _store(mesh, name, columns[name])
    mesh.update()
