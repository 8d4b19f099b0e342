"""Checking that a file's keys, sections and lists are where its model has them, and saying what to type if not."""

import difflib
import typing
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from adapters.settings import Secret

KeyPath = tuple[str | int, ...]


def section_type(annotation: Any) -> type[BaseModel] | None:
    """The class behind a table of the file, also where the table is optional or repeated."""
    candidates = (annotation, *typing.get_args(annotation))
    return next((c for c in candidates if isinstance(c, type) and issubclass(c, BaseModel) and c is not Secret), None)


def spell(path: KeyPath) -> str:
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


class Reshaper:
    """Puts tables into the shape that was meant, so that one fault hides none beneath it."""

    def __init__(self, model: type[BaseModel]) -> None:
        self.faults: list[str] = []
        self._model = model

    def reshape(self, tables: dict[str, Any]) -> dict[str, Any]:
        return self._table(tables, self._model, ())

    def _table(self, table: dict[str, Any], model: type[BaseModel], path: KeyPath) -> dict[str, Any]:
        shaped = {}
        for key, value in table.items():
            meant = key if key in model.model_fields else self._meant(key, value, model, path)
            if meant and (meant == key or meant not in table):
                value = self._value(value, model.model_fields[meant].annotation, (*path, meant))
                if value is not None:
                    shaped[meant] = value
        return shaped

    def _meant(self, key: str, value: Any, model: type[BaseModel], path: KeyPath) -> str | None:
        """Report an unknown key, and return the one here that it is a misspelling of."""
        name, fields = key.lower().replace("-", "_"), model.model_fields
        is_section = bool(_tables_in(value))
        kin = [each for each in fields if bool(section_type(fields[each].annotation)) == is_section]
        near = [name] if name in fields else difflib.get_close_matches(name, kin, n=1)
        fault = f"{spell((*path, key))}: no such {'section' if is_section else 'key'}"
        # A key that is spelt right is more likely misplaced, unless it is most of a name here, as token is of bot_token.
        places = [] if near and name in near[0] else list(_places(name, self._model))
        if places:
            self.faults.append(f"{fault} here; put it {' or '.join(places)}")
            return None
        self.faults.append(f"{fault}{f' (did you mean {near[0]}?)' if near else ''}; allowed here: {', '.join(fields)}")
        return near[0] if near else None

    def _value(self, value: Any, annotation: Any, path: KeyPath) -> Any:
        """Return the value in the shape of its field, or None if it cannot be given that."""
        is_list, key = typing.get_origin(annotation) is tuple, spell(path)
        if not (section := section_type(annotation)):
            if not is_list or isinstance(value, list):
                return value
            item = "0" if int in typing.get_args(annotation) else '"…"'
            self.faults.append(f"{key}: write a list, in brackets even for one item: {path[-1]} = [{item}]")
            return None
        heading, tables = _heading(path, annotation), _tables_in(value)
        if not tables and not (is_list and value == []):
            self.faults.append(
                f"{key}: is a section; write {heading}, and beneath it {', '.join(section.model_fields)}"
            )
            return None
        if is_list != isinstance(value, list):
            why = "two brackets, as there may be several" if is_list else "one bracket, as there is only one"
            self.faults.append(f"{key}: write {heading}, with {why}")
        if is_list:
            return [self._table(table, section, (*path, number)) for number, table in enumerate(tables)]
        return self._table(tables[0], section, path)


def _tables_in(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return items if all(isinstance(item, dict) for item in items) else []


def _heading(path: KeyPath, annotation: Any) -> str:
    name = ".".join(part for part in path if isinstance(part, str))
    return f"[[{name}]]" if typing.get_origin(annotation) is tuple else f"[{name}]"


def _places(
    key: str, model: type[BaseModel], path: KeyPath = (), place: str = "at the top, above the first section"
) -> Iterator[str]:
    """Yield each place in the file that takes this key."""
    for name, field in model.model_fields.items():
        section, heading = section_type(field.annotation), _heading((*path, name), field.annotation)
        if name == key:
            yield f"as {heading}" if section else place
        if section:
            yield from _places(key, section, (*path, name), f"under {heading}")
