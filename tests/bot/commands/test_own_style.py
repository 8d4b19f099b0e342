"""How one member wants to be answered shapes the replies to them alone."""

import pytest

from memory.model import Kind, Scope

pytestmark = pytest.mark.any_store

OWN = [
    "keep it short for me",
    "no small talk with me",
    "with me, get straight to the point",
    "plain language for me, no acronyms",
    "don't be so formal with me",
    "two sentences at most for me",
    "以后跟我说话别太正式",
    "对我就直接说结论",
    "跟我解释的时候多举例子",
    "私には専門用語を使わないで",
    "僕に対してはタメ口でいい",
    "私向けの説明は箇条書きで",
    "pour moi, deux phrases maximum",
    "pas de formules de politesse avec moi",
    "avec moi tu peux être plus direct",
]


async def saved(chat, text):
    [memory] = (await chat.mention("ana", "eng", f"/remember {text}")).shown
    await chat.mention("ana", "eng", "undo")
    return memory


async def test_a_style_about_oneself_is_not_the_groups(chat):
    memories = [await saved(chat, text) for text in OWN]
    missed = [memory.text for memory in memories if memory.scope is Scope.GROUP or memory.kind is not Kind.STYLE]
    assert len(missed) <= 2, missed


async def test_any_other_style_or_rule_is_the_groups(chat):
    for text in ("keep answers short", "回答要简短", "Tom reports to me", "never deploy on Fridays, I mean it"):
        assert (await saved(chat, text)).scope is Scope.GROUP


@pytest.mark.parametrize(
    "asking",
    [
        "keep it short for me",
        "remember just for me: keep it short",
        "记住：只对我，回答简短一点",
        "fais court pour moi",
    ],
)
async def test_it_is_used_for_them_and_for_nobody_else(chat, asking):
    if (await chat.mention("ana", "eng", asking)).question:
        await chat.mention("ana", "eng", "yes")
    await chat.settle()
    [style] = await chat.memories()
    used = {
        who: (await chat.mention(who, "eng", "how does a canary release work?", who)).used for who in ("ana", "ben")
    }
    assert used == {"ana": (style,), "ben": ()}


@pytest.mark.parametrize("asking", ["remember, just for me: I'm in therapy", "remember privately: keep it short"])
async def test_what_is_meant_to_be_private_is_still_refused_in_a_group(chat, asking):
    assert (await chat.mention("ana", "eng", asking)).reason == "dm_only"


async def test_a_passing_wish_for_a_shorter_answer_binds_nobody_else(chat):
    for text in ("keep it short", "简短点", "短くして", "fais court"):
        await chat.mention("ana", "eng", text)
        await chat.talk("cho", "eng", text)
    await chat.settle()
    assert (await chat.mention("ben", "eng", "how does a canary release work?", "new")).used == ()
