"""Fits bot/language/suggestions.json, and prints cross-validated figures: python -m training.suggestions.fit

The examples are model-labelled: those beside this file, and the cases that test the grammar.
"""

import asyncio
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bot.language.suggesting import WEIGHTS, Classifier, hints
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder, Vectors

HERE = Path(__file__).parent
CASES = HERE.parents[1] / "tests" / "language"
FOLDS = 4
DECAY = 1e-4
STEPS = 500

Example = tuple[str, str]


def messages() -> Iterator[Example]:
    for file in [HERE / "messages.txt", *sorted(CASES.glob("commands/*.txt"))]:
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                intent, text = (part.strip() for part in line.split("|")[:2])
                yield re.sub(r"\[\[|\]\]|\(\(|\)\)", "", text).replace("\\n", "\n"), intent


def fit(features: Vectors, labels: list[str]) -> Classifier:
    """By gradient descent with momentum."""
    names = tuple(sorted(set(labels)))
    wanted = np.eye(len(names), dtype=np.float32)[[names.index(label) for label in labels]]
    biased = np.column_stack([features, np.ones(len(features), np.float32)])
    weights = np.zeros((biased.shape[1], len(names)), np.float32)
    momentum = np.zeros_like(weights)
    for _ in range(STEPS):
        error = Classifier(names, weights).odds(features) - wanted
        momentum = 0.95 * momentum + biased.T @ error / len(features) + DECAY * weights
        weights -= 2 * momentum
    return Classifier(names, weights)


def accuracy(features: Vectors, labels: list[str]) -> float:
    right = 0
    for fold in range(FOLDS):
        rest = [row for row in range(len(labels)) if row % FOLDS != fold]
        classifier = fit(features[rest], [labels[row] for row in rest])
        right += sum(classifier.label(features[row], 0) == labels[row] for row in range(fold, len(labels), FOLDS))
    return right / len(labels)


async def train(embedder: Embedder) -> None:
    hinted = [(text, intent, found) for text, intent in messages() if (found := hints(text)) is not None]
    texts, intents, found = zip(*hinted, strict=True)
    features = np.column_stack([await embedder.embed(texts), np.array(found)])
    print(f"{len(intents)} examples, {accuracy(features, list(intents)):.1%} right when held out")
    classifier = fit(features, list(intents))
    columns = dict(zip(classifier.labels, classifier.weights.T.astype(float).round(2).tolist(), strict=True))
    WEIGHTS.write_text(json.dumps({"embedder": embedder.name, "intents": columns}) + "\n", encoding="utf-8")


async def main() -> None:
    embedder = make_embedder(EmbedderSettings())
    try:
        await embedder.prepare()
        await train(embedder)
    finally:
        await embedder.close()


if __name__ == "__main__":
    asyncio.run(main())
