"""A long message is read in a thread. Others are served meanwhile, and its own chat keeps its order."""

import asyncio
import threading

import pytest
from sqlalchemy import select

from bot.pipeline import intake
from memory.secrets import MASK, mask
from memory.store.schema import messages

pytestmark = pytest.mark.any_store

LOG = "GET /health 200\n" * 200 + "the password is Tr0ub4dor&3"


async def test_a_long_message_holds_up_only_its_own_chat(chat, monkeypatch):
    go_on = threading.Event()

    def mask_slowly(text):
        assert text != LOG or go_on.wait(10)
        return mask(text)

    monkeypatch.setattr(intake, "mask", mask_slowly)
    await chat.talk("ana", "eng", "hello")
    coming = asyncio.gather(*(chat.platform.say("ana", text, "eng", addressed=False) for text in (LOG, "see above")))
    await chat.talk("dev", "ops", "lunch?")
    go_on.set()
    await coming
    await chat.app.worker.lanes.idle()

    stored = await chat.core.db.reader.column(select(messages.c.text).order_by(messages.c.key))
    assert stored == ["hello", "lunch?", LOG.replace("Tr0ub4dor&3", MASK), "see above"]
