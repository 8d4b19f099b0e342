"""Whom people talk to. A persona is a TOML file, and its file's name is what `persona NAME` takes."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from bot.config.reading import ConfigError, read

PICTURE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}
_LARGEST_FILE = 8 << 20
"""Every platform takes an upload of this size."""
_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")


def _beside(name: object, info: ValidationInfo) -> Path:
    if not isinstance(name, str):
        raise ValueError("should be the name of a file")
    file: Path = (info.context or Path()) / name
    if not file.is_file():
        raise ValueError(f"there is no file {file}")
    if file.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"{file} is larger than {_LARGEST_FILE >> 20} MB")
    return file


def _picture(file: Path) -> Path:
    if file.suffix.lower() not in PICTURE_TYPES:
        raise ValueError(f"should end in one of {', '.join(PICTURE_TYPES)}")
    return file


def _content(name: object, info: ValidationInfo) -> str:
    file = _beside(name, info)
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not UTF-8") from None
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None


class _PersonaTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Picture(_PersonaTable):
    file: Annotated[Path, BeforeValidator(_beside), AfterValidator(_picture)]
    caption: str = Field(min_length=1, max_length=200)


class Persona(_PersonaTable):
    name: str = Field(min_length=1, max_length=40)
    also_called: tuple[Annotated[str, Field(min_length=1, max_length=40)], ...] = Field(default=(), max_length=20)
    """Other names by which people ask for it, as in their own language."""
    character: str = Field(min_length=1, max_length=2_000)
    speech: str = Field(min_length=1, max_length=2_000)
    background: str = Field(min_length=1, max_length=2_000)
    document: Annotated[str, BeforeValidator(_content)] = ""
    """In the persona's file, the name of a text file. Here, what that holds."""
    knows_date: bool = Field(default=False, strict=True)
    pictures: tuple[Picture, ...] = Field(default=(), max_length=100)


@cache
def load_personas(folder: Path | None = None) -> Mapping[str, Persona]:
    """Those that ship, and an operator's own, which take their place where the names are equal.

    They are read once, at start. Raises `ConfigError`, naming the file and the key.
    """
    if folder and not folder.is_dir():
        raise ConfigError(f"conversation.personas: there is no folder {folder}")
    files = [file for place in (Path(__file__).parent, folder) if place for file in sorted(place.glob("*.toml"))]
    return {file.stem: _read(file) for file in files}


def _read(file: Path) -> Persona:
    if not _ID.fullmatch(file.stem):
        raise ConfigError(f"{file}: the file's name should be up to 32 lower-case letters, digits, - and _")
    return read(file, Persona, lambda tables: Persona.model_validate(tables, context=file.parent))
