"""Where a group's gap begins."""

from datetime import timedelta

from tests.support.chat import START, open_chat


async def test_a_gap_begins_just_before_the_last_talk_and_keeps_its_start_until_it_is_closed(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        listening, clock = chat.core.listening, chat.clock
        busy, quiet = [(await chat.core.directory.group("test", id)).key for id in ("busy", "quiet")]
        for group in (busy, quiet):
            await listening.begin(group, START)
        clock.advance(days=2)
        await chat.talk("ana", "busy", "good morning")
        gaps = {busy: clock.now - timedelta(minutes=10), quiet: START}
        clock.advance(days=1)
        await chat.mention("ana", "busy", "/memory help")  # Slack goes on sending commands when it has stopped events.
        assert await listening.open_gaps(gaps, clock.now) == gaps

        await chat.talk("ana", "busy", "welcome back")
        await listening.close_gap(quiet, clock.now)

        assert await listening.open_gaps(gaps, clock.now) == gaps | {quiet: clock.now}
