"""Fits memory/search/data/recall.json, and prints cross-validated figures: python -m training.recall.fit"""

import asyncio
import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from memory.embedding import EmbedderSettings, make_embedder
from memory.search import judging, odds, recall
from memory.search.corpus import Query
from memory.search.evidence import SIGNALS, WORD_SIGNALS, gather
from memory.search.odds import LogisticModel, Weights
from memory.search.scan import ShelfScan
from memory.understanding import Understanding
from training.recall.shelves import Case, Shelf, crowded, load, small, unanswered

WEIGHTS = Path(odds.__file__).with_name("data") / "recall.json"
FOLDS = 4
RIDGE = 3.0
COMPETITIVE = ("covered_behind", "behind", "ahead", "crowd")

Weighted = list[tuple[Case, float]]


def question_cases(shelves: Sequence[Shelf]) -> Weighted:
    chance = random.Random(0)
    cases: Weighted = []
    for shelf in shelves:
        cases += [(case, 1.0) for case in shelf.questions + shelf.double_questions]
        cases += [(case, 0.5) for case in shelf.chatter]
        cases += [(case.without_lexicon(), 0.3) for case in shelf.questions]
        cases += [(small(case, chance), 0.5) for case in shelf.questions]
        cases += [(small(unanswered(case), chance), 0.2) for case in shelf.questions]
        cases += [(case, 0.3) for case in crowded(shelf.questions, shelf, shelves)]
    return cases


def target_cases(shelves: Sequence[Shelf]) -> Weighted:
    chance = random.Random(0)
    targets = [case for shelf in shelves for case in shelf.targets]
    # "Forget where the printer is" names its target by a plain question.
    cases = [(case, 1.0) for case in targets] + [(case, 0.3) for shelf in shelves for case in shelf.direct_questions]
    cases += [(unanswered(case), weight) for case, weight in cases if case.wanted]
    cases += [(small(case, chance), weight / 2) for case, weight in cases]
    return [(case, weight) for case, weight in cases if not recall.quoted(case.query, ShelfScan(case.pools))]


def fit(cases: Weighted, leave_out: Sequence[str] = ()) -> dict[str, Weights]:
    plain = [(case.without_vectors(), weight) for case, weight in cases]
    return {
        "vectors": _logistic(cases, [name for name in SIGNALS if name not in leave_out]),
        "keywords": _logistic(plain, [name for name in WORD_SIGNALS if name not in leave_out]),
    }


async def fit_judged(cases: Weighted, model: LogisticModel) -> list[float]:
    understanding, rows = Understanding(EmbedderSettings(threads=2)), []
    await understanding.prepare()
    for case, weight in cases:
        if type(case.query) is Query and (weighed := recall.weigh(case.query, case.pools, 6, model)):
            places, texts = judging.to_judge(case.query, weighed)
            if texts and (fits := await judging.fits(case.query, texts, understanding)):
                signals = judging.signals(weighed.scores[places], np.array([fits[text] for text in texts]))
                wanted = [case.corpus.documents[number] in case.wanted for number in weighed.evidence.numbers[places]]
                rows += [[each, weight, *row[:-1]] for each, row in zip(wanted, signals, strict=True)]
    await understanding.close()
    table = np.array(rows)
    return _solved(table[:, 2:], table[:, 0], table[:, 1])


def _candidates(cases: Weighted, names: list[str]) -> Iterator[list[float]]:
    """For each candidate of each case: whether it is wanted, its weight, and its signals."""
    rows = [SIGNALS.index(name) for name in names]
    for case, weight in cases:
        if case.query.reading.words:
            evidence = gather(case.query, ShelfScan(case.pools), recall.CANDIDATES)
            for number, signals in zip(evidence.numbers, evidence.signals[rows].T.tolist(), strict=True):
                yield [case.corpus.documents[number] in case.wanted, weight, *signals]


def _logistic(cases: Weighted, names: list[str]) -> Weights:
    table = np.array(list(_candidates(cases, names)))
    return dict(zip([*names, "bias"], _solved(table[:, 2:], table[:, 0], table[:, 1]), strict=True))


def _solved(signals: np.ndarray, wanted: np.ndarray, weight: np.ndarray) -> list[float]:
    """The weight of each signal as it comes, and then the bias."""
    scaler = StandardScaler().fit(signals)
    model = LogisticRegression(C=1 / RIDGE, solver="newton-cholesky").fit(scaler.transform(signals), wanted, weight)
    weights = model.coef_[0] / scaler.scale_
    return [round(float(each), 3) for each in (*weights, model.intercept_[0] - weights @ scaler.mean_)]


def marks(case: Case, rank: Callable[..., list[recall.ScoredRow]], model: LogisticModel) -> Iterator[tuple[str, float]]:
    used = {case.corpus.documents[hit.row] for hit in rank(case.query, case.pools, 6, model=model)}
    if not case.wanted:
        yield "quiet", not used
        return
    yield "found", len(used & case.wanted) / len(case.wanted)
    if used:
        yield "precision", len(used & case.wanted) / len(used)


def cross_validate(shelves: Sequence[Shelf]) -> None:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    chance = random.Random(1)
    for fold in range(FOLDS):
        tested = [shelf for number, shelf in enumerate(shelves) if (number + number // FOLDS) % FOLDS == fold]
        rest = [shelf for shelf in shelves if shelf not in tested]
        asking = recall.relevant, LogisticModel.of(**fit(question_cases(rest)))
        aiming = recall.matching, LogisticModel.of(**fit(target_cases(rest)))
        for shelf in tested:
            trials = {
                "questions": (shelf.questions, asking),
                "questions, a few memories": ([small(case, chance) for case in shelf.questions], asking),
                "questions, hundreds": (list(crowded(shelf.questions, shelf, shelves)), asking),
                "questions, no vectors": ([case.without_vectors() for case in shelf.questions], asking),
                "questions, no lexicon": ([case.without_lexicon() for case in shelf.questions], asking),
                "chatter": (shelf.chatter, asking),
                "targets": (shelf.targets, aiming),
                "targets, the one meant removed": ([unanswered(case) for case in shelf.targets], aiming),
                "targets, no vectors": ([case.without_vectors() for case in shelf.targets], aiming),
            }
            for trial, (cases, (rank, model)) in trials.items():
                for name, mark in (mark for case in cases for mark in marks(case, rank, model)):
                    figures[trial][name].append(mark)
    for trial, named in figures.items():
        print(f"{trial:32}", *(f"{name} {100 * fmean(all_):.1f} ({len(all_)})" for name, all_ in sorted(named.items())))


def write_weights(shelves: Sequence[Shelf]) -> None:
    questions, targets = question_cases(shelves), target_cases(shelves)
    weights = {"question": fit(questions), "target": fit(targets), "subject": fit(questions + targets, COMPETITIVE)}
    weights["judged"] = asyncio.run(fit_judged(questions, LogisticModel.of(**weights["question"])))
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


async def _embedded_shelves() -> list[Shelf]:
    embedder = make_embedder(EmbedderSettings())
    try:
        await embedder.prepare(print)
        return await load(embedder)
    finally:
        await embedder.close()


if __name__ == "__main__":
    examples = asyncio.run(_embedded_shelves())
    if "--held-out" in sys.argv:
        cross_validate(examples)
    write_weights(examples)
