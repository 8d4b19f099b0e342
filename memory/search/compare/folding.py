"""Folded text that remembers where each of its characters came from, cut into atoms."""

from dataclasses import dataclass

import regex

from memory.text.tokens import MENTION, fold

LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}ー]"
ATOM = regex.compile(
    rf"""{MENTION.pattern}
    | {LETTER}{{1,12}}?(?=n't) | n't | '(?:s|m|re|ve|ll|d)\b       # English clitics
    | (?:qu|jusqu|[cdjlmnst])'(?={LETTER}|$)                       # French elisions
    | [a-z][a-z\d]{{0,20}} (?:-[a-z\d]{{1,20}}){{0,4}} -\d{LETTER}*  # us-east-1
    | (?:[#@]|(?<!\S)-(?=\d))? {LETTER}+ (?:[./@]{LETTER}+)* [+#]*  # words, numbers, addresses
    | [\p{{Katakana}}ー]{{1,20}}?(?=ツール|チーム) | [\p{{Katakana}}ー]+
    | \S""",
    regex.VERBOSE,
)
_CLUSTER = regex.compile(r"\X")


@dataclass(frozen=True, slots=True)
class FoldedStatement:
    original: str
    text: str
    origins: list[int]

    @classmethod
    def of(cls, original: str) -> "FoldedStatement":
        pieces: list[str] = []
        origins: list[int] = []
        for cluster in _CLUSTER.finditer(original):
            piece = " " if cluster[0].isspace() else fold(cluster[0]).replace("’", "'")
            if piece != " " or (pieces and pieces[-1] != " "):
                pieces.append(piece)
                origins += [cluster.start()] * len(piece)
        return cls(original, "".join(pieces), [*origins, len(original)])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of the original that became `text[start:end]`."""
        return self.origins[start], self.origins[end]
