"""Why each memory or message was used for a tried question, or was not. All of them are read through the asker's view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from bot.conversation.retrieve import with_members_asked_about
from bot.language import grammar, questions
from bot.language.dates import days_asked
from bot.pipeline.dry_run import Trial
from bot.turn import conventions_of
from bot.web.cards import Card, cards, labels_for
from bot.web.highlight import TextRun, stretches
from bot.web.visit import Visit
from memory.answers import Hit, Source
from memory.memories import details
from memory.model import STANDING, Memory, Message, Role, State
from memory.text.normalize import plain

_WEIGHED = 16
_OPENING = 20
_MOST_PASSED_OVER = 5
_IN_THE_RUNNING = 0.05


class Explained(NamedTuple):
    card: Card | None
    """None for a message."""
    stretches: list[TextRun]
    said: str
    """Who wrote a message, and when."""
    why: str


@dataclass(frozen=True, slots=True)
class Reasons:
    used: Sequence[Explained]
    standing: Sequence[Explained]
    passed_over: Sequence[Explained]
    removed: int
    """How many forgotten or archived memories are on the subject."""

    @classmethod
    async def of(cls, visit: Visit, question: str, trial: Trial) -> Self:
        core, response, is_written = visit.core, trial.response, trial.response.role is Role.REPLY
        held = [*response.shown, *response.also_held]
        view = await with_members_asked_about(core, visit.view, question)
        members = view is not visit.view
        view = await core.gate.with_owners(view, [memory.shelf for memory in (*held, *response.used)])
        talk = [message for key in response.quoted if (message := await core.history.message(view, key))]
        standing = [memory for memory in response.used if memory.kind in STANDING and memory not in held]
        recalled = [memory for memory in response.used if memory not in standing]
        used: list[Source] = list(dict.fromkeys([*held, *(recalled if is_written else ()), *talk]))
        used.sort(key=lambda each: len(response.text.partition(each.text[:_OPENING])[0]))  # As the answer has them.

        hits: Sequence[Hit] = ()
        idle: list[Memory] = []
        removed: list[Memory] = []
        if not grammar.is_filler(question):
            query, whole_room = await core.query(question), visit.browser.app.settings.conversation.whole_room
            hits = await core.answers.search(view, trial.topic, query, _WEIGHED, whole_room=whole_room, members=members)
            idle = [m for m in await core.reading.listing(view, about=query) if not view.uses(m)]
            removed = await core.reading.find(view, query, (State.ARCHIVED, State.FORGOTTEN))
        near = [*recalled, *(old for hit in hits for old in hit.outdates), *idle, *(hit.source for hit in hits)]
        rest = [each for each in dict.fromkeys(near) if each not in (*used, *standing) and not _only_asks(each)]

        judge = _Judge(replace(visit, view=view), question, used, hits, recalled)
        return cls(
            await judge.explain(used),
            await judge.explain(standing, why=False),
            await judge.explain(rest[:_MOST_PASSED_OVER]),
            len(removed),
        )


@dataclass(frozen=True, slots=True)
class _Judge:
    visit: Visit
    question: str
    used: Sequence[Source]
    hits: Sequence[Hit]
    recalled: Sequence[Memory]

    async def explain(self, sources: Sequence[Source], *, why: bool = True) -> list[Explained]:
        visit, explained = self.visit, []
        memories = [each for each in sources if isinstance(each, Memory) and visit.view.sees(each)]
        described: dict[Source, Card] = {card.memory: card for card in await cards(visit, memories)}
        labels = await labels_for(visit, [], (each.author for each in sources))
        for source in sources:
            said = ""
            if isinstance(source, Message):
                day = visit.t.day(source.at.astimezone(ZoneInfo(visit.zone)).date())
                said = visit.t("said by {name} on {day}", name=labels.name(source.author), day=day)
            elif source not in described:
                continue
            reason = self._why_used if source in self.used else self._why_not
            text = stretches(await visit.named(source.text), self.question)
            explained.append(Explained(described.get(source), text, said, reason(source) if why else ""))
        return explained

    def _why_used(self, source: Source) -> str:
        t, others = self.visit.t, [each for each in self.used if isinstance(each, Memory)]
        if self._is_outdated(source):
            return t("It is shown as the earlier value, beside what replaces it.")
        if isinstance(source, Memory):
            if any(source.key == other.disputes or other.key == source.disputes for other in others):
                return t("It is one of two memories that disagree, which are shown together.")
            if self._is_on_the_days(source):
                return t("Its days are the ones that you ask about.")
        if words := self._shared_words(source):
            return t("Words in common: {words}", words=words)
        if any(hit.asked == source for hit in self.hits):
            return t("It is the question that the answer replies to.")
        return t("It fits by its meaning or by whom it is about, with no word in common.")

    def _why_not(self, source: Source) -> str:
        t, view = self.visit.t, self.visit.view
        if isinstance(source, Memory) and not view.uses(source, in_season=False):
            return t("Replies here cannot draw on it.")
        if any(plain(source.text) in plain(each.text) for each in self.used):
            return t("The answer already says the same.")
        if self._is_outdated(source):
            return t("Something newer replaces it.")
        if isinstance(source, Memory) and not source.in_season(view.now):
            return t("It is not in use today, and the question asks neither for it nor for its days.")
        is_close = source in self.recalled or any(h.source == source and h.chance >= _IN_THE_RUNNING for h in self.hits)
        if is_close and self.used:
            return t("It comes close, but what was used answers better.")
        if words := self._shared_words(source):
            return t("It has words in common ({words}), but does not seem to answer.", words=words)
        return t("It is too far from the question.")

    def _is_outdated(self, source: Source) -> bool:
        opposed = isinstance(source, Memory) and any(newer.disputes == source.key for newer in self.recalled)
        return opposed or any(source in hit.outdates for hit in self.hits)

    def _is_on_the_days(self, memory: Memory) -> bool:
        visit, period = self.visit, memory.period
        conventions = conventions_of(visit.view.asker, visit.browser.app.settings)
        days = days_asked(self.question, visit.view.now, visit.zone, conventions)
        return bool(period and days and period.start <= days[1] and days[0] <= period.until)

    def _shared_words(self, source: Source) -> str:
        text = "\n".join([source.text, *(sorted(details.of(source.period)) if isinstance(source, Memory) else ())])
        return self.visit.t.listing(dict.fromkeys(run.text for run in stretches(text, self.question) if run.matched))


def _only_asks(source: Source) -> bool:
    return isinstance(source, Message) and grammar.is_question(source.text) and not questions.tells(source.text)
