"""Reads, through the turn's view, all that a bundle is made from."""

from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.commands.phrasing import labels_for
from bot.config.personas import Persona
from bot.conversation import citations
from bot.conversation.bundle import Material
from bot.conversation.retrieve import Findings
from bot.language.detection import detect
from bot.language.mentions import mentioned_ids
from bot.language.wording import LOCALES, wording
from bot.llm.prompts import label
from bot.turn import Turn
from memory.access import View
from memory.model import Memory, Message, PeriodType, Role
from memory.text.latin import OTHER
from memory.text.normalize import shorten

_MENTIONS_EXPLAINED = 8


async def gather(turn: Turn, findings: Findings, persona: Persona, notes: Sequence[str] = ()) -> Material:
    core, view, topic, recalled = turn.core, findings.view, turn.topic, findings.memories
    window = [_undated(turn, message) for message in await core.history.window(view, topic)]
    earlier = [_undated(turn, message) for message in await _before_the_window(turn, findings)]
    index = await core.index.snapshot(view, topic)
    relevant, trips = tuple(dict.fromkeys((*recalled.relevant, *recalled.in_point))), await _trips_under_way(turn, view)
    memories = (*recalled.used, *relevant, *trips, *(entry.memory for entry in index))
    labels = await labels_for(turn, memories, (message.author for message in (*earlier, *window)))
    said = [message.text for message in (turn.message, *earlier, *window)] + [memory.text for memory in recalled.used]
    return Material(
        view,
        persona,
        None if detect(turn.message.text) == OTHER else turn.t.locale,
        turn.message,
        turn.settings.conversation.product_facts,
        recalled.standing,
        index,
        await core.summaries.read(view, topic),
        relevant,
        earlier,
        window,
        {key: person.name for key, person in labels.people.items()},
        {key: group.name for key, group in labels.groups.items()},
        view.now.astimezone(ZoneInfo(turn.zone)),
        (*await _who_is_mentioned(turn, said), *_of_people(findings), *notes),
        trips,
        can_look_up=bool(turn.settings.model and turn.settings.model.tools),
    )


async def _before_the_window(turn: Turn, findings: Findings) -> Sequence[Message]:
    topic, limit = turn.topic, turn.settings.chat.earlier_messages
    first = topic.length - turn.core.limits.window_messages
    found = [message for message in findings.earlier if message.topic != topic.key or message.number < first]
    if findings.query and first > 1 and (turn.settings.model or len(found) < len(findings.earlier)):
        # The window may have crowded older messages out, and a model is also asked what it said itself.
        older = await turn.core.history.search(findings.view, topic, findings.query, limit=limit, before=first)
        found = [*(message for message in older if message.author is None), *found, *older]
    return list(dict.fromkeys(found))[:limit]


async def _trips_under_way(turn: Turn, view: View) -> list[Memory]:
    """Where someone is bears on most things that they say in their DM."""
    today = turn.day_of(view.now)
    dated = () if view.group else await turn.core.reading.during(view, today, today)
    trips = (memory for memory in dated if memory.period and memory.period.type in (PeriodType.TRAVEL, PeriodType.STAY))
    return [memory for memory in trips if memory.shelf.owner == view.asker.key and view.uses(memory)]


def _undated(turn: Turn, message: Message) -> Message:
    """Remove the dates that the bot's lists, quotations and sources add, since one may be today's."""
    if message.role is Role.REPLY:
        return replace(message, text=citations.unlisted(message.text))
    if message.role not in (Role.ANSWER, Role.NOTICE):
        return message
    text, today = message.text, turn.day_of(turn.view.now)
    if str(today.year) in text:
        for t in map(wording, LOCALES):
            text = text.replace(t.weekday_and_day(today), "[today]").replace(t.day(today), "[today]")
    return replace(message, text=text)


def _of_people(findings: Findings) -> list[str]:
    names = [label(shorten(name, 30)) for name in findings.one_person]
    return [
        *([f"These are one person: {', '.join(names)}."] if names else []),
        *filter(None, (standing.noted() for standing in findings.standings)),
    ]


async def _who_is_mentioned(turn: Turn, texts: Sequence[str]) -> list[str]:
    """Messages are shown word for word, so the ids in their mentions need a key."""
    ids = list(dict.fromkeys(id for text in texts for id in mentioned_ids(text)))[:_MENTIONS_EXPLAINED]
    people = await turn.core.directory.find_people(turn.view.asker.platform, ids)
    known = [f"<@{id}> is {label(shorten(people[id].name, 30))}." for id in ids if id in people]
    return [" ".join(known)] if known else []
