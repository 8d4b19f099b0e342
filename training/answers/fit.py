"""Fits the ranker of answers on the model-written stories: `python -m training.answers.fit`.

With `--held-out` it fits on four stories in five, prints how it does on the others, and writes nothing.
"""

import argparse
import gc
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from memory.search.ranking import checking, links
from memory.search.ranking.line import Floats, Rows
from memory.search.ranking.network import Network, Signals, table
from memory.search.ranking.ranker import likely, linked, ranked
from memory.search.ranking.roles import RoleModel
from memory.search.ranking.weights import Weights
from training.answers import descent, last_look, shelves, vectors
from training.answers.cases import Case, Conditions, cases
from training.answers.last_look import Trial
from training.answers.roles import RoleExamples, labelled
from training.answers.story import Said, Story, read_story

STORIES = Path(__file__).with_name("stories")
FOLDS = 5
TRIALS = 3_000
"""Of each half of the cases, how many the judge reads."""
AS_WRITTEN = Conditions(noise=1)
VARIED = (
    Conditions(noise=1, unsaid=0.1),
    Conditions(threads=False, replies=0.6, saved=0.25, unsaid=0.2, share=0.4),
    Conditions(young=True, saved=0.15, unsaid=0.1, share=0.5),
    Conditions(echoes=True, share=0.6),
    Conditions(echoes=True, young=True, share=0.4),
    Conditions(saved=0.5, other_embedder=True, share=0.15),
    Conditions(vectors=False, share=0.15),
    Conditions(vectors=False, young=True, share=0.05),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    held_out = parser.parse_args().held_out
    stories = [read_story(path) for path in sorted(STORIES.glob("*.txt"))]
    tests = stories[::FOLDS] if held_out else []
    weights = fit([story for story in stories if story not in tests])
    if held_out:
        vectors.embed(tests)
        report(
            [case for story in tests for case in cases(story, AS_WRITTEN, weights.roles, banter(story, tests))], weights
        )
    else:
        weights.save()


def fit(stories: Sequence[Story]) -> Weights:
    vectors.embed([*stories, *shelves.stories()])
    examples, numbers = RoleExamples(stories), range(len(stories))
    # A story's lines get their roles from a model that has not seen them, as real talk will.
    blind = [examples.fit([number for number in numbers if number % FOLDS != fold]) for fold in range(FOLDS)]
    return fit_networks(list(all_cases(stories, blind)), examples.fit(numbers))


def all_cases(stories: Sequence[Story], blind: Sequence[RoleModel]) -> Iterator[Case]:
    for number, story in enumerate(stories):
        for conditions in VARIED:
            yield from cases(story, conditions, blind[number % FOLDS], banter(story, stories))
        gc.collect()
        gc.freeze()  # The cases all stay, and looking through them again and again takes longer than fitting.
    for story in shelves.stories():
        yield from cases(story, Conditions(share=0.6), blind[0], ())


def fit_networks(made: Sequence[Case], roles: RoleModel) -> Weights:
    replies = _fit_pairs(made[::4], lambda case: links.reply_pairs(case.match.excerpt), lambda said: said.answers)
    changes = _fit_pairs(made[::2], lambda case: links.change_pairs(case.match), lambda said: said.replaces)
    shortlists = [linked(case.match, replies, changes) for case in made]
    signals = [shortlist.signals() for shortlist in shortlists]
    first = _fit_ranking(made, signals, tuple(signals[0]))
    for shortlist, each in zip(shortlists, signals, strict=True):
        each.update(shortlist.among_rivals(first.score(each, shortlist.size)))
    trials = []
    for half in (0, 1):
        seen = [number for number, case in enumerate(made) if case.half == half]
        networks = [
            _fit_ranking([made[number] for number in seen], [signals[number] for number in seen], names, copies=1)
            for names in (first.names, tuple(signals[0]))
        ]
        unseen = [number for number, case in enumerate(made) if case.half != half]
        for number in random.Random(0).sample(unseen, TRIALS):
            trials.append(Trial.of(made[number], ranked(shortlists[number], *networks, checking.CHECKED)))
    second = _fit_ranking(made, signals, tuple(signals[0]))
    return Weights(roles, replies, changes, first, second, last_look.fit(trials))


def banter(story: Story, stories: Sequence[Story]) -> list[str]:
    """Lines that do nothing, from other teams that speak the story's language."""
    others = [other for other in stories if other.language == story.language and len(other.people) > 2]
    return [
        said.text for other in others if other is not story for said, roles in labelled(other) if not any(roles)
    ] or ["ok"]


def report(made: Sequence[Case], weights: Weights) -> None:
    marks: dict[str, list[bool]] = {"answered": [], "not stale": [], "quiet": []}
    shortlists = (linked(case.match, weights.replies, weights.changes) for case in made)
    rankings = [ranked(shortlist, weights.first, weights.second, 10) for shortlist in shortlists]
    trials = list(map(Trial.of, made, rankings))
    for case, ranking, trial, fits in zip(made, rankings, trials, last_look.judged(trials), strict=True):
        said = dict(zip(map(id, case.match.excerpt.lines), case.said, strict=True))
        close = likely(checking.checked(ranking, trial.inquiry, fits, weights.checking))
        outdated = {line for each in close for line in each.outdates}
        given = [said[id(each.line)] for each in close if each.line not in outdated]
        right, wrong = case.asked.right, case.asked.wrong
        leading = next((each for each in given if each in right or each in wrong), None)
        marks["answered" if right else "quiet"].append(leading in right if right else not given)
        if right and right[0].replaces:
            marks["not stale"].append(leading not in wrong)
    print(", ".join(f"{name} {100 * np.mean(each):.1f} (n={len(each)})" for name, each in marks.items()))


def _fit_pairs(
    made: Sequence[Case], pairs: Callable[[Case], tuple[Rows, Rows, Signals]], linked_to: Callable[[Said], list[Said]]
) -> Network:
    lists: list[tuple[Floats, Floats]] = []
    for case in made:
        later, earlier, signals = pairs(case)
        said = [(case.said[one], case.said[other]) for one, other in zip(later, earlier, strict=True)]
        if targets := [new is not None and old in linked_to(new) for new, old in said]:
            lists.append((table(signals, tuple(signals), len(later)), np.array(targets, np.float32)))
    return descent.fit(tuple(signals), lists, descent.logistic, width=16, decay=0.1, epochs=8)


def _fit_ranking(made: Sequence[Case], signals: Sequence[Signals], names: tuple[str, ...], copies: int = 3) -> Network:
    lists = [
        (table(each, names, case.match.excerpt.size), case.targets) for case, each in zip(made, signals, strict=True)
    ]
    return descent.fit(names, lists, descent.listwise, width=32, decay=0.015, epochs=8, copies=copies)


if __name__ == "__main__":
    main()
