"""Detects a file's encoding: by its byte order mark, as UTF-8, or failing those by a guess."""

import codecs
import math
from collections.abc import Callable
from typing import IO

import charset_normalizer

from bot.formats.items import Unreadable

CHUNK = 1 << 16

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 1 << 16
_EXAMINED = 32 << 20
"""In bytes. A file that is UTF-8 this far is taken to be so throughout."""
_OLDER = ["gb18030", "cp950", "cp932", "euc_jp", "cp1252"]


def detect(name: str, opened: Callable[[], IO[bytes]]) -> str:
    with opened() as file:
        head = file.read(CHUNK)
    if marked := next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None):
        return marked
    if wide := _unmarked_utf16(head):
        return wide
    if (line := first_bad_line(opened, "utf-8", _EXAMINED)) is None:
        return "utf-8"
    sample = _sample(opened)
    guess = charset_normalizer.from_bytes(sample, cp_isolation=_OLDER).best()
    if guess is None or _damaged_utf8(sample):
        raise Unreadable(
            f"{name}, line {line}: it is not UTF-8, and its encoding cannot be told for certain. "
            "Save it as UTF-8, or name the encoding, as in --encoding gbk, shift_jis, big5 or cp1252"
        )
    return guess.encoding


def first_bad_line(opened: Callable[[], IO[bytes]], encoding: str, within: float = math.inf) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with opened() as file:
        try:
            while chunk := file.read(CHUNK):
                line += decoder.decode(chunk).count("\n")
                if file.tell() > within:
                    return None
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object.count(b"\n", 0, error.start)
        except UnicodeError:
            return line
    return None


def _unmarked_utf16(head: bytes) -> str | None:
    """Detect UTF-16 with no mark: each ASCII character comes with a zero, always on the same side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    wide_line_ends = b"\n" in head and head.count(b"\n") <= 2 * max(head.count(b"\n\0"), head.count(b"\0\n"))
    if max(even, odd) > len(head) // (20 if wide_line_ends else 4) and min(even, odd) <= max(even, odd) // 3:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _sample(opened: Callable[[], IO[bytes]]) -> bytes:
    """The first lines that are not plain ASCII."""
    sample = b""
    with opened() as file:
        while len(sample) < _SAMPLE and file.tell() <= _EXAMINED + CHUNK and (line := file.readline(16 * _SAMPLE)):
            sample += b"" if line.isascii() else line
    return sample


def _damaged_utf8(sample: bytes) -> bool:
    """Whether most of what lies beyond ASCII is sound UTF-8, which any other encoding would garble."""
    beyond = [character for character in sample.decode(errors="replace") if not character.isascii()]
    return beyond.count("\ufffd") < len(beyond) / 4
