from datetime import date

import pytest
from icalendar import Calendar

from memory.model import Kind, PeriodType, Scope
from tests.support.chat import open_chat


@pytest.mark.parametrize(
    ("said", "text", "scope", "kind"),
    [
        ("remember that our office plant is a fig tree", "our office plant is a fig tree", "group", "fact"),
        ("remember that <@ben> speaks Welsh", "<@ben> speaks Welsh", "group", "fact"),
        ("记住：我不喝咖啡（除了早上）", "我不喝咖啡（除了早上）", "public", "profile"),
        (
            "retiens que dans ce projet je m'occupe des traductions",
            "dans ce projet je m'occupe des traductions",
            "local",
            "duty",
        ),
        ("覚えておいて：リリース前は必ずテストを回すこと", "リリース前は必ずテストを回すこと", "group", "rule"),
        ("/memory remember scope:local kind:style Keep it short", "Keep it short", "local", "style"),
    ],
)
async def test_a_statement_in_a_group_goes_to_its_scope_as_typed(chat, said, text, scope, kind):
    response = await chat.mention("ana", "eng", said)

    [memory] = await chat.memories()
    assert (memory.text, memory.scope, memory.kind) == (text, scope, kind)
    assert f"#{memory.id}" in response.text


async def test_a_confirmation_says_who_can_see_it_and_names_without_pinging(chat):
    private = await chat.dm("ana", "remember that my locker is number 12")
    shared = await chat.mention("ana", "eng", "remember that <@ben> speaks Welsh")

    assert "only you can see it" in private.text
    assert "its members can see it" in shared.text
    assert "Ben speaks Welsh" in shared.text
    assert "<@" not in shared.text


async def test_from_a_dm_something_is_kept_for_a_group_only_if_the_person_is_in_it(chat):
    kept = await chat.dm("ben", "remember this for the eng group: I look after the changelog")
    outsider = await chat.dm("ben", "remember this for the ops group: I look after the pager")
    unknown = await chat.dm("ben", "remember this for the zebra group: I look after the pager")

    assert kept.shown[0].scope is Scope.LOCAL
    assert (outsider.reason, outsider.text) == ("not_member", unknown.text)
    assert await chat.texts() == ["I look after the changelog"]


@pytest.mark.parametrize(
    ("group", "said", "reason"),
    [
        ("eng", "/memory remember scope:private my locker is number 12", "dm_only"),
        (None, "/memory remember scope:group the kettle is broken", "group_only"),
        ("eng", "remember that Ben is useless and rude", "opinion"),
        ("eng", "remember that the leak is maybe in the cache, not sure", "guess"),
        (None, "remind me to water the ferns", "task"),
        (None, "remember: " + "long " * 900, "too_long"),
        (None, "remember: \u200b\u200b", "empty"),
        (None, "remember: I am in Ghent on 30 February", "bad_dates"),
        (None, "/memory remember from:2027-03-09 until:2027-03-02 Trip to Ghent", "bad_dates"),
        (None, "/memory remember type:travel Trip to Ghent", "bad_dates"),
        (None, "/memory remember from:9999-12-30 until:9999-12-31 Trip to Ghent", "bad_dates"),
        (None, "/memory remember kind:legend the kettle is broken", "usage"),
    ],
)
async def test_what_is_refused_is_refused_with_its_reason(chat, group, said, reason):
    response = await chat.mention("ana", group, said)

    assert (response.outcome, response.reason) == ("refused", reason)
    assert await chat.memories(None) == []


async def test_a_secret_reaches_neither_the_reply_nor_the_disk_whoever_insists(chat):
    response = await chat.mention("ana", "eng", "remember that the router password is gravel9lantern")
    await chat.mention("ana", "eng", "save it anyway")
    await chat.talk("ben", "eng", "fyi the backup password is mossy4trombone")
    await chat.settle()

    assert response.reason == "secret"
    assert "replace it" in response.text
    assert await chat.memories(None) == []
    assert chat.files_holding("gravel9lantern") == chat.files_holding("mossy4trombone") == []


async def test_only_the_asker_can_insist(chat):
    await chat.mention("ana", "eng", "remember that the leak is maybe in the cache, not sure")
    await chat.mention("ben", "eng", "save it anyway")
    assert await chat.texts() == []

    assert (await chat.talk("ana", "eng", "save it anyway")).outcome == "saved"


async def test_width_case_and_spacing_make_no_second_memory(chat):
    await chat.mention("ana", "eng", "remember: The wiki runs on Outline")

    assert (await chat.mention("ben", "eng", "remember: the WIKI  runs on Ｏｕｔｌｉｎｅ")).outcome == "unchanged"
    assert await chat.texts() == ["The wiki runs on Outline"]


async def test_a_new_value_replaces_the_old_and_shows_both(chat):
    await chat.mention("ana", "eng", "/memory remember scope:group kind:rule The retro is on Tuesday")
    await chat.mention("ana", "eng", "remember: the demo is on Monday")

    response = await chat.mention("ben", "eng", "remember: the retro is on Friday")

    assert response.outcome == "updated"
    assert "Tuesday" in response.text
    assert response.shown[0].kind is Kind.RULE
    assert await chat.texts() == ["the retro is on Friday", "the demo is on Monday"]


@pytest.mark.parametrize(("answer", "count"), [("replace", 1), ("keep both", 2), ("no", 1)])
async def test_when_unsure_it_asks(chat, answer, count):
    await chat.dm("ana", "/memory remember from:2027-03-02 until:2027-03-04 type:travel Trip to Ghent")
    asked = await chat.dm("ana", "/memory remember from:2027-05-02 until:2027-05-04 type:travel Trip to Ghent")
    assert asked.outcome == "ambiguous"

    await chat.dm("ana", answer)

    memories = await chat.memories()
    assert len(memories) == count
    assert memories[-1].period.start.month == (3 if answer == "no" else 5)


async def test_a_bare_remember_takes_only_the_persons_own_last_words_unasked(chat):
    await chat.talk("ben", "eng", "The spare keys hang behind reception")
    assert (await chat.mention("ana", "eng", "remember that")).outcome == "ambiguous"

    await chat.talk("ana", "eng", "The loading bay opens onto Mill Lane")
    assert (await chat.mention("ana", "eng", "remember that")).shown[0].text == "The loading bay opens onto Mill Lane"


async def test_a_quoted_statement_does_not_become_the_speakers_own(chat):
    response = await chat.mention("ana", "eng", "remember this", quote="I never eat fish")

    assert response.shown[0].scope is Scope.GROUP


async def test_a_full_section_refuses_more_but_can_still_be_corrected(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"notes_characters": 40}) as chat:
        await chat.dm("ana", "/memory remember kind:fact The ladder is in the garage")

        full = await chat.dm("ana", "/memory remember kind:fact Our dentist has a red door")
        grown = await chat.dm("ana", "/memory correct ladder => The ladder is in the garage, behind the old bicycles")

        assert full.reason == grown.reason == "full"
        assert "tidy" in full.text
        assert (await chat.dm("ana", "/memory correct ladder => The ladder is in the loft")).outcome == "updated"
        assert (await chat.dm("ana", "/memory remember kind:profile Our dentist has a red door")).outcome == "saved"


async def test_a_save_names_the_rule_that_it_crowds_out(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"standing_characters": 40}) as chat:
        await chat.dm("ana", "/memory remember kind:rule Quote every price in euros")

        saved = await chat.dm("ana", "/memory remember kind:style Write without any emoji")

        assert "Quote every price in euros" in saved.text
        assert "used only when relevant" in (await chat.dm("ana", "/memory list")).text
        assert [m.text for m in (await chat.dm("ana", "hello")).used] == ["Write without any emoji"]
        assert len((await chat.dm("ana", "How should I quote every price?")).used) == 2


async def test_relative_days_count_from_the_persons_own_today(chat):
    chat.clock.advance(hours=8)  # 17:00 UTC on the first is already the second in Auckland.
    await chat.dm("ana", "/memory set timezone Auckland")

    response = await chat.mention("ana", "eng", "remember that I will be in Nelson tomorrow")

    memory = response.shown[0]
    assert (memory.scope, memory.period.start, memory.period.until) == ("local", date(2027, 2, 3), date(2027, 2, 3))
    assert (memory.period.show_from, memory.period.keep_until) == (date(2027, 1, 4), date(2027, 2, 6))
    assert "Feb 3, 2027" in response.text


async def test_a_dated_memory_is_used_only_in_season_but_always_found_and_marked_when_asked_for(chat):
    saved = await chat.dm("ana", "remember: I am staying at the Bellwether hotel from April 10 to April 12")

    for days, phase in ((0, "not in use yet"), (38, "upcoming"), (31, "under way"), (4, "over"), (1, "expired")):
        chat.clock.advance(days=days)
        assert (await chat.view("ana")).uses(saved.touched) == (phase not in ("not in use yet", "expired"))
        for said in ("Which hotel am I staying at?", "/memory list"):
            text = (await chat.dm("ana", said)).text
            assert ("Bellwether" in text, f"({phase})" in text) == (True, True), text


async def test_a_wrong_reading_of_the_days_is_corrected_in_one_message(chat):
    await chat.dm("ana", "remember: I will be in Ghent on Friday")

    response = await chat.dm("ana", "change that to February 12")

    assert response.shown[0].period.start == date(2027, 2, 12)
    assert "Ghent" in response.shown[0].text


async def test_an_appointment_and_a_to_do_come_with_a_calendar_file(chat):
    appointment = await chat.dm("ana", "remember: I have an appointment with the optician on Thursday at 4 pm")
    todo = await chat.dm("ana", "remind me to pay the rent on Friday")

    [booked], [due] = (Calendar.from_ical(response.files[0].content).events for response in (appointment, todo))
    assert appointment.shown[0].period.type in (PeriodType.APPOINTMENT, PeriodType.HEALTH)
    assert (booked.start.day, booked.start.hour) == (4, 16)
    assert (todo.reason, due.start) == ("task", date(2027, 2, 5))
    assert due.walk("VALARM")
