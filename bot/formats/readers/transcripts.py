"""Tells a chat transcript from a list. Taken as a list, each passing remark in it would become a memory with no author."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bot.formats.readers import phrasing
from memory.text.folding import fold_characters

REFUSAL = (
    "it is a chat transcript, and no list of memories. Chats are imported from the JSON exports of Slack, Telegram "
    "Desktop and DiscordChatExporter. If it is a list after all, save it as a CSV with one column, “text”"
)

_LINES, _WIDTH = 2_000, 200
_DECORATION = re.compile(r"[\"\u200e\u200f\u202a-\u202e\u2066-\u2069]|\*\*|^(?:>|#+ )+ ?")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,4}[.)]) +")
_CLOCK = r"\d{1,2}(?::| ?h ?|\.(?=\d\d(?:\.\d\d\]| ?[ap]m| - )))\d\d(?:[:.]\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{1,4}(?:[-/.年]|\. )\d{1,2}(?:(?:[-/.月]|\. )\d{1,4})?[日.]?|\d{1,2}月\d{1,2}日"
    r"|(?:\d{1,2} [a-z]{3,9}\.?|[a-z]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?)(?:,? \d{4})?"
)
_NAME = r"(?P<name>[^\s:\[\]|][^:\t\[\]|]{0,39}?)"
_INSTANT = re.compile(r"\d:\d\d|^\d{10}(?:\d{3}|\.\d+)?$|^\d{5}\.\d+$")
_NO_NAMES = frozenset({"i", "my", "we", "the", "je", "le", "la", "les"})
_LONGEST_NAME = 4
"""In words."""
_ODD_MINUTE = re.compile(r"\d(?::| h )[0-5][1-46-9]")
_CHAT_ONLY, _TIMED, _LOOSE, _UNTIMED = "chat only", "timed", "loose", "untimed"


class _Turn(NamedTuple):
    layout: str
    name: str
    said: str
    unplanned: bool
    """Its time is one that no schedule would have, such as 9:07."""


@cache
def _layouts() -> list[tuple[str, re.Pattern[str]]]:
    """The first line of a message, in each layout. One that ends before the message has it on the next line."""
    beside = rf"(?:[ ,]{{0,2}}{phrasing.source('beside_a_time')}){{0,3}}"
    time = rf"{beside}[ ,]{{0,2}}{_CLOCK}{beside}"
    dated = rf"(?:(?:{_DAY})(?:t|\t|(?=\D)){time}|{time},? (?:{_DAY}))"
    stamp, said = rf"(?:{dated}|{time})", r"(?P<said>.*)"
    layouts = [
        (_CHAT_ONLY, rf"(?:\[?{stamp}\]?\s*)?< ?[@+%~]?(?P<name>(?!(?:p|li|br|td|aside)>)[\w|^`-]+)>\s{said}"),  # IRC
        (_CHAT_ONLY, rf"\[{stamp}\] ?{_NAME} ?:(?!\d){said}"),  # WhatsApp on iOS
        (_CHAT_ONLY, rf"(?!\d{{4}}-\d\d-\d\d ){dated} [-–] {_NAME} ?:(?!\d){said}"),  # WhatsApp on Android
        (_CHAT_ONLY, rf"{_NAME},? ?[\[(]{dated}[\])]:?{said}"),  # Telegram
        (_CHAT_ONLY, rf"{_NAME}(?:  +| — |\t){stamp}"),  # Slack and Discord, pasted
        (_CHAT_ONLY, rf"{stamp}\t{_NAME}\t{said}"),  # LINE
        (_CHAT_ONLY, r"[\d:.,]{9,} --> [\d:.,]{9,}"),  # A call's captions
        (_TIMED, rf"[\[(]?{stamp}[\])]?[\s,–-]*+{_NAME} ?:(?!\d){said}"),
        (_TIMED, rf"\[?{_NAME}\]?,? ?[\[(]{stamp}[\])] ?:?{said}"),
        (_TIMED, rf"\[?{stamp}\]?"),  # The name is on the line above.
        (_TIMED, rf"{_NAME}:?[ ,]+{stamp}:?"),  # WeChat
        (_TIMED, rf"(?!\d{{4}}-){dated} - (?P<name>\S+){said}"),  # WhatsApp's notices
        (_TIMED, rf"\[?{dated}\]? {_NAME}(?<![.。])"),  # QQ
        (_LOOSE, rf"{stamp} (?P<name>[^\s–-]\S*){said}"),  # LINE on a computer
        (_UNTIMED, rf"{_NAME} ?(?::(?!//)| said:){said}"),
        (_UNTIMED, rf"(?P<name>you|user|human|{phrasing.source('assistant')})"),
    ]
    return [(layout, re.compile(pattern)) for layout, pattern in layouts]


def is_transcript(text: str) -> bool:
    """Whether it is laid out as only a chat is, or as turns that a schedule or a list of people would not have."""
    typed = unicodedata.normalize("NFKC", text).split("\n", _LINES)[:_LINES]
    lines = list(filter(None, map(_bare, typed)))
    if lines and lines[0].startswith("[line]"):
        return True
    turns = list(_turns(lines))
    certain = sum(turn.layout == _CHAT_ONLY for turn in turns)
    if certain >= 3 or (certain and 3 * certain >= len(lines)):
        return True
    timed = [turn for turn in turns if turn.layout != _UNTIMED]
    if len(timed) >= max(2, len(lines) / 5) and (
        _talk(timed) >= 0.3 or _take_turns(timed) or any(turn.unplanned for turn in timed)
    ):
        return True
    turns = [turn for turn in turns if not phrasing.is_just("asked_or_answered", turn.name)]
    if len(turns) < max(2, len(lines) / 4):
        return False
    if _take_turns(turns):
        return _talk(turns) >= 0.4 or any(phrasing.is_just("assistant", turn.name) for turn in turns)
    of_oneself = sum(bool(phrasing.opening("oneself", turn.said)) for turn in turns) / len(turns)
    return _talk(turns) >= 0.6 and _talk(turns) - of_oneself >= 0.3


def _bare(line: str) -> str:
    cells = _DECORATION.sub("", line[:_WIDTH]).replace(";", ",").strip().split("\t")
    return "\t".join(map(fold_characters, cells))


def is_message(names: Sequence[str], values: Sequence[str]) -> bool:
    """Whether a table's row or a JSON entry is a chat message: it has a text, a sender, and a time or a role."""
    fields = {re.sub(r"[\W_]", "", name[:_WIDTH]).lower(): value for name, value in zip(names, values, strict=False)}
    if "kind" in fields or "scope" in fields or not any(phrasing.is_just("message", name) for name in fields):
        return False
    senders = [value for name, value in fields.items() if phrasing.is_just("sender", name)]
    if fields.get("role", "").lower() in ("user", "assistant", "system"):
        return True
    named = any(not re.match(_DAY, sender) for sender in senders)
    return named and any(len(value) < 40 and _is_instant(value.strip()) for value in fields.values())


def _is_instant(value: str) -> bool:
    return bool(_INSTANT.search(value)) and sum(map(str.isdigit, value)) > sum(map(str.isalpha, value))


def _turns(lines: Sequence[str]) -> Iterator[_Turn]:
    found = [_opening(line) for line in lines]
    for at, turn in enumerate(found):
        if turn is None:
            continue
        below = lines[at + 1] if at + 1 < len(lines) and not _is_timed(found[at + 1]) else ""
        name, said = turn.name or lines[at - 1], turn.said or below
        if said and (turn.layout == _CHAT_ONLY or (name not in _NO_NAMES and phrasing.length(name) <= _LONGEST_NAME)):
            yield turn._replace(name=name, said=said)


def _is_timed(turn: _Turn | None) -> bool:
    return turn is not None and turn.layout != _UNTIMED


def _opening(line: str) -> _Turn | None:
    """Reads a line as the start of a message. An item of a list is one only in a layout that no list has."""
    bullet = _BULLET.match(line)
    for layout, pattern in _layouts():
        if (layout == _CHAT_ONLY or not bullet) and (found := pattern.fullmatch(line, bullet.end() if bullet else 0)):
            parts = found.groupdict("")
            unplanned = layout == _TIMED and bool(_ODD_MINUTE.search(line))
            return _Turn(layout, parts.get("name", ""), parts.get("said", "").strip(), unplanned)
    return None


def _take_turns(turns: Sequence[_Turn]) -> bool:
    """Whether a few speakers keep coming back."""
    return 1 < len({turn.name for turn in turns}) <= 0.75 * len(turns)


def _talk(turns: Sequence[_Turn]) -> float:
    """Returns the share of the turns that sound spoken."""
    return sum(turn.said.endswith(("?", "!")) or phrasing.has("talk", turn.said) for turn in turns) / len(turns)
