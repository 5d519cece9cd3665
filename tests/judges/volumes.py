"""Bakes volumes in Blender, and samples them and the .vdb files named after "--". It writes samples.json."""

import itertools
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import bpy


def with_nodes(mesh: Any) -> tuple[Any, Any]:
    """Returns a new object, and its empty tree of geometry nodes."""
    thing = bpy.data.objects.new("thing", mesh)
    bpy.context.scene.collection.objects.link(thing)
    tree = bpy.data.node_groups.new("tree", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    thing.modifiers.new("nodes", "NODES").node_group = tree
    return thing, tree


def node(tree: Any, kind: str, **inputs: Any) -> Any:
    made = tree.nodes.new(kind)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made


def bake_smoke() -> None:
    """Writes cache/data/fluid_data_####.vdb with the default cache settings."""
    bpy.ops.mesh.primitive_cube_add(size=0.6)
    flow = bpy.context.object.modifiers.new("fluid", "FLUID")
    flow.fluid_type = "FLOW"
    flow.flow_settings.flow_behavior = "INFLOW"
    bpy.ops.mesh.primitive_cube_add(size=2)
    domain = bpy.context.object.modifiers.new("fluid", "FLUID")
    domain.fluid_type = "DOMAIN"
    settings = domain.domain_settings
    settings.resolution_max, settings.cache_frame_end, settings.cache_type = 20, 6, "ALL"
    settings.cache_directory = str(Path("cache").resolve())
    bpy.ops.fluid.bake_all()


def bake_nodes() -> None:
    """Writes nodes.vdb through a Bake node."""
    thing, tree = with_nodes(bpy.data.meshes.new("none"))
    noise = node(tree, "ShaderNodeTexNoise").outputs[0]
    cube = node(tree, "GeometryNodeVolumeCube", Density=noise, Min=(0.1, 0.2, 0.3), Max=(1.65, 1.75, 1.85))
    baked = node(tree, "GeometryNodeBake")
    if not baked.bake_items:
        baked.bake_items.new("GEOMETRY", "Geometry")
    tree.links.new(cube.outputs[0], baked.inputs[0])
    node(tree, "NodeGroupOutput", Geometry=baked.outputs[0])
    modifier = thing.modifiers[0]
    modifier.bake_target, modifier.bake_directory = "DISK", str(Path("baked").resolve())
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").resolve()))
    bpy.ops.object.geometry_node_bake_single(session_uid=thing.session_uid, modifier_name=modifier.name, bake_id=modifier.bakes[0].bake_id)
    shutil.copy(next(Path("baked").rglob("*.vdb")), "nodes.vdb")


def sample(file: str, points: list[tuple[float, ...]]) -> dict[str, Any]:
    volume = bpy.data.volumes.new("volume")
    volume.filepath = str(Path(file).resolve())
    if not volume.grids.load():
        raise RuntimeError(f"{file}: {volume.grids.error_message}")
    mesh = bpy.data.meshes.new("points")
    mesh.from_pydata(points, [], [])
    thing, tree = with_nodes(mesh)
    source = node(tree, "GeometryNodeObjectInfo", Object=bpy.data.objects.new("volume", volume))
    grid = node(tree, "GeometryNodeGetNamedGrid", Volume=source.outputs["Geometry"], Name="density")
    value = node(tree, "GeometryNodeSampleGrid", Grid=grid.outputs["Grid"], Position=node(tree, "GeometryNodeInputPosition").outputs[0])
    stored = node(tree, "GeometryNodeStoreNamedAttribute", Geometry=node(tree, "NodeGroupInput").outputs[0], Name="sampled", Value=value.outputs[0])
    node(tree, "NodeGroupOutput", Geometry=stored.outputs[0])
    sampled = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.attributes["sampled"]
    return {"grids": [g.name for g in volume.grids], "density": [v.value for v in sampled.data]}


bpy.ops.wm.read_factory_settings(use_empty=True)
bake_smoke()
bake_nodes()
places = list(itertools.product([0.43 + 0.13 * i for i in range(8)], repeat=3))
files = ["cache/data/fluid_data_0006.vdb", "nodes.vdb", *sys.argv[sys.argv.index("--") + 1 :]]
Path("samples.json").write_text(json.dumps({"points": places, "files": {file: sample(file, places) for file in files}}))
