"""Decides from the reader's judgement of a sentence whether it is worth keeping, where, and as what. No I/O."""

import re
from dataclasses import dataclass
from math import inf

from bot.language.cues import CuedText
from bot.language.dates import date_words
from bot.language.tastes import is_everyday, is_manner, is_taste
from bot.learning import vetoes
from bot.learning.context import OpenQuestion
from bot.learning.plain import plain_act
from bot.learning.reading import Sentence
from memory.model import Kind, Message, Scope
from memory.text import words
from memory.text.exchanges import exchange
from memory.text.folding import Folded
from memory.understanding.labels import Act

PERSONAL = (Act.PROFILE, Act.TASTE, Act.STYLE, Act.SENSITIVE, Act.DUTY, Act.PLAN)
SETTLED = (Act.DECISION, Act.RULE, Act.OWNER, Act.DEADLINE)
_NEWS = (Act.FACT, Act.REVERSAL, Act.PAST)
_STATEMENTS = (*PERSONAL, *SETTLED, *_NEWS)

_UNTAKEN = (Act.REMEMBER, Act.MAKE_RULE, Act.LANGUAGE, Act.TIMEZONE)
"""Commands that sound like statements. The message was no command, so these count neither for it nor against."""

_CONCEIVABLE, _POSSIBLE, _LIKELY, _SURE, _VERY_SURE, _CERTAIN = 0.01, 0.25, 0.5, 0.8, 0.85, 0.95
_HINT = 0.05
_LEAST_PERSONAL, _LEAST_SETTLED = 0.5, 1.0
"""How much a sentence must say, in words that carry a subject."""

_VERSION = re.compile(r"\d\.\d")
_VOCATIVE = re.compile(r"^(?!(?i:omoide|bot|please|svp|stp))\w{2,12}[,，、]|, (?!Omoide)[A-ZÉ][a-zà-ÿ]{1,20}\W*$")


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    """People's own words, as typed."""
    act: Act
    scope: Scope
    kind: Kind
    question: Message | None = None
    """The earlier message whose words it begins with."""
    is_news: bool = False
    """It may end what was learned before, and is kept only in the place of that."""


def lesson_in(sentence: Sentence, *, in_group: bool) -> Lesson | None:
    """Return what a sentence teaches by itself."""
    if sentence.chance(*_STATEMENTS) < _CONCEIVABLE:
        return None  # So it is with most talk, which then needs no rule.
    likeliest = _act(sentence, in_group=in_group)
    kept_as = _kept_as(sentence, likeliest, in_group=in_group)
    if not (kept_as or _is_news(sentence)) or vetoes.is_barred(sentence, in_group=in_group):
        return None
    act = kept_as or likeliest
    if _is_work_done(sentence.cued, act):
        return None
    if act not in _NEWS and not _stands_alone(sentence, act):
        return None
    text = _without_aside(sentence.text if act in PERSONAL else sentence.message[sentence.span])
    place = _place(sentence, act) if in_group else Scope.PRIVATE
    return Lesson(text, act, place, _kind(act), is_news=kept_as is None) if place else None


def may_settle(reply: str, question: OpenQuestion) -> bool:
    """Most questions only ask for help, and their answers need no second reading."""
    return question.is_for_the_team or CuedText.of(reply).has("ruling")


def outcome_in(reply: Sentence, question: OpenQuestion) -> Lesson | None:
    """Return the decision that a reply makes, read in the light of a question or a proposal."""
    act = max((*SETTLED, Act.REVERSAL), key=reply.chance)
    bar = _LIKELY if reply.cued.has("ruling") else _CERTAIN
    if reply.chance(*{*SETTLED, act}) < bar or vetoes.is_barred(reply, in_group=True):
        return None
    return Lesson(
        exchange(question.words, reply.message), act, Scope.GROUP, Kind.FACT, question.message, is_news=act in _NEWS
    )


def _kept_as(sentence: Sentence, likeliest: Act, *, in_group: bool) -> Act | None:
    """The kind of statement as which it is worth keeping: where the reader is sure enough, or its form is plain."""
    if likeliest not in _NEWS and _chance(sentence, likeliest) >= _bar(sentence, likeliest, in_group=in_group):
        return likeliest
    if vetoes.is_doubtful(sentence):
        return None
    if in_group and _is_the_teams_way(sentence):
        return Act.DECISION
    plain = Act.PROFILE if _tells_of_a_move(sentence) else plain_act(sentence.cued)
    return None if plain is Act.DECISION and sentence.cued.has("trifle") else plain


def _is_news(sentence: Sentence) -> bool:
    """Whether it states something firmly enough to end an earlier fact, should the judge find that it does."""
    bar = _SURE if vetoes.is_doubtful(sentence) else _LIKELY
    return _share(sentence, *_STATEMENTS, Act.HANDOVER) >= bar and not vetoes.is_supposed(sentence)


def _is_work_done(cued: CuedText, act: Act) -> bool:
    """Whether what looks like an owner or a decision is only a report: "Omar reviewed the release"."""
    is_no_choice = act is Act.DECISION and cued.has("teamwork") and not cued.has("us", "settling")
    return (act is Act.OWNER or is_no_choice) and vetoes.tells_of_a_deed(cued)


def _tells_of_a_move(sentence: Sentence) -> bool:
    return sentence.chance(Act.PROFILE, Act.SENSITIVE, Act.PAST) >= _HINT and sentence.cued.has("moved")


def _is_the_teams_way(sentence: Sentence) -> bool:
    """Whether it says what "we" use or where "our" things are. Other facts are as often about the world."""
    return sentence.chance(Act.FACT) >= _VERY_SURE and sentence.cued.has("us")


def _act(sentence: Sentence, *, in_group: bool) -> Act:
    """The likeliest kind of statement. The reader is unsure of whose a fact is where the words leave no doubt."""
    cued, act = sentence.cued, max(_STATEMENTS, key=sentence.chance)
    if act in (Act.PROFILE, Act.SENSITIVE, Act.DUTY, Act.FACT) and is_taste(cued):
        is_diet = act is Act.SENSITIVE and cued.has("food")  # The reader takes it for a faith.
        return Act.TASTE if is_diet or sentence.chance(Act.TASTE) >= _CONCEIVABLE else act
    if act is Act.PROFILE and cued.has("naming") and is_manner(cued):
        return Act.STYLE
    if act is Act.DUTY and sentence.chance(Act.OWNER) >= _HINT and _is_handed_over(cued):
        return Act.OWNER
    if act is Act.PLAN and in_group and not cued.has("me", "away"):
        return Act.DEADLINE
    if act in (Act.STYLE, Act.FACT) and cued.has("ruling") and not cued.has("me") and not is_manner(cued):
        return Act.RULE if sentence.chance(*SETTLED) >= _POSSIBLE / 2 else act
    return act


def _is_handed_over(cued: CuedText) -> bool:
    """Whether the speaker is in it, but not as the one in charge: "Cho has taken over from me"."""
    return cued.has("me") and not cued.has("speaker", "duty")


def _chance(sentence: Sentence, act: Act) -> float:
    """That it is a statement of this kind, or of one that is kept in the same way."""
    if act in PERSONAL:
        others = (Act.OWNER, Act.FACT) if sentence.cued.has("speaker") else ()
        return _share(sentence, *PERSONAL, *others)
    if act is Act.OWNER and _is_handed_over(sentence.cued):
        return _share(sentence, *SETTLED, Act.DUTY, Act.HANDOVER)
    if sentence.cued.has("ruling"):
        return _share(sentence, *SETTLED, Act.FACT, Act.STYLE, Act.REVERSAL)
    return _share(sentence, *SETTLED, Act.PLAN)


def _share(sentence: Sentence, *acts: Act) -> float:
    return sentence.chance(*acts) / max(1 - sentence.chance(*_UNTAKEN), _POSSIBLE)


def _bar(sentence: Sentence, act: Act, *, in_group: bool) -> float:
    """How sure the reader must be: less where the words bear it out, and more where they cast doubt."""
    if act in (Act.PLAN, Act.DEADLINE, Act.OWNER):
        return _SURE if sentence.chance(act, Act.DUTY) >= _POSSIBLE and not vetoes.is_supposed(sentence) else inf
    cued, doubtful = sentence.cued, vetoes.is_doubtful(sentence)
    if act in SETTLED:
        if cued.has("trifle") and act is Act.DECISION:
            return inf
        if cued.has("ruling"):
            return _LIKELY if sentence.chance(Act.UNREAL) < _POSSIBLE else inf
        if doubtful:
            return inf
        # Advice and documentation sound like rules, but name no team.
        if cued.has("us", "teamwork"):
            return _VERY_SURE
        return _CERTAIN if act is Act.DECISION and (cued.has("settling") or sentence.chance(act) >= _CERTAIN) else inf
    if act is Act.STYLE and not cued.has("style", "naming", "manner_subject"):  # It would apply to every reply.
        return inf if in_group else _CERTAIN
    is_own = cued.has("speaker", "own_life") or (cued.has("me") and (act is Act.STYLE or not in_group))
    if not in_group:
        return (_SURE if doubtful else _POSSIBLE) if is_own else (inf if doubtful else _SURE)
    if doubtful:
        return _CERTAIN if is_own else inf
    if not is_own:
        return _CERTAIN if act is Act.TASTE and is_taste(cued) else inf
    is_plain = is_everyday(cued) or is_manner(cued) or (act is Act.DUTY and cued.has("duty"))
    return _POSSIBLE if is_plain and not _VERSION.search(cued.text) else _VERY_SURE


def _stands_alone(sentence: Sentence, act: Act) -> bool:
    if vetoes.leans_on_context(sentence):
        return False
    if act in PERSONAL:
        return words.read(sentence.text).weight >= _LEAST_PERSONAL
    subject = sentence.text
    for days in date_words(subject):
        subject = subject.replace(days, " ")
    return words.read(CuedText.of(subject).without("settling").text).weight >= _LEAST_SETTLED


def _place(sentence: Sentence, act: Act) -> Scope | None:
    """Where it would go in an open group. Only what is known to be harmless is public."""
    cued = sentence.cued
    if act not in PERSONAL:
        return Scope.GROUP
    if act is Act.STYLE and (not cued.has("me", "naming") or _calls_someone(sentence)):
        return None
    if act is Act.TASTE and cued.has("cause"):  # The reason is often one's health or faith, in unforeseen words.
        return None
    harmless = is_manner(cued) if act is Act.STYLE else act is Act.TASTE and is_taste(cued)
    return Scope.PUBLIC if harmless and not cued.has("here") else Scope.LOCAL


def _kind(act: Act) -> Kind:
    own = {Act.STYLE: Kind.STYLE, Act.DUTY: Kind.DUTY, Act.PLAN: Kind.FACT}
    return own.get(act, Kind.PROFILE if act in PERSONAL else Kind.FACT)


def _without_aside(sentence: str) -> str:
    """An opening "yes, and" or "by the way" ties the sentence to a conversation that will be gone."""
    folded = Folded.of(sentence)
    aside = CuedText.of(sentence).cues["aside"].match(folded.text)
    return folded.original((aside.end(), len(folded.text))) if aside else sentence


def _calls_someone(sentence: Sentence) -> bool:
    """Whether it is said to a colleague: "Tom, answer me in English"."""
    return sentence.text != sentence.message[sentence.span] or bool(_VOCATIVE.search(_without_aside(sentence.text)))
