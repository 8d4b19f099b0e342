"""The answer that needs no model: what is known, quoted with whose it is and when it was said."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import buttons
from bot.commands.phrasing import labels_for, lines
from bot.commands.quotations import lead_up, quotation
from bot.conversation.passages import is_procedure, telling_part, what_it_asks
from bot.conversation.retrieve import Findings
from bot.language import grammar, questions
from bot.language.labels import Labels
from bot.turn import Outcome, Response, Turn
from memory.answers import Hit, Source
from memory.memories import details
from memory.model import Memory, Message, Origin, Role, Scope
from memory.text.normalize import plain, shorten
from memory.text.offloading import offload_if_long
from memory.text.signatures import signature_start

_ROOM = 520
"""Characters for the quoted words of one answer, which leaves room for their sources on one small screen."""
_LEAST = 90


async def quote(turn: Turn, findings: Findings) -> Response:
    response = await known(turn, findings)
    if response.text:
        return response
    return replace(response, text=_nothing(turn), buttons=(buttons.search(turn),) if findings.query else ())


async def known(turn: Turn, findings: Findings) -> Response:
    """Answer by quoting what was found. The text is empty if nothing bears on the message."""
    hits = _without_repeats(findings.given)
    stale = _stale_memories(hits, findings.memories.in_point)
    hits = [hit for hit in hits if hit.source not in stale]
    asked = findings.query.text if findings.query else what_it_asks(turn.message.text)
    leading = hits[: len(questions.parts(asked))]
    procedures = [hit for hit in leading if is_procedure(hit.source.text, asked)]
    hits = leading if procedures and not findings.excerpts else hits
    sources = [each for hit in hits for each in (hit.asked, hit.source)]
    sources += [source for standing in findings.standings for source in standing.sources]
    memories = [*(each for each in sources if isinstance(each, Memory)), *stale]
    talk = [each for each in sources if isinstance(each, Message)]
    labels = await labels_for(turn, memories, (message.author for message in talk))
    remarks = [remark for standing in findings.standings for remark in standing.worded(labels)]
    if findings.unlisted:
        remarks.insert(0, turn.t("and {count} more", count=findings.unlisted))

    quoted, room = [], _ROOM - _LEAST * len(stale) - sum(map(len, remarks))
    for place, hit in enumerate(hits):
        later = sum(min(len(each.source.text), _LEAST) + 30 for each in hits[place + 1 :])
        length = max(room - later, _LEAST)
        words = shorten(findings.excerpts.get(hit.source, ""), 2 * length)
        words = words or (hit.source.text if hit in procedures else await _words(hit, asked, length))
        question = lead_up(turn, [hit.asked])
        line = " → ".join([*question, await with_its_source(turn, labels, hit.source, words)])
        if (original := await _original(turn, hit.source)) and (link := await turn.link(original)):
            line = f"{line} · {link}"
            talk.append(original)
        quoted.append(turn.t("Earlier: {quotation}", quotation=line) if hits[0].overtakes(hit) else line)
        room -= len(words) + len("".join(question))
    return Response(
        Outcome.ANSWERED,
        lines(*quoted, *remarks, *(_offer_to_update(turn, memory) for memory in stale)),
        used=findings.memories.used,
        also_held=tuple(memories),
        quoted=tuple(dict.fromkeys(message.key for message in talk)),
        role=Role.ANSWER,
    )


def _without_repeats(hits: Sequence[Hit]) -> list[Hit]:
    """Leave out what an earlier hit holds word for word, or is held by."""
    kept: list[Hit] = []
    for hit in hits:
        words = plain(hit.source.text)
        others = (plain(each.source.text) for each in kept if type(each.source) is not type(hit.source))
        if not any(words in other or other in words for other in others):
            kept.append(hit)
    return kept


def _stale_memories(hits: Sequence[Hit], in_point: Sequence[Memory]) -> list[Memory]:
    """The memories that were saved on request, and whose value something newer here replaces."""
    contradicted = {newer.disputes for newer in in_point if any(newer.text in hit.source.text for hit in hits)}
    outdated = [old for hit in hits[:1] if isinstance(hit.source, Message) for old in hit.outdates]
    stale = [*(memory for memory in in_point if memory.key in contradicted), *outdated]
    return list(dict.fromkeys(old for old in stale if isinstance(old, Memory) and old.origin is Origin.ASKED))[:1]


async def _words(hit: Hit, asked: str, length: int) -> str:
    text = hit.source.text or (hit.source.quote if isinstance(hit.source, Message) else "")
    return await offload_if_long([text], telling_part, text, asked, length, hit.passage)


async def with_its_source(turn: Turn, labels: Labels, source: Source, words: str) -> str:
    if isinstance(source, Message):
        return await quotation(turn, labels, source, words)
    whose = labels.name(source.author) if source.scope is Scope.GROUP and source.author else labels.whose(source)
    if source.scope is Scope.WORKSPACE and source.author:
        whose = f"{labels.name(source.author)} · {whose}"
    if (credits := labels.credits.get(source.key)) and credits.changed and credits.changed.actor != source.author:
        whose += " · " + turn.t("changed by {name}", name=labels.name(credits.changed.actor))
    when = labels.days(source.period) if source.period else turn.t.day(turn.day_of(source.changed_at))
    about = " · ".join([whose, when, *details.unsaid(source.text, source.period), f"#{source.id}"])
    return turn.t("“{text}” — {about}", text=words, about=about)


async def _original(turn: Turn, source: Source) -> Message | None:
    """The message behind a memory of someone else's words."""
    if isinstance(source, Memory) and signature_start(source.text):
        return await turn.core.history.original_of(turn.view, source)
    return None


def _offer_to_update(turn: Turn, memory: Memory) -> str:
    return turn.t(
        "Saved earlier: “{text}”. To update it: /memory correct #{id} => …",
        text=telling_part(memory.text, what_it_asks(turn.message.text), _LEAST),
        id=memory.id,
    )


def _nothing(turn: Turn) -> str:
    t, text = turn.t, what_it_asks(turn.message.text)
    if grammar.is_filler(text) or not text.strip() or not questions.asks(text):
        return t("I am here. Ask me about something that I know, or say “remember that…”.")
    elsewhere = "" if turn.view.group else t("What a group knows is asked for in that group.")
    return lines(t("I have nothing on that."), elsewhere)
