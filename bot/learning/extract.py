"""Finds what messages teach, each read with the messages around it. It changes nothing."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from bot.learning import vetoes
from bot.learning.context import AFTER, BEFORE, Context, Neighbourhood, is_bare_reply
from bot.learning.lessons import PERSONAL, Lesson, lesson_in, may_settle, outcome_in
from bot.learning.reading import Reader, Sentence
from memory.memories.learning import Learning, UnlearnedMessage
from memory.text.quoting import own_words

_LONGEST_REPLY = 160


async def contexts(learning: Learning, reader: Reader, sources: Sequence[UnlearnedMessage]) -> dict[int, Context]:
    """Return each message's context, by its key. They are read as one batch, which is quicker. Raises `NoReader`."""
    said = sorted((source.message for source in sources), key=lambda message: message.topic)
    await reader.sentences([message.text for message in said])
    found: dict[int, Context] = {}
    for topic, members in groupby(said, key=lambda message: message.topic):
        together = list(members)
        numbers = {number for each in together for number in range(each.number - BEFORE, each.number + AFTER + 1)}
        talk = Neighbourhood(reader, await learning.around(topic, numbers))
        found |= {message.key: Context(message, talk) for message in together}
    return found


async def extract(reader: Reader, context: Context, *, in_group: bool) -> list[Lesson]:
    """Return the lessons of a context's message. Raises `NoReader`."""
    [sentences] = await reader.sentences([context.message.text])
    alone = [(each, lesson) for each in sentences if (lesson := lesson_in(each, in_group=in_group))]
    outcome = await _outcome(reader, sentences, [lesson for _, lesson in alone], context) if in_group else None
    lessons: list[Lesson] = []
    if alone or outcome:
        earnest = await context.in_earnest(sentences)
        lessons = [lesson for each, lesson in alone if each in earnest and (not outcome or lesson.act in PERSONAL)]
        lessons += [outcome] if outcome and earnest == sentences else []
    return list(dict.fromkeys(lessons))


async def _outcome(
    reader: Reader, sentences: Sequence[Sentence], alone: Sequence[Lesson], context: Context
) -> Lesson | None:
    """Return the decision that a short reply makes. One that is clear by itself is not tied to just any question."""
    text = sentences[0].message.strip() if sentences else ""
    if not text or len(text) > _LONGEST_REPLY or "\n" in text or own_words(text) != text or text.endswith(("?", "？")):
        return None
    if (question := await context.question(partial(may_settle, text))) is None:
        return None
    is_clear = any(not lesson.is_news for lesson in alone) and len(sentences) == 1
    if not (context.is_about(question) or is_bare_reply(text, seems_clear=is_clear)):
        return None
    if vetoes.is_barred(Sentence(text, slice(0, len(text)), {}), in_group=True):
        return None  # Its words alone rule it out, so it needs no second reading.
    return outcome_in(await reader.reply(question.words, text), question)
