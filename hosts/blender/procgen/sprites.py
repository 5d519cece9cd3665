"""Does the work of @builtin::sprite that Blender needs: facing the camera, choosing flipbook frames, and simple shapes."""
import functools

import numpy as np
from mathutils import Matrix

from . import library
from .vectors import from_axes, rotate, unit

# The values of the shader's facing and shape properties.
_VELOCITY, _AXIAL, _VERTICAL, _HORIZONTAL, _FIXED = range(1, 6)
_SQUARE, _GLOW, _SMOKE, _RING, _STAR, _DISC = 0, 2, 4, 6, 7, 8


def is_sprite(material: library.Material | None) -> bool:
    return material is not None and bool(material.shader in (b"@builtin::sprite", b"@builtin::flipbook"))


def arrange(columns: dict[str, np.ndarray], material: library.Material, camera: Matrix) -> None:
    """Rotates and stretches the instances' unit quads toward a camera in the generator's space, and adds their flipbook cells."""
    numbers = {name: p.numbers[:] for name, p in material.named_properties().items()}
    zeros = np.zeros((len(columns["P"]), 4), np.float32)
    motion, playback = columns.get("data0", zeros), columns.get("data1", zeros)
    right, up = _axes(int(numbers["facing"][0]), columns, motion[:, :3], np.array(numbers["up"][:3]), np.array(camera))
    cos, sin = np.cos(motion[:, 3:]), np.sin(motion[:, 3:])
    right, up = right * cos + up * sin, up * cos - right * sin
    width, height = columns["scale"][:, :1], columns["scale"][:, 1:2] * (1 + playback[:, 3:])
    pivot = numbers["pivot"]
    columns["P"] = columns["P"] + right * width * (0.5 - pivot[0]) + up * height * (pivot[1] - 0.5)
    columns["orient"] = from_axes(right, up)
    columns["scale"] = np.hstack([width, height, np.ones_like(width)])
    columns["cell"] = _cells(np.floor(playback[:, 0]), numbers)


def _axes(facing: int, columns: dict[str, np.ndarray], velocity: np.ndarray, axis: np.ndarray, camera: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sprite's right and up, before its roll."""
    view = camera[:3, 3] - columns["P"]
    x, y, _ = np.eye(3)
    camera_right = unit(np.broadcast_to(camera[:3, 0], view.shape), x)
    camera_up = unit(np.cross(camera[:3, 2], camera_right), y)
    axis = unit(np.broadcast_to(axis, view.shape), y)
    if facing == _FIXED:
        return rotate(columns["orient"], x), rotate(columns["orient"], y)
    if facing == _HORIZONTAL:
        right = unit(x - axis * axis[:, :1], -y)
        return right, np.cross(axis, right)
    if facing in (_VELOCITY, _AXIAL):
        axis = unit(velocity, rotate(columns["orient"], y) if facing == _VELOCITY else camera_up)
    elif facing != _VERTICAL:
        return camera_right, camera_up
    return unit(np.cross(axis, view), camera_right), axis


def _cells(step: np.ndarray, numbers: dict[str, list[float]]) -> np.ndarray:
    """The bottom left corner of each sprite's flipbook frame, in Blender's UV space."""
    first, last = numbers["frames"][:2]
    span = abs(last - first)
    end = 2 * span if numbers["frame_bounce"][0] else span
    period = max(end, 1) if numbers["frame_bounce"][0] else span + 1
    step = step % period if numbers["frame_loop"][0] else step.clip(0, end)
    columns, rows = numbers["grid"][:2]
    row, column = np.divmod(np.round(first + np.sign(last - first) * (span - abs(span - step))), columns)
    return np.stack([column / columns, 1 - (row + 1) / rows, np.zeros_like(row)], 1)


@functools.cache
def mask(shape: int) -> np.ndarray | None:
    """White RGBA pixels whose alpha is a round stand-in for a procedural shape. A square needs none."""
    if shape == _SQUARE:
        return None
    steps = np.linspace(-1, 1, 128)
    radius = np.hypot(steps, steps[:, None])
    window = (1 - radius**2).clip(0) ** 2
    glow = window * 0.02 / (0.02 + radius**2)
    covers = {_GLOW: glow, _STAR: glow, _SMOKE: window, _RING: np.exp(-((radius - 0.86) / 0.04) ** 2), _DISC: ((1 - radius) * 64).clip(0, 1)}
    pixels = np.full((*radius.shape, 4), 255, np.uint8)
    pixels[..., 3] = np.round(255 * covers.get(shape, window * np.exp(-2.5 * radius**2)))
    return pixels
