"""What the bot would say to a message, from the pipeline itself, with nothing recorded, changed or sent."""

from copy import copy
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import NamedTuple, cast

from adapters.port import Adapter, Chat, Said, User
from bot.config import Settings
from bot.conversation.conversation import Conversation
from bot.learning.learner import Learner
from bot.llm.model import Model
from bot.pipeline.classify import Meaning
from bot.pipeline.process import Pipeline
from bot.pipeline.replying import Replier
from bot.pipeline.turns import TurnMaker
from bot.platforms import Platforms
from bot.turn import Response, Turn
from memory.access import Cause, View
from memory.core import Core
from memory.model import UNRECORDED, Message, Person, Place, Role, Topic
from memory.store.dialogue import Dialogue
from memory.store.inbox import InboxEntry


class Trial(NamedTuple):
    response: Response
    topic: Topic
    """As it would be with the message in it."""


class DryRun(Pipeline):
    """The pipeline, less its steps that write. The rest of the bot knows its turns by `Cause.dry_run`."""

    def __init__(
        self, core: Core, settings: Settings, platforms: Platforms, model: Model | None, learner: Learner
    ) -> None:
        self._connected, muted, learner = platforms, copy(platforms), cast(Learner, _Muted(learner))
        muted.adapters = {}
        conversation = Conversation(settings, model, learner.flush)
        super().__init__(core, settings, muted, conversation, learner, _UnrecordedReplies(core, muted))
        self._turns = _UnrecordedTurns(core, settings, muted)

    async def ask(self, view: View, text: str, locale: str = "") -> Trial:
        """Answer as if the view's asker had said this to the bot in its place, outside any thread.

        Raises `WouldChange` for a command that does more than show something.
        """
        asker, group, now = view.asker, view.group, view.now
        self._platforms.adapters[asker.platform] = cast(Adapter, _Muted(self._connected.adapters[asker.platform]))
        place = Place(asker, group, persona=view.persona)
        topic, dm = await self._core.history.next_at(place)
        if group:
            chat = Chat(asker.platform, group.id, True, group.name, space=group.space or "")
        else:
            chat = Chat(asker.platform, dm, False)
        said = Said(chat, User(asker.id, asker.name, locale=locale), "", text)
        result = await self._take(said, InboxEntry(UNRECORDED, "", now, None), place)
        return Trial(result if isinstance(result, Response) else await result(), topic)


class _UnrecordedTurns(TurnMaker):
    async def record(
        self, said: Said, entry: InboxEntry, place: Place, meaning: Meaning, *, ends_event: bool = False
    ) -> tuple[Topic, Message] | None:
        topic, _ = await self._core.history.next_at(place)
        message = Message(UNRECORDED, topic.key, topic.length, Role.TALK, place.person.key, said.text, entry.at)
        return None if ends_event else (topic, message)

    async def _view(
        self, place: Place, user: User, mentions: tuple[Person, ...], cause: Cause, *, to_change: bool
    ) -> View:
        cause = replace(cause, message=None, event=None, earlier=None, dry_run=True)
        return await super()._view(place, user, mentions, cause, to_change=to_change)

    async def _note_language(self, person: Person, locale: str) -> None:
        pass


class _UnrecordedReplies(Replier):
    async def _record(self, turn: Turn, response: Response) -> bool:
        return True

    async def _note(self, turn: Turn, dialogue: Dialogue) -> None:
        pass


class _Muted:
    """Stands for an object, whose coroutines then do nothing: an adapter still makes links, and sends nothing."""

    def __init__(self, real: object) -> None:
        self._real = real

    def __getattr__(self, name: str) -> object:
        found = getattr(self._real, name)
        return _nothing if iscoroutinefunction(found) else found


async def _nothing(*arguments: object, **options: object) -> None:
    pass
