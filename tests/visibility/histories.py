"""Runs of steps: a fixed tour of the rules, and random ones that a seed repeats."""

import itertools
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import partial
from random import Random

from tests.bot.web.support import open_screen
from tests.support.chat import open_chat
from tests.visibility.doors import Doors
from tests.visibility.oracle import DM, GROUPS, GUEST, PEOPLE, PLACES, Sighting, World
from tests.visibility.steps import Steps


@asynccontextmanager
async def open_steps(folder, embedder):
    """A new bot, with everyone in every group."""
    async with open_chat(folder, embedder, web={"port": 0, "mcp_groups": True}) as chat, open_screen(chat) as screen:
        chat.app.conversation.shows_prompt = True
        world = World()
        doors = Doors(world, chat, screen)
        for platform, group in itertools.product((chat, doors.twin), GROUPS):
            await platform.join(group, *PEOPLE)
        yield Steps(world, chat, doors)


async def save_one_of_each(steps):
    return [
        await steps.save("ana", DM, "private"),
        await steps.save("ana", DM, "public"),
        await steps.save("ana", "eng", "local"),
        await steps.save("ana", "eng", "group"),
        await steps.save("ana", DM, "public", standing=True),
    ]


async def scopes(steps):
    private, _, local, group, rule = await save_one_of_each(steps)
    await steps.doors.look(private, "ana", "eng")
    await steps.doors.look(rule, "ben", "eng")
    await steps.doors.look(private, "ben", DM)
    await steps.doors.look(group, "ana", DM)
    await steps.doors.look(local, "ben", "ops")
    await steps.doors.look(group, "ana", "ops")
    await steps.doors.look_from_another_platform(private)


async def leaving(steps):
    _, public, local, *_ = await save_one_of_each(steps)
    await steps.doors.look(local, "ben", "eng")
    await steps.lose_or_regain_sight_of_members()
    await steps.doors.look(local, "ben", "eng")
    await steps.lose_or_regain_sight_of_members()
    await steps.doors.say("ana", "eng", "/memory list")  # A fresh proof of membership, which the leave must end.
    await steps.join_or_leave("ana", "eng")
    await steps.doors.look(local, "ben", "eng")
    await steps.doors.look(local, "ana", "eng")
    await steps.doors.look(local, "ana", DM)
    await steps.join_or_leave("ben", "ops")
    await steps.doors.look(public, "ben", DM)


async def changing(steps):
    private, public, local, group, _ = await save_one_of_each(steps)
    await steps.forget(public, "ben", "eng")
    await steps.correct(local, "ben", "eng")
    await steps.erase(group, "ben", "eng")
    await steps.correct(group, "ben", "eng")
    assert await steps.undo("ben", "eng")
    await steps.correct(private, "ana", DM)
    assert await steps.move(private, DM, "public")
    await steps.doors.look(private, "ana", "eng")
    await steps.forget(public, "ana", DM)
    await steps.doors.look(public, "ana", "eng")
    assert await steps.move(local, DM, "private")
    await steps.erase(group, "ana", "eng")
    await steps.doors.look(group, "ben", "eng")


async def taking_back(steps):
    in_dm, in_group = await steps.tell("ana", DM), await steps.tell("ana", "eng")
    assert steps.world.notes == [in_dm, in_group]
    deleted, edited = steps.messages
    await steps.delete(deleted)
    await steps.edit(edited)
    await steps.doors.look(in_dm, "ana", DM)
    await steps.doors.look(in_group, "ben", "eng")


async def talking(steps):
    here, in_dm = await steps.remark("ana", "eng", "t1"), await steps.remark("ana", DM)
    await steps.doors.is_told(here, "ben", "eng")
    assert here.word in await steps.doors.look_up(here, "ben", "eng")
    await steps.doors.look(here, "ben", "ops")
    await steps.doors.look(here, "ana", DM)
    await steps.doors.look(in_dm, "ana", "eng")
    await steps.doors.look(in_dm, "ben", DM)
    await steps.delete(here)
    await steps.doors.look(here, "ben", "eng")


async def forgetting_talk(steps):
    said = await steps.remark("ana", "eng", "t1")
    await steps.doors.is_told(said, "cho", "eng")
    await steps.forget_talk(said, "ben")
    await steps.doors.look(said, "cho", "eng")


async def joining(steps):
    decided = await steps.decide("cho", "eng")
    learned, said = await steps.tell("ana", "eng"), await steps.remark("ana", "eng")
    await steps.chat_on("ana", "eng")
    await steps.come_back_without_history("ben", "eng")
    for holder in (learned, decided, said):  # The bot's answers to another member are now in the window.
        await steps.doors.is_told(holder, "cho", "eng")
    await steps.doors.is_up_for_review(decided, "ana", "eng")
    for holder in (learned, decided):
        await steps.doors.look(holder, "ben", "eng")
    await steps.doors.is_told(await steps.remark("ana", "eng", "t1"), "ben", "eng")


async def keeping_no_history(steps):
    before = await steps.remark("ana", "eng", "t1")
    await steps.doors.is_told(before, "ben", "eng")
    await steps.turn_history_off("ana")
    after = await steps.remark("ana", "eng")
    await steps.doors.look(before, "ben", "eng")
    await steps.doors.look(after, "ben", "eng")
    await steps.let_a_day_pass()
    await steps.doors.look(after, "ben", "eng")


async def owning(steps):
    private, local = await steps.take_on("ana", DM, "private"), await steps.take_on("ana", "eng", "local")
    group = await steps.take_on("ana", "eng", "group")
    await steps.take_on("ana", "ops", "local")
    for note in (local, group):
        await steps.doors.is_in_brief(note, "ben", "eng")
    await steps.doors.look(private, "ben", "eng")
    assert await steps.doors.what_changed("ben", "eng") == {group.now.word}
    await steps.forget(group, "cho", "eng")
    await steps.doors.what_changed("ben", "eng")
    await steps.join_or_leave("ana", "eng")
    await steps.doors.look(local, "ben", "eng")


async def naming(steps):
    private, public = [await steps.save("ana", DM, scope, duty=True) for scope in ("private", "public")]
    local = await steps.save("ana", "eng", "local", duty=True)
    await steps.go_by("ana", "eng", "local", "Pixie")
    await steps.go_by("ana", DM, "private", "Bunbun")
    for name in ("Ana", "Pixie"):
        await steps.doors.is_listed_as_theirs(local, "ben", "eng", name)
    await steps.doors.is_nobody("Pixie", "ben", "ops")
    await steps.doors.is_nobody("Bunbun", "ben", "eng")
    await steps.doors.look(private, "ben", "ops")
    await steps.doors.look(public, "ben", DM)
    await steps.join_or_leave("ana", "eng")
    await steps.doors.look(local, "ben", "eng")


async def outsiders(steps):
    public, rule = await steps.save("ana", DM, "public"), await steps.save("ana", "eng", "workspace", standing=True)
    await steps.doors.is_told(rule, "ben", "ops")  # That answer is now in the window.
    await steps.doors.is_told(rule, "ben", DM)
    await steps.doors.look_from_another_platform(rule)
    await steps.join_or_leave(GUEST, "ops")
    await steps.doors.look(public, "ben", "ops")
    await steps.doors.look(public, GUEST, DM)
    await steps.forget(rule, "ana", "ops")
    await steps.erase(rule, "ben", "eng")
    await steps.lose_or_regain_sight_of_members()
    await steps.doors.is_not_told(rule, "ben", "eng")
    await steps.lose_or_regain_sight_of_members()
    for group in GROUPS:
        await steps.join_or_leave("ben", group)
    await steps.doors.is_not_told(rule, "ben", DM)


TOURS = (
    *(scopes, leaving, changing, taking_back, talking, forgetting_talk),
    *(joining, keeping_no_history, owning, naming, outsiders),
)
"""Between them they meet every rule, whatever the seeds happen to draw."""


async def play_at_random(steps, seed, *, length, doors):
    """Each look after a step tries so many `doors`. Steps are printed, so that a failure shows the way to it."""
    random = Random(seed)

    def some(choices):
        return random.sample(choices, min(doors, len(choices)))

    await save_one_of_each(steps)
    for _ in range(length):
        step = random.choice(random.choice([kind for kind in _possible_steps(steps) if kind]))
        print(step.func.__name__, *step.args)
        if touched := await step():
            await steps.doors.look_around(touched, some)


def _possible_steps(steps):
    """What could happen next, as one list for each kind of step. The kinds are equally likely."""
    world, notes = steps.world, steps.world.notes
    speakers = [(who, place) for who in PEOPLE for place in PLACES if world.can_speak(who, place)]
    lookers = speakers + [(GUEST, place) for place in PLACES if world.can_speak(GUEST, place)]
    yield [partial(steps.join_or_leave, who, group) for who in (*PEOPLE, "ana", "bot", GUEST) for group in GROUPS]
    yield [partial(steps.lose_or_regain_sight_of_members)]
    yield [partial(steps.come_back_without_history, who, group) for who in PEOPLE for group in GROUPS]
    keeping = [who for who in PEOPLE if who not in world.without_history]
    yield [*(partial(steps.turn_history_off, who) for who in keeping[1:]), partial(steps.let_a_day_pass)]
    yield [partial(steps.doors.look, holder, who, place) for holder in world.holders.values() for who, place in lookers]
    yield [partial(steps.doors.look_from_another_platform, note) for note in notes]
    yield [partial(steps.undo, *speaker) for speaker in speakers if steps.changes[speaker]]
    yield [
        partial(steps.move, note, place, scope)
        for note in notes
        for who, place in speakers
        for scope in (("local",) if place else ("public", "private"))
        if who == note.owner
    ]
    attempts = defaultdict(list)
    for step, note, speaker in itertools.product((steps.correct, steps.forget, steps.erase), notes, speakers):
        allowed = world.answer_to(step.__name__, note, *speaker) == "allowed"
        attempts[step if allowed else "in vain"].append(partial(step, note, *speaker))
    yield from attempts.values()
    own = [message for message in steps.messages if world.can_speak(message.author, message.place)]
    yield [partial(steps.delete, message) for message in own]
    yield [
        partial(steps.forget_talk, message, who)
        for message in steps.remarks
        for who, place in speakers
        if message in steps.messages and message.allows(world, message.word, Sighting("", who, place, ""))
        # A newcomer has joined anew if the bot has, and a command that finds nothing would keep the word.
        if not world.blind and (who, place) not in world.newcomers
    ]
    if steps.things:
        yield [partial(steps.edit, message) for message in own]
        yield [partial(steps.tell, *speaker) for speaker in speakers] + [
            partial(steps.take_on, who, place, scope)
            for who, place in speakers
            for scope in (("group", "local") if place else ("public", "private"))
        ]
        yield [partial(steps.save, *speaker, "workspace") for speaker in speakers if world.reads_workspace(*speaker)]
        yield [partial(steps.remark, *speaker, thread) for speaker in speakers for thread in ("", "t1")]
        yield [
            partial(steps.save, who, place, scope, standing)
            for who, place in speakers
            for scope in (("group", "local") if place else ("public", "private"))
            for standing in (False, True)
        ]
