"""Takes in a message that someone points at and that the bot never got, such as one from before it joined."""

from adapters.abilities import ReadsMessages
from adapters.port import Said
from bot.language import grammar
from bot.language.distress import is_distress
from bot.language.mentions import with_ids
from bot.turn import Turn
from memory.model import Message, Place
from memory.text.normalize import clean
from memory.transfer.records import ImportResult, MessageRecord
from memory.transfer.sifting import Terms, storable


async def take_in(turn: Turn, id: str) -> Message | None:
    """Store a group's message as talk, on the terms of an import: nothing erased, withdrawn or expired comes back."""
    core, chat, group = turn.core, turn.address.chat, turn.view.group
    adapter = turn.platforms.adapters[chat.platform]
    if group is None or not isinstance(adapter, ReadsMessages):
        return None
    said = await adapter.read_message(chat, id)
    if not (said and said.at and turn.view.hears(said.at) and _is_talk(said)):
        return None
    text = await with_ids(said.text, core.directory, chat.platform)
    terms = Terms(turn.settings.chat.message_characters, listed_at=turn.view.now)
    record = MessageRecord(
        platform=chat.platform, chat=chat.id, id=id, author=said.user.id, at=said.at, text=text, quote=said.quote
    )
    if await core.intakes.dry_run().messages.take([record], terms) != [ImportResult.TAKEN]:
        return None
    for user in (*said.mentioned, said.user):
        author = await core.directory.person(chat.platform, user.id, clean(user.name), username=clean(user.username))
    record, place = storable(record, terms.characters), Place(author, group, said.chat.thread)
    await core.recording.record_unheard(place, id, record.text, said.at, record.quote, said.reply_to)
    return await core.history.with_id(turn.view, turn.topic, id)


def _is_talk(said: Said) -> bool:
    """What was said to the bot may be an old command, and is left alone."""
    is_command = said.addressed or grammar.is_unmistakable(said.text)
    return not (is_command or said.user.is_bot or is_distress(said.text) or is_distress(said.quote))
