"""Tells, while a message is being answered, whether the background will learn from it."""

from bot.learning.dating import draft_of, options_for
from bot.learning.extract import contexts, extract
from bot.learning.reading import NoReader, Reader
from bot.turn import Turn
from memory.memories.learning import UnlearnedMessage


async def will_be_learned(turn: Turn) -> bool:
    """Whether the turn's message holds something that will be kept unasked, so that the reply may say so.

    False while the reader cannot be had, since nothing can be promised then.
    """
    core, view, message = turn.core, turn.view, turn.message
    if not (view.asker.preferences.learning and turn.settings.learning.applies(view.group)):
        return False
    source = UnlearnedMessage(message, view.asker, view.group, view.persona)
    reader, options = Reader(core.understanding, urgent=True), options_for(source, turn.settings, core.limits)
    try:
        context = (await contexts(core.learning, reader, [source]))[message.key]
        lessons = await extract(reader, context, in_group=view.group is not None)
    except NoReader:
        return False
    kept = (lesson for lesson in lessons if not lesson.is_news and view.grant(view.shelf(lesson.scope)).change)
    return any(draft_of(lesson, options) for lesson in kept)
