"""The shortlisted lines together with those around them, as arrays. The shortlist comes first."""

from itertools import chain, compress, count

import numpy as np

from memory.embedding.vectors import normalized
from memory.search.ranking.analysis import TRAITS
from memory.search.ranking.line import Floats, Line, Rows
from memory.search.ranking.roles import ROLES, RoleModel
from memory.search.ranking.scan import Scan

BEFORE, AFTER = 6, 2


class Excerpt:
    """A missing neighbour is given as -1, so arrays of neighbours go with a mask."""

    def __init__(self, scan: Scan, size: int, roles: RoleModel) -> None:
        self.scan = scan
        self.shortlist = scan.shortlist(size)
        self.size = len(self.shortlist)
        self._places = {row: place for place, row in enumerate(self.shortlist.tolist())}
        listed = [scan.lines[row] for row in self._places]
        self.before = np.array([self._walk(line, "previous", BEFORE) for line in listed]).T
        self.after = np.array([self._walk(line, "next", AFTER) for line in listed]).T
        self.opener = np.array([self._place(line.opener) for line in listed])
        self.parent = np.array([self._place(line.parent) for line in listed])

        self.rows: Rows = np.fromiter(self._places, np.intp)
        self.lines = [scan.lines[row] for row in self._places]
        self.analyses = [line.analysis for line in self.lines]
        self.facts = scan.facts[self.rows]
        self._read_vectors()
        self.traits = dict(zip(TRAITS, np.array([each.traits for each in self.analyses]).T, strict=True))
        usable = self.vectors if scan.question.embedder == roles.embedder and self.vectors.shape[1] else None
        self.roles = dict(zip(ROLES, roles.odds(self.lines, usable).T, strict=True))
        self._read_tokens()
        listed_facts, weight, vectors = (
            self.facts[: self.size],
            self.token_weight[: self.size],
            self.vectors[: self.size],
        )
        order = np.lexsort((listed_facts["position"], listed_facts["at"])).argsort()
        self.later = order[:, None] > order
        """Whether each shortlisted line came after each other."""
        self.alike: Floats = vectors @ vectors.T + 2 * self.shared[:, : self.size] / (
            np.sqrt(np.outer(weight, weight)) + 5
        )

    def closest(self, vectors: Floats) -> Floats:
        """The cosine of each vector with each line's best piece. A paragraph's vector blurs the sentence that answers."""
        closest: Floats = np.maximum.reduceat(vectors @ self._pieces.T, self._starts, axis=1)
        return closest

    def closest_piece(self, place: int) -> int:
        """Which of a line's pieces is closest to the question, counting from 1, or 0 if it has but one."""
        own, asked = self._pieces[self._starts[place] : self._ends[place]], self.scan.question.vectors
        return 0 if asked is None or len(own) < 2 else 1 + int((own[1:] @ asked[0]).argmax())

    def _walk(self, line: Line | None, way: str, steps: int) -> list[int]:
        places: list[int] = []
        while len(places) < steps and (line := line and getattr(line, way)):
            places.append(self._place(line))
        return places + [-1] * (steps - len(places))

    def _place(self, line: Line | None) -> int:
        row = self.scan.row_of.get(line)
        return -1 if row is None else self._places.setdefault(row, len(self._places))

    def _read_vectors(self) -> None:
        asked = self.scan.question.vectors
        width = 0 if asked is None else asked.shape[1]
        packed = [line.vectors if width and line.vectors else bytes(width) for line in self.lines]
        counts = np.array([len(each) // width if width else 1 for each in packed])
        self._pieces = normalized(np.frombuffer(b"".join(packed), np.int8).reshape(counts.sum(), width))
        self._ends = np.cumsum(counts)
        self._starts = self._ends - counts
        self.vectors = self._pieces[self._starts]

    def _read_tokens(self) -> None:
        """`shared` is the rarity of the tokens that each shortlisted line has in common with each line."""
        tokens = [each.tokens for each in self.analyses]
        columns = dict(zip(dict.fromkeys(chain(*tokens)), count()))
        cells = np.fromiter(map(columns.__getitem__, chain(*tokens)), np.intp)
        holds = np.zeros((len(tokens), len(columns)), np.float32)
        holds[np.arange(len(tokens)).repeat([len(each) for each in tokens]), cells] = 1
        holders = np.bincount(cells, minlength=len(columns))
        common = (holders > 1) & holds[: self.size].any(axis=0)
        holders[common] = self.scan.uses_of(list(compress(columns, common)))
        rarity, in_common = self.scan.rarity_of(holders), holds[:, common]
        self.token_weight: Floats = holds @ rarity
        self.shared: Floats = (in_common[: self.size] * rarity[common]) @ in_common.T
