"""The pattern that cuts a folded statement into atoms: words, numbers and single characters."""

import regex

from memory.languages import any_pattern, packs
from memory.text.tokens import MENTION

LANGUAGES = packs.each("compare")
LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}ー]"
ATOM = regex.compile(
    rf"""{MENTION.pattern}
    | {any_pattern(LANGUAGES, "atoms").replace("{letter}", LETTER)}
    | [a-z][a-z\d]{{0,20}} (?:-[a-z\d]{{1,20}}){{0,4}} -\d{LETTER}*  # us-east-1
    | (?:[#@]|(?<!\S)-(?=\d))? {LETTER}+ (?:[./@]{LETTER}+)* [+#]*  # words, numbers, addresses
    | [\p{{Katakana}}ー]+
    | \S""",
    regex.VERBOSE,
)
