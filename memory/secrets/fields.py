"""Secrets that are the value of a named field: in JSON, YAML, XML, an environment, a query string or code."""

from collections.abc import Iterator

from memory.secrets.candidates import fills
from memory.secrets.values import Extent
from memory.secrets.vocabulary import label_of_name
from memory.text.patterns import lazy_re

_NAME = r"(?P<name>[^\W\d][\w.-]{0,60}+)"
_ASCII_NAME = r"(?<![A-Za-z\d_.])(?P<name>[A-Za-z_][A-Za-z\d_.-]{0,60}+)"
_VALUE = (
    r"""(?:\\?"(?P<double>(?:[^"\\\n]|\\[^"]){1,4000}+)\\?"|['`](?P<single>[^'`\n]{1,4000}+)['`]"""
    r"""|(?P<parameter>[\w.%~+!@#$*/=-]{1,200}+)(?=[&;][\w ]{1,30}=)|(?P<bare>[!#-&(-_a-~]{1,4000}+))"""
)
_FIELDS = tuple(
    lazy_re(pattern)
    for pattern in (
        rf"""{_ASCII_NAME}(?:["']\])? ?(?::=|=>|=(?!=)) ?(?={_VALUE})""",
        rf"""["'](?P<name>[\w .-]{{1,60}}+)\\?["']\s{{0,4}}(?::|=>|,(?= ?["'][^"'\n]{{1,200}}["']\)))\s{{0,20}}(?={_VALUE})""",
        # A plain word before a colon is left to `prose`, since a sentence may follow it.
        rf"(?m)^[ \t-]{{0,20}}(?=[a-zA-Z]{{1,30}}[_.A-Z-]){_ASCII_NAME}: {{1,20}}(?:[|>]-?\n {{1,20}})?(?={_VALUE}(?: #|,?$))",
        rf"(?m)^[ \t]{{0,20}}{_ASCII_NAME}: [|>]-?\n {{1,20}}(?P<bare>[!-~]+)",
        rf"<(?:\w{{1,20}}:)?{_NAME}(?: [^<>]{{0,200}})?>\s{{0,20}}(?:<!\[CDATA\[)?(?P<element>[^<>\n]{{1,4000}}?)(?:\]\]>)?\s{{0,20}}</",
        # The name is itself a value: <add key="ApiKey" value="…"/>, or an entry of Kubernetes' `env`.
        rf"""(?i)(?:name|key)["']? ?[:=] ?["']?{_NAME}["']?(?:[,\s]{{1,40}}["']?value["']? ?[:=] ?{_VALUE}|>(?:<value>)?(?P<element>[^<>\n]{{1,200}})</)""",
        rf"(?i)<(?:name|key)>{_NAME}</\w{{3,4}}>\s{{0,40}}<(?:value|string)>(?P<element>[^<>\n]{{1,200}})</",
        rf"(?:\b(?:ENV|setx?|setenv) |\bconfig(?:ure)? set ){_ASCII_NAME} {_VALUE}",
    )
)


def find(text: str) -> Iterator[Extent]:
    for field in _FIELDS:
        for match in field.finditer(text):
            form = match.lastgroup or ""
            value = match[form].rstrip(".,;)}") if form == "bare" else match[form]
            if (label := label_of_name(match["name"])) and fills(label, value):
                yield match.start(form), match.start(form) + len(value)
