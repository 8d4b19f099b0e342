"""Card numbers, whatever words are around them."""

import re
from collections.abc import Iterator

from stdnum import luhn

from memory.secrets.values import Extent
from memory.text.patterns import lazy_re

# It looks ahead, so that a year just before a card's first group does not use that group up.
_NUMBER = lazy_re(
    r"(?=[2-6]\d{3})(?<![\w+/@&])(?<!<#)(?<!\d\.)(?<!\w-)"
    r"(?=(?P<number>\d{15,19}|\d{4}(?P<gap>[ .-]| - |  )(?:\d{6}(?P=gap)\d{4,5}|\d{4}(?:(?P=gap)\d{4}){2}(?:(?P=gap)\d{3}\b(?!/))?))"
    r"(?![\w-]|\.\d))",
    re.ASCII,
)
_ISSUED = lazy_re(r"(?:4\d|6[0245])\d{14}(?:\d{3})?|(?:5[1-5]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}")
_IBAN_SO_FAR = lazy_re(r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){0,4} $")


def find(text: str) -> Iterator[Extent]:
    """Go by issuer prefix, length and Luhn's check, which alone passes one number in ten."""
    for match in _NUMBER.finditer(text):
        digits = re.sub(r"\D", "", match["number"])
        # Three digits after four groups of four may be the security code rather than the end of the number.
        readings = (digits, digits[:16]) if match["gap"] else (digits,)
        issued = any(_ISSUED.fullmatch(number) and luhn.is_valid(number) for number in readings)
        if issued and not _IBAN_SO_FAR.search(text, max(0, match.start() - 25), match.start()):
            yield match.span("number")
