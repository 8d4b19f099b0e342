"""A Slack message's blocks or marked-up text, as the port's plain text."""

import re

from adapters.slack.api import Json
from adapters.text import Words, as_code

_TOKEN = re.compile(r"(?P<code>```.*?```|`[^`\n]+`)|<(?P<target>[^<>|]*)(?:\|(?P<label>[^<>]*))?>", re.DOTALL)
_QUOTED = re.compile(r"^(?:&gt;){3} ?(?P<rest>(?s:.*))|^&gt; ?(?P<line>.*)\n?", re.MULTILINE)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def plain(escaped: str) -> Json:
    """Build a text object in which nothing is markup."""
    return {"type": "plain_text", "text": escaped, "emoji": False}


def read(message: Json, me: str) -> Words:
    """Blocks say for certain what is quoted or code, so the text is read only where there are none."""
    reading = _Reading(me)
    blocks = [block for block in message.get("blocks") or () if block.get("type") == "rich_text"]
    if blocks:
        text = reading.blocks([part for block in blocks for part in block.get("elements", ())])
    else:
        text = reading.marked_up(message.get("text") or "")
    shared = [unescape(item.get("text", "")) for item in message.get("attachments") or () if item.get("is_share")]
    quote = "\n".join(filter(None, [*reading.quotes, *shared]))
    return Words(text.strip(), quote, tuple(dict.fromkeys(reading.mentions)))


class _Reading:
    def __init__(self, me: str) -> None:
        self._me = me
        self.quotes: list[str] = []
        self.mentions: list[str] = []

    def blocks(self, parts: list[Json]) -> str:
        lines = []
        for part in parts:
            kind, elements = part.get("type"), part.get("elements", [])
            if kind == "rich_text_quote" or part.get("border"):  # A list or code inside a quote has a border.
                self.quotes.append(_plain(part))
            elif kind == "rich_text_preformatted":
                lines.append(as_code(_plain(part), block=True))
            elif kind == "rich_text_list":
                for number, item in enumerate(elements, part.get("offset", 0) + 1):
                    lines.append(f"{f'{number}.' if part.get('style') == 'ordered' else '•'} {self.blocks([item])}")
            else:
                lines.append("".join(map(self._inline, elements)).removesuffix("\n"))
        return "\n".join(lines)

    def _inline(self, element: Json) -> str:
        if element.get("style", {}).get("code"):
            return as_code(_plain(element))
        return self._mention(element["user_id"]) if element.get("type") == "user" else _plain(element)

    def marked_up(self, text: str) -> str:
        self.quotes += [unescape(quoted["rest"] or quoted["line"] or "") for quoted in _QUOTED.finditer(text)]
        return unescape(_TOKEN.sub(self._token, _QUOTED.sub("", text)))

    def _token(self, token: re.Match[str]) -> str:
        if token["code"]:
            return token["code"]
        target, label = token["target"], token["label"]
        if target.startswith("@"):
            return self._mention(target[1:])
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return _link(target, label)

    def _mention(self, user: str) -> str:
        self.mentions.append(user)
        return "" if user == self._me else f"<@{user}>"


def _plain(element: Json) -> str:
    match element:
        case {"type": "rich_text_list", "elements": items}:
            return "\n".join(map(_plain, items))
        case {"elements": elements}:
            return "".join(map(_plain, elements))
        case {"type": "link", "url": url}:
            return _link(url, element.get("text"))
        case {"type": "emoji", "unicode": str(points)} if points:
            return "".join(chr(int(point, 16)) for point in points.split("-"))
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"type": "user", "user_id": user}:
            return f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            return f"#{channel}"
        case {"range": name} | {"usergroup_id": name}:
            return f"@{name}"
    return str(element.get("text") or element.get("fallback") or element.get("value") or "")


def _link(url: str, label: str | None) -> str:
    """Return a link as text. Where Slack linked a typed address itself, the label is what was typed."""
    if not label:
        return url
    return label if url.endswith(label) else f"{label} ({url})"
