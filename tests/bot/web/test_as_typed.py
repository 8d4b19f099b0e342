"""What is added or edited on the screen is kept as it was meant, and reported as it was kept."""

import re
from datetime import date, time

import pytest

from tests.bot.web.support import ask_for_link, field, place_of, saved, words

pytestmark = pytest.mark.any_store

DAYS = {"dated": "true", "start": "2027-02-10", "until": "2027-02-12"}
FIELDS = ("title", "location", "address", "tags", "start", "until", "time_of_day", "revision")


async def add(visitor, text, **fields):
    return await visitor.post("me/new", text=text, shelf="private", **fields)


async def reword(visitor, memory, text, place="me", **changed):
    path = f"{place}/memory/{memory.id}/edit"
    editor = await visitor.get(path)
    fields = {name: field(editor, name) for name in FIELDS} | ({"dated": "true"} if memory.period else {})
    return await visitor.post(path, text=text, kind=memory.kind, **fields | changed)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Optician on March 4 at 9am", "Optician on March 18 at 2pm"),
        ("Rendez-vous chez le dentiste le 4 mars à 9h", "Rendez-vous chez le dentiste le 18 mars à 14h"),
        ("3月4日の9時に歯医者の予約", "3月18日の14時に歯医者の予約"),
        ("3月4日上午9点看牙医", "3月18日下午2点看牙医"),
    ],
)
async def test_the_day_and_the_time_follow_an_edit(chat, ana, old, new):
    await add(ana, old)
    await reword(ana, (await chat.memories())[0], new)
    [period] = [memory.period for memory in await chat.memories()]
    assert (period.start, period.time_of_day, period.keep_until.day) == (date(2027, 3, 18), time(14), 21)


@pytest.mark.parametrize(
    ("text", "details", "questions"),
    [
        (
            "Taking the train north",
            ("Noor's graduation", "Aberdeen", "12 Harbour Row"),
            ("When is Noor's graduation?", "When am I in Aberdeen?", "What is the address for the graduation?"),
        ),
        (
            "Je prends le train",
            ("Le baptême de Léo", "Nantes", "3 rue des Lilas"),
            ("Quand est le baptême de Léo ?", "Quand suis-je à Nantes ?", "Quelle est l'adresse du baptême ?"),
        ),
        (
            "新幹線で移動する",
            ("妹の卒業式", "仙台", "青葉区一番町3-1"),
            ("妹の卒業式はいつ？", "仙台に行くのはいつ？", "卒業式の住所は？"),
        ),
        (
            "坐高铁过去",
            ("表哥的婚礼", "杭州", "湖滨路18号"),
            ("表哥的婚礼是什么时候？", "我什么时候去杭州？", "婚礼的地址是什么？"),
        ),
    ],
)
async def test_a_dated_memory_is_found_by_its_fields_and_answers_with_them(chat, ana, text, details, questions):
    await add(ana, text, **DAYS, **dict(zip(FIELDS, details, strict=False)))
    answers = [(await chat.dm("ana", question, thread=question)).text for question in questions]
    assert [text in answer for answer in answers] == [True] * 3
    assert details[2] in answers[2]


async def test_adding_an_event_again_merges_what_is_new_about_it(chat, ana):
    await add(ana, "Flying to Oslo", **DAYS, title="The fair", tags="work")
    page = await add(ana, "Flying to Oslo", **DAYS, address="4 Mill Lane", tags="train, work", time_of_day="08:15")
    [period] = [memory.period for memory in await chat.memories()]
    assert (period.title, period.address, period.tags) == ("The fair", "4 Mill Lane", ("work", "train"))
    assert (period.time_of_day, "Updated" in words(page)) == (time(8, 15), True)
    assert "I already have that" in words(await add(ana, "Flying to Oslo", **DAYS, tags="train"))


@pytest.mark.parametrize(
    "texts",
    [
        ("My bike is in the shed", "My bike is in need of a new chain"),
        ("My visa is in the top drawer", "My visa is in my married name"),
        ("Mon passeport est dans le tiroir", "Mon passeport est à mon nom de naissance"),
    ],
)
async def test_another_fact_of_the_same_thing_replaces_nothing_unasked(chat, ana, texts):
    for text in texts:
        await add(ana, text)
    assert texts[0] in await chat.texts()


@pytest.mark.parametrize(("answer", "count"), [(0, 2), (1, 1)])
async def test_an_edit_that_contradicts_another_memory_is_asked_about(chat, ana, answer, count):
    eng = await place_of(chat, "eng")
    await saved(chat, "ben", "scope:group The standup is at 9:30", "eng")
    memory = await saved(chat, "ben", "scope:group The door is blue", "eng")
    page = await reword(ana, memory, "The standup is at 11:00", eng)
    assert (page.status_code, "9:30" in words(page), memory in await chat.memories()) == (409, True, True)
    replacing = re.findall(r'name="replacing" value="([^"]+)"', page.text)[answer]
    await reword(ana, memory, field(page, "text"), eng, replacing=replacing)
    texts = await chat.texts()
    assert (len(texts), "The standup is at 11:00" in texts) == (count, True)


async def test_a_first_day_of_use_that_is_too_early_is_said_to_be_moved(ana):
    assert "first day of use to Jan 11, 2027" in words(await add(ana, "At the fair", **DAYS, show_from="2026-11-01"))
    assert "I moved" not in words(await add(ana, "Skiing", **DAYS, show_from="2027-01-11"))


@pytest.mark.parametrize(
    "text",
    [
        "我最喜欢的歌是《明天会更好》",
        "好きな曲は「明日があるさ」",
        "My favourite film is “The Day After Tomorrow”",
        "Mon film préféré est « Demain ne meurt jamais »",
    ],
)
async def test_a_day_in_a_quoted_title_dates_nothing(chat, ana, text):
    await add(ana, text)
    assert [(memory.text, memory.period) for memory in await chat.memories()] == [(text, None)]


@pytest.mark.parametrize("text", ["\u3000\u3000段落は全角スペースで始める", "Our template greets people as <@name>"])
async def test_text_is_stored_and_shown_as_typed(chat, ana, text):
    await add(ana, text, kind="fact")
    [memory] = await chat.memories()
    assert (memory.text, text.strip() in await ana.read(f"me/memory/{memory.id}")) == (text, True)


async def test_search_takes_hiragana_and_half_width_kana_for_katakana(chat, ana):
    await add(ana, "パスポートは金庫にある")
    assert ["金庫" in await ana.read("me/search", q=q) for q in ("ぱすぽーと", "ぱすぽ", "ﾊﾟｽﾎﾟｰﾄ")] == [True] * 3


async def test_one_message_in_another_language_leaves_the_screen_in_the_browsers(chat, screen):
    ana = await screen.stranger().enter(await ask_for_link(chat, "ana"))
    await chat.dm("ana", "/memory set language auto")
    await chat.dm("ana", "我对什么过敏？")
    assert "Sign out" in words(await ana.http.get("me/about", headers={"accept-language": "en-GB"}))
    assert "Sign out" not in words(await ana.http.get("me/about", headers={"accept-language": "de"}))


async def test_with_sharing_off_ones_own_pages_say_that_some_are_hidden(chat, ana):
    assert "are hidden" not in await ana.read("me/notes")
    await chat.dm("ana", "/memory set sharing off")
    assert "your other personas are hidden" in await ana.read("me/notes")


async def test_a_local_memory_of_a_group_that_was_left_has_one_status(chat, ana):
    memory = await saved(chat, "ana", "scope:local I review the releases", "ops")
    await chat.after(chat.platform.leave("ops", "ana"))
    page = await ana.read(f"me/memory/{memory.id}")
    assert ("not in use" in page, "It is used" in page) == (True, False)


async def test_earlier_values_are_shown_with_their_days_and_can_be_used_again(chat, ana):
    await add(ana, "At the fair", **DAYS)
    [first] = await chat.memories()
    chat.clock.advance(minutes=5)
    await reword(ana, first, "At the fair", start="2027-02-17", until="2027-02-19")
    page = await ana.get(f"me/memory/{first.id}")
    assert re.search("Changed by Ana .*Feb 17, 2027 .* Saved by Ana .*Feb 10, 2027 .*Replaced on Feb 1", words(page))
    [again] = re.findall(r'href="/screen/([^"]+earlier=\d+)"', page.text)
    editor = await ana.get(again)
    assert (field(editor, "start"), field(editor, "revision")) == ("2027-02-10", "2")


async def test_a_group_gets_no_earlier_value_from_before_it_could_see_the_memory(chat, ana):
    eng, memory = await place_of(chat, "eng"), await saved(chat, "ana", "I have an interview at Initech")
    await reword(ana, memory, "I work from home a lot")
    await ana.post(f"me/memory/{memory.id}/move", revision=2, shelf="public")
    assert "Initech" in (await ana.get(f"me/memory/{memory.id}/edit", earlier=1)).text
    assert (await ana.get(f"{eng}/memory/{memory.id}/edit", earlier=1)).status_code == 404
