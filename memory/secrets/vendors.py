"""Vendors' tokens: the formats that detect-secrets knows, and the shape that newer ones share."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from memory.secrets.values import Extent, is_public, is_random, is_reference
from memory.secrets.vocabulary import is_called_an_id
from memory.text.patterns import lazy_re

_PLUGINS = {
    "aws": "AWSKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "jwt": "JwtTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
}
_LONG_WORD = lazy_re(r"[\w.:+~-]{19,}[\w-]=*", re.ASCII)
_HEAD = 400
"""How much of a word is looked at. Some of the plugins' patterns take quadratic time."""

# A short prefix in up to four parts and a separator, or a few letters glued on; then the tail, which ends no file's name.
_PREFIXED = lazy_re(
    r"(?<![\w.-])(?P<prefix>[A-Za-z][A-Za-z\d]{0,9}(?:[_.-][A-Za-z\d]{1,14}){0,3}?[_.-]|[A-Z]{4}|[A-Za-z]{1,4}[G-Zg-z](?=[\da-f]{32}))"
    r"(?P<tail>[A-Za-z\d]{16}[\w-]*+|[\da-f]{8}(?:-[\da-f]{4,12}+){4})(?!\.[a-z][a-z\d]{1,4}\b|[:@]\w)",
    re.ASCII,
)
_SAYS_KEY = lazy_re(r"(?i)(?<![a-z])(?:[a-z]?[rs]k|[a-z]{0,3}pat|[a-z]*(?:key|sec|secret|tok|token)|live|omoide)[_.-]")
_ID = lazy_re(r"[\da-f-]{1,31}|[\da-f]{8}-.*|01[\dA-Z]{24}")
"""A short hash, a UUID or a ULID."""
_COMMIT = lazy_re(r"[a-z-]+[.-][\da-f]{40}")


def find(text: str) -> Iterator[Extent]:
    for word in _LONG_WORD.finditer(text):
        head = word[0][:_HEAD]
        starts = [found.start() for pattern in _known_formats() if (found := pattern.search(head))]
        starts += [found.start() for found in _PREFIXED.finditer(head) if _is_token(found, text, word.start())]
        if starts and not is_reference(head):
            yield word.start() + min(starts), word.end()


def _is_token(word: re.Match[str], text: str, offset: int) -> bool:
    """Ids and the names of builds have this shape too, so more is asked where the prefix does not say "key"."""
    tail = word["tail"]
    if is_public(word[0]) or not is_random(re.sub("[_-]", "", tail)):
        return False
    if _SAYS_KEY.search(word["prefix"]):
        return True
    named = any(is_called_an_id(text, offset + word.start(part)) for part in ("prefix", "tail"))
    linked = text.endswith("/", 0, offset)
    shortest = 24 if tail.islower() or tail.isupper() else 20
    return len(tail) >= shortest and not (named or linked or _ID.fullmatch(tail) or _COMMIT.fullmatch(word[0]))


@cache
def _known_formats() -> list[re.Pattern[str]]:
    """Load the plugins' patterns. Done on first need, as detect-secrets imports an HTTP client."""
    plugins = (getattr(import_module(f"detect_secrets.plugins.{file}"), name) for file, name in _PLUGINS.items())
    return [pattern for plugin in plugins for pattern in plugin.denylist]
