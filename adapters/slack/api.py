"""Reaching Slack's Web API, and signing in to it."""

from dataclasses import dataclass
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry import HttpResponse
from slack_sdk.http_retry.async_handler import AsyncRetryHandler
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler, async_default_handlers
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.logs import silence
from adapters.port import Misconfigured
from adapters.settings import Secret, SlackSettings

Json = dict[str, Any]

FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError)
RATE_LIMIT_WAITS = 8
SERVER_ERROR_RETRIES = 3

_BAD_TOKEN = {
    "account_inactive",
    "invalid_auth",
    "missing_scope",
    "not_allowed_token_type",
    "not_authed",
    "token_expired",
    "token_revoked",
}


@dataclass(frozen=True, slots=True)
class Identity:
    team: str
    team_name: str
    user: str
    bot: str
    scopes: frozenset[str]
    url: str
    """The workspace's address, which ends with a slash."""

    @property
    def platform(self) -> str:
        return f"slack:{self.team}"


def reason(error: Exception) -> str:
    """Return Slack's error code. The exception's own message quotes the whole response."""
    response = error.response if isinstance(error, SlackApiError) else None
    if isinstance(response, AsyncSlackResponse) and isinstance(response.data, dict) and response.get("error"):
        return str(response["error"])
    return type(error).__name__


class _RetryServerErrors(AsyncRetryHandler):
    """The SDK's own handler leaves out 502 and 504, which are what a gateway in front of Slack answers."""

    async def _can_retry_async(self, *, response: HttpResponse | None = None, **_: Any) -> bool:
        return response is not None and response.status_code >= 500


class Api:
    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings
        token = _reveal(settings.bot_token)
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(sock_connect=10, sock_read=30))
        shared: Json = {"base_url": settings.api_url, "session": self._session, "logger": silence("slack_sdk")}
        self.prompt = AsyncWebClient(token, **shared)
        """For calls where no answer is better than a late one."""
        # A list of handlers replaces the SDK's own, which tries again when a pooled connection turns out closed.
        handlers = [
            *async_default_handlers(),
            AsyncRateLimitErrorRetryHandler(RATE_LIMIT_WAITS),
            _RetryServerErrors(SERVER_ERROR_RETRIES),
        ]
        self.patient = AsyncWebClient(token, retry_handlers=handlers, **shared)
        """For replies and lookups, which wait out rate limits and brief outages."""

    async def identify(self) -> Identity:
        wrong = Misconfigured(
            f"Slack rejects the bot token in {self._settings.bot_token}. "
            "Copy the Bot User OAuth Token (xoxb-) from the app's OAuth & Permissions page."
        )
        try:
            answer = await self.patient.auth_test()
        except SlackApiError as error:
            raise (wrong if reason(error) in _BAD_TOKEN else error) from None
        if not answer.get("bot_id"):  # It is a person's token.
            raise wrong
        scopes = frozenset(scope.strip() for scope in answer.headers.get("x-oauth-scopes", "").split(","))
        url = answer.get("url") or "https://slack.com/"
        return Identity(answer["team_id"], answer.get("team", ""), answer["user_id"], answer["bot_id"], scopes, url)

    async def socket_url(self) -> str:
        try:
            return str((await self.patient.apps_connections_open(app_token=_reveal(self._settings.app_token)))["url"])
        except SlackApiError as error:
            if reason(error) not in _BAD_TOKEN:
                raise
            raise Misconfigured(
                f"Slack rejects the app token in {self._settings.app_token}. "
                "Under Basic Information, generate an App-Level Token (xapp-) with the scope connections:write."
            ) from None

    async def close(self) -> None:
        await self._session.close()


def _reveal(secret: Secret) -> str:
    try:
        return secret.reveal()
    except Misconfigured as error:
        raise Misconfigured(f"Slack: {error}") from None
