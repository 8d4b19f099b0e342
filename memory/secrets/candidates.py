"""Whether what stands beside a label such as "password" is the secret itself, and where it ends."""

import re
from dataclasses import dataclass

from memory.secrets.values import (
    HIDDEN,
    Extent,
    is_name,
    is_one_time_code,
    is_reference,
    looks_generated,
    looks_like_password,
    looks_made_up,
    looks_unmistakable,
)
from memory.secrets.vocabulary import Label, any_of, is_called_an_id, means_password
from memory.text.patterns import lazy_re

JUDGED = 200
"""How much of a value is looked at. A longer one is masked to its end all the same."""

_CHARACTER = "[!#-&(-_a-~À-ÿ]"
_ASIDE = r"\([^ -ÿ]"  # Chinese and Japanese put no space before a bracket.
_BARE = rf"(?P<bare>(?![:=,;()?>_-])(?:(?!{_ASIDE}){_CHARACTER}|(?<=\w)'(?=\w)){{1,{JUDGED}}})"
_QUOTED = r"""(?:["“«「『`‘]|(?<![A-Za-zÀ-ÿ])') ?(?P<quoted>[^\s"”»」』`':,][^\n"”»」』`']{0,199}?) ?["”»」』`']"""

CANDIDATE = lazy_re(f"{_QUOTED}|{_BARE}")
BREAK = lazy_re(rf"[,;。、\n]|[.!?](?: |(?![!-~]))|{any_of('conjunction')}")
CLAUSE_END = lazy_re(rf" *(?:$|[\n,;.!。、)#】]|(?<= )\(|{_ASIDE}|{any_of('closing')})")

_REST = lazy_re(f"{_CHARACTER}*")
_NEXT_PARAMETER = lazy_re(r"[&;]\w+=")
_MORE_GROUPS = lazy_re(r"(?:(?:[ -]|, ?|\n)(?:\d{2,10}|(?=[a-z-]{0,9}\d)[a-z\d]{4,6}-[a-z\d]{4,6})(?![a-z\d/:]))*")
_MORE_WORDS = lazy_re(r"(?: [a-zà-ÿ\d-]{1,20}(?![a-zà-ÿ\d])){0,24}")
_SECOND_OF_PAIR = lazy_re(rf" (?:/|{any_of('and')}) {_BARE}")
_USER_THEN_PASSWORD = lazy_re(
    rf"""["`「]?[\w.@+\\-]{{1,60}}?["`」]?(?P<joint> ?[/:|] ?| - |[,、;\n] ?| ?{any_of("pair_joint")} ?)"""
    rf"""(?:(?P<hidden>["`「]?{HIDDEN})|{_QUOTED}|{_BARE})"""
)
_REPLACEMENT = lazy_re(rf"[ ,、]*{any_of('replaced_by')} ?{_BARE}")
UNIT = lazy_re(rf" ?(?:%|{any_of('unit')})")
_GRAMMAR = lazy_re(any_of("grammar", "link", "conjunction"))
_ORDINARY = lazy_re(any_of("ordinary", "grammar", "filler", "link", "conjunction"))
_DESCRIPTION = lazy_re(rf"(?<![a-z\d])\d{{1,3}} ?{any_of('unit')}|{any_of('description')}")


def describes(value: str) -> bool:
    """Whether these words speak of a password rather than give it: "8 to 64 characters", "too short", "sent later"."""
    words = value.lower().split()
    if (value.isascii() and len(words) < 2) or re.search(r"[a-z]\d|\d{4}|\d{3}$", value):
        return False
    return bool(_DESCRIPTION.search(value.lower())) or all(map(_ORDINARY.fullmatch, words)) or means_password(value)


def is_next_in_series(text: str, start: int, end: int) -> bool:
    """Whether it is the second of "kiosk01 / kiosk02", which are two accounts."""
    value = text[start:end]
    before = text[max(0, start - len(value) - 3) : start].rstrip(" /|,、")[-len(value) :]
    return before != value and re.sub(r"\d", "0", before) == re.sub(r"\d", "0", value)


def fills(label: Label, value: str) -> bool:
    """Whether the whole value of a field or a cell with this label is a secret."""
    value = value[:JUDGED]
    if len(value) < 3 or HIDDEN in value or is_reference(value) or describes(value):
        return False
    match label:
        case Label.PASSWORD | Label.PHRASE | Label.PAIR:
            words = value.lower().split()
            described = len(words) > 1 and any(_ORDINARY.fullmatch(word) or UNIT.match(word) for word in words)
            return (value.isascii() or looks_made_up(value)) and not described
        case Label.CODE:
            return value.isdigit() or looks_made_up(value)
        case Label.CARD:
            return sum(map(str.isdigit, value)) >= 12
        case _:
            return _is_key(label, value) and not (label is Label.VAGUE and value.isdigit())


def _is_key(label: Label, value: str) -> bool:
    match label:
        case Label.KEY | Label.COMMAND:
            return looks_generated(value)
        case Label.TOKEN:
            return looks_generated(value) and not is_name(value)
        case Label.ACCESS:
            return looks_like_password(value) or is_one_time_code(value)
        case _:
            return label is Label.VAGUE and looks_unmistakable(value)


@dataclass(frozen=True, slots=True)
class Judge:
    """Judges the candidates of one text for one kind of label."""

    text: str
    lower: str
    label: Label

    def secret_at(self, candidate: re.Match[str], *, stated: bool) -> Extent | None:
        """The secret that starts with this candidate. Where the sentence `stated` it, even a plain word may be one."""
        if self.label in (Label.PAIR, Label.ACCOUNT):
            pair = _USER_THEN_PASSWORD.match(self.text, candidate.start())
            if pair and pair["hidden"]:
                return None
            if pair and (password := self._password_of(pair, stated=stated)):
                return password
        quoted = candidate.lastgroup == "quoted"
        start, end = extent_of(candidate)
        value = self.text[start:end]
        if not value or HIDDEN in value or is_reference(value) or (value.isdigit() and UNIT.match(self.lower, end)):
            return None
        match self.label:
            case Label.VAGUE | Label.KEY | Label.TOKEN | Label.COMMAND | Label.ACCESS | Label.ACCOUNT:
                last = end if _is_key(self.label, value) else None
            case Label.CODE | Label.CARD:
                last = self._end_of_code(start, end, stated=stated)
            case _ if quoted:
                last = end if (stated or looks_made_up(value)) and not describes(value) else None
            case _:
                last = self._end_of_password(start, end, stated=stated)
        if last is None:
            return None
        return start, self._past(_REST, last) if len(candidate[0]) >= JUDGED else last

    def replacement_after(self, position: int) -> Extent | None:
        """Find the new value, the Y of "changed the password from X to Y"."""
        new = _REPLACEMENT.match(self.lower, position)
        return _trimmed(new) if new and looks_made_up(new["bare"]) else None

    def _password_of(self, pair: re.Match[str], *, stated: bool) -> Extent | None:
        """Find the second of "admin / X". Unless the label promised a password, it has to look like one."""
        start, end = extent_of(pair)
        value = self.text[start:end]
        if is_reference(value) or value.startswith("/") or is_reference(pair[0]):
            return None
        if self.label is Label.ACCOUNT:
            varied = len(value) >= 8 and all(any(map(sort, value)) for sort in (str.isupper, str.islower, str.isdigit))
            if is_called_an_id(self.text, pair.start()):  # A public key has slashes in it.
                return None
            two_users = is_next_in_series(self.text, start, end) or (
                value.islower()
                and "/" not in pair["joint"]
                and looks_like_password(self.text[pair.start() : pair.start("joint")])
            )
            return (
                (start, end)
                if (looks_like_password(value) and not two_users) or (varied and " " in pair["joint"])
                else None
            )
        if looks_made_up(value):
            return start, end
        # In "X, thanks" the first is the password.
        plain = stated and ("/" in pair["joint"] or not looks_made_up(self.text[pair.start() : pair.start("joint")]))
        last = self._end_of_plain_words(start, end) if plain else None
        return (start, last) if last else None

    def _end_of_code(self, start: int, end: int, *, stated: bool) -> int | None:
        value = self.text[start:end].rstrip("!")
        end = start + len(value)
        if not any(map(str.isdigit, value)):
            capitals = stated and value.isupper() and len(value) >= 5 and not _ORDINARY.fullmatch(value.lower())
            return end if capitals and self.label is Label.CODE else None
        end = self._past(_MORE_GROUPS, end)
        digits = sum(map(str.isdigit, self.text[start:end]))
        if self.label is Label.CARD:
            return end if digits >= 12 else None
        return end if looks_made_up(value) or (digits >= 3 and value.isdigit()) else None

    def _end_of_password(self, start: int, end: int, *, stated: bool) -> int | None:
        value = self.text[start:end]
        pair = _SECOND_OF_PAIR.match(self.text, end)
        if pair and looks_made_up(pair["bare"]) and not _ORDINARY.fullmatch(value.lower()):
            return _trimmed(pair)[1]
        if looks_made_up(value):
            return self._past(_MORE_GROUPS, end) if value.isdigit() else end
        return self._end_of_plain_words(start, end) if stated else None

    def _end_of_plain_words(self, start: int, end: int) -> int | None:
        """Find the end of a password made of words. It must end the clause, and have no grammar in it."""
        first = self.lower[start:end].rstrip("!")
        if len(first) < 3 or not first.replace("-", "").isalnum() or _GRAMMAR.fullmatch(first):
            return None
        last = self._past(_MORE_WORDS, end)
        # Amid Chinese or Japanese, "no" and "to" are part of the value.
        amid_latin = max(self.text[max(0, start - 2) : end]) < "\u3000"
        if amid_latin and (grammar := _GRAMMAR.search(self.lower, end, last)):
            last = grammar.start() - 1
        words = self.lower[start:last].split()
        if len(words) >= (3 if self.label is Label.PHRASE else 4):
            ordinary = sum(bool(_ORDINARY.fullmatch(word)) for word in words)
            return last if (ordinary <= 1 or not amid_latin) and CLAUSE_END.match(self.lower, last) else None
        run_together = len(first) >= 15 and first.isalpha()
        return end if (run_together or CLAUSE_END.match(self.lower, end)) and not _ORDINARY.fullmatch(first) else None

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        more = pattern.match(self.lower, position)
        return more.end() if more else position


def extent_of(candidate: re.Match[str]) -> Extent:
    return candidate.span("quoted") if candidate["quoted"] else _trimmed(candidate)


def _trimmed(candidate: re.Match[str]) -> Extent:
    """An unquoted value, less the sentence's punctuation or the rest of a query string."""
    start = candidate.start("bare")
    value = _NEXT_PARAMETER.split(candidate["bare"], maxsplit=1)[0].partition("</")[0].rstrip(".,;:?)]}")
    return start, start + len(value)
