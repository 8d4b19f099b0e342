"""A folder or a zip archive, as its files by path. An archive is read in place, and nothing is unpacked to disk."""

import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath

from bot.transfer.documents import Document
from bot.transfer.items import Unreadable

LARGEST = 16 << 30
"""In bytes, unpacked."""
MOST_FILES = 500_000
DEEPEST = 8
GREATEST_RATIO = 200
_SMALL = 32 << 20
"""Up to this size, an archive may be as well compressed as it likes."""
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

Bundle = dict[PurePosixPath, Document]


def is_bundle(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def open_bundle(path: Path, encoding: str | None) -> Iterator[Bundle]:
    if path.is_dir():
        yield _folder(path, encoding)
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise Unreadable(f"{path.name}: the archive is damaged or incomplete") from None
    with archive:
        members = {_inner_path(member): member for member in archive.infolist() if not member.is_dir()}
        _check(path, members)
        yield {
            inner: Document(f"{path.name}/{inner}", partial(archive.open, member), encoding)
            for inner, member in members.items()
            if _wanted(inner)
        }


def _folder(root: Path, encoding: str | None) -> Bundle:
    bundle: Bundle = {}
    for folder, _, names in os.walk(root):
        for file in (Path(folder, name) for name in names):
            inner = PurePosixPath(unicodedata.normalize("NFC", file.relative_to(root).as_posix()))
            if _wanted(inner) and file.is_file():
                bundle[inner] = Document.on_disk(f"{root.name}/{inner}", file, encoding)
        if len(bundle) > MOST_FILES:
            raise Unreadable(f"{root.name}: it has more than {MOST_FILES:,} files; name a folder inside it")
    return bundle


def _check(path: Path, members: dict[PurePosixPath, zipfile.ZipInfo]) -> None:
    """By the sizes that it declares, which `zipfile` holds it to."""
    size = sum(member.file_size for member in members.values())
    faults = (
        (len(members) > MOST_FILES, f"it has more than {MOST_FILES:,} files"),
        (size > LARGEST, f"it unpacks to more than {LARGEST >> 30} GiB"),
        (
            size > max(_SMALL, GREATEST_RATIO * path.stat().st_size),
            f"it unpacks to more than {GREATEST_RATIO} times its size",
        ),
        (any(len(inner.parts) > DEEPEST for inner in members), f"its folders are nested more than {DEEPEST} deep"),
        (any(member.flag_bits & _ENCRYPTED for member in members.values()), "it is encrypted"),
    )
    for faulty, cause in faults:
        if faulty:
            raise Unreadable(f"{path.name}: {cause}. If you trust it, unpack it and import the folder")


def _inner_path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # Many programs write UTF-8 names without saying so.
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _wanted(inner: PurePosixPath) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in inner.parts)
