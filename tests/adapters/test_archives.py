"""The contract for listing what a platform has kept, through each real SDK."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock

import pytest

from adapters.archive import NotNow, Throttled, Unlistable
from adapters.discord import archive as discord_archive
from adapters.discord.gateway import Gateway
from adapters.slack import archive as slack_archive
from adapters.slack import listener
from tests.simulators.base import BOT, until
from tests.simulators.discord_objects import GUILD, MANAGE_THREADS, READ_HISTORY


@pytest.fixture(params=["slack", "discord"])
def platform(request):
    return request.param


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(slack_archive, "PAGE", 3)
    monkeypatch.setattr(discord_archive, "PAGE", 3)


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@dataclass
class Listing:
    archive: object
    pages: list = field(default_factory=list)

    @property
    def said(self):
        return {said.text: said for page in self.pages for said in page.said}

    @property
    def threads(self):
        return {thread: last for page in self.pages for thread, last in page.threads.items()}

    def shows_deleted(self, id):
        sent = self.archive.sent_at(id)
        return any(p.complete and p.complete[0] < sent < p.complete[1] and id not in p.ids for p in self.pages)


async def listed(rig, days=30, thread="", group=None):
    listing, cursor = Listing(archive := rig.adapter.archive), ""
    chat = replace(await archive.group(group or rig.team), thread=thread)
    while cursor is not None:
        listing.pages.append(page := await archive.page(chat, ago(days), cursor))
        cursor = page.next
    return listing


async def history(rig, days, **how):
    return [await rig.sim.said_earlier(day, rig.ana, f"{day} days ago", rig.team, **how) for day in days]


async def test_a_listed_message_is_what_its_event_would_have_been(rig):
    heard = await rig.hear(f"ask <@{rig.bob}>", rig.team, mention=False, quote="who has the key?")
    called = await rig.hear("forget the key", rig.team)

    said = (await listed(rig)).said

    assert [replace(said[each.text], chat=each.chat) for each in (heard, called)] == [heard, called]
    assert replace(said[heard.text].chat, closed=None) == replace(heard.chat, closed=None)
    assert rig.adapter.archive.sent_at(heard.id) == heard.at


async def test_it_lists_back_to_a_time_over_several_pages(rig):
    await history(rig, [40, 35, 29, 20, 10, 5, 4, 3, 2, 1])

    assert set((await listed(rig)).said) == {f"{day} days ago" for day in (29, 20, 10, 5, 4, 3, 2, 1)}


@pytest.mark.parametrize("in_thread", [False, True])
async def test_exactly_the_deleted_messages_show_as_deleted(rig, in_thread):
    [first] = await history(rig, [20])
    thread = await rig.sim.start_thread(first) if in_thread else ""
    ids = await history(rig, range(12, 0, -1), thread=thread)
    for id in (gone := [ids[0], ids[3], ids[4], ids[8], ids[-1]]):
        await rig.sim.delete(id)

    listing = await listed(rig, thread=thread)

    assert [id for id in ids if listing.shows_deleted(id)] == gone


async def test_an_edit_shows_with_its_time(rig):
    edited, _ = await history(rig, [3, 2])
    await rig.sim.edit(edited, "changed")

    listing = await listed(rig)

    [(id, at)] = [item for page in listing.pages for item in page.edited.items()]
    assert (id, listing.said["changed"].id, at > ago(1)) == (edited, edited, True)


async def test_a_new_reply_in_an_old_thread_is_found(rig):
    old, *_ = await history(rig, [60, 50, 45, 40, 35, 2])
    thread = await rig.sim.start_thread(old)
    await history(rig, [55, 1], thread=thread)

    assert (await listed(rig)).threads[thread] > ago(2)
    [reply] = (await listed(rig, thread=thread)).said.values()
    assert (reply.text, reply.chat.thread, reply.reply_to) == ("1 days ago", thread, thread)


async def test_a_failure_is_no_empty_listing(rig):
    await history(rig, range(5, 0, -1))
    rig.sim.listings_left = 1

    with pytest.raises(NotNow):
        await listed(rig)


async def test_a_group_that_the_bot_has_left_cannot_be_listed(rig):
    await rig.sim.leave(BOT, rig.team)

    with pytest.raises(Unlistable):
        await listed(rig)


async def test_a_start_is_reported_as_a_gap_and_a_short_drop_is_not(rig):
    await rig.hear()
    await rig.sim.drop()
    await rig.hear()

    assert len(rig.host.gaps) == 1


@pytest.mark.parametrize("platform", ["slack"])
class TestSlack:
    async def test_a_long_drop_is_a_gap(self, rig, monkeypatch):
        monkeypatch.setattr(listener, "REDELIVERY_SECONDS", 0)
        await rig.sim.drop()
        await until(lambda: len(rig.host.gaps) == 2)

    async def test_what_retention_took_does_not_show_as_deleted(self, rig):
        ids = await history(rig, [20, 19, 18, 3, 2])
        replies = await history(rig, [15, 1], thread=ids[1])
        hidden = await history(rig, [14], thread=ids[2])
        rig.sim.hidden_before = ago(10).timestamp()

        for thread, held in [("", ids), (ids[1], replies), (ids[2], hidden)]:
            listing = await listed(rig, thread=thread)
            assert [id for id in held if listing.shows_deleted(id)] == []

    async def test_a_thread_that_was_deleted_whole_shows_so(self, rig):
        _, first = await history(rig, [5, 4])
        [reply] = await history(rig, [3], thread=first)
        await rig.sim.delete(first)
        assert (await listed(rig)).shows_deleted(first)  # It is a tombstone now.
        assert not (await listed(rig, thread=first)).shows_deleted(reply)

        await rig.sim.delete(reply)

        assert (await listed(rig, thread=first)).shows_deleted(reply)

    async def test_retry_after_holds_for_every_channel_without_a_call(self, rig):
        other = await rig.sim.add_group("other", [rig.ana])
        rig.sim.listings_left, rig.sim.listing_error, rig.sim.retry_after = 0, "ratelimited", 60

        for group in (rig.team, other):
            with pytest.raises(Throttled) as throttled:
                await listed(rig, group=group)
            assert 55 < throttled.value.seconds <= 60
        assert rig.sim.calls.count("conversations.history") == 1

    async def test_part_of_the_rate_limit_is_left_for_those_who_wait(self, rig, monkeypatch):
        monkeypatch.setattr(slack_archive, "CALLS_A_MINUTE", 2)
        await history(rig, range(9, 0, -1))

        with pytest.raises(Throttled):
            await listed(rig)
        assert rig.sim.calls.count("conversations.history") == 2
        archive = rig.adapter.archive
        assert (await archive.page(await archive.group(rig.team), ago(30), urgent=True)).said

    async def test_a_thread_starts_over_when_its_cursor_has_lapsed(self, rig):
        [first] = await history(rig, [9])
        await history(rig, range(5, 0, -1), thread=first)
        archive = rig.adapter.archive
        chat = replace(await archive.group(rig.team), thread=first)
        page = await archive.page(chat, ago(30))
        rig.sim.cursors.clear()

        lapsed = await archive.page(chat, ago(30), page.next)

        assert (lapsed.complete, await archive.page(chat, ago(30), lapsed.next)) == (None, page)


@pytest.mark.parametrize("platform", ["discord"])
class TestDiscord:
    async def test_a_session_that_cannot_be_resumed_is_a_gap_in_its_shards_servers(self, idle, monkeypatch):
        monkeypatch.setattr(Gateway, "before_identify_hook", AsyncMock())  # The SDK would wait five seconds.
        await idle.start(shard_count=2, shard_ids=[1])
        await idle.sim.drop(code=4009)
        idle.sim.sessions.clear()

        await until(lambda: len(idle.host.gaps) == 2, 20)

        assert [idle.host.gaps[1](space) for space in (GUILD, str(4 << 22))] == [True, False]

    async def test_an_empty_answer_for_want_of_permission_is_no_listing(self, rig):
        await history(rig, [1])
        await rig.hear("the cache is warm", rig.team)
        rig.sim.denied[rig.team, BOT] = READ_HISTORY  # No event has told of it yet.

        with pytest.raises(Unlistable):
            await listed(rig)

    async def test_an_archived_thread_is_found_and_a_deleted_one_shows_so(self, rig):
        thread = await rig.sim.add_thread(rig.team, archived=True)
        [reply] = await history(rig, [1], thread=thread)
        assert list((await listed(rig)).threads) == [thread]

        await rig.sim.delete_thread(thread)

        assert (await listed(rig, thread=thread)).shows_deleted(reply)

    async def test_a_private_thread_is_listed_only_as_a_group_that_the_bot_is_in(self, rig):
        rig.sim.granted |= MANAGE_THREADS
        ours, theirs = [await rig.sim.add_thread(rig.team, private_to=[rig.ana], bot=bot) for bot in (True, False)]
        await rig.sim.said_earlier(1, rig.ana, "between us", ours)

        assert ((await listed(rig)).threads, list((await listed(rig, group=ours)).said)) == ({}, ["between us"])
        with pytest.raises(Unlistable):
            await listed(rig, group=theirs)
