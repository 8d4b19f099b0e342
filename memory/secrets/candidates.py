"""Whether what stands beside a label such as "password" is the secret itself, and where it ends."""

import re
from dataclasses import dataclass

from memory.secrets.values import HIDDEN, Extent, is_reference, looks_generated, looks_made_up, looks_unmistakable
from memory.secrets.vocabulary import Label, any_of

JUDGED = 200
"""How much of a value is looked at. A longer one is masked to its end all the same."""

_CHARACTER = "[!#-&(-_a-~À-ÿ]"
_BARE = rf"(?P<bare>(?![:=,;()?>_-])(?:{_CHARACTER}|(?<=\w)'(?=\w)){{1,{JUDGED}}})"
_QUOTED = r"""(?:["“«「『`‘]|(?<![A-Za-zÀ-ÿ])') ?(?P<quoted>[^\s"”»」』`':,][^\n"”»」』`']{0,199}?) ?["”»」』`']"""

CANDIDATE = re.compile(f"{_QUOTED}|{_BARE}")
CLAUSE_END = re.compile(rf" *(?:$|[\n,;.!。、)]|{any_of('closing')})")

_REST = re.compile(f"{_CHARACTER}*")
_NEXT_PARAMETER = re.compile(r"[&;]\w+=")
_MORE_GROUPS = re.compile(r"(?:(?:[ -]|, ?|\n)(?:\d{2,10}|(?=[a-z-]{0,9}\d)[a-z\d]{4,6}-[a-z\d]{4,6})(?![a-z\d/:]))*")
_MORE_WORDS = re.compile(r"(?: [a-zà-ÿ\d-]{1,20}(?![a-zà-ÿ\d])){0,24}")
_SECOND_OF_PAIR = re.compile(rf" (?:/|{any_of('and')}) {_BARE}")
_REPLACEMENT = re.compile(rf"[ ,、]*{any_of('replaced_by')} ?{_BARE}")
_UNIT = re.compile(rf" ?(?:%|{any_of('unit')})")
_GRAMMAR = re.compile(any_of("grammar", "link", "conjunction"))
_ORDINARY = re.compile(any_of("ordinary", "grammar", "filler", "link", "conjunction"))


@dataclass(frozen=True, slots=True)
class Judge:
    """Judges the candidates of one text for one kind of label."""

    text: str
    lower: str
    label: Label

    def secret_at(self, candidate: re.Match[str], *, stated: bool) -> Extent | None:
        """The secret that starts with this candidate. Where the sentence `stated` it, even a plain word may be one."""
        quoted = candidate.lastgroup == "quoted"
        start, end = candidate.span("quoted") if quoted else _trimmed(candidate)
        value = self.text[start:end]
        if not value or HIDDEN in value or is_reference(value) or (value.isdigit() and _UNIT.match(self.lower, end)):
            return None
        match self.label:
            case Label.VAGUE:
                last = end if looks_unmistakable(value) else None
            case Label.KEY | Label.COMMAND:
                last = end if looks_generated(value) else None
            case Label.CODE | Label.CARD:
                last = self._end_of_code(start, end, stated=stated)
            case _ if quoted:
                last = end if stated or looks_made_up(value) else None
            case _:
                last = self._end_of_password(start, end, stated=stated)
        if last is None:
            return None
        return start, self._past(_REST, last) if len(candidate[0]) >= JUDGED else last

    def replacement_after(self, position: int) -> Extent | None:
        """Find the new value, the Y of "changed the password from X to Y"."""
        new = _REPLACEMENT.match(self.lower, position)
        return _trimmed(new) if new and looks_made_up(new["bare"]) else None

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
        if grammar := _GRAMMAR.search(self.lower, end, last):
            last = grammar.start() - 1
        words = self.lower[start:last].split()
        if len(words) >= (3 if self.label is Label.PHRASE else 4):
            ordinary = sum(bool(_ORDINARY.fullmatch(word)) for word in words)
            return last if ordinary <= 1 and CLAUSE_END.match(self.lower, last) else None
        return end if CLAUSE_END.match(self.lower, end) and not _ORDINARY.fullmatch(first) else None

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        more = pattern.match(self.lower, position)
        return more.end() if more else position


def _trimmed(candidate: re.Match[str]) -> Extent:
    """An unquoted value, less the sentence's punctuation or the rest of a query string."""
    start = candidate.start("bare")
    value = _NEXT_PARAMETER.split(candidate["bare"], maxsplit=1)[0].rstrip(".,;:?)]}")
    return start, start + len(value)
