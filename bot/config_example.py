"""Writes config.example.toml from the settings classes: `python -m bot.config_example > config.example.toml`."""

import json
import textwrap
import typing
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from bot.config import Settings
from bot.config.shape import section_type

_INTRODUCTION = """\
Every key, with its default. Copy this file to config.toml, and take the # off the keys that you change and off their
table's header. A key shown as "" has no default."""


def render() -> str:
    return "\n".join([*_comment(_INTRODUCTION), *_table(Settings, "")]) + "\n"


def _table(model: type[BaseModel], path: str) -> Iterator[str]:
    yield from _comment(" ".join((model.__doc__ or "").split()))
    tables = {name: inner for name, field in model.model_fields.items() if (inner := section_type(field.annotation))}
    for name, field in model.model_fields.items():
        if name not in tables:
            yield ""
            yield from _comment(field.description or "")
            yield f"# {name} = {_value(None if field.is_required() or field.default_factory else field.default)}"
    for name, inner in tables.items():
        repeated = typing.get_origin(model.model_fields[name].annotation) is tuple
        yield from ("", "", f"# [[{path}{name}]]" if repeated else f"# [{path}{name}]")
        yield from _table(inner, f"{path}{name}.")


def _comment(text: str) -> list[str]:
    return [f"## {line}" for line in textwrap.wrap(text, 116)]


def _value(default: Any) -> str:
    return json.dumps("" if default is None else to_jsonable_python(default), ensure_ascii=False)


if __name__ == "__main__":
    print(render(), end="")
