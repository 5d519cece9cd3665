"""Keeps a procgen generator for each generator object, and in step with it."""
import math
import os
import time
from ctypes import POINTER, c_double, c_float, c_int32, c_uint64
from typing import Any, Optional

import bpy
from bpy.app.handlers import persistent

from . import library, parts
from .library import ProcgenError, call, result

_RELOAD_INTERVAL = 0.5  # seconds between looks at a graph's files


class Player:
    """One object's program and generator."""

    def __init__(self, engine: c_uint64, path: str) -> None:
        self.path = path
        self.program = result(c_uint64, "program_load", engine, os.fsencode(path))
        self.generator = result(c_uint64, "generator_new", self.program, 0)
        self.looked = time.monotonic()
        self.shown: Optional[tuple] = None  # the settings and moment that the parts show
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
        self.shown, self.broken = None, ""
        try:
            unused = result(c_uint64, "program_reload", self.program)
            try:
                call("generator_reload", self.generator, unused)
                self.program, unused = unused, self.program
            finally:
                call("program_free", unused)
        except ProcgenError as error:
            self.broken = str(error)

    def show(self, obj: bpy.types.Object, animated: bpy.types.Object, seconds: float) -> None:
        """Makes obj's parts show a moment, with the settings of its evaluated copy."""
        inputs = self.inputs()
        for described in inputs:
            _offer(obj, described)
        values = tuple(_value(animated if _key(i) in animated else obj, i) for i in inputs)
        place = parts.Z_UP.inverted() @ animated.matrix_world @ parts.Z_UP
        state = (seconds, animated.procgen.seed, values, tuple(x for column in place.col for x in column))
        if state == self.shown:
            return
        before, self.shown = self.shown, state
        if before is None or before[1:3] != state[1:3]:
            call("generator_set_seed", self.generator, animated.procgen.seed)
            for described, value in zip(inputs, values):
                if isinstance(value, str):
                    call("generator_set_text", self.generator, described.name, value.encode())
                else:
                    call("generator_set", self.generator, described.name, (c_double * len(value))(*value), len(value))
            if before is not None and before[0] == seconds:
                call("generator_seek", self.generator, c_double(0))  # so that an edit shows in what has been simulated
        call("generator_set_transform", self.generator, (c_float * 16)(*state[3]), before is None or before[0] >= seconds)
        call("generator_seek", self.generator, c_double(seconds))
        frame = result(POINTER(library.Frame), "generator_frame", self.generator).contents
        parts.update(obj, frame)
        _say(obj, self.broken or frame.warnings.decode())


def _key(described: library.Input) -> str:
    """The name of an input's custom property. Blender allows 63 bytes, and add-ons keep their settings among those properties."""
    name = described.name[:63].decode(errors="ignore")
    return name + "_" if name in ("procgen", "cycles") else name


def _offer(obj: bpy.types.Object, described: library.Input) -> None:
    """Gives obj a custom property for an input, unless it has one of the right shape. Such a property takes keyframes and drivers."""
    name, whole = _key(described), described.type in (b"int", b"bool")
    numbers = [int(x) if whole else x for x in described.numbers[:described.width]]
    default: Any = described.text.decode() if not numbers else numbers[0] if len(numbers) == 1 else numbers
    if name in obj and isinstance(obj[name], str) == (not numbers) and (not numbers or len(_value(obj, described)) == len(numbers)):
        return
    obj[name] = default
    settings: dict[str, Any] = {"description": described.doc.decode(), "default": default}
    limits = (0, 1) if described.type == b"bool" else (described.min, described.max)
    for key, limit in zip(("min", "max"), limits):
        if numbers and abs(limit) < (2**31 if whole else math.inf):
            settings[key] = settings["soft_" + key] = int(limit) if whole else limit
    if described.type == b"color":
        settings["subtype"] = "COLOR"
    obj.id_properties_ui(name).update(**settings)


def _value(obj: bpy.types.Object, described: library.Input) -> Any:
    value = obj[_key(described)]
    return value if isinstance(value, str) else tuple(value) if hasattr(value, "__len__") else (value,)


def _say(obj: bpy.types.Object, message: str) -> None:
    if obj.procgen.message != message:
        obj.procgen.message = message


_engine: Optional[c_uint64] = None
_players: dict[str, Player] = {}
_refused: dict[str, tuple[str, float]] = {}  # the path that each object failed to load, and when
_updating = False


def input_names(obj: bpy.types.Object) -> list[str]:
    player = _players.get(obj.name_full)
    return [_key(i) for i in player.inputs()] if player else []


def _player(obj: bpy.types.Object) -> Optional[Player]:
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
    """Reads obj's files again now, and not at the next look."""
    _refused.pop(obj.name_full, None)
    if obj.name_full in _players:
        _players[obj.name_full].reload()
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
        rate = scene.render.fps / scene.render.fps_base
        for obj in generators.values():
            try:
                if player := _player(obj):
                    player.show(obj, obj.evaluated_get(depsgraph), max(scene.frame_current_final - obj.procgen.start, 0) / rate)
            except ProcgenError as error:
                _say(obj, str(error))
    finally:
        _updating = False


@persistent
def close_all(*_: Any) -> None:
    while _players:
        _players.popitem()[1].close()
