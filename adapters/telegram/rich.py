"""A rich message (lists, tables, headings), as the port's plain text. The SDK leaves it as JSON."""

from typing import Any

from telegram import User

from adapters.text import Words, as_code

_QUOTES = ("blockquote", "expandable_blockquote", "pullquote")
_PARTS = ("summary", "text", "expression", "alternative_text", "blocks", "items", "cells", "caption", "credit")
"""Where a node keeps its words, in reading order. A kind of node that is new is read by these too."""


class RichReading:
    def __init__(self, message: Any, me: User) -> None:
        self._me = me
        self._quotes: list[str] = []
        self.people: dict[str, User] = {}
        """Those whom the sender's own words mention, by id."""
        text = self._read(message, own=True).strip()
        self.words = Words(text, "\n".join(self._quotes), tuple(self.people))
        self.whole = self._read(message, own=False).strip()
        """All of it as it is shown, for when none of it is the sender's."""

    def _read(self, node: Any, *, own: bool) -> str:
        match node:
            case str():
                return node
            case list():
                return "".join(self._read(each, own=own) for each in node)
            case {"type": kind} if own and kind in _QUOTES:
                self._quotes.append(self._parts(node, own=False))
                return ""
            case {"type": "code" | "pre" as kind} if own:
                return as_code(self._parts(node, own=False), block=kind == "pre")
            case {"type": "text_mention", "user": account} if own:
                return self._mention(User.de_json(account))
            case {"type": "mention", "username": username} if own:
                name = "@" + username.removeprefix("@")
                return self._mention(self._me) if name.lower() == self._me.name.lower() else f"<@{name}>"
            case {"type": "url", "url": url}:
                label = self._parts(node, own=own)
                return label if label in url else f"{label} ({url})"
            case {"label": label}:
                box = ("[x]" if node.get("is_checked") else "[ ]") if node.get("has_checkbox") else ""
                return " ".join(filter(None, [label, box, self._parts(node, own=own)]))
            case dict():
                return self._parts(node, own=own)
        return ""

    def _parts(self, node: dict[str, Any], *, own: bool) -> str:
        lines: list[str] = []
        for part in filter(node.get, _PARTS):
            if part == "cells":
                lines += (" | ".join(self._read(cell, own=own) for cell in row) for row in node[part])
            elif part in ("blocks", "items"):
                lines += (self._read(block, own=own) for block in node[part])
            else:
                lines.append(self._read(node[part], own=own))
        return "\n".join(filter(None, lines))

    def _mention(self, user: User) -> str:
        self.people[str(user.id)] = user
        return "" if user.id == self._me.id else f"<@{user.id}>"
