"""Which command a message seems to be, by its embedding, where the grammar finds none.

A suggestion never changes a memory: it only shows something, or says how to ask. `training/suggestions` fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from bot.language import packs
from bot.language.grammar.vocabulary import vocabularies_for
from bot.language.intents import Intent
from bot.language.statements import REMARK
from memory.embedding.embedder import Vectors
from memory.text.folding import fold_characters

WEIGHTS = packs.root / "suggestions.json"

_SURE = 0.7
_TOPICAL = ("memory", "keeping", "losing", "that_one")
"""A message with none of these hints is talk, however it is phrased."""
_TELLING = (
    *("you", "talk", "changing", "dropping", "for_good", "showing", "placing"),
    *("returning", "archiving", "indexing", "merging", "gone", "grounds"),
)
"""These tell one command from another, and from talk."""
_HINT = 0.5
"""Puts a hint on the scale of an embedding's stronger directions."""


@dataclass(frozen=True, slots=True)
class Classifier:
    """Multinomial logistic regression. The last row of `weights` is the bias."""

    labels: tuple[str, ...]
    weights: Vectors

    def odds(self, features: Vectors) -> Vectors:
        scores = features @ self.weights[:-1] + self.weights[-1]
        raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(raised / raised.sum(axis=-1, keepdims=True))

    def label(self, features: Vectors, sure: float) -> str | None:
        odds = self.odds(features)
        return self.labels[odds.argmax()] if odds.max() >= sure else None


def suggest_intent(message: str, vector: Vectors | None, embedder: str) -> Intent:
    classifier = _classifier(embedder)
    if classifier is None or vector is None or (hinted := hints(message)) is None:
        return Intent.CHAT
    intent = Intent(classifier.label(np.concatenate([vector, hinted]), _SURE) or Intent.CHAT)
    # Any remark about oneself looks like something to remember, so that guess is wrong more often than right.
    return Intent.CHAT if intent is Intent.REMEMBER else intent


def hints(message: str) -> Vectors | None:
    """Return the features that an embedding blurs: memory words, verbs, punctuation. None if it is only talk."""
    if len(message.encode(errors="replace")) > REMARK:
        return None
    text = fold_characters(message)
    vocabularies = vocabularies_for(text)

    def found(names: tuple[str, ...]) -> list[bool]:
        return [any(each.pattern("hints", name).search(text) for each in vocabularies) for name in names]

    if not any(topical := found(_TOPICAL)):
        return None
    return _HINT * np.array([*topical, *found(_TELLING), "?" in text, ":" in text], np.float32)


@cache
def _classifier(embedder: str) -> Classifier | None:
    """Load the classifier, or return None for an embedder that it was not fitted on."""
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    if fitted["embedder"] != embedder:
        return None
    columns = fitted["intents"]
    return Classifier(tuple(columns), np.array(list(columns.values()), np.float32).T)
