"""Replies, as Slack messages."""

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from adapters.courier import Courier, Part
from adapters.port import Address, File
from adapters.slack import api
from adapters.slack.api import Json
from adapters.slack.events import BUTTONS_BLOCK
from adapters.slack.words import escape, plain
from adapters.text import split, utf16_length

MAX_SECTION = 3000
MAX_EDIT_BYTES = 4000
MAX_BUTTONS = 25
MAX_LABEL = 75


class SlackCourier(Courier):
    """Commands are answered through the Web API too. A `response_url` lapses, and would have to be stored."""

    platform = "slack"
    failures = api.FAILURES

    def __init__(self, client: AsyncWebClient) -> None:
        super().__init__()
        self._client = client

    def fits(self, text: str) -> bool:
        return utf16_length(escape(text)) <= MAX_SECTION

    def reason(self, error: Exception) -> str:
        return api.reason(error)

    async def post(self, to: Address, part: Part) -> str | None:
        message: Json = {"channel": to.chat.id, "thread_ts": to.chat.thread or None, "text": escape(part.text)}
        if part.quiet and to.chat.is_group and to.user:
            try:  # This method has no switch for markup, so the text goes in a block.
                await self._client.chat_postEphemeral(user=to.user, blocks=_blocks(to, part), **message)
            except SlackApiError as error:
                if api.reason(error) != "user_not_in_channel":  # They have left, and nobody else asked.
                    raise
            return None
        # An address can be clicked in text, but not in a block.
        blocks = _blocks(to, part) if part.buttons or part.links else None
        sent = await self._client.chat_postMessage(
            blocks=blocks, mrkdwn=False, unfurl_links=False, unfurl_media=False, **message
        )
        return str(sent["ts"])

    async def edit(self, to: Address, message: str, part: Part) -> None:
        # The blocks are what is shown. The text only stands in for them, and here its limit is in bytes.
        start, *_ = split(part.text, lambda text: len(escape(text).encode(errors="replace")) <= MAX_EDIT_BYTES)
        await self._client.chat_update(
            channel=to.chat.id, ts=message, text=escape(start), blocks=_blocks(to, part), parse="none"
        )

    async def delete(self, to: Address, message: str) -> None:
        await self._client.chat_delete(channel=to.chat.id, ts=message)

    async def upload(self, to: Address, file: File) -> None:
        await self._client.files_upload_v2(
            channel=to.chat.id, thread_ts=to.chat.thread or None, filename=file.name, content=file.content
        )

    async def open_dm(self, user: str) -> str:
        return str((await self._client.conversations_open(users=user))["channel"]["id"])


def _blocks(to: Address, part: Part) -> list[Json]:
    blocks: list[Json] = [_linked(part) if part.links else {"type": "section", "text": plain(escape(part.text))}]
    buttons = [
        {
            "type": "button",
            "action_id": f"button-{number}",
            "text": plain(_label(button.label)),
            "value": escape(button.data),
        }
        for number, button in enumerate(part.buttons[:MAX_BUTTONS])
    ]
    if buttons:
        blocks.append({"type": "actions", "block_id": BUTTONS_BLOCK + to.chat.thread, "elements": buttons})
    return blocks


def _linked(part: Part) -> Json:
    """Build a block of rich text, in which nothing is markup and so nothing is escaped."""
    elements = [
        {"type": "link", "url": url, "text": text} if url else {"type": "text", "text": text}
        for text, url in part.spans()
    ]
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def _label(label: str) -> str:
    label = label[:MAX_LABEL]
    while utf16_length(escape(label)) > MAX_LABEL:
        label = label[:-1]
    return escape(label)
