"""A visit as a turn in its group's chat, so that a page can use the steps of a command."""

from collections.abc import Collection

from adapters.port import Address, Chat
from bot.turn import Turn
from bot.web.visit import Visit
from memory.model import UNRECORDED, Message, Place, Role
from memory.outcomes import NotFound
from memory.store.dialogue import Dialogue


async def turn_in_group(visit: Visit) -> Turn:
    """Return a turn outside any thread, whose message is empty and unrecorded. A person's own pages have none."""
    app, view = visit.browser.app, visit.view
    if (group := view.group) is None:
        raise NotFound
    topic, _ = await app.core.history.next_at(Place(view.asker, group))
    address = Address(Chat(group.platform, group.id, True, group.name, space=group.space or ""), view.asker.id)
    message = Message(UNRECORDED, topic.key, topic.length, Role.COMMAND, view.asker.key, "", view.now)
    return Turn(app.core, app.settings, app.platforms, address, visit.t, view, topic, message, Dialogue())


async def links_to(turn: Turn, keys: Collection[int]) -> dict[int, str]:
    """The addresses of these messages. Only a process that is connected to their platform knows any."""
    return await turn.links(keys) if turn.address.chat.platform in turn.platforms.adapters else {}
