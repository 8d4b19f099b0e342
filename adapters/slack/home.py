"""The app's Home tab, which lists a person's own memories."""

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from adapters.port import Address, Chat, HomePage, Host, Pressed
from adapters.slack.api import FAILURES, Identity, Json, reason
from adapters.slack.directory import SlackDirectory
from adapters.slack.words import escape, plain, unescape

_TOKEN = "home:"
"""Followed by the page that a button was pressed on."""
_TURN = "turn-"

log = structlog.get_logger()


class SlackHome:
    """Slack keeps the last view that it was sent, so a new one is sent at each visit and after each press."""

    def __init__(self, client: AsyncWebClient, me: Identity, directory: SlackDirectory, host: Host) -> None:
        self._client = client
        self._me = me
        self._directory = directory
        self._host = host

    async def opened(self, event: Json) -> None:
        if event.get("tab") == "home":
            await self._show(event["channel"], event["user"], 1)

    async def pressed(self, body: Json) -> None:
        action, user = body["actions"][0], body["user"]["id"]
        dm, _, page = body["view"]["private_metadata"].partition(" ")
        if action["action_id"].startswith(_TURN):
            await self._show(dm, user, int(action["value"]))
        else:
            person, data = await self._directory.person(user), unescape(action["value"])
            await self._host.deliver(Pressed(self._dm(dm), person, body["trigger_id"], data, _TOKEN + page))

    async def answered(self, to: Address) -> None:
        """Show what a press here has changed, now that it has had its reply."""
        if to.token.startswith(_TOKEN):
            await self._show(to.chat.id, to.user, int(to.token.removeprefix(_TOKEN)))

    async def _show(self, dm: str, user: str, number: int) -> None:
        page = await self._host.home(self._dm(dm), await self._directory.person(user), number)
        view = {"type": "home", "blocks": _blocks(page) if page else []}
        try:
            place = f"{dm} {page.number if page else 1}"  # A press here names no conversation.
            await self._client.views_publish(user_id=user, view=view | {"private_metadata": place})
        except FAILURES as error:
            log.warning("home_not_shown", platform=self._me.platform, error=reason(error))

    def _dm(self, id: str) -> Chat:
        return Chat(self._me.platform, id, is_group=False, space=self._me.team)


def _blocks(page: HomePage) -> list[Json]:
    blocks: list[Json] = [{"type": "header", "text": plain(escape(page.title))}, _note(page.note)]
    for entry in page.entries:
        button = _button("press", entry.button.label, entry.button.data)
        blocks += [{"type": "section", "text": plain(escape(entry.text)), "accessory": button}, _note(entry.details)]
    if turns := [_button(f"{_TURN}{to}", label, str(to)) for to, label in page.turns.items()]:
        blocks.append({"type": "actions", "elements": turns})
    return blocks


def _note(text: str) -> Json:
    return {"type": "context", "elements": [plain(escape(text))]}


def _button(action: str, label: str, value: str) -> Json:
    return {"type": "button", "action_id": action, "text": plain(escape(label)), "value": escape(value)}
