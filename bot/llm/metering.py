"""Counting the tokens of one run, and telling from the provider's count whether it read all that it was sent."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.llm.budget import tokens

_SMALLEST_CONTEXT = 1_000
_WORD = re.compile(r"[A-Za-zÀ-ÿ]+|\d+|[\u3040-\u9fff]{3}")
"""Any tokenizer spends a token on each of these, where the bot's estimate can be twice too high."""


class PromptSize(NamedTuple):
    sent: int
    """By the bot's estimate."""
    read: int
    """By the provider's count."""
    is_truncated: bool


@dataclass(slots=True)
class TokenMeter:
    """The tokens of one run, as far as it got. What the provider does not count is estimated."""

    input: int = 0
    cached: int = 0
    output: int = 0
    last_prompt: PromptSize | None = None
    """None if the provider counted none."""

    def add_input(self, prompt: str, tools: str, counted: int, cached: int) -> None:
        self.input += counted or tokens(prompt + tools)
        self.cached += cached
        if counted:
            is_truncated = len(_WORD.findall(prompt)) > max(counted, _SMALLEST_CONTEXT)
            self.last_prompt = PromptSize(tokens(prompt), counted, is_truncated)

    def add_output(self, written: str, counted: int, *, is_whole: bool) -> None:
        """A provider gives its final count at the end, which a stream that breaks off never reaches."""
        self.output += counted if counted and is_whole else max(counted, tokens(written))
