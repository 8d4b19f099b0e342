"""How each line of an excerpt meets each phrase of the question: as written, through the lexicon, or in meaning."""

import numpy as np

from memory.search.keys import Closeness
from memory.search.ranking.excerpt import Excerpt
from memory.search.ranking.line import Floats
from memory.search.ranking.network import Signals
from memory.search.ranking.scan import soft


class Match:
    """`exactly`, `softly` and `met` are by phrase and line, from 0 to 1."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt, scan = excerpt, excerpt.scan
        question, self.holds = scan.question, scan.holds[:, excerpt.rows]
        phrases = question.phrases
        made_of = np.array([[term in phrase.tokens for term in scan.terms] for phrase in phrases], np.float32)
        made_of = made_of.reshape(len(phrases), len(scan.terms))
        made_of /= np.maximum(made_of.sum(axis=1, keepdims=True), 1)
        compared = scan.compared[excerpt.rows]
        vectors = question.vectors
        cosines = (
            np.zeros((1 + len(phrases), len(compared)), np.float32) if vectors is None else excerpt.closest(vectors)
        )
        deviations = (cosines - scan.usual) / scan.spread * compared
        self.cosine, self.meaning = cosines[0], deviations[0]
        self.exactly: Floats = made_of @ self.holds
        self.softly = soft(deviations[1:])
        self.met: Floats = np.maximum(np.maximum(self.exactly, 0.9 * self.softly), self._by_lexicon())

        is_name = made_of @ scan.is_name > 0.5
        self.met[is_name] = np.maximum(self.met[is_name], scan.by_named[excerpt.rows])
        rarity = made_of @ scan.rarity_of(scan.holders) / np.log(len(scan) + 20)
        self.weight: Floats = np.array([phrase.weight for phrase in phrases], np.float32) * np.minimum(rarity + 0.1, 1)
        self.total = max(float(self.weight.sum()), 0.1)
        stating = np.array([analysis.asking < 0.5 for analysis in excerpt.analyses])
        self.anywhere: Floats = self.exactly.max(axis=1, where=stating, initial=0)
        self.is_proper = np.array(
            [not question.names.isdisjoint(p.tokens) or p.text[0].isdigit() for p in phrases], bool
        )
        self.is_own = np.arange(len(phrases)) < len(question.own_phrases)

    def summary(self, name: str, met: Floats) -> Signals:
        """`met` is by phrase and shortlisted line."""
        lacking = self.weight[:, None] * (1 - met)
        return {
            f"{name}_cover": self.weight @ met / self.total,
            f"{name}_amount": np.log1p(self.weight @ met),
            f"{name}_worst_gap": lacking.max(axis=0, initial=0),
            f"{name}_gaps": np.log1p(np.square(lacking).sum(axis=0)),
            f"{name}_gap_said_elsewhere": (lacking * self.anywhere[:, None]).max(axis=0, initial=0),
            f"{name}_name_gap": lacking[self.is_proper].max(axis=0, initial=0),
        }

    def _by_lexicon(self) -> Floats:
        """Synonyms and translations. Also notes the lines that name a rival: staging, where production was asked for."""
        question, lines = self.excerpt.scan.question, self.excerpt.lines
        lookup, words = question.query.lookup, question.query.lookup.words
        keys = [analysis.keys for analysis in self.excerpt.analyses]
        filed = np.frombuffer(b"".join(keys), np.int64)
        owners = np.arange(len(lines)).repeat([len(each) // filed.itemsize for each in keys])
        held = np.zeros((len(lookup.keys), len(lines)), np.float32)
        wanted, found = np.nonzero(lookup.keys[:, None] == filed)
        held[wanted, owners[found]] = 1
        links = np.minimum(lookup.shares @ held, 1)
        same = links[: Closeness.INSTANCE + 1].max(axis=0, initial=0)
        self.rival: Floats = (links[Closeness.RIVAL] * (1 - same)).max(axis=0, initial=0)
        total = max(float(lookup.weights.sum()), 0.1)
        self.listed: Floats = lookup.weights @ same / total
        self.related: Floats = lookup.weights @ (links[Closeness.TOPIC :].max(axis=0, initial=0) * (1 - same)) / total
        inside = np.array(
            [
                [bool(word.entry.senses) and not word.forms.keys().isdisjoint(p.tokens) for word in words]
                for p in question.phrases
            ],
            bool,
        )
        inside = inside.reshape(len(question.phrases), len(words))
        return np.asarray((inside[:, :, None] * same).max(axis=1, initial=0), np.float32)
