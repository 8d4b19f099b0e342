"""What a reply answers, kept in the port's token so that any process can send it."""

import time
from dataclasses import dataclass
from typing import Self

import discord

ACKNOWLEDGE_SECONDS = 3
LIFETIME_SECONDS = 15 * 60 - 10


@dataclass(frozen=True, slots=True)
class ReplyToken:
    kind: str = ""
    """`message`, `command` or `press`. Empty where the bot speaks first."""
    id: int = 0
    secret: str = ""
    """An interaction's token."""

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}:{self.secret}"

    @classmethod
    def parse(cls, token: str) -> Self:
        match token.split(":", 2):
            case [kind, id, secret] if id.isdecimal():
                return cls(kind, int(id), secret)
        return cls()

    @property
    def can_follow_up(self) -> bool:
        age = time.time() - discord.utils.snowflake_time(self.id).timestamp()
        return bool(self.secret) and age < LIFETIME_SECONDS
