"""What a text seems to be, by its embedding, where the grammar and the cues find nothing.

Neither suggestion changes a memory: an intent only shows something or says how to ask, and a doubt can be overruled.
`training/suggestions` fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from bot.language import packs
from bot.language.grammar.folding import fold_characters
from bot.language.grammar.vocabulary import in_any_language
from bot.language.intents import Intent
from bot.language.statements import REMARK, Doubt
from memory.search.embedder import Vectors

WEIGHTS = packs.ROOT / "suggestions.json"
FIT = "fit"
"""The label of a statement that raises no doubt."""

_SURE_OF_INTENT = 0.7
_SURE_OF_DOUBT = 0.65
_TOPICAL = ("memory", "keeping", "losing", "that_one")
"""A message with none of these hints is talk, however it is phrased."""
_HINT = 0.25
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
    classifier = _classifiers(embedder).get("intents")
    if classifier is None or vector is None or (hinted := hints(message)) is None:
        return Intent.CHAT
    intent = Intent(classifier.label(np.concatenate([vector, hinted]), _SURE_OF_INTENT) or Intent.CHAT)
    # Any remark about oneself looks like something to remember, so that guess is wrong more often than right.
    return Intent.CHAT if intent is Intent.REMEMBER else intent


def suggest_doubt(statement: str, vector: Vectors | None, embedder: str) -> Doubt | None:
    classifier = _classifiers(embedder).get("doubts")
    if classifier is None or vector is None or not _is_short(statement):
        return None
    label = classifier.label(vector, _SURE_OF_DOUBT)
    return Doubt(label) if label and label != FIT else None


def hints(message: str) -> Vectors | None:
    """What an embedding blurs: the words for memory, and the punctuation. None if it can only be talk."""
    if not _is_short(message):
        return None
    text = fold_characters(message)
    topical = [bool(in_any_language("hints", name).search(text)) for name in _TOPICAL]
    if not any(topical):
        return None
    others = [bool(in_any_language("hints", "you").search(text)), "?" in text, ":" in text]
    return np.array([_HINT * found for found in (*topical, *others)], np.float32)


def _is_short(text: str) -> bool:
    return len(text.encode(errors="replace")) <= REMARK


@cache
def _classifiers(embedder: str) -> dict[str, Classifier]:
    """None for an embedder that they were not fitted on, since its vectors mean something else."""
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    if fitted["embedder"] != embedder:
        return {}
    return {
        name: Classifier(tuple(columns), np.array(list(columns.values()), np.float32).T)
        for name, columns in fitted["classifiers"].items()
    }
