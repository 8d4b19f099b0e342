"""One person however named, and who owns what over time. The clock starts on Monday 1 February."""

import pytest

from bot.turn import Outcome
from memory.store.schema import cursors, messages, person_links
from tests.bot.conversation.helpers import calling, prompt_of
from tests.bot.conversation.provider import Calls


class Studio:
    """A group whose members' ids say nothing of their names."""

    def __init__(self, chat):
        self.chat = chat
        self._threads = 0

    async def join(self, **names):
        for id, name in names.items():
            await self.chat.after(self.chat.platform.join("studio", id, name))

    async def say(self, user, text, thread="", **details):
        self.chat.clock.advance(seconds=5)
        response = await self.chat.mention(user, "studio", text, thread, **details)
        await self.chat.settle()
        return response

    async def save(self, user, text):
        response = await self.say(user, f"remember: {text}")
        response = await self.say(user, "keep both") if response.outcome is Outcome.AMBIGUOUS else response
        return response.shown[0]

    async def overhear(self, user, text, **details):
        await self.say(user, text, addressed=False, **details)

    async def ask(self, question, user="u3"):
        self._threads += 1
        return (await self.say(user, question, f"t{self._threads}")).text

    async def links(self):
        return await self.chat.core.db.reader.all(person_links.select())


@pytest.fixture
async def studio(chat):
    studio = Studio(chat)
    await studio.join(u1="Ines Duarte", u2="Omar Haddad", u3="Greta Olsen")
    return studio


async def test_every_name_finds_the_same_fact(studio):
    await studio.save("u3", "<@u1> parks in bay 14")
    await studio.save("u3", "Omar parks in bay 6")
    await studio.save("u3", "Pixie is <@u1>")

    for name in ("Ines", "Ines Duarte", "<@u1>", "pixie"):
        answer = await studio.ask(f"which bay does {name} park in?")
        assert "bay 14" in answer
        assert "bay 6" not in answer
    assert "bay 6" in await studio.ask("which bay does <@u2> park in?")
    assert "bay 14" in await studio.ask("which bay do I park in?", "u1")


async def test_a_fact_about_another_member_is_no_answer(studio):
    await studio.save("u3", "<@u2> parks in bay 6")

    assert "bay 6" not in await studio.ask("which bay does Ines park in?")


async def test_a_name_keeps_its_meaning_when_it_passes_to_someone_else(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.join(u1="Nessa Duarte", u4="Ines Park")

    assert "kiln" in await studio.ask("what does Nessa own?")
    assert "kiln" not in (await studio.say("u3", "/memory list <@u4>")).text


@pytest.mark.parametrize("withdrawal", ["forget", "erase"])
async def test_a_nickname_goes_with_the_memory_that_taught_it(studio, withdrawal):
    await studio.save("u1", "I look after the kiln here")
    lesson = await studio.save("u3", "Pixie is <@u1>")
    assert "kiln" in await studio.ask("what does Pixie own?")

    await studio.say("u3", f"/memory {withdrawal} #{lesson.id}")

    assert await studio.chat.core.members.named(await studio.chat.view("u3", "studio"), "Pixie") == []
    assert not [link for link in await studio.links() if link.memory_key == lesson.key]


async def test_what_was_stored_before_there_were_links_is_linked_in_the_background(studio):
    await studio.save("u3", "Pixie is <@u1>")
    await studio.overhear("u2", "Pixie handles the wholesale accounts")
    linked = {link[1:] for link in await studio.links()}
    async with studio.chat.core.db.write() as tx:
        await tx.run(person_links.delete())
        await tx.run(cursors.delete().where(cursors.c.name == "linked revisions"))
        await tx.run(messages.update().values(linked=None))

    await studio.chat.settle()

    assert {link[1:] for link in await studio.links()} == linked
    assert "wholesale" in await studio.ask("what does Ines own?")


async def test_links_follow_an_edit_and_a_deletion(studio):
    chat = studio.chat
    await studio.overhear("u3", "Ines parked badly", id="m1")
    [before] = await studio.links()
    await chat.after(chat.platform.edit("u3", "m1", "Omar parked badly", "studio"))
    await chat.settle()
    [after] = await studio.links()
    assert before.person_key != after.person_key

    await chat.after(chat.platform.delete("u3", "m1", "studio"))
    assert await studio.links() == []


async def test_erasing_everything_takes_former_names_and_links(studio):
    await studio.save("u3", "Ines parks in bay 14")
    await studio.join(u1="Nessa Quill")
    await studio.chat.dm("u1", "/memory erase all")
    await studio.chat.dm("u1", "yes")

    assert await studio.links() == []
    assert studio.chat.files_holding("Duarte") == []


@pytest.mark.parametrize("answer", ["2", "Park", "<@u4>"])
async def test_of_two_members_with_one_name_the_bot_asks_which(studio, answer):
    await studio.join(u4="Ines Park")
    await studio.save("u1", "I look after the kiln here")
    await studio.save("u4", "I look after the van here")

    asked = await studio.say("u3", "what does Ines look after?")
    assert asked.outcome is Outcome.AMBIGUOUS
    assert "van" not in asked.text
    told = (await studio.say("u3", answer)).text
    assert "van" in told
    assert "kiln" not in told


async def test_a_statement_about_a_namesake_stays_as_typed_and_means_the_one_chosen(studio):
    await studio.join(u4="Ines Park")
    assert (await studio.say("u3", "remember: Ines owns the kiln")).outcome is Outcome.AMBIGUOUS
    assert (await studio.say("u3", "Park")).shown[0].text == "Ines owns the kiln"

    assert "Owner: Ines Park" in await studio.ask("who owns the kiln?")
    assert "kiln" not in await studio.ask("what does Ines Duarte own?")


async def test_all_that_is_someones_is_listed(studio):
    await studio.save("u1", "I'm responsible for the kiln")
    await studio.save("u3", "<@u1> looks after the newsletter")
    await studio.save("u3", "Ines is in charge of payroll, and Omar owns the van")
    await studio.save("u3", "the glaze stock is managed by Ines")
    await studio.overhear("u2", "Ines handles the wholesale accounts")
    await studio.overhear("u2", "Omar has taken over the newsletter from Ines")

    answer = await studio.ask("what does Ines own?")
    assert all(thing in answer for thing in ("kiln", "payroll", "glaze", "wholesale"))
    assert "van" not in answer
    assert "newsletter" not in answer


async def test_a_cover_leads_while_it_lasts_and_the_owner_returns(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.overhear("u3", "Omar covers the kiln until Friday")

    answer = await studio.ask("who owns the kiln?")
    assert answer.index("Omar") < answer.index("Ines")
    studio.chat.clock.advance(days=5)
    answer = await studio.ask("who owns the kiln?")
    assert "Omar" not in answer
    assert "Owner: Ines Duarte, on record since Feb 1, 2027" in answer


async def test_the_reader_tells_a_duty_from_a_remark_in_its_words(studio):
    await studio.chat.core.prepare()
    await studio.save("u3", "Ines does all the bookkeeping for the studio")
    await studio.save("u3", "Ines lives in the old town")
    await studio.overhear("u2", "Ines is handling the leak right now")

    answer = await studio.ask("what is Ines responsible for?")
    assert "bookkeeping" in answer
    assert "old town" not in answer
    assert "leak" not in answer


async def test_a_rota_lapses(studio):
    await studio.save("u3", "Omar is on call this week")
    assert "Omar" in await studio.ask("who is on call?")
    studio.chat.clock.advance(days=8)
    assert "Omar" not in await studio.ask("who is on call?")


async def test_a_turn_that_comes_round_does_not_lapse(studio):
    await studio.save("u3", "Omar is on call every Tuesday")
    studio.chat.clock.advance(days=22)
    assert "Omar" in await studio.ask("who is on call?")


async def test_an_owner_is_said_to_be_away_until_they_are_back(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.overhear("u1", "I'm on leave 3 to 12 February, ask Omar in the meantime")
    assert "away" not in await studio.ask("who owns the kiln?")

    studio.chat.clock.advance(days=3)
    answer = await studio.ask("who owns the kiln?")
    assert "Ines Duarte is away" in answer
    assert "Feb 12" in answer
    assert "Omar Haddad stands in" in answer

    await studio.overhear("u1", "I'm back early!")
    assert "away" not in await studio.ask("who owns the kiln?")


async def test_an_absence_told_elsewhere_is_not_passed_on(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.chat.dm("u1", "remember: I'm on leave until 12 February")
    await studio.chat.join("lounge", "u1")
    await studio.chat.mention("u1", "lounge", "remember: I'm on leave until 12 February")
    await studio.chat.settle()

    assert "away" not in await studio.ask("who owns the kiln?")


async def test_an_owner_who_has_left_is_said_to_have(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.chat.after(studio.chat.platform.leave("studio", "u1"))

    assert "Ines Duarte has left" in await studio.ask("who owns the kiln?")


@pytest.mark.parametrize("models", ["up", "down"])
async def test_work_on_a_subject_makes_nobody_its_owner(studio, models):
    await (studio.chat.core.prepare() if models == "up" else studio.chat.core.understanding.close())
    await studio.save("u3", "Ines owns the kiln")
    await studio.overhear("u3", "Omar fixed the kiln door")
    await studio.overhear("u3", "the kiln is cold now, Omar is looking")
    await studio.overhear("u2", "I'm doing the kiln now")
    answer = await studio.ask("who owns the kiln?")
    assert "Ines owns the kiln" in answer
    assert "Owner: Omar" not in answer

    await studio.overhear("u2", "I'll do the kiln from now on")
    assert "Owner: Omar" in await studio.ask("whose job is the kiln?")


async def test_working_from_home_is_no_absence(studio):
    await studio.chat.core.prepare()
    await studio.save("u3", "Ines owns the kiln")
    await studio.overhear("u1", "working from home today and tomorrow, back on Wednesday")

    assert "is away" not in await studio.ask("who owns the kiln?")


async def test_an_owner_is_not_away_on_the_day_that_they_are_back(studio):
    await studio.save("u3", "Ines owns the kiln")
    await studio.overhear("u1", "I'm on holiday from tomorrow, back on Friday")

    studio.chat.clock.advance(days=3)
    assert "is away" in await studio.ask("who owns the kiln?")
    studio.chat.clock.advance(days=1)
    assert "is away" not in await studio.ask("who owns the kiln?")


async def test_a_model_is_told_who_is_away_only_where_that_may_be_read(talk):
    await talk.join("ops", "ana", "ben", "cho")
    for group in ("eng", "ops"):
        await talk.mention("cho", group, "remember: Ana owns billing")
    await talk.talk("ana", "eng", "I'm on leave until 12 February, ask Ben in the meantime")
    await talk.settle()

    told = prompt_of(await talk.mention("cho", "eng", "who owns billing?", "t1"))
    assert "Ana is the lasting owner and is away on the day in question and has Ben as a stand-in." in told
    elsewhere = prompt_of(await talk.mention("cho", "ops", "who owns billing?", "t1"))
    assert "Ana is the lasting owner." in elsewhere
    assert "12 February" not in elsewhere


async def test_a_models_look_up_by_name_passes_the_same_gate(talk):
    await talk.core.understanding.close()
    await talk.mention("ana", "eng", "remember: I look after the kiln here")
    await talk.dm("ana", "remember: I look after the allotment")
    await talk.join("ops", "ana")
    await talk.mention("ana", "ops", "remember: I look after the van here")

    async def looked_up():
        talk.model.otherwise = calling(Calls("handover", {"member": "Ana", "to": ""}))
        return (await talk.mention("ben", "eng", "spill the dossier on Ana")).text

    listed = await looked_up()
    assert "kiln" in listed
    assert "allotment" not in listed
    assert "van" not in listed
    await talk.after(talk.platform.leave("eng", "ana"))
    assert "kiln" not in await looked_up()


async def test_an_owner_is_not_asserted_after_news_of_a_successor_who_is_no_member(studio):
    await studio.save("u1", "Omar looks after the kiln bookings")
    studio.chat.clock.advance(days=9)
    await studio.overhear("u1", "Omar is snowed under, so our intern has taken over the kiln bookings from now on")

    answer = await studio.ask("who looks after the kiln bookings?")

    assert "our intern" in answer.splitlines()[0]
    assert "Owner:" not in answer


async def test_a_question_about_what_someone_would_do_is_no_handover(studio):
    await studio.save("u1", "Omar looks after the kiln bookings")

    assert "owns" not in await studio.ask("Would Omar want to move back to Lyon soon?")
