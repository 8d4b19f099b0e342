"""Messages that one member of a group sees alone. The Bot API has them from 10.2, and the SDK does not know them."""

from typing import Any

from telegram import Bot, MaybeInaccessibleMessage, Message
from telegram.error import BadRequest, EndPointNotFound

ASIDE = "aside"
"""The token of a message that only the bot was shown, or of a press on one of these. Its answer is for the sender alone."""


def is_one(message: MaybeInaccessibleMessage) -> bool:
    return message.message_id == 0


def id_of(message: Message) -> int | None:
    """Such a message is numbered apart."""
    return message.api_kwargs.get("ephemeral_message_id")


def parameters(user: str) -> dict[str, Any]:
    """Name the receiver both as 10.2 does and as later versions do."""
    receiver = {"receiver_user_id": int(user)}
    return receiver | {"ephemeral_message_parameters": receiver}


async def are_known(bot: Bot) -> bool:
    """Ask the server, with a call that names no message. An older one would pass over the receiver and show everyone."""
    try:
        await bot.do_api_request("deleteEphemeralMessage")
    except EndPointNotFound:
        return False
    except BadRequest:
        pass
    return True
