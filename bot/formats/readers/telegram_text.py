"""The words of a message in Telegram Desktop's export: a text, its formatted pieces, or a rich message's blocks."""

from typing import Any

from adapters.text import Words, as_code
from bot.formats.values import identifier, keyword, words

_INLINE = ("title", "text", "source", "formula", "block")
_STACKED = ("blocks", "items", "rows")
_BOXES = {"checked": "[x] ", "unchecked": "[ ] "}


def read(message: dict[str, Any]) -> Words:
    """Returns the sender's own words, and those that they quote. What they struck out is left out."""
    quoted: list[str] = []
    own = _flattened(message.get("text") or message.get("rich_message"), quoted)
    return Words(own.strip(), "\n".join(quoted))


def _flattened(node: object, quoted: list[str]) -> str:
    if isinstance(node, list):
        text, after_a_cut = "", False
        for piece in (_flattened(each, quoted) for each in node):
            text += piece.removeprefix(" ") if after_a_cut and text.endswith(" ") else piece
            after_a_cut = not piece
        return text
    if not isinstance(node, dict):
        return words(node)
    kind = keyword(node.get("type"))
    if kind == "strikethrough":
        return ""
    if kind == "mention_name":
        return f"<@{identifier(node.get('user_id'), 'user_id')}>"
    inner = _inside(node, quoted)
    if kind in ("blockquote", "quote"):
        quoted.append(inner)
        return ""
    if kind in ("code", "pre"):
        return as_code(inner, block=kind == "pre")
    if (address := words(node.get("href"), "link")) and address != inner:
        return f"{inner} ({address})"
    return _BOXES.get(keyword(node.get("task_state")), "") + inner


def _inside(node: dict[str, Any], quoted: list[str]) -> str:
    lines = [_flattened(node.get(key), quoted) for key in _INLINE]
    lines += (_flattened(block, quoted) for key in _STACKED for block in node.get(key, ()))
    lines.append(" | ".join(_flattened(cell, quoted) for cell in node.get("cells", ())))
    return "\n".join(filter(None, [*lines, _flattened(node.get("caption"), quoted)]))
