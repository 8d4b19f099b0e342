"""Finding code and quoted lines in a message. They are not the sender's own words, and carry no authority."""

import re
from functools import cache

from memory.text.folding import fold_characters

QUOTATION = re.compile(
    r"\"[^\"\n]{1,300}\"|“[^”]{1,300}”|«[^»]{1,300}»|「[^」]{1,300}」|『[^』]{1,300}』|`[^`\n]{1,300}`"
)
"""Words in quotation marks or backticks, within a sentence."""
QUOTED_LINE = r"[ \0]*(?:>|&gt;)[^\n]*"
"""In folded text, where \\0 stands for an invisible character."""

_CODE_BLOCK = r"```.*?(?:```|\Z)"
_BLOCK_QUOTE = rf"^[ \0]*(?:>|&gt;){{3}}.*|^{QUOTED_LINE}"
_INLINE_CODE = (r"``[^`]+``|`[^`]+`", r"`[^`\n]*`")
"""Platforms differ on whether it may span lines, and so pair backticks differently. Either reading counts."""


def mask_borrowed(text: str, mask: str = " ", *, inline_code: bool = True, quoted_lines: bool = True) -> str:
    """Replace each character of code and of quoted lines with `mask`, so that positions hold."""
    folded, masked = fold_characters(text), list(text)
    for pattern in _patterns(inline_code, quoted_lines):
        for match in pattern.finditer(folded):
            masked[match.start() : match.end()] = mask * len(match[0])
    return "".join(masked)


def own_words(text: str) -> str:
    """Return a message with a line break in place of each piece of code and each quoted line."""
    return re.sub("\0+", "\n", mask_borrowed(text, "\0")).strip()


def remove_outside_code(pattern: re.Pattern[str], text: str) -> str:
    """Return the text without the pattern's matches, except for those in code."""
    for match in reversed(list(pattern.finditer(mask_borrowed(text, "\0", quoted_lines=False)))):
        text = text[: match.start()] + text[match.end() :]
    return text


@cache
def _patterns(inline_code: bool, quoted_lines: bool) -> list[re.Pattern[str]]:
    blocks = f"{_CODE_BLOCK}|{_BLOCK_QUOTE}" if quoted_lines else _CODE_BLOCK
    sources = [f"{blocks}|{inline}" for inline in _INLINE_CODE] if inline_code else [blocks]
    return [re.compile(source, re.DOTALL | re.MULTILINE) for source in sources]
