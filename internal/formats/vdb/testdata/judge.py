"""Makes and samples .vdb files with OpenVDB itself: judge.py make | sample."""

import itertools
import json
import math
import random
import sys
from typing import Any

import pyopenvdb as vdb


def noisy(grid: Any, name: str, transform: Any = None) -> Any:
    """Fills a ball that straddles the origin, and so eight of the root's children."""
    grid.name = name
    grid.transform = transform or vdb.createLinearTransform(0.1)
    voxels = grid.getAccessor()
    for p in itertools.product(range(-7, 12), repeat=3):
        if math.dist(p, (2, 3, 1)) < 8.5:
            x = 0.1 * p[0] + 0.03 * p[1] * p[2] + random.random()
            value = {"float": x, "vec3s": (x, p[1], -p[2]), "bool": x > 0.6}[grid.valueTypeName]
            voxels.setValueOn(p, value)
    return grid


def mapped(rows: list[list[float]], move: list[float]) -> Any:
    return vdb.createLinearTransform([[*row, 0] for row in rows] + [[*move, 1]])


def make() -> None:
    random.seed(1)
    vdb.write("fog.vdb", [noisy(vdb.FloatGrid(), "density"), noisy(vdb.Vec3SGrid(), "velocity"), noisy(vdb.BoolGrid(), "solid")])

    sphere = vdb.createLevelSetSphere(2.0, (1, 2, 3), 0.1)
    sphere.name = "surface"
    vdb.write("level_set.vdb", [sphere])

    # Each leaf has other inactive values, so that every kind of mask compression occurs.
    inactive = vdb.FloatGrid(2.0)
    inactive.name = "inactive"
    voxels = inactive.getAccessor()
    for leaf, values in enumerate([[2], [-2], [5], [2, -2], [2, 5], [5, 6], [5, 6, 7]]):
        for x, y, z in itertools.product(range(8), repeat=3):
            if (x + y + z) % 3:
                voxels.setValueOff((8 * leaf + x, y, z), random.choice(values))
            else:
                voxels.setValueOn((8 * leaf + x, y, z), random.random())
    vdb.write("inactive.vdb", [inactive])

    tiles = vdb.FloatGrid(0.25)
    tiles.name = "density"
    tiles.fill((-11, -3, 0), (131, 127, 139), 3.0)
    vdb.write("tiles.vdb", [tiles])

    huge = vdb.FloatGrid()
    huge.name = "density"
    huge.fill((0, 0, 0), (4095, 4095, 4095), 2.0)
    huge.fill((-128, 0, 0), (-1, 255, 127), 5.0)
    huge.fill((-5000, 9000, 3), (-4990, 9010, 13), 70000.0)
    vdb.write("huge.vdb", [huge])

    c, s = 0.1 * math.cos(0.5), 0.1 * math.sin(0.5)
    transforms = {
        "uniform": mapped([[0.1, 0, 0], [0, 0.1, 0], [0, 0, 0.1]], [0.5, 0.25, -1]),
        "coarse": vdb.createLinearTransform(0.25),
        "stretched": mapped([[0.1, 0, 0], [0, 0.2, 0], [0, 0, 0.15]], [0, 0, 0]),
        "stretched_and_moved": mapped([[0.1, 0, 0], [0, 0.2, 0], [0, 0, 0.15]], [1, 0, 0.3]),
        "mirrored": mapped([[0, 0.1, 0], [0, 0, -0.1], [0.1, 0, 0]], [0.5, 0.25, -1]),
        "rotated": mapped([[c, s, 0], [-s, c, 0], [0.02, 0, 0.1]], [0.3, 0.1, 0]),
    }
    grids = [noisy(vdb.FloatGrid(), name, transform) for name, transform in transforms.items()]
    instance = grids[0].copy()
    instance.name, instance.transform = "instance", transforms["rotated"]
    vdb.write("transforms.vdb", [*grids, instance])

    faces = noisy(vdb.Vec3SGrid(), "vel")
    faces.gridClass = "staggered"
    vdb.write("staggered.vdb", [faces])

    vdb.write("names.vdb", [noisy(vdb.FloatGrid(), name) for name in ["", "heat", "heat", "P"]])
    vdb.write("empty.vdb", [vdb.FloatGrid()])
    vdb.write("frustum.vdb", [noisy(vdb.FloatGrid(), "cone", vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 2)), grids[0]])


def interpolate(voxels: Any, p: list[float], component: int) -> float:
    total = 0.0
    for corner in itertools.product(*[(math.floor(x), math.floor(x) + 1) for x in p]):
        value = voxels.getValue(corner)
        total += math.prod(1 - abs(x - i) for x, i in zip(p, corner, strict=True)) * (value[component] if isinstance(value, tuple) else value)
    return total


def describe(grid: Any, points: list[list[float]]) -> dict[str, Any]:
    voxels = grid.getConstAccessor()
    values = []
    for point in points:
        for component in range(3 if grid.valueTypeName == "vec3s" else 1):
            p = list(grid.transform.worldToIndex(tuple(point)))
            p[component] += 0.5 * (grid.gridClass == "staggered")
            values.append(interpolate(voxels, p, component))
    lo, hi = grid.evalActiveVoxelBoundingBox()
    return {
        "values": values,
        "class": grid.gridClass,
        "active": grid.activeVoxelCount(),
        "leaves": grid.leafCount(),
        "corners": [grid.transform.indexToWorld(p) for p in itertools.product(*zip(lo, hi, strict=True)) if grid.activeVoxelCount()],
        "statsAgree": [grid.metadata.get(f"file_{key}") for key in ("bbox_min", "bbox_max", "voxel_count")] == [lo, hi, grid.activeVoxelCount()],
    }


def sample() -> None:
    """Reads world positions for each file, and prints what each of its grids holds there."""
    files = json.load(sys.stdin)
    json.dump({file: {g.name: describe(g, points) for g in vdb.readAll(file)[0]} for file, points in files.items()}, sys.stdout)


{"make": make, "sample": sample}[sys.argv[1]]()
