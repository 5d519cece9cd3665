"""Turns textures into images that are packed in the .blend file."""
import hashlib

import bpy
import numpy as np

from . import library

_KEY = "procgen_texture"


def of_property(source: library.Property, transparent: bool) -> bpy.types.Image | None:
    """The image of a texture property, or None if it is the default white."""
    if not source.texture:
        return None
    pixels = np.ctypeslib.as_array(source.texture, (source.texture_height, source.texture_width, 4))
    if pixels.size == 4 and pixels.min() == 255:
        return None
    name = source.name.decode()
    return of_pixels(name, pixels, is_data=name in ("metallic_roughness_texture", "normal_texture", "occlusion_texture"), transparent=transparent)


def of_pixels(name: str, pixels: np.ndarray, is_data: bool, transparent: bool) -> bpy.types.Image:
    """An image of RGBA bytes, given with the top row first. Equal textures share one image."""
    key = repr((hashlib.sha256(pixels).hexdigest(), pixels.shape, is_data, transparent))
    for image in bpy.data.images:
        if image.get(_KEY) == key:
            return image
    image = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True, is_data=is_data)
    image.pixels.foreach_set((pixels[::-1] / np.float32(255)).ravel())
    image.pack()
    if not transparent:
        image.alpha_mode = "CHANNEL_PACKED"  # so that a texel keeps its colour whatever its alpha is
    image[_KEY] = key
    return image


def remove_unused() -> None:
    for image in [image for image in bpy.data.images if _KEY in image and not image.users]:
        bpy.data.images.remove(image)
