"""Reads the model-labelled examples, and varies them into the cases that the weights are fitted on.

In examples/, "==" begins a shelf. Each line is a memory and then, split by " | ", the messages that it bears on (the
most direct first) and, after "!", the command targets that mean it. Lines that begin with "-" hold those that no memory answers.
chatter.txt holds talk that no memory on any shelf bears on.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from memory.embedding.embedder import Embedder
from memory.search.corpus import Corpus, Document, Query, embed_statements
from memory.search.recall import Pool
from memory.text.lexicon import LexiconEntry
from memory.text.words import AnalysedText, read

EXAMPLES = Path(__file__).with_name("examples")
CHATTER = Path(__file__).with_name("chatter.txt")


class UnlistedQuery(Query):
    """A query as it would be read if the lexicon knew no senses. Real teams talk of much that it lacks."""

    @cached_property
    def reading(self) -> AnalysedText:
        language, words = read(self.text)
        return AnalysedText(language, [word._replace(entry=LexiconEntry()) for word in words])


@dataclass(frozen=True)
class Case:
    query: Query
    corpus: Corpus
    wanted: frozenset[Document]

    @property
    def pools(self) -> list[Pool]:
        return [Pool(self.corpus)]

    def among(self, documents: Sequence[Document]) -> "Case":
        return Case(self.query, Corpus(documents), self.wanted.intersection(documents))

    def without_lexicon(self) -> "Case":
        return Case(UnlistedQuery(self.query.text, self.query.vector), self.corpus, self.wanted)

    def without_vectors(self) -> "Case":
        return Case(replace(self.query, vector=None), self.corpus, self.wanted)


@dataclass(frozen=True)
class Shelf:
    place: str
    corpus: Corpus
    questions: list[Case]
    targets: list[Case]
    direct_questions: list[Case]
    double_questions: list[Case]
    """Two questions in one message."""
    chatter: list[Case]


async def load(embedder: Embedder) -> list[Shelf]:
    files = sorted(EXAMPLES.glob("*.txt"))
    blocks = [block for file in files for block in file.read_text(encoding="utf-8").split("== ")[1:]]
    chatter = [await Query.of(line, embedder) for line in CHATTER.read_text(encoding="utf-8").splitlines()]
    return [await _shelf(block, chatter, embedder) for block in blocks]


async def _shelf(block: str, chatter: list[Query], embedder: Embedder) -> Shelf:
    place, *lines = block.strip().splitlines()
    rows = [line.split(" | ") for line in lines]
    texts = [row[0] for row in rows if row[0] != "-"]
    documents = dict(zip(texts, map(Document, texts, await embed_statements(embedder, texts)), strict=True))
    corpus = Corpus(list(documents.values()))

    async def case(text: str, *labels: str) -> Case:
        wanted = (documents[memory] for memory, *asked in rows if memory != "-" and set(labels) & set(asked))
        return Case(await Query.of(text, embedder), corpus, frozenset(wanted))

    labels = dict.fromkeys(label for row in rows for label in row[1:])
    languages = {document.language for document in corpus.documents}
    direct = [row[1] for row in rows if row[0] != "-"]
    return Shelf(
        place,
        corpus,
        [await case(label, label) for label in labels if not label.startswith("!")],
        [await case(label[1:], label) for label in labels if label.startswith("!")],
        [await case(label, label) for label in direct],
        [await case(f"{one} {other}", one, other) for one, other in zip(direct[:8:2], direct[1:8:2], strict=True)],
        [Case(query, corpus, frozenset()) for query in chatter if query.reading.language in languages],
    )


def small(case: Case, chance: random.Random) -> Case:
    """The case on a shelf of a few memories, which hold the answer if there is one."""
    documents = case.corpus.documents
    others = [document for document in documents if document not in case.wanted]
    answers = [document for document in documents if document in case.wanted]
    return case.among(answers + chance.sample(others, chance.choice((0, 1, 2, 5)) + (not answers)))


def unanswered(case: Case) -> Case:
    return case.among([document for document in case.corpus.documents if document not in case.wanted])


def crowded(cases: Sequence[Case], shelf: Shelf, shelves: Sequence[Shelf]) -> Iterator[Case]:
    """The cases among hundreds of memories. Those of the other kind of place are taken to be irrelevant."""
    strangers = [document for other in shelves if other.place != shelf.place for document in other.corpus.documents]
    corpus = Corpus([*shelf.corpus.documents, *strangers])
    return (Case(case.query, corpus, case.wanted) for case in cases)
