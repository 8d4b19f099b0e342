"""Text as it is stored, and when two texts are the same."""

import hashlib
import re
import unicodedata

from memory.model import Draft

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNSEEN = re.compile("[\\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_VERBATIM = re.compile(
    r"""```.+?``` | `[^`\n]+`
    | (?:(?<=://)[\w.:@-]+ | (?<![\w.-])(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?) (?P<rest>[/?#][!-;=?-{}~]*[\w/=])  # A link.
    | (?<![\w/:<.-]) (?:[~.]{0,2}/[\w.-]*\w(?:/[\w.-]*\w)* | (?:[\w.-]+/)+[\w-]+\.[a-z]\w*)  # A path.
    """,
    re.VERBOSE | re.DOTALL | re.ASCII | re.IGNORECASE,
)


def clean(text: str) -> str:
    """Drop control characters and mend lone surrogates, which no database or platform takes."""
    return _SURROGATE.sub("\ufffd", _UNSTORABLE.sub("", text))


def plain(text: str) -> str:
    """Return the text without character width, letter case or spacing."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold())


def verbatim(text: str) -> list[str]:
    """Return the code, the paths and what follows each link's host. In these, letter case and spacing count."""
    return [found["rest"] or found[0] for found in _VERBATIM.finditer(text)]


def canonical(text: str) -> str:
    """Return what two texts have in common if they are one memory."""
    return "\n".join([plain(text), *verbatim(text)])


def fingerprint(draft: Draft) -> str:
    """Return a hash that duplicate statements share. "Tomorrow" on two different days gives two."""
    days = f"\n{draft.period.start}\n{draft.period.until}" if draft.period else ""
    return hashlib.blake2b((canonical(draft.text) + days).encode(), digest_size=12).hexdigest()


def shorten(text: str, length: int) -> str:
    """Cut the text to one line of at most `length`, between words where there are any."""
    line = " ".join(text[: length * 4].split())
    if len(line) <= length:
        return line
    cut = line[:length]
    return (cut.rpartition(" ")[0] if " " in cut[length // 2 :] else cut[:-1]).rstrip(" ,;:，、") + "…"
