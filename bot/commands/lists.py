"""The commands that show memories and change none."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.commands.left_out import too_many
from bot.commands.phrasing import LINE_LENGTH, Stop, labels_for, lines, numbered
from bot.commands.quotations import quotation
from bot.language import grammar
from bot.language.labels import Labels
from bot.language.mentions import mentioned_ids, without_mentions
from bot.language.words import telling
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.answers import MOST_GIVEN, likeliest
from memory.model import Memory, Message, Person, Scope, Shelf, State
from memory.search.corpus import Query
from memory.text.normalize import shorten

Layout = Callable[[Labels, Sequence[Memory], int], str]
"""Lays out one page of memories, given the number of its first."""


async def list_memories(turn: Turn, request: Request) -> Response:
    """List memories. If several people were mentioned, list one person's and say so."""
    response = await _list(turn, request)
    if others := mentioned_ids(request.command.text)[1:]:
        return replace(response, text=lines(response.text, too_many(turn.t, others)))
    return response


async def _list(turn: Turn, request: Request) -> Response:
    core, t, command = turn.core, turn.t, request.command
    turn, owner, words = await _whose(turn, request)
    about = await core.query(words) if words else None
    found = await core.reading.listing(turn.view, owner=owner.key if owner else None, about=about)
    if owner and turn.view.group and not command.mine:
        on_the_subject = {*found, *await core.reading.listing(turn.view, about=about)}
        found = [memory for memory in await core.members.about(turn.view, owner) if memory in on_the_subject]
    found = [
        memory for memory in found if command.scope in (None, memory.scope) and command.kind in (None, memory.kind)
    ]
    found = [memory for memory in found if memory.period or not command.dated]
    if not found and about and not (command.scope or command.kind) and (said := await _talk_about(turn, about, owner)):
        return said
    if not found:
        elsewhere = turn.view.group and command.scope is Scope.PRIVATE
        text = (
            t("Private memories are listed only in your DM with me.")
            if elsewhere
            else t("I have nothing like that here.")
        )
        return Response(Outcome.LISTED, text, listed=(), quiet=True)
    crowded = await core.reading.crowded_out(turn.view, found)

    def marks(memory: Memory) -> list[str]:
        return [t("used only when relevant")] if memory.key in crowded else []

    title = t.plural("{count} memory, the newest first:", "{count} memories, the newest first:", len(found))
    return await paged(turn, request, title, found, lambda labels, page, first: numbered(labels, page, first, marks))


async def _talk_about(turn: Turn, about: Query, owner: Person | None) -> Response | None:
    """What was said on a subject that no memory is about: "what did I tell you about the kitchen?"."""
    whole_room, words = turn.settings.conversation.whole_room, telling(about.text)
    hits = await turn.core.answers.search(turn.view, turn.topic, about, 4 * MOST_GIVEN, whole_room=whole_room)
    likely = likeliest(hits)
    said = [
        message
        for hit in hits
        if isinstance(message := hit.source, Message) and (owner is None or message.author == owner.key)
        if (hit in likely or (words and words <= telling(message.text))) and not grammar.is_question(message.text)
    ][:MOST_GIVEN]
    if not said:
        return None
    labels = await labels_for(turn, (), (message.author for message in said))
    quotes = [await quotation(turn, labels, message, shorten(message.text, LINE_LENGTH)) for message in said]
    text = lines(turn.t("I have no memory of that, but this was said:"), *quotes)
    return Response(Outcome.LISTED, text, quoted=tuple(message.key for message in said), listed=(), quiet=True)


async def _whose(turn: Turn, request: Request) -> tuple[Turn, Person | None, str]:
    """The person whose memories are asked for, if any, and the words that are left."""
    core, view, command = turn.core, turn.view, request.command
    words = without_mentions(command.text)
    named = await core.directory.find_people(view.asker.platform, mentioned_ids(command.text)[:1])
    owner = next(iter(named.values()), view.asker if command.mine else None)
    if owner is None and mentioned_ids(command.text):
        raise Stop(Response(Outcome.LISTED, turn.t("I have nothing like that here."), listed=(), quiet=True))
    if owner is None and view.group and words:
        called = next((each for each in await core.members.named(view, words) if each[:2] == (0, len(words))), None)
        owner, words = (called.person, "") if called and called.person else (None, words)
    if owner and view.group:
        turn = turn.seeing(await core.gate.with_owners(view, [Shelf(Scope.PUBLIC, owner.key)]))
    return turn, owner, words


async def removed(turn: Turn, request: Request) -> Response:
    t, found = turn.t, await turn.core.reading.removed(turn.view, request.command.scope)
    if not found:
        return Response(Outcome.LISTED, t("Nothing has been forgotten, archived or unpublished here."), listed=())

    def marks(memory: Memory) -> list[str]:
        return [t("unpublished")] if memory.state is State.ACTIVE else []

    title = t("Forgotten, archived or unpublished. “/memory restore” and a number brings one back:")
    return await paged(turn, request, title, found, lambda labels, page, first: numbered(labels, page, first, marks))


async def why(turn: Turn, request: Request) -> Response:
    t = turn.t
    used, quoted = await turn.core.history.behind_last_answer(turn.view, turn.topic)
    if not used and not quoted:
        return Response(Outcome.LISTED, t("My last answer here drew on no memory that I can still show."), listed=())
    labels = await labels_for(turn, used, (message.author for message in quoted))
    text = lines(
        t("My last answer drew on:"),
        numbered(labels, used),
        *(
            t("An earlier message from {name}: “{text}”", name=labels.name(m.author), text=shorten(m.text, LINE_LENGTH))
            for m in quoted
            if m.author
        ),
    )
    listed = tuple(memory.id for memory in used)
    return Response(
        Outcome.LISTED, text, shown=tuple(used), quoted=tuple(m.key for m in quoted), listed=listed, quiet=True
    )


async def paged(turn: Turn, request: Request, title: str, found: Sequence[Memory], layout: Layout) -> Response:
    """One page of a list. Numbers run on from page to page."""
    size = turn.settings.chat.page_size
    pages = math.ceil(len(found) / size)
    number = max(1, min(request.command.page, pages))
    page = tuple(found[(number - 1) * size : number * size])
    more = number < pages
    text = lines(
        title,
        layout(await labels_for(turn, page), page, (number - 1) * size + 1),
        turn.t("Page {page} of {pages}. Say “more” for the next.", page=number, pages=pages) if more else "",
    )
    return Response(
        Outcome.LISTED,
        text,
        shown=page,
        listed=tuple(memory.id for memory in found[: number * size]),
        touched=page[0] if len(found) == 1 else None,
        question=Question(QuestionKind.MORE, request) if more else None,
        quiet=True,
    )
