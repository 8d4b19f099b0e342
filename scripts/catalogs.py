"""Bring every locale's catalog in step with the source, and list what is left to translate: `make catalogs`.

The files hold no dates and no line numbers, so they change only when the words do.
"""

import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import generate_po, read_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGS = {file.stem: file for file in sorted(ROOT.glob("bot/language/*/*.po"))}

_SOURCES = {
    "adapters/**/*.py": "python",
    "bot/**/*.py": "python",
    "bot/web/templates/**/*.html": "jinja2.ext:babel_extract",
}
_KEYWORDS = {"t": None, "N_": None, "plural": (1, 2)}
_HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


def sources() -> Iterator[tuple[Path, str]]:
    """Each file that may hold words for people, with Babel's method for reading it."""
    for pattern, method in _SOURCES.items():
        for file in sorted(ROOT.glob(pattern)):
            yield file, method


def extract() -> Catalog:
    """The English text, with the files that use it. A comment that starts with `Translators:` comes along."""
    template = Catalog()
    for file, method in sources():
        locations = [(file.relative_to(ROOT).as_posix(), 0)]
        found = extract_from_file(method, file, _KEYWORDS, ("Translators:",), {"silent": "false"})
        for _, text, comments, _ in found:
            template.add(text, locations=locations, auto_comments=comments)
        for text in _worded_in_place(file) if method == "python" else ():
            template.add(text, locations=locations)
    return template


def _worded_in_place(file: Path) -> Iterator[str]:
    """The text of `wording(locale)("…")`, which Babel misses because the call has no name."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(func=ast.Call(func=ast.Name(id="wording")), args=[ast.Constant(value=str(text))]):
                yield text


def read(locale: str) -> Catalog:
    """An empty file is a new locale's catalog."""
    return read_po(io.BytesIO(CATALOGS[locale].read_bytes()), locale, abort_invalid=True)


def render(catalog: Catalog) -> str:
    """Babel's own header has dates and placeholders, so only the fields that describe the file are kept."""
    fields = "".join(f'"{name}: {value}\\n"\n' for name, value in catalog.mime_headers if name in _HEADERS)
    entries = generate_po(catalog, omit_header=True, ignore_obsolete=True, include_lineno=False, width=0)
    return f'msgid ""\nmsgstr ""\n{fields}\n{"".join(entries).rstrip()}\n'


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """The singular and the plurals, or the one form of a text that counts nothing."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def untranslated(catalog: Catalog) -> list[Message]:
    return [message for message in catalog if message.id and (message.fuzzy or not all(forms(message.string)))]


def main() -> int:
    template, complete = extract(), True
    for locale, file in CATALOGS.items():
        catalog = read(locale)
        catalog.update(template, no_fuzzy_matching=True)
        file.write_text(render(catalog), encoding="utf-8")
        for message in untranslated(catalog):
            complete = False
            print(f"{file.relative_to(ROOT)}: to translate: {forms(message.id)[0]}")
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
