"""The examples of `training/recall` as stories in which everything was saved and nothing was said."""

from collections import defaultdict
from functools import cache

from training.answers.story import Asked, Said, Story
from training.recall.shelves import EXAMPLES


@cache
def stories() -> list[Story]:
    texts = ((path.stem, path.read_text(encoding="utf-8")) for path in sorted(EXAMPLES.glob("*.txt")))
    return [
        _story(f"{name}-{number}", shelf) for name, text in texts for number, shelf in enumerate(text.split("== ")[1:])
    ]


def _story(name: str, shelf: str) -> Story:
    story = Story(name, {"someone": "Someone"})
    answers: dict[str, list[Said]] = defaultdict(list)
    for day, line in enumerate(filter(None, shelf.splitlines()[1:])):
        memory, *messages = line.split(" | ")
        said = [] if memory == "-" else [Said("someone", memory, day * 86_400, saved=True)]
        story.events += said
        for message in messages:
            if not message.startswith("!"):
                answers[message] += said
    story.events += [Asked("someone", text, 0, right, []) for text, right in answers.items()]
    return story
