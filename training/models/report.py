"""Prints how the shipped models do on the examples of the author that they were not trained on."""

import asyncio
from collections.abc import Sequence
from statistics import fmean

from memory.embedding import EmbedderSettings, make_embedder
from memory.understanding import Understanding
from memory.understanding.judgement import Judgement
from memory.understanding.labels import COMMANDS, LASTING, Act, Bearing, Fit
from training.models import examples
from training.models.examples import Example

_ALTERING = (Bearing.NEW, Bearing.ADD, Bearing.ENDS, Bearing.DROP)


async def main() -> None:
    understanding = Understanding()
    await understanding.prepare(print)
    messages, changes = [*examples.messages(test=True)], [*examples.changes(test=True)]
    questions = [*examples.questions(test=True)]
    read = await understanding.read([(each.first, each.second) for each in messages])
    judged = await understanding.changes([(each.first, each.second) for each in changes])
    chances = await understanding.answers([(each.first, each.second) for each in questions])
    await understanding.close()

    _report("messages", messages, read, {"a command": COMMANDS, "lasting": LASTING})
    _report("changes", changes, judged, {"alters the memory": _ALTERING})
    right = [(chance > 0.5) is (each.label is Fit.ANSWERS) for each, chance in zip(questions, chances, strict=True)]
    _print("questions: an answer or a look-alike", right)
    _print("questions: the encoder puts the answer first", await _found(questions))


def _report(
    name: str, tests: Sequence[Example], judged: Sequence[Judgement], sets: dict[str, Sequence[Act | Bearing]]
) -> None:
    both = list(zip(tests, judged, strict=True))
    _print(f"{name}: the label", [test.label is found.label for test, found in both])
    for title, labels in sets.items():
        _print(
            f"{name}: {title}, or not",
            [(test.label in labels) is (found.chance(*labels) > 0.5) for test, found in both],
        )
    _print(f"{name}: the spans", [_has_spans(test, found) for test, found in both if any(test.spans)])


def _has_spans(test: Example, found: Judgement) -> bool:
    wanted = [
        text[slice(*span)] if span else "" for text, span in zip((test.first, test.second), test.spans, strict=True)
    ]
    return wanted == [found.part.text, found.words.text]


async def _found(questions: Sequence[Example]) -> list[bool]:
    """Among all the texts of the question's language."""
    embedder, marks = make_embedder(EmbedderSettings()), []
    await embedder.prepare(print)
    for language in dict.fromkeys(each.language for each in questions):
        asked = [each for each in questions if each.language == language and each.label is Fit.ANSWERS]
        texts = list(dict.fromkeys(each.first for each in asked))
        nearest = (await embedder.embed([each.second for each in asked]) @ (await embedder.embed(texts)).T).argmax(1)
        marks += [texts[row] == each.first for each, row in zip(asked, nearest, strict=True)]
    await embedder.close()
    return marks


def _print(title: str, marks: Sequence[bool]) -> None:
    print(f"{title:48} {100 * fmean(marks):.1f} of {len(marks)}")


if __name__ == "__main__":
    asyncio.run(main())
