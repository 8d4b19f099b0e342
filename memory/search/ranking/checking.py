"""A last look at the leading lines, once the judge has read each beside the question.

The ranker knows what is recent, what replies to what and what was replaced. The judge knows an answer from a look-alike.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from memory.search.corpus import passages
from memory.search.ranking.line import Floats, Line
from memory.search.ranking.network import Network, Signals, softmax
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import Ranked
from memory.search.ranking.sentences import pieces

CHECKED = 5
_OUTDATED_READ = 1
_WHOLE = 300
"""Of a line with more bytes, the judge reads the piece that is closest to the question."""
_KEPT = 0.03
"""The share of its first chance that a line keeps whatever the judge says, so that a model is still shown it."""


def texts(ranking: Sequence[Ranked], inquiry: Inquiry) -> list[str]:
    """What the judge is to read."""
    return list(dict.fromkeys(text for each in ranking[:CHECKED] for text in _readings(each, inquiry)))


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
    weighed = [
        each._replace(chance=(1 - _KEPT) * chance + _KEPT * each.chance, is_guess=False)
        for each, chance in zip(leading, softmax(scores).tolist(), strict=False)
    ]
    return [*sorted(weighed, key=lambda each: -each.chance), *ranking[CHECKED:]]


def _readings(ranked: Ranked, inquiry: Inquiry) -> list[str]:
    """The line with what it replies to, and then what it replaces: "scrap that, the 18th" answers nothing alone."""
    line = ranked.line
    is_long = ranked.piece and len(line.text.encode(errors="replace")) > _WHOLE
    cut = passages(line.text) if line.is_memory else [line.text, *pieces(line.text)]
    said = _attributed(line, cut[min(ranked.piece, len(cut) - 1)] if is_long else line.text, inquiry)
    if ranked.asked:
        said = f"{ranked.asked.text[-_WHOLE // 3 :]} >> {said}"
    return [said, *(_attributed(old, old.text, inquiry) for old in ranked.outdates[:_OUTDATED_READ])]


def _attributed(line: Line, text: str, inquiry: Inquiry) -> str:
    """The asker's own words go unnamed, so that their "I" is the question's."""
    named = [name for name in line.speaker.names if name in inquiry.folded]
    if not named and (line.speaker.key == inquiry.asker or line.is_memory or not line.speaker.names):
        return text
    return f"{(named or line.speaker.names)[0]}: {text}"
