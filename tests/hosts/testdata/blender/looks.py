"""Checks textures, effects and lights in small Cycles renders. Run it inside a Blender that has the extension, in an empty folder."""
import json
import math
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy as np
from mathutils import Matrix

RED, GREEN, BLUE, WHITE, BLACK = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 0)
QUARTERS = [RED, GREEN, BLUE, WHITE]  # in reading order
FRONT = Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Translation((0, 0, 5))
SIDE = Matrix.Rotation(math.pi / 2, 4, "Z") @ FRONT


def write_texture() -> None:
    """The white quarter is transparent."""
    image = bpy.data.images.new("quarters", 16, 16, alpha=True)
    texels = np.array([[(*BLUE, 1), (*WHITE, 0)], [(*RED, 1), (*GREEN, 1)]], np.float32)  # Blender's first row is the bottom one.
    image.pixels.foreach_set(texels.repeat(8, 0).repeat(8, 1).ravel())
    image.save(filepath=str(Path("quarters.png").resolve()))


def play(nodes: dict[str, Any], outputs: dict[str, Any]) -> bpy.types.Object:
    """Starts an empty scene, whose camera sees a square metre, with one generator."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.matrix_world, scene.camera.data.type, scene.camera.data.ortho_scale = FRONT, "ORTHO", 1
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 16, 16
    scene.cycles.samples, scene.cycles.use_denoising, scene.render.image_settings.file_format = 4, False, "OPEN_EXR"
    Path("test.procGraph").write_text(json.dumps({"procGraph": 1, "nodes": nodes, "outputs": outputs}))
    bpy.ops.procgen.add_generator(filepath=str(Path("test.procGraph").resolve()))
    assert not bpy.context.object.procgen.message, bpy.context.object.procgen.message
    return bpy.context.object


def expect(colors: list[Any], tolerance: float = 0.06) -> None:
    """Renders, and compares the middle of each quarter with its colour."""
    bpy.context.scene.render.filepath = str(Path("render.exr").resolve())
    bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(bpy.context.scene.render.filepath).pixels).reshape(16, 16, 4)[::-1, :, :3]
    found = [pixels[row:row + 2, column:column + 2].mean((0, 1)) for row in (3, 11) for column in (3, 11)]
    assert np.allclose(found, colors, atol=tolerance), found


def quad(properties: dict[str, Any], uv: str = "@uv", **material: Any) -> bpy.types.Object:
    nodes = {"quad": {"type": "mesh.quad"}, "mapped": {"type": "attribute.set", "geometry": "quad", "set": {"uv": uv}},
             "paint": {"type": "material", "properties": properties, **material}}
    return play(nodes, {"quad": {"geometry": "mapped", "material": "paint"}})


def sprite(**ports: Any) -> None:
    play({"point": {"type": "points.list", "positions": [[0, 0, 0]]},
          "sprite": {"type": "particles.sprites", "geometry": "point", "texture": "quarters.png", **ports}}, {"sprite": {"geometry": "sprite"}})


def test_a_texture_is_upright_and_is_saved_in_the_file() -> None:
    quad({"emissive": WHITE, "emissive_texture": "quarters.png"})
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("textured.blend").resolve()))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    expect(QUARTERS)


def test_each_axis_wraps_as_the_sampler_says() -> None:
    quad({"emissive": WHITE, "emissive_texture": "quarters.png", "emissive_sampler": [2, 1, 0, 0]}, "@uv + 1")
    expect([WHITE, BLUE, WHITE, BLUE])


def test_a_cutout_has_holes() -> None:
    quad({"emissive": WHITE, "base_color_texture": "quarters.png"}, shader="@builtin::pbr_cutout")
    expect([WHITE, WHITE, WHITE, BLACK])


def test_a_light_shows_the_base_colour_at_its_brightness() -> None:
    play({"quad": {"type": "mesh.quad"}, "bulb": {"type": "points.list", "positions": [[0, 0, 4]]},
          "bright": {"type": "attribute.set", "geometry": "bulb", "set": {"color": [16, 16, 16, 1]}},
          "paint": {"type": "material", "properties": {"roughness": 1, "base_color_texture": "quarters.png"}}},
         {"quad": {"geometry": "quad", "material": "paint"}, "lamp": {"light": "bright"}})
    expect(QUARTERS)


def test_a_sprite_follows_the_camera() -> None:
    sprite(blend="additive")
    expect([RED, GREEN, BLUE, BLACK])
    bpy.context.scene.camera.matrix_world = SIDE
    expect([RED, GREEN, BLUE, BLACK])


def test_a_sprite_rolls_and_plays_its_flipbook() -> None:
    sprite(roll=math.pi / 2)
    expect([GREEN, BLACK, RED, BLUE])
    sprite(flipbook={"columns": 2, "rows": 2, "frame": 6})
    expect([BLUE] * 4)


def test_a_beam_and_a_trail_are_strips_that_face_the_camera() -> None:
    style = {"shape": "square", "blend": "additive", "width": 0.4}
    play({"emit": {"type": "particles.emit", "bursts": [{"time": 0, "count": 1}], "lifetime": 9, "set": {"P": [0, -0.25, -1], "v": [0, 0, 1]}},
          "move": {"type": "particles.simulate", "particles": "emit"},
          "trail": {"type": "particles.trail", "geometry": "move", "time": 2, "fade": False, "color": BLUE, **style},
          "beam": {"type": "particles.beam", "from": [0, 0.25, 0], "to": [0, 0.25, -1], "color": RED, **style}},
         {"trail": {"geometry": "trail"}, "beam": {"geometry": "beam"}})
    bpy.context.scene.camera.matrix_world = SIDE
    bpy.context.scene.frame_set(25)
    expect([BLACK, RED, BLACK, BLUE])


def test_a_liquid_on_the_gpu_is_a_closed_mesh_with_its_normals_and_foam() -> None:
    tank: dict[str, Any] = {"spacing": 0.1, "center": [0, 0.5, 0], "size": [1, 1, 1]}
    nodes = {"block": {"type": "points.create", "count": 125, "P": "0.1 * vec3(@index % 5 - 2, floor(@index / 25) + 3, floor(@index / 5) % 5 - 2)"},
             "water": {"type": "sim.liquid", "geometry": "block", **tank},
             "skin": {"type": "particles.surface", "geometry": "water", "foam": 0.5, **tank},
             "mesh": {"type": "geometry.realize", "geometry": "skin"}}
    generator = play(nodes, {"skin": {"geometry": "skin"}, "mesh": {"geometry": "mesh"}})
    skin, mesh = (next(child.data for child in generator.children if child.name.endswith(name)) for name in ("skin", "mesh"))
    assert len(generator.children) == 2 and not skin.validate() and len(skin.polygons) > 100
    assert len(skin.vertices) - len(skin.edges) + len(skin.polygons) == 2
    drawn, realised = (np.array([vertex.co for vertex in shape.vertices]) for shape in (skin, mesh))
    assert np.allclose([drawn.min(0), drawn.max(0)], [realised.min(0), realised.max(0)], atol=0.01)
    for polygon in skin.polygons:
        assert polygon.normal.dot(np.subtract(polygon.center, (0, 0.5, 0))) > 0
        assert all(skin.corner_normals[corner].vector.dot(polygon.normal) > 0.7 for corner in polygon.loop_indices)
    assert all(abs(value.color[0] - 0.5) < 0.02 for value in skin.attributes["data0"].data)
    assert any(node.type == "BSDF_PRINCIPLED" and node.inputs["Transmission Weight"].default_value for node in skin.materials[0].node_tree.nodes)


def test_an_unexpected_exception_becomes_the_message() -> None:
    generator = quad({})
    with mock.patch.object(sys.modules["bl_ext.user_default.procgen.parts"], "update", side_effect=KeyError("surprise")):
        bpy.context.scene.frame_set(2)
    assert "KeyError" in generator.procgen.message and "surprise" in generator.procgen.message, generator.procgen.message
    bpy.context.scene.frame_set(3)
    assert not generator.procgen.message


write_texture()
for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
