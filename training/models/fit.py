"""Trains the adapters in memory/embedding/adapters: `python -m training.models.fit [encoder] [reader] [judge]`."""

import random
import sys
from itertools import cycle, islice

from memory.embedding.adapters import ModelAdapter
from memory.embedding.files import PIECES
from memory.embedding.pieces import pieces_in
from memory.understanding.labels import Act
from training.models import encoder, examples, heads, variations
from training.models.examples import Example
from training.models.network import Network, base_file

_PASSES = 3
_QUESTIONS_A_PASS = 0.5
"""The base has learned already what answers a question, so the judge's time goes to changes."""
_ASKED_A_PASS = 1_200
"""The reader sees some of the judge's questions too, so that it takes few of them for commands."""


def train(adapter: ModelAdapter) -> Network:
    tokenizer, chance = pieces_in(base_file(adapter, PIECES)), random.Random(0)
    if adapter is ModelAdapter.ENCODER:
        return encoder.train([*examples.questions()], [*examples.changes()], tokenizer, chance)
    passes = _for_reader(chance) if adapter is ModelAdapter.READER else _for_judge(chance)
    return heads.train(adapter, [each for some in passes for each in chance.sample(some, len(some))], tokenizer)


def _for_reader(chance: random.Random) -> list[list[Example]]:
    messages = [*examples.messages()]
    asked = [Example(Act.QUESTION, "", each.second, language=each.language) for each in examples.questions()]
    return [[*variations.of_messages(messages + chance.sample(asked, _ASKED_A_PASS), chance)] for _ in range(_PASSES)]


def _for_judge(chance: random.Random) -> list[list[Example]]:
    questions = [*variations.of_questions([*examples.questions()], chance)]
    endless, count = cycle(chance.sample(questions, len(questions))), int(_QUESTIONS_A_PASS * len(questions))
    return [[*variations.of_changes([*examples.changes()], chance), *islice(endless, count)] for _ in range(_PASSES)]


if __name__ == "__main__":
    for chosen in [*map(ModelAdapter, sys.argv[1:])] or ModelAdapter:
        print(f"Training the {chosen}")
        chosen.save(train(chosen).adapter())
