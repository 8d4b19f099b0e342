"""Puts another model's cosines on the scale that the cut-offs were fitted to."""

from collections.abc import Sequence

from memory.embedding.embedder import Embedder, Progress, Vectors
from memory.embedding.vectors import normalized

# Unrelated to each other, so that their mean is what the model gives to any text at all.
_BACKGROUND = (
    "The river floods every spring.",
    "Who left the window open?",
    "I sold my old guitar last year.",
    "Prime numbers never run out.",
    "When does the museum close?",
    "Our flight was delayed by fog.",
    "Add the flour a little at a time.",
    "She won the election narrowly.",
    "How do I reset the router?",
    "The invoice is overdue.",
    "My knee hurts on the stairs.",
    "Penguins cannot fly.",
    "Le marché a lieu sur la place.",
    "Pourquoi le train est-il en retard ?",
    "J'ai repeint la chambre en bleu.",
    "Le juge a reporté l'audience.",
    "这座桥建于明代。",
    "明天的比赛几点开始？",
    "我把毛衣洗缩水了。",
    "新版本修复了三个问题。",
    "隣の犬がよく吠える。",
    "この漢字はどう読みますか？",
    "円安で輸入品が高くなった。",
    "火星には衛星が二つある。",
)


class CentredEmbedder:
    """Subtracts a model's mean vector, so that unrelated texts get a cosine near 0 rather than 0.8."""

    def __init__(self, inner: Embedder) -> None:
        self._inner = inner
        self._centre: Vectors | None = None

    @property
    def name(self) -> str:
        return self._inner.name

    async def prepare(self, progress: Progress | None = None) -> None:
        await self._inner.prepare(progress)
        await self._common_part()

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        vectors = await self._inner.embed(texts, urgent=urgent)
        return normalized(vectors - await self._common_part()) if texts else vectors

    async def close(self) -> None:
        await self._inner.close()

    async def _common_part(self) -> Vectors:
        if self._centre is None:
            self._centre = (await self._inner.embed(_BACKGROUND)).mean(axis=0)
        return self._centre
