"""procgen.h, through ctypes. Only what the extension calls is declared."""
import ctypes
import functools
import os
import sys
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any


class ProcgenError(Exception):
    """A call failed, or the library is missing."""


def _fields(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class Input(Structure):
    _fields_ = _fields((c_char_p, "name doc type"), (c_int32, "width"), (c_double * 4, "numbers"), (c_char_p, "text"), (c_double, "min max"))


class ProgramInfo(Structure):
    _fields_ = _fields((c_char_p, "name doc"), (c_double, "loop step_rate"), (c_size_t, "input_count"), (POINTER(Input), "inputs"))


class Attribute(Structure):
    _fields_ = _fields((c_char_p, "name"), (c_int32, "width"), (POINTER(c_float), "floats"), (POINTER(c_int32), "ints"))


class Curve(Structure):
    _fields_ = _fields((c_int32, "start count closed"))


class Mesh(Structure):
    _fields_ = _fields((c_uint64, "version"), (c_size_t, "point_count attribute_count triangle_count curve_count"),
                       (POINTER(Attribute), "attributes"), (POINTER(c_uint32), "triangles"), (POINTER(Curve), "curves"), (c_float * 3, "min max"))


class Polygons(Structure):
    _fields_ = _fields((c_size_t, "face_count attribute_count"), (POINTER(c_int32), "starts"), (POINTER(c_uint32), "corners"),
                       (POINTER(c_int32), "vertices"), (POINTER(Attribute), "attributes"))


class Instances(Structure):
    _fields_ = _fields((c_uint64, "version"), (c_size_t, "count"), (POINTER(c_float), "records"),
                       (c_int32, "stride position orient scale color"), (c_int32 * 4, "data"))


class Property(Structure):
    _fields_ = _fields((c_char_p, "name type"), (c_float * 4, "numbers"), (c_int32, "texture_width texture_height"), (POINTER(c_uint8), "texture"))


class Material(Structure):
    _fields_ = _fields((c_uint64, "version"), (c_char_p, "name shader wgsl blend cull"), (c_int32, "depth_write"), (c_size_t, "property_count"),
                       (POINTER(Property), "properties"), (c_float * 4, "base_color"), (c_float * 3, "emissive"), (c_float, "metallic roughness"))

    def named_properties(self) -> dict[str, Property]:
        return {p.name.decode(): p for p in self.properties[:self.property_count]}


class Draw(Structure):
    _fields_ = _fields((c_char_p, "output"), (Mesh, "mesh"), (POINTER(Instances), "instances"), (POINTER(Material), "material"),
                       (c_int32, "cast_shadows layer"))


class Light(Structure):
    _fields_ = _fields((c_char_p, "output"), (c_float * 3, "position color"), (c_float, "range"))


class Frame(Structure):
    _fields_ = _fields((c_double, "time loop_time"), (c_float * 16, "transform"), (c_size_t, "draw_count light_count event_count value_count"),
                       (POINTER(Draw), "draws"), (POINTER(Light), "lights"), (c_void_p, "events values"), (c_char_p, "warnings"))


@functools.cache
def _library() -> ctypes.CDLL:
    name = {"win32": "procgen.dll", "darwin": "libprocgen.dylib"}.get(sys.platform, "libprocgen.so")
    path = os.environ.get("PROCGEN_LIBRARY") or str(Path(__file__).with_name(name))
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        raise ProcgenError(f"{error}\nInstall the extension's zip from `make dist`, or name the library in PROCGEN_LIBRARY.") from error
    library.procgen_error.restype = c_char_p
    return library


def call(function: str, *arguments: Any) -> None:
    """Calls procgen_FUNCTION. Anything but an int32 must be given as a ctypes value."""
    if getattr(_library(), "procgen_" + function)(*arguments) != 0:
        raise ProcgenError(_library().procgen_error().decode(errors="replace"))


def result(kind: Any, function: str, *arguments: Any) -> Any:
    """Calls a function whose last argument receives a value of some ctypes type."""
    out = kind()
    call(function, *arguments, byref(out))
    return out


def polygons(generator: c_uint64, draw: int) -> Polygons:
    """The faces of a draw in the generator's latest frame."""
    found: Polygons = result(POINTER(Polygons), "generator_polygons", generator, c_size_t(draw)).contents
    return found
