"""Trades files with Blender, in the current folder: blender --background --python exchange.py -- FILE...

It imports each FILE, then exports a scene of its own as blender.glb, .obj and .ply, and a skinned one as rigged.glb.
What Blender sees in each goes to facts.json, in procgen's axes.
"""

import json
import sys

import bpy
import numpy

if "bool" not in vars(numpy):  # Blender 3.4's glTF add-on is older than Debian's NumPy
    numpy.bool = bool


def facts():
    bpy.context.view_layer.update()
    triangles, points = 0, []
    for thing in bpy.context.scene.objects:
        if thing.type == "MESH":
            thing.data.calc_loop_triangles()
            triangles += len(thing.data.loop_triangles)
            points += [thing.matrix_world @ vertex.co for vertex in thing.data.vertices]
    points = numpy.array([(p.x, p.z, -p.y) for p in points])
    return {"triangles": triangles, "bounds": [points.min(0).tolist(), points.max(0).tolist()]}


def clear():
    bpy.ops.wm.read_factory_settings(use_empty=True)


def build():
    bpy.ops.mesh.primitive_monkey_add(location=(1, 2, 3), rotation=(0.3, 0.2, 1))
    monkey = bpy.context.object
    monkey.scale = (1, 2, 0.5)
    paint = bpy.data.materials.new("red paint")
    paint.use_nodes = True
    paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.5, 0.25, 0.125, 1)
    monkey.data.materials.append(paint)
    twin = bpy.data.objects.new("mirrored twin", monkey.data)
    twin.location, twin.scale, twin.parent = (4, 0, 0), (-1, 1, 1), monkey
    bpy.context.collection.objects.link(twin)
    bpy.ops.mesh.primitive_cylinder_add(location=(-3, 0, 0))


def build_rigged():
    """A skinned cone whose armature is shrunk and turned, as a character's often is."""
    bpy.ops.mesh.primitive_cone_add(location=(0, 10, 50), radius1=30, depth=100)
    cone = bpy.context.object
    bpy.ops.object.armature_add(location=(5, 0, 0))
    rig = bpy.context.object
    cone.parent = rig
    cone.modifiers.new("skin", "ARMATURE").object = rig
    cone.vertex_groups.new(name="Bone").add(range(len(cone.data.vertices)), 1, "REPLACE")
    rig.scale, rig.rotation_euler = (0.01, 0.01, 0.01), (1, 0, 0.5)


found = {}
for name in sys.argv[sys.argv.index("--") + 1 :]:
    clear()
    if name.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=name)
        bpy.context.scene.frame_set(0)  # the start of any motion
    else:
        bpy.ops.wm.obj_import(filepath=name)
    found[name] = facts()

clear()
build()
found["blender"] = facts()
bpy.ops.export_scene.gltf(filepath="blender.glb")
bpy.ops.wm.obj_export(filepath="blender.obj")
if bpy.app.version < (4, 0):
    bpy.ops.export_mesh.ply(filepath="blender.ply", axis_forward="-Z", axis_up="Y")
else:
    bpy.ops.wm.ply_export(filepath="blender.ply", forward_axis="NEGATIVE_Z", up_axis="Y")

clear()
build_rigged()
found["rigged.glb"] = facts()
bpy.ops.export_scene.gltf(filepath="rigged.glb")

with open("facts.json", "w") as out:
    json.dump(found, out)
