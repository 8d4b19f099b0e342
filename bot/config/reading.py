"""Reading a TOML file into a model, with all of its faults at once and what to type for each."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.config import syntax
from bot.config.shape import KeyPath, Reshaper, section_type, spell

_Model = TypeVar("_Model", bound=BaseModel)

_MOST_BYTES = 1 << 20
_ADVICE = {  # By how pydantic's name for the fault begins.
    "bool_": "should be true or false, without quotes",
    "int_": "should be a whole number, with no unit",
    "float_": "should be a number, with no unit",
    "string_type": "should be one text, in quotes",
    "path_type": "should be a path, in quotes",
    "extra_forbidden": "no such key",
}
_DESCRIBED = {"missing": 'is missing; add {key} = "…"', "string_pattern_mismatch": "is not in the right form"}


class ConfigError(Exception):
    """A line for each fault, with the file, the key and what is allowed. None repeats a value, which may be a token."""


def read(file: Path | None, model: type[_Model], make: Callable[[dict[str, Any]], _Model]) -> _Model:
    """Return what `make` builds from the file's tables, or from none. Raises `ConfigError`."""
    tables, faults = syntax.parse(_text(file)) if file else ({}, [])
    if tables is not None:
        reshaper = Reshaper(model)
        tables = reshaper.reshape(tables)
        faults += reshaper.faults
    lines = [f"{file}: {fault}" for fault in faults]
    if tables is not None:
        try:
            made = make(tables)
            if not lines:
                return made
        except ValidationError as error:
            lines += [_explain(fault, model, file) for fault in error.errors()]
    raise ConfigError("\n".join(lines))


def _text(file: Path) -> str:
    """Also as Windows editors save it: with a byte order mark, or in UTF-16."""
    try:
        with file.open("rb") as source:
            content = source.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ConfigError(f"{file}: the file is over {_MOST_BYTES >> 20} MiB")
        if content.startswith(b"{\\rtf"):
            raise ConfigError(f"{file}: this is rich text; save the file as plain text")
        return content.decode(json.detect_encoding(content)).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{file}: line {line} is not UTF-8; save the file as UTF-8") from None


def _explain(fault: ErrorDetails, model: type[BaseModel], file: Path | None) -> str:
    path, kind = fault["loc"], fault["type"]
    if kind in _DESCRIBED:
        advice = f"{_DESCRIBED[kind].format(key=path[-1])}. {_description(model, path)}".rstrip(". ")
    else:
        own = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
        advice = next((words for start, words in _ADVICE.items() if kind.startswith(start)), own)
    variable = f"{model.model_config.get('env_prefix')}{'__'.join(map(str, path))}".upper()
    if variable in os.environ:
        return f"the environment: {variable}: {advice}"
    return f"{file or 'the environment'}: {spell(path)}: {advice}"


def _description(model: type[BaseModel], path: KeyPath) -> str:
    description = None
    for part in path:
        if field := model.model_fields.get(str(part)):
            description, model = field.description, section_type(field.annotation) or model
    return description or ""
