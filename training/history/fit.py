"""Fit the ranker of earlier messages and its cut-off, and print their cross-validated figures.

    python -m training.history.fit path/to/locomo10.json

LoCoMo is at https://github.com/snap-research/locomo. Only its first five conversations are read.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory.search import history
from memory.search.history.network import Network, table
from memory.search.history.ranker import LEAST_ODDS, judged
from memory.search.history.transcript import Floats
from training.history import descent, examples
from training.history.examples import (
    FALSE_PREMISE,
    Conversation,
    Question,
    as_paragraphs,
    asked_of_others,
    buried,
    excerpt,
    thinned,
)
from training.history.shortlists import Embeddings, Sense, shortlists

_RANKED = 72
"""How much of each shortlist is learned from. The shortest conversation, as paragraphs, has no more."""
_JUDGED = 8


class Case(NamedTuple):
    question: Question
    names: tuple[str, ...]
    inputs: Floats
    right: Floats
    """1 for a message that answers the question, and 0 for one that does not."""


def ranking_cases(conversation: Conversation, embeddings: Embeddings, sense: Sense = Sense.BOTH) -> Iterator[Case]:
    for question, shortlist in shortlists(conversation, embeddings, sense):
        signals, rows = shortlist.for_ranking(), shortlist.rows
        right = np.isin(rows, list(question.answers)).astype(np.float32)
        yield Case(question, tuple(signals), table(signals, tuple(signals), len(rows)), right)


def variant_cases(conversation: Conversation, embeddings: Embeddings) -> Iterator[Case]:
    paragraphs = as_paragraphs(conversation)
    yield from ranking_cases(thinned(conversation, 3), embeddings, Sense.WORDS)
    yield from ranking_cases(thinned(conversation, 3, 1), embeddings, Sense.MEANING)
    yield from ranking_cases(thinned(paragraphs, 2), embeddings)
    yield from ranking_cases(thinned(paragraphs, 2, 1), embeddings, Sense.MEANING)


def fit_ranking(cases: Sequence[Case]) -> Network:
    inputs = np.stack([case.inputs[:_RANKED] for case in cases])
    weights = [(0.5 if case.question.category == FALSE_PREMISE else 1) / len(case.question.answers) for case in cases]
    targets = np.stack([case.right[:_RANKED] * weight for case, weight in zip(cases, weights, strict=True)])
    return descent.fit(cases[0].names, inputs, targets, descent.listwise, width=32, decay=0.01)


def ranking(conversations: Sequence[Conversation], embeddings: Embeddings) -> Network:
    plain = [list(ranking_cases(conversation, embeddings)) for conversation in conversations]
    folds = [cases + list(variant_cases(talk, embeddings)) for cases, talk in zip(plain, conversations, strict=True)]
    found = []
    for held_out, cases in enumerate(plain):
        network = fit_ranking(_all_but(folds, held_out))
        for question, _, inputs, right in cases:
            if question.category != FALSE_PREMISE:
                ranked = right[np.argsort(-network(inputs))]
                found.append([ranked[:k].sum() / len(question.answers) for k in (5, 10, 20)])
    print(
        "Ranking, each conversation left out in turn: recall@5 {:.1%}, @10 {:.1%}, @20 {:.1%}".format(
            *np.mean(found, 0)
        )
    )
    return fit_ranking(_all_but(folds, None))


def cutoff_cases(conversation: Conversation, embeddings: Embeddings, ranker: Network, sense: Sense) -> Iterator[Case]:
    for question, shortlist in shortlists(conversation, embeddings, sense):
        scores = ranker.score(shortlist.for_ranking(), len(shortlist.rows))
        signals, eligible = judged(shortlist, scores)
        best = [row for row in np.argsort(-scores) if eligible[row]][:_JUDGED]
        right = np.isin(shortlist.rows[best], list(question.answers)).astype(np.float32)
        yield Case(question, tuple(signals), table(signals, tuple(signals), len(scores))[best], right)


def fit_cutoff(cases: Sequence[Case]) -> Network:
    cases = [case for case in cases if len(case.right)]
    inputs = np.stack([np.resize(case.inputs, (_JUDGED, len(case.names))) for case in cases])
    targets = np.stack([np.pad(np.where(case.right, 2, -1), (0, _JUDGED - len(case.right))) for case in cases])
    return descent.fit(cases[0].names, inputs, targets.astype(np.float32), descent.logistic, width=12, decay=0.012)


def cutoff(conversations: Sequence[Conversation], embeddings: Embeddings, ranker: Network) -> Network:
    """Each chat is asked whole, in excerpts, buried under a long conversation, and what was asked of other chats."""
    kinds: list[dict[str, list[Case]]] = []
    chats = list(examples.chats())
    for number, chat in enumerate(chats):
        topics = {
            "a short chat": [chat, chat],
            "an excerpt": [excerpt(chat, 1, 2), excerpt(chat, 2, 5), excerpt(chat, 6, 7), excerpt(chat, 7, 10)],
            "a long chat": [buried(chat, conversations[number % len(conversations)].messages)],
            "unrelated questions": [thinned(asked_of_others(chat, chats), 2, number % 2)],
        }
        kinds.append(
            {
                f"{kind}, by {sense.name.lower()}": [
                    case for topic in some for case in cutoff_cases(topic, embeddings, ranker, sense)
                ]
                for kind, some in topics.items()
                for sense in (Sense.BOTH, Sense.WORDS)
            }
        )
    real = [thinned(talk, 3) for talk in conversations]
    real_cases = [case for talk in real for case in cutoff_cases(talk, embeddings, ranker, Sense.BOTH)]
    folds = [[case for cases in chat.values() for case in cases] for chat in kinds]
    networks = [fit_cutoff(_all_but(folds, held_out) + real_cases) for held_out in range(len(folds))]
    for kind in kinds[0]:
        _report(kind, [(case, network) for chat, network in zip(kinds, networks, strict=True) for case in chat[kind]])
    return fit_cutoff(_all_but(folds, None) + real_cases)


def _report(kind: str, tried: Sequence[tuple[Case, Network]]) -> None:
    kept = [(case.question.answers, case.right[network(case.inputs) > LEAST_ODDS]) for case, network in tried]
    marks = {
        "found": [right.any() for answers, right in kept if answers],
        "precision": [right.mean() for answers, right in kept if answers and len(right)],
        "quiet": [not len(right) for answers, right in kept if not answers],
    }
    figures = ", ".join(f"{name} {np.mean(values):.0%}" for name, values in marks.items() if values)
    print(f"Cut-off, each chat left out in turn, {kind}: {figures}")


def _all_but(folds: Sequence[Sequence[Case]], held_out: int | None) -> list[Case]:
    return [case for number, fold in enumerate(folds) if number != held_out for case in fold]


def save(name: str, network: Network) -> None:
    parts = {
        part: np.round(np.float64(values), 5).tolist() for part, values in asdict(network).items() if part != "names"
    }
    lines = (f"{json.dumps(part)}: {json.dumps(values)}" for part, values in ({"names": network.names} | parts).items())
    Path(history.__file__).with_name(f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "omoide-history-vectors.npz")
    arguments = parser.parse_args()
    conversations, embeddings = list(examples.locomo(arguments.locomo)), Embeddings(arguments.cache)
    ranker = ranking(conversations, embeddings)
    save("ranking", ranker)
    save("cutoff", cutoff(conversations, embeddings, ranker))


if __name__ == "__main__":
    main()
