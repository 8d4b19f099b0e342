"""Platform names as people type them, turned into the names that chats are stored under."""

import re
from collections.abc import Collection

from bot.formats.values import BadValue, keyword, shown

CHOICES = "slack:TEAM, discord, telegram or terminal"

_PLAIN = ("discord", "telegram", "terminal")
_SLACK = re.compile(r"slack: ?([te][a-z0-9]+)")


def platform_named(name: str, known: Collection[str]) -> str:
    """Returns the platform that a name means. `known` are those that the store has or the bot is on."""
    if name in known:
        return name
    wanted = keyword(name)
    meant = sorted(one for one in known if wanted in (keyword(one), one.partition(":")[0]))
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise BadValue(f"the platform {shown(name)} may be {' or '.join(meant)}; say which")
    if wanted in _PLAIN:
        return wanted
    if slack := _SLACK.fullmatch(wanted):
        return f"slack:{slack[1].upper()}"
    if wanted.startswith("slack"):
        raise BadValue(f"the platform {shown(name)} lacks its workspace's id, as in slack:T0123ABCD")
    raise BadValue(f"the platform {shown(name)} is not {CHOICES}")
