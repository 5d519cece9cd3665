"""Keeps a procgen generator for each generator object, and in step with it."""
import math
import os
import time
from ctypes import POINTER, c_double, c_float, c_int32, c_uint64
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent
from mathutils import Matrix

from . import library, messages, parts
from .library import ProcgenError, call, result

_RELOAD_INTERVAL = 0.5  # seconds between looks at a graph's files


class _Settings(NamedTuple):
    seed: int
    values: tuple[Any, ...]  # of the inputs


class _Moment(NamedTuple):
    seconds: float
    settings: _Settings
    transform: tuple[float, ...]
    camera: Matrix


class Player:
    """One object's program and generator."""

    def __init__(self, engine: c_uint64, path: str) -> None:
        self.path = path
        self.program = result(c_uint64, "program_load", engine, os.fsencode(path))
        self.generator = result(c_uint64, "generator_new", self.program, 0)
        self.looked = time.monotonic()
        self.shown: _Moment | None = None  # what the parts show, or last failed to show
        self.applied: _Settings | None = None  # what the generator has been given
        self.faces_camera = False
        self.input_names: list[str] = []
        self.broken = ""  # what is wrong with the latest edit of the files

    def close(self) -> None:
        call("generator_free", self.generator)
        call("program_free", self.program)

    def inputs(self) -> list[library.Input]:
        """The inputs that a property can hold."""
        info = result(POINTER(library.ProgramInfo), "program_describe", self.program).contents
        return [i for i in info.inputs[:info.input_count] if i.width or i.type == b"text"]

    def reload(self) -> None:
        """Takes up edits of the graph's files. A broken one leaves the last good version playing."""
        self.looked = time.monotonic()
        if not result(c_int32, "program_changed", self.program).value:
            return
        self.shown, self.applied, self.broken = None, None, ""
        try:
            unused = result(c_uint64, "program_reload", self.program)
            try:
                call("generator_reload", self.generator, unused)
                self.program, unused = unused, self.program
            finally:
                call("program_free", unused)
        except ProcgenError as error:
            self.broken = str(error)

    def show(self, obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, seconds: float) -> None:
        """Makes obj's parts show a moment, with the settings of its evaluated copy."""
        inputs, animated = self.inputs(), obj.evaluated_get(depsgraph)
        self.input_names = [_key(i) for i in inputs]
        for described in inputs:
            _offer(obj, described)
        settings = _Settings(animated.procgen.seed, tuple(_value(animated if _key(i) in animated else obj, i) for i in inputs))
        world = animated.matrix_world @ parts.Z_UP
        transform = tuple(x for column in (parts.Z_UP.inverted() @ world).col for x in column)
        camera = _camera(depsgraph, world)
        before, self.shown = self.shown, _Moment(seconds, settings, transform, camera)
        if before and before[:-1] == self.shown[:-1] and (before.camera == camera or not self.faces_camera):
            return
        if settings != self.applied:
            self.apply(inputs, settings)
            if before and before.seconds == seconds:
                call("generator_seek", self.generator, c_double(0))  # so that an edit shows in what has been simulated
        call("generator_set_transform", self.generator, (c_float * 16)(*transform), not before or before.seconds >= seconds)
        call("generator_seek", self.generator, c_double(seconds))
        frame = result(POINTER(library.Frame), "generator_frame", self.generator).contents
        self.faces_camera = parts.update(obj, self.generator, frame, camera)
        messages.show(obj, self.broken or frame.warnings.decode(), bool(self.broken))

    def apply(self, inputs: list[library.Input], settings: _Settings) -> None:
        self.applied = None  # If a value is refused, the next frame tries them all again.
        call("generator_set_seed", self.generator, settings.seed)
        for described, value in zip(inputs, settings.values, strict=True):
            if isinstance(value, str):
                call("generator_set_text", self.generator, described.name, value.encode())
            else:
                call("generator_set", self.generator, described.name, (c_double * len(value))(*value), len(value))
        self.applied = settings


def _camera(depsgraph: bpy.types.Depsgraph, generator: Matrix) -> Matrix:
    """The scene's camera in a generator's space. A scene without a camera gets a distant front view."""
    camera = depsgraph.scene.camera
    world = camera.evaluated_get(depsgraph).matrix_world if camera else parts.Z_UP @ Matrix.Translation((0, 0, 1000))
    return generator.inverted_safe() @ world


def _key(described: library.Input) -> str:
    """The name of an input's custom property. Blender allows 63 bytes, and add-ons keep their settings among those properties."""
    name: str = described.name[:63].decode(errors="ignore")
    return name + "_" if name in ("procgen", "cycles") else name


def _offer(obj: bpy.types.Object, described: library.Input) -> None:
    """Gives obj a custom property for an input, unless it has one of the right shape."""
    name, whole = _key(described), described.type in (b"int", b"bool")
    numbers = [int(x) if whole else x for x in described.numbers[:described.width]]
    default: Any = described.text.decode() if not numbers else numbers[0] if len(numbers) == 1 else numbers
    if name in obj and isinstance(obj[name], str) == (not numbers) and (not numbers or len(_value(obj, described)) == len(numbers)):
        return
    obj[name] = default
    settings: dict[str, Any] = {"description": described.doc.decode(), "default": default}
    limits = (0, 1) if described.type == b"bool" else (described.min, described.max)
    for key, limit in zip(("min", "max"), limits, strict=True):
        if numbers and abs(limit) < (2**31 if whole else math.inf):
            settings[key] = settings["soft_" + key] = int(limit) if whole else limit
    if described.type == b"color":
        settings["subtype"] = "COLOR"
    obj.id_properties_ui(name).update(**settings)


def _value(obj: bpy.types.Object, described: library.Input) -> Any:
    value = obj[_key(described)]
    return value if isinstance(value, str) else tuple(value) if hasattr(value, "__len__") else (value,)


_engine: c_uint64 | None = None
_players: dict[str, Player] = {}
_refused: dict[str, tuple[str, float]] = {}  # the path that each object failed to load, and when
_updating = False


def input_names(obj: bpy.types.Object) -> list[str]:
    player = _players.get(obj.name_full)
    return player.input_names if player else []


def _player(obj: bpy.types.Object) -> Player | None:
    global _engine
    name, path = obj.name_full, bpy.path.abspath(obj.procgen.graph, library=obj.library)
    if name in _players and _players[name].path != path:
        _players.pop(name).close()
    if name in _players:
        if time.monotonic() - _players[name].looked > _RELOAD_INTERVAL:
            _players[name].reload()
        return _players[name]
    refused, when = _refused.get(name, ("", 0.0))
    if refused == path and time.monotonic() - when < _RELOAD_INTERVAL:
        return None
    _refused[name] = (path, time.monotonic())
    _engine = _engine or result(c_uint64, "engine_new", None)
    _players[name] = Player(_engine, path)
    del _refused[name]
    return _players[name]


def refresh(obj: bpy.types.Object) -> None:
    """Reads obj's files again at once, and tries again whatever failed."""
    _refused.pop(obj.name_full, None)
    if obj.name_full in _players:
        _players[obj.name_full].reload()
        _players[obj.name_full].shown = None
    obj.update_tag()


@persistent
def update_all(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    global _updating
    if _updating:
        return
    _updating = True
    try:
        generators = {obj.name_full: obj for obj in scene.objects if obj.procgen.graph}
        for name in _players.keys() - generators.keys():
            _players.pop(name).close()
        for name in messages.errors.keys() - generators.keys():
            del messages.errors[name]
        rate = scene.render.fps / scene.render.fps_base
        for obj in generators.values():
            with messages.reporting(obj):
                if player := _player(obj):
                    player.show(obj, depsgraph, max(scene.frame_current_final - obj.procgen.start, 0) / rate)
    finally:
        _updating = False


@persistent
def close_all(*_: Any) -> None:
    messages.errors.clear()
    _refused.clear()
    while _players:
        _players.popitem()[1].close()
