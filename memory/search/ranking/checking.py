"""A last look at the leading lines, once the judge has read each beside the question.

The ranker knows what is recent, what replies to what and what was replaced. The judge knows an answer from a look-alike.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from memory.search.corpus import passages
from memory.search.judging import is_look_alike
from memory.search.ranking.line import Floats, Line
from memory.search.ranking.network import Network, Signals
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import Ranked
from memory.search.ranking.sentences import pieces
from memory.text.sentences import sentences
from memory.text.tokens import tokenize
from memory.understanding.chances import softmax

CHECKED = 5
_CLOSE_MEMORY, _CLOSE_TALK = 0.25, 0.002
"""The share of the best line's chance from which another is its rival. News in other words often ranks far behind."""
_OUTDATED_READ = 1
_WHOLE = 300
"""Of a line with more bytes, the judge reads the piece that is closest to the question."""
_DILUTED = 4_000
"""With more, a piece holds so many sentences that one which has most of the question's words is the better guess."""
_KEPT = 0.03
"""The share of its first chance that a line keeps whatever the judge says, so that a model is still shown it."""
_RAMBLING, _KEPT_IF_RAMBLING = 120, 0.6
"""The judge learned from short texts, and overlooks an answer in a line of more characters."""


def texts(ranking: Sequence[Ranked], inquiry: Inquiry) -> list[str]:
    """What the judge is to read."""
    return list(dict.fromkeys(text for each in ranking[:CHECKED] for text in _readings(each, inquiry)))


def with_its_rivals(ranking: Sequence[Ranked]) -> list[Ranked]:
    """The best line, and those that the judge may yet put before it."""
    best = ranking[0]
    return [
        each
        for each in ranking[:CHECKED]
        if each.chance >= best.chance * (_CLOSE_MEMORY if each.line.is_memory else _CLOSE_TALK)
        or (each.changes and each.line.at > best.line.at)
    ]


def signals(leading: Sequence[Ranked], inquiry: Inquiry, fits: Mapping[str, float]) -> Signals:
    """`fits` has the log odds that each of `texts` answers the question."""
    read = [[fits[text] for text in _readings(each, inquiry)] for each in leading]
    own, inherited = np.array([each[0] for each in read]), np.array([max(each) for each in read])
    chances = np.array([each.chance for each in leading]) + 1e-4
    lines, replaced = [each.line for each in leading], {line for each in leading for line in each.outdates}
    later = np.array([[one.changes and one.line.at > other.line.at for other in leading] for one in leading])
    return {
        "fit": own,
        "inherited_fit": inherited,
        "best_fit": float(inherited.max()),
        "earlier_fit": np.where(later, own, own[:, None]).max(axis=1),
        "chance": chances,
        "log_chance": np.log(chances),
        "log_share": np.log(chances / chances.sum()),
        "doubt": float(np.log(max(1 - chances.sum(), 0) + 0.02)),
        "is_guess": np.array([each.is_guess for each in leading]),
        "changes": np.array([each.changes for each in leading]),
        "replies": np.array([each.asked is not None for each in leading]),
        "replaced": np.array([line in replaced for line in lines]),
        "is_memory": np.array([line.is_memory for line in lines]),
        "asking": np.array([line.asking for line in lines]),
        "size": np.log1p([min(line.size, 30) for line in lines]),
        "follows_up": float(inquiry.earlier is not None),
        "of_days": float(inquiry.days is not None),
    }


def checked(ranking: Sequence[Ranked], inquiry: Inquiry, fits: Mapping[str, float], network: Network) -> list[Ranked]:
    leading = ranking[:CHECKED]
    scores: Floats = np.append(network.score(signals(leading, inquiry, fits), len(leading)), np.float32(0))
    chances = softmax(scores)[:-1]
    favoured = chances * (1 + _parallels(leading, inquiry))
    chances = favoured * chances.sum() / (favoured.sum() or 1)
    chances *= [not _is_look_alike(each, inquiry, fits) for each in leading]
    kept = [_KEPT_IF_RAMBLING if len(each.line.text) > _RAMBLING else _KEPT for each in leading]
    weighed = [
        each._replace(chance=(1 - share) * chance + share * each.chance, is_guess=False)
        for each, chance, share in zip(leading, chances.tolist(), kept, strict=True)
    ]
    return [*sorted(weighed, key=lambda each: -each.chance), *ranking[CHECKED:]]


def _is_look_alike(ranked: Ranked, inquiry: Inquiry, fits: Mapping[str, float]) -> bool:
    if not ranked.line.is_memory or inquiry.earlier:
        return False
    return is_look_alike(inquiry.query, ranked.line.document, max(fits[text] for text in _readings(ranked, inquiry)))


def _readings(ranked: Ranked, inquiry: Inquiry) -> list[str]:
    """The line with what it replies to, and then what it replaces: "scrap that, the 18th" answers nothing alone."""
    line = ranked.line
    said = _attributed(line, _passage(ranked, inquiry), inquiry)
    if ranked.asked:
        said = f"{ranked.asked.text[-_WHOLE // 3 :]} >> {said}"
    return [said, *(_attributed(old, old.text, inquiry) for old in ranked.outdates[:_OUTDATED_READ])]


def _passage(ranked: Ranked, inquiry: Inquiry) -> str:
    text, asked = ranked.line.text, set(inquiry.query.tokens)
    size = len(text.encode(errors="replace"))
    if size > _DILUTED:
        closest = max(sentences(text), key=lambda sentence: len(asked.intersection(tokenize(sentence))), default=text)
        if 2 * len(asked.intersection(tokenize(closest))) > len(asked):
            return closest
    if not ranked.piece or size <= _WHOLE:
        return text
    cut = passages(text) if ranked.line.is_memory else [text, *pieces(text)]
    return cut[min(ranked.piece, len(cut) - 1)]


def _parallels(leading: Sequence[Ranked], inquiry: Inquiry) -> Floats:
    """For "and Hull?", how many words of the question before each line about Hull has. The judge knows no follow-ups."""
    own, before = set(inquiry.query.tokens), set(inquiry.earlier.tokens if inquiry.earlier else ())
    words = [set(each.line.tokens) for each in leading]
    return np.array([len(before & each) if own & each else 0 for each in words], np.float32)


def _attributed(line: Line, text: str, inquiry: Inquiry) -> str:
    """The asker's own words go unnamed, so that their "I" is the question's."""
    named = [name for name in line.speaker.names if name in inquiry.folded]
    if not named and (line.speaker.key == inquiry.asker or line.is_memory or not line.speaker.names):
        return text
    return f"{(named or line.speaker.names)[0]}: {text}"
