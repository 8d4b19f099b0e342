"""Detects a file's encoding. What is not plain UTF-8 is left to charset-normalizer."""

import codecs
import math
from collections.abc import Callable
from typing import IO

import charset_normalizer

from bot.formats.items import Unreadable

CHUNK = 1 << 16

_SAMPLE = 16 << 20
"""In bytes. It covers the largest list."""
_CANDIDATES = ["utf_16", "utf_32", "gb18030", "cp950", "cp932", "euc_jp", "cp1252"]
_UNMARKED = ["utf_16_le", "utf_16_be"]
"""Almost any bytes are valid in these, so they are candidates only where there is a zero."""


def detect(name: str, opened: Callable[[], IO[bytes]]) -> str:
    line = first_bad_line(opened, "utf-8", _SAMPLE)
    with opened() as file:
        sample = file.read(CHUNK if line is None else _SAMPLE)
    if line is None and sample.count(0) <= len(sample) // 4:  # Or it is ASCII in UTF-16.
        return "utf-8"
    guess = charset_normalizer.from_bytes(sample, cp_isolation=_CANDIDATES + _UNMARKED * (0 in sample)).best()
    if guess is None:
        raise Unreadable(
            f"{name}, line {line or 1}: it is not UTF-8, and its encoding cannot be told for certain. "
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
