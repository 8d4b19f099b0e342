"""Telling how a file was saved. A guess is made only where one encoding reads as common text and no other does."""

import codecs
import re
from collections.abc import Callable
from typing import IO

from bot.transfer.items import Unreadable

CHUNK = 1 << 16

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 1 << 16
_CONVINCING = 0.8
_LEAD = 0.1
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_WESTERN = frozenset("àâäáãåæçéèêëíîïñóôöõøœßùúûüÿ’‘“”«»–—…€£°·•\u00a0")


def detect(name: str, opened: Callable[[], IO[bytes]]) -> str:
    with opened() as file:
        head = file.read(CHUNK)
    if marked := next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None):
        return marked
    if wide := _unmarked_utf16(head):
        return wide
    if (line := first_bad_line(opened, "utf-8")) is None:
        return "utf-8"
    sample = _sample(opened)
    scores = sorted(((_score(sample, encoding), encoding) for encoding in _COMMON), reverse=True)
    (best, encoding), (second, _) = scores[:2]
    if best < _CONVINCING or best - second < _LEAD:
        raise Unreadable(
            f"{name}, line {line}: it is not UTF-8, and its encoding cannot be told for certain. "
            "Save it as UTF-8, or name the encoding, as in --encoding gbk, shift_jis, big5 or cp1252"
        )
    return encoding


def first_bad_line(opened: Callable[[], IO[bytes]], encoding: str) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with opened() as file:
        try:
            while chunk := file.read(CHUNK):
                line += decoder.decode(chunk).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object.count(b"\n", 0, error.start)
        except UnicodeError:
            return line
    return None


def _unmarked_utf16(head: bytes) -> str | None:
    """Its ASCII characters, line ends among them, each come with a zero, and always on the same side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    wide_line_ends = b"\n" in head and head.count(b"\n") <= 2 * max(head.count(b"\n\0"), head.count(b"\0\n"))
    if max(even, odd) > len(head) // (20 if wide_line_ends else 4) and min(even, odd) <= max(even, odd) // 3:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _sample(opened: Callable[[], IO[bytes]]) -> bytes:
    """The first lines that are not plain ASCII."""
    sample = b""
    with opened() as file:
        while len(sample) < _SAMPLE and (line := file.readline(16 * _SAMPLE)):
            sample += b"" if line.isascii() else line
    return sample


def _score(sample: bytes, encoding: str) -> float:
    """The share of its characters beyond ASCII that are in everyday use."""
    try:
        runs = _BEYOND_ASCII.findall(codecs.getincrementaldecoder(encoding)().decode(sample))
    except UnicodeDecodeError:
        return 0.0
    common = _COMMON[encoding]
    return sum(common(run) for run in runs) / max(1, sum(map(len, runs)))


def _within(encoding: str, *ranges: tuple[int, int]) -> Callable[[str], int]:
    """These standards put their punctuation and their frequent characters in ranges of their own."""

    def count(run: str) -> int:
        codes = (int.from_bytes(character.encode(encoding, "ignore")) for character in run)
        return sum(any(low <= code <= high for low, high in ranges) for code in codes)

    return count


def _western(run: str) -> int:
    return sum(character in _WESTERN for character in run.lower()) if len(run) <= 3 else 0


_COMMON: dict[str, Callable[[str], int]] = {
    "gb18030": _within("gb2312", (0xA1A1, 0xA3FE), (0xA8A1, 0xA8BA), (0xB0A1, 0xD7F9)),
    "cp932": _within("cp932", (0x8140, 0x8396), (0x889F, 0x9872)),
    "cp950": _within("cp950", (0xA140, 0xC67E)),
    "cp1252": _western,
}
