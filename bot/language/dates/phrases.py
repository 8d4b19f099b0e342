"""How mentions combine: into a range, a start with a length, a lone end or a lone start."""

from dataclasses import replace

from bot.language.dates.grammar import Passage
from bot.language.dates.model import TODAY, Mention, Phrase, When

_CLAUSE = 50
"""How far apart two mentions may be and still belong together."""


def find(passage: Passage, mentions: list[Mention]) -> list[Phrase]:
    found = []
    waiting = mentions[::-1]
    while waiting:
        mention = waiting.pop()
        if waiting and (pair := _pair(passage, mention, waiting[-1])):
            waiting.pop()
            found.append(pair)
        elif not _is_denied(passage, mention, mentions) and (single := _single(passage, mention)):
            found.append(single)
    return [_with_its_prepositions(passage, phrase) for phrase in found]


def _is_denied(passage: Passage, mention: Mention, mentions: list[Mention]) -> bool:
    """Whether it is the day that another replaces: "on Friday, not Thursday"."""
    denied = passage.before("not_on", mention.start) or passage.after("not_on_after", mention.end)
    return bool(denied) and any(other.when and not other.bare for other in mentions if other is not mention)


def _pair(passage: Passage, left: Mention, right: Mention) -> Phrase | None:
    if right.start - left.end > _CLAUSE:
        return None
    phrase = Phrase(left.start, right.end, "", TODAY, doubtful=left.doubtful or right.doubtful)
    if left.when and right.when:
        if not left.bare and not right.bare and _is_rescheduled(passage, left, right):
            return replace(phrase, first=right.when)
        return replace(phrase, first=left.when, last=right.when) if _is_range(passage, left, right) else None
    day, amount = (left, right) if left.when else (right, left)
    if day.when and amount.length and not day.bare and not passage.has("stop", left.end, right.start):
        introduced = passage.before("lasting_for", amount.start) or (
            day is left and passage.fills("joint", left.end, right.start)
        )
        starts = passage.before("since", day.start) or passage.after("onwards", day.end)
        if (
            (introduced or starts)
            and not passage.before("until", day.start)
            and _can_start(day.when, starts=bool(starts))
        ):
            return replace(phrase, first=day.when, length=amount.length)
    return None


def _can_start(when: When, *, starts: bool) -> bool:
    """Whether it can be the start of a length of time. "Three days next month" does not say which three."""
    return starts or any(value is not None for value in (when.day, when.weekday, when.days_on, when.offset))


def _is_rescheduled(passage: Passage, left: Mention, right: Mention) -> bool:
    """Whether two days are a change and no range: "moved from Tuesday to Thursday"."""
    return bool(
        passage.before("moved_from", left.start)
        or passage.fills("moved_to", left.end, right.start)
        or passage.after("moved", right.end)
    )


def _is_range(passage: Passage, left: Mention, right: Mention) -> bool:
    first, last = left.when or TODAY, right.when or TODAY
    if (left.bare and (right.bare or last.day is None)) or (right.bare and first.day is None):
        return False
    if passage.fills("to", left.end, right.start):
        counts_down = left.bare and (first.day or 0) > (last.day or 0)
        return not counts_down or bool(passage.before("since", left.start))
    if passage.fills("and", left.end, right.start):
        return bool(passage.before("between", left.start)) or _are_consecutive(first, last)
    returns = passage.before("back_on", right.start) or passage.after("back", right.end)
    return bool(returns) and not left.bare and not right.bare


def _are_consecutive(first: When, last: When) -> bool:
    pairs = [(getattr(first, name), getattr(last, name)) for name in ("day", "weekday", "days_on", "weeks_on")]
    if first.day is None and last.day is None:
        pairs.append((first.month, last.month))
    return any(one is not None and one + 1 == other for one, other in pairs)


def _single(passage: Passage, mention: Mention) -> Phrase | None:
    phrase = Phrase(mention.start, mention.end, "", TODAY, doubtful=mention.doubtful)
    if mention.bare:
        return None
    if mention.when is None:
        if passage.before("for_the_next", mention.start):
            return replace(phrase, length=mention.length)
        # Chinese and Japanese need no word for "for".
        lasts = passage.before("lasting_for", mention.start) or (not passage.grammar.spaced and passage.says("spell"))
        return replace(phrase, length=mention.length, doubtful=True) if lasts else None
    if passage.before("until", mention.start) or passage.after("at_the_latest", mention.end):
        return replace(phrase, last=mention.when)
    open_ended = passage.before("since", mention.start) or passage.after("onwards", mention.end)
    return replace(phrase, first=mention.when, open_ended=bool(open_ended))


def _with_its_prepositions(passage: Passage, phrase: Phrase) -> Phrase:
    """Widen a phrase over its prepositions, so that a title is cut clear of them."""
    text = passage.text[phrase.start : phrase.end]
    before = (
        passage.before(name, phrase.start) for name in ("since", "until", "between", "for_the_next", "lasting_for")
    )
    after = (passage.after(name, phrase.end) for name in ("at_the_latest", "onwards"))
    start = min((match.start() for match in before if match), default=phrase.start)
    end = max((match.end() for match in after if match), default=phrase.end)
    return replace(phrase, start=start, end=end, text=text)
