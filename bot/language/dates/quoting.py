"""Words that give no date, whatever they say: a title in quotes or in capitals, and what is struck out."""

import re

from bot.language.dates import mentions
from bot.language.dates.grammar import Passage
from memory.text.patterns import lazy_re

_STRUCK = lazy_re(r"~~[^~\n]{1,200}~~|(?<![!-~])(?<![日号月曜])~[^~\s](?:[^~\n]{0,200}[^~\s])?~(?![0-9A-Za-z])")
_TITLE = lazy_re(r"《[^《》\n]{1,200}》|『[^『』\n]{1,200}』")
_QUOTED = lazy_re(
    r"「[^「」\n]{1,200}」|“[^“”\n]{1,200}”|«[^«»\n]{1,200}»|\"[^\"\n]{1,200}\"|`[^`\n]{1,200}`"
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}['’](?!\w)"
)
_CAPITALIZED = lazy_re(r"(?<=[a-z] )(?:[A-Z][a-z]+|\d+)(?: [A-Z][a-z]+){2,8}")
_LOWER_CASE_IN_A_DATE = lazy_re(r"\b(?:Tomorrow|Today|Tonight|Yesterday|Later|Ago)\b")


def without_titles(passage: Passage) -> Passage:
    """Blank them out. Quotes around the whole text, or around nothing but a date in figures, make no title."""
    for match in _STRUCK.finditer(passage.text):
        passage = passage.blanked(*match.span())
    titles = list(_TITLE.finditer(passage.text))
    whole = passage.text.strip(" .。")
    titles += [match for match in _QUOTED.finditer(passage.text) if match[0] != whole and not _is_date(passage, match)]
    titles += [match for match in _CAPITALIZED.finditer(passage.text) if _LOWER_CASE_IN_A_DATE.search(match[0])]
    for match in titles:
        passage = passage.blanked(*match.span(), filler='"')
    return passage


def _is_date(passage: Passage, quoted: re.Match[str]) -> bool:
    words = passage.folded[quoted.start() + 1 : quoted.end() - 1].strip()
    found = mentions.find(Passage(words, words, passage.grammar)) if any(map(str.isdigit, words)) else []
    return bool(found) and found[0].start == 0 and found[-1].end == len(words) and found[-1].when is not None
