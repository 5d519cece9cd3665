"""Builds the mesh that particles.surface makes in its vertex shader when its points are on the GPU."""
import bpy
import numpy as np

from . import library, meshes
from .vectors import unit

# A record is a polygon's four corners, in the order of a strip. Each is a position and a number that packs its normal and foam.
_CORNERS = 4
_LEAST_PACKED = 512


def is_surface(draw: library.Draw) -> bool:
    """Whether each instance is a polygon. Any material may draw them, so they are known by their records, as in the shader."""
    if not draw.instances or draw.mesh.point_count != _CORNERS:
        return False
    layout = draw.instances.contents
    if layout.stride != 4 * _CORNERS or list(layout.data) != [0, 4, 8, 12]:
        return False
    return bool((meshes.read_records(layout)[:, 3::4] >= _LEAST_PACKED).all())


def write(mesh: bpy.types.Mesh, draw: library.Draw) -> None:
    """Writes the polygons, joined at the corners that they share."""
    corners = meshes.read_records(draw.instances.contents).reshape(-1, _CORNERS, 4)[:, [0, 1, 3, 2]]
    keys = np.ascontiguousarray(corners).view("V16").ravel()
    _, firsts, points = np.unique(keys, return_index=True, return_inverse=True)
    vertices, quads = corners.reshape(-1, 4)[firsts], points.reshape(-1, _CORNERS)
    # The sides of the box can press two corners into one. Blender cannot have a face that repeats a vertex.
    kept = quads != np.roll(quads, 1, axis=1)
    kept &= ((kept.sum(1) > 2) & (quads[:, 0] != quads[:, 2]) & (quads[:, 1] != quads[:, 3]))[:, None]
    sizes = kept.sum(1)[kept.any(1)]
    packed = vertices[:, 3].astype(np.int32)
    data0 = np.zeros((len(packed), 4), np.float32)
    data0[:, 0] = (packed >> 18) / 63
    meshes.write_columns(mesh, {"P": vertices[:, :3], "N": _normals(packed), "data0": data0}, quads[kept], [], np.cumsum(sizes) - sizes)


def _normals(packed: np.ndarray) -> np.ndarray:
    """Unfolds points of the octahedron, whose two coordinates have nine bits each."""
    folded = (np.stack([packed & 511, packed >> 9 & 511], 1) - 256) / 255
    y = 1 - abs(folded).sum(1)
    across = np.where(y[:, None] < 0, np.copysign(1 - abs(folded[:, ::-1]), folded), folded)
    return unit(np.stack([across[:, 0], y, across[:, 1]], 1), np.array([0, 1, 0]))
