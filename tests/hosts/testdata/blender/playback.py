"""Uses the extension as an artist would. Run it inside a Blender that has the extension, in an empty folder."""
import math
from pathlib import Path

import addon_utils
import bpy
from mathutils import Quaternion, Vector

GRAPH = """{"procGraph": 1,
  "inputs": {"height": {"type": "float", "default": 2, "min": 0.1, "max": 9, "doc": "Of the tower."}, "paint": {"type": "color", "default": [1, 0, 0]}},
  "nodes": {
    "box": {"type": "mesh.box", "size": [1, "$height", 3]}, "chip": {"type": "mesh.box"},
    "coat": {"type": "material", "properties": {"base_color": "$paint"}},
    "emit": {"type": "particles.emit", "rate": 4, "lifetime": 9,
             "set": {"v": [0, SPEED, 0], "scale": 0.5, "orient": "quatAxisAngle(vec3(1, 2, 3), @id)"}},
    "sim": {"type": "particles.simulate", "particles": "emit"},
    "chips": {"type": "geometry.instance", "geometry": "sim", "mesh": "chip"},
    "wire": {"type": "curve.polyline", "positions": [[0, 0, 0], [1, 0, 0], [1, 1, 0]], "closed": true},
    "bulb": {"type": "points.list", "positions": [[0, 5, 1]]}},
  "outputs": {"tower": {"geometry": "box", "material": "coat"}, "chips": {"geometry": "chips"}, "wire": {"geometry": "wire"}, "lamp": {"light": "bulb"}}}"""
path = Path("tower.procGraph").resolve()


def near(a, b):
    assert (Vector(a) - Vector(b)).length < 1e-3, f"{a} is not {b}"


def part(name):
    return bpy.data.objects["tower " + name]


def tower_top():
    bpy.context.view_layer.update()
    return [max((part("tower").matrix_world @ v.co)[axis] for v in part("tower").data.vertices) for axis in range(3)]


def chips():
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return [(i.matrix_world.copy(), len(i.object.data.polygons)) for i in instances if i.is_instance and i.parent.name == "tower chips"]


def edit(speed):
    path.write_text(GRAPH.replace("SPEED", speed))
    bpy.ops.procgen.reload()
    bpy.context.view_layer.update()


path.write_text(GRAPH.replace("SPEED", "2"))
scene = bpy.context.scene
bpy.ops.procgen.add_generator(filepath=str(path))
generator = bpy.context.object
assert generator.procgen.message == "", generator.procgen.message
shown = generator.id_properties_ui("height").as_dict()
assert (generator["height"], shown["max"], shown["description"]) == (2, 9, "Of the tower."), shown
near(tower_top(), (0.5, 1.5, 1))
near(part("tower").data.materials[0].diffuse_color, (1, 0, 0, 1))
near(part("lamp").matrix_world.translation, (0, -1, 5))
assert (len(part("tower").data.polygons), len(part("wire").data.edges), chips()) == (6, 3, [])
assert (len(part("tower").data.vertices), len(part("tower").data.edges), part("tower").data.validate()) == (8, 12, False)
for face in part("tower").data.polygons:
    near(part("tower").data.corner_normals[face.loop_start].vector, face.normal)

# One second in, at 24 frames a second, four chips have been born, a quarter of a second apart.
scene.frame_set(25)
assert [faces for _, faces in chips()] == [6] * 4, chips()
for serial, (matrix, _) in enumerate(chips()):
    near(matrix.translation, (0, 0, 2 * (0.75 - serial / 4)))
    expected = Quaternion((1, 0, 0), math.pi / 2) @ Quaternion(Vector((1, 2, 3)).normalized(), serial)
    near(matrix.to_3x3() @ Vector((2, 4, -2)), expected @ Vector((1, 2, -1)))
scene.frame_set(13)
assert len(chips()) == 2

generator["height"] = 6.0
generator.update_tag()
near(tower_top(), (0.5, 1.5, 3))
generator.keyframe_insert('["height"]', frame=25)
generator["height"] = 1.0
generator.keyframe_insert('["height"]', frame=13)
scene.frame_set(25)
near(tower_top(), (0.5, 1.5, 3))

edit('"oops"')
assert "oops" in generator.procgen.message and len(chips()) == 4, generator.procgen.message
edit("4")
assert generator.procgen.message == ""
near(chips()[0][0].translation, (0, 0, 3))

bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").resolve()))
count = len(bpy.data.objects)
bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
bpy.context.scene.frame_set(49)
assert len(chips()) == 8 and len(bpy.data.objects) == count

# Names that Blender keeps for itself, and a range that its integers cannot hold.
odd = Path("odd.procGraph").resolve()
odd.write_text("""{"procGraph": 1, "inputs": {"procgen": {"type": "int", "default": 7, "max": 1e12}, "%s": {"type": "float", "default": 1}},
  "nodes": {"box": {"type": "mesh.box"}, "marked": {"type": "attribute.set", "geometry": "box", "set": {"position": "$procgen"}}},
  "outputs": {"box": {"geometry": "marked"}}}""" % ("long" * 20))
bpy.ops.procgen.add_generator(filepath=str(odd))
assert bpy.context.object["procgen_"] == bpy.data.objects["odd box"].data.attributes["position_"].data[0].value == 7

bpy.ops.procgen.add_generator(filepath="no_such_graph")
assert "no_such_graph" in bpy.context.object.procgen.message
addon_utils.disable("bl_ext.user_default.procgen")
