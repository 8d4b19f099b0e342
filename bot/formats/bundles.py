"""A folder or a zip archive, as its files by path. An archive is read in place, and nothing is unpacked to disk."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath

from bot.formats.documents import InputFile
from bot.formats.items import Unreadable

LARGEST = 16 << 30
"""In bytes, unpacked."""
MOST_FILES = 500_000
DEEPEST = 8
GREATEST_RATIO = 200
_SMALL = 32 << 20
"""Up to this size, an archive may be as well compressed as it likes."""
_LARGEST_DIRECTORY = 128 << 20
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

Bundle = dict[PurePosixPath, InputFile]


class _Archive(io.BufferedReader):
    """Counts an archive's files when `zipfile` reads their directory, before it spends seconds on parsing that."""

    listed = False

    def read(self, size: int | None = -1) -> bytes:
        if self.listed:
            return super().read(size)
        if (size or 0) > _LARGEST_DIRECTORY:
            raise _refusal(Path(self.name), f"its list of files is larger than {_LARGEST_DIRECTORY >> 20} MiB")
        if (content := super().read(size)).count(_DIRECTORY_ENTRY) > MOST_FILES:
            raise _refusal(Path(self.name), f"it has more than {MOST_FILES:,} files")
        return content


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
    with _Archive(io.FileIO(path)) as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            raise Unreadable(f"{path.name}: the archive is damaged or incomplete") from None
        file.listed = True
        with archive:
            yield _members(path, archive, encoding)


def _folder(root: Path, encoding: str | None) -> Bundle:
    def refuse(error: OSError) -> None:
        raise Unreadable(f"{error.filename}: {error.strerror}")

    found: list[tuple[str, str]] = []
    for folder, folders, names in os.walk(root, onerror=refuse):
        folders[:] = [name for name in folders if _wanted(PurePosixPath(name))]
        found += ((folder, name) for name in names)
        if len(found) > MOST_FILES:
            raise Unreadable(f"{root.name}: it has more than {MOST_FILES:,} files; name a folder inside it")
    bundle: Bundle = {}
    for file in (Path(*parts) for parts in found):
        inner = PurePosixPath(unicodedata.normalize("NFC", file.relative_to(root).as_posix()))
        if _wanted(inner) and file.is_file():
            bundle[inner] = InputFile.on_disk(f"{root.name}/{inner}", file, encoding)
    return bundle


def _members(path: Path, archive: zipfile.ZipFile, encoding: str | None) -> Bundle:
    """Returns an archive's files, checked by the sizes that it declares, which `zipfile` holds it to."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    size = sum(member.file_size for member in members)
    if size > LARGEST:
        raise _refusal(path, f"it unpacks to more than {LARGEST >> 30} GiB")
    if size > max(_SMALL, GREATEST_RATIO * path.stat().st_size):
        raise _refusal(path, f"it unpacks to more than {GREATEST_RATIO} times its size")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise _refusal(path, "it is encrypted")
    bundle: Bundle = {}
    for member in members:
        inner = _inner_path(member)
        if len(inner.parts) > DEEPEST:
            raise _refusal(path, f"its folders are nested more than {DEEPEST} deep")
        if inner in bundle:
            raise _refusal(path, f"it holds two files called {inner}")
        if _wanted(inner):
            bundle[inner] = InputFile(f"{path.name}/{inner}", member.file_size, partial(archive.open, member), encoding)
    return bundle


def _refusal(path: Path, cause: str) -> Unreadable:
    return Unreadable(f"{path.name}: {cause}. If you trust it, unpack it and import the folder")


def _inner_path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # Many programs write UTF-8 names without saying so.
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _wanted(inner: PurePosixPath) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in inner.parts)
