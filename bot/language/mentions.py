"""Mentions, which are `<@id>` in what is stored and a plain name in what is shown."""

import re

from memory.people.directory import Directory
from memory.text.quoting import mask_borrowed

_MENTION = re.compile(r"<@([^\s<>]{1,64})>")
_BY_USERNAME = re.compile(r"<@@(\w{1,63})>", re.ASCII)
_MOST = 200


def mentioned_ids(text: str) -> list[str]:
    """Return the mentioned ids in order, once each, less those inside code."""
    return (
        list(dict.fromkeys(_MENTION.findall(mask_borrowed(text, quoted_lines=False))))[:_MOST] if "<@" in text else []
    )


def without_mentions(text: str) -> str:
    return _MENTION.sub(" ", text).strip()


async def with_ids(text: str, directory: Directory, platform: str) -> str:
    """Resolve the mentions that a platform gave by username. Of someone never seen, the `@name` stays as typed."""
    if "<@@" not in text:
        return text
    ids = await directory.ids_by_username(platform, _BY_USERNAME.findall(text)[:_MOST])
    return _BY_USERNAME.sub(lambda found: f"<@{id}>" if (id := ids.get(found[1].lower())) else f"@{found[1]}", text)


async def with_names(text: str, directory: Directory, platform: str, *, keep_unknown: bool = False) -> str:
    if "<@" not in text:
        return text
    people = await directory.find_people(platform, set(_MENTION.findall(text)))
    unknown = 0 if keep_unknown else 1
    return _MENTION.sub(lambda found: people[found[1]].name if found[1] in people else found[unknown], text)
