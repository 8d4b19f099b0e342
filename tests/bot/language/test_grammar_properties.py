from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands import parse_slash
from bot.language import grammar
from bot.language.answers import read_answer
from bot.language.detection import detect
from bot.language.intents import Command, Intent

WORDS = (
    "remember|forget|that|change|to|please|retiens|que|oublie|记住|忘掉|把|那条|改成|と覚えて|を|忘れて|/memory|index|move|=>|#a1|2|"
    'scope:|:|：|,|?|「|」|"|`|>|\n| | | |\0|\u200b|\ud800|e\u0301|ﾃﾞ|İ|㍿|²|👍'
)
messages = st.lists(st.sampled_from(WORDS.split("|")) | st.text(max_size=3), max_size=12).map("".join)
statements = st.text("abé記Ａｶ猫 ，", min_size=1, max_size=30).map(lambda middle: f"X{middle}Y")
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@seeded
@given(messages)
def test_any_text_is_read_and_gives_only_its_own_spans(text):
    for command in grammar.understand(text), parse_slash(text):
        if isinstance(command, Command):
            assert all(span in text for span in (command.text, command.target.words, command.old, command.group))
    assert detect(text) in (None, "und", "en", "fr", "ja", "zh", "zh_Hans", "zh_Hant")
    assert isinstance(read_answer(text), int | str | None)
    for cue in grammar.is_filler, grammar.is_question, grammar.is_follow_up, grammar.is_unmistakable:
        assert isinstance(cue(text), bool)


@seeded
@given(statements, st.sampled_from(["remember: {}", "Retiens que {}, merci", "請記住：{}", "{}と覚えておいて"]))
def test_a_statement_is_kept_as_typed(statement, form):
    assert grammar.understand(form.format(statement)) == Command(Intent.REMEMBER, statement)


@seeded
@given(
    statements,
    st.sampled_from(["remember: {}", "忘掉{}", "{}と覚えて"]),
    st.sampled_from(["`{}`", "```\n{}\n```", "> {}", "“{}”"]),
)
def test_quoted_words_command_nothing(statement, form, quotation):
    assert grammar.understand(quotation.format(form.format(statement))).intent is Intent.CHAT
