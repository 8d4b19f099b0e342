"""The grammar, and the reader after it, on the model-labelled messages in `commands/`."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest

from bot.language import packs
from bot.language.grammar import understand
from bot.language.grammar.commands import matches
from bot.language.grammar.message import read_message
from bot.language.grammar.vocabulary import vocabularies
from bot.language.guessing import for_reader, guess_command
from bot.language.intents import Command, Intent

CASES = Path(__file__).with_name("commands")


def fields(command):
    flat = asdict(command)
    return flat.pop("target") | flat


def read_case(line):
    """The message, and every field that its command must have. Those not named keep their defaults."""
    intent, marked, named = (part.strip() for part in [*line.replace("\\n", "\n").split("|"), ""][:3])
    expected = fields(Command(Intent(intent)))
    for name, pattern in ("text", r"\[\[(.*)\]\]"), ("words", r"\(\((.*)\)\)"):
        if span := re.search(pattern, marked, re.DOTALL):
            expected[name] = span[1]
    for name, _, value in (field.partition("=") for field in named.split()):
        expected[name] = int(value) if name in ("number", "position") else value or True
    return re.sub(r"\[\[|\]\]|\(\(|\)\)", "", marked), expected


def lines(language):
    return [line for line in (CASES / f"{language}.txt").read_text("utf-8").splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("language", packs.codes)
def test_a_command_that_the_grammar_finds_is_right_in_every_field(language):
    wrong = {}
    for message, expected in map(read_case, lines(language)):
        found = fields(understand(message))
        if found != expected and found["intent"] is not Intent.CHAT:
            wrong[message] = {name: (found[name], value) for name, value in expected.items() if found[name] != value}
    assert wrong == {}


@pytest.mark.any_store
@pytest.mark.parametrize("language", packs.codes)
async def test_the_reader_finds_most_of_the_rest_and_is_never_sure_that_talk_is_to_be_saved(chat, language):
    cases = [(message, expected["intent"]) for message, expected in map(read_case, lines(language))]
    cases = [case for case in cases if case[1] is not Intent.CORRECT]  # Those are for the judge, given a memory.
    rest = [case for case in cases if understand(case[0]).intent is Intent.CHAT]
    readings = await chat.core.understanding.read([for_reader(message) for message, _ in rest])
    missed, saved = [], []
    for (message, intent), reading in zip(rest, readings, strict=True):
        guess = guess_command(message, reading)
        found = guess.command.intent if guess else Intent.CHAT
        if found is not intent:
            (saved if found is Intent.REMEMBER and guess.sure else missed).append(message)
    assert saved == []
    assert len(missed) < 0.08 * len(cases), missed


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_each_example_is_read_by_its_own_form(vocabulary):
    def is_read(rule, form):
        if rule.fields.get("tentative"):
            return form in [match.form for match in matches(form.example, tentative=True)]
        return [match.form for match in matches(form.example)][:1] == [form]

    assert [form.example for rule in vocabulary.rules for form in rule.forms if not is_read(rule, form)] == []


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_keywords_turn_away_most_forms_and_none_that_fits(vocabulary):
    forms = [form for rule in vocabulary.rules for form in rule.forms]
    texts = [read_message(read_case(line)[0]).text for line in lines(vocabulary.language)]
    tried = 0
    for text in texts:
        kept = [form for _, form in vocabulary.candidates(text)]
        assert [form for form in forms if form not in kept and form.pattern().search(text)] == [], text
        tried += len(kept)
    assert tried < len(texts) * len(forms) / 4


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_no_condition_holds_of_an_empty_message(vocabulary):
    """This also compiles them all, which otherwise waits for a message that needs one."""
    conditions = [condition() for rule in vocabulary.rules for condition in (rule.needs, rule.unless) if condition]
    assert [condition.pattern for condition in conditions if condition.search("")] == []


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_every_part_is_used(vocabulary):
    assert set(vocabulary.data["parts"]) - set(re.findall(r"\{([a-z_]+)\}", str(vocabulary.data))) == set()
