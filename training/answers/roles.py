"""Fits the model of what a line does in a conversation."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memory.embedding.vectors import normalized
from memory.search.ranking.analysis import BUCKETS
from memory.search.ranking.line import Line
from memory.search.ranking.roles import RoleModel
from training.answers.story import Said, Story
from training.answers.vectors import EMBEDDER, stored, vector_of


def labelled(story: Story) -> Iterator[tuple[Said, tuple[bool, bool, bool, bool]]]:
    """Each line with its roles, in the order of `ROLES`."""
    informs = {said for asked in story.asked for said in asked.right}
    informs.update(said for asked in story.asked for said in asked.wrong if not said.text.endswith(("?", "？")))
    informs.update(old for said in story.said for old in said.replaces)
    awaits = {earlier for said in story.said for earlier in said.answers}
    for said in story.said:
        changes = bool(said.replaces)
        yield said, (said in informs or said.saved or changes, changes, bool(said.answers), said in awaits)


class RoleExamples:
    def __init__(self, stories: Sequence[Story]) -> None:
        rows = [(number, said, roles) for number, story in enumerate(stories) for said, roles in labelled(story)]
        lines = [Line(0, said.text, 0) for _, said, _ in rows]
        self.story = np.array([number for number, _, _ in rows])
        self._roles = np.array([roles for _, _, roles in rows])
        buckets = [line.analysis.grams for line in lines]
        sizes = np.array([len(each) for each in buckets])
        cells = (1 / np.sqrt(sizes)).repeat(sizes), np.concatenate(buckets), np.append(0, np.cumsum(sizes))
        traits = np.array([line.analysis.traits for line in lines])
        self._plain = sparse.hstack([sparse.csr_matrix(cells, shape=(len(lines), BUCKETS)), traits]).tocsr()
        width = len(next(iter(vector_of.values())))
        vectors = normalized(np.array([np.frombuffer(stored(line.text), np.int8, width) for line in lines]))
        self._embedded = sparse.hstack([self._plain, vectors]).tocsr()

    def fit(self, stories: Sequence[int]) -> RoleModel:
        chosen, end = np.isin(self.story, stories), self._plain.shape[1]
        models = [
            LogisticRegression(C=2, solver="liblinear", tol=1e-3).fit(inputs[chosen], role)
            for inputs in (self._plain, self._embedded)
            for role in self._roles[chosen].T
        ]
        by_gram = [model.coef_[0, :BUCKETS] for model in models]
        by_trait = [[*model.coef_[0, BUCKETS:end], model.intercept_[0]] for model in models]
        by_vector = [model.coef_[0, end:] for model in models[len(models) // 2 :]]
        # The largest part of the weights file, so it is kept at half precision.
        parts = np.array(by_gram, np.float16), np.array(by_trait, np.float32), np.array(by_vector, np.float32)
        return RoleModel(EMBEDDER, *(np.ascontiguousarray(part.T) for part in parts))
