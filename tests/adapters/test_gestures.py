"""A whole bot on each real SDK: saving by gesture, and each platform's own manners."""

import time
from datetime import UTC, datetime

import pytest

from adapters.port import Reply, Said
from adapters.setup import SLACK_OPTIONAL_SCOPES
from bot.pipeline import home
from memory.model import Place
from tests.adapters.rig import address
from tests.simulators.base import until
from tests.support.chat import Clock, open_chat

pytestmark = pytest.mark.any_store

KEYS = "The spare keys hang behind reception"
SIGNED = f"{KEYS} ― Bob"


class Team:
    def __init__(self, rig, chat):
        self.rig, self.sim, self.chat = rig, rig.sim, chat
        self._responses = []
        chat.app.worker.observers.append(lambda _, response: self._responses.append(response))

    async def after(self, action):
        """Return the bot's response to what someone does."""
        self._responses.clear()
        await action
        return (await until(lambda: self._responses))[0]

    async def bob_says(self, text=KEYS, **how):
        await self.after(self.sim.say(self.rig.bob, text, self.rig.team, mention=False, **how))
        return list(self.sim.messages)[-1]

    async def ana_replies(self, message):
        """On Slack that is in the message's thread."""
        how = {"thread" if self.rig.name == "slack" else "reply_to": message}
        return await self.after(self.sim.say(self.rig.ana, "remember this", self.rig.team, **how))

    async def texts(self):
        return [memory.text for memory in await self.chat.core.dump(self.sim.platform) if memory.state == "active"]


@pytest.fixture
async def team(idle, tmp_path, embedder):
    clock = Clock()
    clock.now = datetime.fromtimestamp(time.time(), UTC)
    async with open_chat(tmp_path, embedder, clock, learning={"enabled": False}) as chat:
        chat.app.platforms.add(await idle.start(chat.app.bot))
        yield Team(idle, chat)
        await idle.stop_listening()


async def test_a_reaction_saves_a_message_once_and_the_memory_follows_it(team):
    rig, sim = team.rig, team.sim
    thread = await sim.add_thread(rig.team)
    message = await team.bob_says(thread=thread)

    for user in (rig.ana, rig.ana, rig.bob):
        await team.after(sim.react(user, message))
    [confirmation] = [sent for sent in sim.sent if "spare keys" in sent.text]
    assert (confirmation.thread, confirmation.only_for, await team.texts()) == (thread, "", [SIGNED])
    assert message.replace(".", "") in confirmation.links[0][1]
    answer = await team.after(sim.say(rig.cleo, "Where are the spare keys?", rig.team))
    assert (SIGNED in answer.text, sim.sent[-1].links[0][1]) == (True, confirmation.links[0][1])

    await team.after(sim.edit(message, "The spare keys hang in the kitchen"))
    await team.chat.settle()
    assert await team.texts() == ["The spare keys hang in the kitchen ― Bob"]
    if rig.name != "telegram":  # It reports no deletions.
        await team.after(sim.delete(message))
        assert await team.texts() == []


async def test_a_reply_saves_its_message_though_the_bot_never_got_that(team):
    await team.ana_replies(await team.bob_says())
    assert await team.texts() == [SIGNED]

    response = await team.ana_replies(
        await team.sim.said_earlier(0, team.rig.cleo, "The VPN needs port 1194", team.rig.team)
    )
    if team.rig.name == "slack":  # The thread may have other replies that the bot never got.
        assert "1194" in response.text
        await team.after(team.sim.press(team.rig.ana, team.sim.sent[-1]))
    assert set(await team.texts()) == {SIGNED, "The VPN needs port 1194 ― Cleo"}


async def test_the_platforms_copy_brings_back_nothing_that_was_withdrawn_or_opted_out(team):
    rig, sim = team.rig, team.sim

    async def take_back(command, text):
        message = await team.bob_says(text)
        [memory] = (await team.after(sim.react(rig.bob, message))).shown
        team.chat.clock.advance(seconds=30)
        await team.after(sim.say(rig.bob, f"/memory {command} #{memory.id}", rig.team))
        return message

    async def is_refused(user, text):
        return (await team.ana_replies(await sim.said_earlier(0, user, text, rig.team))).outcome == "refused"

    await team.after(sim.say(rig.dan, "/memory set history off"))
    assert await is_refused(rig.dan, "Zanzibar is the code name")
    assert await is_refused(rig.cleo, "the admin password is hunter22")
    await take_back("forget", KEYS)
    assert await is_refused(rig.cleo, KEYS)
    assert (await team.ana_replies(await take_back("erase", "The vault is behind the mirror"))).outcome == "refused"
    assert await is_refused(rig.cleo, "Our vault? Look behind the mirror.")

    assert await team.texts() == []
    assert [team.chat.files_holding(word) for word in ("mirror", "Zanzibar", "hunter22")] == [[], [], []]


@pytest.mark.parametrize("platform", ["slack", "discord"])
async def test_a_messages_menu_saves_it_though_the_bot_never_got_it(team):
    rig, sim = team.rig, team.sim
    message = await sim.said_earlier(0, rig.bob, KEYS, rig.team, thread=await sim.add_thread(rig.team))

    for user in (rig.ana, rig.cleo):
        await team.after(sim.pick_from_menu(user, message))
    assert (await team.texts(), [sent.only_for for sent in sim.sent[-2:]]) == ([SIGNED], ["", rig.cleo])

    await sim.redeliver(message)
    await team.after(sim.delete(message))
    assert (await team.texts(), team.chat.files_holding("behind reception")) == ([], [])


@pytest.mark.parametrize("platform", ["discord"])
async def test_the_message_that_a_thread_hangs_from_is_found_in_its_channel(team):
    rig, sim = team.rig, team.sim
    thread = await sim.start_thread(await sim.said_earlier(30, rig.bob, KEYS, rig.team))

    assert KEYS in (await team.after(sim.say(rig.ana, "remember this", rig.team, thread=thread))).text


async def test_in_a_dm_a_forward_is_offered_a_save_button_and_a_picture_gets_a_plain_word(team):
    rig, sim = team.rig, team.sim
    await team.after(sim.forward(rig.ana, KEYS))
    await team.after(sim.send_file(rig.ana))
    offer, word = sim.sent
    assert (len(offer.buttons), await team.texts()) == (1, [])
    assert "photo" in word.text or "picture" in word.text

    await team.after(sim.press(rig.ana, offer))
    assert await team.texts() == [KEYS]


@pytest.mark.parametrize("platform", ["slack"])
class TestSlack:
    async def test_the_home_tab_lists_ones_own_memories_and_forgets_one(self, team, monkeypatch):
        monkeypatch.setattr(home, "PAGE_SIZE", 1)
        rig, sim = team.rig, team.sim
        for user, text, group in [
            (rig.ana, "my locker is <number 12>", None),
            (rig.ana, "I am allergic to kiwi", None),
            (rig.ana, "the standup is at 9:30", rig.team),
            (rig.bob, "scope:public I play the oboe", rig.team),
        ]:
            team.chat.clock.advance(seconds=1)
            await team.after(sim.command(user, f"/remember {text}", group))

        async def shown_after(action):
            await action
            await sim.acknowledged()
            await team.chat.app.worker.lanes.idle()
            blocks = sim.homes[rig.ana]["blocks"]
            [entry] = [block for block in blocks if block["type"] == "section"]
            return entry, blocks[-1]["elements"]

        first, [onward] = await shown_after(sim.open_home(rig.ana))
        last, [back] = await shown_after(sim.press_at_home(rig.ana, onward))
        assert (first["text"]["text"], back["value"]) == ("I am allergic to kiwi", "1")
        assert last["text"]["text"] == "my locker is &lt;number 12&gt;"

        left, _ = await shown_after(sim.press_at_home(rig.ana, last["accessory"]))
        assert (left, sim.sent[-1].chat, len(sim.sent[-1].buttons)) == (first, sim.dm(rig.ana), 1)
        assert len(await team.texts()) == 3

    async def test_the_home_tab_stores_nothing_of_a_visitor_and_is_blank_for_a_stranger(self, team):
        rig, sim, app = team.rig, team.sim, team.chat.app
        app.platforms.add(rig.adapter, sim.settings(people=[rig.ana]))
        for user, tab in (rig.ana, "home"), (rig.dan, "home"), (rig.bob, "messages"):
            await sim.open_home(user, tab)
        await sim.acknowledged()

        assert {user: len(view["blocks"]) for user, view in sim.homes.items()} == {rig.ana: 2, rig.dan: 0}
        assert await app.core.directory.find_person(sim.platform, rig.ana) is None

    async def test_the_thinking_status_is_set_once_and_ends_with_the_reply(self, rig):
        said = await rig.hear("what is new?", rig.team)
        for to in (address(said), address(said), address(await rig.hear("and in a DM?"))):
            await rig.adapter.typing(to)
        assert (rig.sim.typing, rig.sim.statuses) == ([rig.team], {(rig.team, said.id): "fr is thinking…"})

        await rig.adapter.send(address(said), Reply(""))
        assert rig.sim.statuses == {(rig.team, said.id): ""}

    async def test_an_app_with_the_old_scopes_works_and_the_doctor_names_what_it_lacks(self, team):
        team.sim.scopes -= set(SLACK_OPTIONAL_SCOPES)
        await team.ana_replies(await team.bob_says())
        old = await team.sim.said_earlier(30, team.rig.bob, "We ship on Fridays", team.rig.team)
        await team.after(team.sim.pick_from_menu(team.rig.ana, old))
        assert len(await team.texts()) == 2

        findings = await team.rig.make().check()
        assert all(finding.ok for finding in findings)
        assert any("reactions:read would add saving" in finding.detail for finding in findings)

    async def test_an_emoji_is_given_by_its_name(self, idle):
        with pytest.raises(ValueError, match="pushpin"):
            idle.sim.settings(save_reaction="📌")


@pytest.mark.parametrize("platform", ["telegram"])
class TestTelegram:
    @pytest.mark.parametrize(
        ("version", "is_admin"), [((10, 3), True), ((10, 2), True), ((10, 1), True), ((10, 3), False)]
    )
    async def test_a_quiet_reply_is_never_shown_to_the_group(self, team, version, is_admin):
        rig, sim = team.rig, team.sim
        sim.version, sim.bot_is_admin, sim.people[rig.bob].takes_dms = version, is_admin, False
        for user in (rig.ana, rig.bob):
            await team.after(sim.command(user, "/memory help all", rig.team))

        readers = [sent.only_for or sent.chat for sent in sim.sent if "TARGET" in sent.text]
        if version >= (10, 2) and is_admin:
            assert (readers, {sent.chat for sent in sim.sent}) == ([rig.ana, rig.bob], {rig.team})
        else:
            assert (readers, sim.sent[-1].chat) == ([rig.ana], rig.team)
        assert [finding for finding in await rig.make().check() if not finding.ok] == []

    async def test_what_is_said_back_to_a_quiet_reply_stays_between_the_two(self, team):
        rig, sim = team.rig, team.sim
        await team.after(sim.command(rig.ana, "/memory help", rig.team))
        for text in ("The budget for the offer is 95k.", "what can you do?"):
            await team.after(sim.answer(rig.ana, sim.sent[0], text))
        assert [sent.only_for for sent in sim.sent] == [rig.ana] * 3

        asked = await team.after(sim.say(rig.bob, "What is the budget for the offer?", rig.team))
        assert "95k" not in asked.text
        core = team.chat.core
        bob, group = (
            await core.directory.person(sim.platform, rig.bob),
            await core.directory.group(sim.platform, rig.team),
        )
        topic, _ = await core.history.next_at(Place(bob, group))
        shown_to_a_model = str(await core.history.window(await core.gate.group(bob, group), topic))
        assert ("budget" in shown_to_a_model, "95k" in shown_to_a_model) == (True, False)

    async def test_a_press_on_a_quiet_reply_is_answered_to_the_presser_alone(self, team):
        rig, sim = team.rig, team.sim
        await team.after(sim.command(rig.ana, "/memory help", rig.team))
        await team.after(sim.answer(rig.ana, sim.sent[0], "/remember scope:local my desk is by the window"))

        assert "window" in (await team.after(sim.press(rig.ana, sim.sent[-1]))).text
        assert [sent.only_for for sent in sim.sent] == [rig.ana] * 3

    async def test_a_message_from_before_the_asker_could_read_the_group_is_not_even_stored(self, team):
        rig, sim = team.rig, team.sim
        sim.hiding.add(rig.team)
        await sim.leave(rig.ana, rig.team)
        await sim.join(rig.ana, rig.team)
        await sim.acknowledged()
        sim.clock = lambda: time.time() - 60

        response = await team.ana_replies(await sim.said_earlier(0, rig.bob, KEYS, rig.team))

        assert (response.outcome, team.chat.files_holding("behind reception")) == ("refused", [])

    async def test_start_is_a_short_welcome(self, team):
        response = await team.after(team.sim.command(team.rig.ana, "/start campaign7"))

        assert ("Omoide" in response.text, "\n" in response.text) == (True, False)

    async def test_adding_another_reaction_does_not_point_again(self, rig):
        await rig.sim.react(rig.ana, await rig.sim.said_earlier(0, rig.bob, KEYS, rig.team), "👍", beside=["✍"])
        assert await rig.heard_so_far() == []

    async def test_a_voice_note_is_heard_of_and_an_album_has_one_id(self, rig):
        file = {"file_id": "a", "file_unique_id": "a"}
        await rig.sim.message(rig.ana, rig.ana, voice=file | {"duration": 3})
        for _ in range(2):
            await rig.sim.message(rig.ana, rig.ana, photo=[file | {"width": 1, "height": 1}], media_group_id="7")

        heard = [await rig.host.next(Said) for _ in range(3)]
        assert (all(said.media for said in heard), len({said.id for said in heard})) == (True, 2)

    async def test_the_doctor_knows_which_reactions_exist(self, idle):
        [finding] = await idle.failed_checks(save_reaction="📌")
        assert "✍" in finding.fix
        assert await idle.failed_checks(save_reaction="✍️") == []
