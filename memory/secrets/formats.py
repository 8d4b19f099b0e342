"""Secrets that are known by their shape, in any language."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from stdnum import luhn

from memory.secrets.values import HIDDEN, Extent, is_reference
from memory.secrets.vocabulary import OTHER_NUMBER

# Every shape below has one of these in it, and most messages have none.
_HINT = re.compile(r"[=/_]| -|[0-9][0-9 .-]{12}|[!-~]{16}|[Bb]earer |Basic ")

_ARGUMENT = r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'|(?P<bare>[!#-&(-_a-~]+))"""
_NAME = r"(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd?|secret|token|(?:api|access|secret|private|auth|master|account|encryption|signing|license|app)[_-]?key)"
_SHAPES = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        # A key block that was cut short is masked to the end of the text.
        r"(?s)(?P<value>-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z0-9 ]{1,40}-----|\Z))",
        r"(?s)(?P<value>PuTTY-User-Key-File-\d.*?(?:Private-MAC: \w+|\Z))",
        r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{1,200})@[\w\[]",
        r"(?i)\bbearer +(?=[\w.~+/-]{0,40}[\d_.-]\w|\w{20})(?P<value>[\w.~+/-]{7,}[\w=]=?)",
        r"(?i)authorization[\"']?: *[\"']?(?:basic|token|bot) +(?P<value>[\w.+/=-]{8,})",
        rf"(?i){_NAME}=(?!=)(?=\S{{3}})(?:(?P<query>[\w.%~+-]+)(?=&\w+=)|{_ARGUMENT})",
        rf"(?:PASSWORD|_PASS|SECRET|TOKEN|_KEY)(?:_[A-Z]{{2,10}})? ?= ?(?=\S{{6}}){_ARGUMENT}",
        rf"(?i)--[a-z-]{{0,20}}(?:password|token|secret|(?:api|auth|certificate)-?key) +(?=\S{{0,40}}[\d\"'._]\S|\S{{12}})(?!-){_ARGUMENT}",
        rf"\b(?:mysql(?:dump)? [^\n]{{0,80}}?-p|(?:sshpass|docker login [^\n]{{0,60}}?) ?-p ?|redis-cli [^\n]{{0,60}}?-a ){_ARGUMENT}",
        r"\bcurl [^\n]{0,200}?(?:-u|--user) +[\"']?[\w.@-]{1,60}:(?P<value>[!#-&(-_a-~]+)",
        r"(?:discord\.gg/|discord\.com/invite/|t\.me/(?:\+|joinchat/)|chat\.whatsapp\.com/|/shared_invite/)(?P<value>[\w~-]{5,})",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]{16,})",
        r"[?&](?:pwd|sig|key|X-Amz-Signature)=(?P<value>[\w.%+-]{16,})",
        r"\bjoin (?:[\w.-]{1,60}:\d{1,5}/)?(?P<value>[0-9a-f]{16}[\w/]*)",
        # Vendors' prefixes that detect-secrets lacks.
        r"(?<![\w-])(?P<value>(?:sk-(?=[\w-]{0,40}\d)|[sr]k_(?:test|live)_|github_pat_|gh[pousr]_|whsec_|xapp-\d|tskey-|SWMTKN-|AIza|ya29\.|hvs\.|dop_v1_|shpat_|AGE-SECRET-KEY-)[\w-]{16,})",
        r"\b(?P<value>(?:hf|gsk|npm)_[A-Za-z0-9]{30,}|LTAI[A-Za-z0-9]{12,20}|omoide-[0-9a-f]{48})\b",
    )
)

_TOKEN_PLUGINS = {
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
    "twilio": "TwilioKeyDetector",
}
_LONG_WORD = re.compile(r"[\w.:+-]{19,}[\w-]=*", re.ASCII)
_TOKEN_HEAD = 400
"""How much of a word the plugins see. Some of their patterns take quadratic time."""

_NUMBER = re.compile(
    r"(?<![\w.+/#=-])(?:\d{13,19}|\d{4}([ .-])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{4}(?:\1\d{3}\b(?!/))?))(?![\w-]|\.\d)",
    re.ASCII,
)
_ISSUED = re.compile(r"4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|35\d{14}|6[0245]\d{14,17}")


def find(text: str) -> Iterator[Extent]:
    if _HINT.search(text):
        yield from _shapes(text)
        yield from _vendor_tokens(text)
        yield from _cards(text)


def _shapes(text: str) -> Iterator[Extent]:
    for shape in _SHAPES:
        for match in shape.finditer(text):
            group = match.lastgroup or 0
            value = match[group].rstrip(".,;)") if group == "bare" else match[group]
            if value.strip(HIDDEN) and not is_reference(value[:_TOKEN_HEAD]):
                yield match.start(group), match.start(group) + len(value)


def _vendor_tokens(text: str) -> Iterator[Extent]:
    for word in _LONG_WORD.finditer(text):
        for pattern in _token_patterns():
            if match := pattern.search(word[0][:_TOKEN_HEAD].removeprefix("bot")):
                yield word.start() + word[0].index(match[0]), word.end()


@cache
def _token_patterns() -> list[re.Pattern[str]]:
    """Load detect-secrets' patterns. Done on first need, as it imports an HTTP client."""
    plugins = (getattr(import_module(f"detect_secrets.plugins.{file}"), name) for file, name in _TOKEN_PLUGINS.items())
    return [pattern for plugin in plugins for pattern in plugin.denylist]


def _cards(text: str) -> Iterator[Extent]:
    """Find card numbers by issuer prefix, length and Luhn's check, which alone passes one number in ten."""
    for match in _NUMBER.finditer(text):
        if OTHER_NUMBER.search(text, max(0, match.start() - 30), match.start()):
            continue
        digits = re.sub(r"\D", "", match[0])
        # Three digits after four groups of four may be the security code rather than the end of the number.
        readings = (digits, digits[:16]) if match[1] else (digits,)
        if any(_ISSUED.fullmatch(number) and luhn.is_valid(number) for number in readings):
            yield match.span()
