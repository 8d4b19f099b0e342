"""Discord's Markdown: reading it as the port's plain text, and keeping plain text from becoming it."""

import re
from collections.abc import Collection

from adapters.text import Words, as_code

_TOKEN = re.compile(
    r"""
      (?P<escaped>\\[^\w\s]|\\_)
    | (?P<block>```(?s:.+?)```)
    | ``(?P<double>(?s:.+?))`` | `(?P<single>[^`]+)`
    | ^[ ]*>>>[ ](?P<rest>(?s:.*))
    | ^[ ]*>[ ](?P<line>.*)\n?
    | <@(?P<role>&)?!?(?P<id>\d+)>
    """,
    re.MULTILINE | re.VERBOSE,
)

# The SDK's `escape_markdown` lets through mentions, timestamps, lists, indented headings and masked links.
_MARKUP = re.compile(
    r"""
      (?P<url>https?://[\w\-.~:/?#@!$&+,;=%]*[\w\-/#=])
    | ^[ \t]*\d+(?=[.)])
    | ^[ \t]*(?=[-+])
    | (?=[\\*_~|`\[\]<>#@]|:[\w+-]+:)
    """,
    re.MULTILINE | re.VERBOSE | re.ASCII,
)


def read(content: str, me: str, my_roles: Collection[str] = ()) -> Words:
    """Mentions are read from the text, since Discord's own list includes whoever was replied to."""
    quotes, mentions = [], []

    def replace(token: re.Match[str]) -> str:
        if token["escaped"] or token["block"]:
            return token[0]
        if code := token["double"] or token["single"]:  # It may hold backticks or line ends, which the port's does not.
            return as_code(code)
        if not token["id"]:
            quotes.append(token["rest"] or token["line"] or "")
            return ""
        if token["role"] and token["id"] not in my_roles:
            return token[0]
        mentions.append(user := me if token["role"] else token["id"])
        return "" if user == me else f"<@{user}>"

    text = _TOKEN.sub(replace, content)
    return Words(text.strip(), "\n".join(quotes), tuple(dict.fromkeys(mentions)))


def escape(text: str) -> str:
    """Escape markup. Links go in angle brackets instead, since a backslash would break them."""
    return _MARKUP.sub(lambda found: f"<{found[0]}>" if found["url"] else f"{found[0]}\\", text)
