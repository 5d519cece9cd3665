"""Plays GLB files in Blender, in the current folder: blender --background --python poses.py -- FILE...

It first exports an animated scene of its own as acted.glb. For that scene, under the name "acted.glb", and for each FILE,
poses.json gets the positions of the visible vertices at some times, in procgen's axes.
"""
import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

vars(numpy).setdefault("bool", bool)  # Blender 3.4's glTF add-on is older than Debian's NumPy.

FPS = 20
FRAMES = (0, 3, 7, 10, 16, 20)


def start() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps, bpy.context.scene.frame_start, bpy.context.scene.frame_end = FPS, 0, FRAMES[-1]


def pose(frame: int) -> dict[str, Any]:
    bpy.context.scene.frame_set(frame)
    points = []
    for thing in bpy.context.visible_objects:
        posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
        if thing.type == "MESH" and posed.matrix_world.determinant():
            points += [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
    return {"time": frame / FPS, "points": [(p.x, p.z, -p.y) for p in points]}


def animate(owner: Any, name: str, *values: Any) -> None:
    for frame, value in zip((0, 8, 20), values, strict=True):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def build() -> None:
    """A limb with two bones and a shape key, on a rig that moves, and a cone whose stretched parent shears it."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    tip = rig.data.edit_bones.new("Tip")
    tip.head, tip.tail, tip.parent = (0, 0, 1), (0, 0, 2), rig.data.edit_bones["Bone"]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=6, location=(0, 0, 1))
    limb = bpy.context.object
    limb.parent, limb.modifiers.new("skin", "ARMATURE").object = rig, rig
    root, end = limb.vertex_groups.new(name="Bone"), limb.vertex_groups.new(name="Tip")
    limb.shape_key_add()
    bulge = limb.shape_key_add(name="bulge")
    for vertex in limb.data.vertices:
        root.add([vertex.index], (1 - vertex.co.z) / 2, "REPLACE")
        end.add([vertex.index], (1 + vertex.co.z) / 2, "REPLACE")
        bulge.data[vertex.index].co.x *= 2
    animate(bulge, "value", 0, 1, 0.3)
    animate(rig, "location", (0, 0, 0), (1, 2, 0), (3, 0, 1))
    animate(rig.pose.bones["Tip"], "rotation_quaternion", (1, 0, 0, 0), (0.8, 0.6, 0, 0), (0.6, 0, 0, -0.8))
    bpy.ops.object.empty_add(location=(-4, 0, 0))
    holder = bpy.context.object
    animate(holder, "scale", (1, 1, 1), (2, 1, 0.5), (1, 3, 1))
    bpy.ops.mesh.primitive_cone_add(vertices=5, location=(1, 0, 0))
    bpy.context.object.parent = holder
    animate(bpy.context.object, "rotation_euler", (0, 0, 0), (0.5, 1, 0), (2, 1, 1))


start()
build()
poses = {"acted.glb": [pose(frame) for frame in FRAMES]}
bpy.context.scene.frame_set(0)
bpy.ops.export_scene.gltf(filepath="acted.glb")
for file in sys.argv[sys.argv.index("--") + 1:]:
    start()
    bpy.ops.import_scene.gltf(filepath=file)
    poses[file] = [pose(frame) for frame in FRAMES]
Path("poses.json").write_text(json.dumps(poses))
