"""Writes `js/src/wire.ts` from the msgspec structs that the kernel sends and accepts."""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from msgspec.structs import fields

import seabattle
from seabattle.screens import wire

TARGET = Path(__file__).parents[1] / "js/src/wire.ts"
HEADING = "// Generated from the kernel's structs by tools/wire_types.py. `make bundle` rewrites it.\n"
BASES = wire.Command, wire.PlayerAction
PLAIN = {int: "number", float: "number", str: "string", bool: "boolean", NoneType: "null", Any: "unknown"}


def subclasses(base: type) -> list[type]:
    found = [each for child in base.__subclasses__() for each in (child, *subclasses(child))]
    return [each for each in found if each not in BASES and not getattr(each, "kernel_only", False)]


def typescript(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        return PLAIN.get(annotation) or annotation.__name__
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = list(map(typescript, arguments))
    if origin in (Union, UnionType):
        return " | ".join(parts)
    return {list: "Array<{}>", tuple: "[{}]", dict: "Record<{}>"}[origin].format(", ".join(parts))


def interface(struct: Any) -> str:
    config, lines = struct.__struct_config__, []
    if config.tag_field:
        is_base = config.tag == struct.__name__
        lines.append(f"{config.tag_field}: {'string' if is_base else json.dumps(config.tag)}")
    # The kernel sends every field of a snapshot. In a command or a reply, one with a default may be left out.
    partial = issubclass(struct, wire.Command | wire.Envelope | wire.Reply)
    for field in fields(struct):
        optional = "?" if partial and not field.required else ""
        lines.append(f"{field.encode_name}{optional}: {typescript(field.type)}")
    body = "".join(f"  {line};\n" for line in lines)
    return f"export interface {struct.__name__} {{\n{body}}}\n"


def generate() -> str:
    def by_name(structs: list[type]) -> list[type]:
        return sorted(structs, key=lambda struct: struct.__name__)

    for name in seabattle.__all__:  # Loading a widget defines its screens' structs.
        getattr(seabattle, name)
    structs = by_name(subclasses(wire.Struct))
    commands = "".join(f"\n  | {command.__name__}" for command in by_name(subclasses(wire.Command)))
    return "\n".join([HEADING, *map(interface, structs), f"export type Command ={commands};\n"])


if __name__ == "__main__":
    TARGET.write_text(generate(), encoding="utf-8")
