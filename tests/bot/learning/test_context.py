"""A statement is read with the messages around it."""

import pytest

from memory.model import Kind, Scope, State


async def say(chat, *messages, group=None):
    """Each is learned from before the next is sent, as in a live chat. One may begin with its speaker: "ben: …"."""
    for number, message in enumerate(messages, 1):
        user, text = message.split(": ", 1) if message[:5] in ("ana: ", "ben: ", "cho: ") else ("ana", message)
        chat.clock.advance(minutes=1)
        await (chat.talk(user, group, text, id=f"m{number}") if group else chat.dm(user, text, id=f"m{number}"))
        await chat.settle()
    return await chat.texts()


@pytest.mark.parametrize(
    "messages",
    [
        ["Let's play a game where I'm a spy and you interrogate me", "My name is Viktor.", "I have two daughters."],
        ["Voici le début de ma nouvelle.", "Je suis boulanger à Arles."],
        ["我们来玩角色扮演，我演一个客户", "我是一名牙医", "我住在昆明"],
        ["これから小説の下書きを送ります", "私は函館で漁師をしています。"],
        ["Can you put my next message into Dutch?", "I work as a midwife."],
        ["I work as a midwife. Translate that into Dutch."],
        ["I work as a midwife, but no need to remember that"],
        ["J'ai trois enfants. Ne retiens pas ça."],
    ],
)
async def test_nothing_is_learned_from_what_is_not_meant(chat, messages):
    assert await say(chat, *messages) == []


@pytest.mark.parametrize(
    "messages",
    [
        ["Let's pretend I'm a pirate", "I own a parrot.", "ok, we're done pretending", "I work as a midwife."],
        ["Translate my next message into Dutch", "I own a parrot.", "I work as a midwife."],
        ["Translate into Dutch: I own a parrot", "I work as a midwife."],
    ],
)
async def test_learning_resumes_after_it(chat, messages):
    assert await say(chat, *messages) == ["I work as a midwife."]


async def test_a_pause_ends_a_game_and_anyone_may_be_playing(chat):
    game = ["ben: Let's role-play the interview, Ana is the candidate", "I have a rabbit named Clover."]
    assert await say(chat, *game, group="eng") == []
    chat.clock.advance(hours=2)
    await chat.talk("ana", "eng", "I have a tortoise named Bo.")
    await chat.settle()
    assert await chat.texts() == ["I have a tortoise named Bo."]


@pytest.mark.parametrize(
    "second_thought", ["jk", "please don't keep that", "je plaisante", "开玩笑的", "冗談です", "😂"]
)
async def test_what_is_taken_back_after_it_was_learned_goes_for_good(chat, second_thought):
    assert await say(chat, "I have a rabbit named Clover.", group="eng")
    await chat.talk("ana", "eng", second_thought)
    await chat.settle()
    await chat.core.learning.start_over("test")
    await chat.settle()
    assert await chat.memories(None) == []


async def test_nobody_takes_back_the_words_of_another(chat):
    assert await say(chat, "I have a rabbit named Clover.", "ben: just kidding", group="eng")


async def test_what_a_joke_replaced_comes_back_with_its_source(chat):
    assert await say(chat, "I live in Tartu.", "I live in Turku.", "just kidding") == ["I live in Tartu."]
    await chat.after(chat.platform.delete("ana", "m1"))
    assert await chat.memories(None) == []


QUESTION, OUTCOME = "Should we run the retro fortnightly?", "yes, agreed, let's do that"


@pytest.fixture
async def decided(chat):
    await say(chat, QUESTION, f"ben: {OUTCOME}", group="eng")
    return chat


async def test_a_decision_is_kept_as_the_question_with_its_outcome(decided):
    [memory] = await decided.memories()
    assert (memory.text, memory.scope) == (f"{QUESTION} ⟶ {OUTCOME}", Scope.GROUP)


@pytest.mark.parametrize(("user", "id", "words"), [("ana", "m1", "fortnightly"), ("ben", "m2", "agreed, let")])
async def test_it_goes_when_either_message_is_deleted(decided, user, id, words):
    assert decided.files_holding(words)
    await decided.after(decided.platform.delete(user, id, "eng"))
    await decided.settle()
    assert await decided.memories(None) == []
    assert decided.files_holding(words) == []


@pytest.mark.parametrize("user", ["ana", "ben"])
async def test_it_goes_when_either_speaker_has_their_message_forgotten(decided, user):
    await decided.mention(user, "eng", "forget what I just said")
    assert await decided.texts() == []


async def test_once_forgotten_it_is_learned_neither_again_nor_from_a_later_reply(decided):
    assert (await decided.mention("cho", "eng", "/memory forget retro")).outcome == "forgotten"
    await decided.talk("cho", "eng", "ok, agreed, it's settled")
    await decided.core.learning.start_over("test")
    await decided.settle()
    assert await decided.texts() == []
    assert "fortnightly" not in (await decided.mention("cho", "eng", "how often is the retro?", thread="t1")).text


async def test_it_follows_an_edit_of_the_question(decided):
    await decided.after(decided.platform.edit("ana", "m1", "Should we run the retro monthly?", "eng"))
    await decided.settle()
    assert await decided.texts(None) == [f"Should we run the retro monthly? ⟶ {OUTCOME}"]


async def test_it_holds_no_words_of_someone_who_has_learning_off(chat):
    await chat.dm("ana", "/memory set learning off")
    assert await say(chat, QUESTION, f"ben: {OUTCOME}", group="eng") == []


@pytest.mark.parametrize(
    "messages",
    [
        [QUESTION, "ben: hmm, maybe"],
        [QUESTION, "ben: let me ask around first"],
        ["Should I rebase or merge here?", "ben: rebase, definitely"],
        ["Should we move Olek off nights because of his epilepsy?", f"ben: {OUTCOME}"],
    ],
)
async def test_other_replies_decide_nothing(chat, messages):
    assert await say(chat, *messages, group="eng") == []


async def test_a_clear_decision_is_not_tied_to_an_unrelated_question(chat):
    decision = "We have decided to use Gitea for our code."
    assert await say(chat, "Has anyone seen a green mug?", f"ben: {decision}", group="eng") == [decision]


async def test_a_rule_is_standing_only_once_a_member_confirms_it(chat):
    rule = "From now on every PR must have a screenshot"
    await say(chat, rule, group="eng")
    assert [memory.kind for memory in await chat.memories()] == [Kind.FACT]
    await chat.mention("ben", "eng", f"remember: {rule}")
    assert [memory.kind for memory in await chat.memories(State.ACTIVE)] == [Kind.RULE]
