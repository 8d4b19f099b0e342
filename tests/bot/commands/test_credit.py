from dataclasses import replace
from datetime import date

import pytest

from memory.model import Kind, Scope


@pytest.fixture
async def id(chat):
    return (await chat.mention("ana", "eng", "/memory remember kind:fact the wiki runs on Outline")).touched.id


async def test_lists_say_who_saved_who_changed_and_who_forgot(chat, id):
    await chat.mention("ben", "eng", f"/memory correct #{id} => the wiki runs on BookStack")
    listed = (await chat.mention("ana", "eng", "/memory list")).text
    await chat.mention("cho", "eng", f"/memory forget #{id}")
    removed = (await chat.mention("ana", "eng", "/memory removed scope:group")).text

    assert all(credit in listed for credit in ("asked for by Ana", "changed by Ben"))
    assert all(credit in removed for credit in ("asked for by Ana", "changed by Ben", "forgotten by Cho"))


async def test_an_edit_that_was_undone_counts_for_nothing(chat, id):
    await chat.mention("ben", "eng", f"/memory correct #{id} => the wiki runs on BookStack")
    await chat.mention("ben", "eng", "/memory undo")

    assert "Ben" not in (await chat.mention("ana", "eng", "/memory list")).text
    assert (await chat.mention("ana", "eng", f"/memory move #{id} scope:private")).outcome == "moved"


@pytest.mark.parametrize(("editor", "scopes"), [("ana", [Scope.PRIVATE]), ("ben", [Scope.GROUP, Scope.PRIVATE])])
async def test_what_others_have_edited_is_copied_and_not_moved(chat, id, editor, scopes):
    await chat.mention(editor, "eng", f"/memory correct #{id} => the wiki runs on BookStack")

    response = await chat.mention("ana", "eng", f"/memory move #{id} scope:private")

    assert [(m.text, m.scope) for m in await chat.memories()] == [("the wiki runs on BookStack", s) for s in scopes]
    assert ("stays with the group" in response.text) == (editor == "ben")


async def test_options_alone_change_only_those(chat, id):
    trip = (await chat.dm("ana", "remember: I am in Lyon from 3 to 6 March")).touched

    rule = (await chat.mention("ben", "eng", f"/memory correct #{id} => kind:rule")).touched
    kept = (await chat.dm("ana", f"/memory correct #{trip.id} => keep:2027-04-20")).touched

    assert (rule.text, rule.kind) == ("the wiki runs on Outline", Kind.RULE)
    assert kept.draft == replace(trip.draft, period=replace(trip.period, keep_until=date(2027, 4, 20)))


async def test_options_are_never_saved_as_text(chat, id):
    replies = [
        await chat.mention("ana", "eng", f"/memory correct #{id} => {rest}")
        for rest in ("keep:2027-04-20", "kind:law", "kind:rule the wiki runs on BookStack", "scope:local")
    ]

    assert [reply.outcome for reply in replies] == ["refused", "refused", "updated", "moved"]
    assert [(m.text, m.kind) for m in await chat.memories()] == [("the wiki runs on BookStack", Kind.RULE)]


async def test_an_old_change_is_shown_before_it_is_undone(chat, id):
    chat.clock.advance(minutes=61)

    asked = await chat.mention("ana", "eng", "undo that")
    assert (asked.outcome, len(await chat.memories())) == ("ambiguous", 1)

    undone = await chat.mention("ana", "eng", "yes")
    assert await chat.memories() == []
    assert "Outline" in asked.text
    assert "Outline" in undone.text
