"""A reaction or a pick from a message's menu, as the message that it stands for: "remember this", in reply."""

from dataclasses import dataclass, replace

from adapters.port import PointedAt, Said
from bot.turn import Gesture
from memory.core import Core
from memory.model import Place


@dataclass(frozen=True, slots=True)
class Gestured(Said):
    """It has no words, and counts as `addressed` only where someone waits for an answer."""

    @classmethod
    def of(cls, pointed: PointedAt) -> "Gestured":
        chat, user, waits = pointed.chat, pointed.user, not pointed.reaction
        return cls(chat, user, pointed.id, "", waits, token=pointed.token, reply_to=pointed.message)

    @property
    def gesture(self) -> Gesture:
        return Gesture.MENU if self.addressed else Gesture.REACTION


async def located(core: Core, said: Gestured) -> Gestured | None:
    """Put a gesture in its message's thread. None for an onlooker: unlike a message, it does not prove membership."""
    chat = said.chat
    person = await core.directory.person(chat.platform, said.user.id)
    group = await core.directory.group(chat.platform, chat.id) if chat.is_group else None
    if group and not (await core.gate.group(person, group, to_change=False)).grants:
        return None
    thread = chat.thread or await core.history.thread_of(Place(person, group), said.reply_to or "")
    return replace(said, chat=replace(chat, thread=thread))
