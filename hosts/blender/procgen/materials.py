"""Builds Blender materials that match procgen's."""
from typing import Any

import bpy

from . import images, library, sprites

_LOOK = "procgen_look"
_WRAPS = ("REPEAT", "EXTEND", "MIRROR")  # in the order of a sampler property's numbers
_WHITE = (1, 1, 1, 1)

# A value is a constant, or the output socket of a node.
Value = Any


def paint(mesh: bpy.types.Mesh, source: library.Material | None, instanced: bool) -> None:
    """Keeps a mesh's material like the graph's. A material that the user has put in its place is left alone."""
    material = mesh.materials[0] if mesh.materials else None
    if material is None:
        material = bpy.data.materials.new(source.name.decode() if source else "procgen")
        material[_LOOK] = ""
        if bpy.app.version < (5, 0):  # Later materials always have nodes.
            material.use_nodes = True
        mesh.materials.clear()
        mesh.materials.append(material)
    colors = [("GEOMETRY", "Color")] * ("Color" in mesh.attributes) + [("INSTANCER", "tint")] * instanced
    look = f"{source.version if source else 0} {colors}"
    if material.get(_LOOK, look) == look:
        return
    source = source or library.Material(blend=b"opaque", base_color=(0.35, 0.35, 0.35, 1), roughness=0.6)
    material.diffuse_color = source.base_color[:]
    material.surface_render_method = "DITHERED" if source.blend == b"opaque" else "BLENDED"
    material.use_backface_culling = source.cull == b"back"
    _Builder(material.node_tree, source).build(colors)
    material[_LOOK] = look
    images.remove_unused()


class _Builder:
    """Writes the nodes of one material."""

    def __init__(self, tree: bpy.types.NodeTree, source: library.Material) -> None:
        self.tree, self.source = tree, source
        self.properties = source.named_properties()  # The textures that have been wired up are removed.

    def build(self, colors: list[tuple[str, str]]) -> None:
        self.tree.nodes.clear()
        sprite = sprites.is_sprite(self.source)
        effect = sprite or self.source.shader in (b"@builtin::beam", b"@builtin::trail")
        base = self.node("RGB").outputs[0]
        base.default_value = self.source.base_color[:]
        color, alpha = base, 1.0 if effect else self.source.base_color[3]
        layers = [self.node("Attribute", attribute_type=kind, attribute_name=name) for kind, name in colors]
        if texture := self.color_texture(sprite):
            layers.append(texture)
        for layer in layers:
            color, alpha = self.multiply(color, layer.outputs["Color"]), self.math("MULTIPLY", alpha, layer.outputs["Alpha"])
        if self.source.shader == b"@builtin::liquid":
            shader = self.liquid()
        else:
            shader = self.effect(color, alpha, sprite) if effect else self.surface(color, alpha)
        output = self.node("OutputMaterial", {"Surface": shader})
        for name in list(self.properties):
            self.texture(name)  # Only the WGSL knows what the other textures mean, so they wait for the artist to wire them.
        self.lay_out(output)

    def surface(self, color: Value, alpha: Value) -> Value:
        metallic, roughness, emission = self.source.metallic, self.source.roughness, (*self.source.emissive, 1)
        if finish := self.texture("metallic_roughness_texture"):
            channels = self.node("SeparateColor", {0: finish.outputs["Color"]}).outputs
            metallic, roughness = self.math("MULTIPLY", channels["Blue"], metallic), self.math("MULTIPLY", channels["Green"], roughness)
        if glow := self.texture("emissive_texture"):
            emission = self.multiply(glow.outputs["Color"], emission[:3])
        if "alpha_cutoff" in self.properties:
            alpha = self.math("SUBTRACT", 1, self.math("LESS_THAN", alpha, self.numbers("alpha_cutoff")[0]))
        elif self.source.blend == b"opaque":
            alpha = 1
        inputs: dict[Any, Value] = {"Base Color": color, "Alpha": alpha, "Metallic": metallic, "Roughness": roughness,
                                    "Emission Color": emission, "Emission Strength": 1}
        strength = self.numbers("normal_scale")[0] if "normal_scale" in self.properties else 1
        if bumps := self.texture("normal_texture"):
            inputs["Normal"] = self.node("NormalMap", {"Color": bumps.outputs["Color"], "Strength": strength}).outputs[0]
        return self.node("BsdfPrincipled", inputs).outputs[0]

    def liquid(self) -> Value:
        """Tinted water that refracts, with white foam where data0.x says."""
        water = self.node("BsdfPrincipled", {"Base Color": (*self.numbers("color")[:3], 1), "Roughness": self.numbers("roughness")[0],
                                             "IOR": 1.333, "Transmission Weight": 1})
        foam = self.node("BsdfPrincipled", {"Base Color": (0.85, 0.85, 0.85, 1), "Roughness": 0.6})
        cover = self.node("SeparateColor", {0: self.node("Attribute", attribute_name="data0").outputs["Color"]}).outputs["Red"]
        return self.node("MixShader", {0: cover, 1: water.outputs[0], 2: foam.outputs[0]}).outputs[0]

    def effect(self, color: Value, alpha: Value, sprite: bool) -> Value:
        """The sum of the light that a sprite, beam or trail adds and the light that it lets through, as its blend mode says."""
        blend, cover = self.source.blend, 1.0
        if (mask := sprites.mask(int(self.numbers("shape")[0]))) is not None:
            image = images.of_pixels("shape", mask, is_data=False, transparent=True)
            if sprite:
                uv = self.sprite_uv()
            else:  # A strip repeats the mask's middle row.
                uv = self.node("VectorMath", {0: self.node("UVMap").outputs[0], 1: (1, 0, 0), 2: (0, 0.5, 0)}, operation="MULTIPLY_ADD").outputs[0]
            cover = self.node("TexImage", {"Vector": uv}, image=image, extension="EXTEND").outputs["Alpha"]
        alpha = self.math("MULTIPLY", alpha, cover, use_clamp=True)
        if blend == b"opaque":
            alpha = self.math("GREATER_THAN", alpha, 0.5)
        if blend == b"distortion":
            return self.node("BsdfTransparent", {"Color": _WHITE}).outputs[0]
        if blend == b"multiply":
            darkened = self.node("VectorMath", {0: color, 1: alpha, 2: self.math("SUBTRACT", 1, alpha)}, operation="MULTIPLY_ADD")
            return self.node("BsdfTransparent", {"Color": darkened.outputs[0]}).outputs[0]
        color = self.multiply(color, cover if blend == b"premultiplied" else alpha)
        added = self.node("BsdfDiffuse" if self.numbers("lit")[0] else "Emission", {"Color": color})
        behind = self.node("BsdfTransparent", {"Color": _WHITE if blend in (b"additive", b"screen") else self.math("SUBTRACT", 1, alpha)})
        return self.node("AddShader", {0: added.outputs[0], 1: behind.outputs[0]}).outputs[0]

    def sprite_uv(self) -> Value:
        """The sprite shader takes its UVs from the unit quad's positions, and not from its uv."""
        return self.node("VectorMath", {0: self.node("TexCoord").outputs["Object"], 1: (0.5, 0.5, 0)}, operation="ADD").outputs[0]

    def color_texture(self, sprite: bool) -> bpy.types.Node | None:
        transparent = self.source.blend not in (b"opaque", b"premultiplied") or "alpha_cutoff" in self.properties
        texture = self.texture("base_color_texture", transparent) or self.texture("texture", transparent)
        if texture and sprite:
            columns, rows = self.numbers("grid")[:2]
            cell = self.node("Attribute", attribute_type="INSTANCER", attribute_name="cell").outputs["Vector"]
            uv = self.node("VectorMath", {0: self.sprite_uv(), 1: (1 / columns, 1 / rows, 0), 2: cell}, operation="MULTIPLY_ADD")
            self.tree.links.new(uv.outputs[0], texture.inputs["Vector"])
            texture.extension = "EXTEND"
        return texture

    def texture(self, name: str, transparent: bool = False) -> bpy.types.Node | None:
        """An image node for a property, with the wrap modes and filter of its sampler, or None if the property has no texture."""
        image = images.of_property(self.properties[name], transparent) if name in self.properties else None
        if image is None:
            return None
        del self.properties[name]
        *modes, magnify, _ = self.numbers(name.removesuffix("_texture") + "_sampler")
        wraps = [_WRAPS[int(mode)] if mode in (1, 2) else "REPEAT" for mode in modes]
        node = self.node("TexImage", image=image, label=name, extension=wraps[0], interpolation="Closest" if magnify == 1 else "Linear")
        if wraps[0] != wraps[1]:  # An image node has one wrap mode for both axes.
            uv = self.node("SeparateXYZ", {0: self.node("UVMap").outputs[0]}).outputs
            operations = {"REPEAT": "FRACT", "MIRROR": "PINGPONG", "EXTEND": "MINIMUM"}
            wrapped = self.node("CombineXYZ", {axis: self.math(operations[wraps[axis]], uv[axis], 1) for axis in (0, 1)})
            self.tree.links.new(wrapped.outputs[0], node.inputs["Vector"])
            node.extension = "EXTEND"
        return node

    def numbers(self, name: str) -> list[float]:
        return list(self.properties[name].numbers) if name in self.properties else [0, 0, 0, 0]

    def node(self, kind: str, inputs: dict[Any, Value] | None = None, **settings: Any) -> bpy.types.Node:
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in settings.items():
            setattr(node, name, value)
        sockets = list(node.inputs)  # By index, this also finds those that an operation leaves unused.
        for key, value in (inputs or {}).items():
            socket = sockets[key] if isinstance(key, int) else node.inputs[key]
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = (value,) * 3 if socket.type == "VECTOR" and isinstance(value, float) else value
        return node

    def math(self, operation: str, a: Value, b: Value, **settings: Any) -> Value:
        return self.node("Math", {0: a, 1: b}, operation=operation, **settings).outputs[0]

    def multiply(self, a: Value, b: Value) -> Value:
        return self.node("VectorMath", {0: a, 1: b}, operation="MULTIPLY").outputs[0]

    def lay_out(self, output: bpy.types.Node) -> None:
        """Puts each node in a column to the left of all that it feeds."""
        columns = {node.name: 0 for node in self.tree.nodes}

        def visit(node: bpy.types.Node, column: int) -> None:
            columns[node.name] = max(columns[node.name], column)
            for socket in node.inputs:
                for link in socket.links:
                    visit(link.from_node, column + 1)

        visit(output, 0)
        for column in set(columns.values()):
            for row, name in enumerate(name for name in columns if columns[name] == column):
                self.tree.nodes[name].location = (-300 * column, -300 * row)
