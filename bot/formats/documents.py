"""One file, on disk or in an archive, read as text or as a stream of JSON values."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self

import ijson
import numpy as np

from bot.formats import encodings
from bot.formats.items import Unreadable
from bot.formats.values import as_typed

DEEPEST_JSON = 64
LONGEST_VALUE = 1 << 20
"""In bytes. The parser's time grows with the square of one value's length."""

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_BYTE_ESCAPE = re.compile(rb"(\\\\)|\\x(?=[01]|\Z)")
"""Older versions of Telegram Desktop write a control character as `\\x01`, which JSON does not allow."""
_DEPTH = np.zeros(256, np.int8)
_DEPTH[list(b"[{")], _DEPTH[list(b"]}")] = 1, -1
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a]")


class InputFile:
    def __init__(self, name: str, size: int, opened: Callable[[], IO[bytes]], encoding: str | None) -> None:
        self.name = name
        self.size = size
        self._opened = opened
        self._named_encoding = encoding

    @classmethod
    def on_disk(cls, name: str, path: Path, encoding: str | None) -> Self:
        return cls(name, path.stat().st_size, lambda: path.open("rb"), encoding)

    @cached_property
    def encoding(self) -> str:
        with self._explained():
            return self._named_encoding or encodings.detect(self.name, self._opened)

    @property
    def guessed(self) -> bool:
        """Whether its encoding is a guess."""
        return not self._named_encoding and not self.encoding.startswith("utf")

    def head(self) -> str:
        """The start of the text, without leading space."""
        with self._text() as file:
            return file.read(encodings.CHUNK).lstrip("\ufeff").lstrip()

    def text(self) -> str:
        with self._text() as file:
            text = file.read().lstrip("\ufeff")
        if _BINARY.subn("", text)[1] > 2 + len(text) // 20:
            raise Unreadable(f"{self.name}: it is not a text file")
        return as_typed(text)

    def values(self, path: str) -> Iterator[Any]:
        """The values at a path such as `messages.item`, one at a time."""
        with self._json() as stream:
            yield from ijson.items(stream, path, use_float=True)

    def value(self, path: str) -> Any:
        return next(self.values(path), None)

    def events(self) -> Iterator[tuple[str, str, Any]]:
        with self._json() as stream:
            yield from ijson.parse(stream, use_float=True)

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        encoding = self.encoding
        with self._explained(), io.TextIOWrapper(self._opened(), encoding) as file:
            try:
                yield file
            except UnicodeError:
                line = encodings.first_bad_line(self._opened, encoding)
                raise Unreadable(f"{self.name}, line {line}: it is not valid {codecs.lookup(encoding).name}") from None

    @contextmanager
    def _json(self) -> Iterator["_Shallow"]:
        try:
            with self._text() as file:
                yield _Shallow(self.name, file.read)
        except ijson.JSONError as error:
            told = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            cause = told.partition("\n")[0].rstrip(". ")  # The rest quotes the file.
            raise Unreadable(f"{self.name}, line {self._faulty_line()}: not valid JSON ({cause})") from None

    def _faulty_line(self) -> int:
        """Find the line of a JSON error by feeding the parser one at a time, since it does not count lines."""
        with self._text() as file:
            stream = _Shallow(self.name, file.readline)
            try:
                for _ in ijson.basic_parse(stream):
                    pass
            except ijson.JSONError:
                pass
            return stream.line

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise Unreadable(f"{self.name}: it cannot be unpacked; the archive may be damaged") from None
        except OSError as error:
            raise Unreadable(f"{self.name}: {error.strerror or 'it cannot be read'}") from None


class _Shallow:
    """Text as UTF-8 for the parser, refused where it nests too deeply or a value is too long."""

    def __init__(self, name: str, read: Callable[[int], str]) -> None:
        self._name = name
        self._read = read
        self._depth = 0
        self._quoted = 0
        self._escaping = b""
        self._unbroken = 0
        self._lines = 0
        self.line = 1
        """Where the last piece began."""

    def read(self, size: int) -> bytes:
        text = self._read(size)
        if not text:
            return b""
        piece = (text.removeprefix("\ufeff") or " " if not self._lines and not self._depth else text).encode()
        self.line, self._lines = self._lines + 1, self._lines + text.count("\n")
        if b"x" in piece[:1] or b"\\x" in piece:
            piece = _BYTE_ESCAPE.sub(lambda found: found[1] or b"\\u00", self._escaping + piece)[len(self._escaping) :]
        bare = _ESCAPE.sub(b"", self._escaping + piece)
        self._escaping = b"\\" if bare.endswith(b"\\") else b""
        self._unbroken = 0 if b'"' in bare else self._unbroken + len(piece)
        if self._unbroken > LONGEST_VALUE:
            raise Unreadable(f"{self._name}, line {self.line}: one value is longer than {LONGEST_VALUE >> 20} MiB")
        if bare:
            codes = np.frombuffer(bare, np.uint8)
            quoted = np.bitwise_xor.accumulate(codes == ord('"')) ^ bool(self._quoted)
            steps = _DEPTH[codes[~quoted]]
            depths = self._depth + np.cumsum(steps[steps != 0])
            if depths.max(initial=0) > DEEPEST_JSON:
                raise Unreadable(f"{self._name}: its JSON is nested more than {DEEPEST_JSON} levels deep")
            self._quoted, self._depth = int(quoted[-1]), int(depths[-1]) if len(depths) else self._depth
        return piece
