"""Commands that only the reader finds."""

import pytest

from bot.language import grammar
from bot.language.intents import Intent
from memory.model import Kind, Scope

pytestmark = pytest.mark.any_store


async def say(chat, text):
    assert grammar.understand(text).intent is Intent.CHAT, "the grammar reads this, so the reader is not tested"
    return await chat.dm("ana", text)


async def agreeing(chat, text):
    response = await say(chat, text)
    return await chat.dm("ana", "yes") if response.outcome == "ambiguous" else response


async def preferences(chat):
    return (await chat.view("ana")).asker.preferences


async def test_a_statement_is_saved_as_typed_less_the_command_words(chat):
    await agreeing(chat, "something for your files: the Kiln-Room key is on hook 3.10")
    assert await chat.texts() == ["the Kiln-Room key is on hook 3.10"]


async def test_a_request_to_see_runs_at_once(chat):
    await chat.dm("ana", "remember: my locker is number 12")
    response = await say(chat, "print out the facts that you hold")
    assert (response.intent, [memory.text for memory in response.shown]) == (Intent.LIST, ["my locker is number 12"])


@pytest.mark.parametrize(("answer", "left"), [("yes", 0), ("no", 1)])
async def test_erasing_waits_for_a_yes(chat, answer, left):
    await chat.dm("ana", "remember: my locker is number 12")
    asked = await say(chat, "I want my locker gone permanently, beyond recovery")
    assert (asked.intent, asked.outcome) == (Intent.ERASE, "ambiguous")
    await chat.dm("ana", answer)
    assert len(await chat.texts(None)) == left


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("I want my locker gone from your memory", Intent.FORGET),
        ("I'd like the locker memory archived", Intent.ARCHIVE),
        ("I did not mean that last change, take it back", Intent.UNDO),
    ],
)
async def test_what_takes_a_memory_out_of_use_shows_it_and_waits_for_a_yes(chat, text, intent):
    await chat.dm("ana", "remember: my locker is number 12")
    asked = await say(chat, text)
    assert (asked.intent, asked.outcome, await chat.texts()) == (intent, "ambiguous", ["my locker is number 12"])
    assert "number 12" in asked.text
    await chat.dm("ana", "yes")
    assert await chat.texts() == []


@pytest.mark.parametrize("text", ["oublie pas ton casier", "ロッカーを忘れないで", "can't remember where my locker is"])
async def test_talk_of_forgetting_is_no_offer_to_forget(chat, text):
    await chat.dm("ana", "remember: my locker is number 12")
    assert (await say(chat, text)).intent is not Intent.FORGET


async def test_a_question_that_looks_like_a_command_is_answered(chat):
    await chat.dm("ana", "remember: I maintain the payroll console called Tern")
    response = await say(chat, "Which payroll console do I maintain?")
    assert (response.intent, "Tern" in response.text) == (Intent.CHAT, True)


async def test_an_everyday_verb_before_a_memorys_whole_text_needs_no_yes(chat):
    await chat.dm("ana", "记住：库房周日不开门")
    assert (await say(chat, "忘记库房周日不开门")).outcome == "forgotten"


@pytest.mark.parametrize(
    "text", ["summarize that report for me", "résume ce document", "この論文を要約して", "总结下这封邮件"]
)
async def test_a_summary_of_something_else_is_no_catchup(chat, text):
    assert (await say(chat, text)).intent is Intent.CHAT


async def test_a_feature_called_remember_is_not_saved_unasked(chat):
    await say(chat, "remember login checkbox is missing on Android")
    assert await chat.texts() == []


async def test_publishing_waits_for_a_yes(chat):
    await chat.dm("ana", "remember: my locker is number 12")
    assert (await say(chat, "release the locker memory to all channels")).outcome == "ambiguous"
    assert [memory.scope for memory in await chat.memories()] == [Scope.PRIVATE]
    await chat.dm("ana", "yes")
    assert [memory.scope for memory in await chat.memories()] == [Scope.PUBLIC]


async def test_turning_history_off_waits_for_a_yes(chat):
    assert (await say(chat, "I do not want my chat history kept")).outcome == "ambiguous"
    assert (await preferences(chat)).history
    await chat.dm("ana", "yes")
    assert not (await preferences(chat)).history


async def test_a_memory_is_made_a_rule(chat):
    await chat.dm("ana", "remember: invoices go out on the 1st")
    await agreeing(chat, "promote the invoices note to a rule")
    assert [(m.text, m.kind) for m in await chat.memories()] == [("invoices go out on the 1st", Kind.RULE)]


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("change my language to Japanese", "language", "ja"),
        ("set my timezone to Lisbon time", "timezone", "Europe/Lisbon"),
    ],
)
async def test_a_setting_is_changed_in_words(chat, text, key, value):
    await agreeing(chat, text)
    assert getattr(await preferences(chat), key) == value


@pytest.mark.parametrize(
    ("text", "persona"),
    [
        ("コンパニオンに切り替えて", "companion"),
        ("please switch to Nagi", "companion"),
        ("passe en mode compagnon", "companion"),
        ("切換到陪伴模式", "companion"),
        ("I need to talk to the vet's companion", "assistant"),
        ("switch to decaf", "assistant"),
    ],
)
async def test_a_persona_is_switched_to_by_its_name_with_no_reader(chat, text, persona):
    await chat.core.understanding.close()
    await chat.dm("ana", text)
    assert ((await preferences(chat)).persona or "assistant") == persona


async def test_the_settings_are_shown_to_nobody_else(chat):
    await chat.dm("ana", "/memory set gender female")
    assert "gender: female" in (await say(chat, "what are my settings?")).text
    await chat.mention("ana", "eng", "/memory set")
    private, public = list(chat.platform.sent)[-2:]
    assert (private.to.chat.is_group, "gender: female" in private.reply.text) == (False, True)
    assert (public.to.chat.is_group, "female" in public.reply.text) == (True, False)


async def test_the_bot_says_who_it_is_and_recalls_nothing(chat):
    await chat.dm("ana", "remember: my dog's name is Pim")
    text = (await say(chat, "and who might you be?")).text
    assert "Omoide" in text
    assert "Pim" not in text


async def test_a_reminder_is_declined_with_a_calendar_file(chat):
    response = await say(chat, "give me a nudge on Friday at 3pm about the boiler")
    assert (response.reason, len(response.files), await chat.texts()) == ("task", 1, [])


async def test_with_no_reader_plain_forms_work_and_the_rest_changes_nothing(chat):
    await chat.core.understanding.close()
    assert (await chat.dm("ana", "remember that my locker is number 12")).outcome == "saved"
    assert (await say(chat, "I want my locker gone permanently, beyond recovery")).intent is Intent.CHAT
    assert (await chat.dm("ana", "forget my locker")).outcome == "forgotten"
    await chat.dm("ana", "turn off learning")
    assert not (await preferences(chat)).learning


@pytest.mark.parametrize(
    "text",
    [
        "I was adopted. Please don't save that.",
        "J'ai un demi-frère, ne retiens pas ça.",
        "我有个双胞胎姐姐，这个别记。",
        "双子の兄がいます。これは覚えないでください。",
    ],
)
async def test_what_is_said_with_a_request_not_to_keep_it_is_not_kept(chat, text):
    await chat.dm("ana", text)
    await chat.settle()

    assert await chat.memories() == []


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("my horse Juniper is a Connemara", "what breed is my horse Clover?"),
        ("息子の誕生日は6月2日", "私の誕生日は？"),
    ],
)
async def test_a_memory_that_is_plainly_of_another_is_no_answer(chat, fact, question):
    await chat.dm("ana", f"remember: {fact}")

    assert fact not in (await chat.dm("ana", question)).text
